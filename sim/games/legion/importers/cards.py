"""What the cards of both community formats need before they can be played."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from sim.engine import ScenarioError
from sim.engine.errors import fold
from sim.files.validation import validated
from sim.games.legion.units import Upgrade
from sim.games.legion.weapons import Weapon

Card = dict[str, Any]

ADDS_A_MINI = ("heavy weapon", "personnel")
_ARGUMENTS = {"front", "rear", "sides", "attack", "move", "dodge", "aim", "melee", "ranged"}
_ACTION_MARKS = re.compile("^[→> ]+")


def keywords_in(text: str) -> list[str]:
    """Commas part keywords, but also the arguments of one, as in `AI: Attack, Move`."""
    keywords: list[str] = []
    for piece in filter(None, (_ACTION_MARKS.sub("", p).strip(" -") for p in text.split(","))):
        if keywords and ":" in keywords[-1] and piece.lower() in _ARGUMENTS:
            keywords[-1] += f", {piece}"
        else:
            keywords.append(piece)
    return keywords


def unit_type(description: str) -> str:
    """Clones, Wookiees, creatures and the like play as troopers."""
    kinds = ("ground vehicle", "repulsor vehicle", "droid trooper")
    return next((kind for kind in kinds if kind in description.lower()), "trooper")


def is_usable(weapon: Card) -> bool:
    try:
        dice = validated(Weapon, weapon, roster_file=True).dice
    except ScenarioError:
        return False
    return dice.red + dice.black + dice.white > 0


def checked_upgrade(fields: Card) -> Upgrade | None:
    """Many units share an upgrade, so it is checked once. None if it cannot be read."""
    try:
        return validated(Upgrade, without_blanks(fields), roster_file=True)
    except ScenarioError:
        return None


def without_blanks(fields: Card) -> Card:
    return {key: value for key, value in fields.items() if value not in (None, "", [])}


def finished(card: Card) -> Card:
    """A card lists every weapon that a mini might use, so its minis must choose among them."""
    return without_blanks(card) | {"picks_weapons": True}


def tell_apart(cards: Sequence[Card], factions: Sequence[str]) -> None:
    """Where a name and title are not enough, the faction joins the title."""
    identities = [(fold(card.get("name")), fold(card.get("title", ""))) for card in cards]
    counts = Counter(identities)
    for card, identity, faction in zip(cards, identities, factions, strict=True):
        if counts[identity] > 1 and faction:
            card["title"] = ", ".join(filter(None, (card.get("title"), faction)))
