"""One side's units across a batch, and how a game names one of them in each lane."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column


class Who(NamedTuple):
    """One unit of one side in each of some lanes.

    `at` indexes any array of shape (slots, lanes): read with `array.take(who.at)`, and write with
    `array.put(who.at, values)`.
    """

    side: int
    slots: Column
    lanes: Column
    at: Column

    def pick(self, index: Column) -> "Who":
        return Who(self.side, self.slots[index], self.lanes[index], self.at[index])

    def where(self, mask: Column) -> "Who":
        return self.pick(np.flatnonzero(mask))

    @property
    def size(self) -> int:
        return len(self.lanes)


class Muster(NamedTuple):
    """One unit of one set-up: its name, and its index in the game's own tables."""

    name: str
    profile: int
    wounds: int


class Force:
    """Arrays of shape (slots, lanes). A slot that a lane's set-up does not fill starts removed."""

    def __init__(self, side: int, musters: Sequence[Sequence[Muster]], case: Column) -> None:
        self.side, self._case = side, case
        self.slots = max(map(len, musters))
        empty = Muster("", 0, 0)
        by_case = [[*units, *[empty] * (self.slots - len(units))] for units in musters]
        self.names = [[unit.name for unit in units] for units in musters]
        self._names = np.array([[unit.name for unit in units] for units in by_case], object)
        numbers = np.array([[unit[1:] for unit in units] for units in by_case], np.int16).T
        self.profile, self.wounds = (
            np.ascontiguousarray(row.take(case, axis=1)) for row in numbers
        )
        self.started = self.wounds > 0
        self.cell = self.array(np.int16)
        self.contacts = self.array(np.uint8)  # enemies in contact
        self.markers = self.array(np.uint8)  # a bit for each marker that the unit is in reach of
        self.damage_dealt = self.array(np.int32)
        self.kills = self.array(np.int16)

    def array(self, dtype: Any, fill: int = 0) -> Column:
        """A new array, for state of the game's own."""
        return np.full(self.wounds.shape, fill, dtype)

    def who(self, slots: Column | int, lanes: Column) -> Who:
        slots = np.broadcast_to(slots, lanes.shape).astype(np.intp)
        return Who(self.side, slots, lanes, slots * len(self._case) + lanes)

    def each(self, chosen: Column, lanes: Column) -> list[tuple[Who, Column]]:
        """Split a mask of shape (slots, lanes) by slot, each with its positions in `lanes`."""
        found = [
            (slot, np.flatnonzero(chosen[slot])) for slot in np.flatnonzero(chosen.any(axis=1))
        ]
        return [(self.who(int(slot), lanes[index]), index) for slot, index in found]

    def name(self, who: Who) -> Column:
        names: Column = self._names[self._case[who.lanes], who.slots]
        return names


def first_best(values: Column) -> tuple[Column, Column]:
    """Down each column of bytes: the greatest, and the first row that has it.

    Packing the row into the low byte is many times faster than `argmax` along this axis.
    """
    rows = np.arange(255, 255 - len(values), -1, dtype=np.uint16)[:, None]
    best = (values.astype(np.uint16) * np.uint16(256) | rows).max(axis=0)
    return (best >> 8).astype(np.uint8), 255 - (best & 255).astype(np.intp)


def in_rows(array: Column, rows: Column) -> Column:
    """`array[rows[i], i]` for each column i."""
    found: Column = array.take(rows * array.shape[1] + np.arange(array.shape[1]))
    return found
