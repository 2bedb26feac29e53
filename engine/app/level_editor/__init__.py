"""The level editor. What it can do to a level is in `authoring/`; this is how it looks, and the mouse and keys."""
