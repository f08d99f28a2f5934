"""`sim run`."""

import json
from typing import TYPE_CHECKING, Any, Unpack

from sim.api.options import RunOptions
from sim.engine import SIDES
from sim.files.cases import Case
from sim.files.scenario import Scenario, Source, load
from sim.files.writing import Destination, output_folder, write_text
from sim.report.numbers import interval, number, words
from sim.report.terminal import text_table
from sim.study.answers import EXACT, Answer
from sim.study.intervals import Estimate
from sim.study.options import Options
from sim.study.runs import evaluate

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

FORMAT = 1


class Result:
    """The odds of one scenario, from the attacker's side."""

    def __init__(self, scenario: Scenario, case: Case, answer: Answer) -> None:
        self._scenario, self._case, self._answer = scenario, case, answer

    @property
    def method(self) -> str:
        return self._answer.method

    @property
    def metrics(self) -> dict[str, Estimate]:
        """Each metric's `value`, `low` and `high`."""
        return dict(self._answer.metrics)

    @property
    def distributions(self) -> dict[str, dict[int, float]]:
        return dict(self._answer.distributions)

    @property
    def warnings(self) -> list[str]:
        files = self._scenario.parts.roster.sources.warnings
        return [*files, *self._case.warnings(), *self._answer.warnings]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        case, answer = self._case, self._answer
        data = {
            "format": FORMAT,
            "game": case.game.name,
            "mode": case.mode.name,
            "rules_version": case.game.version,
            "method": answer.method,
            "trials": answer.trials,
            "seed": None if answer.method == EXACT else case.seed,
            "metrics": {name: estimate._asdict() for name, estimate in answer.metrics.items()},
            "distributions": {
                name: {str(value): chance for value, chance in odds.items()}
                for name, odds in answer.distributions.items()
            },
            "warnings": self.warnings,
        }
        if answer.units:
            data |= {"units": [dict(row) for row in answer.units], "points": self._points()}
        return data

    def to_frame(self) -> "pd.DataFrame":
        """A row for each metric."""
        import pandas as pd

        return pd.DataFrame(self.metrics.values(), pd.Index(list(self.metrics), name="metric"))

    def plot(self) -> "Figure":
        from sim.report.run_plots import plot_answer

        return plot_answer(self._answer, self._case.mode.headline)

    def __str__(self) -> str:
        case, answer = self._case, self._answer
        exact = answer.method == EXACT
        how = "exact odds" if exact else f"{answer.trials:,} trials, seed {case.seed}"
        lines = [f"{case.game.name} {case.mode.name}: {how}"]
        if points := [f"{side} {total:g}" for side, total in self._points().items() if total]:
            lines.append(f"Points: {', '.join(points)}")
        rows = [
            [
                words(name),
                number(name, estimate.value),
                *([] if exact else [interval(name, estimate)]),
            ]
            for name, estimate in answer.metrics.items()
        ]
        lines += [
            "",
            text_table(["attacker's view", "value", *([] if exact else ["95% interval"])], rows),
        ]
        if answer.units:
            columns = list(answer.units[0])
            rows = [
                [row["side"], row["name"], *(number(name, row[name]) for name in columns[2:])]
                for row in answer.units
            ]
            lines += ["", text_table([words(name) for name in columns], rows, left=2)]
        return "\n".join(lines)

    __repr__ = __str__

    def _points(self) -> dict[str, float | None]:
        """Each side's total, or None if any of its units has no points."""
        totals: dict[str, float | None] = {}
        for side, role in enumerate(SIDES):
            units = self._case.units(side)
            priced = [unit.points * unit.count for unit in units if unit.points is not None]
            totals[role] = sum(priced) if units and len(priced) == len(units) else None
        return totals


def run(
    scenario: Source, *, out: Destination | None = None, **options: Unpack[RunOptions]
) -> Result:
    """The odds of one scenario, ignoring its `sweep`. `out` is a folder to save them in."""
    loaded, chosen = load(scenario), Options.of(**options)
    case, folder = chosen.applied_to(loaded.case), output_folder(out)
    result = Result(loaded, case, evaluate([case], chosen)[0])
    if folder:
        from sim.report.figures import save_png

        write_text(folder / "result.json", json.dumps(result.to_dict(), indent=2) + "\n")
        save_png(result.plot(), folder / "odds.png")
    return result
