"""A scenario: loaded, checked, and changed only by making another."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from sim.engine import SIDES, Game, Matchup, ScenarioError
from sim.engine.errors import Problem, shown
from sim.engine.registry import find_game
from sim.files.axes import Axis, read_axes
from sim.files.cases import Case
from sim.files.changes import Change, changed
from sim.files.checking import Parts, as_written, check, is_one_unit, placed
from sim.files.document import Fields, Origin, adopted, origin_of, overlaid, plain
from sim.files.json_reader import read_json
from sim.files.limits import MAX_NESTING
from sim.files.roster import Sources
from sim.files.yaml_reader import DOCUMENT_SUFFIXES, read_yaml

_MARKS = {"game", "extends", "roster"}


class Scenario:
    """A checked scenario. Make one with `sim.load`; `set` returns a changed copy."""

    def __init__(
        self,
        document: Fields,
        file: Path | None,
        sources: Sources,
        problems: Iterable[Problem] = (),
    ) -> None:
        self.file = file
        folder = file.parent if file else Path()
        self.parts: Parts = check(document, folder, sources, list(problems))
        self.document = Fields(document)
        if "roster" in document:
            self.document["roster"] = self.parts.roster.cards
        if self.parts.attacker is not None and self.parts.defender is not None:
            _ = self.case

    @property
    def game(self) -> str:
        return self.parts.game.name

    @property
    def mode(self) -> str:
        return self.parts.mode.name

    def set(self, changes: Mapping[str, Any]) -> "Scenario":
        """A copy with each path set to its value, or adjusted by `{"add": ..., "remove": ...}`."""
        if not isinstance(changes, Mapping):
            raise ScenarioError(f"expected a mapping of paths to values, got {shown(changes)}")
        origin = Origin(str(self.file or ""), "as changed")
        return self.with_changes(
            Change(str(path), adopted(value, origin), origin) for path, value in changes.items()
        )

    def to_dict(self) -> dict[str, Any]:
        """The scenario as plain data that loads again, with its roster inline."""
        data: dict[str, Any] = plain(self.document)
        return data

    def with_changes(self, changes: Iterable[Change]) -> "Scenario":
        document = changed(self.document, self.parts, changes)
        return Scenario(document, self.file, self.parts.roster.sources)

    @cached_property
    def axes(self) -> list[Axis]:
        return read_axes(self.document.get("sweep"))

    @cached_property
    def case(self) -> Case:
        """The attacker against the defender, ready to run."""
        parts = self.parts
        for role in SIDES:
            if getattr(parts, role) is None:
                raise self.document.origin.error("this command needs both sides", role)
        return self.case_of(Matchup(parts.attacker, parts.defender, parts.situation, parts.rules))

    def case_of(self, matchup: Matchup) -> Case:
        """Other checked parts, under this scenario's game, mode, trials and seed."""
        game, mode, settings = self.parts.game, self.parts.mode, self.parts.settings
        try:
            return Case(game, mode, matchup, mode.prepare(matchup), settings.trials, settings.seed)
        except ScenarioError as error:
            problems = placed(error, self.parts.resolved)
            for role in SIDES:
                if is_one_unit(self.document.get(role), mode, game):
                    problems = [
                        as_written(p, role, self.parts.resolved[role], game) for p in problems
                    ]
            raise ScenarioError(problems) from None

    def __repr__(self) -> str:
        return f"<Scenario {self.game} {self.mode}{f' from {self.file}' if self.file else ''}>"


Source = Scenario | Mapping[str, Any] | str | PathLike[str]


def load(source: Source) -> Scenario:
    """Load a YAML or JSON file, or a dict. Bad input raises `ScenarioError`."""
    if isinstance(source, Scenario):
        return source
    problems: list[Problem] = []
    document, file, chain = _read(source, problems)
    try:
        read_axes(document["sweep"] if isinstance(document.get("sweep"), dict) else None)
    except ScenarioError as error:
        problems += error.problems
    return Scenario(document, file, Sources(tuple(chain)), problems)


def _extended(
    written: Any, file: Path | None, chain: list[Path], problems: list[Problem]
) -> Fields:
    """The document over the one that it extends. `chain` gathers the files."""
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
    if len(chain) > MAX_NESTING or base.resolve() in [path.resolve() for path in chain]:
        raise origin.error(f"{name} leads back to a file that extends it", "extends")
    chain.append(base)
    return overlaid(
        _extended(read_yaml(base, problems), base, chain, problems), document, deep=True
    )


def game_of(name: str | None, rules: Source | None = None) -> Game:
    """A game, under the `rules` of a scenario if one is given. Its units are not read."""
    if rules is None:
        return find_game(name)
    if isinstance(rules, Scenario):
        game = rules.parts.game
    else:
        problems: list[Problem] = []
        document, file, chain = _read(rules, problems)
        for key in set(document) - {"game", "rules"}:
            del document[key]
        document.update({} if "game" in document or name is None else {"game": name})
        game = Scenario(document, file, Sources(tuple(chain)), problems).parts.game
    if name is not None and find_game(name).name != game.name:
        raise ScenarioError(f"these rules are for {game.name}, not {name}", "game")
    return game


def is_scenario_file(path: Path) -> bool:
    """As against a roster, which has `units` at its top."""
    if path.suffix.lower() not in DOCUMENT_SUFFIXES:
        return False
    written = read_json(path) if path.suffix.lower() == ".json" else read_yaml(path, [])
    return isinstance(written, dict) and "units" not in written and bool(_MARKS & set(written))


def _read(source: Any, problems: list[Problem]) -> tuple[Fields, Path | None, list[Path]]:
    """The document, its file, and every file that went into it."""
    file = Path(source) if isinstance(source, str | PathLike) else None
    written = read_yaml(file, problems) if file else adopted(source, Origin())
    chain = [file] if file else []
    return _extended(written, file, chain, problems), file, chain
