"""The moment at which an ability is asked about: who is there, and what names mean."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from sim.dice import MAX_DICE, Column, RuleError, Value
from sim.engine.battle.abilities.parts import (
    ANYONE,
    FRIEND,
    IT,
    MARKER,
    ROLES,
    Selector,
)
from sim.engine.battle.abilities.readings import MARKERS, reader, zone_of
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.sight import CONTACT, NO_GAP, VISIBLE
from sim.engine.battle.masks import rows_of
from sim.engine.battle.state import Who
from sim.engine.language.tree import Expr, Node, evaluate, has_dice, test_of

_NO_ROWS = np.arange(0)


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

    @classmethod
    def about(cls, battle: Battle[Any], who: Who) -> "Scene":
        return cls(battle, who.side, who.lanes, {IT: who})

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
        return self.facts[asked] if asked in self.facts else reader(asked)(self)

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
            fits = self.matches(selector, everyone)
            if not (side == MARKERS or selector.fallen):
                fits &= self.battle.wounds(everyone) > 0  # not those about to be removed
            slots, rows = np.divmod(rows_of(fits.ravel()), self.size)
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
