"""A sweep's cells and answers, as a table."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.engine import ScenarioError
from sim.files.axes import Axis
from sim.files.checking import RATES
from sim.files.grid import Cell, cells
from sim.files.scenario import Scenario
from sim.study.answers import Answer
from sim.study.options import Options
from sim.study.runs import evaluate

if TYPE_CHECKING:
    import pandas as pd


class Sweep(NamedTuple):
    scenario: Scenario
    axes: Sequence[Axis]
    cells: list[Cell]
    answers: list[Answer]

    @property
    def headline(self) -> str:
        return self.cells[0].case.mode.headline

    def warnings(self) -> list[str]:
        """Every cell's warnings, each once."""
        found = dict.fromkeys(self.scenario.parts.roster.sources.warnings)
        seen: set[int] = set()
        for cell, answer in zip(self.cells, self.answers, strict=True):
            case = cell.case
            # Cells share their sides, so a unit's warnings need working out only once.
            sides = {id(case.matchup.attacker), id(case.matchup.defender)}
            found.update(
                dict.fromkeys(case.mode.notes(case.matchup) if sides <= seen else case.warnings())
            )
            found.update(dict.fromkeys(answer.warnings))
            seen |= sides
        return list(found)

    def to_frame(self) -> "pd.DataFrame":
        """A column per axis, three per metric, then `method` and `trials` (0 if exact)."""
        import numpy as np
        import pandas as pd

        columns: dict[str, Any] = {}
        for position, axis in enumerate(self.axes):
            columns[axis.name] = [cell.labels[position] for cell in self.cells]
        missing = (np.nan,) * 3
        for metric in dict.fromkeys(name for answer in self.answers for name in answer.metrics):
            estimates = zip(
                *(answer.metrics.get(metric, missing) for answer in self.answers), strict=True
            )
            for suffix, values in zip(("", "_low", "_high"), estimates, strict=True):
                columns[metric + suffix] = np.array(values, float)
        columns["method"] = [answer.method for answer in self.answers]
        columns.setdefault("trials", [answer.trials or 0 for answer in self.answers])
        table = pd.DataFrame(columns)
        table.attrs = {
            "axes": [axis.name for axis in self.axes],
            "headline": self.headline,
            "warnings": self.warnings(),
        }
        return table


def run_sweep(scenario: Scenario, axes: Sequence[Axis], options: Options) -> Sweep:
    metrics = (*RATES, *scenario.parts.mode.metrics)
    taken = {"method", *(metric + end for metric in metrics for end in ("", "_low", "_high"))}
    for axis in axes:
        if axis.name in taken:
            cause = "the table has a column of this name already; call the axis something else"
            raise ScenarioError(cause, f"sweep.{axis.name}", str(scenario.file or ""))
    found = cells(scenario, axes)
    return Sweep(scenario, axes, found, evaluate([cell.case for cell in found], options))
