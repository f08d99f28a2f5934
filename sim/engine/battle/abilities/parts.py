"""Abilities once they are compiled: plain values, which a battle applies to columns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column
from sim.engine.language.tree import Expr

UNIT, IT, ATTACKER, TARGET, OTHER = ROLES = "unit", "it", "attacker", "target", "other"
FRIEND, ENEMY, ANYONE, MARKER = "friend", "enemy", "anyone", "marker"
X, USUAL, ROLL = "x", "usual", "roll"
SUBJECT = "<subject>"  # the role of whoever was `it`, before an effect's `to` found another
ACTION = "<action>"  # the trigger of an ability that is taken as an action
MISSION_ACTION, SPECIAL_ACTION = "a mission action", "a special action"
AN_ABILITY = "an ability"  # the tag of such an action, unless it names its phase
CARD, SIDE, EVERY_UNIT, EVERY_SIDE = "card", "side", "every unit", "every side"


class Selector(NamedTuple):
    """Which units or markers. `kind` is a role, for the one unit that has it."""

    kind: str
    one: bool = False
    nearest: bool = False
    other: bool = False
    fallen: bool = False
    in_reserve: bool = False
    origin: str = UNIT  # the role or zone that the next four are measured from
    within: Expr = None
    visible: bool = False
    touching: bool = False
    in_reach: bool = False
    where: Expr = 1
    most: Expr = None  # how many are picked, if that is more than `one` but not all

    @property
    def measures(self) -> bool:
        near = self.within is not None or self.visible or self.touching or self.in_reach
        return near or self.other or self.nearest


ITSELF = Selector(UNIT)


@dataclass(frozen=True, eq=False)
class Holder:
    """Who has an ability. One that a card can hold, a token of the same `key` gives too."""

    name: str
    key: str
    held_by: str
    mission: str | None = None
    hidden: bool = False  # it is a rule of the game, so results do not list it
    cap: tuple[str, int] | None = None  # the mission that it scores for, and the most that it may

    @property
    def is_a_sides(self) -> bool:
        return self.held_by not in (CARD, EVERY_UNIT)


@dataclass(frozen=True, eq=False)
class Change:
    """Something that holds while its condition does.

    `verb` is `stat`, `grant`, `ignore`, `step`, `protect_from`, `cross`, or an aspect of actions.
    """

    number: int
    holder: Holder
    verb: str
    subject: Any  # the stat, keyword, step, kind of attack, terrain or actions
    who: Selector
    when: Expr
    amount: Expr  # what `plus` adds, or X
    becomes: Expr = None
    roles: tuple[str, ...] = ()  # in which `it` has this change made to an attack's dice
    needs_attack: bool = False  # its condition speaks of one
    needs_weapon: bool = False
    needs_bearer: bool = True
    told: str = ""
    written: Any = None  # for a game's own lines
    place: str = ""
    terms: tuple[tuple[str, Any], ...] = ()  # X and `numbers`, which those lines may use


def with_x(told: str, values: Column) -> Column:
    """By row: what a replay says of a change, with the number in place of X."""
    return np.array([re.sub(r"\bX\b", f"{x:g}", told) for x in values.tolist()], str)


class Happening(NamedTuple):
    """An effect that happens once."""

    verb: str
    subject: Any = None  # the token, pool, zone or actions
    to: Selector = Selector(IT)
    when: Expr = 1
    amount: Expr = 1
    up_to: Expr = None
    lasts: str = "battle"
    beyond: Expr = None
    origin: str = ""  # the role that a unit is set up near, or that a free action is aimed at
    only_once: bool = False  # a free action is the only one of its name in the round
    unseen: bool = False  # it is set up where no enemy can shoot it
    unhindered: bool = False  # a free move ignores difficult ground
    ends: Expr = 1  # what must hold of a unit where its free move ends
    toward: Selector | None = None  # those whom a free move must end nearer to
    told: str = ""  # for the hidden token of a change that lasts


class Limit(NamedTuple):
    times: int
    stretch: str
    group: str
    for_the_side: bool


@dataclass(frozen=True, eq=False)
class Reaction:
    """What an ability does at one trigger."""

    holder: Holder
    trigger: str
    who: Selector
    when: Expr
    happenings: tuple[Happening, ...]
    roll: Expr = None
    limit: Limit | None = None
    cost: tuple[tuple[str, Expr], ...] = ()
    optional: bool = False
    use_when: Expr = None
    spent_if: Expr = None
    points: Expr = 0  # as an action
    phase: str | None = None
    loud: bool = False
    shows: tuple[tuple[str, Expr], ...] = ()
    needs_bearer: bool = True
    reads: frozenset[str] = frozenset()


class Terms(NamedTuple):
    """A mission's own."""

    name: str
    markers: Expr  # None for the map's
    apart: float
    loose_markers: bool
    winner: tuple[Expr, ...]


Counted = Mapping[str, Selector]  # by the name that stands for `count(...)` in an expression
