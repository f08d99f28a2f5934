"""Which marker each unit makes for, and what standing by each marker is worth."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle import markers
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.destinations import TO_MARKERS, Aim
from sim.engine.battle.masks import count, first_best, in_rows, only, select
from sim.engine.battle.play.outlook import Outlook, Place
from sim.engine.battle.play.players import Player
from sim.engine.battle.state import NOTHING, ByLane, Who

DECISIVE, USEFUL, SAFER, SPARE = 100, 60, 35, 15  # what the unit's presence at a marker is worth
_DETOUR = 6  # half inches that a unit will walk to avoid each friend too many at its marker
_ONLY_THE_ENEMY = 2  # closing counts for more without markers, or both sides would wait in cover
_LONG_MARCH = 18  # inches from its own zone to the middle of the table


@dataclass
class Errand(ByLane):
    """What the markers ask of a unit, for the whole of its activation."""

    spots: Column  # by (marker, lane): where to go for it; off the board means not to go
    need: Column  # by (marker, lane): what standing there is worth
    goal: Column  # the spot that it makes for


class Standing(NamedTuple):
    """How a place serves the mission."""

    control: Column
    progress: Column  # half inches nearer the unit's goal; with no marker to go to, the enemy


def errand_for(battle: Battle[Any], who: Who) -> Errand | None:
    """Choose the nearest marker that too many friends are not already bound for."""
    if not len(battle.state.spots):
        return None
    side, lanes, off = who.side, who.lanes, battle.board.off
    force, order = battle.forces[side], markers.in_order(battle, side)
    spots = markers.spots_to_seek(battle, who)
    # Reading every unit's control through its abilities would be slow, and this is only a guess.
    weights = [battle.printed("control", s) for s in (side, 1 - side)]
    own = weights[0].take(who.at).astype(np.int16)
    there = (force.markers.take(who.at) >> np.arange(len(spots), dtype=np.uint8)[:, None]) & 1
    enemy = markers.presence(battle, 1 - side, weights[1], lanes)
    lead = markers.presence(battle, side, weights[0], lanes) - own * there - enemy
    need = (lead <= own) * np.int16(SAFER - SPARE) + (lead <= 0) * np.int16(USEFUL - SAFER)
    need += ((lead <= 0) & (lead + own > 0)) * np.int16(DECISIVE - USEFUL) + SPARE

    player = Player(battle, side, lanes)
    tips = np.sign(lead + own) - np.sign(lead)  # 2 from lost to won, and 1 by way of a tie
    if player.minds("swing", "last_word", "backup"):
        answers = count(battle.ruleset.yet_to_activate(battle, 1 - side))
        final = np.float32(1) / (answers.take(lanes) + np.uint8(1))
        more = tips * (player.weight("swing") + player.weight("last_word") * final)
        more += player.weight("backup") * ((lead > 0) & (lead <= own))
        need = (need + more.clip(-SAFER, 2 * DECISIVE).astype(np.int16)).clip(0)

    force.goal.put(who.at, NOTHING)
    goals = select(force.wounds > 0, force.goal, np.int8(NOTHING))
    bound = np.array([count(goals == marker).take(lanes) for marker in range(len(spots))])
    needed = (enemy / own.clip(1).astype(np.float32)).astype(np.int16)
    too_many = (bound - needed).clip(-1, 6)
    walk = battle.routes.to_spot.take(spots * battle.board.stride + battle.cells(who))
    appeal = 240 - _DETOUR * too_many - walk
    if player.minds("spreading", "opportunism", "contesting"):
        counts = battle.ruleset.markers_count(battle.batch.round)
        within_reach = (
            walk <= 3 * battle.printed("move", side).take(who.at).astype(np.int16)
        ) & counts
        more = player.weight("opportunism") * only(tips, within_reach)
        more += player.weight("contesting") * (enemy > 0) - player.weight("spreading") * too_many
        appeal += (more - more.max(axis=0)).clip(-200).astype(np.int16)
    appeal = appeal.clip(1, 255).astype(np.uint8)
    best, position = first_best(only(appeal, spots != off)[order])
    marker = order.take(position)
    force.goal.put(who.at, select(best > 0, marker, NOTHING))
    goal = select(best > 0, in_rows(spots, marker), off)
    return Errand(spots, only(need * np.int16(_stake(battle)) >> 2, own > 0), goal)


def _stake(battle: Battle[Any]) -> int:
    """How much a policy should make of holding a marker now, in quarters."""
    round_ = battle.batch.round
    if round_ == battle.ruleset.rounds:
        return 8 * _haste(battle)  # nothing is left to be saved for
    if battle.ruleset.markers_count(round_):
        return 4 * _haste(battle)
    return 0 if battle.ruleset.hiding else _haste(battle)  # units that can hide had better wait


def _haste(battle: Battle[Any]) -> int:
    """On a long table, a unit that stops to shoot never arrives."""
    zone, table = battle.board.layout.zones[0], battle.board.table
    across = abs(table.width / 2 - zone.x - zone.width / 2) - zone.width / 2
    up = abs(table.height / 2 - zone.y - zone.height / 2) - zone.height / 2
    return 2 if max(across, up) >= _LONG_MARCH else 1


class Progress:
    """Weighs places for one decision."""

    def __init__(self, errand: Errand | None, outlook: Outlook) -> None:
        self._errand, self._outlook, battle = errand, outlook, outlook.battle
        self._to_spot, self.has_markers = battle.routes.to_spot, errand is not None
        self._last_place: Place | None = None
        if errand is not None:
            self._rows = errand.spots * battle.board.stride
            self._goal_row = errand.goal * battle.board.stride
            self._haste = (errand.goal != battle.board.off) * np.int16(_haste(battle))
            # Until markers score, it is enough to be one move away from them.
            patient = not _stake(battle)
            self._slack = 2 * battle.stat("move", outlook.who).astype(np.int16) if patient else None
            self._walk_now = self._still_to_walk(outlook.cell)

    def toward(self, aim: Aim, inches: Column, starts: Column | None = None) -> Column:
        """The cell for an aim, which is relative to the unit's marker or the nearest enemy."""
        if self._errand is not None and aim in TO_MARKERS:
            return self._outlook.destination(aim, self._errand.goal, inches, starts)
        return self._outlook.destination(aim, self._outlook.nearest_enemy, inches, starts)

    def standing(self, place: Place, further: Value = None) -> Standing:
        """`further` is how many more inches the unit could go on to move."""
        if self._errand is None:
            closing = self._outlook.closing(place) + (0 if further is None else 2 * further)
            return Standing(np.zeros_like(closing), _ONLY_THE_ENEMY * closing)
        if place is not self._last_place:  # a place is often weighed twice running
            cell = place.cell.astype(np.intp)
            self._last_place, self._walks = place, self._to_spot.take(self._rows + cell)
            self._left = self._still_to_walk(cell)
        reach = 0 if further is None else 2 * further
        control = only(self._errand.need, self._walks <= reach).max(axis=0)
        left = self._left if further is None else only(self._left - reach, self._left > reach)
        return Standing(control, (self._walk_now - left) * self._haste)

    def _still_to_walk(self, cells: Column) -> Column:
        walk: Column = self._to_spot.take(self._goal_row + cells).astype(np.int16)
        return walk if self._slack is None else walk - (np.minimum(walk, self._slack) >> 1)
