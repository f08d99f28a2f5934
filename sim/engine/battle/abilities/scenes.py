"""The moment at which an ability is asked about: who is there, and what names mean."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from sim.dice import MAX_DICE, Column, RuleError, Value
from sim.engine.battle import markers
from sim.engine.battle.abilities.parts import (
    ANYONE,
    ATTACKER,
    FRIEND,
    IT,
    MARKER,
    ROLES,
    TARGET,
    UNIT,
    Selector,
)
from sim.engine.battle.actions import ATTACKING, CHARGING, INCHES, MOVING, memory_of
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.geometry import zone_cells
from sim.engine.battle.board.maps import Layout
from sim.engine.battle.board.sight import CONTACT, COVER, NO_GAP, OBSCURED, VISIBLE, Sight
from sim.engine.battle.legality import times_used
from sim.engine.battle.masks import count, rows_of
from sim.engine.battle.state import NOTHING, Who
from sim.engine.language.tree import Expr, Node, evaluate, has_dice, test_of

MARKERS = 2  # in place of a side, where a `Who` is a marker
CLAIM = "<claimed by>"  # a token on a marker: the side plus 1
ACTIVE = "<active>"
LAST_ACTIVE = "<last active in round>"
_NO_ROWS = np.arange(0)
_BY_TERRAIN = 1  # inches
_SEEN = {"visible": VISIBLE, "exposed": VISIBLE, "has_cover": COVER, "is_obscured": OBSCURED}
_DID = {"moved": MOVING, "charged": CHARGING, "attacked": ATTACKING}


class _Picked(dict[str, Any]):
    """Some rows of a scene's roles or facts. Most are never read, so each is cut when it is."""

    __slots__ = ("_index", "_whole")

    def __init__(self, whole: Mapping[str, Any], index: Column) -> None:
        self._whole, self._index = whole, index

    def __missing__(self, key: str) -> Any:
        value = self._whole[key]
        if isinstance(value, Who):
            value = value.pick(self._index)
        self[key] = value = value[self._index] if isinstance(value, np.ndarray) else value
        return value

    def __contains__(self, key: object) -> bool:
        return dict.__contains__(self, key) or key in self._whole

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __or__(self, more: Any) -> Any:
        both = _Picked(self._whole, self._index)
        both.update(self.items())
        both.update(more)
        return both


class Scene:
    """Each row is one case. A lane may have several rows, unless something is rolled or done."""

    __slots__ = ("battle", "facts", "kind", "lanes", "purpose", "roles", "side", "size")

    def __init__(
        self,
        battle: Battle[Any],
        side: int,  # whose ability it is
        lanes: Column,
        roles: dict[str, Who] | None = None,
        facts: dict[str, Value] | None = None,
        kind: str | None = None,  # of the attack, whose weapon is the fact `weapon`
        purpose: str = "",  # keys its dice
    ) -> None:
        self.battle, self.side, self.lanes, self.size = battle, side, lanes, len(lanes)
        self.roles = {} if roles is None else roles
        self.facts = {} if facts is None else facts
        self.kind, self.purpose = kind, purpose

    def pick(self, index: Column) -> "Scene":
        roles, facts = _Picked(self.roles, index), _Picked(self.facts, index)
        return self._with(self.side, self.lanes[index], roles, facts)

    def only(self, rows: Column) -> "Scene":
        """As `pick`, for rows that are in order and each there once."""
        return self if len(rows) == self.size else self.pick(rows)

    def cast(self, **roles: Who) -> "Scene":
        return self._with(self.side, self.lanes, self.roles | roles, self.facts)

    def of_side(self, side: int) -> "Scene":
        return self if side == self.side else self._with(side, self.lanes, self.roles, self.facts)

    def rolling_for(self, name: str) -> "Scene":
        """With the dice of the ability that has this name."""
        scene = self._with(self.side, self.lanes, self.roles, self.facts)
        scene.purpose = f"{name} of side {self.side}"
        return scene

    def knowing(self, **facts: Value) -> "Scene":
        return self._with(self.side, self.lanes, self.roles, self.facts | facts)

    def _with(self, side: int, lanes: Column, roles: Any, facts: Any) -> "Scene":
        return Scene(self.battle, side, lanes, roles, facts, self.kind, self.purpose)

    def value(self, expr: Expr) -> Value:
        """By row, or one number for all. Dice are really rolled."""
        if not isinstance(expr, Node):
            return expr
        return evaluate(self._rolled(expr, True) if _has_dice(expr) else expr, self.read)

    def column(self, expr: Expr) -> Column:
        return self._by_row(self.value(expr))

    def _by_row(self, value: Value) -> Column:
        by_row = isinstance(value, np.ndarray) and value.ndim
        return value if by_row else np.full(self.size, value)

    def guess(self, expr: Expr) -> Column:
        """With each die at its mean."""
        return self.column(_averaged(expr))

    def where(self, condition: Expr) -> Column:
        """The rows in which it holds. What follows an `and` is read only where it matters."""
        scene, rows = self, None
        for test in _tests(condition):
            holds = scene.value(condition) if test is None else test(scene._as_kept, scene.read)
            if not (isinstance(holds, np.ndarray) and holds.ndim):
                if holds:
                    continue
                return _NO_ROWS
            if not (fit := rows_of(holds)).size:
                return fit
            if fit.size < scene.size:
                rows = fit if rows is None else rows[fit]
                scene = self.pick(rows)
        return np.arange(self.size) if rows is None else rows

    def read(self, asked: str) -> Value:
        value = self._as_kept(asked)
        narrow = isinstance(value, np.ndarray) and value.dtype.kind in "biu"
        return value.astype(np.int32) if narrow else value

    def _as_kept(self, asked: str) -> Value:
        return self.facts[asked] if asked in self.facts else _reader(asked)(self)

    def matches(self, selector: Selector, candidate: Who) -> Column:
        """Whether each candidate fits, but for `where`. They are by row, or by (slot, row)."""
        battle = self.battle
        fits: Column
        if candidate.side == MARKERS:
            fits = battle.state.spots.take(candidate.at) != battle.board.off
            if selector.in_reach:
                unit = self.roles[selector.origin]
                bits = battle.forces[unit.side].markers.take(unit.at)
                fits &= (bits >> candidate.slots.astype(np.uint8)) & 1 > 0
            return np.asarray(fits)
        force, cells = battle.forces[candidate.side], battle.cells(candidate)
        if selector.fallen:
            fits = force.started.take(candidate.at) & (battle.wounds(candidate) == 0)
            cells = np.where(cells == battle.board.off, force.last_cell.take(candidate.at), cells)
        elif selector.in_reserve:
            fits = (cells == battle.board.off) & (battle.wounds(candidate) > 0)
        else:
            fits = cells != battle.board.off
        origin = self.roles.get(selector.origin)
        if selector.other and origin is not None and origin.side == candidate.side:
            fits &= candidate.slots != origin.slots
        if selector.within is not None or selector.visible or selector.touching:
            sight = battle.board.sight(self.cells_of(selector.origin), cells)
            if selector.within is not None:
                fits &= sight.gap <= np.minimum(2 * self.value(selector.within), NO_GAP - 1)
            if selector.visible or selector.touching:
                fits &= sight.has(CONTACT if selector.touching else VISIBLE)
        return np.asarray(fits)

    def sides_of(self, selector: Selector) -> tuple[int, ...]:
        if selector.kind in ROLES:
            return (self.roles[selector.kind].side,)
        if selector.kind in (ANYONE, MARKER):
            return (self.side, 1 - self.side) if selector.kind == ANYONE else (MARKERS,)
        return (self.side if selector.kind == FRIEND else 1 - self.side,)

    def candidates(self, selector: Selector) -> list[tuple[Column, Who]]:
        """For each side: the rows, and the unit or marker that fits in each. Rows may repeat."""
        if selector.kind in ROLES:
            return [(np.arange(self.size), self.roles[selector.kind])]
        found = []
        for side in self.sides_of(selector):
            many = (
                len(self.battle.state.spots) if side == MARKERS else self.battle.forces[side].slots
            )
            slots = np.arange(many)[:, None]
            everyone = Who(side, slots, self.lanes, slots * self.battle.batch.size + self.lanes)
            slots, rows = np.divmod(rows_of(self.matches(selector, everyone).ravel()), self.size)
            lanes = self.lanes[rows]
            who = Who(side, slots, lanes, slots * self.battle.batch.size + lanes)
            if selector.where != 1 and rows.size:
                fit = self.pick(rows).cast(it=who).where(selector.where)
                rows, who = (rows, who) if fit.size == rows.size else (rows[fit], who.pick(fit))
            found.append((rows, who))
        return found

    def cells_of(self, origin: str) -> Column:
        """Where a role's unit stands, or a zone lies."""
        if origin in self.roles:
            return self.battle.cells(self.roles[origin])
        cells = self.battle.forces[self.side].pool(zone_of(origin)).take(self.lanes) - 1
        return np.where(cells < 0, np.int16(self.battle.board.off), cells)

    def _rolled(self, expr: Expr, rolling: Value) -> Expr:
        if not _has_dice(expr):
            return expr
        if expr.op == "dice":
            dice, die = expr.args
            streams = self.battle.batch.streams
            faces = streams.dice(self.purpose, len(die.faces), dice, self.lanes, rolling)
            return np.array([0, *die.numbers]).take(faces).sum(axis=0)
        if expr.op != "each":
            return Node(expr.op, tuple(self._rolled(arg, rolling) for arg in expr.args))
        times, total = self.column(expr.args[0]) * rolling, np.zeros(self.size, int)
        if times.max(initial=0) > MAX_DICE:
            raise RuleError(f"{self.purpose} rolls more than the limit of {MAX_DICE} dice")
        for done in range(times.max(initial=0)):
            total += (times > done) * evaluate(self._rolled(expr.args[1], times > done), self.read)
        return total


def zone_of(key: str) -> str:
    """The pool that holds a zone's cell, plus 1."""
    return f"<zone {key}>"


def marker_tokens(battle: Battle[Any], key: str) -> Column:
    return battle.state.marker_tokens.setdefault(key, np.zeros(battle.state.spots.shape, np.uint8))


@lru_cache(maxsize=4096)
def _has_dice(expr: Expr) -> bool:
    return has_dice(expr)


@lru_cache(maxsize=4096)
def _tests(condition: Expr) -> tuple[Any, ...]:
    """One for each part of an `and`; or None for the whole, if it rolls."""
    if _has_dice(condition):
        return (None,)
    if isinstance(condition, Node) and condition.op == "if" and condition.args[2] == 0:
        return _tests(condition.args[0]) + _tests(condition.args[1])
    return (test_of(condition),)


@lru_cache(maxsize=4096)
def _averaged(expr: Expr) -> Expr:
    if not _has_dice(expr):
        return expr
    if expr.op == "dice":
        return expr.args[0] * float(np.mean(expr.args[1].numbers))
    return Node("*" if expr.op == "each" else expr.op, tuple(map(_averaged, expr.args)))


@lru_cache(maxsize=4096)
def _reader(asked: str) -> Callable[[Scene], Value]:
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


def _counted(scene: Scene, key: str) -> Column:
    found = scene.candidates(scene.battle.ruleset.library.phrases.counted[key])
    return np.bincount(np.concatenate([rows for rows, _ in found]), minlength=scene.size)


def _of_the_battle(scene: Scene, word: str) -> Value:
    if word == "distance":
        return scene.battle.sight(scene.roles[ATTACKER], scene.roles[TARGET]).gap / 2
    if word in ("melee", "ranged"):
        return int(scene.kind == word)
    if word == "round":
        return scene.battle.state.last_round.take(scene.lanes)
    return scene.battle.ruleset.rounds if word == "last_round" else 0


def _of_the_weapon(scene: Scene, relation: str, key: str) -> Value:
    assert scene.kind is not None
    rack, weapon = scene.battle.catalogue.racks[scene.kind], scene.facts["weapon"]
    if relation == "uses":
        return times_used(scene.battle, rack, scene.roles[ATTACKER], weapon)
    if relation == "stat":
        return rack.fact(key).take(weapon)
    fact = rack.fact(f"{'named' if relation == 'named' else 'has'} {key}").take(weapon)
    return np.maximum(fact - 1, 0) if relation == "holds" else fact > 0


def _related(scene: Scene, who: Who, relation: str, key: str) -> Value:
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


def _full(battle: Battle[Any], who: Who) -> Column:
    return battle.catalogue.full_wounds.take(battle.profile(who))


_OF_A_UNIT: dict[str, Callable[[Battle[Any], Who], Value]] = {
    "wounds_left": Battle.wounds,
    "starting_wounds": _full,
    "damage_taken": lambda battle, who: _full(battle, who) - battle.wounds(who),
    "inches_moved": lambda battle, who: battle.tokens(memory_of(INCHES), who),
    "engaged": Battle.engaged,
    "ready": lambda battle, who: battle.forces[who.side].ready.take(who.at),
    "active": lambda battle, who: battle.tokens(ACTIVE, who) > 0,
    "in_reserve": lambda b, who: (b.cells(who) == b.board.off) & (b.wounds(who) > 0),
    "at_marker": lambda battle, who: battle.forces[who.side].markers.take(who.at) > 0,
    "carrying": markers.carries,
    "points": lambda battle, who: np.nan_to_num(_points(battle, who.side).take(who.at)),
}


def _of_a_unit(scene: Scene, who: Who, word: str) -> Value:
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


def _of_a_marker(scene: Scene, marker: Who, word: str) -> Value:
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


def _of_a_side(scene: Scene, side: int, word: str) -> Value:
    battle, force = scene.battle, scene.battle.forces[side]
    state, full = battle.state, battle.catalogue.full_wounds
    if word == "markers":
        lanes, rows = np.unique(scene.lanes, return_inverse=True)
        return count(markers.controlled(battle, side, lanes))[rows]
    readers: dict[str, Callable[[], Column]] = {
        "units": lambda: count(force.wounds > 0),
        "units_lost": lambda: count(force.started & (force.wounds == 0)),
        "starting_units": lambda: count(force.started),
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
