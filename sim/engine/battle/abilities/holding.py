"""Which abilities a batch holds, and which units they reach."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import numpy as np

from sim.dice import Column, RuleError
from sim.engine.battle.abilities.library import Library
from sim.engine.battle.abilities.parts import (
    ANYONE,
    ATTACKER,
    CARD,
    ENEMY,
    EVERY_SIDE,
    EVERY_UNIT,
    FRIEND,
    IT,
    ITSELF,
    SIDE,
    UNIT,
    Change,
    Holder,
    Reaction,
    Selector,
    X,
)
from sim.engine.battle.abilities.scenes import Scene
from sim.engine.battle.battle import Battle
from sim.engine.battle.masks import in_turns, rows_of
from sim.engine.battle.state import Who
from sim.engine.log import SIDES


def on_loan(key: str) -> str:
    """The pool that holds X plus 1, while a side has this ability for a time."""
    return f"<on loan {key}>"


_Part = TypeVar("_Part", Change, Reaction)


class Holdings:
    """An ability that nobody in the batch can have costs nothing."""

    def __init__(self, battle: Battle[Any], library: Library) -> None:
        self._printed = {key for profile in battle.catalogue.profiles for key in profile.stats}
        listed = {
            key for setup in battle.setups for side in setup.side_abilities for key, _ in side
        }
        keys = {
            text.partition(" ")[2]
            for text in self._printed
            if text.startswith(("has ", "carries "))
        }
        keys |= listed | set(library.game.tokens)
        self._passed: set[str] = set()
        self.in_play: list[Holder] = []
        while found := [
            holder
            for holder in library.acting
            if holder not in self.in_play and holder.mission in (None, battle.ruleset.mission)
            if holder.held_by not in (CARD, SIDE) or holder.key in keys | self._passed
        ]:
            self.in_play += found
            self._passed |= {key for holder in found for key in library.gives(holder)}
        self._passed |= set(library.game.tokens)
        self.changes = [change for change in library.changes if change.holder in self.in_play]
        self.reactions = [one for one in library.reactions if one.holder in self.in_play]
        self._grants: dict[str, list[Change]] = defaultdict(list)
        for change in self.changes:
            if change.verb == "grant" and isinstance(change.subject, str):
                self._grants[change.subject].append(change)
        self._asking: list[str] = []
        self._from_the_start: dict[tuple[Holder, int], bool] = {}
        self._slots: dict[tuple[str, int], Column] = {}

    def holds(self, battle: Battle[Any], key: str, who: Who) -> Column:
        """X plus 1 where the unit has it, by its card, by tokens or by a grant; and else 0."""
        held: Column = np.zeros(who.at.shape, np.int16)
        if f"has {key}" in self._printed:
            held = battle.printed(f"has {key}", who.side).take(who.at)
        if key in battle.forces[who.side].tokens:
            tokens = battle.tokens(key, who)
            held = np.maximum(held, tokens + (tokens > 0))
        if (grants := self._grants.get(key)) and who.size:
            if key in self._asking:
                raise RuleError(f"these abilities depend on each other: {', '.join(self._asking)}")
            self._asking.append(key)
            held = held.astype(np.float32)
            for change in grants:
                for rows, scene in self.reached(
                    change, Scene(battle, who.side, who.lanes, {IT: who})
                ):
                    held[rows] = np.maximum(held[rows], scene.value(change.amount) + 1)
            self._asking.pop()
        return held

    def of_side(self, battle: Battle[Any], holder: Holder, side: int, lanes: Column) -> Column:
        """X plus 1 where the side has it."""
        if holder.held_by == SIDE:
            by_setup = [
                dict(setup.side_abilities[side]).get(holder.key, -1) + 1 for setup in battle.setups
            ]
            held = np.broadcast_to(battle.by_setup(by_setup, lanes), lanes.shape)
            lent = battle.forces[side].pools.get(on_loan(holder.key))
            return held if lent is None else np.maximum(held, lent.take(lanes))
        return np.full(len(lanes), holder.held_by in (EVERY_SIDE, EVERY_UNIT, SIDES[side]), np.int8)

    def of_unit(self, scene: Scene, holder: Holder, who: Who, *, wielding: bool) -> Column:
        """X plus 1. While `wielding` the scene's weapon, its other weapons' abilities are idle."""
        battle = scene.battle
        if holder.held_by != CARD:
            return self.of_side(battle, holder, who.side, who.lanes)
        held = self.holds(battle, holder.key, who)
        if f"carries {holder.key}" not in self._printed:
            return held
        if wielding and scene.kind:
            armed = sum(scene.read(f"weapon {how} {holder.key}") for how in ("has", "holds"))
            return np.asarray(np.maximum(held, armed))
        return np.maximum(held, battle.printed(f"carries {holder.key}", who.side).take(who.at))

    def may_hold(self, battle: Battle[Any], holder: Holder, side: int) -> bool:
        """False only if neither the side nor any of its units has it in any lane."""
        if (holder, side) not in self._from_the_start:
            self._from_the_start[holder, side] = self._starts_with(battle, holder, side)
        force, key = battle.forces[side], holder.key
        return self._from_the_start[holder, side] or (
            holder.held_by == CARD
            and (key in force.tokens or self._may_be_granted(battle, key, side))
        )

    def may_reach(self, battle: Battle[Any], part: Change | Reaction, side: int) -> bool:
        """False only if it covers no unit of this side."""
        return any(self.may_hold(battle, part.holder, own) for own in _whose(part.who, side))

    def reaching(self, battle: Battle[Any], parts: Iterable[_Part], side: int) -> list[_Part]:
        return [part for part in parts if self.may_reach(battle, part, side)]

    def bearers(self, scene: Scene, holder: Holder) -> list[Scene]:
        """Each lane's first living unit that has it, as `unit`; then its second, and so on."""
        everyone = self._everyone(scene, holder)
        rows, found = self._among(scene, holder, everyone, scene.battle.wounds(everyone) > 0)
        return [found.pick(index) for index in in_turns(rows)]

    def reached(self, part: Change | Reaction, scene: Scene) -> Iterator[tuple[Column, Scene]]:
        """Bearer by bearer: the rows in which the part covers `it`, with `unit` and X filled in.

        A change's condition is checked too.
        """
        battle, it, holder = scene.battle, scene.roles[IT], part.holder
        turns: Iterable[tuple[Column, Scene]]
        for side in _whose(part.who, it.side):
            if not self.may_hold(battle, holder, side):
                continue
            own = scene.of_side(side)
            if part.who == ITSELF:
                held = self.of_unit(own, holder, it, wielding=scene.roles.get(ATTACKER) is it)
                turns = [_covered(part, *_having(own.cast(unit=it), held))]
            elif not part.needs_bearer:
                held = self.of_side(battle, holder, side, it.lanes) * own.matches(part.who, it)
                turns = [_covered(part, *_having(own, held))]
            else:
                turns = self._through_bearers(part, own)
            yield from ((rows, found) for rows, found in turns if rows.size)

    def _through_bearers(
        self, part: Change | Reaction, scene: Scene
    ) -> Iterable[tuple[Column, Scene]]:
        """All are tried at once. What one bearer then does may rule the next one out."""
        everyone = self._everyone(scene, part.holder)
        rows, found = self._among(scene, part.holder, everyone, _can_bear(scene, everyone))
        rows, found = _in_reach(part, rows, found)
        for turn, index in enumerate(in_turns(rows)):
            own, some = rows[index], found.pick(index)
            if turn and isinstance(part, Reaction):
                able = rows_of(_can_bear(some, some.roles[UNIT]))
                own, some = _in_reach(part, own[able], some.only(able))
            yield own, some

    def _among(
        self, scene: Scene, holder: Holder, units: Who, chosen: Column
    ) -> tuple[Column, Scene]:
        """Those of the chosen units that have it, each as `unit` in a row of its own."""
        if holder.held_by == CARD and holder.key not in self._grants:  # so it is quick to read
            chosen = chosen & (self.of_unit(scene, holder, units, wielding=False) > 0)
        slots, rows = np.divmod(rows_of(chosen.ravel()), scene.size)
        unit = scene.battle.forces[units.side].who(units.slots.take(slots), scene.lanes[rows])
        pairs = scene.pick(rows).cast(unit=unit)
        fit, found = _having(pairs, self.of_unit(pairs, holder, unit, wielding=False))
        return rows[fit], found

    def _everyone(self, scene: Scene, holder: Holder) -> Who:
        """By (slot, row), but only the slots whose unit may have it."""
        force, key = scene.battle.forces[scene.side], holder.key
        if holder.held_by != CARD or key in self._grants or key in force.tokens:
            return force.everyone(scene.lanes)
        return force.everyone(scene.lanes, self._printed_in(scene.battle, key, scene.side))

    def _printed_in(self, battle: Battle[Any], key: str, side: int) -> Column:
        """The slots in which some lane's card has it."""
        if (key, side) not in self._slots:
            facts, force = (f"has {key}", f"carries {key}"), battle.forces[side]
            able = [
                any(np.any(p.stats.get(f, 0)) for f in facts) for p in battle.catalogue.profiles
            ]
            held = np.array(able).take(force.profile) & force.started
            self._slots[key, side] = rows_of(held.any(axis=1))
        return self._slots[key, side]

    def _starts_with(self, battle: Battle[Any], holder: Holder, side: int) -> bool:
        if holder.held_by == SIDE:
            return any(holder.key in dict(setup.side_abilities[side]) for setup in battle.setups)
        if holder.held_by != CARD:
            return holder.held_by in (EVERY_SIDE, EVERY_UNIT, SIDES[side])
        return bool(self._printed_in(battle, holder.key, side).size)

    def _may_be_granted(self, battle: Battle[Any], key: str, side: int) -> bool:
        if key not in self._grants or key in self._asking:
            return key in self._grants
        self._asking.append(key)
        found = any(self.may_reach(battle, change, side) for change in self._grants[key])
        self._asking.pop()
        return found


def _whose(who: Selector, side: int) -> tuple[int, ...]:
    """The sides whose ability could be about a unit of this one."""
    if who == ITSELF or who.kind == FRIEND:
        return (side,)
    return (1 - side,) if who.kind == ENEMY else (side, 1 - side) * (who.kind == ANYONE)


def _can_bear(scene: Scene, units: Who) -> Column:
    """On the table; and alive, unless the ability is about the unit itself."""
    battle, it = scene.battle, scene.roles[IT]
    alive = battle.wounds(units) > 0
    if units.side == it.side:
        alive |= units.slots == it.slots
    able: Column = alive & (battle.cells(units) != battle.board.off)
    return able


def _in_reach(part: Change | Reaction, rows: Column, scene: Scene) -> tuple[Column, Scene]:
    fit = rows_of(scene.matches(part.who, scene.roles[IT])) if rows.size else rows
    return _covered(part, rows[fit], scene.only(fit))


def _covered(part: Change | Reaction, rows: Column, scene: Scene) -> tuple[Column, Scene]:
    for test in (part.who.where, part.when if isinstance(part, Change) else 1):
        if test != 1 and rows.size:
            fit = scene.where(test)
            rows, scene = rows[fit], scene.only(fit)
    return rows, scene


def _having(scene: Scene, held: Column) -> tuple[Column, Scene]:
    if not (rows := rows_of(held)).size:
        return rows, scene
    return rows, scene.only(rows).knowing(**{X: held[rows] - 1})
