"""Community JSON files, whose shape cannot be taken on trust."""

import json
from pathlib import Path
from typing import Any
from unicodedata import normalize

from sim.engine.errors import ScenarioError
from sim.files.limits import MAX_JSON_VALUES, MAX_ROSTER_BYTES
from sim.files.text import read_text

Record = dict[str, Any]


def read_json(path: Path) -> Any:
    text = read_text(path, MAX_ROSTER_BYTES)
    if sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise ScenarioError(f"more than the limit of {MAX_JSON_VALUES:,} values", file=str(path))
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}"
        raise ScenarioError(f"not valid JSON: {error.msg}", file=str(path), place=place) from None
    except (ValueError, RecursionError):
        cause = "not usable JSON: it is nested too deeply, or holds a huge number"
        raise ScenarioError(cause, file=str(path)) from None


def records(value: Any) -> list[Record]:
    """The mappings in a list, or the one mapping, or none."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def text_of(record: Record, *keys: str) -> str:
    """The first of these fields that holds text or a number, with its spaces tidied."""
    for key in keys:
        if isinstance(value := record.get(key), str | int | float):
            return " ".join(normalize("NFC", str(value).encode(errors="replace").decode()).split())
    return ""
