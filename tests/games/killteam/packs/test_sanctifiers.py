"""Each figure is worked out by hand. Nobody rolls defence dice unless a case says so."""

from functools import partial
from math import dist

import pytest

import sim
from tests.games.killteam.packs.skirmishes import (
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
    weapon,
)
from tests.games.small_tables import area, events, table

TEAM = "Sanctifiers"
play = partial(skirmish, TEAM)
SHOOT, FIGHT = ["shoot"], ["fight"]
GUN, BLADE = plain(1), hits("melee", 1, damage="3/0")
CANNON = hits("ranged", 1, damage="5/0")
SERMON, RELIC = "Ministorum Sermon", "Holy Relic"
TRIALS = range(6)


def second(scenario):
    scenario["situation"]["first"] = "defender"
    return scenario


def always(effect, who="friends"):
    return {"Always": {"held_by": "attacker", "who": who, "do": effect}}


def named(name):
    return f'friends where it named "{name}"'


def shot(heroes, gun, board=APART, **more):
    return play(heroes, [foe(gun)], board, (), SHOOT, **more)


def hero_is_shot_near(friend, gap, **more):
    """Only the hero may be shot, and its friend stands `gap` inches away."""
    board = table(area(0, height=gap + 2), area(12), area(0, y=1, height=gap, type="blocking"))
    scene = always({"protect_from": "shots"}, named(friend["name"])) | more.pop("abilities", {})
    return shot([hero(), friend], CANNON, board, abilities=scene, **more)


def orator(name):
    """Overrules the side's choice."""
    effects = [
        {"remove_token": "Orator", "to": "friends"},
        {"give_token": "Orator", "to": named(name)},
    ]
    return {"Choice": {"held_by": "attacker", "trigger": "activation starts", "do": effects}}


def idle(name):
    rest = {"held_by": "attacker", "trigger": "round starts", "who": named(name)}
    return {"Idle": rest | {"do": {"ready": False}}}


CONFESSOR = hero(has=[SERMON], name="Confessor")
PREACHER = hero(has=[SERMON])
FIELD = hero(has=["Conversion Field"])
MARKED = table(area(0), area(10), objectives=[[0.5, 0.5]])
PROTECTS = {"ploy": "The Emperor Protects", "defence_dice": 1}
BRAWL, ZEAL = {"ploy": "Fervent Brawl"}, {"ploy": "Zealous Persecution"}
ARDENT = {"ploy": "Ardent Eradication"}
HURT = at_the_start({"damage": 11})
WORD = hero(hits("ranged", 1), has=["Spread the Word of the God-Emperor"])

MEANS = {
    "the Sermon": (
        shot([PREACHER], hits("ranged", 1, "Crits 1", damage="4/6")),
        "Foe",
        3 + 5,
    ),
    "the Sermon, a light hit": (shot([PREACHER], GUN), "Foe", 3),
    "the Sermon, in a fight": (
        play([PREACHER], [foe(hits("melee", 2, damage="4/0"))], IN_CONTACT, (), FIGHT),
        "Foe",
        6,
    ),
    "the Sermon counts once": (shot([hero(has=[SERMON, RELIC])], CANNON), "Foe", 4),
    "the Sermon counts once in an activation": (
        play(
            [hero(hits("melee", 1, damage="9/0"), has=[SERMON])],
            [foe(hits("melee", 2, damage="6/0"))],
            IN_CONTACT,
            FIGHT,
        ),
        "Foe",
        5 + 5,
    ),
    "a Confessor at 6 inches": (hero_is_shot_near(CONFESSOR, 6), "Foe", 4),
    "a Confessor at 7 inches": (hero_is_shot_near(CONFESSOR, 7), "Foe", 5),
    "another orator at 3 inches": (
        hero_is_shot_near(hero(has=[SERMON], name="Friend"), 3, abilities=orator("Friend")),
        "Foe",
        4,
    ),
    "another orator at 4 inches": (
        hero_is_shot_near(hero(has=[SERMON], name="Friend"), 4, abilities=orator("Friend")),
        "Foe",
        5,
    ),
    "Holy Relic": (shot([hero(has=[RELIC])], CANNON), "Foe", 4),
    "Defend the Faith": (
        shot([hero(has=["Defend the Faith"])], CANNON, MARKED, mission="secure"),
        "Foe",
        4,
    ),
    "Defend the Faith, at no marker": (shot([hero(has=["Defend the Faith"])], CANNON), "Foe", 5),
    "Cherub, hidden from Seek": (
        shot(
            [hero(has=["Cherub"])],
            plain(1, "Seek"),
            HERO_IN_COVER,
            abilities=always({"require": "hiding"}),
        ),
        "Foe",
        0,
    ),
    "Cherub, in the open": (
        shot([hero(has=["Cherub"])], GUN, abilities=always({"require": "hiding"})),
        "Foe",
        3,
    ),
    "Bladed Stance": (
        play([hero(BLADE, has=["Bladed Stance"], wounds=3)], [foe(BLADE)], IN_CONTACT, (), FIGHT),
        "Foe",
        0,
    ),
    "no stance": (play([hero(BLADE, wounds=3)], [foe(BLADE)], IN_CONTACT, (), FIGHT), "Foe", 3),
    "Trained Assassin": (
        play([hero(GUN, has=["Trained Assassin"], apl=3)], [foe(GUN)], HERO_IN_COVER, SHOOT, SHOOT),
        "Foe",
        0,
    ),
    "Trained Assassin, with no AP left": (
        play([hero(GUN, has=["Trained Assassin"])], [foe(GUN)], HERO_IN_COVER, SHOOT, SHOOT),
        "Foe",
        3,
    ),
    "Disciplinarian": (
        play(
            [hero(die("ranged")), hero(has=["Schola Progenium Disciplinarian"], name="Friend")],
            [foe()],
            PAIR,
            SHOOT,
            abilities=HURT,
        ),
        "Hero",
        ONE_DIE,
    ),
    "Merciless Castigation": (
        play([hero(BLADE, has=["Merciless Castigation"])], [foe()], IN_CONTACT, FIGHT),
        "Hero",
        6,
    ),
    "Merciless Castigation, at no other enemy": (
        play(
            [hero(BLADE, has=["Merciless Castigation"])],
            [foe(wounds=3, count=2)],
            table(area(1, y=1), area(0, height=2)),
            FIGHT,
        ),
        "Hero",
        3,
    ),
    "Spread the Word": (play([WORD], [foe()], APART, SHOOT), "Hero", 5),
    "Spread the Word, in company": (
        play([WORD, hero(name="Friend")], [foe()], PAIR, SHOOT),
        "Hero",
        3,
    ),
    "Conversion Field": (shot([FIELD], GUN, defence_dice=1), "Foe", 1.0),
    "Conversion Field, from close by": (shot([FIELD], GUN, NEAR, defence_dice=1), "Foe", 3 / 2),
    "The Emperor Protects": (shot([PREACHER], GUN, **PROTECTS), "Foe", 3 / 4),
    "The Emperor Protects, with no Sermon": (shot([hero()], GUN, **PROTECTS), "Foe", 3 / 2),
    "Fervent Brawl": (
        play([hero(die("melee"), has=[SERMON])], [foe()], IN_CONTACT, FIGHT, **BRAWL),
        "Hero",
        1.5 * ONE_DIE,
    ),
    "Fervent Brawl, with no Sermon": (
        play([hero(die("melee"))], [foe()], IN_CONTACT, FIGHT, **BRAWL),
        "Hero",
        ONE_DIE,
    ),
    "Zealous Persecution": (
        skilled(play([hero(die("melee"), apl=3)], [foe()], NEAR, ["charge", "fight"], **ZEAL)),
        "Hero",
        (3 + 5 + 5) / 6,
    ),
    "Zealous Persecution, with no charge": (
        play([hero(die("melee"))], [foe()], IN_CONTACT, FIGHT, **ZEAL),
        "Hero",
        ONE_DIE,
    ),
    "Zealous Persecution, retaliating after a charge": (
        play([hero(die("melee"))], [foe(weapon("melee"))], NEAR, ["charge"], FIGHT, **ZEAL),
        "Hero",
        ONE_DIE,
    ),
    "Rosarius": (shot([hero()], plain(2), ploy="Rosarius"), "Foe", 3),
    "Rosarius, a critical hit": (
        shot([hero()], weapon("ranged", "Crits 1", damage="3/5"), ploy="Rosarius"),
        "Foe",
        5,
    ),
    "Ardent Eradication": (
        play([hero(die("ranged", attacks=2), has=[SERMON])], [foe()], NEAR, SHOOT, **ARDENT),
        "Hero",
        3 * ONE_DIE,
    ),
    "Ardent Eradication, far from the orator": (
        play(
            [hero(die("ranged"), has=[SERMON])], [foe()], table(area(0), area(6)), SHOOT, **ARDENT
        ),
        "Hero",
        ONE_DIE,
    ),
    "Ardent Eradication, as far from a Confessor": (
        play(
            [hero(die("ranged"), has=[SERMON], name="Confessor")],
            [foe()],
            table(area(0), area(6)),
            SHOOT,
            **ARDENT,
        ),
        "Confessor",
        1.5 * ONE_DIE,
    ),
}


@pytest.mark.parametrize("case", MEANS)
def test_mean_damage(case):
    assert_mean(*MEANS[case])


def test_another_preaches_once_the_confessor_has_fallen():
    scene = at_the_start({"remove": True}, who=named("Confessor"))
    assert_mean(shot([CONFESSOR, PREACHER], CANNON, PAIR, abilities=scene), "Foe", 4)


@pytest.mark.parametrize(
    ("has", "friends", "taken"), [([], [CONFESSOR], 4), (["Defend the Faith"], [], 5)]
)
def test_only_an_orators_sermon_follows_one_who_leaves_it(has, friends, taken):
    """The hero charges away and fights. Then it is fought. Neither can block."""
    scenario = play(
        [hero(hits("melee", 1, "Brutal", damage="9/0"), has=has, apl=3), *friends],
        [foe(hits("melee", 1, "Brutal", damage="5/0"))],
        table(area(0, height=2), area(9, height=2), objectives=[[0.5, 1]]),
        ["charge", "fight"],
        FIGHT,
        mission="secure",
        abilities=idle("Confessor"),
    )
    fought = [both for t in TRIALS if len(both := events(scenario, "fight", t)) == 2]
    assert {(ours["damage_taken"], theirs["damage"]) for ours, theirs in fought} == {(taken, 5)}


@pytest.mark.parametrize(
    ("rules", "saves", "burns"),
    [
        (["Severe"], 0, {1, 2, 3}),
        ([], 0, set()),
        (["Severe"], 1, set()),
        (["Severe", "Devastating 1"], 1, {1, 2, 3}),
    ],
)
def test_blaze_needs_damage_from_a_critical_success(rules, saves, burns):
    gun = hits("ranged", 1, "Blaze*", *rules)
    sure = [{"stat": "sure_saves", "plus": 1}, {"stat": "save_promotions", "plus": 1}]
    scenario = play(
        [hero(gun)], [foe()], APART, SHOOT, defence_dice=saves, abilities=always(sure, "enemies")
    )
    assert {n for t in range(12) for n in told(scenario, "damage", "damage", "Foe", t)} == burns


def test_a_blaze_burns_on_one_time_in_three():
    """The foe loses 2 on average in the first turning point, and 2/3 in the second."""
    scene = at_the_start({"give_token": "Ablaze"}, who="enemies")
    scenario = play([hero(weapon("melee", "Blaze*"))], [foe()], abilities=scene, turning_points=2)
    rows = sim.run(scenario, trials=4000, workers=1).to_dict()["abilities"]
    assert [row["uses"] for row in rows if row["name"] == "Ablaze"] == [
        pytest.approx(4 / 3, abs=0.04)
    ]


@pytest.mark.parametrize(
    ("board", "rounds", "mean"), [(NEAR, 1, 3 / 3), (NEAR, 2, 6 - 3 * 8 / 9), (APART, 1, 3)]
)
def test_declamation_stops_one_action_in_a_battle(board, rounds, mean):
    scenario = shot([hero(has=["Commanding Declamation"])], GUN, board, turning_points=rounds)
    assert_mean(scenario, "Foe", mean)


def free_moves(scenario, kind, trial=0):
    return [event for event in events(scenario, kind, trial) if event.get("free")]


@pytest.mark.parametrize(("has", "rounds"), [([SERMON], {2}), ([], set())])
def test_friends_follow_the_orator_from_the_second_round(has, rounds):
    leader = hero(BLADE, has=["Lead the Procession", *has], name="Confessor", move=4)
    scenario = play(
        [leader, hero(BLADE, name="Friend", move=4)],
        [foe()],
        table(area(0, height=2), area(28)),
        ["reposition"],
        turning_points=2,
    )
    moves = [move for t in TRIALS for move in free_moves(skilled(scenario), "reposition", t)]
    assert {move["round"] for move in moves} == rounds
    assert all(move["unit"] == "Friend" and move["distance"] <= 3 for move in moves)


def test_the_flock_rallies_toward_the_orator():
    board = table(area(0, width=7), area(28), area(1, width=5, type="light"))
    scenario = play(
        [CONFESSOR, hero(BLADE)],
        [foe()],
        board,
        ["dash"],
        ploy="Rally The Flock",
        turning_points=2,
        action_costs={"dash": 3},
    )
    moved = 0
    for trial in range(12):
        at = {e["unit"]: e["at"] for e in events(scenario, "deploy", trial)}
        for move in events(scenario, "dash", trial):
            assert (move["unit"], move["round"]) == ("Hero", 2)
            assert dist(move["to"], at["Confessor"]) < dist(at["Hero"], at["Confessor"])
            moved += 1
    assert moved


@pytest.mark.parametrize(
    ("has", "apl", "held"),
    [([], 1, True), (["Cherub"], 1, False), ([], 2, False), (["Cult Icon"], 2, True)],
)
def test_who_holds_a_marker(has, apl, held):
    assert holds_the_marker(TEAM, [hero(has=has)], [foe(apl=apl)]) == held


@pytest.mark.parametrize(
    ("has", "walled", "at", "charges"),
    [(["Fly"], True, 5, 1), ([], True, 5, 0), (["Fly"], False, 10, 0), ([], False, 10, 1)],
)
def test_flying_passes_walls_and_adds_nothing_to_a_charge(has, walled, at, charges):
    board = table(area(0), area(at), *[area(2, type="heavy")] * walled)
    scenario = play([hero(BLADE, has=has)], [foe()], board, ["charge"])
    assert len(events(scenario, "charge")) == charges


@pytest.mark.parametrize(("name", "damage"), [("Friend", 3), ("Assassin", 0), ("Miraculist", 0)])
def test_incentivise_pays_for_a_friends_shot(name, damage):
    units = [hero(has=["Incentivise"], name="Confessor"), hero(GUN, name=name, apl=1)]
    scenario = play(units, [foe()], PAIR, SHOOT, turning_points=2)
    assert {max(told(scenario, "shoot", "damage", trial=t), default=0) for t in TRIALS} == {damage}


@pytest.mark.parametrize(("board", "damage"), [(NEAR, 0), (APART, 3)])
def test_the_null_skull_takes_away_an_extra_action_point(board, damage):
    scene = at_the_start({"stat": "apl", "plus": 1, "lasts": "battle"}, who="enemies")
    scenario = play(
        [hero(has=["Null Skull"])], [foe(GUN, apl=1)], board, (), SHOOT, abilities=scene
    )
    assert_mean(scenario, "Foe", damage)


def test_the_miracle_happens_once():
    scenario = play(
        [hero(BLADE, has=["Miracle"], wounds=3)],
        [foe(plain(3))],
        APART,
        ["dash"],
        SHOOT,
        turning_points=2,
        action_costs={"dash": 3, "shoot": 2},
    )
    assert [event["round"] for event in events(scenario, "dash")] == [1]
    assert [event["round"] for event in events(scenario, "removed")] == [2]
    assert_mean(scenario, "Foe", 3 + 1)


@pytest.mark.parametrize(("first", "shots"), [("defender", 1), ("attacker", 0)])
def test_devotion_gives_the_ready_a_last_action_at_any_price(first, shots):
    """The hero could never pay for its shot. The icon's bearer stays out of the way."""
    scenario = play(
        [hero(GUN, wounds=3, apl=1), hero(has=["Imperial Cult Devotion"], name="Friend")],
        [foe(GUN)],
        PAIR,
        SHOOT,
        SHOOT,
        abilities=always({"protect_from": "shots"}, named("Friend")) | idle("Friend"),
    )
    scenario["situation"]["first"] = first
    assert_mean(scenario, "Hero", 3 * shots)
    assert told(scenario, "removed", "unit") == ["Hero"]


@pytest.mark.parametrize(("board", "wounds"), [(APART, {11, 12, 13, 14, 15}), (IN_CONTACT, {9})])
def test_the_medikit_heals_out_of_melee(board, wounds):
    scenario = play([hero(has=["Medikit"])], [foe()], board, abilities=HURT, turning_points=2)
    found = {told(scenario, "activate", "wounds", "Hero", t)[1] for t in TRIALS}
    assert found <= wounds


@pytest.mark.parametrize(
    ("rules", "at", "burns"), [(["Blaze*"], 2, True), ([], 2, False), (["Blaze*"], 4, False)]
)
def test_redeemed_through_fire(rules, at, burns):
    """A friend keeps the battle going until the foe's next activation."""
    falls = {"held_by": "attacker", "trigger": "activation ends", "when": 'unit named "Hero"'}
    scenario = play(
        [hero(weapon("ranged", *rules)), hero(weapon("ranged", "Blaze*"), name="Friend")],
        [foe()],
        table(area(0, height=2), area(at)),
        ploy="Redeemed Through Fire",
        abilities={"Falls": falls | {"do": {"remove": True}}},
        turning_points=2,
    )
    assert bool(told(scenario, "damage", "damage", "Foe")) == burns


@pytest.mark.parametrize(
    ("arms", "friend", "victim"),
    [
        (GUN, "Friend", "Friend"),
        (BLADE, "Friend", "Friend"),
        (plain(1, 'Torrent 0"'), "Friend", "Confessor"),
        (GUN, "Miraculist", "Confessor"),
    ],
)
def test_unwavering_devotion_puts_a_friend_in_the_way(arms, friend, victim):
    kind = "shoot" if arms["type"] == "ranged" else "fight"
    scenario = play(
        [CONFESSOR, hero(name=friend)],
        [foe(arms)],
        table(area(0, height=2), area(10 if kind == "shoot" else 1)),
        (),
        [kind],
        ploy="Unwavering Devotion",
        abilities=always([{"protect_from": "shots"}, {"protect_from": "fights"}], named(friend)),
    )
    assert told(scenario, kind, "target") == [victim]


def test_the_real_team(community_data):
    assert_imports_whole(
        community_data, ("2024 - Sanctifier.cat", "killteamjson-fork-IMP-SANC.json"), 0.85
    )
