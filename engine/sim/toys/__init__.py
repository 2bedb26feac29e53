"""Parts of a level that act on blocks. `rows.py` lays them out, and `work.py` runs them, each by its own file."""
