"""Controlling, carrying and placing markers."""

from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine.battle.forces import Who
from sim.games.killteam.battle.state import NOTHING, Battle


def lead(battle: Battle, side: int, lanes: Column | None = None) -> Column:
    """By (marker, lane): this side's contesting APL less the enemy's. Above 0 it has control."""
    own, enemy = (
        battle.field.presence(s, battle.teams[s].current_apl(), lanes) for s in (side, 1 - side)
    )
    ahead: Column = own - enemy
    return ahead


def to_pick_up(battle: Battle, who: Who) -> Column:
    """A marker that each operative contests and its side controls, if there is one."""
    contested = battle.field.forces[who.side].markers.take(who.at)
    controlled = lead(battle, who.side, who.lanes) > 0
    found = np.full(who.size, NOTHING, np.int8)
    for marker in battle.goals.order[who.side][::-1].tolist():
        found[controlled[marker] & ((contested & (1 << marker)) != 0)] = marker
    return found


def pick_up(battle: Battle, who: Who, markers: Column, **fields: Any) -> None:
    """A carried marker is contested by its carrier alone, so it leaves the board."""
    battle.teams[who.side].carrying.put(who.at, markers)
    battle.field.set_marker(markers, who.lanes, battle.field.board.off)
    battle.field.tell(
        "pick_up_marker", who, "picks up marker {marker}", marker=markers + 1, **fields
    )


def place(
    battle: Battle, who: Who, text: str = "places marker {marker} at {at}", **fields: Any
) -> None:
    """The marker is set down at the operative's feet."""
    field, carrying = battle.field, battle.teams[who.side].carrying
    markers, cells = carrying.take(who.at), field.forces[who.side].cell.take(who.at)
    carrying.put(who.at, NOTHING)
    field.set_marker(markers, who.lanes, cells)
    field.tell(
        "place_marker", who, text, marker=markers + 1, at=field.board.points[cells], **fields
    )


def spots_to_seek(battle: Battle, who: Who) -> Column:
    """By (marker, lane): where it lies, or its enemy carrier stands. A carrier seeks nothing."""
    field, enemy = battle.field, 1 - who.side
    spots = field.spots.take(who.lanes, axis=1)
    carrying = battle.teams[enemy].carrying.take(who.lanes, axis=1)
    slots, index = np.nonzero(carrying != NOTHING)
    spots[carrying[slots, index], index] = field.forces[enemy].cell[slots, who.lanes[index]]
    spots[:, battle.teams[who.side].carrying.take(who.at) != NOTHING] = field.board.off
    return spots
