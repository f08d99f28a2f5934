"""Which units may take which of Legion HQ's upgrades."""

from typing import Any

from sim.files.json_reader import Record, text_of
from sim.files.limits import MAX_NESTING

_SIDES_OF_THE_FORCE = {
    "rebels": "light side",
    "republic": "light side",
    "empire": "dark side",
    "separatists": "dark side",
}


def may_take(unit: Record, upgrade: Record) -> bool:
    """The unit has the slot and meets the card's requirements. Slots are not counted."""
    slots = unit.get("upgradeBar")
    has_slot = isinstance(slots, list) and upgrade.get("cardSubtype") in slots
    return has_slot and _meets(unit, upgrade.get("requirements", []), MAX_NESTING)


def _meets(unit: Record, requirement: Any, depth: int) -> bool:
    """A mapping of the unit's fields, or a list of requirements that may start with an operator."""
    if isinstance(requirement, dict):
        return all(_has(unit, field, wanted) for field, wanted in requirement.items())
    if not isinstance(requirement, list) or not depth:
        return False
    verdicts = [_meets(unit, part, depth - 1) for part in requirement if not isinstance(part, str)]
    if requirement[:1] == ["OR"]:
        return any(verdicts)
    return not any(verdicts) if requirement[:1] == ["NOT"] else all(verdicts)


def _has(unit: Record, field: str, wanted: Any) -> bool:
    own = unit.get(field)
    if field == "forceAffinity":
        return bool(_SIDES_OF_THE_FORCE.get(text_of(unit, "faction"), wanted) == wanted)
    if isinstance(wanted, list) and isinstance(own, list):
        names = [item.get("name") if isinstance(item, dict) else item for item in own]
        return all(item in names for item in wanted)
    if isinstance(wanted, dict) and isinstance(own, dict):
        return all(own.get(key) == value for key, value in wanted.items())
    if field == "cardSubtype" and wanted in ("trooper", "droid trooper"):
        return text_of(unit, field).endswith(wanted)
    return bool(own == wanted)
