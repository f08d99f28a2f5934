"""Every cell of a sweep, checked before any of them runs."""

from collections.abc import Sequence
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

from sim.engine import Matchup, ScenarioError
from sim.engine.errors import Problem
from sim.files.axes import Axis
from sim.files.cases import Case
from sim.files.scenario import Scenario

_SECTIONS = ("attacker", "defender", "situation")
_MOST_BAD_CELLS = 200


class Cell(NamedTuple):
    labels: tuple[Any, ...]  # one for each axis
    case: Case


def describe(axes: Sequence[Axis], labels: Sequence[Any]) -> str:
    return ", ".join(f"{axis.name} = {label}" for axis, label in zip(axes, labels, strict=True))


def cell_scenarios(scenario: Scenario) -> list[tuple[tuple[Any, ...], Scenario]]:
    """The labels and whole scenario of each cell; without a sweep, the scenario itself."""
    axes = scenario.axes
    choices = product(*(range(len(axis.labels)) for axis in axes))
    return [(_labels(axes, choice), _variant(scenario, axes, choice)) for choice in choices]


def cells(scenario: Scenario, axes: Sequence[Axis]) -> list[Cell]:
    """The cells in order, the last axis changing fastest.

    Most axes touch one section of the scenario, so each distinct section is checked only once.
    """
    keys = [_key_for(section, axes) for section in (*_SECTIONS, None)]
    known: list[dict[Any, Scenario]] = [{} for _ in keys]
    found: list[Cell] = []
    problems: dict[Problem, Problem] = {}
    bad = 0
    labels = product(*(axis.labels for axis in axes))
    for named, choice in zip(labels, product(*(range(len(a.labels)) for a in axes)), strict=True):
        try:
            sources = [seen.get(key(choice)) for key, seen in zip(keys, known, strict=True)]
            attacker, defender, situation, rest = sources
            if attacker and defender and situation and rest:
                sides = attacker.parts.attacker, defender.parts.defender
                try:
                    case = rest.case_of(
                        Matchup(*sides, situation.parts.situation, rest.parts.rules)
                    )
                except ScenarioError:  # the cell's own document has the right line numbers
                    case = _variant(scenario, axes, choice).case
            else:
                variant = _variant(scenario, axes, choice)
                case = variant.case
                for key, seen in zip(keys, known, strict=True):
                    seen.setdefault(key(choice), variant)
            found.append(Cell(named, case))
        except ScenarioError as error:
            for problem in error.problems:
                cause = f"{problem.cause} (in the cell {describe(axes, named)})"
                problems.setdefault(problem, problem._replace(cause=cause))
            if (bad := bad + 1) >= _MOST_BAD_CELLS:
                break
    if problems:
        raise ScenarioError(problems.values())
    return found


def _labels(axes: Sequence[Axis], choice: Sequence[int]) -> tuple[Any, ...]:
    return tuple(axis.labels[index] for axis, index in zip(axes, choice, strict=True))


def _variant(scenario: Scenario, axes: Sequence[Axis], choice: Sequence[int]) -> Scenario:
    changes = [
        change for axis, index in zip(axes, choice, strict=True) for change in axis.changes[index]
    ]
    return scenario.with_changes(changes) if changes else scenario


def _key_for(section: str | None, axes: Sequence[Axis]) -> Any:
    """A function from a cell to the choices that this section depends on."""

    def touches(axis: Axis) -> bool:
        heads = {change.path.partition(".")[0] for case in axis.changes for change in case}
        return section in heads or not heads <= set(_SECTIONS)

    positions = [position for position, axis in enumerate(axes) if touches(axis)]
    return itemgetter(*positions) if positions else lambda choice: ()
