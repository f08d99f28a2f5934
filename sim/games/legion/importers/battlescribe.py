"""Units from BattleScribe: the game system's, a faction catalogue's, or an army list's."""

import re
from collections.abc import Iterable
from pathlib import Path

from sim.engine import Imported, ScenarioError
from sim.engine.contract import RuleText
from sim.engine.errors import fold
from sim.files.battlescribe import ArmyList, Catalogue, Chosen, Entry, Profile, Rule, Selection
from sim.files.battlescribe.profiles import number
from sim.games.legion.importers import cards
from sim.games.legion.importers.cards import Card
from sim.games.legion.units import RANKS, Upgrade
from sim.games.legion.weapons import MAX_MINIS

_CLASSIC = "{} has cards from before 2024, which suit `rules: {{edition: classic}}`."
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


_Known = dict[tuple[object, ...], Upgrade | None]  # many units share an upgrade


def read_catalogue(path: Path) -> Imported:
    catalogue = Catalogue(path)
    entries = Entry.all_in(catalogue, "unit")
    if not entries:
        lacks = "".join(f". Put {missing} in the same folder" for missing in catalogue.missing)
        raise ScenarioError(f"holds no Legion units{lacks}", file=str(path))
    imported = Imported()
    factions = []
    known: _Known = {}
    for entry in entries:
        try:
            imported.units.append(_from_entry(entry, known))
            factions.append(next((f for f in _FACTIONS if f in _categories(entry)), ""))
        except LookupError as error:
            imported.skipped.append((_name(entry), error.args[0]))
    cards.tell_apart(imported.units, factions)
    imported.warnings.append(_CLASSIC.format(path.name))
    imported.notes = catalogue.notes()
    imported.texts = [RuleText(rule.name, rule.text, "battlescribe") for rule in catalogue.rules()]
    return imported


def read_list(path: Path) -> Imported:
    army = ArmyList(path)
    if army.system and not re.search(r"\blegion\b", army.system, re.IGNORECASE):
        raise army.refusal("Star Wars: Legion")
    imported = army.imported(_is_unit, _from_selection)
    imported.warnings.append(_CLASSIC.format(path.name))
    return imported


def _from_entry(entry: Entry, known: _Known) -> Card:
    bare, required = Selection(entry), Selection.required(entry)
    built_in = [e for e in required.entries if not any(above.is_group for above in e.lineage)]
    profiles = [profile for part in built_in for profile in bare.profiles(part)]
    rules = [rule for part in built_in for rule in bare.rules(part)]
    card = _card(_name(entry), profiles, rules, _categories(entry))
    entry.catalogue.account_for([*profiles, *_named_on(card, rules)])
    options = _options(bare, [e for e in bare.offered_under(entry) if e not in built_in], known)
    offered = {option.name for option in options}
    missing = [name for part in built_in for name in bare.missing(part)]
    missing += [part.name for part in built_in if part.is_dangling]
    return cards.finished(
        card
        | {
            "points": bare.cost(entry, "Points"),
            "upgrades": [
                _name(e) for e in required.entries if e not in built_in and _name(e) in offered
            ],
            "upgrade_options": options,
            "caveats": [f"{n} is left out: it is in a file that is not here." for n in missing],
        }
    )


def _is_unit(chosen: Chosen) -> bool:
    has_stats = any("Defense" in profile.values for profile in chosen.profiles)
    return chosen.kind == "unit" or (has_stats and chosen.is_top_level)


def _from_selection(unit: Chosen, notes: list[str]) -> Card:
    """The list has applied its modifiers, so `Models` counts the minis that upgrades add."""
    built_in, upgrades, unreadable = [unit], [], []
    for child in unit.children:
        parts = list(child.parts(_is_unit))
        if child.kind != "model" and not child.is_from_a_group and not child.points:
            built_in += parts
            continue
        fields = _upgrade(_name(child), *_printed(parts))
        fields["minis"] = 1 if child.kind == "model" else None
        if upgrade := cards.checked_upgrade(fields):
            upgrades += [upgrade] * min(max(child.count // unit.count, 1), MAX_MINIS)
        else:
            unreadable.append(f"{_name(child)} is left out: its card cannot be read.")
    card = _card(_name(unit), *_printed(built_in), unit.categories)
    bare = [_name(part) for part in built_in[1:] if not (part.profiles or part.children)]
    card["unmodelled"] += [*bare, *(rule.name for rule in unit.force.rules)]
    card = cards.finished(card | {"caveats": unreadable})
    return cards.as_listed(card, upgrades, int(number(card["minis"])))


def _printed(parts: list[Chosen]) -> tuple[list[Profile], list[Rule]]:
    return [p for part in parts for p in part.profiles], [r for part in parts for r in part.rules]


def _card(name: str, profiles: list[Profile], rules: list[Rule], categories: list[str]) -> Card:
    line = next((profile for profile in profiles if "Defense" in profile.values), None)
    if line is None:
        raise LookupError("it has no trooper or vehicle profile")
    stats = line.values
    if blank := [stat for stat in ("Models", "Wounds", "Defense") if not stats.get(stat)]:
        raise LookupError(f"its profile gives no {' or '.join(blank)}")
    weapons, left_out = _weapons(profiles)
    others = [p.name for p in profiles if p is not line and "Attack Dice" not in p.values]
    ranks = [rank for rank in RANKS if rank.replace("_", "") in map(fold, categories)]
    subtypes = [c for c in categories if c.lower().endswith((" trooper", " vehicle"))]
    return {
        "name": name,
        "title": stats.get("Subtitle"),
        "rank": ranks[0] if ranks else None,
        "type": cards.unit_type(", ".join(categories)),
        **{field: stats.get(characteristic) for field, characteristic in _STATS.items()},
        "keywords": cards.keywords_in(stats.get("Keywords", "")),
        "weapons": weapons,
        "unmodelled": [
            *left_out,
            *cards.subtype_rules(subtypes),
            *(f"the card text of {other}" for other in others),
            *_not_printed(rules, profiles),
        ],
    }


def _not_printed(rules: list[Rule], profiles: list[Profile]) -> list[str]:
    """Most rules only explain a keyword that the card prints, or one that this refers to."""
    printed = ", ".join(text for profile in profiles for text in profile.values.values())
    explained = " ".join([printed, *(rule.text for rule in rules if rule.is_named_in(printed))])
    return list(dict.fromkeys(rule.name for rule in rules if not rule.is_named_in(explained)))


def _named_on(card: Card, rules: list[Rule]) -> list[Rule]:
    text = str(card)
    return [rule for rule in rules if rule.is_named_in(text)]


def _options(bare: Selection, entries: list[Entry], known: _Known) -> list[Upgrade]:
    options = []
    for entry in entries:
        if entry.is_group or entry.is_dangling:
            continue
        slot = entry.parent.name.lower() if entry.parent and entry.parent.is_group else ""
        points = bare.cost(entry, "Points") or 0
        key = (entry.parts[0], slot, points)
        if key not in known:
            profiles, rules = list(bare.profiles(entry)), bare.rules(entry)
            fields = _upgrade(_name(entry), profiles, rules)
            fields.update(slot=slot, points=points)
            fields["minis"] = 1 if slot in cards.ADDS_A_MINI else None
            fields["unmodelled"] += bare.missing(entry)
            known[key] = cards.checked_upgrade(fields)
            if known[key]:
                entry.catalogue.account_for([*profiles, *_named_on(fields, rules)])
        if upgrade := known[key]:
            options.append(upgrade)
    return cards.options_told_apart(options)


def _upgrade(name: str, profiles: list[Profile], rules: list[Rule]) -> Card:
    weapons, left_out = _weapons(profiles)
    others = [profile.values for profile in profiles if "Attack Dice" not in profile.values]
    if any(text for values in others for key, text in values.items() if key != "Keywords"):
        faces = [profile.name for profile in profiles if "Attack Dice" not in profile.values]
        left_out.append(f"the card text of {' and '.join(faces) if faces[1:] else name}")
    # A keyword on a card that must be exhausted or spent does not hold all the time.
    lasting = [v for v in others if not any(word in v.get("Icons", "") for word in _SPENDING)]
    return {
        "name": name,
        "weapons": weapons,
        "keywords": [k for v in lasting for k in cards.keywords_in(v.get("Keywords", ""))],
        "unmodelled": [*left_out, *_not_printed(rules, profiles)],
    }


def _weapons(profiles: Iterable[Profile]) -> tuple[list[Card], list[str]]:
    """The weapons, and the names of those that make no ordinary attack."""
    weapons, left_out = [], []
    for name, _, values, *_ in profiles:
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


def _name(entry: Entry | Chosen) -> str:
    return entry.name.strip("•† ")  # the marks of a unique card and an unreleased one


def _categories(entry: Entry) -> list[str]:
    links = entry.find("categoryLinks/categoryLink")
    targets = ((link, entry.catalogue.target(link)) for link in links)
    return [
        (link if target is None else target).get("name", "").strip() for link, target in targets
    ]
