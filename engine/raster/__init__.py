"""Triangles to pixels. Nothing here knows of arms or blocks."""
