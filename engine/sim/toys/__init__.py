"""Parts of a level that act on blocks: a file for each kind. `work.py` runs them, and `rows.py` lays them out."""
