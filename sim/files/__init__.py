"""Scenarios, rosters and the paths that change them, read safely and with their line numbers."""
