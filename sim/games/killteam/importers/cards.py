"""An operative's card, put together in the same way whichever file it comes from."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from sim.engine.errors import fold
from sim.games.killteam.units import Weapon

_RANGED_RULES = ("Range", "Blast", "Torrent", "Piercing", "Heavy", "Saturate", "Seek", "Silent")
_MELEE_RULES = ("Brutal", "Shock")
_MELEE_WORDS = re.compile(
    r"axe|bayonet|blade|butt\b|claw|club|dagger|fist|flail|hammer|kni[fv]e|mace|maul|spear|staff"
    r"|sword|talon|whip"
)
_RANGED_WORDS = re.compile(
    r"blaster|bolter|bow\b|cannon|carbine|flamer|grenade|gun\b|launcher|pistol|rifle"
)
_ACTION_COST = re.compile(r"\( ?\d ?AP ?\)$")


class WeaponLine(NamedTuple):
    """One line of a card's weapon table. `kind` is empty where the file does not say."""

    name: str
    kind: str
    attacks: str
    hit: str
    damage: str
    rules: list[str]
    carried: bool


def operative(
    name: str, team: str, stats: Sequence[str], lines: Iterable[WeaponLine], rules: Iterable[str]
) -> dict[str, Any]:
    """`stats` are APL, Move, Save and Wounds. `rules` are abilities, actions and team rules."""
    weapons: dict[str, tuple[dict[str, Any], bool]] = {}
    caveats: list[str] = []
    for line in sorted(lines, key=lambda line: not line.carried):
        if fold(line.name) not in weapons and (weapon := _weapon(line, caveats)):
            weapons[fold(line.name)] = weapon, line.carried
    ranged_first = sorted(weapons.values(), key=lambda pair: pair[0]["type"] == "melee")
    # A name that starts with * explains a weapon rule, which its weapon reports.
    names = {_ACTION_COST.sub("", rule).strip() for rule in rules if not rule.startswith("*")}
    optional = {
        "other_weapons": [weapon for weapon, carried in ranged_first if not carried],
        "unmodelled": sorted(filter(None, names), key=lambda name: (fold(name), name)),
        "caveats": list(dict.fromkeys(caveats)),
    }
    return {
        "name": name,
        "title": team,
        **dict(zip(("apl", "move", "save", "wounds"), stats, strict=True)),
        "weapons": [weapon for weapon, carried in ranged_first if carried],
        **{field: value for field, value in optional.items() if value},
    }


def _weapon(line: WeaponLine, caveats: list[str]) -> dict[str, Any] | None:
    kind, doubt = _kind(line)
    weapon = {
        "name": line.name,
        "type": kind,
        "attacks": line.attacks,
        "hit": line.hit,
        "damage": line.damage,
        "rules": line.rules,
    }
    try:
        Weapon.model_validate(weapon, context={"roster_file": True})
    except ValidationError:
        stats = f"ATK {line.attacks!r}, HIT {line.hit!r}, DMG {line.damage!r}"
        caveats.append(f"{line.name} is left out, because its profile cannot be used: {stats}.")
        return None
    if doubt:
        caveats.append(f"{line.name} is taken to be a {kind} weapon: {doubt}.")
    return weapon


def _kind(line: WeaponLine) -> tuple[str, str]:
    """Ranged or melee, and any reason to doubt it. Files may omit the type, or get it wrong."""
    name = line.name.lower()
    for kind in ("ranged", "melee"):
        if f"({kind})" in name:
            return kind, ""
    rules = {rule.split()[0] for rule in line.rules if not rule.endswith("*")}
    if "Range" in rules:
        return "ranged", "it is marked melee, but has a range" if line.kind == "melee" else ""
    if line.kind:
        return line.kind, ""
    if rules.intersection(_RANGED_RULES):
        return "ranged", ""
    if rules.intersection(_MELEE_RULES):
        return "melee", ""
    melee, ranged = _MELEE_WORDS.search(name), _RANGED_WORDS.search(name)
    doubt = "the file does not say" if bool(melee) == bool(ranged) else ""
    return "melee" if melee else "ranged", doubt
