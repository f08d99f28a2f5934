"""Counting and telling the changes that hold without a trigger, which nothing else sets off."""

from dataclasses import replace
from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine.battle.abilities import firing
from sim.engine.battle.abilities.holding import Holdings
from sim.engine.battle.abilities.parts import (
    IT,
    Change,
    X,
    with_x,
)
from sim.engine.battle.abilities.scenes import Scene
from sim.engine.battle.battle import Battle
from sim.engine.battle.state import Who

_COUNTED = "<counted>"


class Stocktaking:
    def __init__(self, holdings: Holdings) -> None:
        self.holdings = holdings
        self._standing = [
            replace(c, when=1) if c.needs_attack or c.needs_weapon else c
            for c in holdings.changes
            if not c.roles or (c.verb == "stat" and c.subject[2].on_board and not c.needs_attack)
            if c.holder.key[0] != "<"
        ]

    def take(self, battle: Battle[Any], who: Who, *, again: bool) -> None:
        """Count and tell the changes that hold for the active units, once an activation."""
        scene, told = Scene.about(battle, who), dict[tuple[str, int], Column]()
        for change in self.holdings.reaching(battle, self._standing, who.side):
            for rows, found in self.holdings.reached(change, scene):
                token = f"{_COUNTED} {change.number}"
                fresh = np.flatnonzero(battle.tokens(token, found.roles[IT]) == 0)
                battle.set_tokens(token, found.roles[IT], 1)
                count_use(found.pick(fresh), change, rows[fresh], told, who.size)
            if battle.log:
                self._tell_if_new(scene, change)
            if again and f"{_COUNTED} {change.number}" in battle.forces[who.side].tokens:
                battle.set_tokens(f"{_COUNTED} {change.number}", who, 0)

    def _tell_if_new(self, scene: Scene, change: Change) -> None:
        """A replay names a standing change when it starts to hold, and not at every activation."""
        battle, who, token = scene.battle, scene.roles[IT], f"<told of {change.number}>"
        holds, x = np.zeros(who.size, bool), np.zeros(who.size)
        for rows, found in self.holdings.reached(change, scene):
            holds[rows], x[rows] = True, found.facts[X]
        new = holds & (battle.tokens(token, who) == 0)
        tell_use(battle, who.where(new), change, x[new])
        battle.set_tokens(token, who, holds)


def count_use(
    scene: Scene,
    change: Change,
    rows: Column,
    told: dict[tuple[str, int], Column],
    size: int,
) -> None:
    """A change that lasts was counted when it began."""
    if change.holder.key[0] == "<" or change.holder.hidden or not rows.size:
        return
    battle, name = scene.battle, change.holder.name
    counted = told.setdefault((name, scene.side), np.zeros(size, bool))
    battle.forces[scene.side].pool(firing.uses_of(change.holder))[scene.lanes] += ~counted[rows]
    counted[rows] = True


def tell_use(battle: Battle[Any], who: Who, change: Change, x: Column) -> None:
    """A change that lasts was told when it began."""
    if battle.log and change.holder.key[0] != "<" and not change.holder.hidden:
        text = "{name} applies to {unit}: {change}"
        battle.tell("ability", who, text, name=change.holder.name, change=with_x(change.told, x))
