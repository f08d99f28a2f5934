"""Units and upgrades from Legion HQ's `cards.json`."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine import Imported, ScenarioError
from sim.files.json_reader import Record, read_json, records, text_of
from sim.files.limits import MAX_ROSTER_UNITS
from sim.files.validation import validated
from sim.games.legion.importers import cards
from sim.games.legion.importers.cards import Card
from sim.games.legion.importers.hq_requirements import may_take
from sim.games.legion.importers.upgrades import upgraded
from sim.games.legion.units import Squad, Upgrade

_COLOURS = {"r": "red", "b": "black", "w": "white"}
_SURGES = {"h": "hit", "c": "crit", "": "none"}
_SOUNDS_RANGED = re.compile("blaster|cannon|launcher|pistol", re.IGNORECASE)
_SEVERAL_MINIS = (" Squad", " Duo")


class _Offer(NamedTuple):
    written: Record
    upgrade: Upgrade


def read_cards(path: Path) -> Imported:
    data = read_json(path)
    listed = records(list(data.values()) if isinstance(data, dict) else data)
    units, upgrades = ([c for c in listed if c.get("cardType") == t] for t in ("unit", "upgrade"))
    if not units:
        cause = "holds no units: expected Legion HQ's cards, or a mapping with `units`"
        raise ScenarioError(cause, file=str(path))
    if len(units) + len(upgrades) > MAX_ROSTER_UNITS:
        raise ScenarioError(f"more than the limit of {MAX_ROSTER_UNITS:,} cards", file=str(path))
    offers = [_Offer(written, upgrade) for written in upgrades if (upgrade := _upgrade(written))]
    imported = Imported([_unit(written, offers) for written in units])
    cards.tell_apart(imported.units, [text_of(written, "faction") for written in units])
    return imported


def _unit(written: Record, offers: list[_Offer]) -> Card:
    stats = next(iter(records(written.get("stats"))), {})
    kind = cards.unit_type(text_of(written, "cardSubtype"))
    weapons, doubts = _weapons(written)
    nerve, rank = text_of(stats, "courage"), text_of(written, "rank")
    surge = text_of(stats, "hitsurge")
    options = [offer.upgrade for offer in offers if may_take(written, offer.written)]
    card = {
        "name": text_of(written, "cardName"),
        "title": text_of(written, "title"),
        "points": text_of(written, "cost"),
        "rank": "special_forces" if rank == "special" else rank,
        "type": kind,
        "minis": text_of(stats, "minicount") or "?",
        "wounds": text_of(stats, "hp") or "?",
        "resilience" if "vehicle" in kind else "courage": {"0": "-", "-1": ""}.get(nerve, nerve),
        "speed": text_of(stats, "speed"),
        "defense": _COLOURS.get(text_of(stats, "defense"), "?"),
        "surge_attack": _SURGES.get(surge, surge),
        "surge_defense": text_of(stats, "defsurge") == "b",
        "keywords": _keywords(written),
        "weapons": weapons,
        "caveats": [*doubts, *_doubts(written, stats)],
    }
    equipped = written.get("equip") if isinstance(written.get("equip"), list) else []
    compulsory = [offer.upgrade for offer in offers if offer.written.get("id") in (equipped or ())]
    heavy = [upgrade.name for upgrade in options if upgrade.slot == "heavy weapon"]
    if compulsory:
        card |= _with_compulsory(cards.finished(card), compulsory)
    elif "Heavy Weapon Team" in _keywords(written):
        card["upgrades"] = heavy[:1]
    named = {upgrade.name: upgrade for upgrade in options if upgrade not in compulsory}
    return cards.finished(card | {"upgrade_options": list(named.values())})


def _with_compulsory(card: Card, upgrades: list[Upgrade]) -> Card:
    """These become part of the card, which may have no minis but theirs."""
    no_minis = card["minis"] == "0"
    try:
        base = validated(Squad, card | ({"minis": 1} if no_minis else {}), roster_file=True)
    except ScenarioError:
        return {}  # it is skipped, with the reason, when the roster is checked
    return upgraded(base, upgrades, sum(u.minis for u in upgrades) if no_minis else None)


def _doubts(written: Record, stats: Record) -> list[str]:
    alone = text_of(written, "rank") in ("commander", "operative", "heavy")
    big = alone or re.search("creature|vehicle|emplacement", text_of(written, "cardSubtype"))
    doubts = {
        "The file gives it 1 wound, which looks mistyped.": big and text_of(stats, "hp") == "1",
        "Its courage varies, and is taken as 1.": text_of(stats, "courage") == "-1",
        "The card is unreleased, and may change.": written.get("isUnreleased"),
    }
    return [doubt for doubt, applies in doubts.items() if applies]


def _upgrade(written: Record) -> Upgrade | None:
    """The file has no card text. A bare keyword on an upgrade may be one that it only mentions."""
    name, slot = text_of(written, "cardName"), text_of(written, "cardSubtype")
    name += f" ({title})" if (title := text_of(written, "title")) else ""
    weapons, left_out = _weapons(written)
    on_weapons = {_keyword_name(k) for w in records(written.get("weapons")) for k in _listed(w)}
    own = [keyword for keyword in _listed(written) if _keyword_name(keyword) not in on_weapons]
    mentioned = ", ".join(keyword for keyword in own if isinstance(keyword, str))
    adds_a_mini = slot in cards.ADDS_A_MINI or slot == "squad leader"
    if mentioned or not (weapons or slot == "personnel"):
        left_out.append(f"the card text of {name}" + (f" ({mentioned})" if mentioned else ""))
    if adds_a_mini and name.endswith(_SEVERAL_MINIS):
        left_out.append(f"all but one of the minis that {name} adds; set `minis` to the total")
    return cards.checked_upgrade(
        {
            "name": name,
            "slot": slot,
            "points": text_of(written, "cost"),
            "minis": 1 if adds_a_mini else None,
            "weapons": weapons,
            "keywords": _keywords({"keywords": records(own)}),
            "unmodelled": [text.removesuffix(".") for text in left_out],
        }
    )


def _weapons(written: Record) -> tuple[list[Card], list[str]]:
    """The usable weapons, and what is doubtful or left out."""
    weapons, doubts = [], []
    for record in records(written.get("weapons")):
        name, dice = text_of(record, "name"), next(iter(records(record.get("dice"))), {})
        weapon = {
            "name": name,
            "range": _range(record.get("range")),
            "dice": {colour: dice[key] for key, colour in _COLOURS.items() if dice.get(key)},
            "keywords": _keywords(record),
        }
        if "Overrun" in map(_keyword_name, _listed(record)):
            doubts.append(f"{name} is left out: it is an Overrun weapon.")
        elif not cards.is_usable(weapon):
            lacks = "usable range" if weapon["dice"] else "dice"
            doubts.append(f"{name} is left out: the file gives it no {lacks}.")
        else:
            weapons.append(weapon)
            if weapon["range"] == "melee" and _SOUNDS_RANGED.search(name):
                doubts.append(f"The file makes {name} a melee weapon, which looks mistyped.")
    return weapons, doubts


def _range(written: Any) -> str:
    """`[0]` is melee, `[0, 2]` melee or 1-2, `[1]` range 1, and `[1, null]` unlimited."""
    if not isinstance(written, list) or len(written) not in (1, 2):
        return ""
    nearest, farthest = written[0] or 0, written[-1]
    if not nearest:
        return f"melee/1-{farthest}" if farthest else "melee"
    return f"{nearest}+" if farthest is None else f"{nearest}-{farthest}"


def _keywords(record: Record) -> list[str]:
    keywords = []
    for keyword in _listed(record):
        name = _keyword_name(keyword)
        value = text_of(keyword, "value") if isinstance(keyword, dict) else ""
        text = f"{name}{' ' if value[:1].isdigit() else ': '}{value}" if value else name
        keywords += cards.keywords_in(text) if name == "Fixed" else [text]  # "Front, Impact 3"
    return list(filter(None, keywords))


def _listed(record: Record) -> list[Any]:
    keywords = record.get("keywords")
    return keywords if isinstance(keywords, list) else []


def _keyword_name(keyword: Any) -> str:
    return text_of(keyword if isinstance(keyword, dict) else {"name": keyword}, "name")
