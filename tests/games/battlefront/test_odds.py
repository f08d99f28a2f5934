"""Random forces under random charts, against an independent enumeration."""

from random import Random

import pytest

import sim
from tests.games.battlefront.enumeration import STATUS, Enumeration

RATINGS = ["elite", "veteran", "experienced", "trained", "raw"]
METRICS = ["win_rate", "loss_rate", "draw_rate", "attacker_survivors", "defender_survivors"]


def random_unit(rng, name):
    def bands():
        ranges = rng.sample([1, 2.5, 5, 9, 20], rng.randint(0, 3))
        return [{"range": reach, "modifier": rng.randint(-2, 2)} for reach in ranges]

    return {
        "name": name,
        "class": rng.choice(["troop", "vehicle"]),
        "discipline": rng.choice(RATINGS),
        "status": rng.choice([*STATUS[:3], "good_order"]),
        "move": rng.choice([1.5, 4, 8]),
        "armor": rng.randint(0, 1),
        "close_vs_troop": rng.randint(0, 3),
        "close_vs_vehicle": rng.randint(0, 3),
        "fire_vs_troop": bands(),
        "fire_vs_vehicle": bands(),
    }


def random_rules(rng):
    def row(names, low, high):
        return {name: rng.randint(low, high) for name in names}

    def rising(names, low, high):
        return dict(zip(names, sorted(rng.choices(range(low, high), k=3)), strict=True))

    return {
        "die": rng.choice([6, 8]),
        "tie": rng.choice(["draw", "defender", "reroll"]),
        "discipline": {rating: row(STATUS[:3], -2, 1) for rating in RATINGS},
        "fire_table": {rating: rising(STATUS[1:], 3, 10) for rating in RATINGS},
        "close_combat_table": {"suppressed": rng.randint(1, 3), **row(STATUS[2:], 2, 6)},
        "maneuver_table": rising(["hold", "one_action", "two_actions"], 0, 6),
        "fire_modifiers": row(["soft_cover", "hard_cover", "dug_in"], -2, 0),
        "close_modifiers": row(
            ["soft_cover", "hard_cover", "dug_in", "flank", "outnumbered"], -1, 1
        ),
    }


def random_scenario(seed, mode, most):
    rng = Random(seed)
    attackers = [random_unit(rng, f"A{n}") for n in range(rng.randint(1, most))]
    defenders = [random_unit(rng, f"D{n}") for n in range(rng.randint(1, most - 1))]
    transport = rng.choice(attackers)
    for unit in attackers:
        if unit is not transport and rng.random() < 0.5:
            transport["class"], unit["carried_by"] = "vehicle", transport["name"]
    return {
        "game": "battlefront",
        "mode": mode,
        "attacker": {"units": attackers},
        "defender": {"units": defenders},
        "situation": {
            "cover": rng.choice(["open", "soft", "hard"]),
            "dug_in": rng.random() < 0.4,
            "flank": rng.random() < 0.4,
            "defensive_fire": rng.random() < 0.8,
            "distance": rng.choice([1, 2.5, 5, 9]),
            "turns": 2 if len(attackers) + len(defenders) > 3 else 4,
        },
        "rules": random_rules(rng),
    }


@pytest.mark.parametrize("seed", range(60))
def test_assault_is_exact(seed):
    scenario = random_scenario(seed, "assault", most=4)
    expected, found = Enumeration(scenario).solve(), sim.run(scenario, method="exact").metrics
    for name in METRICS:
        assert found[name].value == pytest.approx(expected[name], abs=1e-9), name


@pytest.mark.parametrize("seed", range(30))
def test_engagement_is_within_sampling_error(seed):
    scenario = random_scenario(seed, "engagement", most=3)
    expected, found = Enumeration(scenario).solve(), sim.run(scenario, trials=16_000).metrics
    for name in METRICS:
        allowed = 2.2 * found[name].half_width + 3e-4
        assert found[name].value == pytest.approx(expected[name], abs=allowed), name
