"""Everything that differs from lane to lane in a batch of battles. Lanes are the last axis."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple, Self

import numpy as np

from sim.dice import Column
from sim.engine.battle.masks import in_turns, rows_of

NOTHING = -1  # in place of a marker's number
MOST_TOKENS = 100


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
        return self.pick(rows_of(mask))

    def of(self, array: Column) -> Column:
        """Their entries. For a whole side that is the array itself, so leave it unchanged."""
        return array if self.at.shape == array.shape else array.take(self.at)

    @property
    def size(self) -> int:
        return len(self.lanes)


@dataclass
class ByLane:
    """A record whose arrays, also within dicts and lists, all end in the axis of lanes."""

    def take(self, lanes: Column) -> Self:
        """A copy that holds only these lanes."""
        return replace(self, **{f.name: _cut(getattr(self, f.name), lanes) for f in fields(self)})

    def beside(self, other: Self) -> Self:
        """With the lanes of a like record after its own."""
        pairs = {f.name: (getattr(self, f.name), getattr(other, f.name)) for f in fields(self)}
        return replace(self, **{name: _joined(*pair) for name, pair in pairs.items()})


def _joined(value: Any, other: Any) -> Any:
    if isinstance(value, np.ndarray):
        return np.concatenate([value, other], axis=-1)
    if isinstance(value, Who):
        return Who(value.side, *map(_joined, value[1:], other[1:]))
    if isinstance(value, dict):
        return {key: _joined(item, other[key]) for key, item in value.items()}
    return value


def _cut(value: Any, lanes: Column) -> Any:
    if isinstance(value, np.ndarray):
        return value.take(lanes, axis=-1)
    if isinstance(value, Who):
        return value.pick(lanes)
    if isinstance(value, dict):
        return {key: _cut(item, lanes) for key, item in value.items()}
    if isinstance(value, list):
        return [_cut(item, lanes) for item in value]
    return value.take(lanes) if isinstance(value, ByLane) else value


@dataclass
class Force(ByLane):
    """One side. Arrays are by (slot, lane); a slot that a lane's set-up does not fill is empty."""

    side: int
    profile: Column  # its number in the catalogue
    wounds: Column  # left
    started: Column
    cell: Column  # off the board once removed, or while in reserve
    last_cell: Column  # where it stood when it was taken off
    engaged: Column  # how many enemies hold it in a melee
    markers: Column  # a bit for each marker that it is in reach of
    carrying: Column
    ready: Column  # still to activate
    damage_dealt: Column
    kills: Column
    shuffle: Column  # this round's order among equally urgent units
    goal: Column  # the marker that it is making for
    upset: Column  # by lane: something has happened that its plan did not foresee
    stats: dict[str, Column] = field(default_factory=dict)  # as printed, for the wounds left
    tokens: dict[str, Column] = field(default_factory=dict)
    pools: dict[str, Column] = field(default_factory=dict)  # the side's own, by (..., lane)

    @classmethod
    def mustered(cls, side: int, profile: Column, wounds: Column, off: int) -> "Force":
        def filled(dtype: Any, value: int = 0) -> Column:
            return np.full(wounds.shape, value, dtype)

        return cls(
            side,
            profile,
            wounds,
            started=wounds > 0,
            cell=filled(np.int16, off),
            last_cell=filled(np.int16, off),
            engaged=filled(np.uint8),
            markers=filled(np.uint8),
            carrying=filled(np.int8, NOTHING),
            ready=filled(bool),
            damage_dealt=filled(np.int32),
            kills=filled(np.int16),
            shuffle=filled(np.uint8, 1),
            goal=filled(np.int8, NOTHING),
            upset=np.zeros(wounds.shape[1], bool),
        )

    @property
    def slots(self) -> int:
        return len(self.wounds)

    def token(self, name: str) -> Column:
        """How many of this token each unit holds, as bytes. A named state is a token too."""
        if name not in self.tokens:
            self.tokens[name] = np.zeros(self.wounds.shape, np.uint8)
        return self.tokens[name]

    def pool(self, name: str, *rows: int) -> Column:
        """A number, or so many rows of them, that the side keeps in each lane."""
        if name not in self.pools:
            self.pools[name] = np.zeros((*rows, self.wounds.shape[1]), np.int16)
        return self.pools[name]

    def who(self, slots: Column | int, lanes: Column) -> Who:
        slots = np.full(lanes.shape, slots) if isinstance(slots, int) else slots.astype(np.intp)
        return Who(self.side, slots, lanes, slots * self.wounds.shape[1] + lanes)

    def each(self, chosen: Column, lanes: Column) -> list[tuple[Who, Column]]:
        """From a mask by (slot, lane): each lane's first unit, then its second, and so on.

        With each come its positions in `lanes`.
        """
        slots, index = np.divmod(rows_of(chosen.ravel()), len(lanes))
        return [(self.who(slots[own], lanes[index[own]]), index[own]) for own in in_turns(index)]

    def everyone(self, lanes: Column, slots: Column | None = None) -> Who:
        """All its slots in these lanes at once, so that what is read is by (slot, lane)."""
        slots = (np.arange(self.slots) if slots is None else slots)[:, None]
        return Who(self.side, slots, lanes, slots * self.wounds.shape[1] + lanes)


@dataclass
class State(ByLane):
    forces: list[Force]
    spots: Column  # by (marker, lane): where it lies; off the board while it is carried
    victory_points: Column  # by (side, lane)
    playing: Column  # the battle has not been decided
    first: Column  # the side that went first in the latest round
    last_round: Column  # the latest that was played
    marker_tokens: dict[str, Column] = field(default_factory=dict)  # by (marker, lane)
    markers_have_moved: bool = False

    def copy(self) -> "State":
        return self.take(np.arange(len(self.playing)))
