"""Abilities that settle an order, steer a free move, outlast a fall, or wait for the dice."""

import pytest
import yaml

import sim
from sim.engine import ScenarioError
from tests.games.killteam.packs.skirmishes import hits
from tests.games.killteam.test_battle_rules import (
    APART,
    IN_CONTACT,
    battle,
    certain_dice,  # noqa: F401
    operative,
    weapon,
)
from tests.games.small_tables import area, events, record, table

SHOOT, FIGHT = ["shoot"], ["fight"]
GUN, BLADE = hits("ranged", 1), hits("melee", 1)  # one normal success, for 3
SLAYER = weapon("ranged", "Sure 50", "Seek")


def staged(rule, own=(), theirs=(), board=APART, does=(), replies=(), friends=0, **rules):
    """Hero has the rule, and goes first."""
    heroes = [operative("Hero", *own, abilities=["Rule"]), operative("Friend", count=friends)]
    rules = {"abilities": {"Rule": yaml.safe_load(rule)}, "defence_dice": 0} | rules
    scenario = battle(heroes, [operative("Foe", *theirs)], board, does, replies, **rules)
    scenario["situation"]["first"] = "attacker"
    return scenario


def dealt(scenario, name):
    return record(scenario, name, 16)["damage_dealt"]


def in_each_trial(scenario, kind, field, unit="Hero"):
    found = (events(scenario, kind, trial) for trial in range(12))
    return [[event[field] for event in told if event["unit"] == unit] for told in found]


@pytest.mark.parametrize(("rule", "damage"), [("{}", 0), ("{do: {forbid: hiding}}", 3)])
@pytest.mark.parametrize("first", ["attacker", "defender"])
def test_one_that_cannot_hide_is_shot_in_cover(rule, damage, first):
    board = table(area(0), area(10), area(1, type="light"))
    scenario = staged(rule, (), [hits("ranged", 2)], board, (), SHOOT)
    scenario["situation"]["first"] = first
    assert dealt(scenario, "Foe") == damage * 2


def test_one_that_must_hide_fires_only_a_silent_weapon():
    loud, silent = hits("ranged", 3), hits("ranged", 1, "Silent", name="Dart")
    scenario = staged("{do: {require: hiding}}", [loud, silent], does=SHOOT)
    assert dealt(scenario, "Hero") == 3
    assert in_each_trial(scenario, "activate", "order") == [["conceal"]] * 12


def test_leave_to_shoot_while_hiding_may_be_for_one_weapon():
    allowed = """{allow: shoot, despite: hiding, when: 'weapon named "Dart"'}"""
    guns = [hits("ranged", 3), hits("ranged", 1, name="Dart")]
    scenario = staged(f"{{do: [{{require: hiding}}, {allowed}]}}", guns, does=SHOOT)
    assert dealt(scenario, "Hero") == 3


@pytest.mark.parametrize(
    ("rule", "order"), [("{}", "engage"), ("{do: {allow: charge, despite: hiding}}", "conceal")]
)
def test_one_that_may_charge_while_hiding_does(rule, order):
    scenario = staged(rule, [BLADE], board=table(area(0), area(5)), does=["charge"])
    assert in_each_trial(scenario, "activate", "order") == [[order]] * 12
    assert all(in_each_trial(scenario, "charge", "to"))


@pytest.mark.parametrize(
    ("rule", "damage"), [("{}", 0), ("{do: {allow: shoot, despite: friends in the melee}}", 3)]
)
def test_shooting_at_an_enemy_that_a_friend_is_fighting(rule, damage):
    """Only the far end of the zone is clear of the enemy, so look at the trials that use it."""
    board = table(area(0, width=4), area(4), area(1, width=2, type="heavy"))
    scenario = staged(rule, [hits("ranged", 2, "Seek", "Saturate")], (), board, SHOOT, friends=1)
    starts, shots = (
        in_each_trial(scenario, kind, field)
        for kind, field in (("deploy", "at"), ("shoot", "damage"))
    )
    from_afar = [
        sum(shot) > 0 for start, shot in zip(starts, shots, strict=True) if start[0][0] < 1
    ]
    assert set(from_afar) == {damage > 0}


@pytest.mark.parametrize(
    ("lines", "ends"),
    [
        ("ends: any(enemies within 2 of it)", lambda x: x > 8),
        ("ends: not any(enemies within 2 of it), toward: enemies", lambda x: 6 < x < 8),
        ("toward: markers", lambda x: x < 5),
    ],
)
def test_a_free_move_ends_only_where_it_may(lines, ends):
    rule = f"{{trigger: round starts, do: {{free_action: dash, inches: 3, {lines}}}}}"
    board = table(area(5), area(11), objectives=[[0.5, 0.5]]) | {"height": 4}
    costs = {"dash": 9}
    scenario = staged(rule, [GUN], (), board, ["dash"], mission="secure", action_costs=costs)
    moves = [to[0] for trial in in_each_trial(scenario, "dash", "to") for to in trial]
    assert moves
    assert all(map(ends, moves))


@pytest.mark.parametrize("trigger", ["would fall", "falls"])
def test_a_falling_unit_takes_its_free_action_and_then_is_gone(trigger):
    rule = f"{{trigger: {trigger}, do: [{{remove_token: concealed}}, {{free_action: shoot}}]}}"
    scenario = staged(rule, [hits("ranged", 1, "Seek")], [SLAYER], APART, SHOOT, SHOOT)
    scenario["situation"]["first"] = "defender"
    assert dealt(scenario, "Hero") == 3
    assert record(scenario, "Hero", 4)["survival_rate"] == 0
    assert record(scenario, "Foe", 4)["kills"] == 1
    assert len(events(scenario, "removed")) == 1


def test_a_unit_that_has_just_been_slain_is_not_among_the_enemies():
    rule = "{trigger: kills, do: {score: 10 + count(enemies)}}"
    (scored, *_) = events(staged(rule, [SLAYER], does=SHOOT), "score")
    assert scored["scored"] == [10, 0]


@pytest.mark.parametrize(("arm", "board", "damage"), [(GUN, APART, 3), (BLADE, IN_CONTACT, 5)])
def test_only_while_is_asked_at_each_attack(arm, board, damage):
    change = "{stat: normal_damage, plus: 2, lasts: round, only_while: melee}"
    scenario = staged(f"{{trigger: round starts, do: {change}}}", [arm], (), board, SHOOT + FIGHT)
    assert dealt(scenario, "Hero") == damage


@pytest.mark.parametrize(("kind", "board"), [("ranged", APART), ("melee", IN_CONTACT)])
def test_a_use_that_stopped_nothing_is_kept_for_the_next_attack(kind, board):
    """A critical success for 5, then a normal one for 3, twice. One of those is ignored."""
    rule = (
        "{trigger: is attacked, when: not retaliating, limit: once a battle, spent_if: ignored > 0,"
        " do: {stat: ignored_hits, plus: 1}}"
    )
    critical = weapon(kind, "Crits 1", "Limited 1", damage="3/5", name="First")
    scenario = staged(
        rule,
        (),
        [critical, hits(kind, 1, damage="3/0")],
        board,
        (),
        SHOOT + FIGHT,
        turning_points=3,
    )
    assert dealt(scenario, "Foe") == 5 + 0 + 3
    (row,) = sim.run(scenario, trials=8, workers=1).abilities
    assert row["uses"] == 1


def test_points_that_were_not_needed_are_given_back():
    scenario = staged("{}", (), [weapon("ranged", "Crits 1", damage="1/19")], APART, (), SHOOT)
    scenario["attacker"]["abilities"] = ["Command points", "Ignore a hit"]
    assert [event["held"] for event in events(scenario, "pool")] == [3, 2, 3]


@pytest.mark.parametrize(("critical", "damage"), [(1, 2 + 4), (0, 2 + 5)])
@pytest.mark.parametrize(("kind", "board"), [("ranged", APART), ("melee", IN_CONTACT)])
def test_resilience_may_leave_critical_damage_whole(kind, board, critical, damage):
    changes = f"{{stat: resilience, becomes: 1}}, {{stat: resists_critical, becomes: {critical}}}"
    rule = f"{{do: [{changes}]}}"
    scenario = staged(rule, (), [hits(kind, 1, "Crits 1")], board, (), SHOOT + FIGHT)
    assert dealt(scenario, "Foe") == damage


@pytest.mark.parametrize(
    ("rule", "points"), [("{}", 3 + 1), ("{do: {stat: expendable, becomes: true}}", 0)]
)
def test_the_kill_op_overlooks_the_expendable(rule, points):
    """One of two operatives is three grades of five, rounded."""
    scenario = staged(rule, board=table(area(0, height=2), area(10)), friends=1)
    doom = {"trigger": "round ends", "do": {"remove": True}}
    scenario["rules"]["abilities"]["Rule"]["also"] = [doom]
    assert sim.run(scenario, trials=4, workers=1).metrics["defender_vp"].value == points


def test_skilled_spends_a_unit_that_is_about_to_be_removed():
    """With 1 wound against a fearsome blade, it charges only if it will be lost in any case."""

    def charges(rule):
        scenario = staged(
            rule, [BLADE], [hits("melee", 4)], table(area(0), area(5)), ["charge", "fight"]
        )
        scenario["attacker"]["policy"] = "skilled"
        scenario["attacker"]["units"][0] |= {"wounds": 1, "apl": 3}
        return bool(events(scenario, "charge"))

    assert charges("{trigger: activation ends, do: {remove: true}}")
    assert not charges("{}")


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ("{trigger: activation starts, do: {give_token: concealed}}", "`require` or `forbid`"),
        ("{trigger: round starts, do: {grant: Balanced, when: melee, lasts: round}}", "only_while"),
        ("{do: {grant: Balanced, only_while: melee}}", "without a trigger"),
        ("{trigger: falls, limit: once a round, spent_if: true, do: {heal: 1}}", "`is attacked`"),
        ("{trigger: attacks, limit: once a round, spent_if: true, do: {heal: 1}}", "go unspent"),
        ("{trigger: falls, do: {free_action: dash, toward: it}}", "takes a phrase"),
        ("{trigger: is targeted, who: an enemy, do: {redirect: true, to: unit}}", "target's side"),
    ],
)
def test_what_could_only_do_nothing_is_refused(rule, complaint):
    with pytest.raises(ScenarioError, match=complaint):
        sim.run(staged(rule, [GUN], does=SHOOT), trials=2, workers=1)
