"""Replays: recording a run, the file that holds it, and watching or verifying it. docs/files.md has the format."""
