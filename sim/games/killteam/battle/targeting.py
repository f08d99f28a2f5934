"""Whom an operative could shoot, and how well."""

from typing import NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.board import COVER, OBSCURED, Sight
from sim.engine.battle.forces import first_best
from sim.engine.battle.outlook import Attack, Outlook
from sim.games.killteam.battle.armoury import IN_COVER, IN_THE_OPEN, IS_OBSCURED
from sim.games.killteam.battle.state import Activation, Battle

_FRIEND_IN_THE_BLAST = 60


class Shot(NamedTuple):
    worth: Column  # 0 if there is none
    position: Value  # of the gun in its owner's list
    target: Value = 0


class Targeting:
    """`pairs` indexes the armoury's tables by (own state, enemy's state)."""

    def __init__(
        self, battle: Battle, act: Activation, outlook: Outlook, pairs: Column, concealed: Value
    ) -> None:
        self._outlook, self._guns = outlook, battle.armoury.guns
        hiding = outlook.of_lanes(battle.teams[1 - act.who.side].concealed).view(np.uint8)
        # An enemy in control range of a friend cannot be picked.
        self._clear = (~outlook.tied_up).view(np.uint8)
        self._carried: list[Column] = []
        self._attacks: list[Attack] = []
        for position, tables in enumerate(battle.armoury.shot_worth):
            gun = battle.teams[act.who.side].guns.ready(position, act.who, act.done)
            gun *= self._guns.silent.take(gun) | ~concealed
            worth = tables[IN_THE_OPEN].take(pairs) * self._clear * (gun > 0).view(np.uint8)
            lessened = (
                (COVER, tables[IN_COVER].take(pairs)),
                (OBSCURED, tables[IS_OBSCURED].take(pairs)),
            )
            hidden_by = hiding * self._guns.hidden_by.take(gun)
            self._carried.append(gun)
            self._attacks.append(Attack(worth, self._guns.reach.take(gun), lessened, hidden_by))

    def from_here(self) -> Shot:
        """The best gun and target, counting whoever else the shot would catch."""
        best = Shot(np.zeros(self._outlook.who.size, np.uint8), 0, 0)
        for position, (gun, attack) in enumerate(zip(self._carried, self._attacks, strict=True)):
            worths = attack.worth_from(self._outlook.here.sight)
            self._count_bystanders(worths, gun)
            worth, target = first_best(worths)
            better = worth > best.worth
            best = Shot(
                np.maximum(worth, best.worth),
                best.position + better * (position - best.position),
                best.target + better * (target - best.target),
            )
        return best

    def after_move(self, sight: Sight, move: Column) -> Shot:
        """The best gun that may follow this move, given as an action bit."""
        worth, position = np.zeros(self._outlook.who.size, np.uint8), np.uint8(0)
        for at, (gun, attack) in enumerate(zip(self._carried, self._attacks, strict=True)):
            own = attack.worth_from(sight).max(axis=0)
            if self._guns.bars.any():
                own *= (self._guns.bars.take(gun) & move) == 0
            position = np.maximum(position, (own > worth) * np.uint8(at))
            worth = np.maximum(worth, own)
        return Shot(worth, position)

    def gun_has(self, column: Column, shot: Shot) -> Value:
        """A column of the armoury's guns, for the gun of this shot."""
        found: Value = column.dtype.type(0)
        for position, gun in enumerate(self._carried if column.any() else ()):
            found = found | column.take(gun) * (shot.position == position)
        return found

    def _count_bystanders(self, worths: Column, gun: Column) -> None:
        blast, torrent = self._guns.blast.take(gun), self._guns.torrent.take(gun)
        index = np.flatnonzero((np.maximum(blast, torrent) >= 0) & worths.any(axis=0))
        if not index.size:
            return
        outlook, blast, torrent = self._outlook, blast[index], torrent[index]
        sight, enemies, alone = (
            outlook.field.board.sight,
            outlook.enemies[:, index],
            worths[:, index],
        )
        for slot, target in enumerate(enemies):
            others = sight(target, enemies)
            caught = others.sees_within(blast) | ((others.gap <= torrent) & (alone > 0))
            friends = sight(target, outlook.friends[:, index]).sees_within(blast).sum(axis=0)
            net = alone[slot] * caught.sum(axis=0) - _FRIEND_IN_THE_BLAST * friends
            worths[slot, index] = net.clip(0, 255)
