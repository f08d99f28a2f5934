"""The plans in which a unit moves and stays out of contact."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.actions import AT_A_MARKER, Action
from sim.engine.battle.board.destinations import Aim
from sim.engine.battle.masks import at_most, both, only, select
from sim.engine.battle.play.outlook import Place
from sim.engine.battle.play.prospects import Prospects
from sim.engine.battle.play.stature import stature_of
from sim.engine.battle.policies import Option

_PER_GUN = 256  # outweighs any distance
_BRAWLER = 0.3  # from which a unit would sooner charge than shoot
_TO_SPARE = 2  # half inches, as cells are coarse


class Stride(NamedTuple):
    """One kind of move for each lane."""

    parts: list[tuple[Action, Column]]  # each action, and the lanes that take it

    def read(self, of: Callable[[Action], Value]) -> Column:
        first, *others = (only(of(action), taking) for action, taking in self.parts)
        return sum(others, first)


def moving(unit: Prospects, shot: Column, silent: Value) -> Iterator[Option]:
    """Each lane weighs its longest move in several directions, and a shorter one if that lets it
    shoot. `shot` is the worth of shooting before it moves.
    """
    moves = {a: legal for a, legal in unit.moves.items() if a.move and not a.move.into_contact}
    if not moves:
        return
    lengths = {move: only(unit.legality.inches(move) + 1, legal) for move, legal in moves.items()}
    longest = _best(lengths)
    yield from _going(unit, "", longest, shot, silent)
    if len(moves) > 1:
        guns = {move: only(unit.guns.usable(move), _lets_it_shoot(unit, move)) for move in moves}
        armed = _best({m: only(lengths[m] + guns[m] * np.int16(_PER_GUN), moves[m]) for m in moves})
        better = armed.read(guns.__getitem__) > longest.read(guns.__getitem__)
        if better.any():
            shorter = Stride([(move, taking & better) for move, taking in armed.parts])
            yield from _going(unit, "armed ", shorter, shot, silent)


def _best(merits: dict[Action, Column]) -> Stride:
    """The first move with the greatest merit. A merit of 0 rules a move out."""
    best = np.maximum.reduce(list(merits.values()))
    undecided, parts = best > 0, []
    for move, merit in merits.items():
        taking = undecided & (merit == best)
        undecided = undecided & ~taking
        parts.append((move, taking))
    return Stride([part for part in parts if part[1].any()] or parts[:1])


def _lets_it_shoot(unit: Prospects, move: Action) -> Column:
    return unit.any_of([unit.can(move, shot) | unit.can(shot, move) for shot in unit.shots])


def _shot_that_fits(unit: Prospects, plan: Callable[[Action], tuple[Action, ...]]) -> Column:
    number: Column = np.zeros(unit.act.size, np.int16)
    for shot in reversed(unit.shots):
        number = select(unit.can(*plan(shot)), unit.number(shot), number)
    return number


def _onward(unit: Prospects, *plan: Action) -> Column:
    """How far another move could go, after these actions."""
    further: Column = np.zeros(unit.act.size, np.int16)
    for then in unit.battle.actions:
        if then.move and not then.move.into_contact and (able := unit.can(*plan, then)).any():
            further = np.maximum(further, only(unit.legality.inches(then), able))
    return further


def _going_twice(
    unit: Prospects, manner: str, stride: Stride, further: Column, places: dict[Aim, Place]
) -> Iterator[Option]:
    """Two moves at the marker or the enemy, and perhaps a shot, weighed where they end.

    Only the first is ordered. The unit then decides again, and may find better.
    """
    outlook = unit.outlook
    first, second = (Aim.RUSH, Aim.POST) if unit.progress.has_markers else (Aim.CLOSE, Aim.CLOSE)
    if (stop := places.get(first)) is None:
        return
    further = only(further, both(further > 0, _aims(unit)[first]))
    place = outlook.place(unit.progress.toward(second, further, stop.cell))
    legal = (further > 0) & place.usable & ~place.touching & stop.usable & ~stop.touching
    option = Option(f"{manner}twice", legal, 0, 0, *unit.progress.standing(place))
    option.closing, option.promise = outlook.closing(place), unit.promise.at(place)
    option.move, option.to, option.aim = stride.read(unit.number), stop.cell, first.value
    risks, moves = unit.danger.at(place), [a for a in unit.battle.actions if a.move]
    yield unit.at_risk(_grabbing(unit, option, place, 2), risks)
    plans = list(product(moves, unit.shots))
    shoots = stride.read(lambda move: unit.any_of([unit.can(move, *rest) for rest in plans]))
    if shoots.any():
        worth, silent = unit.guns.glance(place.sight, stride.parts, moved=True)
        legal = legal & shoots & (worth > 0)
        armed = replace(option, name=f"{option.name}, shoot", legal=legal > 0, damage=worth)
        yield unit.at_risk(armed, risks, silent)


def _grabbing(unit: Prospects, option: Option, place: Place, actions: int) -> Option:
    """The plan, with more control where it reaches a marker with a point left to pick it up."""
    for action in unit.battle.actions if unit.player.minds("grabbing") else ():
        if AT_A_MARKER in action.tags:
            able = unit.act.points >= actions + unit.legality.cost(action)
            able = both(able, unit.battle.permits(action.name, unit.who.side, unit.who.lanes))
            worth = unit.progress.standing(place).control * unit.player.weight("grabbing").clip(
                0, 8
            )
            return replace(option, control=option.control + only(worth.astype(np.int16), able))
    return option


def _destinations(unit: Prospects, inches: Column) -> Iterator[tuple[str, Aim, Column, Value]]:
    """Each with its name, and the lanes whose policies care for it."""
    cells = {}
    for aim, wanted in _aims(unit).items():
        cells[aim] = unit.progress.toward(aim, inches)
        yield aim.name, aim, cells[aim], wanted
        if unit.act.may_end and aim in (Aim.CLOSE, Aim.RUSH):  # the whole move may be too far
            half = np.full(unit.act.size, 0.5, np.float32)
            yield f"half {aim.name}", aim, unit.outlook.part_way(cells[aim], half, inches), wanted
    if unit.player.minds("stalking"):
        close = cells[Aim.CLOSE] if Aim.CLOSE in cells else unit.progress.toward(Aim.CLOSE, inches)
        stops = unit.outlook.part_way(close, _share_to_best_range(unit, inches), inches)
        yield "STALK", Aim.CLOSE, stops, unit.player.weight("stalking") > 0


def _share_to_best_range(unit: Prospects, inches: Column) -> Column:
    """How much of a move at the nearest enemy brings it just within a shot, or a later charge.

    A unit that is there already, or has all of the move as another option, weighs half.
    """
    own, at = stature_of(unit.battle, unit.who.side), unit.who.at
    best = select(
        own.brawler.take(at) > _BRAWLER, own.charge_reach.take(at), own.gun_range.take(at)
    )
    short = unit.outlook.here.sight.gap.min(axis=0).astype(np.int16) - best + _TO_SPARE
    share = short / (2 * inches.clip(1)).astype(np.float32)
    useful = share > 0 if unit.progress.has_markers else (share > 0) & (share < 1)
    return np.where(useful, np.minimum(share, 1), np.float32(0.5))


def _aims(unit: Prospects) -> dict[Aim, Value]:
    """The directions that are worth working out, and the lanes whose policies care for each."""
    markers, habit = unit.progress.has_markers, unit.player.habit
    aims = {Aim.VANTAGE: True, Aim.SHELTER: True}
    aims[Aim.CLOSE] = habit(lambda policy: policy.seeks_enemy or not markers)
    aims[Aim.POST] = aims[Aim.RUSH] = habit(lambda policy: policy.seeks_markers and markers)
    if markers and unit.battle.ruleset.hiding:
        aims[Aim.SNEAK] = unit.player.weight("sneaking") > 0
    return {aim: wanted for aim, wanted in aims.items() if np.any(wanted)}


def _going(
    unit: Prospects, manner: str, stride: Stride, shot: Column, silent_here: Value
) -> Iterator[Option]:
    """For each direction: the move alone, and the move with a shot before or after it."""
    outlook, guns = unit.outlook, unit.guns
    move, inches = stride.read(unit.number), stride.read(unit.legality.inches)
    further = stride.read(lambda action: _onward(unit, action))
    before = stride.read(lambda action: _shot_that_fits(unit, lambda shot: (shot, action)))
    after = stride.read(lambda action: _shot_that_fits(unit, lambda shot: (action, shot)))
    if guns.minds_other_actions:
        loses_a_gun = stride.read(guns.usable) < guns.usable()
        shot = at_most(shot, guns.glance(outlook.here.sight, stride.parts)[0], loses_a_gun)
    from_here, shoots_after = only(shot, before > 0), after > 0
    further_still, second, places = None, None, dict[Aim, Place]()
    if (far_sighted := both(further > 0, unit.player.weight("follow_through") > 0)).any():
        second, further = only(further, far_sighted), only(further, ~far_sighted)
        if unit.progress.has_markers and unit.shots:
            further_still = stride.read(lambda move: _onward(unit, move, unit.shots[0]))
            further_still = only(further_still, far_sighted)
    for way, aim, cells, wanted in _destinations(unit, inches):
        name, place = manner + way, outlook.place(cells)
        places.setdefault(aim, place)
        legal = both((move > 0) & place.usable & ~place.touching, wanted)
        risks, closing = unit.danger.at(place), outlook.closing(place)
        worth, silent = from_here, silent_here
        first: Column = from_here > 0
        if shoots_after.any():
            from_there, silent_there = guns.glance(place.sight, stride.parts, moved=True)
            from_there = only(from_there, shoots_after)
            first, worth = first & (from_here >= from_there), np.maximum(from_here, from_there)
            silent = select(first, silent_here, silent_there) if unit.choosing_stance else False
        # With only the enemy to make for, a unit does not hurry past its shot.
        onward = further if unit.progress.has_markers else only(further, worth == 0)
        standing = unit.progress.standing(place, onward)
        alone = Option(name, legal, 0, 0, *standing, closing + 2 * onward, move, place.cell)
        alone.aim, alone.promise = aim.value, unit.promise.at(place)
        yield unit.at_risk(_grabbing(unit, alone, place, 1), risks)
        if worth.any():
            standing = unit.progress.standing(place, further_still)
            armed = Option(f"{name}, shoot", legal & (worth > 0), worth, 0, *standing, closing)
            armed.move, armed.to, armed.aim = move, place.cell, aim.value
            armed.promise = alone.promise
            armed.attack, armed.attacks_first = select(first, before, after), first
            yield unit.at_risk(_grabbing(unit, armed, place, 2), risks, silent)
    if second is not None:
        yield from _going_twice(unit, manner, stride, second, places)
