"""Naming a case by its content, and by the code that plays it."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

import sim
from sim.files.cases import Case

_MOVE_NUMBERS = ("dice", "engine", "games", "study")


@cache
def build() -> str:
    """The code in use. A checkout's rules can change while its version stays the same."""
    package = Path(sim.__file__).parent
    files = [file for part in _MOVE_NUMBERS for file in (package / part).rglob("*.py")]
    code = _digest("".join(sorted(file.read_text(encoding="utf-8") for file in files)))
    return f"skirmish-sim {sim.__version__} (code {code[:8]}) with NumPy {np.__version__}"


def keys_of(cases: Sequence[Case], plugins: str) -> list[str]:
    """A key for each case, whatever its trials and seed. A repeated case gets one of its own."""
    contents, code = _Contents(), _digest(build() + plugins)
    repeats: Counter[str] = Counter()
    keys = []
    for game, mode, matchup, *_ in cases:
        cell = f"{code} {game.name} {game.version} {mode.name} {[*map(contents.of, matchup)]}"
        repeats[cell] += 1
        keys.append(_digest(f"{cell} {repeats[cell]}"))
    return keys


class _Contents:
    """Describes values field by field, since a model's own dump may leave something out."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[str, Any]] = {}  # keeps each value, so no id is reused

    def of(self, value: Any) -> str:
        if known := self._known.get(id(value)):
            return known[0]
        if isinstance(value, float) and value.is_integer():
            return repr(int(value))
        if value is None or isinstance(value, str | int | float | bytes):
            return repr(value)
        self._known[id(value)] = "itself", value
        text = _digest(f"{type(value).__qualname__} {self._inside(value)}")
        self._known[id(value)] = text, value
        return text

    def _inside(self, value: Any) -> Any:
        if isinstance(value, tuple | list):
            return [self.of(item) for item in value]
        if isinstance(value, Set):
            return sorted(self.of(item) for item in value)
        if isinstance(value, np.ndarray | np.generic):
            return self.of(value.tolist())
        if hasattr(value, "__qualname__"):  # code, which `build` or the plug-ins' source covers
            return getattr(value, "__module__", ""), value.__qualname__
        parts = _parts(value)
        if parts is None:
            return repr(value)
        return [(self.of(name), self.of(part)) for name, part in parts.items()]


def _parts(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, BaseModel):
        own: dict[str, Any] = {name: getattr(value, name) for name in type(value).model_fields}
        own[""] = sorted(value.model_fields_set)  # a rule may ask whether a field was written
        return own | (value.model_extra or {}) | (value.__pydantic_private__ or {})
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value if isinstance(value, Mapping) else getattr(value, "__dict__", None) or None


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="backslashreplace"), digest_size=16).hexdigest()
