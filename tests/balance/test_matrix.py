import numpy as np
import pytest
from scipy.special import expit

import sim
from sim.balance import ratings
from tests.balance.planted import roster

THROWS = {name: {"throw": name} for name in ("rock", "paper", "scissors")}
LADDER = {"Low": {"power": 10}, "Mid": {"power": 12}, "High": {"power": 15}}


@pytest.mark.parametrize("method", ["exact", "monte_carlo"])
def test_rock_paper_scissors(method):
    units = {**THROWS, "pebble": {"throw": "rock", "power": 0}}
    data = sim.matrix(roster("duel", units), method=method).to_dict()
    assert data["entrants"] == list(units)
    assert data["score"][0] == pytest.approx([0.5, 0.2, 0.8, 0.6], abs=0.02)
    assert list(data["nash"].values()) == pytest.approx(
        [1 / 3] * 3 + [0], abs=1e-3 if method == "exact" else 0.02
    )
    assert data["cycles"][0] == ["rock", "scissors", "paper"]
    assert data["dominated"] == {"pebble": ["rock"]}
    assert data["residuals"][0][2] > 0.2


def test_clones_share_their_part_of_the_mix():
    result = sim.matrix(roster("duel", {**THROWS, "stone": {"throw": "rock"}}))
    assert list(result.nash.values()) == pytest.approx([1 / 6, 1 / 3, 1 / 3, 1 / 6], abs=1e-3)
    assert not result.to_dict()["dominated"]


def test_an_uneven_cycle_has_the_mix_worked_out_by_hand():
    advantage = np.array([[0, 0.1, -0.2], [-0.1, 0, 0.3], [0.2, -0.3, 0]])
    assert ratings.nash_mix(advantage, 1e-6) == pytest.approx([3 / 6, 2 / 6, 1 / 6], abs=1e-3)


def test_an_entrant_that_only_a_mix_dominates():
    advantage = np.array([[0, 3, -3, 1], [-3, 0, 3, 1], [3, -3, 0, 1], [-1, -1, -1, 0]]) / 10
    assert ratings.dominated(advantage) == {3: [0, 1, 2]}


def test_a_cycle_of_four_is_found():
    ring = np.roll(np.eye(4), 1, axis=1) / 10
    assert ratings.cycles(ring - ring.T) == [[0, 1, 2, 3]]


def test_planted_ratings_and_seat_are_recovered():
    truth = np.array([0.9, -0.2, -0.7])
    found = ratings.fit_ratings(expit(truth[:, None] - truth + 0.3), 1e6)
    assert found == pytest.approx([*truth, 0.3], abs=1e-5)


def test_first_mover_advantage():
    data = sim.matrix(roster("duel", {"A": {}, "B": {}}, situation={"edge": 8})).to_dict()
    assert data["first_mover_advantage"]["value"] == pytest.approx(0.08)
    assert list(data["ratings"].values()) == pytest.approx([0, 0], abs=1e-3)


def test_rating_intervals_cover_the_truth_over_many_seeds(monkeypatch):
    monkeypatch.setattr("sim.balance.matrices._RESAMPLES", 40)
    logs = 1200 * np.log10([10, 12, 15])  # the odds are the cube of the ratio of powers
    truth, scenario, covered = logs - logs.mean(), roster("brawl", LADDER), []
    for seed in range(40):
        data = sim.matrix(scenario, trials=1000, seed=seed).to_dict()
        found = [*data["rating_intervals"].values(), data["first_mover_advantage"]]
        covered += [r["low"] <= t <= r["high"] for r, t in zip(found, [*truth, 0], strict=True)]
        assert not data["cycles"]
    assert 0.88 <= np.mean(covered) < 1


def test_a_gap_that_cannot_be_measured_is_flagged():
    result = sim.matrix(roster("duel", {"A": {"power": 90}, "B": {}}))
    assert "not the size of the gap" in result.warnings[0]
    assert not sim.matrix(roster("duel", LADDER)).warnings


def test_cells_and_their_mean():
    data = sim.matrix(roster("duel", LADDER, sweep={"situation.bonus": [1, 3]})).to_dict()
    assert [cell["score"][2][0] for cell in data["cells"]] == pytest.approx([0.55, 0.65])
    assert data["score"][2][0] == pytest.approx(0.6)


def test_a_match_up_that_reverses_under_a_policy_is_flagged():
    data = sim.matrix(roster("brawl", LADDER), each_policy=True, trials=3000, workers=1).to_dict()
    expected = {
        "entrant": "Low",
        "opponent": "High",
        "wins_under": ["contrary"],
        "loses_under": ["bold"],
    }
    assert expected in data["reversals"]


def test_a_one_way_attack_gives_damage_and_kill_chance_without_ratings():
    gun = {"type": "ranged", "attacks": 1, "hit": "4+", "damage": "2/5"}
    units = [
        {"name": "Gunner", "save": "4+", "wounds": 5, "weapons": [gun]},
        {"name": "Crate", "save": "4+", "wounds": 2},
    ]
    result = sim.matrix(
        {"game": "killteam", "mode": "shoot", "roster": units, "rules": {"defence_dice": 0}}
    )
    data = result.to_dict()
    assert data["damage"] == [pytest.approx([1.5, 1.5]), [None, None]]
    assert data["kill_chance"][0] == pytest.approx([1 / 6, 1 / 2])
    assert "ratings" not in data
    assert "Crate as the attacker" in result.warnings[0]
    assert len(result.to_frame()) == 2


def test_units_of_one_name_are_told_apart():
    cards = [{"name": "Guard", "title": title} for title in ("Old", "New")]
    assert sim.matrix({"game": "planted", "roster": cards}).entrants == [
        "Guard (Old)",
        "Guard (New)",
    ]


@pytest.mark.parametrize(
    ("units", "message"), [({}, "`entrants` or a"), ({"A": {}}, "two or more")]
)
def test_too_few_entrants(units, message):
    with pytest.raises(sim.ScenarioError, match=message):
        sim.matrix(roster("duel", units))


def test_an_axis_or_a_set_that_the_matrix_never_reads_is_flagged():
    first, *_, last = LADDER
    sides = {"attacker": {"unit": first}, "defender": {"unit": first}}
    sweep = {f"units.{last}.power": [8, 9], "attacker.power": [1, 2]}
    scenario = roster("duel", LADDER, **sides, sweep=sweep).set({"defender.power": 3})
    unread, idle = sim.matrix(scenario).warnings
    assert "defender.power has no effect" in unread
    assert "axis attacker.power changes nothing" in idle


def test_many_cells_are_listed_down_the_page():
    told = str(sim.matrix(roster("duel", LADDER, sweep={"situation.bonus": [1, 2, 3, 4]})))
    assert sum(line.startswith("situation.bonus = ") for line in told.splitlines()) == 4


def test_each_entrants_total_points_are_shown():
    entrants = {"Few": {"units": [{"points": 7, "count": 2}]}, "Free": {"units": [{"power": 5}]}}
    result = sim.matrix({"game": "planted", "mode": "brawl", "entrants": entrants}, trials=100)
    assert result.to_dict()["points"] == {"Few": 14, "Free": None}
    assert "Points: Few 14." in str(result)


@pytest.mark.parametrize(("axis", "maps"), [("units.Low.power", 2), ("attacker.power", 0)])
def test_cells_get_maps_of_their_own_only_if_they_differ(axis, maps, tmp_path):
    sides = {"attacker": {"unit": "Low"}, "defender": {"unit": "Low"}}
    sim.matrix(roster("duel", LADDER, **sides, sweep={axis: [8, 9]}), out=tmp_path)
    assert len(list(tmp_path.glob("score-*.png"))) == maps
