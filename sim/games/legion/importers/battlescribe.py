"""Units from BattleScribe: the game system's, or those that one faction's catalogue links to."""

from collections.abc import Iterable
from pathlib import Path

from sim.engine import Imported, ScenarioError
from sim.engine.errors import fold
from sim.files.battlescribe import Catalogue, Entry, Profile, Selection
from sim.games.legion.importers import cards
from sim.games.legion.importers.cards import Card
from sim.games.legion.units import RANKS, Upgrade

_FACTIONS = ("Imperial", "Rebel", "Republic", "Separatist")
_SPENDING = ("Exhaust", "Expend")
_STATS = {
    "minis": "Models",
    "wounds": "Wounds",
    "courage": "Courage",
    "resilience": "Resilience",
    "speed": "Speed",
    "defense": "Defense",
    "surge_attack": "Attack Surge",
    "surge_defense": "Defense Surge",
}


def read_catalogue(path: Path) -> Imported:
    catalogue = Catalogue(path)
    entries = Entry.all_in(catalogue, "unit")
    if not entries:
        lacks = "".join(f". Put {missing} in the same folder" for missing in catalogue.missing)
        raise ScenarioError(f"holds no Legion units{lacks}", file=str(path))
    imported = Imported()
    factions = []
    known: dict[tuple[object, ...], Upgrade | None] = {}
    for entry in entries:
        try:
            imported.units.append(_unit(entry, known))
            factions.append(next((f for f in _FACTIONS if f in _categories(entry)), ""))
        except LookupError as error:
            imported.skipped.append((_name(entry), error.args[0]))
    cards.tell_apart(imported.units, factions)
    imported.warnings.append(
        f"{path.name} has cards from before 2024, which suit `rules: {{edition: classic}}`."
    )
    return imported


def _unit(entry: Entry, known: dict[tuple[object, ...], Upgrade | None]) -> Card:
    bare, required = Selection(entry), Selection.required(entry)
    stats = next((p.values for p in bare.profiles(entry) if "Defense" in p.values), None)
    if stats is None:
        raise LookupError("it has no trooper or vehicle profile")
    if blank := [name for name in ("Models", "Wounds", "Defense") if not stats.get(name)]:
        raise LookupError(f"its profile gives no {' or '.join(blank)}")
    built_in = [e for e in required.entries if not any(above.is_group for above in e.lineage)]
    weapons, left_out = _weapons(p for part in built_in for p in bare.profiles(part))
    options = _options(bare, [e for e in bare.offered_under(entry) if e not in built_in], known)
    categories = _categories(entry)
    ranks = [rank for rank in RANKS if rank.replace("_", "") in map(fold, categories)]
    return cards.finished(
        {
            "name": _name(entry),
            "title": stats.get("Subtitle"),
            "points": bare.cost(entry, "Points"),
            "rank": ranks[0] if ranks else None,
            "type": cards.unit_type(", ".join(categories)),
            **{field: stats.get(characteristic) for field, characteristic in _STATS.items()},
            "keywords": cards.keywords_in(stats.get("Keywords", "")),
            "weapons": weapons,
            "upgrades": [
                _name(e) for e in required.entries if e not in built_in and _name(e) in options
            ],
            "upgrade_options": list(options.values()),
            "unmodelled": left_out,
        }
    )


def _options(
    bare: Selection, entries: list[Entry], known: dict[tuple[object, ...], Upgrade | None]
) -> dict[str, Upgrade]:
    options = {}
    for entry in entries:
        if entry.is_group or entry.is_dangling:
            continue
        slot = entry.parent.name.lower() if entry.parent and entry.parent.is_group else ""
        points = bare.cost(entry, "Points") or 0
        key = (entry.parts[0], slot, points)
        if key not in known:
            known[key] = _upgrade(_name(entry), slot, points, list(bare.profiles(entry)))
        if upgrade := known[key]:
            options[upgrade.name] = upgrade
    return options


def _upgrade(name: str, slot: str, points: float, profiles: list[Profile]) -> Upgrade | None:
    weapons, left_out = _weapons(profiles)
    others = [profile.values for profile in profiles if "Attack Dice" not in profile.values]
    if any(text for values in others for key, text in values.items() if key != "Keywords"):
        left_out.append(f"the card text of {name}")
    # A keyword on a card that must be exhausted or spent does not hold all the time.
    lasting = [v for v in others if not any(word in v.get("Icons", "") for word in _SPENDING)]
    return cards.checked_upgrade(
        {
            "name": name,
            "slot": slot,
            "points": points,
            "minis": 1 if slot in cards.ADDS_A_MINI else None,
            "weapons": weapons,
            "keywords": [k for v in lasting for k in cards.keywords_in(v.get("Keywords", ""))],
            "unmodelled": left_out,
        }
    )


def _weapons(profiles: Iterable[Profile]) -> tuple[list[Card], list[str]]:
    """The weapons, and the names of those that make no ordinary attack."""
    weapons, left_out = [], []
    for name, _, values in profiles:
        if "Attack Dice" not in values:
            continue
        printed = f"{values.get('Keywords', '')}, {values.get('Icons', '')}"
        weapon = {
            "name": name,
            "range": values.get("Range"),
            "dice": values["Attack Dice"],
            "keywords": cards.keywords_in(printed),
        }
        if cards.is_usable(weapon):
            weapons.append(weapon)
        else:
            left_out.append(f"the weapon {name}, at range {values.get('Range') or 'none'}")
    return weapons, left_out


def _name(entry: Entry) -> str:
    return entry.name.strip("•† ")  # the marks of a unique card and an unreleased one


def _categories(entry: Entry) -> list[str]:
    links = entry.find("categoryLinks/categoryLink")
    targets = ((link, entry.catalogue.target(link)) for link in links)
    return [
        (link if target is None else target).get("name", "").strip() for link, target in targets
    ]
