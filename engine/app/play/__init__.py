"""A level in play, from its first frame to its results."""
