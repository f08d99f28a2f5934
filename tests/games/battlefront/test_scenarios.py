"""The worked example, overrides, assumption lines, transports and bad input."""

import pytest

import sim
from tests.games.battlefront.test_odds import random_scenario

EXAMPLE = {
    "game": "battlefront",
    "attacker": {
        "units": [
            {"name": "A", "card": "US-08"},
            {"name": "B", "card": "US-18", "carried_by": "A"},
            {"name": "C", "card": "US-18", "carried_by": "A"},
        ]
    },
    "defender": {
        "units": [{"name": "X", "card": "GE-44", "discipline": "veteran", "status": "suppressed"}]
    },
    "situation": {"cover_behind": 3},
}


def example(**changes):
    return sim.load(EXAMPLE).set({path.replace("__", "."): v for path, v in changes.items()})


def score(scenario, **options):
    return sim.run(scenario, **options).metrics["score"].value


def test_the_worked_example_is_retold():
    events = sim.replay(EXAMPLE, dice="5,6,4,6,7").to_list()
    assert [event["text"] for event in events if event["event"] != "roll"] == [
        'A moves to within 1" of the position',
        "A declares close combat",
        "A dismounts its passengers: B, C",
        "B declares close combat",
        "C declares close combat",
        "X fires at B: 5 +2 (card) -1 (discipline) = 6, suppressed",
        "B is suppressed",
        "X fights: 6 +1 (card) -1 (discipline) = 6",
        "A fights: 4 +1 (card) = 5",
        "B fights: 6 +2 (card) -1 (discipline) = 7",
        "C fights: 7 +2 (card) = 9",
        "Best attacker 9 against best defender 6: differential +3",
        "The attacker wins the close combat",
        "X is disordered",
        'X retreats 3" to the edge of cover, facing the enemy',
        "B seizes the position, facing X",
        "The attacker wins",
    ]


@pytest.mark.parametrize("cover", [None, 7])
def test_a_retreat_without_near_cover_is_a_full_move(cover):
    events = sim.replay(example(situation__cover_behind=cover), dice=[5, 6, 4, 6, 7]).to_list()
    assert [event["distance"] for event in events if event["event"] == "retreat"] == [4]


def test_a_disordered_attacker_rolls_no_die():
    events = sim.replay(EXAMPLE, dice=[7, 10, 1, 1]).to_list()
    assert [e["unit"] for e in events if e["event"] == "close_combat"] == ["X", "A", "C"]
    assert [e["unit"] for e in events if e["event"] == "removed"] == ["A", "C"]


def test_a_tie_that_can_never_be_broken_is_rolled_once():
    scenario = example(rules={"tie": "reroll", "close_combat_table": {"suppressed": 50}})
    assert sim.replay(scenario, dice=[1, 5, 5, 5, 5]).to_list()[-1]["winner"] is None


def test_braces_in_a_name_stay_text():
    scenario = example(attacker__units__B__name="{0.x}")
    assert "passengers: {0.x}, C" in str(sim.replay(scenario, dice=[5, 6, 4, 6, 7]))


@pytest.mark.parametrize(
    ("path", "plus_one"),
    [
        ("rules.discipline.veteran.suppressed", 0),
        ("rules.fire_table.experienced.disordered", 9),
        ("rules.close_combat_table.suppressed", 2),
        ("rules.die", 11),
        ("attacker.units.C.close_vs_troop", 3),
        ("defender.units.X.fire_vs_troop.0.modifier", 3),
    ],
)
def test_add_starts_from_the_chart_or_the_card(path, plus_one):
    table = sim.sweep(EXAMPLE, {path: [{"add": 1}, plus_one]})
    assert table.score[0] == table.score[1] != pytest.approx(score(EXAMPLE))


def test_a_changed_card_brings_its_own_values():
    changed = example(defender__units__X__card="GE-44-PF")
    assert sim.run(changed).metrics["win_rate"].value == pytest.approx(0.73588)


def test_an_assumption_line_shrinks_to_what_is_still_assumed():
    charts, cards = sim.run(EXAMPLE).warnings
    assert "fire_table," in charts
    assert "`rules`" in charts
    assert "GE-44 (fire_vs_vehicle)" in cards
    partly = example(rules={"fire_table": {"experienced": {"suppressed": 5, "disordered": 8}}})
    assert "fire_table.experienced.knocked_out," in sim.run(partly).warnings[0]
    assert "fire_table" not in sim.run(example(situation__defensive_fire=False)).warnings[0]


@pytest.mark.parametrize("mode", ["assault", "engagement"])
def test_no_line_is_left_once_every_value_is_supplied(mode):
    scenario = random_scenario(1, mode, most=3)
    del scenario["situation"]["distance"], scenario["situation"]["turns"]
    assert sim.replay(scenario).warnings == []


def test_fields_of_an_engagement_are_not_silently_ignored():
    warnings = sim.run(example(situation__turns=3, rules__maneuver_table__hold=2)).warnings
    assert sum("has no effect in `assault`" in warning for warning in warnings) == 2


def dismounts(scenario):
    sure = {"mode": "engagement", "rules.maneuver_table.two_actions": -9}
    events = sim.replay(scenario.set({**sure, "attacker.forbid": ["fire"]})).to_list()
    return {e["unit"]: e["passengers"] for e in events if e["event"] == "dismount"}


def test_copies_of_a_transport_share_out_the_passengers():
    scenario = example(attacker__units__A__count=2, attacker__units__B__count=3)
    assert dismounts(scenario) == {"A 1": ["B 1", "B 3"], "A 2": ["B 2", "C"]}


def test_passengers_walk_when_there_are_no_copies_of_their_transport():
    walkers = [{"name": name, "card": "US-18"} for name in "BC"]
    assert score(example(mode="engagement", attacker__units__A__count=0)) == score(
        example(mode="engagement", attacker__units=walkers)
    )


@pytest.mark.parametrize(
    ("side", "action"),
    [
        *(("attacker", action) for action in ("fire", "move", "dismount", "close_combat")),
        *(("defender", action) for action in ("fire", "defensive_fire")),
    ],
)
def test_a_forbidden_action_never_happens(side, action):
    def happens(scenario):
        events = (e for trial in range(6) for e in sim.replay(scenario, trial=trial).to_list())
        return any((event["event"], event.get("side")) == (action, side) for event in events)

    scenario = example(mode="engagement", situation__cover="hard", situation__dug_in=True)
    assert happens(scenario)
    assert not happens(scenario.set({f"{side}.forbid": [action]}))


def test_unit_rows_add_up_to_the_survivors_and_the_losses():
    # Nobody flees, so every loss is someone's kill.
    result = sim.run(example(mode="engagement", rules__maneuver_table__hold=-9)).to_dict()

    def total(side, column):
        return sum(row[column] for row in result["units"] if row["side"] == side)

    for side, enemy, size in (("attacker", "defender", 3), ("defender", "attacker", 1)):
        survivors = result["metrics"][f"{side}_survivors"]["value"]
        assert total(side, "survival_rate") == pytest.approx(survivors)
        assert total(enemy, "kills") == pytest.approx(size - survivors)
        assert total(enemy, "damage_dealt") > total(enemy, "kills") > 0


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("attacker.units.B.carried_by", "Z", "B.carried_by: this side has no 'Z'"),
        ("attacker.units.B.carried_by", "C", "'C' is not a vehicle"),
        ("attacker.units.A.carried_by", "A", "'A' is a passenger itself"),
        ("attacker.units.C.name", "A", "2 units are called 'A'"),
        ("attacker.units.A.card", "GE-4", "Did you mean 'GE-44'"),
        ("rules.discipline.vetran.suppressed", 0, "Did you mean 'veteran'"),
        ("rules.close_combat_table.suppressed", 0, "at least 1"),
    ],
)
def test_bad_input(path, value, message):
    with pytest.raises(sim.ScenarioError, match=message):
        sim.load(EXAMPLE).set({path: value})


def test_passengers_are_rated_without_their_transport():
    assert sim.matrix(EXAMPLE).to_dict()["entrants"] == ["A", "B", "C", "X"]
