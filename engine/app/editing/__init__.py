"""What the level editor, the macro editor and the Lab share: dragging in the scene, and following a file."""
