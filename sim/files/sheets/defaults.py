"""Empty cells that stand for a number, which their author may not have had in mind."""

from collections.abc import Iterator, Sequence
from typing import Any

from sim.engine.errors import fold, shown
from sim.files.document import plain
from sim.files.sheets.columns import WEAPONS, Column, Layout

DEFAULT = "default"  # in a cell: empty on purpose
_MOST_NAMED = 5

Record = dict[str, Any]
Row = tuple[Record, Record]  # a unit, and itself or one of its weapons


def gap_warnings(units: Sequence[Record], layout: Layout) -> Iterator[str]:
    for column, gaps in _gaps(units, layout):
        names = ", ".join(_called(*row) for row in gaps[:_MOST_NAMED])
        more = f" and {len(gaps) - _MOST_NAMED} more" if gaps[_MOST_NAMED:] else ""
        default = column.field.default
        yield f"{column.heading} is empty for {names}{more}, so it counts as {default:g}."


def with_gaps_marked(units: Sequence[Record], layout: Layout) -> Sequence[Record]:
    """So that a file of our own reads back without a warning."""
    marked = [plain(unit) for unit in units]
    for column, gaps in _gaps(marked, layout):
        for _, fields in gaps:
            fields[column.path[0]] = DEFAULT
    return marked


def drop_marks(units: Sequence[Record], layout: Layout) -> None:
    for column in filter(_assumes_a_number, layout.columns):
        for _, fields in _rows(units, column):
            if fold(fields.get(column.path[0])) == DEFAULT:
                del fields[column.path[0]]


def _gaps(units: Sequence[Record], layout: Layout) -> Iterator[tuple[Column, list[Row]]]:
    """Only beside others of the same `type` that fill it: a vehicle may lack a trooper's stat."""
    for column in filter(_assumes_a_number, layout.columns):
        key, rows = column.path[0], _rows(units, column)
        filling = {fold(fields.get("type")) for _, fields in rows if key in fields}
        gaps = [row for row in rows if key not in row[1] and fold(row[1].get("type")) in filling]
        if gaps:
            yield column, gaps


def _assumes_a_number(column: Column) -> bool:
    default = column.field.default
    return type(default) in (int, float) and default != 0 and column.heading != "count"


def _rows(units: Sequence[Record], column: Column) -> list[Row]:
    if column.of_weapon:
        return [(unit, weapon) for unit in units for weapon in unit.get(WEAPONS) or ()]
    return [(unit, unit) for unit in units]


def _called(unit: Record, fields: Any) -> str:
    weapon = "" if fields is unit else f" with {shown(fields.get('name', 'a weapon'))}"
    return f"{shown(unit['name'])}{weapon} ({fields.origin.place})"
