"""A unit's run of actions: decide, act, let others react, and decide again."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import simpy

from sim.dice import Column, RuleError, Value
from sim.engine.battle.abilities.syntax import NEXT_ATTACK
from sim.engine.battle.abilities.vocabulary import ACTIVATION_ENDS, ACTIVATION_STARTS, ANY_ACTION
from sim.engine.battle.actions import (
    CHARGING,
    INCHES,
    MEMORY,
    Action,
    Activation,
    Aimed,
    Deed,
    memory_of,
    spent_in,
)
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.destinations import Aim
from sim.engine.battle.board.routes import routes_of
from sim.engine.battle.board.sight import CONTACT
from sim.engine.battle.legality import Legality, use_up
from sim.engine.battle.masks import first_best, only, select
from sim.engine.battle.play.deciding import Plan, decide
from sim.engine.battle.play.goals import Errand, errand_for
from sim.engine.battle.play.outlook import Outlook
from sim.engine.battle.play.prospects import Prospects
from sim.engine.battle.play.targeting import Pointed, best_fight
from sim.engine.battle.profiles import RANGED
from sim.engine.battle.referee import CANCELLED, GOES_NEXT, LAST_ACT, MOST_DEPTH, Granted
from sim.engine.battle.state import Who
from sim.engine.scheduler import Process

ACTED = "acted"  # announced after every action, with a `Deed` for each kind that some lanes took
MOST_DECISIONS = 40  # in one activation
_WORTH_SPLITTING = 2000  # lanes
Opening = Callable[[Activation, Plan], None]


class _Turn(NamedTuple):
    act: Activation
    errand: Errand | None

    def take(self, index: Column) -> "_Turn":
        return _Turn(self.act.take(index), self.errand and self.errand.take(index))


def activate(
    battle: Battle[Any],
    who: Who,
    points_of: Callable[[Who], Value],
    opening: Opening | None = None,
    *,
    allowed: tuple[str, ...] | None = None,
    later: tuple[str, ...] = (),
    remembers: bool = False,
) -> Process:
    """A whole activation. One that `remembers` goes on from the unit's last, until `forget`."""
    yield from begin_activation(battle, who, remembers=remembers)
    able = who if battle.referee.is_idle else who.where(battle.stands(who))
    points = np.full(able.size, points_of(able), np.int8)
    act = Activation(able, points, allowed=allowed, later=later, remembered=remembers)
    for token, held in battle.forces[who.side].tokens.items() if remembers else ():
        if token.startswith(MEMORY):
            act.taken[token.removeprefix(MEMORY)[:-1]] = held.take(able.at)
    yield from take_actions(battle, act, opening)
    yield from end_activation(battle, who)


def begin_activation(battle: Battle[Any], who: Who, *, remembers: bool = False) -> Process:
    force = battle.forces[who.side]
    force.ready.put(who.at, False)
    if not battle.referee.is_idle:
        for token, held in force.tokens.items():
            if token == GOES_NEXT or (token.startswith(MEMORY) and not remembers):
                held.put(who.at, 0)
        battle.referee.fire(battle, ACTIVATION_STARTS, who)
        yield from settle(battle)


def end_activation(battle: Battle[Any], who: Who) -> Process:
    if not battle.referee.is_idle:
        battle.referee.fire(battle, ACTIVATION_ENDS, who)
        yield from settle(battle)
        battle.referee.expire(battle, "activation", who.lanes)


def in_succession(battle: Battle[Any], who: Who, activation: Callable[[Who], Process]) -> Process:
    """Activate these units, and at once any ready friend that an ability calls on to go next."""
    force = battle.forces[who.side]
    while True:
        yield from activation(who)
        if GOES_NEXT not in force.tokens:
            return
        called = force.ready & (force.token(GOES_NEXT) > 0) & battle.state.playing
        found, slots = first_best(called.take(who.lanes, axis=1).view(np.uint8))
        if not (who := force.who(slots, who.lanes).where(found > 0)).size:
            return


def forget(battle: Battle[Any], side: int, lanes: Column | slice = slice(None)) -> None:
    """What the side's units have done no longer counts."""
    for token, held in battle.forces[side].tokens.items():
        if token.startswith(MEMORY):
            held[:, lanes] = 0


def settle(battle: Battle[Any], depth: int = 0) -> Process:
    """Remove casualties, and take the free actions that abilities have granted."""
    battle.remove_casualties()
    for name, granted in _together(battle.referee.free_actions()):
        act = granted.take(np.flatnonzero(battle.stands(granted.who)))
        if act.size and depth >= MOST_DEPTH:
            raise endless(battle, f"free actions granted each other {MOST_DEPTH} deep")
        act.depth = depth + 1
        for force in battle.forces:
            force.upset[act.who.lanes] = True
        yield from take_actions(battle, act, partial(_announce, battle, name))
        battle.take_off(granted.who.where(battle.tokens(LAST_ACT, granted.who) > 0))
        for force in battle.forces:
            force.upset[act.who.lanes] = True


def _together(granted: list[Granted]) -> list[Granted]:
    """One ability's grants to different units are taken at once, where they share no lane."""
    merged = granted[:1]
    for name, act in granted[1:]:
        last = merged[-1].act
        terms = [(a.who.side, a.allowed, a.reach, a.may_end, a.target is None) for a in (last, act)]
        if (
            name != merged[-1].name
            or terms[0] != terms[1]
            or np.isin(act.who.lanes, last.who.lanes).any()
        ):
            merged.append(Granted(name, act))
            continue
        both = last.beside(act)
        merged[-1] = Granted(name, both.take(both.who.lanes.argsort()))
    return merged


def endless(battle: Battle[Any], what: str) -> RuleError:
    names = ", ".join(dict.fromkeys(battle.referee.lately))
    return RuleError(f"{what}, which is the limit. Give a `limit` to one of: {names}")


def _announce(battle: Battle[Any], name: str, act: Activation, plan: Plan) -> None:
    text = "{unit} has a free action from {name}, and"
    battle.tell("react", act.who.where(plan.acts), text, name=name)


def take_actions(battle: Battle[Any], act: Activation, opening: Opening | None = None) -> Process:
    """Act until no action is left or none is wanted.

    `opening` comes between the first decision and the first action. Where the rules let a unit
    hide, that decision also chooses its stance, unless it is only reacting.
    """
    if not act.size:
        return
    if battle.witness:
        battle.witness.acts(act)
    whole, groups = _Turn(act, errand_for(battle, act.who)), battle.moving_alike(act)
    waiting = [(whole.take(group) if groups[1:] else whole, 0) for group in groups]
    while waiting:
        turn, decisions = waiting.pop()
        if decisions > MOST_DECISIONS:
            often = [tag for tag, n in turn.act.taken.items() if n.max() > MOST_DECISIONS // 4]
            names = ", ".join(a.name for a in battle.actions if a.name in often)
            raise RuleError(f"a unit took over {MOST_DECISIONS} actions in a row: {names}")
        going_on = yield from _follow_a_plan(battle, turn, not decisions, opening)
        if not act.reaction:
            waiting += [(rest, decisions + 1) for rest in _still_able(battle, turn, going_on)]


def _still_able(battle: Battle[Any], turn: _Turn, going_on: Column) -> list[_Turn]:
    """Weighing moves takes most of a battle's time, so units that cannot move decide apart."""
    going_on, many = going_on & battle.stands(turn.act.who), turn.act.size > _WORTH_SPLITTING
    if many and not battle.referee.is_idle:  # to ask about abilities costs more than to gather
        turn, going_on = turn.take(np.flatnonzero(going_on)), going_on[going_on]
    legality = Legality(battle, turn.act)
    moving, staying = np.zeros((2, turn.act.size), bool)
    for action in battle.actions if going_on.any() else ():
        (moving if action.move else staying)[:] |= legality.can(action) & going_on
    groups = [moving, staying & ~moving] if many else [moving | staying]
    return [turn.take(np.flatnonzero(group)) for group in groups if group.any()]


def _follow_a_plan(
    battle: Battle[Any],
    turn: _Turn,
    is_first: bool,
    opening: Opening | None,
) -> Generator[simpy.Event, Any, Column]:
    """A plan holds until something upsets it. Returns where the unit should decide again."""
    act, hiding = turn.act, battle.ruleset.hiding
    choosing_stance = is_first and hiding is not None and not act.reaction
    unit = Prospects(battle, act, turn.errand, choosing_stance=choosing_stance)
    plan, upset = decide(unit), battle.forces[act.who.side].upset
    upset.put(act.who.lanes, False)
    if hiding and choosing_stance:
        battle.set_tokens(hiding, act.who, plan.hides)
    if opening and is_first:
        opening(act, plan)
        yield from settle(battle, act.depth)
    acted = np.zeros(act.size, bool)
    for step in (plan.before, plan.attack, plan.after):
        if not step.any():
            continue
        step, legality = only(step, ~upset.take(act.who.lanes)), Legality(battle, act)
        deeds = []
        for number, action in enumerate(battle.actions, start=1):
            if (taking := step == number).any():
                deeds.append((action, taking & legality.can(action), legality.cost(action)))
        free = {action: legality.is_free(action) for action, _, _ in deeds}
        done = []
        for action, taking, cost in deeds:
            weapons = _weapons_for(unit, legality, action, taking, plan) if action.attack else []
            if action.attack:
                taking = taking & unit.any_of([pointed.weapon > 0 for pointed in weapons])
            if weapons:
                cost = cost + legality.surcharge(action, weapons[0].weapon)
            if (index := np.flatnonzero(taking)).size:
                deed = _pay(battle, act, action, index, cost, free[action])
                to = _rolled(unit, legality, plan, deed) if _is_rolled(action) else plan.to[index]
                yield from _perform(battle, deed, to, weapons)
                done.append(deed)
                acted |= taking
        if done:
            yield from battle.batch.announce(ACTED, done)
    going_on: Column = acted | upset.take(act.who.lanes)
    return going_on


def _weapons_for(
    unit: Prospects, legality: Legality, action: Action, taking: Column, plan: Plan
) -> list[Pointed]:
    """The best weapons and targets from where each unit now stands."""
    outlook = unit.outlook
    moved = taking & (unit.battle.cells(unit.who) != outlook.cell)
    place = outlook.place(plan.to, moved) if moved.any() else outlook.here
    if action.attack == RANGED:
        return unit.guns.best(place, legality).weapons
    touching = place.sight.has(CONTACT) & taking
    return best_fight(outlook, legality, touching, unit.act.did(CHARGING)).weapons


def _pay(
    battle: Battle[Any], act: Activation, action: Action, index: Column, cost: Value, free: Value
) -> Deed:
    cost, free = (value[index] if np.ndim(value) else value for value in (cost, free))
    act.spend(action, index, cost)
    told = {"cost": np.broadcast_to(cost, index.shape)}
    if battle.log:
        told["free"] = np.where(np.broadcast_to(free | act.reaction, index.shape), True, None)  # type: ignore[call-overload]
    who = act.who.pick(index)
    for tag in action.counts_as if act.remembered or battle.referee.remembers else ():
        battle.gain(memory_of(tag), who)
    if act.only_once:
        battle.set_tokens(spent_in(action.name), who, battle.batch.round)
    if act.reaction:
        battle.forces[1 - who.side].upset.put(who.lanes, True)
    for tag, granted in action.frees.items():
        act.free.setdefault(tag, np.zeros(act.size, bool))[index] = granted(battle, who)
    return Deed(action, act, index, who, told)


def _is_rolled(action: Action) -> bool:
    return bool(action.move and action.move.dice)


def _rolled(unit: Prospects, legality: Legality, plan: Plan, deed: Deed) -> Column:
    """Where a move ends, once its dice are rolled. A charge that falls short goes nowhere."""
    battle, action, index, outlook = unit.battle, deed.action, deed.index, unit.outlook
    assert action.move is not None
    luck = battle.batch.streams.uniform(f"{action.name} roll", deed.who.lanes)
    added = np.searchsorted(np.cumsum(action.move.dice)[:-1], luck, side="right")
    battle.tell(
        "move_roll", deed.who, "rolls {result} to {action}", result=added, action=action.name
    )
    inches = legality.inches_before_dice(action).copy()
    inches[index] += added.astype(np.int16)
    inches = np.minimum(inches, legality.inches(action, at_best=True))
    to = select(outlook.routes.inches(outlook.cell, plan.to) <= inches, plan.to, outlook.cell)
    for aim in () if action.move.into_contact else np.unique(plan.aim[index]).tolist():
        place = outlook.place(unit.progress.toward(Aim(aim), inches))
        free = index[((plan.aim == aim) & place.usable & ~place.touching)[index]]
        minds = np.full(len(free), action.move.minds_control)
        free = free[~outlook.way_is_barred(free, place.cell[free], minds)]
        to[free] = place.cell[free]
    battle.forces[deed.who.side].upset.put(deed.who.lanes, (to != plan.to)[index])
    return to[index]


def _perform(battle: Battle[Any], deed: Deed, to: Column, weapons: list[Pointed]) -> Process:
    action, referee = deed.action, battle.referee
    tags = () if referee.is_idle else (*action.counts_as, ANY_ACTION)
    if before := [f"before {tag}" for tag in tags if referee.awaits(f"before {tag}")]:
        for trigger in before:
            referee.fire(battle, trigger, deed.who)
        yield from settle(battle, deed.act.depth)
        going_on = battle.stands(deed.who) & (battle.tokens(CANCELLED, deed.who) == 0)
        battle.set_tokens(CANCELLED, deed.who, 0)
        for tag in action.frees:  # what would have followed it is lost too
            deed.act.free[tag][deed.index[~going_on]] = False
        for force in battle.forces if action.move else ():  # someone may have stepped in its way
            taken = (force.cell.take(deed.who.lanes, axis=1) == to).any(axis=0)
            to = select(taken, battle.cells(deed.who), to)
        deed, to = deed.pick(np.flatnonzero(going_on)), to[going_on]
        if not deed.who.size:
            return
    if move := action.move:
        moving = deed
        if move.dice and move.into_contact:
            short = to == battle.cells(deed.who)
            failed = deed.pick(np.flatnonzero(short))
            battle.tell("falls_short", failed.who, "falls short", **failed.told)
            moving, to = deed.pick(np.flatnonzero(~short)), to[~short]
        if referee.remembers:
            routes = routes_of(battle.board, battle.gait(deed.who))
            battle.gain(memory_of(INCHES), moving.who, routes.inches(battle.cells(moving.who), to))
        clear = not (move.into_contact or before)
        battle.move(
            moving.who,
            to,
            deed.event,
            move.verb,
            clear=clear,
            unhindered=deed.act.unhindered,
            **moving.told,
        )
    if action.attack:
        _attack(battle, deed, weapons)
    if action.then:
        action.then(battle, deed)
    battle.remove_casualties()
    if tags:
        for trigger in [f"after {tag}" for tag in tags if referee.awaits(f"after {tag}")]:
            referee.fire(battle, trigger, deed.who.where(battle.stands(deed.who)))
        yield from settle(battle, deed.act.depth)


def strike_back(battle: Battle[Any], fight: Action, who: Who, enemy: Who) -> None:
    """A melee attack that is no choice and no action, with the best weapons that each unit has."""
    act = Activation(who, np.zeros(who.size, np.int8), reaction=True, target=enemy.slots)
    outlook = Outlook(battle, who)
    found = best_fight(outlook, Legality(battle, act), outlook.here.sight.has(CONTACT), False)
    if (index := np.flatnonzero(found.found)).size:
        _attack(battle, Deed(fight, act, index, who.pick(index), {"cost": 0}), found.weapons)


def _attack(battle: Battle[Any], deed: Deed, weapons: list[Pointed]) -> None:
    assert deed.action.attack is not None
    rack, enemy = battle.catalogue.racks[deed.action.attack], battle.forces[1 - deed.who.side]
    volley = []
    for pointed in weapons:
        weapon, slots = pointed.weapon[deed.index], pointed.target[deed.index]
        if not battle.referee.is_idle:  # a reaction may have removed the target
            weapon = only(weapon, battle.stands(enemy.who(slots, deed.who.lanes)))
        index = np.flatnonzero(weapon)
        some = deed if len(index) == len(weapon) else deed.pick(index)
        if index.size:
            aimed = Aimed(some, enemy.who(slots[index], some.who.lanes), weapon[index])
            volley.append(battle.referee.redirected(battle, aimed))
    if not volley:
        return
    if battle.witness:
        battle.witness.attacks(volley)
    battle.ruleset.attack(battle, volley)
    battle.referee.expire(battle, NEXT_ATTACK, deed.who.lanes, deed.who)
    for some, _, weapon in volley:
        use_up(battle, rack, some.who, weapon)
        for action, barred in rack.not_with.items():
            some.act.bar(action, some.index[barred.take(weapon)])
