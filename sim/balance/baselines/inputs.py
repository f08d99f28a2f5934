"""What went into a result, and what has changed in it since."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from sim import __version__
from sim.files.cases import Case
from sim.files.document import quoted

SOFTWARE = "software"


class InputChange(NamedTuple):
    """`before` or `after` is None where the input was not there."""

    path: str
    before: Any
    after: Any


def inputs_of(case: Case, plugins: Mapping[str, str]) -> dict[str, Any]:
    """Every value in force, whether the scenario, a roster or a default gave it."""
    parts = {
        name: _without_blanks(part.model_dump(mode="json", by_alias=True))
        for name, part in case.matchup._asdict().items()
    }
    return {
        "game": case.game.name,
        "mode": case.mode.name,
        "rules_version": case.game.version,
        **parts,
        **({"plugins": dict(plugins)} if plugins else {}),
        SOFTWARE: {"skirmish-sim": __version__, "numpy": np.__version__},
    }


def changes_between(before: Any, after: Any, path: str = "") -> Iterator[InputChange]:
    """Each difference, at a path like those of `--set`."""
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        old, new = ({quoted(k) if k else '""': v for k, v in d.items()} for d in (before, after))
    elif _holds_mappings(before) and _holds_mappings(after):
        old, new = _by_step(before), _by_step(after)
        if [step for step in old if step in new] != [step for step in new if step in old]:
            yield InputChange(path, list(old), list(new))
    else:
        yield InputChange(path, before, after)
        return
    for step in {**old, **new}:
        yield from changes_between(old.get(step), new.get(step), f"{path}.{step}" if path else step)


def _without_blanks(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _without_blanks(v) for k, v in value.items() if v not in (None, "", [], {})}
    return [_without_blanks(item) for item in value] if isinstance(value, list) else value


def _holds_mappings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _by_step(items: list[dict[str, Any]]) -> dict[str, Any]:
    """Items by name, or by index where the name is missing or shared."""
    names = [str(item.get("name") or "") for item in items]
    return {
        quoted(name) if name and names.count(name) == 1 else str(index): item
        for index, (name, item) in enumerate(zip(names, items, strict=True))
    }
