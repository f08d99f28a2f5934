"""Each figure is worked out by hand. Nobody rolls defence dice unless a case says so."""

from functools import partial

import pytest

import sim
from tests.games.killteam.packs.skirmishes import (
    CHEAP,
    NEAR,
    ONE_DIE,
    assert_imports_whole,
    assert_mean,
    at_the_start,
    die,
    foe,
    hero,
    hits,
    plain,
    skirmish,
    told,
)
from tests.games.killteam.test_battle_rules import (  # noqa: F401
    APART,
    IN_CONTACT,
    certain_dice,
    operative,
    weapon,
)
from tests.games.small_tables import area, events, table

play = partial(skirmish, "Mandrakes")
SHOOT, FIGHT, CHARGE = ["shoot"], ["fight"], ["charge"]
CRIT = weapon("melee", "Crits 1", damage="3/5")
SEEKER = plain(1, "Seek")
CHOOSER = ["Part Collector", "Soul Harvest"]
ABYSSAL = ["Balefire", "Wreathe in Balefire"]


def mandrake(*weapons, has=(), **stats):
    return hero(*weapons, has=["Within Shadow", *has], **stats)


def board(gap=10, *walls):
    """Each wall stands beside the line of fire, so it gives shadow and nothing else."""
    beside = [area(x, y=1, type="heavy") for x in walls]
    return table(area(0), area(gap), *beside) | {"height": 2}


SHADOW, LIGHT = board(10, 0), board(10)


def shot_at(unit, gun, where, **more):
    return play([unit], [foe(gun)], where, (), SHOOT, **more)


def umbral(where, gun):
    return shot_at(mandrake(has=["Umbral Entities"]), gun, where, defence_dice=1)


def warrior(where):
    return play([mandrake(CRIT, has=["Shadow Warrior"])], [foe()], where, FIGHT)


def shrouded(where):
    return shot_at(mandrake(), SEEKER, where, ploy="Gloaming Shroud", defence_dice=1)


def nightmare(where):
    return play([mandrake(die("ranged"))], [foe()], where, SHOOT, ploy="Inescapable Nightmare")


def projecting(where, *enemies, replies=SHOOT, **more):
    return play([hero(has=["Pareidolic Projection"], apl=1)], enemies, where, (), replies, **more)


def weaving(where):
    unit = hero(has=["Weave Darkness"], apl=1)
    return shot_at(unit, plain(2), where)


# It hits five times in six, for 1.
STEADY = weapon("ranged", attacks=1, hit=2)
MEANS = {
    "Umbral Entities, against Piercing": (umbral(LIGHT, plain(1, "Piercing 1")), "Foe", 3 / 2),
    "Umbral Entities, in shadow": (umbral(SHADOW, SEEKER), "Foe", 3 / 3),
    "Shadow Warrior": (warrior(board(1, 0)), "Hero", 6),
    "Shadow Warrior, in the light": (warrior(IN_CONTACT), "Hero", 5),
    "Oubliex": (shot_at(hero(has=["Oubliex"]), plain(1), APART), "Foe", 3 * 2 / 3),
    "Pareidolic Projection": (projecting(APART, foe(STEADY)), "Foe", 4 / 6),
    "Pareidolic Projection, on one that ignores injury": (
        projecting(
            APART,
            foe(STEADY, abilities=["Tough"]),
            abilities={"Tough": {"do": {"stat": "injured", "becomes": False}}},
        ),
        "Foe",
        4 / 6,
    ),
    "Pareidolic Projection, on the only enemy in reach": (
        projecting(IN_CONTACT, foe(weapon("melee", attacks=1, hit=2)), replies=FIGHT),
        "Foe",
        4 / 6,
    ),
    "Pareidolic Projection adds nothing to an injury": (
        projecting(APART, foe(STEADY), abilities=at_the_start({"damage": 11}, who="enemies")),
        "Foe",
        4 / 6,
    ),
    "Weave Darkness": (weaving(APART), "Foe", 3),
    "Weave Darkness, from close by": (weaving(NEAR), "Foe", 6),
    "Gloaming Shroud": (shrouded(SHADOW), "Foe", 0),
    "Gloaming Shroud, in the light": (shrouded(LIGHT), "Foe", 3 / 2),
    "Inescapable Nightmare": (nightmare(SHADOW), "Hero", 1.5 * ONE_DIE),
    "Inescapable Nightmare, in the light": (nightmare(LIGHT), "Hero", ONE_DIE),
}


@pytest.mark.parametrize("case", MEANS)
def test_mean_damage(case):
    assert_mean(*MEANS[case])


@pytest.mark.parametrize(("apl", "saved"), [(1, 1 / 6), (2, 2 / 6), (3, 3 / 6)])
def test_soulstrike_is_saved_on_as_many_faces_as_the_target_has_apl(apl, saved):
    assert soulstrike(plain(1, "Soulstrike*"), apl) == pytest.approx(3 * (1 - saved))


def test_one_face_saves_a_critical_soulstrike():
    gun = weapon("ranged", "Soulstrike*", "Crits 1")
    assert soulstrike(gun, apl=3) == pytest.approx(5 / 6)


def soulstrike(gun, apl):
    sides = {"attacker": {"units": [operative("Hero", gun, title="Mandrakes")]}}
    sides["defender"] = {"units": [operative("Foe", apl=apl, save=2)]}
    result = sim.run({"game": "killteam", "mode": "shoot", "rules": {"defence_dice": 1}, **sides})
    return result.metrics["damage"].value


def test_the_oubliex_stops_one_hit_in_a_round():
    """Only the first of three shots that it could stop, so 3 less unless all three rolls fail."""
    scenario = play(
        [hero(has=["Oubliex"])], [foe(plain(1), count=3)], table(area(0), area(9, height=3))
    )
    scenario["defender"]["forbid"].remove("shoot")
    assert {sum(told(scenario, "shoot", "damage", trial=n)) for n in range(16)} == {6, 9}


def test_the_oubliex_is_kept_through_a_shot_that_it_cannot_stop():
    """The dart comes first, and has no hit to stop."""
    guns = weapon("ranged", "Sure 4", "Limited 1", name="Dart"), plain(1)
    twice = {"Twice": {"do": {"allow": "shoot", "times": 2}}}
    enemy = foe(*guns, abilities=["Twice"], apl=4)
    scenario = play([hero(has=["Oubliex"])], [enemy], APART, (), SHOOT, abilities=twice)
    assert_mean(scenario, "Foe", 4 + 3 * 2 / 3)


def passing(walls, *more, **stats):
    """One wall hides a spot from the enemy, and is too far to walk to."""
    hideout = area(20, y=2, width=4, type="blocking")
    where = table(area(0, height=2), area(22), hideout, *walls, objectives=[[22, 3.5]])
    units = [mandrake(SEEKER, has=["Shadow Passage"], **stats)]
    return play(units, [foe()], where | {"width": 26, "height": 5}, *more, mission="secure")


BY_THE_START = [area(0, y=2, type="heavy"), area(1, type="heavy")]


@pytest.mark.parametrize(("walls", "passages"), [(BY_THE_START, 1), ([], 0)])
def test_one_shadow_passage_a_round_and_only_from_shadow(walls, passages):
    assert len(events(passing(walls, count=2), "set_up")) == passages


def test_a_passage_takes_the_place_of_a_reposition():
    scenario = passing(BY_THE_START, ["reposition"], apl=3)
    done = {
        tuple(len(events(scenario, kind, trial)) for kind in ("set_up", "reposition"))
        for trial in range(10)
    }
    assert (1, 0) in done and (1, 1) not in done


def test_no_shot_follows_a_passage():
    """From the start it could shoot, and from the hideout it could dash out and shoot."""
    scenario = passing(BY_THE_START, ["dash", "shoot"], apl=4)
    for trial in range(12):
        kinds = [event["event"] for event in sim.replay(scenario, trial=trial).to_list()]
        assert "set_up" not in kinds or "shoot" not in kinds[kinds.index("set_up") :]


@pytest.mark.parametrize(("has", "least", "most"), [(CHOOSER, 2, 6), ([], 0, 0)])
def test_part_collector(has, least, most):
    scenario = play([hero(has=has)], [foe()], IN_CONTACT | {"width": 9}, (), ["fall_back"])
    assert least <= sum(told(scenario, "damage", "damage", "Foe")) <= most


@pytest.mark.parametrize(
    ("kind", "apl", "souls"), [("melee", 2, 1), ("melee", 3, 2), ("ranged", 2, 0)]
)
def test_soul_harvest(kind, apl, souls):
    unit = hero(weapon(kind, "Sure 2"), has=CHOOSER)
    where = IN_CONTACT if kind == "melee" else APART
    assert souls_gained(play([unit], [foe(apl=apl, wounds=2)], where, FIGHT + SHOOT)) == souls


def test_part_collector_harvests_too():
    where = IN_CONTACT | {"width": 9}
    assert souls_gained(play([hero(has=CHOOSER)], [foe(wounds=2)], where, (), ["fall_back"])) == 1


def souls_gained(scenario):
    return max([e["held"] for e in events(scenario, "pool") if e["pool"] == "souls"], default=0)


@pytest.mark.parametrize(("souls", "lost", "shots"), [(0, 0, 0), (1, 0, 1), (2, 8, 0)])
def test_a_soul_buys_an_action_point_or_healing_but_not_both(souls, lost, shots):
    scene = at_the_start({"gain": "Souls", "amount": souls}, {"damage": lost})
    unit = hero(plain(1), has=CHOOSER, apl=1)
    scenario = play([unit], [foe()], APART, SHOOT, abilities=scene)
    assert (len(events(scenario, "shoot")), len(events(scenario, "heal"))) == (shots, lost > 0)


def wreathing(whom, heroes=(), foes=(), where=APART, **more):
    """The Abyssal has 1 AP for its action, and is told whom to pick."""
    abyssal = hero(has=ABYSSAL, name="Abyssal", apl=1)
    scenario = play([abyssal, *heroes], list(foes), where, SHOOT, SHOOT, **more)
    return sim.load(scenario).set({"rules.abilities.Wreathe in Balefire.who": whom})


@pytest.mark.parametrize(("damage", "dealt"), [("3/0", 2), ("1/0", 1)])
def test_balefire_shields_a_friend(damage, dealt):
    enemy = foe(hits("ranged", 1, damage=damage))
    assert_mean(wreathing("a friend", foes=[enemy]), "Foe", dealt)


@pytest.mark.parametrize(("whom", "dealt"), [("an enemy", {0, 4}), ("a friend", {0})])
def test_balefire_strips_an_enemys_cover_and_adds_damage(whom, dealt):
    """The cover save stops the only hit, unless the Abyssal went first; then a roll may."""
    where = table(area(0, height=2), area(10), area(9, height=2, type="light"))
    enemy = operative("Foe", save=6, abilities=["Bold"])
    bold = {"Bold": {"do": {"forbid": "hiding"}}}
    scenario = wreathing(whom, [hero(plain(1))], [enemy], where, defence_dice=1, abilities=bold)
    assert {sum(told(scenario, "shoot", "damage", trial=n)) for n in range(10)} == dealt


def test_no_wreathing_in_a_melee():
    tokens = [
        len(events(play([hero(has=ABYSSAL, apl=1)], [foe()], where), "token"))
        for where in (APART, IN_CONTACT)
    ]
    assert tokens == [1, 0]


@pytest.mark.parametrize(("has", "inches"), [(["Pareidolic Projection"], 4), ([], 6)])
def test_a_projection_slows_its_victim(has, inches):
    where = table(area(0), area(28))
    scenario = play([hero(has=has, apl=1)], [foe(hits("melee", 1))], where, (), ["reposition"])
    scenario["defender"]["policy"] = "skilled"
    assert told(scenario, "reposition", "distance") == [inches]


def test_the_darkness_obscures_shots_out_of_it_too():
    unit = hero(plain(2), has=["Weave Darkness"], apl=2)
    scenario = play([unit], [foe()], APART, SHOOT, abilities=at_the_start({"place": "Darkness"}))
    scenario = sim.load(scenario).set({"rules.abilities.Weave Darkness.use_when": False})
    assert_mean(scenario, "Hero", 3)


def hidden_after(scenario, trial=0):
    """The hero's order when the battle ends."""
    hidden = True
    for event in sim.replay(scenario, trial=trial).to_list():
        if event.get("unit") == "Hero" and event["event"] == "activate":
            hidden = event["order"] == "conceal"
        elif event.get("unit") == "Hero" and event.get("token") == "concealed":
            hidden = event["held"] > 0
    return hidden


@pytest.mark.parametrize(("walls", "hidden"), [((0,), True), ((5,), True), ((), False)])
def test_blade_in_the_dark_is_for_a_charge_from_or_into_shadow(walls, hidden):
    unit = mandrake(hits("melee", 1))
    scenario = play([unit], [foe()], board(6, *walls), CHARGE, ploy="Blade in the Dark")
    assert len(events(scenario, "charge")) == 1
    assert hidden_after(scenario) == hidden


@pytest.mark.parametrize(("length", "rounds"), [(12, [2]), (0, [])])
def test_creeping_horror_is_one_dash_in_shadow_from_the_second_round(length, rounds):
    where = board(20, *range(length))
    where["deployment"]["defender"]["width"], where["width"] = 2, 22
    scenario = play(
        [mandrake(hits("melee", 1))],
        [foe(count=2)],
        where,
        ["dash"],
        ploy="Creeping Horror",
        turning_points=2,
        action_costs={"dash": 3},
    )
    assert told(scenario, "dash", "round") == rounds


def test_creeping_horror_never_leaves_the_shadow():
    scenario = play(
        [mandrake(hits("melee", 1))],
        [foe()],
        board(20, 0),
        ["dash"],
        ploy="Creeping Horror",
        turning_points=2,
        action_costs={"dash": 3},
    )
    assert told(scenario, "dash", "distance") == [2]


@pytest.mark.parametrize(
    ("where", "dealt"), [(board(5, 0), 0), (board(5), 3), (board(1, 0), 3)], ids=str
)
def test_shadows_bite_strikes_first_at_a_charger(where, dealt):
    """Either kills with one strike."""
    blade = hits("melee", 1)
    scenario = play(
        [mandrake(blade, wounds=3)],
        [foe(blade, wounds=3)],
        where,
        (),
        CHARGE + FIGHT,
        ploy="Shadow's Bite",
        action_costs=CHEAP,
    )
    fights = [e for trial in range(8) for e in events(scenario, "fight", trial)]
    assert {event["damage"] for event in fights} == {dealt}


@pytest.mark.parametrize(
    ("arm", "where", "wounds", "regained"),
    [
        (plain(3), NEAR, 20, 9),
        (plain(3), NEAR, 4, 6),
        (plain(3), APART, 20, 0),
        (hits("melee", 3), IN_CONTACT, 20, 9),
        (hits("melee", 3), IN_CONTACT, 4, 6),
    ],
)
def test_soul_feast_counts_hits_up_to_the_kill(arm, where, wounds, regained):
    scenario = play(
        [hero(arm)],
        [foe(apl=3, wounds=wounds)],
        where,
        SHOOT + FIGHT,
        ploy="Soul Feast",
        abilities=at_the_start({"damage": 10}),
    )
    assert sum(told(scenario, "heal", "wounds")) == regained


@pytest.mark.parametrize(("walls", "dealt"), [([area(0, y=1, type="heavy")], 0), ([], 3)])
def test_slithering_out_of_sight_after_a_shot(walls, dealt):
    where = table(area(0), area(10), area(1, type="light"), *walls) | {"height": 2}
    scenario = play(
        [mandrake(plain(1))], [foe(plain(1))], where, SHOOT, SHOOT, ploy="Slither Out Of Sight"
    )
    assert_mean(scenario, "Hero", 3)
    assert_mean(scenario, "Foe", dealt)


def test_the_real_team(community_data):
    assert_imports_whole(
        community_data, ("2024 - Mandrakes.cat", "killteamjson-fork-AEL-MND.json"), 0.88
    )
