"""A scenario's document, laid over those that it `extends`."""

from os import PathLike
from os.path import realpath
from pathlib import Path
from typing import Any

from sim.engine.errors import Problem, ScenarioError, shown
from sim.files.document import Fields, Origin, adopted, origin_of, overlaid
from sim.files.json_reader import read_json
from sim.files.limits import MAX_NESTING
from sim.files.text import named_in
from sim.files.yaml_reader import DOCUMENT_SUFFIXES, read_yaml

_MARKS = {"game", "extends", "roster"}


def read_document(source: Any, problems: list[Problem]) -> tuple[Fields, tuple[Path, ...]]:
    """The document, and every file that went into it."""
    file = file_of(source)
    files = [file] if file else []
    written = read_yaml(file, problems) if file else adopted(source, Origin())
    return _extended(written, file, files, problems), tuple(files)


def file_of(source: Any) -> Path | None:
    return Path(source) if isinstance(source, str | PathLike) else None


def is_scenario_file(path: Path) -> bool:
    """As against a roster, which has `units` at its top."""
    if path.suffix.lower() not in DOCUMENT_SUFFIXES:
        return False
    written = read_json(path) if path.suffix.lower() == ".json" else read_yaml(path, [])
    return isinstance(written, dict) and "units" not in written and bool(_MARKS & set(written))


def _extended(
    written: Any, file: Path | None, files: list[Path], problems: list[Problem]
) -> Fields:
    if not isinstance(written, Fields):
        cause = f"expected a scenario, with `game`, `attacker` and so on, got {shown(written)}"
        raise ScenarioError(cause, file=str(file or ""))
    document = Fields(written)
    name, origin = document.pop("extends", None), origin_of(written, "extends")
    if name is None:
        return document
    if not isinstance(name, str) or "\0" in name:
        raise origin.error(f"expected a file name, got {shown(name)}", "extends")
    base = (file.parent if file else Path()) / name
    if realpath(base) in map(realpath, files):
        raise origin.error(f"{name} leads back to a file that extends it", "extends")
    if len(files) > MAX_NESTING:
        raise origin.error(f"more than {MAX_NESTING} files extend one another", "extends")
    files.append(base)
    with named_in(origin, "extends", base):
        beneath = read_yaml(base, problems)
    beneath = _extended(beneath, base, files, problems)
    return _without_dropped_axes(overlaid(beneath, document, deep=True), beneath)


def _without_dropped_axes(merged: Fields, beneath: Fields) -> Fields:
    """Mappings merge, so an axis is left out by writing it again with no values."""
    sweep, inherited = merged.get("sweep"), beneath.get("sweep")
    if isinstance(sweep, Fields) and isinstance(inherited, dict):
        merged["sweep"] = kept = Fields(sweep)
        for name in inherited:
            if kept[name] is None:
                del kept[name]
    return merged
