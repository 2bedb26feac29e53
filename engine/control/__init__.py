"""Keys to Commands: the player's actions, and the modes that they move an arm in."""
