"""Each figure is worked out by hand. Nobody rolls defence dice unless a case says so."""

from functools import partial

import pytest

import sim
from tests.games.killteam.packs.skirmishes import (
    CHEAP,
    NEAR,
    OBSCURED,
    ONE_DIE,
    assert_imports_whole,
    assert_mean,
    at_the_start,
    die,
    foe,
    hero,
    hits,
    plain,
    skilled,
    skirmish,
    told,
)
from tests.games.killteam.test_battle_rules import APART, IN_CONTACT, certain_dice, weapon  # noqa: F401
from tests.games.small_tables import area, events, table

play = partial(skirmish, "Wolf Scouts")
SHOOT, FIGHT, CHARGE = ["shoot"], ["fight"], ["charge"]
STORM, HUNTING, WOLF = "Elemental Storm", "Hunting Astartes", "Fenrisian Wolf"
BLADE, CARBINE = hits("melee", 1), partial(hits, "ranged", name="Instigator")
CRIT = weapon("ranged", "Crits 1", damage="3/5")
# It hits five times in six, for 1.
STEADY = weapon("ranged", attacks=1, hit=2)
INJURED = at_the_start({"damage": 11})
NO_COUNTERACTING = {
    "Still": {"held_by": "every unit", "do": {"stat": "may_counteract", "becomes": False}}
}
CLOSE_COVER = table(area(0), area(6), area(5, type="light"))
CLOSE_OBSCURED = table(area(0), area(7), area(3, type="heavy"))


def scout(*weapons, has=(), **stats):
    """The storm is centred on it, if it is alone."""
    return hero(*weapons, has=[STORM, *has], **stats)


def calm(scenario):
    """The storm is never placed."""
    return sim.load(scenario).set({f"rules.abilities.{STORM}.when": False})


def shot_at(unit, gun, where=APART, **more):
    return play([unit], [foe(gun)], where, (), SHOOT, **more)


def shoots(unit, where=APART, enemy=None, **more):
    return play([unit], [enemy or foe()], where, SHOOT, **more)


def fights(unit, enemy=None, **more):
    return play([unit], [enemy or foe()], IN_CONTACT, FIGHT, **more)


def fought(unit, enemy, **more):
    return play([unit], [enemy], IN_CONTACT, (), FIGHT, **more)


def transhuman(name):
    unit = hero(name=name)
    return shot_at(unit, CRIT, ploy="Transhuman Physiology", defence_dice=1)


def lokyar(*units):
    where = table(area(0, height=len(units)), area(1))
    return play(list(units), [foe()], where, FIGHT, ploy="Touched by Lokyar")


def senses(gun, where):
    return skilled(shoots(hero(gun, has=["Hunter's Senses"], apl=3), where))


# It deals 1. Ten times in 36 it also rolls a fail beside a critical success, which deals nothing.
FUMBLE = partial(weapon, "ranged", "Sure 1", attacks=2, hit=6, damage="3/0")
BY_THE_STORM = {
    "Fierce Temperament": (
        shoots(scout(hits("ranged", 1), has=["Fierce Temperament"])),
        "Hero",
        (5, 3),
    ),
    "Tempest's Fury": (
        shoots(scout(FUMBLE(name="Plasma gun"), has=["Tempest's Fury"])),
        "Hero",
        (1 + 3 * 10 / 36, 1),
    ),
    "Cloaked by the Storm": (
        shot_at(scout(), plain(1), ploy="Cloaked by the Storm", defence_dice=1),
        "Foe",
        (3 / 4, 3 / 2),
    ),
    "Tempestuous Wrath": (
        fights(scout(die("melee")), ploy="Tempestuous Wrath"),
        "Hero",
        (1.5 * ONE_DIE, ONE_DIE),
    ),
    "Storm's Bite": (
        fights(scout(weapon("melee")), foe(hits("melee", 4)), ploy="Storm's Bite"),
        "Foe",
        (9, 12),
    ),
}
MEANS = {
    "Tempest's Fury, another gun": (shoots(scout(FUMBLE(), has=["Tempest's Fury"])), "Hero", 1),
    "Tempestuous Wrath, a shot": (
        shoots(scout(die("ranged")), ploy="Tempestuous Wrath"),
        "Hero",
        ONE_DIE,
    ),
    "Storm's Bite, at the floor": (
        fights(scout(weapon("melee")), foe(hits("melee", 3)), ploy="Storm's Bite"),
        "Foe",
        9,
    ),
    "Storm's Bite, retaliating": (
        fought(scout(), foe(hits("melee", 4)), ploy="Storm's Bite"),
        "Foe",
        12,
    ),
    "Spiritual Chirurgy": (
        shoots(hero(STEADY, has=["Spiritual Chirurgy"]), abilities=INJURED),
        "Hero",
        5 / 6,
    ),
    "Spiritual Chirurgy, the wolf": (
        shoots(hero(STEADY, has=["Spiritual Chirurgy"], name=WOLF), abilities=INJURED),
        WOLF,
        4 / 6,
    ),
    "Hunter's Senses": (senses(CARBINE(1), APART), "Hero", 5),
    "Hunter's Senses, an obscured enemy": (senses(CARBINE(2), OBSCURED), "Hero", 6),
    "Hunter's Senses, another gun": (senses(hits("ranged", 1), APART), "Hero", 3),
    "Acute Senses, in cover": (shoots(hero(plain(1)), CLOSE_COVER, ploy="Acute Senses"), "Hero", 3),
    "no Acute Senses, in cover": (shoots(hero(plain(1)), CLOSE_COVER), "Hero", 0),
    "Acute Senses, obscured": (
        shoots(hero(plain(2)), CLOSE_OBSCURED, ploy="Acute Senses", timed=True),
        "Hero",
        6,
    ),
    "no Acute Senses, obscured": (shoots(hero(plain(2)), CLOSE_OBSCURED), "Hero", 3),
    "Acute Senses, too far": (shoots(hero(plain(1)), ploy="Acute Senses"), "Hero", 0),
    "Acute Senses is kept for a near enemy": (
        shoots(hero(plain(1)), ploy="Acute Senses", timed=True),
        "Hero",
        3,
    ),
    "Acute Senses is for one shot": (
        shoots(
            hero(plain(2), has=[HUNTING], apl=4), CLOSE_OBSCURED, ploy="Acute Senses", timed=True
        ),
        "Hero",
        6 + 3,
    ),
    "Transhuman Physiology": (transhuman("Hero"), "Foe", 5 / 2),
    "Transhuman Physiology, the wolf": (transhuman(WOLF), "Foe", 5 * 5 / 6),
    "Counterattack": (fights(hero(BLADE, apl=1), ploy="Counterattack"), "Hero", 3),
    "no Counterattack": (fights(hero(BLADE, apl=1)), "Hero", 0),
    "Touched by Lokyar": (lokyar(hero(die("melee"))), "Hero", 1.5 * ONE_DIE),
    "Touched by Lokyar, the wolf": (lokyar(hero(die("melee"), name=WOLF)), WOLF, ONE_DIE),
    # The friend assists, so the die hits on 3+.
    "Touched by Lokyar, beside a friend": (
        lokyar(hero(die("melee")), hero(name="Friend", apl=1)),
        "Hero",
        ONE_DIE + 3 / 6,
    ),
}


@pytest.mark.parametrize("case", MEANS)
def test_mean_damage(case):
    assert_mean(*MEANS[case])


@pytest.mark.parametrize("case", BY_THE_STORM)
def test_mean_damage_in_the_storm_and_out_of_it(case):
    scenario, name, (inside, outside) = BY_THE_STORM[case]
    assert_mean(scenario, name, inside)
    assert_mean(calm(scenario), name, outside)


def test_tempests_fury_keeps_the_gun_cool():
    gun = hits("ranged", 1, "Hot", name="Plasma gun")
    scenario = shoots(scout(gun, has=["Tempest's Fury"]))
    burnt = [
        any(events(one, "damage", trial) for trial in range(4))
        for one in (scenario, calm(scenario))
    ]
    assert burnt == [False, True]


def test_tempestuous_wrath_follows_a_charge_out_of_the_storm():
    unit, where = scout(die("melee")), table(area(0), area(9))
    scenario = play(
        [unit], [foe()], where, CHARGE + FIGHT, ploy="Tempestuous Wrath", action_costs={"fight": 0}
    )
    scenario["attacker"]["policy"] = "aggressive"
    scenario["rules"]["abilities"] |= NO_COUNTERACTING
    assert_mean(scenario, "Hero", 1.5 * ONE_DIE)


def hidden_after(scenario, name="Hero"):
    """A unit's order when the battle ends."""
    hidden = True
    for event in sim.replay(scenario).to_list():
        if event.get("unit") == name and event["event"] == "activate":
            hidden = event["order"] == "conceal"
        elif event.get("unit") == name and event.get("token") == "concealed":
            hidden = event["held"] > 0
    return hidden


@pytest.mark.parametrize(
    ("has", "gap", "hidden"),
    [(STORM, 5, True), (STORM, 10, False), ("Instinctive Predator", 10, True)],
)
def test_charging_on_conceal(has, gap, hidden):
    unit = hero(BLADE, has=[has], move=8)
    scenario = play([unit], [foe()], table(area(0), area(gap)), CHARGE)
    assert len(events(scenario, "charge")) == 1
    assert hidden_after(scenario) == hidden


def test_the_wolf_neither_shoots_nor_dashes():
    unit = hero(plain(1), has=["Instinctive Predator"])
    scenario = play([unit], [foe()], APART, ["shoot", "dash"])
    assert not events(scenario, "shoot") + events(scenario, "dash")


PLASMA, PISTOL = hits("ranged", 2, name="Plasma pistol"), hits("ranged", 1, name="Bolt pistol")
PSYCHIC = hits("ranged", 2, "Psychic", name="Thunder")


@pytest.mark.parametrize(
    ("arms", "apl", "damage"),
    [
        ([PISTOL], 3, 3 + 3),
        ([PLASMA], 2, 6),
        ([PLASMA], 3, 6 + 6),
        ([PLASMA, PISTOL], 2, 6 + 3),
        ([PSYCHIC], 3, 6),
        ([PSYCHIC, PISTOL], 3, 6 + 3),
        ([BLADE], 3, 3 + 3),
    ],
)
def test_hunting_astartes_attack_twice(arms, apl, damage):
    where = IN_CONTACT if arms == [BLADE] else APART
    unit = hero(*arms, has=[HUNTING], apl=apl)
    scenario = play([unit], [foe()], where, SHOOT + FIGHT, action_costs=CHEAP)
    scenario["situation"]["first"] = "defender"
    scenario["rules"]["abilities"] |= NO_COUNTERACTING
    assert_mean(scenario, "Hero", damage)


def counteracting(arm, where, stance, does, enemies=None, **more):
    """The hero must take this order as it activates, and then has a chance to counteract."""
    order = {"Order": {"do": {stance: "hiding", "when": "unit.active"}}}
    unit = scout(arm, has=[HUNTING], abilities=["Order"], apl=1)
    more = {"abilities": order, "action_costs": CHEAP} | more
    return play([unit], enemies or [foe(count=2)], where, does, SHOOT, **more)


def test_it_leaves_conceal_to_counteract_only_in_the_storm():
    scenario = counteracting(plain(1), table(area(0), area(10, height=2)), "require", SHOOT)
    assert_mean(scenario, "Hero", 3)
    assert not hidden_after(scenario)
    assert_mean(calm(scenario), "Hero", 0)


def test_it_counteracts_on_conceal_anywhere():
    gun, where = plain(1, "Silent"), table(area(0), area(10, height=2))
    assert_mean(calm(counteracting(gun, where, "require", SHOOT)), "Hero", 3 + 3)


@pytest.mark.parametrize("does", [[], ["dash"]])
def test_it_takes_conceal_as_it_counteracts_only_in_the_storm(does):
    scenario = counteracting(BLADE, table(area(0), area(14, height=2)), "forbid", does)
    assert hidden_after(scenario)
    assert not hidden_after(calm(scenario))


@pytest.mark.parametrize(("rounds", "falls"), [(1, 0), (2, 1)])
def test_the_grizzled_veteran_survives_once(rounds, falls):
    unit, gun = hero(has=["Grizzled Veteran"]), weapon("ranged", "Sure 30")
    assert len(events(shot_at(unit, gun, turning_points=rounds), "removed")) == falls


@pytest.mark.parametrize(("where", "healed"), [(APART, {4, 5, 6}), (IN_CONTACT, {0})])
def test_healing_balms(where, healed):
    scenario = play([hero(has=["Healing Balms"], apl=1)], [foe()], where, abilities=INJURED)
    assert {sum(told(scenario, "heal", "wounds", trial=n)) for n in range(12)} == healed


def test_the_runes_give_a_point_for_each_five_or_six():
    scenario = play([hero(has=["Cast the Runes"])], [foe()], APART)
    points = [events(scenario, "pool", n)[-1]["held"] - 3 for n in range(40)]
    assert {0, 1, 2} <= set(points) <= {0, 1, 2, 3}
    assert sum(points) / len(points) == pytest.approx(1, abs=0.4)


@pytest.mark.parametrize(("has", "damage"), [(["Call the Storm"], 5), ([], 3)])
def test_calling_the_storm(has, damage):
    unit = scout(hits("ranged", 1), has=["Fierce Temperament", *has], apl=3)
    assert_mean(calm(skilled(shoots(unit))), "Hero", damage)


@pytest.mark.parametrize(("storm", "least"), [([], 5), ([STORM], 7)])
def test_the_mine_goes_off_once_and_is_worse_in_the_storm(storm, least):
    where = table(area(0), area(5), objectives=[[0.5, 0.5]])
    unit = hero(has=["Haywire Mine", "Proximity Mine", *storm])
    scenario = play([unit], [foe(BLADE)], where, (), CHARGE, mission="secure", turning_points=2)
    damage = [sum(told(scenario, "damage", "damage", "Foe", trial)) for trial in range(20)]
    assert (min(damage), max(damage)) == (least, 9)
    assert told(scenario, "activate", "apl", "Foe") == [2, 1]


def test_the_wolf_pounces_once_on_conceal_and_pays_an_action_point():
    unit = hero(BLADE, has=["Pounce", "Instinctive Predator"])
    scenario = play(
        [unit],
        [foe()],
        table(area(0), area(6)),
        CHARGE,
        turning_points=3,
        action_costs={"charge": 3},
    )
    assert told(scenario, "charge", "round") == [2]
    assert told(scenario, "activate", "apl", "Hero") == [2, 1, 2]
    assert "concealed" not in told(scenario, "token", "token")


@pytest.mark.parametrize(
    ("stage", "wounds", "extra"), [(fought, 20, {2, 3, 4}), (fought, 3, {0}), (fights, 20, {0})]
)
def test_savage_fighters_is_for_one_who_retaliates_and_lives(stage, wounds, extra):
    scenario = stage(hero(weapon("melee"), wounds=wounds), foe(BLADE), ploy="Savage Fighters")
    assert {sum(told(scenario, "damage", "damage", "Foe", n)) for n in range(12)} == extra


def test_acute_senses_costs_nothing_without_a_shot():
    scenario = play([hero(plain(1))], [foe()], NEAR, ploy="Acute Senses")
    assert [event["held"] for event in events(scenario, "pool")] == [3, 2, 3]


def test_the_real_team(community_data):
    assert_imports_whole(
        community_data, ("2024 - Wolf Scouts.cat", "killteamjson-fork-IMP-WS.json"), 0.75
    )
