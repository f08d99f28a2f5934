"""A turn of the Activation Phase: a face-up order, a token from the pool, or a pass."""

from itertools import pairwise

import numpy as np

from sim.dice import Column
from sim.engine import Process
from sim.engine.battle.deciding import bits, next_unit
from sim.games.legion.battle.actions import PASS
from sim.games.legion.battle.activations import activate
from sim.games.legion.battle.state import FACE_UP, ON_CARD, SPENT, Battle
from sim.games.legion.units import RANKS


def take_turn(battle: Battle, side: int, playing: Column) -> Process:
    """A side with nobody left to activate does nothing."""
    force, army, policy = battle.forces[side], battle.armies[side], battle.terms.policies[side]
    orders = army.orders_left()
    playing = playing & (orders > 0)
    # Those in a melee go first, then those under fire. With none of either, it pays to wait.
    urgency = (force.contacts > 0) * np.uint8(2) + (army.suppression > 0)
    face_up = army.order == FACE_UP
    if policy.urgent_first:
        waits = ~(urgency * (army.order != SPENT)).any(axis=0)
        takes_face_up = (urgency * face_up).any(axis=0)
    else:
        waits, takes_face_up = battle.batch.streams.dice("whim for the turn", 2, 2) == 1
        takes_face_up &= face_up.any(axis=0)
    waits &= playing & ~army.just_passed & (not battle.terms.forbidden[side] & bits(PASS))

    passing = waits & (army.passes > 0)
    if battle.rules.classic:
        passing &= orders < battle.armies[1 - side].orders_left()
    army.passes -= passing
    battle.field.log.add("pass", np.flatnonzero(passing), "passes", side=side)

    drawn, passes_free = _draw(battle, side, playing & ~passing & ~takes_face_up, waits)
    army.just_passed[playing] = (passing | passes_free)[playing]
    # The token on the command card is used when no other is left.
    token = np.where(drawn, drawn, np.where(face_up.any(axis=0), FACE_UP, ON_CARD).astype(np.uint8))
    able = army.order == token
    if (lanes := np.flatnonzero(playing & ~army.just_passed & able.any(axis=0))).size:
        yield from activate(battle, next_unit(battle.field, side, policy, able, urgency, lanes))


def _draw(battle: Battle, side: int, drawing: Column, waits: Column) -> tuple[Column, Column]:
    """Draw until a token fits a unit. Returns the token, and where a misfit bought a pass."""
    army, log = battle.armies[side], battle.field.log
    drawn, passed = np.zeros(len(drawing), np.uint8), np.zeros(len(drawing), bool)
    lanes = np.flatnonzero(drawing & army.pool.any(axis=0))
    while lanes.size:
        running = army.pool.take(lanes, axis=1)
        for above, row in pairwise(running):
            row += above
        ticket = (battle.batch.streams.uniform("order pool", lanes) * running[-1]).astype(np.uint8)
        rank = (running <= ticket).sum(axis=0, dtype=np.uint8)
        army.pool[rank, lanes] -= 1
        fits = (army.order.take(lanes, axis=1) == rank + 1).any(axis=0)
        drawn[lanes] = (rank + 1) * fits

        lanes, text = lanes[~fits], "draws a {rank} token that fits no unit"
        log.add("discard", lanes, text, side=side, rank=np.array(RANKS)[rank[~fits]])
        if not battle.rules.classic:
            passed[lanes] = waits[lanes] & army.order[:, lanes].any(axis=0)
            log.add("pass", lanes[passed[lanes]], "passes for free", side=side, free=True)
        lanes = lanes[~passed[lanes] & army.pool[:, lanes].any(axis=0)]
    return drawn, passed
