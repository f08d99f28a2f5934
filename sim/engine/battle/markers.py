"""Controlling, carrying and placing markers."""

from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine.battle.battle import Battle
from sim.engine.battle.masks import only, rows_of
from sim.engine.battle.state import NOTHING, Who


def presence(
    battle: Battle[Any], side: int, weights: Column, lanes: Column | None = None
) -> Column:
    """By (marker, lane): the total weight of this side's units in reach of the marker."""
    bits = battle.forces[side].markers
    few = lanes is not None and 4 * len(lanes) < battle.batch.size  # else gathering costs more
    if lanes is not None and few:
        bits, weights = bits.take(lanes, axis=1), weights.take(lanes, axis=1)
    totals = _totals(battle, bits, weights)
    return totals if few or lanes is None else totals.take(lanes, axis=1)


def _totals(battle: Battle[Any], bits: Column, weights: Column) -> Column:
    totals = np.zeros((len(battle.state.spots), bits.shape[1]), np.int16)
    for marker, total in enumerate(totals):
        only(weights, (bits & (1 << marker)) != 0).sum(axis=0, dtype=np.int16, out=total)
    return totals


def lead(battle: Battle[Any], side: int, lanes: Column) -> Column:
    """By (marker, lane): this side's control less the enemy's. Above 0 it has the marker."""
    ahead: Column = control(battle, side, lanes) - control(battle, 1 - side, lanes)
    return ahead


def control(battle: Battle[Any], side: int, lanes: Column) -> Column:
    """By (marker, lane): this side's weight when a mission asks."""
    force = battle.forces[side]
    bits = force.markers.take(lanes, axis=1)
    there, weights = rows_of(bits.ravel()), np.zeros(bits.shape, np.int16)
    if there.size:
        slots, index = np.divmod(there, len(lanes))
        weights.put(there, battle.ruleset.control(battle, force.who(slots, lanes[index])))
    return _totals(battle, bits, weights)


def controlled(battle: Battle[Any], side: int, lanes: Column) -> Column:
    ours: Column = lead(battle, side, lanes) > 0
    return ours


def in_order(battle: Battle[Any], side: int) -> Column:
    """Each side counts the markers from its own end, or it would break ties differently."""
    if battle.terms.markers:  # they were scattered in no order
        return np.arange(len(battle.state.spots))
    return np.lexsort(battle.board.spots[battle.board.off + 1 :].T)[:: -1 if side else 1]


def in_hand_reach(battle: Battle[Any], who: Who) -> Column:
    """A marker that each unit contests and its side controls, if there is one."""
    contested = battle.forces[who.side].markers.take(who.at)
    found = np.full(who.size, NOTHING, np.int8)
    index = np.flatnonzero(contested)
    controlled = lead(battle, who.side, who.lanes[index]) > 0
    for marker in in_order(battle, who.side)[::-1].tolist():
        found[index[controlled[marker] & ((contested[index] & (1 << marker)) != 0)]] = marker
    return found


def carries(battle: Battle[Any], who: Who) -> Column:
    carrying: Column = battle.forces[who.side].carrying.take(who.at) != NOTHING
    return carrying


def pick_up(battle: Battle[Any], who: Who, **fields: Any) -> None:
    """A carried marker is contested by its carrier alone, so it leaves the board."""
    markers = in_hand_reach(battle, who)
    battle.forces[who.side].carrying.put(who.at, markers)
    battle.set_marker(markers, who.lanes, battle.board.off)
    battle.tell("pick_up_marker", who, "picks up marker {marker}", marker=markers + 1, **fields)


def place(battle: Battle[Any], who: Who, **fields: Any) -> None:
    battle.put_down(who, "places marker {marker} at {at}", **fields)


def spots_to_seek(battle: Battle[Any], who: Who) -> Column:
    """By (marker, lane): where it lies, or its enemy carrier stands. A carrier seeks nothing."""
    enemy = battle.forces[1 - who.side]
    spots = battle.state.spots.take(who.lanes, axis=1)
    if battle.state.markers_have_moved:
        carrying = enemy.carrying.take(who.lanes, axis=1)
        slots, index = np.nonzero(carrying != NOTHING)
        spots[carrying[slots, index], index] = enemy.cell[slots, who.lanes[index]]
        spots[:, carries(battle, who)] = battle.board.off
    return spots
