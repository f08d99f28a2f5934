"""The order of play: turns, then morale, then scoring."""

from functools import partial

import numpy as np

from sim.dice import Column
from sim.engine import ATTACKER, DEFENDER, SIDES, Process
from sim.engine.battle.deciding import next_unit
from sim.games.custom.battle.activations import activate
from sim.games.custom.battle.state import Battle
from sim.games.custom.battle.unit_rules import NO_TEST

_NOBODY = -1
_FAILURES = {"pinned": "is pinned", "routs": "routs", "flees": "models flee: {wounds_left} left"}


def play_battle(battle: Battle) -> Process:
    batch, forces = battle.batch, battle.field.forces
    # Whole sides keep their order: a new roll would give one of them two turns running.
    first = _coin(battle) if battle.rules.turns == "whole_side" else None
    for _ in batch.rounds(battle.rules.rounds):
        battle.field.shuffle()
        before = [battle.states(side) for side in (ATTACKER, DEFENDER)]
        for force, ready, pinned in zip(forces, battle.ready, battle.pinned, strict=True):
            ready[:], pinned[:] = (force.wounds > 0) & ~pinned, False
        if first is not None:
            yield from _whole_sides(battle, first)
        elif battle.rules.turns == "alternate":
            yield batch.start(
                batch.alternate(
                    _coin(battle), partial(_anyone_ready, battle), partial(_turn, battle)
                )
            )
        else:
            yield from _random_draw(battle)
        for side, states in enumerate(before):
            _test_morale(battle, side, states)
        if battle.terms.mission == "secure" and _is_scoring(battle):
            _score_objectives(battle)
    if battle.terms.mission == "kill":
        _score_losses(battle)


def _coin(battle: Battle) -> Column:
    first: Column = battle.batch.streams.dice("initiative", 2)[0] - 1
    battle.field.log.add("initiative", battle.batch.lanes, "goes first", side=first)
    return first


def _anyone_ready(battle: Battle) -> Column:
    return np.asarray(battle.ready[ATTACKER].any(axis=0) | battle.ready[DEFENDER].any(axis=0))


def _whole_sides(battle: Battle, first: Column) -> Process:
    """Each event serves one side, so the attacker plays before or after the defender."""
    batch, everywhere = battle.batch, np.ones(battle.batch.size, bool)
    turns = (ATTACKER, first == ATTACKER), (DEFENDER, everywhere), (ATTACKER, first == DEFENDER)
    for own, lanes in turns:

        def unfinished(own: int = own, lanes: Column = lanes) -> Column:
            waiting: Column = battle.ready[own].any(axis=0) & lanes
            return waiting

        def turn(side: int, playing: Column, own: int = own) -> Process:
            yield from _turn(battle, own, playing)

        yield batch.start(batch.alternate(np.zeros_like(first), unfinished, turn))


def _random_draw(battle: Battle) -> Process:
    """A bag holds a token for each ready unit, and the side whose token is drawn activates one."""
    batch = battle.batch
    drawn = np.full(batch.size, _NOBODY)

    def turn(side: int, playing: Column) -> Process:
        if (lanes := np.flatnonzero(playing & (drawn == _NOBODY))).size:
            ours, theirs = (ready.take(lanes, axis=1).sum(axis=0) for ready in battle.ready)
            drawn[lanes] = batch.streams.uniform("token", lanes) * (ours + theirs) >= ours
        called = drawn == side
        drawn[called] = _NOBODY
        yield from _turn(battle, side, called)

    yield batch.start(batch.alternate(np.zeros_like(drawn), partial(_anyone_ready, battle), turn))


def _turn(battle: Battle, side: int, playing: Column) -> Process:
    ready, policy = battle.ready[side], battle.terms.policies[side]
    if (lanes := np.flatnonzero(playing & ready.any(axis=0))).size:
        in_a_melee = (battle.field.forces[side].contacts > 0).view(np.uint8)
        who = next_unit(battle.field, side, policy, ready, in_a_melee, lanes)
        activate(battle, who, scoring=_is_scoring(battle))
        yield battle.batch.tick()


def _test_morale(battle: Battle, side: int, before: Column) -> None:
    """`before` holds each unit's state when the round began."""
    tables, rule, field = battle.armoury.morale, battle.rules.morale, battle.field
    if tables is None or rule is None:
        return
    force, states = field.forces[side], battle.states(side)
    tests = tables.table[states, battle.armoury.models.take(before) - battle.models[side]]
    due = (states < before) & (force.wounds > 0) & (tests != NO_TEST)
    for who, _ in force.each(due, battle.batch.lanes):
        luck = battle.batch.streams.uniform(f"{SIDES[side]}'s morale {who.slots[0]}", who.lanes)
        passed, fleeing = tables.outcomes.sample(tests.take(who.at), luck)
        field.tell("morale", who.where(passed > 0), "{unit} passes its morale test", passed=True)
        who, fleeing = who.where(passed == 0), fleeing[passed == 0].clip(0)
        left = force.wounds.take(who.at)
        if rule.failure == "pinned":
            battle.pinned[side].put(who.at, True)
        elif rule.failure == "routs":
            left = battle.wound(who, left)
        else:  # a wounded model is the first to go
            staying = battle.models[side].take(who.at) - fleeing.astype(np.int64)
            health = battle.armoury.health.take(force.profile.take(who.at))
            left = battle.wound(who, (left - staying.clip(0) * health).clip(0))
        text = "{unit} fails its morale test, and " + _FAILURES[rule.failure]
        field.tell("morale", who, text, passed=False, failure=rule.failure, wounds_left=left)
        battle.remove_casualties()


def _is_scoring(battle: Battle) -> bool:
    """Objectives score in every round but the first, unless that is the only one."""
    return battle.batch.round > 1 or battle.rules.rounds == 1


def _score_objectives(battle: Battle) -> None:
    """1 VP for each objective at which a side has more models."""
    ours, theirs = (battle.field.presence(side, battle.models[side]) for side in (0, 1))
    held = np.array([(ours > theirs).sum(axis=0), (ours < theirs).sum(axis=0)])
    battle.field.score(held, "Objectives held")


def _score_losses(battle: Battle) -> None:
    """1 VP for each whole percent of its health that the enemy force has lost."""
    lost = [
        100 * (full - force.wounds.sum(axis=0)) // full
        for full, force in zip(battle.full_health, battle.field.forces, strict=True)
    ]
    battle.field.score(np.array(lost[::-1]), "Percent of the enemy's health removed")
