"""The loop, the window, and what every screen has in common."""
