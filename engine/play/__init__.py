"""Levels, goals, runs, replays, records and the autopilot."""
