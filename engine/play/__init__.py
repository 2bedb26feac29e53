"""Level files, goals, the referee, and a run."""
