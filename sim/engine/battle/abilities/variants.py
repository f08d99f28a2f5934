"""Numbering the sets of changes that abilities make to attacks, so that each is solved once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.dice import Column
from sim.dice.merging import distinct_rows
from sim.engine.battle.abilities.paper import Applied
from sim.engine.battle.battle import Battle
from sim.engine.battle.referee import Altered

UNCHANGED = 0


class _Variants:
    def __init__(self) -> None:
        self.changes: list[tuple[Applied, ...]] = [()]
        self.numbers: dict[tuple[Applied, ...], int] = {(): UNCHANGED}

    def number(self, changes: tuple[Applied, ...]) -> int:
        if changes not in self.numbers:
            self.numbers[changes] = len(self.changes)
            self.changes.append(changes)
        return self.numbers[changes]


def numbered(battle: Battle[Any], altered: Sequence[Altered], size: int) -> Column:
    """By lane: a number for the changes that hold there, to go in the key of `attacks.draw`."""
    if not altered:
        return np.zeros(size, np.intp)
    examples, kinds = distinct_rows([_told_apart(one) for one in altered], size)
    variants = battle.catalogue.keep(_Variants, _Variants)
    numbers = [variants.number(_in_lane(altered, lane)) for lane in examples.tolist()]
    return np.array(numbers).take(kinds)


def changes_of(battle: Battle[Any], number: int) -> tuple[Applied, ...]:
    """In the order in which the rules list them."""
    return battle.catalogue.keep(_Variants, _Variants).changes[number]


def _told_apart(altered: Altered) -> Column:
    """A small whole number for each amount, and 0 where the change does not hold."""
    amounts = altered.x[altered.where]
    if amounts.min() == amounts.max():
        return altered.where.view(np.uint8)
    return np.asarray((np.unique(altered.x, return_inverse=True)[1] + 1) * altered.where)


def _in_lane(altered: Sequence[Altered], lane: int) -> tuple[Applied, ...]:
    held = [(one, float(one.x[lane])) for one in altered if one.where[lane]]
    return tuple(Applied(one.change, one.role, x if x % 1 else int(x)) for one, x in held)
