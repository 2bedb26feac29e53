"""From a snapshot to a picture: cameras, the level's meshes, guides and effects."""
