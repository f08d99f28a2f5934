import pytest

import sim
from tests.balance.planted import brawl, duel


def effects(result, side="attacker"):
    return {(e["feature"], e["step"]): e for e in result.to_dict()["effects"] if e["side"] == side}


def scores(result, side="attacker"):
    return {key: e["difference"]["score"]["value"] for key, e in effects(result, side).items()}


def test_each_step_is_worth_what_was_planted():
    result = sim.sensitivity(duel({"name": "Red", "keywords": ["Rusty"]}))
    assert scores(result) == pytest.approx(
        {
            ("Sharp", "added"): 0.07,
            ("Rusty", "removed"): 0.04,
            ("Shiny", "added"): 0,
            ("fumble", "1 to 0"): 0.03,
            ("fumble", "1 to 2"): -0.03,
            ("bulk", "1 to 0"): 0.02,
            ("bulk", "1 to 2"): -0.02,
            ("power", "10 to 11"): 0.01,
            ("power", "10 to 9"): -0.01,
            ("charm", "0 to 1"): 0,
            ("throw", "none to rock"): 0,
        }
    )
    sizes = result.to_frame()["score"].abs().round(9)
    assert sizes.is_monotonic_decreasing
    assert "Sharp" in result.finding


@pytest.mark.parametrize("side", ["attacker", "defender"])
def test_only_the_planted_vice_is_an_upgrade_that_hurts(side):
    found = effects(sim.sensitivity(duel()), side)
    assert [key for key, effect in found.items() if effect["backfires"]] == [("bulk", "1 to 2")]


def test_a_battle_also_removes_each_unit_and_forbids_each_action():
    result = sim.sensitivity(brawl(), trials=20_000, workers=1)
    found = scores(result)
    # Half the strength gives odds of 1 to 8, and double 8 to 1.
    assert found["one fewer", "removed"] == pytest.approx(1 / 9 - 0.5, abs=0.015)
    assert found["shout", "forbidden"] == pytest.approx(1 / 9 - 0.5, abs=0.015)
    assert effects(result)["trip", "forbidden"]["backfires"]
    assert not effects(result)["shout", "forbidden"]["backfires"]
    assert not effects(result, "defender")


def test_a_step_is_a_change_that_compare_takes():
    scenario = brawl()
    top = sim.sensitivity(scenario, units="blue", trials=500).to_dict()["effects"][0]
    assert top["side"] == "defender"
    assert (
        sim.compare(scenario, top["changes"], trials=500).to_dict()["difference"]
        == top["difference"]
    )


def test_a_shot_by_hand():
    gun = {"name": "Mk. II", "type": "ranged", "attacks": 1, "hit": "4+", "damage": "2/5"}
    scenario = {
        "game": "killteam",
        "mode": "shoot",
        "attacker": {"weapons": [gun]},
        "defender": {"save": "4+", "wounds": 30},
        "rules": {"defence_dice": 0},
    }
    found = effects(sim.sensitivity(scenario))
    damage = {key: effect["difference"]["damage"]["value"] for key, effect in found.items()}
    assert damage["Mk. II hit", "4+ to 3+"] == pytest.approx(2 / 6)
    assert damage["Mk. II damage (crit)", "2/5 to 2/6"] == pytest.approx(1 / 6)
    assert damage["Mk. II Lethal 5+", "added"] == pytest.approx(3 / 6)
    assert found["Mk. II hit", "4+ to 3+"]["upgrade"]


@pytest.mark.parametrize("options", [{"units": "Green"}, {"side": "left"}, {"metric": "fun"}])
def test_bad_input(options):
    with pytest.raises(sim.ScenarioError, match=next(iter(options.values()))):
        sim.sensitivity(duel(), **options)


def test_a_designers_dice_and_a_number_called_rank_are_stepped():
    rules = {
        "unit_stats": {"rank": "number"},
        "weapon_stats": {"damage": "dice"},
        "attack": [
            {"name": "hits", "roll": "attacker.rank d6", "needs": "4+"},
            {"damage": "weapon.damage", "for_each": "hits"},
        ],
    }
    axe = {"name": "d8", "type": "ranged", "range": 5, "damage": "d6"}
    sides = {"attacker": {"rank": 2, "weapons": [axe]}, "defender": {"wounds": 30}}
    found = effects(sim.sensitivity({"game": "custom", "mode": "attack", "rules": rules, **sides}))
    damage = {step: e["difference"]["damage"]["value"] for (_, step), e in found.items()}
    # Two dice make one hit on average, and a d6 averages 3.5.
    dice = {"d6 to d6+1": 1, "d6 to d6-1": -1, "d6 to d8": 1, "d6 to d4": -1}
    moved = {step: change for step, change in damage.items() if abs(change) > 1e-9}
    assert moved == pytest.approx({"2 to 3": 1.75, "2 to 1": -1.75, **dice})
    assert not any(feature.endswith("name") for feature, _ in found)
