"""The odds of one case, from a tally or from an exact table."""

from math import nan
from typing import Any, NamedTuple

from sim.files.cases import Case
from sim.files.checking import RATES
from sim.study.intervals import Estimate, mean, rate
from sim.study.tally import RESULT, Tally

EXACT, MONTE_CARLO, FAILED = "exact", "monte_carlo", "failed"
_ENOUGH_UNUSUAL_VALUES = 100


class Answer(NamedTuple):
    method: str
    metrics: dict[str, Estimate]
    distributions: dict[str, dict[int, float]]
    units: tuple[dict[str, Any], ...] = ()
    warnings: tuple[str, ...] = ()  # about the method; the case has its own
    tally: Tally | None = None

    @property
    def trials(self) -> int | None:
        return self.tally.trials if self.tally else None


def failed_answer(case: Case) -> Answer:
    unknown = Estimate.exactly(nan)
    return Answer(FAILED, dict.fromkeys((*RATES, *case.mode.metrics), unknown), {})


def sampled_answer(case: Case, tally: Tally) -> Answer:
    mode, trials, results = case.mode, tally.trials, tally.counts[RESULT]
    metrics = {
        "win_rate": rate(results[1], trials),
        "loss_rate": rate(results[-1], trials),
        "draw_rate": rate(results[0], trials),
        "score": rate(results[1] + results[0] / 2, trials),
    }
    shaky = []
    for name in mode.metrics:
        counts = tally.counts[name]
        metrics[name] = rate(counts[1], trials) if name in tally.rates else mean(counts)
        unusual = trials - max(counts.values())
        varies = unusual or name == mode.headline or trials < _ENOUGH_UNUSUAL_VALUES
        if name not in tally.rates and unusual < _ENOUGH_UNUSUAL_VALUES and varies:
            shaky.append(name)
    distributions = {
        name: {
            value: count / trials
            for value, count in sorted(tally.counts[name].items())
            if value or name not in mode.zero_means_never
        }
        for name in mode.distributions
    }
    units = tuple(
        {"side": side, "name": name, **{column: total / trials for column, total in sums.items()}}
        for (side, name), sums in tally.units.items()
    )
    warning = (
        f"The interval of {', '.join(shaky)} may be too narrow: fewer than "
        f"{_ENOUGH_UNUSUAL_VALUES} trials differ from the commonest value. Run more trials."
    )
    return Answer(MONTE_CARLO, metrics, distributions, units, (warning,) if shaky else (), tally)
