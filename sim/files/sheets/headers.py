"""A header row: which column holds which field."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from sim.engine.errors import Problem, fold, shown
from sim.files.sheets.columns import Column, Layout
from sim.files.sheets.grids import Cell, Sheet, column_letters

_ALSO_THE_NAME = ("unit", "operative", "card")
_METRIC = re.compile(r"[(\[]\s*(in )?[cm]m\s*[)\]]", re.IGNORECASE)


def is_header(row: Sequence[Cell], layout: Layout, *, again: bool = False) -> bool:
    """It names the units and another field. Beneath a header, most of a new one must be known."""
    if _name_position(row, layout) is None:
        return False
    known = layout.headings_in(row)
    return known > 1 and (not again or 2 * known > sum(cell != "" for cell in row))


class Header:
    def __init__(self, sheet: Sheet, index: int, layout: Layout, problems: list[Problem]) -> None:
        self._sheet, self._layout, self._problems = sheet, layout, problems
        self._row = sheet.rows[index]
        self._columns: dict[int, Column] = {}
        self._ignored: set[int] = set()
        self._doubts: list[str] = []
        name = _name_position(self._row, layout)
        for position, heading in enumerate(self._row):
            if column := layout.column("name" if position == name else heading):
                self._add(column, position, index)
            elif heading != "":
                self._ignored.add(position)

    def cells(self, index: int, row: Sequence[Cell]) -> Iterator[tuple[int, Column, Cell]]:
        """The row's filled cells that belong to a field."""
        for position, cell in enumerate(row):
            if cell == "":
                continue
            if position in self._columns:
                yield position, self._columns[position], cell
            elif self._sheet.separator and position >= len(self._row):
                cause = (
                    f"{shown(cell)} lies beyond the last column. "
                    f"Put quotes around a cell that holds {shown(self._sheet.separator)}"
                )
                self._problems.append(self._sheet.origin(index, position).problem(cause))
            else:
                self._ignored.add(position)
                if self._spills_into(position, row):
                    place = self._sheet.origin(index, position).place
                    self._doubts.append(
                        f"{shown(cell)} ({place}) is ignored. If it belongs to the list before "
                        "it, put quotes around that list."
                    )

    def _spills_into(self, position: int, row: Sequence[Cell]) -> bool:
        """A list typed without quotes pushes the rest of its row along."""
        before = self._columns.get(position - 1)
        too_long = bool(self._sheet.separator) and len(row) > len(self._row)
        return too_long and before is not None and before.is_list

    def warnings(self) -> list[str]:
        taken = self._columns.values()
        unused = [column.heading for column in self._layout.columns if column not in taken]
        sheet = f", sheet {self._sheet.name!r}" if self._sheet.name else ""
        found = []
        for position in sorted(self._ignored):
            heading = self._row[position] if position < len(self._row) else ""
            called = shown(heading) if heading else f"{column_letters(position)}, with no heading,"
            near = get_close_matches(fold(heading)[:200], unused, n=1, cutoff=0.7)
            near = near or [name for name in unused if name in fold(heading)]
            hint = f" Did you mean {near[0]!r}?" if near else ""
            found.append(f"the column {called} is ignored.{hint}")
        return [f"{self._sheet.path.name}{sheet}: {text}" for text in (*found, *self._doubts)]

    def _add(self, column: Column, position: int, index: int) -> None:
        for earlier, other in self._columns.items():
            overlap = all(a == b for a, b in zip(column.path, other.path, strict=False))
            if overlap and other.of_weapon == column.of_weapon:
                twin = self._layout.column(f"weapon_{column.heading}")
                hint = f" A weapon's is called {twin.heading}." if twin and twin != column else ""
                cause = f"column {column_letters(earlier)} holds this field already.{hint}"
                origin = self._sheet.origin(index, position)
                self._problems.append(origin.problem(cause, column.heading))
                return
        self._columns[position] = column
        if _METRIC.search(heading := str(self._row[position])):
            self._doubts.append(f"the column {shown(heading)} is not converted to inches.")


def _name_position(row: Sequence[Cell], layout: Layout) -> int | None:
    texts = [
        (position, cell) for position, cell in enumerate(row) if isinstance(cell, str) and cell
    ]
    name = layout.column("name")
    exact = [position for position, text in texts if layout.column(text) is name]
    also = [p for p, text in texts if fold(text) in _ALSO_THE_NAME and not layout.column(text)]
    return next(iter(exact or also), None)
