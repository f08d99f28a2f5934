"""Reading one roster file, of whichever kind."""

from pathlib import Path
from typing import Any

from sim.engine import Game, Imported, ScenarioError
from sim.engine.errors import Problem
from sim.files.document import Fields, Origin, adopted
from sim.files.json_reader import read_json, records
from sim.files.validation import validated
from sim.files.yaml_reader import read_yaml

FORMAT = 1
_OUR_SUFFIXES = (".yaml", ".yml", ".json")


def read_roster(path: Path, game: Game) -> Imported:
    """A file's units, checked and in a scenario's spelling, with unknown rules marked `*`."""
    suffix = path.suffix.lower()
    if suffix in game.importers and not (suffix == ".json" and _is_ours(read_json(path))):
        return _checked(game.importers[suffix](path), path, game, skip_bad=True)
    if suffix in _OUR_SUFFIXES:
        return _checked(_listed_units(path), path, game, skip_bad=False)
    kinds = ", ".join(sorted({*_OUR_SUFFIXES, *game.importers}))
    raise ScenarioError(
        f"a {game.name} roster is one of these kinds of file: {kinds}", file=str(path)
    )


def _is_ours(data: Any) -> bool:
    """Community files are JSON too."""
    if isinstance(data, list):
        return all("name" in unit for unit in records(data))
    return isinstance(data, dict) and "units" in data


def _listed_units(path: Path) -> Imported:
    document = read_yaml(path)
    units = document.get("units") if isinstance(document, dict) else document
    if not isinstance(units, list):
        raise ScenarioError("expected a list of units, or a mapping with `units`", file=str(path))
    return Imported(units)


def _checked(imported: Imported, path: Path, game: Game, *, skip_bad: bool) -> Imported:
    """Community data is not the user's to fix, so there a bad unit is skipped with its reason."""
    roster = Imported([], list(imported.warnings), list(imported.skipped))
    problems: list[Problem] = []
    for index, written in enumerate(imported.units):
        try:
            unit = validated(game.unit, imported.units, [index], roster_file=True)
        except ScenarioError as error:
            if skip_bad:
                causes = "; ".join(f"{p.field}: {p.cause}" for p in error.problems)
                roster.skipped.append((str(written.get("name", index)), causes))
            else:
                problems += [p._replace(file=p.file or str(path)) for p in error.problems]
            continue
        fields: dict[str, Any] = unit.model_dump(mode="json", by_alias=True, exclude_unset=True)
        card: Fields = adopted(fields, getattr(written, "origin", Origin(str(path))))
        roster.units.append(card)
    if problems:
        raise ScenarioError(problems)
    return roster
