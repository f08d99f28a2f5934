"""The mode `battle`: two kill teams on a board."""
