"""The order of play."""

from functools import partial

import numpy as np

from sim.dice import Column
from sim.engine import ATTACKER, DEFENDER, Process
from sim.engine.battle.deciding import next_unit
from sim.games.killteam.battle.activations import activate, counteract
from sim.games.killteam.battle.missions import score_kill_op, score_turning_point
from sim.games.killteam.battle.state import Battle


def play_battle(battle: Battle) -> Process:
    batch = battle.batch
    batch.on("expended", partial(_counteract, battle))
    first = None
    for _ in batch.rounds(battle.rules.turning_points):
        first = _initiative(battle, first)
        battle.field.shuffle()
        for team, force in zip(battle.teams, battle.field.forces, strict=True):
            team.ready[:] = force.wounds > 0
            team.may_counteract[:] = team.has_attacked[:] = False
        yield batch.start(
            batch.alternate(first, partial(_anyone_ready, battle), partial(_take_turn, battle))
        )
        score_turning_point(battle)
    score_kill_op(battle)


def _initiative(battle: Battle, had_it: Column | None) -> Column:
    """The winner of a roll-off takes it. A tie goes to the player who lacked it."""
    streams = battle.batch.streams
    if had_it is None:  # ties are re-rolled, which makes it a coin toss
        first = streams.dice("first initiative", 2)[0] - 1
    else:
        attacker, defender = streams.dice("initiative", 6, 2)
        first = np.where(
            attacker == defender, 1 - had_it, np.where(attacker > defender, ATTACKER, DEFENDER)
        )
    battle.field.log.add("initiative", battle.batch.lanes, "takes the initiative", side=first)
    return np.asarray(first)


def _anyone_ready(battle: Battle) -> Column:
    return np.asarray(np.vstack([team.ready for team in battle.teams]).any(axis=0))


def _take_turn(battle: Battle, side: int, playing: Column) -> Process:
    team, force = battle.teams[side], battle.field.forces[side]
    has_ready = team.ready.any(axis=0)
    if (lanes := np.flatnonzero(playing & has_ready)).size:
        # Those in a melee go first, then those that the enemy can shoot, then the injured.
        injured = force.wounds < team.half_wounds
        urgency = (force.contacts > 0) * np.uint8(4) + ~team.concealed * np.uint8(2) + injured
        activate(
            battle,
            next_unit(battle.field, side, battle.terms.policies[side], team.ready, urgency, lanes),
        )
    yield from battle.batch.announce("expended", side, playing & ~has_ready)


def _counteract(battle: Battle, side: int, expended: Column) -> Process:
    """All of this side's operatives are expended, and the opponent has a ready one."""
    team, force = battle.teams[side], battle.field.forces[side]
    if (lanes := np.flatnonzero(expended & team.may_counteract.any(axis=0))).size:
        urgency = (force.contacts > 0) * np.uint8(2) + team.has_attacked
        counteract(
            battle,
            next_unit(
                battle.field, side, battle.terms.policies[side], team.may_counteract, urgency, lanes
            ),
        )
        yield battle.batch.tick()
