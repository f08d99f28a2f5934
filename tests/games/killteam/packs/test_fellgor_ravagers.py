"""Each figure is worked out by hand. Nobody rolls defence dice unless a case says so."""

from functools import partial

import pytest

from tests.games.killteam.packs.skirmishes import (
    CHEAP,
    HERO_IN_COVER,
    NEAR,
    ONE_DIE,
    PAIR,
    assert_imports_whole,
    assert_mean,
    at_the_start,
    die,
    foe,
    hero,
    hits,
    holds_the_marker,
    plain,
    skilled,
    skirmish,
    told,
)
from tests.games.killteam.test_battle_rules import (
    APART,
    IN_CONTACT,
    certain_dice,  # noqa: F401
    operative,
    weapon,
)
from tests.games.small_tables import area, events, table

TEAM = "Fellgor Ravagers"
play = partial(skirmish, TEAM)
SHOOT, FIGHT = ["shoot"], ["fight"]
GUN, BLADE = plain(1), hits("melee", 1, damage="3/0")
CRIT_GUN, CRIT_BLADE = (weapon(kind, "Crits 1", damage="3/5") for kind in ("ranged", "melee"))
SLAY = {"damage": 20}
FRENZIED = at_the_start(SLAY, who='friends where it named "Hero"')
BETWEEN = table(area(1, y=1), area(0, height=2))  # both foes touch the hero
SIDE_BY_SIDE = table(area(0, height=2), area(1, height=2))
TRIALS = range(6)


def second(scenario):
    scenario["situation"]["first"] = "defender"
    return scenario


def always(effect, held_by="attacker"):
    return {"Always": {"held_by": held_by, "who": "friends", "do": effect}}


def frenzied(*weapons, has=(), **stats):
    return hero(*weapons, has=["Frenzy", *has], **stats)


def shot(heroes, gun, board=APART, **more):
    """The heroes never hide."""
    more["abilities"] = always({"forbid": "hiding"}) | more.get("abilities", {})
    return play(heroes, [foe(gun)], board, (), SHOOT, **more)


def charging(does=FIGHT, replies=(), **more):
    """Everyone starts concealed, and a charge breaks cover."""
    unit, ambush = hero(hits("melee", 1), apl=3), {"ploy": "Ambush", **more}
    return play([unit], [foe(weapon("melee"))], NEAR, ["charge", *does], replies, **ambush)


IN_THE_OPEN = at_the_start({"remove_token": "concealed"})
RECKLESS = {"ploy": "Reckless Determination", "defence_dice": 2}
FURY = {"ploy": "Animalistic Fury"}
WHIP = hero(has=["Whip Control"])
TOXIC = hero(has=["Toxic Blessings"])
GONG = hero(has=["War Gong"])

MEANS = {
    "Frenzy, one last activation": (
        second(
            play(
                [frenzied(hits("ranged", 2, damage="3/0"), wounds=3)],
                [foe(GUN)],
                APART,
                SHOOT,
                SHOOT,
                turning_points=2,
            )
        ),
        "Hero",
        6,
    ),
    "Frenzy, injured": (
        play([frenzied(die("ranged"))], [foe()], APART, SHOOT, abilities=FRENZIED),
        "Hero",
        8 / 6,
    ),
    "Warrior Frenzy": (
        play(
            [frenzied(die("ranged"), has=["Warrior Frenzy"])],
            [foe()],
            APART,
            SHOOT,
            abilities=FRENZIED,
        ),
        "Hero",
        ONE_DIE,
    ),
    "War Gong": (shot([GONG], CRIT_GUN), "Foe", 3),
    "War Gong, for a friend": (
        shot([GONG, hero(name="Friend")], CRIT_GUN, PAIR),
        "Foe",
        3,
    ),
    "War Gong, in a fight": (play([GONG], [foe(CRIT_BLADE)], IN_CONTACT, (), FIGHT), "Foe", 3),
    "War Gong, a weaker critical hit": (
        shot([GONG], weapon("ranged", "Crits 1", damage="3/1")),
        "Foe",
        1,
    ),
    "Gong Knell": (
        shot([hero(has=["Gong Knell"], save=3)], plain(1, "Piercing 1"), defence_dice=1),
        "Foe",
        3 / 6,
    ),
    "Gong Knell, not yet rung": (
        second(shot([hero(has=["Gong Knell"])], plain(1, "Piercing 1"), defence_dice=1)),
        "Foe",
        3,
    ),
    "Blade Whirl": (
        play([hero(BLADE, has=["Blade Whirl"], wounds=3)], [foe(BLADE)], IN_CONTACT, (), FIGHT),
        "Foe",
        0,
    ),
    "no whirl": (play([hero(BLADE, wounds=3)], [foe(BLADE)], IN_CONTACT, (), FIGHT), "Foe", 3),
    "Sagacious": (
        play([hero(GUN, has=["Sagacious"])], [foe(GUN)], HERO_IN_COVER, SHOOT, SHOOT),
        "Foe",
        0,
    ),
    "not sagacious": (play([hero(GUN)], [foe(GUN)], HERO_IN_COVER, SHOOT, SHOOT), "Foe", 3),
    "Uncompromising Attack": (
        play(
            [hero(BLADE, plain(2), has=["Uncompromising Attack"], apl=1)],
            [foe()],
            IN_CONTACT,
            SHOOT + FIGHT,
            abilities=always({"forbid": "hiding"}),
        ),
        "Hero",
        3 + 6,
    ),
    "Champion": (
        play(
            [hero(BLADE, has=["Champion"], apl=3)],
            [foe()],
            IN_CONTACT,
            FIGHT,
            action_costs=CHEAP,
        ),
        "Hero",
        6,
    ),
    "Whip Control": (play([WHIP], [foe(hits("melee", 3))], IN_CONTACT, (), FIGHT), "Foe", 6),
    "Whip Control, a last die": (play([WHIP], [foe(BLADE)], IN_CONTACT, (), FIGHT), "Foe", 3),
    "Whip Control, against two": (
        play([WHIP], [foe(hits("melee", 3)), operative("Other")], BETWEEN, (), FIGHT),
        "Foe",
        9,
    ),
    "Whip Control, a shot": (shot([WHIP], plain(2), NEAR), "Foe", 6),
    "Berserker": (play([hero(GUN, has=["Berserker"])], [foe()], APART, SHOOT), "Hero", 0),
    "Savage": (play([hero(BLADE, has=["Savage"])], [foe()], IN_CONTACT, FIGHT), "Hero", 6),
    "Savage, retaliating": (
        play([hero(BLADE, has=["Savage"])], [foe(weapon("melee"))], IN_CONTACT, (), FIGHT),
        "Hero",
        3,
    ),
    "Toxic Blessings": (shot([TOXIC], GUN), "Foe", 3 - 1 / 3),
    "Toxic Blessings, a light hit": (shot([TOXIC], hits("ranged", 1, damage="2/0")), "Foe", 2),
    "Toxic Blessings, a critical hit": (shot([TOXIC], CRIT_GUN), "Foe", 5),
    "Toxic Blessings, stunned": (
        play(
            [hero(GUN, has=["Toxic Blessings"])],
            [foe()],
            APART,
            SHOOT,
            abilities=at_the_start({"give_token": "stunned"}),
        ),
        "Hero",
        3,
    ),
    "Vicious Blows": (
        play([hero(die("melee", "Vicious Blows*"))], [foe()], IN_CONTACT, FIGHT),
        "Hero",
        1.5 * ONE_DIE,
    ),
    "Vicious Blows, retaliating": (
        play([hero(die("melee", "Vicious Blows*"))], [foe(weapon("melee"))], IN_CONTACT, (), FIGHT),
        "Hero",
        ONE_DIE,
    ),
    "Reckless Determination": (shot([hero()], GUN, **RECKLESS), "Foe", 0),
    "Reckless Determination, ready": (second(shot([hero()], GUN, **RECKLESS)), "Foe", 3 / 4),
    "Reckless Determination, in cover": (
        shot([hero()], plain(2), HERO_IN_COVER, **RECKLESS),
        "Foe",
        3 / 2,
    ),
    "Ambush": (charging(), "Hero", 5),
    "Ambush, already in the open": (charging(abilities=IN_THE_OPEN), "Hero", 3),
    "Ambush, retaliating": (charging((), FIGHT), "Hero", 3),
    "Animalistic Fury": (
        play([hero(weapon("melee", "Crits 2", damage="3/5"))], [foe()], IN_CONTACT, FIGHT, **FURY),
        "Hero",
        5 + 5 + 1,
    ),
    "Animalistic Fury, retaliating": (
        play([hero(CRIT_BLADE)], [foe(weapon("melee"))], IN_CONTACT, (), FIGHT, **FURY),
        "Hero",
        5 + 1,
    ),
    "Animalistic Fury, no critical strike": (
        play([hero(BLADE)], [foe()], IN_CONTACT, FIGHT, **FURY),
        "Hero",
        3,
    ),
    "Animalistic Fury, a shot": (play([hero(CRIT_GUN)], [foe()], APART, SHOOT, **FURY), "Hero", 5),
}


@pytest.mark.parametrize("case", MEANS)
def test_mean_damage(case):
    assert_mean(*MEANS[case])


@pytest.mark.parametrize(
    ("arms", "attackers", "lives"),
    [
        (plain(4), 1, True),
        (weapon("ranged", "Crits 1", damage="1/1"), 1, False),
        (hits("melee", 1, damage="9/0"), 1, True),
        (hits("melee", 2, damage="1/0"), 1, False),
        (hits("melee", 1, damage="1/0"), 2, False),
        (weapon("melee", "Crits 1", damage="1/1"), 1, False),
    ],
)
def test_what_ends_a_frenzy(arms, attackers, lives):
    """Every foe attacks before the hero's activation."""
    melee = arms["type"] == "melee"
    everyone = {"held_by": "defender", "trigger": "activation ends"}
    everyone["do"] = {"activate_next": True, "to": "a friend where it.ready"}
    scenario = play(
        [frenzied()],
        [foe(arms, count=attackers)],
        BETWEEN if melee else APART,
        (),
        SHOOT + FIGHT,
        abilities=FRENZIED | {"Everyone": everyone},
    )
    assert bool(told(second(scenario), "activate", "unit", "Hero")) == lives


def test_other_damage_does_not_end_a_frenzy():
    fire = {"Fire": {"held_by": "attacker", "trigger": "round starts", "who": "friends"}}
    fire["Fire"]["do"] = {"damage": 5}
    assert_mean(play([frenzied(GUN)], [foe()], APART, SHOOT, abilities=FRENZIED | fire), "Hero", 3)


def test_a_kill_does_not_use_up_the_frenzy():
    scenario = play(
        [frenzied(BLADE, wounds=3)],
        [foe(wounds=3), operative("Gunner", GUN)],
        table(area(0), area(1, width=3)),
        FIGHT,
        SHOOT,
        abilities=always({"forbid": "hiding"}, "every side"),
    )
    seen = [t for t in range(16) if events(scenario, "fight", t) and events(scenario, "shoot", t)]
    assert seen
    assert all("frenzied" in told(scenario, "token", "token", "Hero", t) for t in seen)


def test_a_frenzied_operative_is_a_kill_when_the_battle_ends():
    """It has had its activation, so only the battle's end removes it."""
    scenario = shot([frenzied(wounds=3)], GUN)
    assert "frenzied" in told(scenario, "token", "token")
    assert [event["kills"] for event in events(scenario, "score")] == [[0, 1]]


def test_a_frenzy_ends_with_a_counteraction():
    scenario = play(
        [frenzied(GUN, wounds=3)],
        [foe(GUN, count=3)],
        table(area(0), area(10, height=3)),
        SHOOT,
        SHOOT,
        action_costs=CHEAP,
        turning_points=2,
    )
    assert [event["round"] for event in events(scenario, "removed")] == [1]
    assert told(scenario, "shoot", "damage", "Hero") == [3, 3]


def test_the_frenzied_cannot_hide():
    scenario = play([frenzied()], [foe(CRIT_GUN)], HERO_IN_COVER, (), SHOOT, abilities=FRENZIED)
    assert told(second(scenario), "shoot", "wounds_left") == [0]


@pytest.mark.parametrize(
    ("has", "slain", "apl", "held"),
    [([], False, 1, True), ([], True, 1, False), (["Icon Bearer"], True, 2, True)],
)
def test_the_frenzied_hold_markers_as_one_unless_they_bear_the_icon(has, slain, apl, held):
    late = {"held_by": "defender", "trigger": "activation ends", "when": "round == 2"}
    late["do"] = {**SLAY, "to": "enemies"}
    waits = {"held_by": "attacker", "trigger": "round starts", "who": "friends"}
    waits["do"] = {"ready": False}
    scene = {"Late": late, "Waits": waits} if slain else {}
    assert holds_the_marker(TEAM, [frenzied(has=has)], [foe(apl=apl)], abilities=scene) == held


@pytest.mark.parametrize(("slain", "dashes"), [("Nobody", 2), ("Friend", 2), ("Hero", 0)])
def test_call_the_attack(slain, dashes):
    units = [frenzied(BLADE, has=["Call the Attack"]), frenzied(BLADE, name="Friend")]
    scenario = play(
        units,
        [foe()],
        table(area(0, height=2), area(20)),
        ["dash"],
        action_costs={"dash": 3},
        abilities=at_the_start(SLAY, who=f'friends where it named "{slain}"'),
    )
    assert len(events(scenario, "dash")) == dashes


@pytest.mark.parametrize(
    ("who", "lives"), [('friends where it named "Hero"', True), ("friends", False)]
)
def test_the_gong_saves_the_frenzied_from_a_shot_unless_its_bearer_is_frenzied(who, lives):
    cover = {"held_by": "attacker", "who": 'friends where it named "Bearer"'}
    cover["do"] = {"protect_from": "shots"}
    scenario = play(
        [frenzied(), frenzied(has=["War Gong"], name="Bearer")],
        [foe(weapon("ranged", "Crits 1", damage="3/5"))],
        PAIR,
        (),
        SHOOT,
        abilities=at_the_start(SLAY, who=who) | {"Cover": cover},
    )
    assert bool(told(second(scenario), "activate", "unit", "Hero")) == lives


def test_the_uncompromising_shot_is_at_the_enemy_in_reach():
    unit = hero(BLADE, GUN, has=["Uncompromising Attack"], apl=1)
    scenario = play(
        [unit],
        [foe(), operative("Weak", wounds=4)],
        table(area(0), area(1, width=4)),
        SHOOT + FIGHT,
        abilities=always({"forbid": "hiding"}, "every side"),
    )
    fought = [t for t in range(12) if events(scenario, "fight", t)]
    assert fought
    for trial in fought:
        assert told(scenario, "shoot", "target", trial=trial) == told(
            scenario, "fight", "target", trial=trial
        )


def test_headtaker_heals_and_sharpens_by_one_roll():
    """The first foe falls to 5 damage, and the second shows what the blade does next."""
    unit = hero(weapon("melee", "Crits 1", "Headtaker*", damage="3/5"))
    scenario = play(
        [unit],
        [foe(wounds=5), operative("Other")],
        BETWEEN,
        FIGHT,
        turning_points=2,
        abilities=at_the_start({"damage": 5}),
    )
    found = {
        (
            *told(scenario, "activate", "wounds", "Hero", t),
            *told(scenario, "fight", "damage", None, t),
        )
        for t in range(12)
    }
    assert found - {(15, 15, 5, 5)} == {(15, 15 + roll, 5, 5 + roll) for roll in (1, 2, 3)}


@pytest.mark.parametrize(("has", "falls_back"), [([], 1), (["Whip Control"], 0)])
def test_the_whip_makes_falling_back_dearer(has, falls_back):
    board = table(area(0), area(1)) | {"width": 9}
    scenario = play([hero(BLADE, has=has)], [foe(GUN)], board, (), ["fall_back"])
    assert len(events(scenario, "fall_back")) == falls_back


@pytest.mark.parametrize(("name", "damage"), [("Friend", 3), ("Shaman", 0), ("Ironhorn", 0)])
def test_incite_fury_pays_for_a_friends_shot(name, damage):
    units = [hero(has=["Incite Fury"]), hero(GUN, name=name, apl=1)]
    scenario = play(units, [foe()], PAIR, SHOOT, turning_points=2)
    assert {max(told(scenario, "shoot", "damage", trial=t), default=0) for t in TRIALS} == {damage}


@pytest.mark.parametrize(("has", "picked_up"), [([], 1), (["Berserker"], 0)])
def test_a_berserker_pays_more_for_a_marker(has, picked_up):
    board = table(area(0), area(10), objectives=[[0.5, 0.5]])
    scenario = play([hero(has=has, apl=1)], [foe()], board, ["pick_up_marker"], mission="retrieve")
    assert len(events(scenario, "pick_up_marker")) == picked_up


@pytest.mark.parametrize(("wounds", "healed"), [(3, {6}), (20, {2, 3, 4, 5, 6})])
def test_rejuvenation_does_most_for_one_who_has_killed(wounds, healed):
    """The hero is hurt only after its fight, and the enemy then leaves."""
    hurt = {"held_by": "attacker", "trigger": "round starts", "when": "round == 2"}
    hurt["do"] = [
        {"damage": 9, "to": 'friends where it named "Hero"'},
        {"leave_table": True, "to": "enemies"},
    ]
    scenario = play(
        [frenzied(BLADE), hero(has=["Apoplectic Rejuvenation"], name="Shaman")],
        [foe(wounds=wounds), operative("Other", wounds=wounds), operative("Last", wounds=wounds)],
        table(area(0, height=2), area(1, height=3)),
        FIGHT,
        turning_points=2,
        abilities={"Hurt": hurt},
    )
    found = {n for t in range(8) for n in told(scenario, "heal", "wounds", "Hero", t)}
    assert found <= healed
    assert len(found) >= min(len(healed), 2)


@pytest.mark.parametrize(
    ("board", "order", "damage"),
    [(HERO_IN_COVER, "require", 0), (HERO_IN_COVER, "forbid", 3), (APART, "require", 3)],
)
def test_the_mantle_hides_the_concealed_in_cover_from_seek(board, order, damage):
    scenario = play(
        [hero(has=["Mantle of Darkness"])],
        [foe(plain(1, "Seek"))],
        board,
        (),
        SHOOT,
        abilities=always({order: "hiding"}),
    )
    assert_mean(scenario, "Foe", damage)


@pytest.mark.parametrize(("at", "outcomes"), [(5, {(0, 2), (2, 1), (3, 1)}), (9, {(0, 2)})])
def test_a_pox_bomb_hurts_those_that_it_stuns(at, outcomes):
    scenario = play([hero(has=["Pox Bomb"])], [foe()], table(area(0), area(at)))
    found = {
        (20 - event["wounds"], event["apl"])
        for trial in range(16)
        for event in events(scenario, "activate", trial)
        if event["unit"] == "Foe"
    }
    assert found == outcomes


def test_a_sweeping_blow_hits_everyone_near_even_in_a_frenzy():
    units = [frenzied(has=["Sweeping Blow"]), hero(name="Friend")]
    scenario = play(units, [foe(count=2)], SIDE_BY_SIDE, abilities=FRENZIED)
    blows = [e for t in TRIALS for e in events(scenario, "damage", t) if e["unit"] != "Hero"]
    assert {e["unit"] for e in blows} == {"Friend", "Foe 1", "Foe 2"}
    assert {e["damage"] for e in blows} == {2, 3, 4}


@pytest.mark.parametrize(("board", "order"), [(APART, "forbid"), (IN_CONTACT, "require")])
def test_no_sweeping_blow_from_afar_or_from_hiding(board, order):
    unit = hero(has=["Sweeping Blow"])
    assert_mean(play([unit], [foe()], board, abilities=always({order: "hiding"})), "Hero", 0)


@pytest.mark.parametrize(("earlier", "mean"), [(0, 2.0), (1, 2 + 1.37 / 2), (2, 3.0)])
def test_pelting_firepower(earlier, mean):
    """Four dice on 4+ for 1 each. Ceaseless re-rolls 1.37 of them, and Relentless 2."""
    waits = {"held_by": "attacker", "trigger": ["round starts", "activation ends"]}
    waits["do"] = [
        {"ready": False, "to": 'friends where it named "Hero"'},
        {
            "ready": True,
            "to": 'friends where it named "Hero" and not it.attacked and side.ready == 0',
        },
    ]
    friends = [hero(GUN, name=f"Friend {n}") for n in range(earlier)]
    scenario = play(
        [hero(weapon("ranged", attacks=4)), *friends],
        [foe()],
        table(area(0, height=3), area(10)),
        SHOOT,
        ploy="Pelting Firepower",
        abilities={"Waits": waits},
    )
    assert_mean(scenario, "Hero", mean)


def test_an_operatives_own_shot_does_not_help_it_to_pelt():
    unit = hero(weapon("ranged", attacks=4), abilities=["Two attacks"])
    scenario = play([unit], [foe()], APART, SHOOT, ploy="Pelting Firepower", action_costs=CHEAP)
    assert_mean(scenario, "Hero", 4.0)


@pytest.mark.parametrize(("wounds", "charges"), [(3, True), (20, False)])
def test_ruthless_rampage_follows_a_kill(wounds, charges):
    scenario = play(
        [hero(BLADE)],
        [foe(wounds=wounds, count=2)],
        table(area(0), area(1, width=4)) | {"height": 2},
        ["fight", "charge"],
        ploy="Ruthless Rampage",
        action_costs={"fight": 2, "charge": 3},
        abilities=always({"forbid": "hiding"}),
    )
    moves = [far for t in range(12) for far in told(scenario, "charge", "distance", trial=t)]
    assert bool(moves) == charges
    assert all(far <= 3 for far in moves)


@pytest.mark.parametrize(("wounds", "next_up"), [(3, "attacker"), (20, "defender")])
def test_bloodsense_lets_a_friend_follow_a_kill(wounds, next_up):
    scenario = play(
        [hero(BLADE, count=2)],
        [foe(wounds=wounds, count=2)],
        SIDE_BY_SIDE,
        FIGHT,
        ploy="Bloodsense",
    )
    assert told(scenario, "activate", "side")[:2] == ["attacker", next_up]


@pytest.mark.parametrize(("ploy", "inches"), [("Wild Rage", 7), ("", 6)])
def test_wild_rage(ploy, inches):
    scenario = play([hero(BLADE)], [foe()], table(area(0), area(28)), ["reposition"], ploy=ploy)
    assert told(skilled(scenario), "reposition", "distance") == [inches]


def test_the_real_team(community_data):
    assert_imports_whole(
        community_data, ("2024 - Fellgor Ravagers.cat", "killteamjson-fork-CHAOS-FELL.json"), 0.88
    )
