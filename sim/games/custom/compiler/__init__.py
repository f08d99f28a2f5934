"""From the designer's `rules` to compiled steps, naming every mistake by its place."""
