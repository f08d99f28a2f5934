"""The Shoot sequence."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from sim.dice import Trials, Value
from sim.engine.outcomes import Odds, solve
from sim.games.killteam.choices import Play, roll_dice
from sim.games.killteam.guards import NO_GUARD, Guard, lessen_hits, roll_saves
from sim.games.killteam.units import Arm


class Defence(NamedTuple):
    save: int
    dice: int
    cover: bool = False
    obscured: bool = False
    guard: Guard = NO_GUARD
    counted: bool = False  # whether to leave `hits`, `critical_hits` and `ignored`, which is slow

    def resolve(self, t: Trials, weapon: Arm) -> None:
        _defend(t, weapon, self, "")


def shoot(
    t: Trials, weapon: Arm, defence: Defence, label: str = "", play: Play = Play.FIXED
) -> None:
    """Leave the damage in `dealt`, and the retained `crits`."""
    roll_dice(t, f"attack dice{label}", weapon, defence, play)
    t.log(
        "retain", "retains {normals} normal and {crits} critical", normals=t.normals, crits=t.crits
    )
    _defend(t, weapon, defence, label)


def _defend(t: Trials, weapon: Arm, defence: Defence, label: str) -> None:
    rules, guard = weapon.rules, defence.guard
    piercing: Value = rules.piercing
    if rules.piercing_crits > rules.piercing:
        piercing = piercing + (t.crits > 0) * np.int32(rules.piercing_crits - rules.piercing)
    dice = (defence.dice - piercing) * (defence.dice > piercing)
    in_cover = defence.cover & (not rules.saturate)
    retained = np.minimum(dice, in_cover * guard.cover_saves + guard.sure_saves)
    critical = guard.critical_covers and np.minimum(retained, in_cover * guard.critical_covers)
    t.saves, t.crit_saves = retained - critical, critical
    roll_saves(t, f"defence dice{label}", dice - retained, defence.save, guard)
    t.log(
        "save",
        "the target saves {normals} normal and {crits} critical",
        normals=t.saves,
        crits=t.crit_saves,
    )
    if rules.brutal:
        t.saves = 0

    if guard.demotions and weapon.crit_damage >= weapon.normal_damage:
        demoted = np.minimum(t.crits, guard.demotions)
        t.normals, t.crits = t.normals + demoted, t.crits - demoted
    if guard.lessens_hits or defence.counted:
        t.normals, t.crits_left = _unsaved(t, weapon, guard)
        t.dealt = t.extra_damage
        lessen_hits(t, f"resilience{label}", weapon, guard)
        t.drop(*() if defence.counted else ("hits", "critical_hits", "ignored"))
    else:
        t.dealt = t.extra_damage + _least_damage(t, weapon)
    t.drop("normals", "extra_damage", "saves", "crit_saves")


def _least_damage(t: Trials, weapon: Arm) -> Value:
    """The damage left once the defender has allocated its saves as well as it can."""
    dice = t.normals, t.crits, t.saves, t.crit_saves
    normals, crits, saves, crit_saves = (column.astype(np.int16) for column in dice)  # for speed
    least = _after_saves(normals, crits, saves, crit_saves, weapon)
    for _ in range(int(saves.max()) // 2):  # two normal saves cancel a crit
        pair = ((saves > 1) & (crits > 0)).astype(np.int16)
        crits, saves = crits - pair, saves - pair - pair
        least = np.minimum(least, _after_saves(normals, crits, saves, crit_saves, weapon))
    return least


def _unsaved(t: Trials, weapon: Arm, guard: Guard) -> tuple[Value, Value]:
    """The normals and crits left by the allocation that leaves the least damage."""
    normals, crits, saves, crit_saves = (
        column.astype(np.int16) for column in (t.normals, t.crits, t.saves, t.crit_saves)
    )
    ways = []
    for pairs, on_crits in product(range(saves.max() // 2 + 1), range(crit_saves.max() + 1)):
        paired, spent = np.minimum(saves // 2, pairs), np.minimum(crit_saves, on_crits)
        spare = saves - 2 * paired + crit_saves - spent
        ways.append([(normals - spare).clip(0), (crits - paired - spent).clip(0)])
    left = np.array(ways)
    felt = (left[:, 0] - guard.ignored_hits).clip(0)
    best = (felt * weapon.normal_damage + left[:, 1] * weapon.crit_damage).argmin(axis=0)
    return tuple(left[best, :, np.arange(len(best))].T)


def _after_saves(
    normals: Value, crits: Value, saves: Value, crit_saves: Value, weapon: Arm
) -> Value:
    """A normal save cancels a normal. A crit save cancels whichever success hurts most."""
    normals = normals - np.minimum(normals, saves)
    cancelled = np.minimum(normals + crits, crit_saves)
    extra = weapon.crit_damage - weapon.normal_damage
    # Each success deals normal damage, and a crit the difference on top, which may be negative.
    crits_left = (crits - np.minimum(crits, cancelled)) * extra
    if (extra < 0) is not False:  # it is negative, or differs between the cells of a sweep
        crits_left = np.minimum(
            crits_left, (crits - cancelled + np.minimum(normals, cancelled)) * extra
        )
    return (normals + crits - cancelled) * weapon.normal_damage + crits_left


@lru_cache(maxsize=16_384)
def shot_odds(weapon: Arm, defence: Defence, play: Play = Play.FIXED) -> Odds:
    """The exact odds of one shot's damage and retained crits."""
    if play is not Play.FIXED and not weapon.rules.optional:
        return shot_odds(weapon, defence)
    return solve(lambda t: shoot(t, weapon, defence, play=play), ("dealt", "crits"))
