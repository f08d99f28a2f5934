from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import sim
from sim.balance import measuring
from sim.cli.options import changes_from
from tests.balance.planted import brawl, duel, roster

STRONGER = {"attacker.units.Red.power": 15}


def test_an_exact_difference_is_the_planted_one():
    result = sim.compare(duel(), STRONGER)
    assert result.difference["score"] == pytest.approx((0.05, 0.05, 0.05))
    assert result.difference["loss_rate"].value == pytest.approx(-0.05)
    assert "raises the attacker's score by 5.0 percentage points" in result.finding


def test_the_interval_is_the_paired_t_interval_of_the_replayed_trials():
    before, after = duel(), duel().set({"attacker.power": 30})
    wins = [
        [sim.replay(version, trial=n).to_list()[-1]["winner"] == "attacker" for n in range(60)]
        for version in (after, before)
    ]
    expected = stats.ttest_rel(*np.array(wins, float)).confidence_interval()
    result = sim.compare(before, {"attacker.power": 30}, method="monte_carlo", trials=60)
    assert result.difference["score"][1:] == pytest.approx(tuple(expected))
    assert "may be too narrow" in result.warnings[0]


@pytest.mark.parametrize("effort", [{"trials": 2000}, {"precision": 0.007}])
def test_intervals_cover_the_truth_over_many_seeds(effort):
    scenario = duel()
    found = [
        sim.compare(scenario, STRONGER, method="monte_carlo", seed=seed, **effort).difference[
            "score"
        ]
        for seed in range(200)
    ]
    assert 0.91 <= np.mean([low <= 0.05 <= high for _, low, high in found]) <= 0.99
    # Unpaired, 2,000 trials would give 0.031.
    assert max(estimate.half_width for estimate in found) <= effort.get("precision", 0.012)


def test_a_change_lost_in_noise_is_said_to_be():
    scenario = duel(sweep={"situation.bonus": [1, -1]})
    result = sim.compare(scenario, STRONGER, method="monte_carlo", trials=2000)
    assert "cannot be told from noise" in result.finding
    assert not result.to_dict()["clear"]


def test_every_cell_is_reported_with_their_mean():
    data = sim.compare(duel(sweep={"situation.bonus": [1, 3]}), STRONGER).to_dict()
    cells = {c["cell"]["situation.bonus"]: c["difference"]["score"]["value"] for c in data["cells"]}
    assert cells == pytest.approx({1: 0.05, 3: 0.15})
    assert data["difference"]["score"]["value"] == pytest.approx(0.10)


def test_the_mean_of_identical_cells_is_no_surer_than_one_of_them():
    cases = {
        "version": {"cases": {"a": {}, "b": {"situation.edge": 1}, "c": {"situation.edge": 2}}}
    }
    one, three = (
        sim.compare(brawl(**more), STRONGER, workers=1) for more in ({}, {"sweep": cases})
    )
    assert three.difference["score"] == pytest.approx(one.difference["score"])


def test_results_do_not_depend_on_how_trials_are_cut_up(monkeypatch):
    whole = sim.compare(brawl(), STRONGER, trials=40_000, workers=1).to_dict()
    monkeypatch.setattr(measuring, "_LANES_IN_MEMORY", 9000)
    assert sim.compare(brawl(), STRONGER, trials=40_000, workers=1).to_dict() == whole


def test_a_change_that_leaves_the_headline_alone_is_not_called_idle():
    finding = sim.compare("experiments/bench/shot.yaml", {"defender.wounds": 6}).finding
    assert "but raises the win rate" in finding


def test_only_points_changed():
    result = sim.compare(brawl(), {"units.Red.points": 8})
    assert "the forces are the same" in result.finding
    assert "costs" in result.finding
    assert result.difference["score"] == (0, 0, 0)
    assert "Points: attacker 10, defender 12; then attacker 16, defender 12" in str(result)


def test_points_given_for_the_first_time():
    assert "Points: none; then attacker 3." in str(sim.compare(duel(), {"attacker.points": 3}))


def test_a_change_to_the_same_value_is_called_none():
    assert "as they were" in sim.compare(duel(), {"attacker.power": 10}).finding


def test_pairings_come_largest_first():
    entrants = {name: {"unit": name} for name in "AB"}
    scenario = roster("duel", {"A": {}, "B": {}}, entrants=entrants, situation={"edge": 48})
    data = sim.compare(scenario, {"units.A.power": 15}).to_dict()
    found = [
        (p["attacker"], p["defender"], p["difference"]["score"]["value"]) for p in data["pairings"]
    ]
    assert found[:2] == [("B", "A", pytest.approx(-0.05)), ("A", "B", pytest.approx(0.02))]
    assert data["pairing"] == {"attacker": "B", "defender": "A"}


def test_a_conclusion_that_reverses_under_a_policy_is_flagged():
    result = sim.compare(brawl(), STRONGER, each_policy=True, workers=1)
    reversal = {"pairing": None, "rises_under": ["bold"], "falls_under": ["contrary"]}
    assert result.to_dict()["reversals"] == [reversal]
    assert not sim.compare(brawl(), STRONGER, each_policy=["bold"]).to_dict()["reversals"]


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {}, "give a change"),
        ("power=3", {}, "expected a mapping"),
        ({"seed": 4}, {}, "share the seed"),
        ({"attacker.units.Red.powr": 4}, {}, "Did you mean 'power'"),
        (STRONGER, {"metric": "scor"}, "Did you mean 'score'"),
        (STRONGER, {"method": "exact"}, "no exact odds"),
        (STRONGER, {"trials": 1}, "at least 2 trials"),
        (STRONGER, {"precision": 1e-9}, "needs more than"),
        (STRONGER, {"each_policy": "timid"}, "bold"),
        ({"attacker.policy": "contrary"}, {"each_policy": True}, "change of policy"),
    ],
)
def test_bad_input(changes, options, message):
    with pytest.raises(sim.ScenarioError, match=message):
        sim.compare(brawl(), changes, **options)


def test_a_sweep_that_undoes_a_set_or_is_undone_by_the_change_is_flagged():
    swept = duel(sweep={"attacker.power": [8, 12]})
    assert not sim.compare(swept, {"attacker.power": {"add": 1}}).warnings
    assert "After the change" in sim.compare(swept, {"attacker.power": 15}).warnings[0]
    result = sim.compare(swept.set({"attacker.power": 30}), {"defender.power": 11})
    assert result.warnings == ["The sweep overrides the change to attacker.power."]


def test_a_path_adjusted_twice_is_refused_as_the_result_could_name_only_one():
    with pytest.raises(sim.ScenarioError, match="changed twice"):
        sim.compare(duel(), changes_from(["attacker.power={add: 1}"] * 2, "--with", Path("a.yaml")))
