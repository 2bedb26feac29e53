"""Games that are played for points. `rows.py` lays one out, `rules.py` runs it, and `scoreboard.py` reads it."""
