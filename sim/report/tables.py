"""Saving a table of results."""

from pathlib import Path
from typing import Any

import pandas as pd

from sim.files.writing import replacing

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def save_table(table: pd.DataFrame, path: Path) -> None:
    """As CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.rename(columns=_inert)
    for column in safe.select_dtypes(exclude=["number", "bool"]):
        safe[column] = safe[column].map(_inert)
    with replacing(path) as temporary:
        safe.to_csv(temporary, index=False, lineterminator="\n")


def _inert(cell: Any) -> Any:
    if not isinstance(cell, str) or not cell.startswith(_FORMULA_STARTS):
        return cell
    return cell if cell[1:].replace(".", "", 1).isdecimal() and cell[0] in "+-" else f"'{cell}"
