"""What abilities can do for the target of an attack, beyond its Save."""

from typing import NamedTuple

import numpy as np

from sim.dice import D6, Trials, Value
from sim.games.killteam.units import Arm

NEVER = 7


class Guard(NamedTuple):
    # Against shots.
    fixed_save: int = 0  # takes the place of its Save, however that has changed
    critical_save: int = 6
    cover_saves: int = 1
    critical_covers: int = 0  # cover saves that are retained as critical
    sure_saves: int = 0  # retained without a roll, in cover or not
    defence_rerolls: int = 0  # single dice
    defence_ceaseless: int = 0  # it re-rolls the fails that show one face
    save_promotions: int = 0
    save_salvages: int = 0
    demotions: int = 0  # of the shooter's critical successes
    # Against each attack die that inflicts damage, in a shot or a fight.
    ignored_hits: int = 0  # normal ones
    softened_hits: int = 0  # inflict 1 less, if they would inflict `resilience_from`
    softened_normals: int = 0  # likewise, but only normal ones
    resilience: int = NEVER  # the roll on which every such die inflicts 1 less
    resilience_from: int = 3
    resists_critical: int = 1  # at 0, only normal dice are softened or resisted

    @property
    def lessens_hits(self) -> bool:
        return (
            bool(self.ignored_hits or self.softened_hits or self.softened_normals)
            or self.resilience < NEVER
        )


NO_GUARD = Guard()
AGAINST_HITS = Guard._fields[Guard._fields.index("ignored_hits") :]


def roll_saves(t: Trials, name: str, dice: Value, save: Value, guard: Guard) -> None:
    """Add to `saves` and `crit_saves`."""
    save = guard.fixed_save or save

    def critical(face: Value) -> Value:
        return (face == 6) | ((face >= max(guard.critical_save, 2)) & (face >= save))

    def normal(face: Value) -> Value:
        return (face >= save) & (face != 1) & ~critical(face)

    def failing(shown: int) -> Value:
        return lambda face: (face == shown) & ~normal(face) & ~critical(face)

    if guard == NO_GUARD:
        t.roll(name, D6, dice, saves=normal, crit_saves=critical)
        return
    by_face = {
        f"failed {shown}": failing(shown) for shown in range(1, 6) if guard.defence_ceaseless
    }
    t.defence_dice = dice + t.saves + t.crit_saves
    t.roll(name, D6, dice, saves=normal, crit_saves=critical, **by_face)
    if by_face or guard.defence_rerolls:
        alike = np.max([t[face] for face in by_face], axis=0) if by_face else 0
        again = np.minimum(alike + np.int32(guard.defence_rerolls), _fails(t))
        t.drop(*by_face)
        t.roll(f"{name}, re-rolled", D6, again, saves=normal, crit_saves=critical)
    t.saves += np.minimum(_fails(t) // 2, guard.save_salvages)
    promoted = np.minimum(t.saves, guard.save_promotions)
    t.saves, t.crit_saves = t.saves - promoted, t.crit_saves + promoted
    t.drop("defence_dice")


def lessen_hits(t: Trials, name: str, weapon: Arm, guard: Guard) -> None:
    """Turn the unsaved `normals` and `crits_left` into damage, which is added to `dealt`.

    It leaves the number of dice that inflicted any in `hits` and `critical_hits`, and `ignored`.
    """
    normals = np.maximum(t.normals - guard.ignored_hits, 0)
    t.ignored = t.normals - normals
    heavy = normals * (weapon.normal_damage >= guard.resilience_from)
    softened = np.minimum(heavy, guard.softened_normals)
    resisted = guard.resists_critical and weapon.crit_damage >= guard.resilience_from
    heavy = heavy + t.crits_left * resisted
    softened = np.minimum(heavy, softened + guard.softened_hits)
    t.dealt += normals * weapon.normal_damage + t.crits_left * weapon.crit_damage - softened
    t.hits, t.critical_hits, t.resisted = normals + t.crits_left, t.crits_left, 0
    if guard.resilience < NEVER:
        t.roll(name, D6, heavy - softened, resisted=lambda face: face >= guard.resilience)
    t.dealt -= t.resisted
    t.drop("resisted", "crits_left")


def _fails(t: Trials) -> Value:
    return t.defence_dice - t.saves - t.crit_saves
