"""From a spreadsheet's rows to units."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from sim.engine import Imported, ScenarioError
from sim.engine.errors import Problem, fold, shown
from sim.engine.fields import read_flag
from sim.files.archives import is_zip
from sim.files.document import Fields, Items, Origin, origin_of
from sim.files.limits import MAX_ROSTER_BYTES, MAX_ROSTER_UNITS
from sim.files.sheets.cells import read_cell
from sim.files.sheets.columns import CARRIED, ENTRY, OTHER_WEAPONS, WEAPONS, Layout, layout_of
from sim.files.sheets.csv_files import read_csv
from sim.files.sheets.defaults import drop_marks, gap_warnings
from sim.files.sheets.grids import Cell, Sheet
from sim.files.sheets.headers import Header, is_header
from sim.files.text import decoded, read_bytes

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"
TOTALS = ("total", "totals", "grandtotal", "sum", "average")
_DECIMAL_COMMA = re.compile(r"[\d.]+,\d{1,2}", re.ASCII)
_MOST_PROBLEMS = 200
_MOST_COMPARED = 20  # of a unit's weapons, so that a huge one costs little


def read_spreadsheet(path: Path, unit: type[BaseModel], problems: list[Problem]) -> Imported:
    """The units of every sheet that has a header, not yet checked. Bad cells go in `problems`."""
    layout = layout_of(unit)
    sheets = _sheets(path, layout)
    imported = Imported()
    homes: list[str] = []
    for sheet in sheets:
        table = _Table(sheet, layout, problems)
        if sheet.hidden:
            if table.has_header():
                imported.warnings += [f"{path.name}: the hidden sheet {sheet.name!r} is ignored."]
            continue
        units = table.units()
        imported.units += units
        imported.warnings += table.warnings
        homes += [sheet.name] * len(units)
    if not imported.units and not problems:
        raise ScenarioError(_why_no_units(sheets, layout), file=str(path))
    imported.warnings += [f"{path.name}: {gap}" for gap in gap_warnings(imported.units, layout)]
    drop_marks(imported.units, layout)
    counts = Counter(fold(unit["name"]) for unit in imported.units)
    for card, home in zip(imported.units, homes, strict=True):
        if counts[fold(card["name"])] > 1 and len(set(homes)) > 1:
            card.setdefault("title", home)  # so that a scenario can pick one
    return imported


def _sheets(path: Path, layout: Layout) -> list[Sheet]:
    data = read_bytes(path, MAX_ROSTER_BYTES)
    if data.startswith(_OLD_OR_LOCKED_WORKBOOK):
        cause = "is an .xls workbook, or has a password. Save it as plain .xlsx or .csv"
        raise ScenarioError(cause, file=str(path))
    if is_zip(data):
        from sim.files.sheets.workbooks import read_workbook

        return read_workbook(data, path)
    return [read_csv(decoded(data, path), path, layout.headings_in)]


def _why_no_units(sheets: list[Sheet], layout: Layout) -> str:
    rows = [row for sheet in sheets for row in sheet.rows if any(cell != "" for cell in row)]
    if not rows:
        return "is empty"
    best = max(rows[:1000], key=layout.headings_in)
    if is_header(best, layout):
        return "has a header but no units"
    headings = ", ".join(column.heading for column in layout.columns)
    lacks = "the header has no `name` column" if layout.headings_in(best) > 1 else "no header row"
    return f"{lacks}. The columns of this game are: {headings}"


class _Table:
    """A sheet, read from top to bottom. A header holds until the next one."""

    def __init__(self, sheet: Sheet, layout: Layout, problems: list[Problem]) -> None:
        self.sheet, self.layout, self.problems = sheet, layout, problems
        self.warnings: list[str] = []
        self._units: dict[tuple[str, ...], Fields] = {}
        self._current: Fields | None = None
        self._decimal_commas = sheet.separator == ";" or any(
            isinstance(cell, str) and _DECIMAL_COMMA.fullmatch(cell)
            for row in sheet.rows
            for cell in row
        )

    def has_header(self) -> bool:
        return any(is_header(row, self.layout) for row in self.sheet.rows if row)

    def units(self) -> list[Fields]:
        header = None
        for index, row in enumerate(self.sheet.rows):
            if all(cell == "" for cell in row) or len(self.problems) > _MOST_PROBLEMS:
                continue
            if is_header(row, self.layout, again=header is not None):
                self.warnings += header.warnings() if header else []
                header, self._current = Header(self.sheet, index, self.layout, self.problems), None
            elif header:
                self._add_row(header, index, row)
            elif self.layout.headings_in(row) > 1:
                self._warn(
                    self.sheet.origin(index), "this table has no `name` column; it is ignored."
                )
        self.warnings += header.warnings() if header else []
        units = [unit for unit in self._units.values() if not self._is_a_remark(unit)]
        for unit in units:
            if set(unit) == {"name", WEAPONS} and unit[WEAPONS][0].origin != unit.origin:
                doubt = "has no stats, so it may be a note, but it takes the weapons beneath it."
                self._warn(unit.origin, f"{shown(unit['name'])} {doubt}")
            if self.layout.entry is self.layout.column(ENTRY):
                unit.pop(ENTRY, None)
        return units

    def _add_row(self, header: Header, index: int, row: list[Cell]) -> None:
        where = self.sheet.origin(index)
        own, weapon = Fields(origin=where), Fields(origin=where)
        for position, column, cell in header.cells(index, row):
            origin = self.sheet.origin(index, position)
            try:
                value = read_cell(cell, column, decimal_commas=self._decimal_commas)
            except ValueError as error:
                self.problems.append(origin.problem(str(error), column.heading))
                value = str(cell)
            _put(weapon if column.of_weapon else own, column.path, value, origin)
        if not own and not weapon:
            return
        unit = self._unit_for(own)
        if unit is None:
            self.problems.append(where.problem("a unit's first row needs its name", "name"))
            return
        self._merge(unit, own)
        if "name" in own and weapon in unit.get(WEAPONS, [])[-_MOST_COMPARED:]:
            self._warn(
                where,
                f"{shown(unit['name'])} has this weapon already, and now carries two. "
                "If this is another unit, give it a name or title of its own.",
            )
        if weapon:
            self._add_weapon(unit, weapon)

    def _unit_for(self, own: Fields) -> Fields | None:
        """A row with no name, or with the same one again, adds to a unit that is already there."""
        if "name" not in own:
            return self._current
        marks = [key for key in ("name", "title", ENTRY) if key in own]
        current = self._current
        if current is None or any(fold(own[key]) != fold(current.get(key, "")) for key in marks):
            identity = tuple(fold(own.get(key, "")) for key in ("name", "title", ENTRY))
            self._current = self._units.setdefault(identity, Fields(origin=own.origin))
        if len(self._units) > MAX_ROSTER_UNITS:
            raise own.origin.error(f"more than the limit of {MAX_ROSTER_UNITS:,} units")
        return self._current

    def _merge(self, unit: Fields, own: Fields) -> None:
        for key, value in own.items():
            origin = origin_of(own, key)
            if key not in unit:
                unit.put(key, value, origin)
            elif not self._same(key, unit[key], value):
                fix = "a title of its own" if "name" in own else "its name"
                cause = (
                    f"{shown(value)} differs from {shown(unit[key])}, which {unit['name']} has in "
                    f"{origin_of(unit, key).place}. If this row is another unit, give it {fix}"
                )
                self.problems.append(origin.problem(cause, key))

    def _same(self, key: str, first: Any, second: Any) -> bool:
        column = self.layout.column(f"unit_{key}")
        if column and column.accepts(first) and column.accepts(second):
            first, second = column.meaning(first), column.meaning(second)
        return first == second or fold(first) == fold(second)

    def _add_weapon(self, unit: Fields, weapon: Fields) -> None:
        carried = True
        if OTHER_WEAPONS in self.layout.weapon_lists:
            try:
                carried = read_flag(weapon.pop(CARRIED, True))
            except ValueError as error:
                self.problems.append(origin_of(weapon, CARRIED).problem(str(error), CARRIED))
        weapons = unit.setdefault(WEAPONS if carried else OTHER_WEAPONS, Items(origin=unit.origin))
        weapons.add(weapon, weapon.origin)

    def _is_a_remark(self, unit: Fields) -> bool:
        """A heading or a note on a row of its own, or a row of totals."""
        totals = fold(unit["name"]).rstrip(":") in TOTALS and ENTRY not in unit
        if len(unit) > 1 and not (totals and not any("name" in w for w in unit.get(WEAPONS, ()))):
            return False
        self._warn(unit.origin, f"{shown(unit['name'])} is taken for a note, not a unit.")
        return True

    def _warn(self, origin: Origin, text: str) -> None:
        self.warnings.append(f"{self.sheet.path.name}, {origin.place}: {text}")


def _put(fields: Fields, path: tuple[str, ...], value: Any, origin: Origin) -> None:
    if len(path) > 1:
        if not isinstance(fields.get(path[0]), Fields):
            fields.put(path[0], Fields(origin=origin), origin)
        fields = fields[path[0]]
    fields.put(path[-1], value, origin)
