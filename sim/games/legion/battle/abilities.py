"""Card actions and timed effects, as tables. Number 0 is none."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from sim.dice import Column
from sim.games.legion.cards import (
    MAX_PER_CARD,
    TIMINGS,
    Abilities,
    CardAction,
    Effect,
    Tokens,
)

ACTION = "action"  # the timing of a card action
ON_THE_UNIT = (1 << MAX_PER_CARD) - 1  # the bits of the positions on a unit's own card


class AbilityTables:
    """A unit's own abilities take the first positions, and its command card's the rest."""

    def __init__(self, units: Sequence[Abilities], cards: Sequence[Abilities]) -> None:
        self._effects: list[Effect] = [CardAction(name="")]
        self._numbers = {
            timing: (self._add(units, timing), self._add([Abilities(), *cards], timing))
            for timing in (ACTION, *TIMINGS)
        }
        self.name = self._column(lambda effect: effect.name, object)
        self.gain = {
            kind: self._column(lambda effect, kind=kind: getattr(effect.gain, kind))  # type: ignore[misc]
            for kind in Tokens.model_fields
        }
        self.remove_suppression = self._column(lambda effect: effect.remove_suppression)
        self.null_courage = self._column(lambda effect: effect.null_courage, bool)
        self.cost = self._column(lambda e: isinstance(e, CardAction) and e.cost * (not e.free))
        self.exhaust = self._column(lambda e: isinstance(e, CardAction) and e.exhaust, bool)

    def exist(self, timing: str) -> bool:
        return any(len(table) for table in self._numbers[timing])

    def held(self, timing: str, profiles: Column, cards: Column) -> Iterator[tuple[int, Column]]:
        """Each position, and the ability there of the units with these profiles and cards."""
        own, granted = self._numbers[timing]
        for position, row in enumerate(own):
            yield position, row.take(profiles)
        for position, row in enumerate(granted, start=MAX_PER_CARD):
            yield position, row.take(cards)

    def _add(self, holders: Sequence[Abilities], timing: str) -> Column:
        lists: list[Sequence[Effect]] = [
            holder.actions if timing == ACTION else [e for e in holder.effects if e.when == timing]
            for holder in holders
        ]
        numbers = np.zeros((max(map(len, lists)), len(holders)), np.int16)
        for holder, effects in enumerate(lists):
            numbers[: len(effects), holder] = len(self._effects) + np.arange(len(effects))
            self._effects += effects
        return numbers

    def _column(self, read: Callable[[Effect], Any], dtype: Any = np.int16) -> Column:
        return np.array([read(effect) for effect in self._effects], dtype)
