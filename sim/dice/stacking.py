"""Many set-ups seen as one, so that the cells of a sweep can share an exact table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.dice.exact import CASE, Exact


class Stack:
    """Reads like one of `cases`. A number that differs between them reads as a column."""

    def __init__(self, table: Exact, cases: Sequence[Any]) -> None:
        self._table, self._cases = table, cases
        self._fields: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            self._fields[name] = stacked(self._table, [getattr(case, name) for case in self._cases])
        field = self._fields[name]
        return field[self._table[CASE]] if isinstance(field, np.ndarray) else field


def stacked(table: Exact, values: Sequence[Any]) -> Any:
    """The common value, an array by case, or a view that looks deeper."""
    first = values[0]
    if values.count(first) == len(values):
        return first
    if isinstance(first, int):
        return np.array(values, bool if isinstance(first, bool) else np.int32)
    if type(first) is tuple:
        return tuple(Stack(table, items) for items in zip(*values, strict=True))
    return Stack(table, values)
