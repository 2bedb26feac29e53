"""The Arcade: scored games, their tables of best runs, and the daily level."""
