"""The Shoot sequence."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.dice import D6, Trials, Value
from sim.engine.outcomes import Odds, solve
from sim.games.killteam.attack_dice import roll_attack_dice
from sim.games.killteam.units import Arm


class Defence(NamedTuple):
    save: int
    dice: int
    cover: bool = False
    obscured: bool = False


def shoot(t: Trials, weapon: Arm, defence: Defence, label: str = "") -> None:
    """Leave the damage in `dealt`, and the retained `crits`."""
    rules = weapon.rules
    roll_attack_dice(t, f"attack dice{label}", weapon, obscured=defence.obscured)
    t.log(
        "retain", "retains {normals} normal and {crits} critical", normals=t.normals, crits=t.crits
    )

    piercing: Value = rules.piercing
    if rules.piercing_crits > rules.piercing:
        piercing = piercing + (t.crits > 0) * np.int32(rules.piercing_crits - rules.piercing)
    dice = np.maximum(defence.dice - piercing, np.int32(0))
    cover_save = defence.cover & (dice > 0) & (not rules.saturate)
    t.saves, t.crit_saves = cover_save * np.int32(1), 0
    t.roll(
        f"defence dice{label}",
        D6,
        dice - cover_save,
        saves=lambda face: (face >= defence.save) & (face != 1) & (face != 6),
        crit_saves=lambda face: face == 6,
    )
    t.log(
        "save",
        "the target saves {normals} normal and {crits} critical",
        normals=t.saves,
        crits=t.crit_saves,
    )
    if rules.brutal:
        t.saves = 0

    t.dealt = t.extra_damage + _least_damage(t, weapon)
    t.drop("normals", "extra_damage", "saves", "crit_saves")


def _least_damage(t: Trials, weapon: Arm) -> Value:
    """The damage left once the defender has allocated its saves as well as it can."""
    least = _after_saves(t.normals, t.crits, t.saves, t.crit_saves, weapon)
    for wanted in range(1, int(t.saves.max()) // 2 + 1):  # two normal saves cancel a crit
        pairs = np.minimum(np.minimum(t.saves >> 1, t.crits), wanted)
        left = _after_saves(t.normals, t.crits - pairs, t.saves - 2 * pairs, t.crit_saves, weapon)
        least = np.minimum(least, left)
    return least


def _after_saves(
    normals: Value, crits: Value, saves: Value, crit_saves: Value, weapon: Arm
) -> Value:
    """A normal save cancels a normal. A crit save cancels whichever success hurts most."""
    normals = np.maximum(normals - saves, 0)

    def cancelling(first: Value, first_damage: Value, second: Value, second_damage: Value) -> Value:
        spent = np.minimum(first, crit_saves)
        return (first - spent) * first_damage + np.maximum(
            second + spent - crit_saves, 0
        ) * second_damage

    damage = cancelling(crits, weapon.crit_damage, normals, weapon.normal_damage)
    if np.any(weapon.normal_damage > weapon.crit_damage):
        damage = np.minimum(
            damage, cancelling(normals, weapon.normal_damage, crits, weapon.crit_damage)
        )
    return damage


@lru_cache(maxsize=16_384)
def shot_odds(weapon: Arm, defence: Defence) -> Odds:
    """The exact odds of one shot's damage and retained crits."""
    return solve(lambda t: shoot(t, weapon, defence), ("dealt", "crits"))
