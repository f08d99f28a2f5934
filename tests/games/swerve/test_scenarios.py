"""The manual's example, the policies, the assumption line and bad input."""

import pytest

import sim

EXAMPLE = {
    "game": "swerve",
    "attacker": {
        "policy": "thrifty",
        "cards": [
            {"name": "Vehicle", "type": "vehicle", "swerved": True},
            {"name": "Front Weapon", "type": "front_weapon", "accuracy": 20},
            {
                "name": "Melee Tires",
                "type": "gear",
                "ability": {"timing": "close_combat_attacker", "accuracy": 20},
            },
        ],
        "hand": [{"name": "Line Up the Target", "accuracy": 20}],
    },
    "defender": {
        "start": 30,
        "cards": [
            {"name": "Spent", "type": "unit", "swerved": True, "count": 2},
            {"name": "Unit 3", "type": "unit", "speed": 20},
        ],
    },
}
DECK = [{"name": "Line Up the Target", "accuracy": 20, "count": 4}, {"name": "Other", "count": 16}]


def value(changes, metric="win_rate"):
    return sim.run(sim.load(EXAMPLE).set(changes)).metrics[metric].value


def test_the_manuals_example_ends_60_to_50():
    replay = sim.replay(EXAMPLE)
    steps = [
        (event["event"], event.get("side"), event.get("unit"), event["accuracy"], event["speed"])
        for event in replay.to_list()
        if "accuracy" in event
    ]
    assert steps == [
        ("combat", None, None, 0, 30),
        ("swerve", "attacker", "Front Weapon", 20, 30),
        ("swerve", "defender", "Unit 3", 20, 50),
        ("ability", "attacker", "Melee Tires", 40, 50),
        ("pass", "defender", None, 40, 50),
        ("tactic", "attacker", "Line Up the Target", 60, 50),
        ("pass", "defender", None, 60, 50),
        ("pass", "attacker", None, 60, 50),
        ("combat_result", None, None, 60, 50),
    ]
    assert "60 to 50" in str(replay)
    assert "discards Line Up the Target" in str(replay)


@pytest.mark.parametrize(
    ("drawn", "winner"), [("Other,Other", "defender"), ("Other,Line Up the Target", "attacker")]
)
def test_the_cards_drawn_can_be_scripted(drawn, winner):
    changes = {"attacker.hand": [], "attacker.deck": DECK, "attacker.draw": 2}
    assert sim.replay(sim.load(EXAMPLE).set(changes), dice=drawn).to_list()[-1]["winner"] == winner


@pytest.mark.parametrize(("policy", "total"), [("all_in", 70), ("optimal", 80)])
def test_optimal_weighs_costs(policy, total):
    hand = [{"accuracy": 30, "cost": 2}, {"accuracy": 20, "cost": 1, "count": 2}]
    changes = {"attacker.policy": policy, "attacker.power": 2, "attacker.hand": hand}
    assert value(changes, "total_accuracy") == total


@pytest.mark.parametrize(("policy", "wins"), [("all_in", 0), ("thrifty", 1)])
def test_holding_back_pays_in_a_series(policy, wins):
    attacker = {"policy": policy, "cards": [{"type": "unit", "accuracy": 20, "count": 3}]}
    assert value({"mode": "series", "attacker": attacker, "defender": {"start": 10}}) == wins


def test_optimal_is_refused_in_a_series_with_the_reason():
    with pytest.raises(sim.ScenarioError, match=r"attacker\.policy: .*look ahead"):
        value({"mode": "series", "attacker.policy": "optimal"})


@pytest.mark.parametrize("action", ["swerve", "ability", "tactic"])
def test_a_forbidden_action_costs_its_gain(action):
    assert value({"attacker.forbid": [action]}, "total_accuracy") == 40


def test_copies_are_swerved_in_order():
    scenario = sim.load(EXAMPLE).set({"cards.Unit 3.count": 2, "cards.Unit 3.name": "Bike"})
    events = sim.replay(scenario).to_list()
    swerved = [e["unit"] for e in events if (e["event"], e.get("side")) == ("swerve", "defender")]
    assert swerved == ["Bike 1", "Bike 2"]


@pytest.mark.parametrize("mode", ["combat", "series"])
def test_the_assumption_line_goes_once_the_tie_rule_is_supplied(mode):
    scenario = sim.load(EXAMPLE).set({"mode": mode})
    (line,) = sim.run(scenario).warnings
    assert "Assumed" in line
    assert "rules.tie" in line
    assert sim.run(scenario.set({"rules.tie": "draw"})).warnings == []


@pytest.mark.parametrize(
    "change",
    [
        {"situation.turns": 2},
        {"cards.Unit 3.focused": True},
        {"cards.Melee Tires.combatant": False},
    ],
)
def test_a_field_with_no_effect_is_named(change):
    (line,) = sim.run(sim.load(EXAMPLE).set({"rules.tie": "draw", **change})).warnings
    assert next(iter(change)).rpartition(".")[2] in line


def test_a_free_repeatable_ability_is_refused():
    with pytest.raises(sim.ScenarioError, match=r"Melee Tires\.ability\.cost: .*must cost power"):
        value({"cards.Melee Tires.ability.swerve": False})
