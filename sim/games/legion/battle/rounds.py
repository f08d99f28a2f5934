"""The order of play."""

from functools import partial

import numpy as np

from sim.dice import Column
from sim.engine import Process
from sim.games.legion.battle.activations import ACTED, stand_by
from sim.games.legion.battle.command import command_phase, promote
from sim.games.legion.battle.effects import trigger_everyone
from sim.games.legion.battle.missions import score_round
from sim.games.legion.battle.morale import relieve
from sim.games.legion.battle.state import Battle
from sim.games.legion.battle.turns import take_turn


def play_battle(battle: Battle) -> Process:
    batch = battle.batch
    batch.on(ACTED, partial(stand_by, battle))
    promote(battle)
    for round_ in batch.rounds(battle.rules.last_round):
        first = command_phase(battle)
        trigger_everyone(battle, "phase_start")
        yield batch.start(
            batch.alternate(first, partial(_orders_remain, battle), partial(take_turn, battle))
        )
        batch.log.add("phase_end", np.flatnonzero(battle.playing), "Every unit has activated")
        trigger_everyone(battle, "phase_end")
        score_round(battle)
        if round_ == battle.rules.last_round or not battle.playing.any():
            break
        _remove_tokens(battle)
        promote(battle)


def _orders_remain(battle: Battle) -> Column:
    attacker, defender = (army.orders_left() for army in battle.armies)
    remain: Column = battle.playing & (attacker + defender > 0)
    return remain


def _remove_tokens(battle: Battle) -> None:
    """One suppression from each unit, and all other tokens but shields and ions."""
    for force, army in zip(battle.forces, battle.armies, strict=True):
        for kind, tokens in army.tokens.items():
            if kind != "suppression":
                tokens[:] = 0
        army.standby[:] = False
        army.courage[:] = battle.armoury.courage.take(force.profile)
        relieve(battle, force.who(*np.nonzero(army.suppression)), 1)
