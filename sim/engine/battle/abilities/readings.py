"""What each name in an ability's expressions reads from the battle."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle import markers
from sim.engine.battle.abilities.parts import (
    ATTACKER,
    IT,
    TARGET,
    UNIT,
    Selector,
)
from sim.engine.battle.actions import ATTACKING, CHARGING, INCHES, MOVING, memory_of
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.geometry import zone_cells
from sim.engine.battle.board.maps import Layout
from sim.engine.battle.board.sight import COVER, NO_GAP, OBSCURED, VISIBLE, Sight
from sim.engine.battle.legality import times_used
from sim.engine.battle.masks import count
from sim.engine.battle.state import NOTHING, Who

MARKERS = 2  # in place of a side, where a `Who` is a marker
CLAIM = "<claimed by>"  # a token on a marker: the side plus 1
ACTIVE = "<active>"
LAST_ACTIVE = "<last active in round>"
_BY_TERRAIN = 1  # inches
_SEEN = {"visible": VISIBLE, "exposed": VISIBLE, "has_cover": COVER, "is_obscured": OBSCURED}
_DID = {"moved": MOVING, "charged": CHARGING, "attacked": ATTACKING}


class Situation(Protocol):
    """As much of a `Scene` as a name may ask about."""

    battle: Battle[Any]
    side: int
    lanes: Column
    size: int
    roles: dict[str, Who]
    facts: dict[str, Value]
    kind: str | None

    def read(self, asked: str) -> Value: ...

    def cells_of(self, origin: str) -> Column: ...

    def candidates(self, selector: Selector) -> list[tuple[Column, Who]]: ...


def zone_of(key: str) -> str:
    """The pool that holds a zone's cell, plus 1."""
    return f"<zone {key}>"


def marker_tokens(battle: Battle[Any], key: str) -> Column:
    return battle.state.marker_tokens.setdefault(key, np.zeros(battle.state.spots.shape, np.uint8))


@lru_cache(maxsize=4096)
def reader(asked: str) -> Callable[[Situation], Value]:
    if asked.startswith("counted_"):
        return lambda scene: _counted(scene, asked)
    if " " in asked:
        owner, relation, key = asked.split(" ", 2)
        if owner == "weapon":
            return lambda scene: _of_the_weapon(scene, relation, key)
        return lambda scene: _related(scene, scene.roles[owner], relation, key)
    owner, _, word = asked.rpartition(".")
    if owner in ("side", "enemy"):
        return lambda scene: _of_a_side(scene, scene.side ^ (owner == "enemy"), word)
    if owner == "weapon":
        return lambda scene: _of_the_weapon(scene, word, "")
    if owner:
        return lambda scene: _of_a_unit(scene, scene.roles[owner], word)
    return lambda scene: _of_the_battle(scene, word)


def _counted(scene: Situation, key: str) -> Column:
    found = scene.candidates(scene.battle.ruleset.library.phrases.counted[key])
    return np.bincount(np.concatenate([rows for rows, _ in found]), minlength=scene.size)


def _of_the_battle(scene: Situation, word: str) -> Value:
    if word == "distance":
        return scene.battle.sight(scene.roles[ATTACKER], scene.roles[TARGET]).gap / 2
    if word in ("melee", "ranged"):
        return int(scene.kind == word)
    if word == "round":
        return scene.battle.state.last_round.take(scene.lanes)
    return scene.battle.ruleset.rounds if word == "last_round" else 0


def _of_the_weapon(scene: Situation, relation: str, key: str) -> Value:
    assert scene.kind is not None
    rack, weapon = scene.battle.catalogue.racks[scene.kind], scene.facts["weapon"]
    if relation == "uses":
        return times_used(scene.battle, rack, scene.roles[ATTACKER], weapon)
    if relation == "stat":
        return rack.fact(key).take(weapon)
    fact = rack.fact(f"{'named' if relation == 'named' else 'has'} {key}").take(weapon)
    return np.maximum(fact - 1, 0) if relation == "holds" else fact > 0


def _related(scene: Situation, who: Who, relation: str, key: str) -> Value:
    battle = scene.battle
    if who.side == MARKERS:
        tokens = marker_tokens(battle, key).take(who.at)
        return tokens if relation == "holds" else tokens > 0
    if relation in ("has", "holds"):
        held = battle.referee.holds(battle, key, who)
        return held > 0 if relation == "has" else np.maximum(held - 1, 0)
    if relation == "did":
        return battle.tokens(memory_of(key), who)
    if relation == "from":
        return _inches(battle.board.sight(scene.cells_of(key), battle.cells(who)))
    return battle.stat(key if relation == "stat" else f"named {key}", who)


def _inches(sight: Sight) -> Column:
    return np.where(sight.gap == NO_GAP, 999, sight.gap / 2)


_OF_A_UNIT: dict[str, Callable[[Battle[Any], Who], Value]] = {
    "wounds_left": Battle.wounds,
    "starting_wounds": Battle.starting_wounds,
    "damage_taken": lambda battle, who: battle.starting_wounds(who) - battle.wounds(who),
    "inches_moved": lambda battle, who: battle.tokens(memory_of(INCHES), who),
    "engaged": Battle.engaged,
    "ready": lambda battle, who: battle.forces[who.side].ready.take(who.at),
    "active": lambda battle, who: battle.tokens(ACTIVE, who) > 0,
    "in_reserve": lambda b, who: (b.cells(who) == b.board.off) & (b.wounds(who) > 0),
    "at_marker": lambda battle, who: battle.forces[who.side].markers.take(who.at) > 0,
    "carrying": markers.carries,
    "points": lambda battle, who: np.nan_to_num(_points(battle, who.side).take(who.at)),
}


def _of_a_unit(scene: Situation, who: Who, word: str) -> Value:
    if who.side == MARKERS:
        return _of_a_marker(scene, who, word)
    battle = scene.battle
    if word in _OF_A_UNIT:
        return _OF_A_UNIT[word](battle, who)
    if word in _DID:
        return battle.tokens(memory_of(_DID[word]), who) > 0
    if word == "distance" or word in _SEEN:
        sight = battle.sight(scene.roles.get(UNIT, scene.roles[IT]), who)
        if word == "exposed":
            return battle.is_exposed(who, sight)
        return _inches(sight) if word == "distance" else sight.has(_SEEN[word])
    if word == "activated":
        return battle.tokens(LAST_ACTIVE, who) == scene.read("round")
    if word == "friendly":
        return int(who.side == scene.side)
    ground = ground_of(battle, word, who.side)
    return ground.take(battle.cells(who))


def ground_of(battle: Battle[Any], word: str, side: int) -> Column:
    """By cell: whether a unit of this side there is `by_terrain`, `in_own_zone` and so on."""
    return battle.board.keep((word, side), lambda: _ground(battle, word, side))


def _ground(battle: Battle[Any], word: str, side: int) -> Column:
    board, layout = battle.board, battle.board.layout
    if word.endswith("zone"):
        found = zone_cells(layout, side ^ (word == "in_enemy_zone"))
    elif word == "in_enemy_half":
        found = _in_the_half(layout, board.points[:-1], 1 - side)
    else:
        kinds = (
            ("heavy", "blocking") if word == "by_heavy_terrain" else ("light", "heavy", "blocking")
        )
        found = np.zeros(board.off, bool)
        for piece in (piece for piece in layout.terrain if piece.type in kinds):
            found |= board.grid.inside(piece, _BY_TERRAIN + board.table.base / 2 + 1e-6)
    return np.append(found, False)


def _of_a_marker(scene: Situation, marker: Who, word: str) -> Value:
    battle, side = scene.battle, scene.side ^ (word.startswith("enemy") or word == "theirs")
    if word == "central" or word.endswith("half"):
        return _lies(battle, word, side).take(marker.at)
    if word.endswith("claimed"):
        return marker_tokens(battle, CLAIM).take(marker.at) == side + 1
    lanes, rows = np.unique(marker.lanes, return_inverse=True)
    if word.endswith("controlled"):
        return markers.controlled(battle, side, lanes)[marker.slots, rows]
    return markers.control(battle, side, lanes)[marker.slots, rows]


def _lies(battle: Battle[Any], word: str, side: int) -> Column:
    """By (marker, lane). The first of those nearest the middle of the table is `central`."""
    board, spots = battle.board, battle.state.spots
    points, there = board.spots[spots], spots != board.off
    if word == "central":
        middle = board.table.width / 2, board.table.height / 2
        apart = np.where(there, np.linalg.norm(points - middle, axis=-1), np.inf)
        return np.asarray(there & (np.arange(len(spots))[:, None] == apart.argmin(axis=0)))
    return np.asarray(there & _in_the_half(board.layout, points, side ^ (word != "in_own_half")))


def _in_the_half(layout: Layout, points: Column, side: int) -> Column:
    """Whether each point is nearer to that side's zone than to the other's."""
    own, enemy = (
        np.linalg.norm(points - (zone.x + zone.width / 2, zone.y + zone.height / 2), axis=-1)
        for zone in (layout.zones[side], layout.zones[1 - side])
    )
    return np.asarray(own < enemy - 1e-6)


def _of_a_side(scene: Situation, side: int, word: str) -> Value:
    battle, force = scene.battle, scene.battle.forces[side]
    state, full = battle.state, battle.catalogue.full_wounds
    if word == "markers":
        lanes, rows = np.unique(scene.lanes, return_inverse=True)
        return count(markers.controlled(battle, side, lanes))[rows]
    readers: dict[str, Callable[[], Column]] = {
        "units": lambda: count(force.wounds > 0),
        "units_lost": lambda: count(force.started & (force.wounds == 0)),
        "starting_units": lambda: count(force.started),
        "expendables": lambda: count(_expendable(battle, side)),
        "expendables_lost": lambda: count(_expendable(battle, side) & (force.wounds == 0)),
        "wounds_left": lambda: force.wounds.sum(axis=0),
        "starting_wounds": lambda: (full.take(force.profile) * force.started).sum(axis=0),
        "ready": lambda: count(force.ready),
        "claims": lambda: count(marker_tokens(battle, CLAIM) == side + 1),
        "carried": lambda: count(force.carrying != NOTHING),
        "vp": lambda: state.victory_points[side],
        "went_first": lambda: state.first == side,
        "is_attacker": lambda: np.full(battle.batch.size, side == 0),
        "priced": lambda: _points(battle, side).sum(axis=0) > 0,
        "points": lambda: np.nansum(_points(battle, side), axis=0),
        "points_lost": lambda: np.nansum(_points(battle, side) * (force.wounds == 0), axis=0),
    }
    return (readers[word]() if word in readers else force.pool(word)).take(scene.lanes)


def _expendable(battle: Battle[Any], side: int) -> Column:
    expendable: Column = (battle.stats("expendable", side) > 0) & battle.forces[side].started
    return expendable


def _points(battle: Battle[Any], side: int) -> Column:
    """By (slot, lane); not a number where a unit has none."""
    if (_points, side) not in battle.kept:
        by_case = np.zeros((battle.forces[side].slots, len(battle.armies)))
        for case, armies in enumerate(battle.armies):
            army = armies[side]
            by_case[: len(army), case] = [np.nan if u.points is None else u.points for u in army]
        battle.kept[_points, side] = by_case.take(battle.batch.case, axis=1)
    points: Column = battle.kept[_points, side]
    return points
