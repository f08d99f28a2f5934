"""Limits on input, well above real use. docs/reference/limits.md lists them."""

MAX_SCENARIO_BYTES = 2_000_000
MAX_ROSTER_BYTES = 20_000_000
MAX_NESTING = 40
MAX_VALUES = 200_000  # in one document, with its aliases expanded
MAX_CELLS = 200_000
MAX_TRIALS = 10**10
