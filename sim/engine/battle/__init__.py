"""The board, movement and policies that every game's battle shares."""
