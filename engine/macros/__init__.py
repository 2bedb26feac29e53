"""Macros: their file, the sequencer that runs one, and the draft that the editor changes."""
