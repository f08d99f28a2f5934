"""The mode `battle`: two forces under the designer's rules, on the shared board."""
