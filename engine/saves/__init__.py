"""What the game stores for the player: replays, records and settings."""
