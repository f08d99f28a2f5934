"""What an attack is worth to a policy, from its exact odds."""

from functools import lru_cache

import numpy as np

from sim.dice import Column
from sim.engine.battle.outlook import worth_of
from sim.engine.outcomes import Odds
from sim.games.killteam.battle.melee_tables import MeleeTables, Roll, roll_odds
from sim.games.killteam.battle.profiles import Profile, with_hit
from sim.games.killteam.fighting import fighter
from sim.games.killteam.shooting import Defence, shot_odds
from sim.games.killteam.units import UNARMED, Arm

_SILENT_BONUS = 1.1  # for staying on Conceal


@lru_cache(maxsize=16_384)
def shot_worth(gun: Arm, defence: Defence, full_wounds: int) -> Column:
    """By the target's wounds left."""
    (dealt, _), chances = shot_odds(gun, defence)
    wounds = np.arange(full_wounds + 1)[:, None]
    worth: Column = _worth(np.minimum(dealt, wounds), wounds, full_wounds) @ chances
    return worth * (_SILENT_BONUS if gun.rules.silent else 1)


def heat_cost(gun: Arm, user: Profile) -> Column:
    """What Hot is expected to cost, by the user's wounds left."""
    wounds, faces = np.arange(user.wounds + 1)[:, None], np.arange(1, 7)
    burns = gun.rules.hot & (faces < gun.hit + (wounds < user.wounds / 2))
    cost: Column = _worth(np.minimum(2 * faces * burns, wounds), wounds, user.wounds).mean(axis=1)
    return cost


@lru_cache(maxsize=4096)
def fight_worth(blades: tuple[Arm, Arm], full_wounds: tuple[int, int]) -> tuple[Column, Column]:
    """What the attacker deals and suffers, by (attacker's wounds, defender's wounds)."""
    tables = MeleeTables(
        *([fighter(b, w, blocks=True)] for b, w in zip(blades, full_wounds, strict=True))
    )
    dealt, suffered = np.zeros((2, full_wounds[0] + 1, full_wounds[1] + 1))
    for ours, our_odds in _by_injury(blades[0], full_wounds[0]):
        for theirs, their_odds in _by_injury(blades[1], full_wounds[1]):
            rolls = Roll(*our_odds.values[:, :, None]), Roll(*their_odds.values[:, None, :])
            chances = np.outer(our_odds.chances, their_odds.chances)
            for wounds in ours:
                left = np.array(wounds), theirs[:, None, None]
                lost = tables.fight((0, 0), rolls, left)
                for side, worth in enumerate((suffered, dealt)):
                    each = _worth(lost[side], left[side], full_wounds[side])
                    worth[wounds, theirs] = (each * chances).sum(axis=(1, 2))
    return dealt, suffered


def best_blade(profile: Profile) -> Arm:
    return profile.blades[0] if profile.blades else UNARMED


def _by_injury(blade: Arm, full_wounds: int) -> list[tuple[Column, Odds]]:
    wounds = np.arange(1, full_wounds + 1)
    injured = wounds < full_wounds / 2
    return [
        (wounds[injured == hurt], roll_odds(with_hit(blade, blade.hit + hurt))) for hurt in (0, 1)
    ]


def _worth(lost: Column, wounds: Column, full_wounds: int) -> Column:
    worth: Column = worth_of(lost / full_wounds, (lost >= wounds) & (wounds > 0))
    return worth
