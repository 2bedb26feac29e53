"""The Factory in the window: a puzzle's race, and its results. Its program is written in the macro editor."""
