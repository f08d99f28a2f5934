"""Random cards and decks, against an independent enumeration."""

from random import Random

import pytest

import sim
from tests.games.swerve.enumeration import odds

RATES = ["win_rate", "loss_rate", "draw_rate"]
TYPES = ["vehicle", "unit", "front_weapon", "rear_weapon", "maneuver", "gear"]
TIMINGS = ["combat", "close_combat", "close_combat_attacker", "close_combat_defender", "main"]


def random_effect(rng):
    return {
        "accuracy": rng.choice([0, 10, 20, 30]),
        "speed": rng.choice([0, 10, 20, 30]),
        "reduce": rng.choice([0, 0, 10]),
        "cost": rng.choice([0, 1, 1, 2]),
    }


def random_card(rng, kind):
    ability = {**random_effect(rng), "timing": rng.choice(TIMINGS)}
    ability["swerve"] = not ability["cost"] or rng.random() < 0.6
    return {
        "type": kind,
        "count": rng.choice([0, 1, 1, 1, 2]),
        "accuracy": rng.choice([0, 10, 10]),
        "speed": rng.choice([0, 10, 10]),
        "swerved": rng.random() < 0.2,
        "focused": rng.random() < 0.3,
        "combatant": rng.random() < 0.85,
        "ability": ability if rng.random() < 0.4 else None,
    }


def random_tactic(rng, most):
    return {
        **random_effect(rng),
        "count": rng.randint(1, most),
        "role": rng.choice([None] * 6 + ["attacker", "defender"]),
        "needs": rng.choice([None] * 6 + ["vehicle", "unit"]),
    }


def random_side(rng, policies):
    return {
        "policy": rng.choice(policies),
        "start": rng.choice([0, 10]),
        "power": rng.randint(1, 4),
        "cards": [random_card(rng, kind) for kind in ["vehicle", *rng.choices(TYPES, k=2)]],
        "hand": [random_tactic(rng, 1) for _ in range(rng.randint(0, 1))],
        "deck": [random_tactic(rng, 3) for _ in range(3)],
        **({"draw": rng.choice([1, 20])} if rng.random() < 0.2 else {}),
    }


def random_scenario(seed, mode, policies):
    """The first that could go either way: a foregone conclusion would test little."""
    rng = Random(seed)
    while True:
        scenario = {
            "game": "swerve",
            "mode": mode,
            "attacker": random_side(rng, policies),
            "defender": random_side(rng, policies),
            "rules": {
                "tie": rng.choice(["draw", "attacker", "defender"]),
                "hand_size": rng.randint(2, 3),
                "draw_per_turn": 1,
                "tactic_limit": rng.choice([None, None, 1, 2]),
            },
        }
        if mode == "series":
            scenario["situation"] = {"turns": 2, "combats_per_turn": rng.randint(1, 3)}
        if len(expected := odds(scenario)) > 1:
            return scenario, expected


# Plans of equal gain may tempt a thrifty opponent differently, so those two are not paired.
@pytest.mark.parametrize("policies", [["all_in", "thrifty"], ["all_in", "optimal", "optimal"]])
@pytest.mark.parametrize("seed", range(30))
def test_a_combat_is_exact(seed, policies):
    scenario, expected = random_scenario(seed, "combat", policies)
    found = sim.run(scenario, method="exact").metrics
    assert [found[name].value for name in RATES] == pytest.approx(
        [expected[name] for name in RATES], abs=1e-9
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_series_is_within_sampling_error(seed):
    scenario, expected = random_scenario(seed, "series", ["all_in", "thrifty", "thrifty"])
    found = sim.run(scenario).metrics
    for name in RATES:
        assert found[name].value == pytest.approx(expected[name], abs=2.2 * found[name].half_width)
