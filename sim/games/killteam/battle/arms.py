"""Weapons as abilities leave them, for one attack."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.dice.merging import distinct_rows
from sim.engine.battle.abilities.variants import changes_of, numbered
from sim.engine.battle.actions import CHARGING, MOVING, Deed
from sim.engine.battle.battle import Battle
from sim.engine.battle.profiles import RANGED, Span
from sim.engine.battle.referee import Strike
from sim.engine.battle.state import Who
from sim.games.killteam.battle.profiles import span_of
from sim.games.killteam.changes import changed_arm
from sim.games.killteam.constants import Constants
from sim.games.killteam.units import UNARMED, Arm
from sim.games.killteam.vocabulary import HITS


class Armoury:
    """A rack's weapons under their own numbers, and after them each changed one so far."""

    def __init__(self, battle: Battle[Constants], kind: str) -> None:
        self.arms: list[Arm] = [w.arm or UNARMED for w in battle.catalogue.racks[kind].weapons]
        self._numbers: dict[Arm, int] = {}
        self._changed: dict[tuple[int, int], int] = {}
        self._read: dict[Callable[[Arm], Any], Column] = {}

    @classmethod
    def of(cls, battle: Battle[Constants], kind: str) -> "Armoury":
        return battle.catalogue.keep((cls, kind), lambda: cls(battle, kind))

    def changed(self, battle: Battle[Constants], number: int, variant: int) -> int:
        """The number of what these changes make of a weapon."""
        if (number, variant) not in self._changed:
            arm = changed_arm(self.arms[number], changes_of(battle, variant))
            self._changed[number, variant] = self._number(arm)
        return self._changed[number, variant]

    def _number(self, arm: Arm) -> int:
        if arm not in self._numbers:
            self._numbers[arm] = len(self.arms)
            self.arms.append(arm)
            self._read.clear()
        return self._numbers[arm]

    def column(self, read: Callable[[Arm], Any]) -> Column:
        """By number. `read` keys a cache, so name it."""
        if read not in self._read:
            self._read[read] = np.array([read(arm) for arm in self.arms])
        return self._read[read]


class Wielded(NamedTuple):
    """One weapon's use in each lane, once abilities have had their say."""

    strike: Strike
    armoury: Armoury
    arm: Column
    variant: Column  # of the changes, some of which are to the target's defence

    def each(self, read: Callable[[Arm], Any]) -> Column:
        return self.armoury.column(read).take(self.arm)


def counts_hits(battle: Battle[Constants]) -> bool:
    return not battle.ruleset.library.phrases.read.isdisjoint(HITS)


def circumstances(battle: Battle[Constants], deed: Deed) -> dict[str, Value]:
    if battle.referee.is_idle:
        return {}
    return {"moved": deed.did(MOVING), "charged": deed.did(CHARGING)}


def wield(battle: Battle[Constants], strike: Strike) -> Wielded:
    armoury, size = Armoury.of(battle, strike.kind), strike.attacker.size
    altered = battle.referee.alterations(battle, strike)
    variant = numbered(battle, altered, size)
    arm = _changed(battle, armoury, strike.weapon, variant) if altered else strike.weapon
    return Wielded(strike, armoury, arm, variant)


def changed_span(battle: Battle[Constants], who: Who, gun: Column, target: Who) -> Span:
    """Range, Seek, Blast and Torrent, as abilities leave them against each target."""
    printed = battle.catalogue.racks[RANGED].span(gun)
    if not (battle.referee.aims and (altered := battle.referee.aiming(battle, who, gun, target))):
        return printed
    armoury, guns = Armoury.of(battle, RANGED), np.broadcast_to(gun, target.at.shape).ravel()
    arms = _changed(battle, armoury, guns, numbered(battle, altered, len(guns)))
    spans = armoury.column(span_of).T.take(arms.reshape(target.at.shape), axis=1)
    return Span(*(new.astype(old.dtype) for new, old in zip(spans, printed, strict=True)))


def _changed(battle: Battle[Constants], armoury: Armoury, arm: Column, variant: Column) -> Column:
    examples, kinds = distinct_rows([arm, variant], len(arm))
    pairs = zip(arm[examples].tolist(), variant[examples].tolist(), strict=True)
    return np.array([armoury.changed(battle, *pair) for pair in pairs]).take(kinds)
