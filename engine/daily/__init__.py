"""The daily level: made from its date alone, and won by the autopilot before anyone sees it."""
