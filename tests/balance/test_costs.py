import numpy as np
import pytest

import sim
from sim.balance import arena, forces, pricing
from sim.report import costs_summary
from tests.balance.planted import roster

UNITS = {"One": {"power": 10}, "Two": {"power": 20}, "Odd": {"power": 37}}


@pytest.fixture(autouse=True)
def _small_fits(monkeypatch):
    monkeypatch.setattr(pricing, "_MATCHUPS_PER_UNIT", 80)
    monkeypatch.setattr(pricing, "_FEWEST_MATCHUPS", 240)
    monkeypatch.setattr(forces, "_POOL", 600)


def costs(units=UNITS, mode="brawl", scenario=None, trials=30_000, **settings):
    return sim.costs(
        roster(mode, units, costs=settings, **scenario or {}), trials=trials, workers=1
    )


def test_a_unit_worth_two_of_another_costs_double():
    result = costs(anchor={"One": 10})
    assert result.costs == {"One": 10, "Two": 20, "Odd": pytest.approx(37, abs=1)}
    data = result.to_dict()
    assert data["steepness"] == pytest.approx(3, rel=0.1)
    assert data["fairness"]["fitted"]["pairs"] >= 100
    assert result.fairness["fitted"].value < 0.02 < 0.07 < result.fairness["head_count"].value


def test_intervals_cover_the_truth_over_many_seeds(monkeypatch):
    monkeypatch.setattr(arena, "PAIRS_CHECKED", 2)
    scenario = roster("brawl", UNITS, costs={"anchor": {"One": 10}})
    fits = [sim.costs(scenario, trials=2000, seed=seed).to_dict()["fitted"] for seed in range(25)]
    covered = [
        fit[name]["low"] <= UNITS[name]["power"] <= fit[name]["high"]
        for fit in fits
        for name in ("Two", "Odd")
    ]
    assert np.mean(covered) >= 0.86
    assert max(fit["Two"]["high"] - fit["Two"]["low"] for fit in fits) < 8


def test_a_roster_too_large_for_one_batch_is_priced_on_one_scale(monkeypatch):
    monkeypatch.setattr(pricing, "_MATCHUPS_PER_UNIT", 25)
    powers = {f"Unit {power}": power for power in range(10, 50)}
    units = {name: {"power": power} for name, power in powers.items()}
    assert costs(units, anchor={"Unit 30": 30}).costs == pytest.approx(powers, abs=2)


def test_the_current_total_is_kept_and_tried_too():
    result = costs({name: {**unit, "points": 45} for name, unit in UNITS.items()})
    assert sum(result.costs.values()) == 135
    assert result.fairness["current"].value > 0.07
    assert "Most underpriced: Odd" in str(result)
    assert "Most overpriced: One" in str(result)
    assert list(result.to_frame()["current"]) == [45] * 3


def test_without_points_the_median_unit_costs_100():
    assert costs().costs["Two"] == 100


def test_a_small_anchor_is_not_rounded_away():
    assert costs(anchor={"One": 1}).costs == {
        "One": 1,
        "Two": 2,
        "Odd": pytest.approx(3.7, abs=0.11),
    }


def test_precision_is_a_share_of_each_cost():
    scenario = roster("brawl", UNITS, costs={"anchor": {"Two": 20}})
    odd = sim.costs(scenario, precision=0.015, workers=1).to_dict()["fitted"]["Odd"]
    assert 0.008 < (odd["high"] - odd["low"]) / 2 / odd["value"] <= 0.0151


def test_cells_and_their_mean():
    data = costs(anchor={"One": 10}, scenario={"sweep": {"units.Two.power": [12, 20]}}).to_dict()
    assert [cell["costs"]["Two"] for cell in data["cells"]] == [12, 20]
    assert data["costs"]["Two"] == 16


def test_a_sweep_that_costs_never_reads_is_not_repeated():
    more = {"attacker": {"units": [{"unit": "One"}]}, "sweep": {"attacker.units.One.count": [1, 2]}}
    result = costs(scenario=more, trials=2000)
    assert not result.to_dict()["cells"]
    assert "changes nothing" in result.warnings[0]


def test_a_duel_is_priced_by_the_games_battle():
    result = costs(mode="duel", units=UNITS, trials=2000)
    assert result.to_dict()["mode"] == "brawl"
    assert "come from `brawl`" in result.warnings[0]


def test_costs_that_mean_little_are_flagged():
    result = sim.costs(roster("brawl", UNITS), policy="contrary", trials=2000)
    assert any("often uneven" in warning for warning in result.warnings)


def test_forces_keep_to_their_limits_and_pairs_to_their_cost():
    limits, prices = forces.Limits(3, 6, np.array([1, 6, 2])), np.array([10, 20, 30])
    pairs = forces.pairs_by_cost(np.random.default_rng(1), limits, prices, 200)
    assert set(pairs.sum(axis=2).ravel()) == {3, 4, 5, 6}
    assert list(pairs.max(axis=(0, 1))[[0, 2]]) == [1, 2]
    assert np.mean(pairs[:, 0] @ prices == pairs[:, 1] @ prices) > 0.8
    assert (pairs[:, 0] != pairs[:, 1]).any(axis=1).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"anchor": {"Won": 10}}, "costs.anchor.Won"),
        ({"max": {"One": 0}}, "cannot be priced"),
        ({"size": {"from": 9, "to": 4}}, "size"),
        ({"size": {"from": 4, "to": 9}, "max": dict.fromkeys(UNITS, 1)}, "no force of 4"),
        ({"size": {"from": 3, "to": 3}, "max": dict.fromkeys(UNITS, 1)}, "no two forces"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(sim.ScenarioError, match=message):
        costs(**settings)


@pytest.mark.parametrize(
    ("units", "message"),
    [(["One"], "two or more"), (["One", "Twoo"], "Did you mean 'Two'"), (["One", "one"], "once")],
)
def test_bad_lists_of_units(units, message):
    with pytest.raises(sim.ScenarioError, match=message):
        sim.costs(roster("brawl", UNITS, costs={"units": units}))


@pytest.mark.parametrize("seat_gap", [0.02, 0.44])
def test_the_finding_says_when_the_seat_decides_battles_that_look_even(seat_gap):
    even = arena.Fairness(np.full(120, 0.5), 100, seat_gap)
    finding = costs_summary._finding(pricing.Prices([], [], 3, 0, {arena.FITTED: even}))
    assert ("who attacks moves the score" in finding) == (seat_gap == 0.44)
