"""How a fight between any two weapons ends, once their dice are rolled."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.outcomes import Odds
from sim.games.killteam.duel import Fighter, solve_duel
from sim.games.killteam.fighting import dice_odds
from sim.games.killteam.units import Arm


class Roll(NamedTuple):
    hand: Column  # its normals and crits as one number
    crits: Column
    extra_damage: Column


@lru_cache(maxsize=4096)
def roll_odds(weapon: Arm) -> Odds:
    """The odds of each `Roll`."""
    (normals, crits, extra_damage), chances = dice_odds(weapon)
    return Odds(np.array([_hand(normals, crits), crits, extra_damage]), chances)


class MeleeTables:
    """The wounds that each side loses under the policy `optimal`, for every pair of fighters."""

    def __init__(self, attackers: Sequence[Fighter], defenders: Sequence[Fighter]) -> None:
        tables = [
            _wounds_lost(attacker, defender) for attacker in attackers for defender in defenders
        ]
        self._defenders = len(defenders)
        self._lost = np.concatenate([table.reshape(2, -1) for table in tables], axis=1)
        self._starts = np.cumsum([0, *(table[0].size for table in tables[:-1])])
        self._shapes = np.array([table.shape[2:] for table in tables]).T

    def fight(
        self, fighters: Sequence[Value], rolls: Sequence[Roll], wounds: Sequence[Column]
    ) -> tuple[Column, Column]:
        """The wounds that the attacker and the defender lose. Each argument lists them in turn."""
        pair = fighters[0] * self._defenders + fighters[1]
        hands, rows, columns = self._shapes[:, pair]
        # Devastating lands for both sides before the first die is spent.
        ours = np.maximum(wounds[0] - rolls[1].extra_damage, 0)
        theirs = np.maximum(wounds[1] - rolls[0].extra_damage, 0)
        at = (rolls[0].hand * hands + rolls[1].hand) * rows + np.minimum(ours, rows - 1)
        at = self._starts[pair] + at * columns + np.minimum(theirs, columns - 1)
        return wounds[0] - ours + self._lost[0].take(at), wounds[1] - theirs + self._lost[1].take(
            at
        )


def _hand(normals: Value, crits: Value) -> Value:
    return (normals + crits) * (normals + crits + 1) // 2 + crits


@lru_cache(maxsize=1024)
def _wounds_lost(attacker: Fighter, defender: Fighter) -> Column:
    """By (side, attacker's hand, defender's hand, attacker's wounds, defender's wounds)."""
    duel = solve_duel(attacker, defender)
    ours, theirs = (
        np.array(
            [(dice - crits, crits) for dice in range(f.successes + 1) for crits in range(dice + 1)]
        ).T
        for f in (attacker, defender)
    )
    nodes = duel.graph.first[ours[0, :, None], ours[1, :, None], theirs[0], theirs[1]]
    our_wounds, their_wounds = np.ogrid[: duel.caps[0] + 1, : duel.caps[1] + 1]
    lost = [our_wounds - duel.attacker_left[nodes], their_wounds - duel.defender_left[nodes]]
    return np.array(lost, np.uint8)
