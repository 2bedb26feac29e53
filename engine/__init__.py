"""Elbow Room: the engine and the game. `docs/architecture.md` is the map."""
