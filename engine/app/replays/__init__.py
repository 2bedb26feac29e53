"""Listing, watching and saving replays."""
