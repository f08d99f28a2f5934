"""The effects that an ability may name, the lines that each takes, and names with a value."""

import re
from typing import Any

from sim.engine.battle.abilities import syntax
from sim.engine.battle.abilities.parts import (
    X,
)
from sim.engine.errors import shown, suggestion
from sim.engine.keywords import Keyword, read_keyword
from sim.engine.language.terms import identifier

# The further lines that each effect takes.
CHANGES = {
    "stat": ("plus", "becomes"),
    "grant": (),
    "ignore": (),
    "step": (),  # the game checks its own lines
    "forbid": (),
    "require": (),
    "allow": ("times", "despite"),
    "cost_of": ("plus",),
    "distance_of": ("plus",),
    "protect_from": (),
    "cross": (),
}
HAPPENINGS = {
    **dict.fromkeys(("damage", "heal", "lose_models", "remove", "leave_table", "step_back"), ()),
    **dict.fromkeys(("ready", "activate_next", "redirect", "cancel", "claim", "win"), ()),
    "end_battle": (),
    "give_token": ("amount", "up_to", "lasts"),
    "remove_token": ("amount",),
    "set_up": ("beyond", "unseen"),
    "free_action": ("at", "inches", "despite", "only_once", "ends", "toward"),
    "place": ("lasts",),
    "gain": ("amount", "up_to"),
    "score": ("up_to",),
}
FOR_THE_SIDE = ("gain", "score", "win", "end_battle")


def verbs_of(effect: syntax.Effect) -> list[str]:
    return [verb for verb in (*CHANGES, *HAPPENINGS) if getattr(effect, verb, None) is not None]


def verb_of(effect: syntax.Effect) -> str:
    lines = {
        line for line, value in effect if line in effect.model_fields_set and value is not None
    }
    verbs = verbs_of(effect)
    if len(verbs) != 1:
        known = [verb for verb in (*CHANGES, *HAPPENINGS) if verb in type(effect).model_fields]
        raise ValueError(
            f"an effect has exactly one of: {', '.join(known)}. List several under `do`"
        )
    (verb,) = verbs
    takes = {
        verb,
        "to",
        "when",
        *(CHANGES | HAPPENINGS)[verb],
        *["lasts", "only_while"] * (verb in CHANGES),
    }
    if verb == "step":
        takes |= {"plus", "becomes"} | (lines - syntax.Effect.model_fields.keys())
    if extra := sorted(lines - takes):
        raise ValueError(f"`{extra[0]}` has no meaning with `{verb}`")
    return verb


def split_value(written: str) -> tuple[str, Any]:
    """`Venom 2`, `Ward (4+)` or `Venom X`: the key, and the number, or X, or None."""
    found = re.fullmatch(r"""(.*?)\s+\(?(\d{1,3}(?:\.\d)?|X)[+"]?\)?""", written.strip())
    if not found:
        return identifier(written), None
    value = X if found[2] == "X" else float(found[2]) if "." in found[2] else int(found[2])
    return identifier(found[1]), value


def is_printed(written: str, keywords: list[Keyword]) -> bool:
    try:
        read_keyword(written, keywords)
    except ValueError:
        return False
    return True


def known_key(written: str, keys: Any, what: str) -> str:
    if (key := identifier(written)) not in keys:
        raise ValueError(f"{shown(written)} is not {what}. {suggestion(key, keys)}")
    return key
