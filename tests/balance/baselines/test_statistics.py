from math import hypot

import pytest
from scipy import stats

from experiments import baseline_gate
from sim.balance.baselines.statistics import (
    Reading,
    alpha_for,
    catchable_shift,
    difference,
    lies_outside,
    trials_to_catch,
)
from sim.engine import registry


def test_trials_follow_the_power_formula():
    z = stats.norm.isf(0.01 / 400) + stats.norm.isf(0.1)
    assert z**2 * 1.25 / (4 * 0.02**2) == pytest.approx(22_255, abs=1)
    assert trials_to_catch(0.02, alpha_for(200)) == 22_255


def test_the_catchable_shift_is_the_one_that_the_trials_were_chosen_for():
    before, after = Reading(0.5, 4 * 22_255), Reading(0.5, 22_255)
    assert catchable_shift(before, after, 0.01, alpha_for(200)) == pytest.approx(0.03, abs=1e-6)
    assert catchable_shift(Reading(0.5), Reading(0.4), 0.01, alpha_for(200)) == 0.01


def test_a_difference_of_rates_is_newcombes_interval():
    old = stats.binomtest(2000, 4000).proportion_ci(0.999)
    new = stats.binomtest(560, 1000).proportion_ci(0.999)
    low = 0.06 - hypot(0.56 - new.low, old.high - 0.5)
    high = 0.06 + hypot(new.high - 0.56, 0.5 - old.low)
    found = difference(Reading(0.5, 4000), Reading(0.56, 1000), 0.001)
    assert found == pytest.approx((0.06, low, high))


def test_a_difference_of_means_is_close_to_the_t_interval():
    reach = stats.t.isf(0.0005, 4998) * 3 * (1 / 4000 + 1 / 1000) ** 0.5
    found = difference(Reading(5, 4000, 3), Reading(5.5, 1000, 3), 0.001)
    assert found == pytest.approx((0.5, 0.5 - reach, 0.5 + reach), abs=0.002)


def test_missing_a_rare_big_hit_is_no_alarm():
    # One trial in 1,000 deals 50, and the 1,000 trials of the check happen to hold none.
    found = difference(Reading(0.05, 400_000, 1.58), Reading(0, 1000, 0), 0.002)
    assert not lies_outside(found, 0, 0)


def test_200_baselines_raise_few_false_alarms_and_catch_three_points(monkeypatch):
    monkeypatch.setattr(registry, "_games", dict(registry._games))
    alarms, _ = baseline_gate.experiment(12, baseline_gate.drawn_counts)
    for name, (_, _, real) in baseline_gate.CONDITIONS.items():
        assert alarms[name] >= 8 if real else alarms[name] <= 1, name
