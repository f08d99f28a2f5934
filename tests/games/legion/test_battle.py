from pathlib import Path

import numpy as np
import pytest

import sim
from sim.engine import Batch
from sim.engine.streams import Streams
from sim.study.replays import logs_of

HERE = Path(__file__).parent
BENCH = HERE.parents[2] / "experiments" / "bench" / "legion_battle.yaml"
RIFLE = {"name": "Rifle", "range": "1-3", "dice": {"black": 1}}
SURE = {"red": {"blank": 0, "surge": 0, "crit": 0}}  # a red attack die always hits


def duel(attacker, defender, rules=None, apart=10, **sides):
    """One round in which nobody moves, between units that start this far apart."""
    zones = {
        "attacker": {"x": 0, "y": 0, "width": 2, "height": 4},
        "defender": {"x": apart + 2, "y": 0, "width": 2, "height": 4},
    }
    scenario = {
        "game": "legion",
        "mode": "battle",
        "situation": {"mission": "kill", "map": {"width": 24, "height": 4, "deployment": zones}},
        "rules": {"rounds": 1, **(rules or {})},
    }
    for role, units in (("attacker", attacker), ("defender", defender)):
        units = [
            {"defense": "white", **unit} for unit in (units if isinstance(units, list) else [units])
        ]
        scenario[role] = {"policy": "hold", "units": units, **sides.get(f"{role}s", {})}
    return scenario


def logs(scenario, trials=1):
    return logs_of(sim.load(scenario).case, np.arange(trials))


def events(scenario, kind, trials=1, **fields):
    found = [event for log in logs(scenario, trials) for event in log if event["event"] == kind]
    return [event for event in found if fields.items() <= event.items()]


def near(found, chance, trials):
    return abs(found - chance) < 4 * (chance * (1 - chance) / trials) ** 0.5


@pytest.mark.parametrize("opponent", ["random", "hold"])
def test_objective_play_beats_weak_play(opponent):
    scenario = sim.load(BENCH).set({"defender.policy": opponent})
    assert sim.run(scenario, trials=300, workers=1).metrics["score"].low > 0.9


def test_a_mirror_match_is_even():
    result = sim.run(BENCH, trials=6000, workers=1)
    assert near(result.metrics["score"].value, 0.5, 6000)


def test_a_lane_plays_the_same_whichever_forces_share_its_batch():
    base = sim.load(HERE / "armies.yaml").set({"attacker.policy": "random", "rules.rounds": 3})
    changes = [
        {},
        {"attacker.units.Warden.count": 0, "units.Scouts.count": 0, "units.Brutes.count": 0},
        {"units.Militia.count": 0, "units.Crawler.count": 0, "units.Skimmer.count": 3},
    ]
    cases = [base.set(change).case for change in changes]
    mode = cases[0].mode
    assert len({mode.shape(case.setup) for case in cases}) == 1
    trials, setups = np.tile(np.arange(4), 3), np.repeat(np.arange(3), 4)
    batch = Batch(Streams(cases[0].seed, 0, trials), setups, logged=True)
    mode.play(batch, [case.setup for case in cases])
    for lane in (1, 6, 11):
        alone = logs_of(cases[setups[lane]], trials[[lane]])[0]
        assert batch.log.events[lane] == alone[:-1]


def test_an_attack_in_battle_has_the_odds_of_the_attack_mode():
    shooter = {
        "minis": 5,
        "surge_attack": "hit",
        "keywords": ["Precise 1"],
        "tokens": {"aim": 1},
        "weapons": [RIFLE | {"keywords": ["Critical 1"]}],
    }
    target = {"wounds": 9, "defense": "red", "keywords": ["Armor 1"], "tokens": {"dodge": 1}}
    idle = {"forbid": ["aim", "dodge"]}
    result = sim.run(duel(shooter, target, attackers=idle, defenders=idle), trials=8000).to_dict()
    exact = sim.run({"game": "legion", "mode": "attack", "attacker": shooter, "defender": target})
    dealt = result["units"][0]["damage_dealt"]
    assert dealt == pytest.approx(exact.metrics["damage"].value, abs=0.05)


@pytest.mark.parametrize(("keywords", "chance"), [([], 1 / 3), (["Indomitable"], 2 / 3)])
def test_each_rally_die_removes_a_token_at_its_odds(keywords, chance):
    shaken = {"tokens": {"suppression": 4}, "courage": 9, "keywords": keywords}
    rallies = events(duel(shaken, {}), "rally", 200)
    assert near(np.mean([1 - rally["tokens"] / 4 for rally in rallies]), chance, 800)


def test_a_damaged_vehicle_loses_an_action_two_times_in_three():
    gunner = {
        "rank": "commander",
        "weapons": [RIFLE | {"dice": {"red": 2}, "keywords": ["Pierce 2"]}],
    }
    tank = {"type": "ground_vehicle", "wounds": 9, "resilience": 2}
    lost = events(duel(gunner, tank, {"attack_dice": SURE}), "lose_action", 400, cause="damaged")
    assert near(len(lost) / 400, 2 / 3, 400)


def test_a_guardian_takes_hits_and_pierce_is_one_budget():
    gunner = {
        "rank": "commander",
        "weapons": [RIFLE | {"dice": {"red": 4}, "keywords": ["Pierce 3"]}],
    }
    ward = {"name": "Ward", "wounds": 2}
    guard = {"name": "Guard", "wounds": 99, "keywords": ["Guardian 2"]}
    rules = {"attack_dice": SURE, "defense_dice": {"white": {"blank": 0, "surge": 0}}}
    wounds = events(duel(gunner, [ward, guard], rules, defenders={"forbid": ["dodge"]}), "damage")
    assert {event["unit"]: event["damage"] for event in wounds} == {"Ward": 1, "Guard": 2}


@pytest.mark.parametrize(("edition", "damage"), [("current", 2), ("classic", 4)])
def test_backup_cancels_two_hits_in_the_current_edition(edition, damage):
    gunner = {"weapons": [RIFLE | {"dice": {"red": 4}, "keywords": ["Pierce 4"]}]}
    leader = {"name": "Leader", "rank": "commander", "wounds": 5}
    escort = {"name": "Escort", "wounds": 99}
    rules = {"attack_dice": SURE, "edition": edition}
    scenario = duel(gunner, [leader, escort], rules, apart=14, defenders={"forbid": ["dodge"]})
    assert events(scenario, "damage", unit="Leader")[0]["damage"] == damage


@pytest.mark.parametrize(
    ("lost", "weapons"), [(0, "Launcher, Rifle"), (1, "Launcher, Rifle"), (2, "Rifle")]
)
def test_a_specialist_falls_after_the_ranks_and_before_the_leader(lost, weapons):
    gun = RIFLE | {"dice": {"red": lost}, "keywords": ["Pierce 2"]}
    launcher = {"name": "Launcher", "range": "1-3", "dice": {"red": 3}, "minis": 1}
    squad = {"type": "ground_vehicle", "minis": 3, "weapons": [RIFLE, launcher]}  # never first
    gunner = {"wounds": 50, "weapons": [gun]}
    scenario = duel(gunner, squad, {"attack_dice": SURE}, defenders={"forbid": ["dodge"]})
    assert events(scenario, "attack", side="defender")[0]["weapons"] == weapons


def test_a_big_enough_lead_ends_a_current_game_early():
    scenario = sim.load(BENCH).set({"defender.policy": "hold", "rules.winning_lead": 1})
    assert max(event.get("round", 0) for event in sim.replay(scenario).to_list()) < 5


def test_without_points_kill_goes_to_the_smaller_share_of_wounds_lost():
    def armed(wounds):
        weapon = RIFLE | {"dice": {"red": 1}, "keywords": ["Pierce 1"]}
        return {"wounds": wounds, "courage": "-", "weapons": [weapon]}

    idle = {"forbid": ["dodge"]}
    scenario = duel(armed(5), armed(4), {"attack_dice": SURE}, attackers=idle, defenders=idle)
    assert sim.run(scenario, trials=20).metrics["win_rate"].value == 1


def test_a_keyword_that_needs_facing_gives_a_warning():
    tank = {
        "name": "Tank",
        "keywords": ["Weak Point 1: Rear"],
        "weapons": [RIFLE | {"keywords": ["Fixed: Front"]}],
    }
    warnings = " ".join(sim.run(duel(tank, {}), trials=5).warnings)
    assert "Fixed (Tank)" in warnings
    assert "Weak Point (Tank)" in warnings


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (duel({"defense": None}, {}), "attacker.units.0.defense: this field is required"),
        (duel({}, {}, attackers={"forbid": ["shoot"]}), "forbid"),
        (duel({}, {}, attackers={"command_cards": [{"name": "A", "pips": 1}] * 3}), "room for 2"),
        (
            duel({"actions": [{"name": "A", "free": True, "cost": 2}]}, {}),
            "free action has no cost",
        ),
        (duel({"effects": [{"name": "A", "when": "later"}]}, {}), "when"),
    ],
)
def test_bad_input_names_the_field_and_cause(scenario, words):
    with pytest.raises(sim.ScenarioError, match=words):
        sim.run(scenario)


def test_cards_and_resilience_that_cannot_be_used_are_warnings():
    card = {"name": "Wait", "pips": 1, "orders": 0, "actions": [{"name": "Rest"}]}
    scenario = duel(
        {"type": "ground_vehicle"}, {"resilience": 2}, attackers={"command_cards": [card]}
    )
    warnings = " ".join(sim.run(scenario, trials=1, workers=1).warnings)
    for idle in ("resilience has no effect", "plays no command cards", "Wait orders no unit"):
        assert idle in warnings
