"""The gate's arithmetic. docs/background/baseline-gate.md gives the reasons."""

from math import ceil, hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

from sim.study.intervals import Estimate, rate

FALSE_ALARMS = 0.01  # of checks in which nothing moved, however many baselines they hold
POWER = 0.9
RECORDING_RATIO = 4  # trials recorded for each trial of a check
ROUNDING = 1e-9  # exact results this close are equal
_WIDEST_RATE_SPREAD = 0.5

_z = NormalDist().inv_cdf


class Reading(NamedTuple):
    """One metric of one run. An exact one has no `trials`; a sampled mean has a `spread`."""

    value: float
    trials: int | None = None
    spread: float | None = None  # the standard deviation of a trial

    def interval(self, alpha: float) -> Estimate:
        from scipy.special import stdtrit

        if self.trials is None:
            return Estimate.exactly(self.value)
        if self.spread is None:
            return rate(round(2 * self.value * self.trials) / 2, self.trials, alpha)
        # Trials that all agree prove less than they seem to: allow for one that differs by 1.
        error = max(self.spread, self.trials**-0.5) / sqrt(self.trials)
        reach = float(stdtrit(max(self.trials - 1, 1), 1 - alpha / 2)) * error
        return Estimate(self.value, self.value - reach, self.value + reach)


def alpha_for(comparisons: int) -> float:
    """Each sampled comparison's share of the false alarms."""
    return FALSE_ALARMS / max(comparisons, 1)


def scale_of(recorded: float) -> float:
    """What tolerance and shift are fractions of: 1 for a rate, and a mean's own size above 1."""
    return max(abs(recorded), 1)


def difference(before: Reading, after: Reading, alpha: float) -> Estimate:
    """Newcombe's interval for `after` less `before`."""
    if before.spread is not None and after.spread is not None:
        # A run that misses a rare big hit has both a low mean and too small a spread.
        wider = max(before.spread, after.spread)
        before, after = before._replace(spread=wider), after._replace(spread=wider)
    old, new = before.interval(alpha), after.interval(alpha)
    change = new.value - old.value
    return Estimate(
        change,
        change - hypot(new.value - new.low, old.high - old.value),
        change + hypot(new.high - new.value, old.value - old.low),
    )


def lies_outside(estimate: Estimate, low: float, high: float) -> bool:
    return estimate.low > high + ROUNDING or estimate.high < low - ROUNDING


def trials_to_catch(margin: float, alpha: float, reading: Reading | None = None) -> int:
    """The trials of a check that catches a shift of `margin` beyond the tolerance.

    That is in any rate, or in the mean that `reading` is an estimate of.
    """
    noise = _noise(reading) if reading else _WIDEST_RATE_SPREAD
    return ceil((_errors_apart(alpha) * noise / margin) ** 2 * (1 + 1 / RECORDING_RATIO))


def catchable_shift(before: Reading, after: Reading, tolerance: float, alpha: float) -> float:
    """The smallest shift that comparing these two catches with the chance `POWER`."""
    sampled = [(reading, reading.trials) for reading in (before, after) if reading.trials]
    noise = max((_noise(reading._replace(value=before.value)) for reading, _ in sampled), default=0)
    return tolerance + _errors_apart(alpha) * noise * sqrt(sum(1 / n for _, n in sampled))


def _noise(reading: Reading) -> float:
    if reading.spread is None:
        return _WIDEST_RATE_SPREAD
    return reading.spread / scale_of(reading.value)


def _errors_apart(alpha: float) -> float:
    return _z(1 - alpha / 2) + _z(POWER)
