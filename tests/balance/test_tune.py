import numpy as np
import pytest

import sim
from sim.report.tune_summary import tune_summary
from tests.balance.planted import brawl, duel

POWER, CHARM = "attacker.units.Red.power", "attacker.units.Red.charm"


@pytest.mark.parametrize("between", [(0, 40), (40, 0), (0, 1000), ("0", "23")])
def test_the_planted_value_is_found(between):
    result = sim.tune(duel(defender={"power": 23}), vary=POWER, between=between)
    assert (result.value, result.in_reach) == (23, True)
    assert result.metrics["score"].value == pytest.approx(0.5)


def test_the_values_on_either_side_are_confirmed_on_a_fresh_seed():
    scenario = brawl(other=13)
    data = sim.tune(scenario, POWER, (5, 20), seed=3).to_dict()
    assert data["value"] == 13
    assert [neighbour["value"] for neighbour in data["neighbours"]] == [12, 14]
    assert data["fresh_seed"] != 3
    again = sim.run(scenario.set({POWER: 13}), seed=data["fresh_seed"])
    assert data["metrics"] == again.to_dict()["metrics"]


def test_a_falling_metric_and_another_target():
    result = sim.tune(duel(), "defender.power", (0, 40), metric="loss_rate", target=0.624)
    assert result.value == 22
    assert "between two steps" in str(result)
    assert sim.tune(duel(), "defender.power", (0, 40), target=0.3).value == 30


def test_a_target_out_of_reach_is_said_to_be():
    result = sim.tune(duel(), POWER, (0, 15), target=0.9)
    assert (result.value, result.in_reach) == (15, False)
    assert "out of reach" in result.finding


def test_a_field_with_no_effect_is_said_to_have_none():
    assert "makes no difference" in str(sim.tune(duel(), "attacker.charm", (0, 5), target=0.6))


def test_the_interval_of_a_fraction_covers_the_truth_over_many_seeds():
    scenario = brawl(other=13).set({"defender.units.Blue.charm": 0.4})
    found = [
        sim.tune(scenario, CHARM, (0, 8), trials=2000, seed=seed).to_dict()["value_interval"]
        for seed in range(50)
    ]
    assert np.mean([one["low"] <= 3.4 <= one["high"] for one in found]) >= 0.88
    assert max(one["high"] - one["low"] for one in found) < 1


def test_a_step_keeps_to_round_values():
    assert sim.tune(brawl(other=13), CHARM, (0, 8), step=0.5).value == 3


def test_precision_applies_to_the_tuned_metric():
    result = sim.tune(brawl(), POWER, (9, 11), metric="win_rate", precision=0.005)
    assert result.metrics["win_rate"].half_width <= 0.005


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"between": (3, 3)}, "two different numbers"),
        ({"between": ("a", 3)}, "two different numbers"),
        ({"between": (-4, 3)}, "at least 0"),
        ({"target": 50}, "from 0 to 1"),
        ({"step": 0}, "more than 0"),
        ({"vary": "attacker.pwer"}, "Did you mean 'power'"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(sim.ScenarioError, match=message):
        sim.tune(duel(), **{"vary": POWER, "between": (0, 9), **options})


def test_a_one_way_attack_needs_a_target():
    with pytest.raises(sim.ScenarioError, match="--target"):
        sim.tune("experiments/bench/shot.yaml", "attacker.weapons.0.attacks", (1, 6))


def test_bounds_may_be_an_array():
    assert sim.tune(duel(), "attacker.power", np.array([4, 14])).value == 10


def test_a_target_that_the_fresh_seed_misses_is_flagged():
    done = sim.tune(duel(), "attacker.power", (4, 14), method="monte_carlo", trials=20_000)._done
    assert "does not confirm" not in " ".join(tune_summary(done).notes)
    assert "does not confirm" in " ".join(tune_summary(done._replace(target=0.54)).notes)
