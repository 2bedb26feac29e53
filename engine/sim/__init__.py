"""The simulation: a Command goes in, one tick passes, a Snapshot comes out."""
