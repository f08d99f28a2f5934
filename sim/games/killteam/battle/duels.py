"""How a fight ends, once both sides' dice are rolled."""

from functools import lru_cache

import numpy as np

from sim.dice import Column, Value
from sim.games.killteam.duel import Fighter, is_too_large, solve_duel
from sim.games.killteam.fighting import Combatant, Hand, fighter_of, spend_successes
from sim.games.killteam.guards import AGAINST_HITS, Guard
from sim.games.killteam.weapon_rules import Rules

_OF_STRIKES = ("brutal", "shock", "parries", "first_strike", "quick_block", "strikes_first")
_WOUNDS_STEP = 16  # tables are made for a round number of wounds, so that many fighters share one


def rounded_up(wounds: Column, at_most: Column) -> Column:
    return np.asarray(np.minimum(-(-wounds // _WOUNDS_STEP) * _WOUNDS_STEP, at_most + -at_most % 4))


def wounds_lost(
    both: tuple[Combatant, Combatant], attacker: Hand, defender: Hand, *, counted: bool
) -> Column:
    """By (figure, side, lane): the wounds lost, then the `TALLIES` of its own strikes.

    Those may be 0 unless `counted`. Both play at their best, unless that is too much to solve.
    """
    fighters = fighter_of(both[0]), fighter_of(both[1])
    if is_too_large(*fighters):
        return np.pad(_trading_strikes(fighters, attacker, defender), ((0, 1), (0, 0), (0, 0)))
    if counted or any(map(_has_a_twist, both)):
        left, strikes, critical = spend_successes(both, (attacker, defender)).swapaxes(0, 1)
        ignored = np.minimum(strikes - critical, [[own.guard.ignored_hits] for own in both[::-1]])
        lost = [attacker.wounds, defender.wounds] - np.maximum(left, 0)
        return np.array([lost, strikes - ignored, critical, ignored])
    table = _best_play(*fighters)
    ours, theirs = (
        np.minimum(hand.wounds, size - 1)
        for hand, size in zip((attacker, defender), table.shape[3:], strict=True)
    )
    found = np.zeros((4, 2, len(ours)), np.int32)
    found[0] = table[:, _number(*attacker[:2]), _number(*defender[:2]), ours, theirs]
    return found


def once_rolled(own: Combatant) -> Combatant:
    """Without what only the roll or a shot asks about, so that more fights are alike."""
    weapon, rules = own.weapon, own.weapon.rules
    if not rules.added:
        kept = Rules(**{field: getattr(rules, field) for field in _OF_STRIKES})
        weapon = weapon._replace(rules=kept)
    guard = Guard(**{field: getattr(own.guard, field) for field in AGAINST_HITS})
    return own._replace(weapon=weapon, guard=guard)


def _has_a_twist(own: Combatant) -> bool:
    rules = own.weapon.rules
    return own.guard.lessens_hits or any(
        (rules.first_strike, rules.quick_block, rules.strikes_first)
    )


def _number(normals: Value, crits: Value) -> Value:
    return (normals + crits) * (normals + crits + 1) // 2 + crits


@lru_cache(maxsize=4096)
def _best_play(attacker: Fighter, defender: Fighter) -> Column:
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


def _trading_strikes(fighters: tuple[Fighter, Fighter], attacker: Hand, defender: Hand) -> Column:
    """Neither blocks, and each strikes with its crits first."""
    normals, crits, wounds = (
        np.array([attacker[:3], defender[:3]], np.int32).transpose(1, 0, 2).copy()
    )
    made = np.zeros((2, *wounds.shape), np.int32)
    shocks = np.array([np.full(wounds.shape[1], fighter.shock) for fighter in fighters])
    while (going := wounds.all(axis=0) & (normals + crits).any(axis=0)).any():
        for own, fighter in enumerate(fighters):
            going &= wounds.all(axis=0)
            critical = going & (crits[own] > 0)
            normal = going & ~critical & (normals[own] > 0)
            damage = critical * fighter.crit_damage + normal * fighter.normal_damage
            wounds[1 - own] = np.maximum(wounds[1 - own] - damage, 0)
            made[:, own] += [critical | normal, critical]
            crits[own] -= critical
            normals[own] -= normal
            shocked, shocks[own] = critical & shocks[own], shocks[own] & ~critical
            crits[1 - own] -= shocked & (normals[1 - own] == 0) & (crits[1 - own] > 0)
            normals[1 - own] -= shocked & (normals[1 - own] > 0)
    return np.array([np.array([attacker.wounds, defender.wounds]) - wounds, *made])
