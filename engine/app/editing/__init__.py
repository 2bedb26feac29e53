"""What the level editor, the macro editor and the Lab share: dragging, the clipboard and following a file."""
