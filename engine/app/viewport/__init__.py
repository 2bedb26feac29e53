"""A level's 3D picture in the window."""
