from collections import Counter

import numpy as np
import pytest
from scipy import stats

from sim.dice import RuleError
from sim.study.intervals import mean, rate, trials_for_rate
from sim.study.tally import histogram


@pytest.mark.parametrize("alpha", [0.05, 0.0001])
@pytest.mark.parametrize(("wins", "trials"), [(0, 1), (1, 1), (0, 50), (3, 7), (999, 1000)])
def test_a_rate_has_scipys_exact_interval(wins, trials, alpha):
    expected = stats.binomtest(wins, trials).proportion_ci(1 - alpha, "exact")
    assert rate(wins, trials, alpha) == pytest.approx((wins / trials, *expected), abs=1e-9)


@pytest.mark.parametrize("total", [0.5, 4.5, 9.5])
def test_a_draw_counts_as_half(total):
    low, high = (
        stats.beta.ppf(0.025, total, 11 - total),
        stats.beta.isf(0.025, total + 1, 10 - total),
    )
    assert rate(total, 10) == pytest.approx((total / 10, low, high))


@pytest.mark.parametrize("offset", [0, -7, 10**9])
def test_a_mean_has_scipys_t_interval(offset):
    values = np.random.default_rng(1).integers(0, 12, 40) + offset
    expected = stats.t.interval(0.95, 39, values.mean(), stats.sem(values))
    assert mean(Counter(values.tolist())) == pytest.approx((values.mean(), *expected), rel=1e-12)


@pytest.mark.parametrize("half_width", [0.2, 0.05, 0.01, 0.001])
def test_the_trials_for_a_precision_are_enough_and_not_wasteful(half_width):
    def reach(trials):
        return stats.beta.isf(0.025, trials / 2 + 1, trials / 2) - 0.5

    trials = trials_for_rate(half_width)
    assert reach(trials) <= half_width < reach(trials * 0.9)


@pytest.mark.parametrize(
    "values", [[3, -2, 3, 0], [0, 10**9, 0], [254, 257, 254], [-40, 7, 7], [5], [True, False, True]]
)
def test_a_histogram_counts_each_value(values):
    assert histogram(np.array(values)) == Counter(values)


def test_fractions_cannot_be_tallied():
    with pytest.raises(RuleError, match="whole numbers"):
        histogram(np.array([0.5]))
