"""Rigid boxes with friction, bounce and sleep."""
