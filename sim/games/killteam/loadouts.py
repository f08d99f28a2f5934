"""Choosing an operative's weapons by name."""

from collections.abc import Mapping
from typing import Any

from sim.engine.errors import ScenarioError, fold, shown, suggestion
from sim.files.document import Items, origin_of


def named_weapons(card: Mapping[str, Any], entry: Mapping[str, Any]) -> dict[str, Any]:
    """Replace each name in `weapons` with that weapon from the roster entry.

    `Plasma gun` stands for both `Plasma gun (standard)` and `Plasma gun (supercharge)`. A mapping
    with a `name` and no `type` is that weapon with those fields changed. A `weapon` that the
    operative could carry, but by default does not, is added.
    """
    listed = [card.get("weapons"), entry.get("other_weapons", card.get("other_weapons"))]
    offered = [w for some in listed if isinstance(some, list) for w in some if isinstance(w, dict)]
    written = entry.get("weapons", card.get("weapons", []))
    if not offered or not isinstance(written, list):
        return dict(entry)
    weapons = Items(origin=origin_of(entry, "weapons"))
    for index, item in enumerate(written):
        partial = isinstance(item, dict) and "name" in item and "type" not in item
        if isinstance(item, str) or partial:
            name = item["name"] if partial else item
            changes = (
                {key: value for key, value in item.items() if key != "name"} if partial else {}
            )
            if not (profiles := _profiles(name, offered)):
                names = [str(weapon.get("name", "")) for weapon in offered]
                cause = f"this unit has no weapon called {shown(name)}. {suggestion(name, names)}"
                raise ScenarioError(cause, f"weapons.{index}")
            for profile in profiles:
                weapons.add({**profile, **changes}, origin_of(written, index))
        else:
            weapons.add(item, origin_of(written, index))
    chosen = fold(entry.get("weapon"))
    if "weapons" not in entry and not any(fold(w.get("name")) == chosen for w in written):
        weapons.extend([weapon for weapon in offered if fold(weapon.get("name")) == chosen][:1])
    return dict(entry) if weapons == written else {**entry, "weapons": weapons}


def _profiles(name: Any, offered: list[dict[str, Any]]) -> list[dict[str, Any]]:
    exact = [weapon for weapon in offered if fold(weapon.get("name")) == fold(name)]
    return exact or [w for w in offered if fold(w.get("name")).startswith(fold(name) + "(")]
