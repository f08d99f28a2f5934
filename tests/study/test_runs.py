import tracemalloc

import numpy as np
import pytest

import sim
from sim.engine.streams import BLOCK
from sim.study import sampling

# Hitting on 4 or less against 3 or less: 4/6 * 3/6 to win, and 2/6 * 3/6 to lose.
SKILLED = {"attacker": {"skill": 4}}
ODDS = {"win_rate": 1 / 3, "loss_rate": 1 / 6, "draw_rate": 1 / 2, "score": 7 / 12, "hits": 2 / 3}


def test_exact_odds_are_their_own_interval(desk):
    result = sim.run(desk.scenario("toss", **SKILLED))
    assert result.method == "exact"
    for name, value in ODDS.items():
        assert result.metrics[name] == pytest.approx((value,) * 3, abs=1e-15)
    assert result.distributions["hits"] == pytest.approx({0: 1 / 3, 1: 2 / 3})


def test_sampling_counts_the_trials_that_replays_tell(desk):
    scenario = sim.load(desk.scenario("race"))
    logs = [sim.replay(scenario, trial=trial, seed=9).to_list() for trial in range(50)]
    hits = sum(event.get("side") == "attacker" for log in logs for event in log)
    data = sim.run(scenario, trials=50, seed=9).to_dict()
    assert data["metrics"]["win_rate"]["value"] == np.mean(
        [log[-1]["winner"] == "attacker" for log in logs]
    )
    assert data["metrics"]["hits"]["value"] == data["units"][0]["kills"] == hits / 50
    assert "may be too narrow" in data["warnings"][0]


@pytest.mark.parametrize(
    ("mode", "metric", "precision"), [("toss", "score", 0.03), ("aim", "hits", 0.008)]
)
def test_a_precision_is_reached_and_its_interval_covers_the_truth(desk, mode, metric, precision):
    seeds = {"seed": range(400)}
    table = sim.sweep(
        desk.scenario(mode, **SKILLED), seeds, method="monte_carlo", precision=precision
    )
    low, high = table[f"{metric}_low"], table[f"{metric}_high"]
    assert ((high - low) / 2).between(precision * 0.85, precision).all()
    # At a true 95%, fewer than 365 of 400 comes up less than once in a thousand.
    assert ((low <= ODDS[metric]) & (ODDS[metric] <= high)).sum() >= 365


@pytest.mark.parametrize("mode", ["toss", "aim"])
@pytest.mark.parametrize("precision", [1e-7, 1e-300])
def test_an_impossible_precision_is_refused(desk, mode, precision):
    with pytest.raises(sim.ScenarioError, match="precision: that needs over"):
        sim.run(desk.scenario(mode), method="monte_carlo", precision=precision)


def test_auto_samples_what_is_too_big_to_solve_and_says_so(desk):
    desk.trap("overflow", 4)
    result = sim.run(desk.scenario("toss", **SKILLED))
    assert result.method == "monte_carlo"
    assert result.warnings == ["Sampled, not exact: too many states."]
    assert result.metrics["score"].value == pytest.approx(ODDS["score"], abs=0.02)
    assert list(sim.sweep(desk.scenario("toss")).method) == ["exact"] * 3 + ["monte_carlo"]
    with pytest.raises(sim.ScenarioError, match="method: too many states"):
        sim.run(desk.scenario("toss", **SKILLED), method="exact")


def test_a_plug_ins_own_error_reaches_its_author(desk):
    desk.trap("raise", 3)
    with pytest.raises(ZeroDivisionError):
        sim.run(desk.scenario("race"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "exact"}, "`race` has no exact odds"),
        ({"method": "montecarl"}, "Did you mean 'monte_carlo'"),
        ({"trials": 0}, "trials"),
        ({"trials": 10, "precision": 0.1}, "not both"),
        ({"workers": 0}, "workers"),
        ({"scheduler": " "}, "scheduler"),
        ({"trails": 5}, "Did you mean 'trials'"),
    ],
)
def test_bad_options_are_refused(desk, options, message):
    with pytest.raises(sim.ScenarioError, match=message):
        sim.run(desk.scenario("race"), **options)


def test_memory_is_flat_in_trials(desk, monkeypatch):
    monkeypatch.setattr(sampling, "_SPANS_AT_ONCE", 16)
    scenario = sim.load(desk.scenario("toss"))

    def peak(blocks):
        tracemalloc.start()
        result = sim.run(scenario, method="monte_carlo", trials=blocks * BLOCK, workers=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert result.to_dict()["trials"] == blocks * BLOCK
        return most

    peak(1)
    assert peak(400) < 1.2 * peak(40)
