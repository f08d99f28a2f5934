"""What each enemy is worth to the side that would attack it."""

from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.battle import Battle
from sim.engine.battle.masks import WHOLE, in_rows, of_lanes, share_of
from sim.engine.battle.play.players import Player
from sim.engine.battle.play.stature import stature_of
from sim.engine.battle.state import NOTHING, Who
from sim.engine.battle.weights import growth

_KNOBS = ("strength", "bounty", "tempo", "clearing", "finishing")
_ONE = np.float32(1)


class Prizes(NamedTuple):
    """Worths are bytes, so each unit's prize is a share of the greatest in its lane."""

    greatest: Value = _ONE  # in ordinary units
    enemies: Column | None = None  # by (enemy, lane), out of `WHOLE`; None if all are alike
    own: Column | None = None

    def of_enemies(self, worths: Column, index: Column | None = None) -> Column:
        """Bytes by (enemy, lane), for all lanes or for some."""
        if self.enemies is None:
            return worths
        return share_of(worths, self.enemies if index is None else self.enemies.take(index, axis=1))

    def of_enemy(self, worth: Column, slots: Column) -> Column:
        if self.enemies is None:
            return worth
        return share_of(worth, in_rows(self.enemies, slots.astype(np.intp))).astype(worth.dtype)

    def of_own(self, worth: Column, index: Column | slice = slice(None)) -> Column:
        return worth if self.own is None else share_of(worth, self.own[index]).astype(worth.dtype)


def prizes_for(battle: Battle[Any], who: Who, player: Player) -> Prizes:
    if not player.minds(*_KNOBS):
        return Prizes()
    enemy, lanes = battle.forces[1 - who.side], who.lanes
    own, theirs = _lasting_worth(battle, who.side)
    worth = theirs.take(lanes, axis=1)
    hurt = enemy.wounds < stature_of(battle, enemy.side).wounds
    reasons = {"tempo": battle.ruleset.yet_to_activate(battle, enemy.side), "finishing": hurt}
    if len(battle.state.spots) and battle.ruleset.markers_count(battle.batch.round):
        reasons["clearing"] = (enemy.markers > 0) | (enemy.carrying != NOTHING)
    for knob, where in reasons.items():
        if player.minds(knob):
            worth *= _ONE + (growth(player.weight(knob)) - _ONE) * of_lanes(where, lanes)
    own = own.take(who.at) * np.logical_not(battle.referee.doomed(battle, who))
    greatest = np.maximum(worth.max(axis=0), own).clip(np.float32(1e-3))
    scale = np.float32(WHOLE - 0.5) / greatest
    enemies, own = ((each * scale).astype(np.uint16) + np.uint16(1) for each in (worth, own))
    return Prizes(greatest, enemies, own)


def _lasting_worth(battle: Battle[Any], side: int) -> list[Column]:
    """By (slot, lane), for the side and for its enemy. Strength matters while rounds remain."""
    round_ = battle.batch.round
    if battle.kept.get((Prizes, side), (None,))[0] != round_:
        weight = Player(battle, side, battle.batch.lanes).weight
        strength = weight("strength") * np.float32(1.5 - round_ / battle.ruleset.rounds)
        both = (stature_of(battle, each) for each in (side, 1 - side))
        worths = [growth(strength * its.strength + weight("bounty") * its.prize) for its in both]
        worths[1] = worths[1] * battle.forces[1 - side].started
        battle.kept[Prizes, side] = round_, worths
    found: list[Column] = battle.kept[Prizes, side][1]
    return found
