"""What a body is to the game: the values of its "role"."""

BLOCK = 0
PROP = 1  # a block that no gripper takes
SOLID = 2
STAND = 3
ARM = 4
