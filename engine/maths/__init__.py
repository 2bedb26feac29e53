"""Vectors, rotations, twists and trigonometry that give the same bits on every machine."""
