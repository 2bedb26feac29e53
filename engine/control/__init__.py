"""Everything that makes Commands: the player's actions, the assists and macros."""
