"""Limits on input, well above real use. docs/reference/limits.md lists them."""

MAX_SCENARIO_BYTES = 2_000_000
MAX_ROSTER_BYTES = 20_000_000
MAX_NESTING = 40
MAX_VALUES = 200_000  # in one document, with its aliases expanded
MAX_CELLS = 200_000
MAX_TRIALS = 10**10
MAX_UNPACKED_BYTES = 50_000_000  # of a workbook or a zipped catalogue
MAX_ARCHIVE_MEMBERS = 2_000
MAX_XML_ELEMENTS = 400_000
MAX_ROSTER_UNITS = 5_000
MAX_CATALOGUE_ENTRIES = 40_000  # with every link followed
MAX_JSON_VALUES = 1_000_000  # in a community file
MAX_CSV_LINES = 50_000
MAX_SHEET_CELLS = 2_000_000  # empty ones inside the table included
