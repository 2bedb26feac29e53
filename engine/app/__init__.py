"""The window, input, sound and screens: the only importer of pygame."""
