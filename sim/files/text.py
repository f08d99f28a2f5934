"""Reading a file's bytes and text, whatever program saved it."""

import codecs
from pathlib import Path

from sim.engine.errors import ScenarioError, suggestion

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise ScenarioError(f"no such file.{_nearby(path)}", file=str(path)) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ScenarioError(f"cannot be read: {cause}", file=str(path)) from None
    if len(data) > limit:
        raise ScenarioError(f"larger than the limit of {limit:,} bytes", file=str(path))
    return data


def read_text(path: Path, limit: int) -> str:
    """Unicode by its byte-order mark, else UTF-8, else Windows-1252."""
    data = read_bytes(path, limit)
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ("utf-8", "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise ScenarioError("is not text in a known encoding; save it as UTF-8", file=str(path))


def _nearby(path: Path) -> str:
    names = [other.name for other in path.parent.glob("*")] if path.parent.is_dir() else []
    hint = suggestion(path.name, names[:1000])
    return f" {hint}" if hint.startswith("Did") else ""
