"""The format version of the rosters and tables that we write."""

from typing import Any

from sim.engine.errors import shown

FORMAT = 1
FORMAT_MARK = "skirmish-sim format"  # a workbook's property, or the first line of a CSV file


def why_unreadable(version: Any) -> str | None:
    if str(version).strip() in (str(FORMAT), f"{FORMAT}.0"):
        return None
    return f"format {shown(version)} needs a newer skirmish-sim; this one reads {FORMAT}"
