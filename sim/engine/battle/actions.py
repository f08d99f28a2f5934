"""Actions as data, and the record of an activation in which they are taken.

A callable field gets the battle first. An action is counted under its name and each of its tags,
and limits speak of those.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.profiles import MELEE, RANGED
from sim.engine.battle.state import ByLane, Who

MOVING, CHARGING, ATTACKING = "a move", "a charge", "an attack"  # tags that the core adds
AT_A_MARKER = "a marker action"  # a plan that ends at a marker may keep a point for it
SHOOTING, FIGHTING = f"a {RANGED} attack", f"a {MELEE} attack"
MEMORY = "<did "
INCHES = "inches of moving"  # remembered as if they were actions


def memory_of(tag: str) -> str:
    """The token that counts a unit's actions of this kind, in its latest activation or turn."""
    return f"{MEMORY}{tag}>"


def spent_in(action: str) -> str:
    """The token that holds the round in which a unit may not take this action again."""
    return f"<no more {action} in round>"


class Move(NamedTuple):
    inches: Callable[[Any, Who], Value]
    verb: str
    into_contact: bool = False  # or else it must end out of contact
    minds_control: bool = True  # it may not pass through an enemy's control range
    dice: tuple[float, ...] = ()  # the chance of each number of inches, from 0, that a roll adds
    within: int | None = None  # a charge is declared only on an enemy within so many inches


class Benefit(NamedTuple):
    """What an action other than a move or an attack does for a plan. See `Option` for units."""

    damage: Value = 0
    relief: Value = 0  # taken off the risk
    control: Value = 0
    sharper: Value = 0  # sixteenths added to an attack that follows
    safer: Value = 0  # sixteenths taken off the risk


@dataclass(frozen=True, eq=False)
class Action:
    name: str  # as `forbid` calls it
    cost: int | Callable[[Any, "Activation"], Value] = 1
    times: int | None = 1  # in one activation
    not_after: tuple[str, ...] = ()
    limits: Mapping[str, int] = field(default_factory=dict)  # only while fewer have been taken
    tags: tuple[str, ...] = ()
    engaged: bool | None = None  # whether the unit must be in a melee, or must not be
    loud: bool = False  # a unit that hides cannot take it
    known_to: Callable[[Any, int], bool] | None = None  # whether any unit of a side might take it
    requires: Callable[[Any, "Activation"], Value] | None = None
    move: Move | None = None
    attack: str | None = None  # the kind of weapon
    then: Callable[[Any, "Deed"], None] | None = None  # what it does, after any move or attack
    frees: Mapping[str, Callable[[Any, Who], Value]] = field(default_factory=dict)  # by tag
    benefit: Callable[[Any], Benefit] | None = None  # from the planner's `Prospects`
    event: str = ""  # what the log calls it, if not its name

    @cached_property
    def counts_as(self) -> tuple[str, ...]:
        tags = [self.name, *self.tags]
        if self.move:
            tags += [MOVING, CHARGING] if self.move.into_contact else [MOVING]
        if self.attack:
            tags += [ATTACKING, SHOOTING if self.attack == RANGED else FIGHTING]
        return tuple(dict.fromkeys(tags))

    @cached_property
    def all_limits(self) -> dict[str, int]:
        own = {} if self.times is None else {self.name: self.times}
        return {**own, **self.limits, **dict.fromkeys(self.not_after, 1)}


@dataclass
class Activation(ByLane):
    """One unit's run of actions in each of some lanes."""

    who: Who
    points: Column  # left to spend on actions
    reaction: bool = False  # a single action, outside the unit's own activation
    allowed: tuple[str, ...] | None = None  # the only actions on offer
    later: tuple[str, ...] = ()  # those that later phases will offer, which a plan may count on
    remembered: bool = False  # it is one part of the unit's turn, and later parts will ask
    only_once: bool = False  # its action is one that the unit takes at no other time in the round
    depth: int = 0  # of free actions within free actions
    furthest: int | None = None  # inches that any move may go
    reach: int | None = None  # inches that any move goes, in place of its own distance
    unhindered: bool = False  # its moves ignore difficult ground
    may_end: Callable[[Who, Column], Column] | None = None  # whether its move may, in these cells
    target: Column | None = None  # the only enemy slot that may be attacked
    taken: dict[str, Column] = field(default_factory=dict)  # how often, by name and tag
    barred: dict[str, Column] = field(default_factory=dict)
    free: dict[str, Column] = field(default_factory=dict)  # by tag: the next action costs nothing

    @property
    def size(self) -> int:
        return self.who.size

    def did(self, tag: str) -> Column:
        return self.taken[tag] > 0 if tag in self.taken else np.zeros(self.size, bool)

    def bar(self, tag: str, index: Column) -> None:
        self.barred.setdefault(tag, np.zeros(self.size, bool))[index] = True

    def spend(self, action: Action, index: Column, cost: Value) -> None:
        self.points[index] -= cost
        taking = np.zeros(self.size, np.uint8)
        taking[index] = 1
        for tag in action.counts_as:
            self.taken[tag] = self.taken[tag] + taking if tag in self.taken else taking
        for granted in self.free.values():
            granted[index] = False


@dataclass(frozen=True)
class Deed:
    """An action as some lanes of an activation take it."""

    action: Action
    act: Activation
    index: Column  # of those lanes in the activation
    who: Who
    told: dict[str, Any]  # what the log says of its cost

    def pick(self, index: Column) -> "Deed":
        told = {k: v[index] if isinstance(v, np.ndarray) else v for k, v in self.told.items()}
        return Deed(self.action, self.act, self.index[index], self.who.pick(index), told)

    def did(self, tag: str) -> Column:
        """Whether the activation has held such an action, this one included."""
        return self.act.did(tag)[self.index]

    @property
    def event(self) -> str:
        return self.action.event or self.action.name


class Aimed(NamedTuple):
    """One weapon of an attack action, in the lanes that use it."""

    deed: Deed
    target: Who
    weapon: Column  # its number in the rack
