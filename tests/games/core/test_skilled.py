"""What `skilled` does that older policies do not. experiments/play/grid.py judges its strength."""

import pytest

import sim
from sim.engine.battle.weights import KNOBS
from tests.games.core.forces import GAMES, UNITS, battle, logs_together

BARE = {"width": 12, "height": 12, "terrain": []}


def operative(name, *weapons, **fields):
    return {"name": name, "move": 0, "save": 4, "wounds": 12, "weapons": list(weapons), **fields}


def gun(damage="3/4", *rules, hit=3):
    return {"type": "ranged", "attacks": 4, "hit": hit, "damage": damage, "rules": list(rules)}


def skirmish(attackers, defenders, policy="skilled", **changes):
    """On a small, bare table, where the defender only stands and shoots."""
    usual = {"situation.map": BARE, "situation.mission": "kill", "situation.first": "attacker"}
    sides = {"attacker.policy": policy, "defender.policy": "hold"}
    return battle("killteam", attackers, defenders, **usual | sides | changes)


def deeds(scenario, event, trials=20):
    """By trial: the attacker's events of one kind."""
    (logs,) = logs_together([scenario], trials)
    return [[e for e in log if e["event"] == event and e["side"] == "attacker"] for log in logs]


@pytest.mark.parametrize(
    ("game", "mission"), [*zip(GAMES, ["secure", "secure", "kill"], strict=True)]
)
def test_a_lane_plays_alike_whatever_weights_share_its_batch(game, mission):
    units = UNITS[game]
    every_knob = {"weights": {name: knob.step * 2 for name, knob in KNOBS.items() if knob.step}}
    cells = [
        ("skilled", "objective", units[:2], units[2:4]),
        ("cautious", "skilled", units[3:6], units[:1]),
        (every_knob, "aggressive", units[4:], units[:3]),
    ]
    scenarios = [
        battle(game, *forces).set(
            {"attacker.policy": ours, "defender.policy": theirs, "situation.mission": mission}
        )
        for ours, theirs, *forces in cells
    ]
    for scenario, logs in zip(scenarios, logs_together(scenarios, 3), strict=True):
        assert [logs] == logs_together([scenario], 3)


def test_it_shoots_the_stronger_of_two_equally_easy_targets_whatever_their_points():
    def first_targets(policy):
        enemies = [
            operative("Conscript", gun("1/1", hit=5), points=90),
            operative("Champion", gun("5/6"), points=1),
        ]
        shots = deeds(skirmish([operative("Rifleman", gun())], enemies, policy), "shoot")
        return {trial[0]["target"] for trial in shots}

    assert first_targets("objective") == {"Conscript"}
    assert first_targets("skilled") == {"Champion"}


def test_it_activates_the_unit_with_a_shot_before_the_enemy_can_act():
    team = [operative("Porter", count=3), operative("Rifleman", gun())]
    activations = deeds(skirmish(team, [operative("Enemy", gun())]), "activate")
    assert {trial[0]["unit"] for trial in activations} == {"Rifleman"}


def test_it_does_not_conceal_where_that_hides_nothing():
    def orders(policy):
        enemies = [operative("Enemy", gun(), count=3)]
        scenario = skirmish([operative("Porter", wounds=200)], enemies, policy)
        return {event["order"] for trial in deeds(scenario, "activate") for event in trial}

    assert orders("objective") == {"conceal"}
    assert orders("skilled") == {"engage"}


def test_a_swordsman_crosses_the_table_and_draws_his_sword():
    sword = {"type": "melee", "attacks": 5, "hit": 3, "damage": "4/6"}
    swordsman = operative("Swordsman", sword, gun("1/2", "Range 8"), move=6)
    scenario = skirmish([swordsman], [operative("Enemy", gun("1/2"))], **{"situation.map": "ruins"})
    assert sum(map(bool, deeds(scenario, "fight"))) >= 16


@pytest.mark.parametrize(("policy", "choices"), [("skilled", "optimal"), ("objective", "fixed")])
def test_it_takes_optional_dice_rules_at_their_best(policy, choices):
    """With Relentless and a far better crit, it pays to re-roll normal hits too."""
    shooter = operative("Shooter", gun("1/9", "Relentless", hit=2))
    target = operative("Target", wounds=99)
    sides = {"attacker": {"policy": choices, "units": [shooter]}, "defender": {"units": [target]}}
    exact = sim.run({"game": "killteam", "mode": "shoot", **sides}).metrics["damage"].value
    scenario = skirmish([shooter], [target], policy, **{"rules.turning_points": 1})
    dealt = [trial[0]["damage"] for trial in deeds(scenario, "shoot", 1500)]
    assert sum(dealt) / len(dealt) == pytest.approx(exact, abs=0.6)


@pytest.mark.parametrize("game", GAMES)
def test_it_beats_objective_with_forces_that_it_was_not_fitted_on(game):
    units = UNITS[game][:3]
    scenario = battle(game, units, units, **{"attacker.policy": "skilled"})
    assert sim.run(scenario, trials=1000, workers=1).metrics["score"].low > 0.5
