"""Choosing an operative's weapons by name."""

from collections.abc import Mapping
from typing import Any

from sim.engine.errors import ScenarioError, fold, shown, suggestion
from sim.engine.fields import listed
from sim.files.changes.adjustments import is_profile_of
from sim.files.document import Items, origin_of, overlaid
from sim.files.json_reader import Record, records


def named_weapons(card: Mapping[str, Any], entry: Mapping[str, Any]) -> dict[str, Any]:
    """Replace each name in `weapons` with that weapon from the roster entry.

    `Plasma gun` stands for both `Plasma gun (standard)` and `Plasma gun (supercharge)`. A mapping
    with a `name` and no `type` is that weapon with those fields changed. A `weapon` that the
    operative could carry, but by default does not, is added.
    """
    others = records(entry.get("other_weapons", card.get("other_weapons")))
    carried = records(card.get("weapons"))
    if "weapons" not in entry:
        chosen = entry.get("weapon", card.get("weapon"))
        extra = _profiles(chosen, others) if chosen and not _profiles(chosen, carried) else []
        return {**entry, "weapons": [*carried, *extra]} if extra else dict(entry)
    written = listed(entry["weapons"])
    if not (carried or others) or not isinstance(written, list):
        return dict(entry)
    weapons = Items(origin=origin_of(entry, "weapons"))
    for index, item in enumerate(written):
        for weapon in _spelt_out(item, [*carried, *others], f"weapons.{index}"):
            weapons.add(weapon, origin_of(written, index))
    return {**entry, "weapons": weapons}


def _profiles(name: Any, offered: list[Record]) -> list[Record]:
    exact = [weapon for weapon in offered if fold(weapon.get("name")) == fold(name)]
    return exact or [weapon for weapon in offered if is_profile_of(weapon, name)]


def _spelt_out(item: Any, offered: list[Record], field: str) -> list[Any]:
    changes = {"name": item} if isinstance(item, str) else item
    if not isinstance(changes, dict) or "name" not in changes or "type" in changes:
        return [item]
    name = changes["name"]
    profiles = _profiles(name, offered)
    if not profiles:
        hint = suggestion(name, [str(weapon.get("name", "")) for weapon in offered])
        raise ScenarioError(f"this unit has no weapon called {shown(name)}. {hint}", field)
    changed = [overlaid(profile, changes, deep=False) for profile in profiles]
    for weapon, profile in zip(changed, profiles, strict=True):
        weapon["name"] = profile.get("name", "")
    return changed
