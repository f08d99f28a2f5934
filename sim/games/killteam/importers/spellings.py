"""Weapon rules as the community spells them: `Rng 8"`, `PrcCrit1`, `Brutal Severe`."""

import re

from sim.engine.keywords import read_keyword
from sim.games.killteam.weapon_rules import UNIVERSAL

_SHORT = {
    "acc": "Accurate",
    "bal": "Balanced",
    "dev": "Devastating",
    "hvy": "Heavy",
    "lim": "Limited",
    "pcrcrit": "Piercing Crits",
    "prc": "Piercing",
    "prccrit": "Piercing Crits",
    "rang": "Range",
    "rend": "Rending",
    "rng": "Range",
    "sat": "Saturate",
    "sil": "Silent",
    "tor": "Torrent",
}
_HEAVY = re.compile(r"heavy[ (]*(dash|rep)(?:o|os|osition)? ?(?:only)?[ )]*", re.IGNORECASE)
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]{0,80}\))")
_MOST_WORDS = 12


def weapon_rules(text: str) -> list[str]:
    """Each rule in a card's spelling. One that is not universal ends in `*`."""
    pieces = (" ".join(piece.split()) for piece in _COMMA_OUTSIDE_BRACKETS.split(text))
    return [
        rule
        for piece in pieces
        if piece.strip("-*' ")
        for rule in _universal(piece.split()) or [piece.strip("*' ") + "*"]
    ]


def _universal(words: list[str]) -> list[str]:
    """The universal rules that these words spell, even if commas are missing; else none."""
    if len(words) > _MOST_WORDS:
        return []
    for length in range(len(words), 0, -1):
        if first := _one_rule(" ".join(words[:length])):
            rest = _universal(words[length:])
            if rest or length == len(words):
                return [first, *rest]
    return []


def _one_rule(text: str) -> str | None:
    text = re.sub("[A-Za-z]+", lambda word: _SHORT.get(word[0].lower(), word[0]), text)
    if heavy := _HEAVY.fullmatch(text):
        text = "Heavy (Dash only)" if heavy[1].lower() == "dash" else "Heavy (Reposition only)"
    try:
        return str(read_keyword(text, list(UNIVERSAL)))
    except ValueError:
        return None
