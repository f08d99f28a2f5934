"""A unit as a battle sees it, and the weapons that its minis choose."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from sim.games.legion.constants import DiceRules
from sim.games.legion.keywords import attacking
from sim.games.legion.pools import Firing, Pool, best_weapons, form_pool, in_range
from sim.games.legion.units import Squad
from sim.games.legion.weapons import MELEE, UNLIMITED, Weapon

_ON_PAPER_ONLY = {"name", "title", "points", "count", "caveats", "upgrades", "upgrade_options"}
_MOST_LEVELS = 9


@dataclass(frozen=True)
class Profile:
    """Equal for units that play alike, in any process, so that their tables are cached."""

    key: str
    hooks: Hashable  # a designer's keyword may be defined again under the same name
    unit: Squad = field(compare=False)

    @classmethod
    def of(cls, unit: Squad) -> "Profile":
        held = (unit.keywords, *(weapon.keywords for weapon in unit.weapons))
        hooks = (unit.defending.added, *(attacking(keywords).added for keywords in held))
        return cls(unit.model_dump_json(exclude=_ON_PAPER_ONLY), hooks, unit)

    @property
    def health(self) -> int:
        return self.unit.minis * self.unit.wounds

    @property
    def levels(self) -> list[int]:
        """The wounds left that policies tell apart: each mini, and parts of a tough one."""
        unit = self.unit
        parts = max(min(unit.wounds, _MOST_LEVELS // unit.minis), 1)
        return [ceil(part * unit.wounds / parts) for part in range(1, unit.minis * parts + 1)]

    def minis(self, wounds_left: int) -> int:
        return ceil(wounds_left / self.unit.wounds)

    @property
    def last_range(self) -> int:
        """Beyond this range, its weapons no longer change."""
        edges = (edge for weapon in self.unit.weapons for edge in weapon.range)
        return max((edge for edge in edges if edge != UNLIMITED), default=MELEE)


class Salvo(NamedTuple):
    """What a unit attacks with."""

    pool: Pool
    weapons: str
    anchors: bool  # it cannot move in the same activation


@lru_cache(maxsize=65_536)
def salvo(
    profile: Profile, minis: int, range_: int, moved: bool, armored: bool, rules: DiceRules
) -> Salvo | None:
    unit = profile.unit
    usable = [
        (weapon, carriers)
        for weapon, carriers in _still_carried(unit, minis, range_)
        if carriers and not (moved and rules.classic and _cumbersome(unit, weapon))
    ]
    firing = best_weapons(unit, usable, minis, armored, rules)
    if not firing:
        return None
    pool = form_pool(unit, firing, range_, downgrade=moved)
    if not moved:
        pool = pool._replace(keywords=pool.keywords._replace(ram=0))
    anchors = rules.classic and any(_cumbersome(unit, weapon) for weapon, _ in firing)
    return Salvo(pool, ", ".join(weapon.label for weapon, _ in firing), anchors)


def _still_carried(unit: Squad, minis: int, range_: int) -> Firing:
    """Specialists fall after the rank and file, and the leader, who is no specialist, last."""
    alike = [w for w in unit.weapons if (w.range.farthest == MELEE) == (range_ == MELEE)]
    common = max(map(unit.carriers, alike), default=0)
    return [
        (weapon, min(carriers, minis - (carriers < common)))
        for weapon, carriers in in_range(unit, range_)
    ]


def _cumbersome(unit: Squad, weapon: Weapon) -> bool:
    return bool(attacking((*unit.keywords, *weapon.keywords)).cumbersome)
