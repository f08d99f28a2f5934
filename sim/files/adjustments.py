"""`{add: ...}` and `{remove: ...}`: changes that start from the current value."""

import re
from typing import Any

from sim.engine.errors import fold, shown
from sim.engine.fields import read_number
from sim.files.document import Items, Origin, origin_of

_STAT = re.compile(r"""-?\d+(\.\d+)?\s*[+"]?|\d+\s*/\s*\d+""", re.ASCII)
_DIGITS = re.compile(r"-?\d+(?:\.\d+)?", re.ASCII)


def is_adjustment(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and set(value) <= {"add", "remove"}


def looks_like_a_step(value: Any) -> bool:
    """`+1` might mean one or one more, so it is refused."""
    return isinstance(value, str) and re.fullmatch(r"\s*\+\s*\d+(\.\d+)?\s*", value) is not None


def adjusted(current: Any, change: dict[str, Any], origin: Origin, removed: set[str]) -> Any:
    """The new value. What `remove` finds is added to `removed`."""
    if isinstance(current, list):
        unwanted = {key_of(item) for item in as_list(change.get("remove", []))}
        edited = Items(origin=origin)
        for index, item in enumerate(current):
            if key_of(item) in unwanted:
                removed.add(key_of(item))
            else:
                edited.add(item, origin_of(current, index))
        for item in as_list(change.get("add", [])):
            edited.add(item, origin)
        return edited
    if "remove" in change:
        raise ValueError(f"`remove` edits a list, but the value here is {shown(current)}")
    step = read_number(change["add"])
    if isinstance(current, str) and _STAT.fullmatch(current):  # 3+, 6" or 3/4
        return _DIGITS.sub(lambda number: str(_sum(float(number[0]), step)), current)
    if isinstance(current, bool) or not isinstance(current, int | float):
        raise ValueError(f"`add` needs a number or a list, but the value here is {shown(current)}")
    return _sum(current, step)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def key_of(item: Any) -> str:
    """What a list item is known by, whatever its case, spacing and punctuation."""
    if isinstance(item, dict):
        pair = "{}{}".format(*next(iter(item.items()))) if len(item) == 1 else ""
        item = item.get("name") or item.get("unit") or pair
    return re.sub(r"""[*+":()]""", "", fold(item))


def _sum(number: float, step: float) -> float:
    return read_number(round(number + step, 12))
