"""Two players: choosing who sits where, testing the controls, and playing a level or a match."""
