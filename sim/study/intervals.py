"""Confidence intervals. docs/background/statistics.md gives the reasons for each method."""

from collections.abc import Mapping
from math import ceil, sqrt
from typing import Any, NamedTuple

import numpy as np

ALPHA = 0.05


class Estimate(NamedTuple):
    """A value and its 95% interval. An exact value is its own `low` and `high`."""

    value: float
    low: float
    high: float

    @classmethod
    def exactly(cls, value: float) -> "Estimate":
        return cls(value, value, value)

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2


def clopper_pearson(total: Any, trials: Any, alpha: float = ALPHA) -> tuple[Any, Any]:
    """The bounds of a rate or score, for numbers or arrays. A draw adds a half to `total`."""
    from scipy.special import betaincinv

    low = np.where(total > 0, betaincinv(np.maximum(total, 0.5), trials - total + 1, alpha / 2), 0)
    misses = np.maximum(trials - total, 0.5)
    return low, np.where(total < trials, betaincinv(total + 1, misses, 1 - alpha / 2), 1)


def rate(total: float, trials: int, alpha: float = ALPHA) -> Estimate:
    low, high = clopper_pearson(total, trials, alpha)
    return Estimate(total / trials, float(low), float(high))


def mean(counts: Mapping[int, int], alpha: float = ALPHA) -> Estimate:
    """Student's t interval, from how often each value came up. One trial gives no width."""
    from scipy.special import stdtrit

    trials = sum(counts.values())
    total = sum(value * count for value, count in counts.items())
    if trials < 2:
        return Estimate.exactly(total / trials)
    squares = sum(value * value * count for value, count in counts.items())
    error = sqrt((squares * trials - total * total) / (trials - 1)) / trials
    reach = float(stdtrit(trials - 1, 1 - alpha / 2)) * error
    return Estimate(total / trials, total / trials - reach, total / trials + reach)


def trials_for_rate(half_width: float) -> int:
    """Enough trials that a rate's interval is this narrow, whatever the rate proves to be."""
    trials = ceil((0.98 / half_width) ** 2)
    while rate(trials / 2, trials).half_width > half_width:
        trials = ceil(trials * 1.005)
    return trials
