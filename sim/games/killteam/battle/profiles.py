"""An operative as a battle sees it."""

from typing import NamedTuple

from sim.games.killteam.fighting import unblocked_damage
from sim.games.killteam.units import Arm, Operative


class Profile(NamedTuple):
    apl: int
    move: float
    save: int
    wounds: int
    guns: tuple[Arm, ...]
    blades: tuple[Arm, ...]  # best first

    def is_injured(self, wounds: int) -> bool:
        return wounds < self.wounds / 2


class Listed(NamedTuple):
    """A profile with the names that a replay uses."""

    name: str
    profile: Profile
    gun_names: tuple[str, ...]
    blade_names: tuple[str, ...]


def listed(name: str, unit: Operative) -> Listed:
    assert unit.save is not None and unit.wounds is not None
    guns, blades = unit.usable("ranged"), unit.usable("melee")
    if len(blades) > 1:
        blades.sort(key=lambda weapon: -unblocked_damage(weapon.arm))
    arms = (tuple(weapon.arm for weapon in weapons) for weapons in (guns, blades))
    profile = Profile(unit.apl, unit.move, unit.save, unit.wounds, *arms)
    return Listed(name, profile, tuple(w.label for w in guns), tuple(w.label for w in blades))


def with_hit(weapon: Arm, hit: int) -> Arm:
    """A 6 always hits and a 1 always misses, so Hit stats beyond those share a table."""
    return weapon._replace(hit=min(max(hit, 2), 6))
