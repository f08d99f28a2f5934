"""Finding the names that an ability speaks of, and changing them where two packs clash."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sim.engine.battle.abilities.verbs import split_value
from sim.engine.language.terms import identifier
from sim.files.document import Fields, Items

# By a name's key: None if it is not a pack's, or else what to add to it, which may be nothing.
Suffix = Callable[[str], str | None]

_NAMING = (
    *("grant", "give_token", "remove_token", "place", "gain", "group"),
    *("forbid", "require", "allow", "cost_of", "distance_of", "free_action", "despite"),
)
_PLAIN_WORDS = ("lasts", "limit", "held_by", "phase", "stat", "step", "ignore", "includes")
_VALUE = re.compile(r"""\s+\(?(?:\d{1,3}(?:\.\d)?|X)[+"]?\)?$""")
_AROUND = re.compile(r"\s*(before|after)\s+(.+)", re.IGNORECASE)
_PIECE = re.compile(r"""("[^"]*"|\w+)""")
_BEFORE_A_NAME = ("has", "with", "without", "of", "to")
_LONGEST_NAME = 8  # in words


def suffixed(written: str, suffix: str) -> str:
    """`Venom 2` of the Asps is `Venom (Asps) 2`."""
    value = _VALUE.search(written)
    end = value.start() if value else len(written)
    return f"{written[:end]} ({suffix}){written[end:]}" if suffix else written


def without_value(written: str) -> str:
    return _VALUE.sub("", written)


def values_of(definition: Any, *lines: str) -> Iterator[str]:
    """What is written beside these lines, at any depth."""
    if isinstance(definition, dict):
        for line, value in definition.items():
            yield from [value] if line in lines and isinstance(value, str) else ()
            yield from values_of(value, *lines)
    elif isinstance(definition, list | tuple):
        for item in definition:
            yield from values_of(item, *lines)


def renamed(definition: Any, suffix: Suffix, line: str = "") -> Any:
    """A copy of an ability, pool or mission. `suffix` is asked about all that may be a name."""
    if isinstance(definition, dict):
        copy = Fields(definition)
        copy.clear()
        for key, value in definition.items():
            copy[_name(key, suffix) if line == "cost" else key] = renamed(
                value, suffix, "" if line in ("cost", "shows", "numbers") else key
            )
        return copy
    if isinstance(definition, list | tuple):
        items = Items(definition)
        items[:] = [renamed(item, suffix, line) for item in definition]
        return items
    if not isinstance(definition, str) or line in _PLAIN_WORDS:
        return definition
    if line == "trigger":
        return ",".join(_trigger(part, suffix) for part in definition.split(","))
    if line in _NAMING:
        return ",".join(_name(part, suffix) for part in definition.split(","))
    return _expression(definition, suffix)


def _name(written: str, suffix: Suffix) -> str:
    return suffixed(written, suffix(split_value(written)[0]) or "")


def _trigger(written: str, suffix: Suffix) -> str:
    found = _AROUND.fullmatch(written)
    return f"{found[1]} {_name(found[2], suffix)}" if found else written


def _expression(text: str, suffix: Suffix) -> str:
    """Words are at the odd places of `pieces`, and what parts them is at the even ones."""
    pieces, at = _PIECE.split(text), 1
    while at < len(pieces):
        follows = at > 1 and pieces[at - 2].casefold() in _BEFORE_A_NAME
        for end in range(min(len(pieces) - 2, at + 2 * _LONGEST_NAME * follows), at - 1, -2):
            key = identifier("".join(pieces[at : end + 1]))
            key = key if follows else re.sub("^(did|distance_to)_", "", key)
            is_a_part = follows or pieces[at - 1].endswith(".")
            if pieces[at][0] != '"' and (added := suffix(key if is_a_part else f".{key}")):
                whole = identifier("".join(pieces[at : end + 1]))
                pieces[at : end + 1] = [f"{whole}_{identifier(added)}"]
                break
            if follows and suffix(key) is not None:
                break
        at += 2
    return "".join(pieces)
