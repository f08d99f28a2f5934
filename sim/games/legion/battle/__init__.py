"""The mode `battle`: whole games on the shared board."""
