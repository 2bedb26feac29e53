"""A rasteriser that knows only triangles: give `Renderer.draw` meshes, a lens and a setting."""
