"""The built-in games. Each registers through an entry point, as a user's game does."""
