"""A run on the screen: the ticks that keys drive, and the clock, goals and hints drawn over it."""
