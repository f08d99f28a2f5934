"""Every cell of a sweep, checked before any of them runs."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from sim.engine import Matchup, ScenarioError
from sim.engine.errors import Problem
from sim.files.axes import Axis
from sim.files.cases import Case
from sim.files.changes import Change, Draft, ordered
from sim.files.checking import Parts, check_again
from sim.files.overrides import refuse_overridden_axes
from sim.files.scenario import Scenario

_SECTIONS = ("attacker", "defender", "situation")
_MOST_BAD_CELLS = 200

Choice = tuple[int | None, ...]  # for each axis, the index of its value, or None to leave it out


class Cell(NamedTuple):
    labels: tuple[Any, ...]  # one for each axis
    case: Case


def describe(axes: Sequence[Axis], labels: Sequence[Any]) -> str:
    return ", ".join(f"{axis.name} = {label}" for axis, label in zip(axes, labels, strict=True))


def cell_scenarios(scenario: Scenario) -> list[tuple[tuple[Any, ...], Scenario]]:
    """The labels and whole scenario of each cell; without a sweep, the scenario itself."""
    axes = scenario.axes
    variants = [_variant(scenario, axes, choice) for choice in _choices(axes)]
    refuse_overridden_axes(scenario, axes, variants)
    return list(zip(_labels(axes), variants, strict=True))


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """Every cell is kept, so searching them for garbage only adds a third to the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_collecting_garbage()
def cells(scenario: Scenario, axes: Sequence[Axis]) -> list[Cell]:
    """The cells in order, the last axis changing fastest.

    Most axes touch one section of the scenario, so each distinct section is checked only once,
    and cells share it.
    """
    variants = _Variants(scenario, axes)
    cases = map(_assembled, *(variants.for_each_cell(section) for section in (*_SECTIONS, None)))
    found: list[Cell] = []
    problems: dict[Problem, Problem] = {}
    bad = 0
    for named, choice, case in zip(_labels(axes), _choices(axes), cases, strict=True):
        try:
            found.append(Cell(named, case or _variant(scenario, axes, choice).case))
        except ScenarioError as error:
            for problem in error.problems:
                cause = problem.cause + (f" (in the cell {describe(axes, named)})" if axes else "")
                problems.setdefault(problem, problem._replace(cause=cause))
            if (bad := bad + 1) >= _MOST_BAD_CELLS:
                break
    if problems:
        raise ScenarioError(problems.values())
    refuse_overridden_axes(scenario, axes, [cell.case for cell in found])
    return found


def _assembled(
    attacker: Parts | None, defender: Parts | None, situation: Parts | None, rest: Parts | None
) -> Case | None:
    """None if anything is wrong: the cell's own document then says what, and on which line."""
    if not (attacker and defender and situation and rest):
        return None
    if attacker.attacker is None or defender.defender is None:
        return None
    matchup = Matchup(attacker.attacker, defender.defender, situation.situation, rest.rules)
    try:
        setup = rest.mode.prepare(matchup)
    except ScenarioError:
        return None
    return Case(rest.game, rest.mode, matchup, setup, rest.settings.trials, rest.settings.seed)


class _Variants:
    """The scenario under some of the axes. Variants that begin alike share that work."""

    def __init__(self, scenario: Scenario, axes: Sequence[Axis]) -> None:
        self._base, self._axes = scenario.parts, axes
        self._drafts: dict[tuple[int, ...], Draft] = {(): scenario.draft}
        self._checked: dict[tuple[int, ...], Parts | None] = {(): scenario.parts}

    def for_each_cell(self, section: str | None) -> Iterator[Parts | None]:
        """Each cell's variant under the axes that touch this section, or under the shared ones."""
        touching = [_touches(axis, section) for axis in self._axes]
        choices = (
            range(len(axis.labels)) if touches else [None] * len(axis.labels)
            for axis, touches in zip(self._axes, touching, strict=True)
        )
        return map(cache(self._under), product(*choices))

    def _under(self, choice: Choice) -> Parts | None:
        changes = ordered(_changes(self._axes, choice))
        key = tuple(map(id, changes))
        if key not in self._checked:
            try:
                self._checked[key] = check_again(*self._draft(changes, key), self._base)
            except ScenarioError:
                self._checked[key] = None
        return self._checked[key]

    def _draft(self, changes: list[Change], key: tuple[int, ...]) -> Draft:
        done = next(n for n in range(len(key), -1, -1) if key[:n] in self._drafts)
        draft = self._drafts[key[:done]]
        for length, change in enumerate(changes[done:], start=done + 1):
            draft = self._drafts[key[:length]] = draft.after(change)
        return draft


def _touches(axis: Axis, section: str | None) -> bool:
    heads = {change.path.partition(".")[0] for case in axis.changes for change in case}
    return section in heads or not heads <= set(_SECTIONS)


def _choices(axes: Sequence[Axis]) -> Iterator[tuple[int, ...]]:
    return product(*(range(len(axis.labels)) for axis in axes))


def _labels(axes: Sequence[Axis]) -> Iterator[tuple[Any, ...]]:
    return product(*(axis.labels for axis in axes))


def _changes(axes: Sequence[Axis], choice: Choice) -> list[Change]:
    chosen = zip(axes, choice, strict=True)
    return [change for axis, index in chosen if index is not None for change in axis.changes[index]]


def _variant(scenario: Scenario, axes: Sequence[Axis], choice: Choice) -> Scenario:
    changes = _changes(axes, choice)
    return scenario.with_changes(changes) if changes else scenario
