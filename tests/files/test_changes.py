import pytest

import sim
from tests.files.samples import (
    GUARD,
    KNIFE,
    RIFLE,
    SNIPER,
    attackers,
    battle,
    defenders,
    refusal,
    shot,
    written,
)


def rules(weapon):
    return [str(rule) for rule in weapon.rules]


def wounds(scenario):
    return [unit.wounds for unit in (*attackers(scenario), *defenders(scenario))]


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        ("attacker.units.Guard.wounds", 9, [9, 7, 10]),
        ("Attacker.Units.  gUARD .Wounds", 9, [9, 7, 10]),
        ("attacker.units.1.wounds", 9, [8, 9, 10]),
        ("attacker.units.*.wounds", {"add": 1}, [9, 8, 10]),
        ("*.units.*.wounds", {"add": -1}, [7, 6, 9]),
        ("defender.units.Veteran.wounds", {"add": 2}, [8, 7, 12]),
        ("defender.units.Guard.wounds", 3, [8, 7, 3]),
        ("units.Guard.wounds", 9, [9, 7, 9]),
        ("units.Guard.wounds", {"add": 1}, [9, 7, 11]),
        ("units.Veteran.wounds", 12, [8, 7, 12]),
        ("units.*.wounds", {"add": 1}, [9, 8, 11]),
        ("roster.Guard.wounds", 9, [9, 7, 10]),
    ],
)
def test_each_form_of_path_reaches_its_units(path, value, expected):
    scenario = sim.load(battle())
    assert wounds(scenario.set({path: value})) == expected
    assert wounds(scenario) == [8, 7, 10]


def test_a_unit_changes_in_the_roster_and_among_the_entrants():
    entrants = {"A": {"units": [{"unit": "Guard"}]}, "B": {"units": [GUARD]}}
    scenario = sim.load(battle(entrants=entrants)).set({"units.Guard.wounds": {"add": 1}})
    assert [side.units[0].wounds for side in scenario.parts.entrants.values()] == [9, 9]
    assert scenario.to_dict()["roster"][0]["wounds"] == 9


def test_defaults_and_roster_values_can_be_changed():
    scenario = sim.load(battle()).set(
        {
            "attacker.units.Guard.apl": {"add": 1},
            "attacker.units.Guard.weapons.Rifle.hit": {"add": 1},
            "attacker.units.Guard.weapons.Rifle.damage": {"add": 1},
            "situation.mission": "kill",
            "trials": {"add": 5},
        }
    )
    guard = attackers(scenario)[0]
    assert (guard.apl, guard.weapons[0].hit, guard.weapons[0].damage) == (3, 4, (4, 5))
    assert defenders(scenario)[0].weapons[0].hit == 3
    assert (scenario.parts.situation.mission, scenario.case.trials) == ("kill", 10_005)


def test_lists_are_edited_whatever_the_spelling_of_their_items():
    edit = {"add": ["Rending"], "remove": ["devastating3"]}
    scenario = sim.load(battle()).set(
        {
            "units.Sniper.weapons.Rifle.rules": edit,
            "attacker.units": {"remove": ["guard"]},
            "defender.units": {"add": [{"unit": "Sniper"}]},
        }
    )
    assert [unit.name for unit in attackers(scenario)] == ["Sniper"]
    assert rules(defenders(scenario)[1].weapons[0]) == ["Rending"]


def test_a_name_with_a_dot_or_made_of_digits_is_quoted():
    units = [GUARD | {"name": "Mk. II"}, SNIPER | {"name": "0"}]
    scenario = sim.load(battle(attacker={"units": units}))
    changes = {'attacker.units."Mk. II".wounds': 1, "attacker.units.'0'.wounds": 2}
    assert wounds(scenario.set(changes)) == [1, 2, 10]


@pytest.mark.parametrize(
    "path", ["attacker.wounds", "attacker.units.0.wounds", "units.Guard.wounds"]
)
@pytest.mark.parametrize("side", [{"unit": "Guard"}, GUARD, {"units": [{"unit": "Guard"}]}])
def test_a_side_of_one_unit_takes_both_kinds_of_path(path, side):
    assert wounds(sim.load(shot(attacker=side)).set({path: {"add": 1}})) == [9, 7]


@pytest.mark.parametrize("together", [True, False])
def test_an_edit_made_before_the_unit_changes_applies_to_the_new_unit(together):
    edits = {"attacker.weapons.Rifle.attacks": {"add": 1}, "attacker.wounds": {"add": 1}}
    swap, scenario = {"attacker.unit": "Sniper"}, sim.load(shot())
    scenario = scenario.set(edits | swap) if together else scenario.set(edits).set(swap)
    unit = attackers(scenario)[0]
    assert (unit.name, unit.wounds, len(unit.weapons)) == ("Sniper", 8, 1)
    assert (unit.weapons[0].attacks, rules(unit.weapons[0])) == (5, ["Devastating 3"])


def test_an_earlier_edit_that_the_new_unit_cannot_take_is_an_error():
    scenario = sim.load(shot()).set({"attacker.weapons.Knife.attacks": 5})
    assert "now matches nothing" in refusal(scenario.set, {"attacker.unit": "Sniper"})


def test_a_change_to_a_unit_everywhere_does_not_follow_its_replacement():
    changes = {"units.Guard.wounds": 20, "attacker.units.Guard.unit": "Sniper"}
    changes |= {"attacker.units.Guard.count": 5, "attacker.units.Sniper.count": 2}
    scenario = sim.load(battle()).set(changes)
    assert [(u.count, u.wounds) for u in attackers(scenario)] == [(5, 7), (2, 7)]
    assert defenders(scenario)[0].wounds == 20


def test_a_replaced_list_is_in_place_before_its_items_change():
    changes = {"attacker.weapons.0.attacks": 6, "attacker.weapons": [RIFLE | {"hit": 5}]}
    weapon = attackers(sim.load(shot()).set(changes))[0].weapons[0]
    assert (weapon.attacks, weapon.hit) == (6, 5)


def test_a_new_mode_is_in_place_before_its_fields_change():
    sides = {role: {"units": [{"unit": "Guard"}]} for role in ("attacker", "defender")}
    scenario = sim.load(shot(**sides)).set({"attacker.policy": "hold", "mode": "battle"})
    assert scenario.to_dict()["attacker"]["policy"] == "hold"


def test_a_new_roster_file_is_read_before_its_units_change(tmp_path):
    roster = written(tmp_path, "v2.csv", "name,save,wounds\nSniper,3+,12\n")
    scenario = sim.load(shot(attacker=GUARD))
    changed = scenario.set({"units.Sniper.wounds": {"add": 1}, "roster": [str(roster)]})
    assert (defenders(changed)[0].wounds, defenders(changed)[0].save) == (13, 3)


def test_a_bad_change_to_a_card_is_not_lost_behind_a_good_one():
    changes = {"units.Sniper.wounds": -1, "units.Guard.save": 3}
    assert "at least 1" in refusal(sim.load(shot()).set, changes)


def test_weapons_chosen_by_name_can_be_changed():
    modes = [RIFLE | {"name": f"Beamer ({mode})"} for mode in ("low", "high")]
    roster = [GUARD | {"other_weapons": modes}, SNIPER]
    side = {"unit": "Guard", "weapons": ["Beamer", "Knife"]}
    scenario = sim.load(shot(roster=roster, attacker=side))
    changed = scenario.set({"attacker.weapons.Beamer.attacks": {"add": 1}})
    assert [weapon.attacks for weapon in attackers(changed)[0].weapons] == [5, 5, 3]
    changed = scenario.set({"attacker.weapons": {"remove": ["Beamer"], "add": ["Rifle"]}})
    assert [weapon.name for weapon in attackers(changed)[0].weapons] == ["Knife", "Rifle"]


def test_a_unit_named_with_its_title_answers_to_its_own_name_too():
    roster = [GUARD | {"title": "Ash Wardens"}, SNIPER]
    scenario = sim.load(battle(roster=roster, attacker={"units": [{"unit": "Ash Warden Guard"}]}))
    for path in ("attacker.units.Guard", "attacker.units.Ash Warden Guard", "units.Guard"):
        assert wounds(scenario.set({f"{path}.wounds": {"add": 1}}))[0] == 9


def test_a_card_of_the_game_supplies_the_value_to_adjust():
    side = {"units": [{"name": "A", "card": "US-18"}]}
    scenario = sim.load({"game": "battlefront", "attacker": side, "defender": side})
    scenario = scenario.set({"attacker.units.A.move": {"add": 1}})
    assert attackers(scenario)[0].move == 5
    assert attackers(scenario.set({"attacker.units.A.card": "US-08"}))[0].move == 11


@pytest.mark.parametrize(
    ("path", "value", "says"),
    [
        ("attacker.units.Gaurd.wounds", 9, "Did you mean 'Guard'"),
        ("units.Snipr.wounds", 9, "Did you mean 'Sniper'"),
        ("atacker.policy", "hold", "Did you mean 'attacker'"),
        ("attacker.units.Guard.wonds", 9, "Did you mean 'wounds'"),
        ("attacker.units.Guard.wonds", {"add": 1}, "Did you mean 'wounds'"),
        ("units.Guard.weapons.Rifel.hit", 2, "Did you mean 'Rifle'"),
        ("entrants.Mine.policy", "hold", "no entrant 'Mine'"),
        ("attacker.units.7.wounds", 9, "matches nothing"),
        ("attacker.units.Guard.wounds.x", 9, "matches nothing"),
        ("attacker.units.Guard.wounds", "+1", "{add: 1}"),
        ("attacker.units.Guard.wounds", {"remove": [1]}, "edits a list"),
        ("attacker.units.Guard.name", {"add": 1}, "needs a number or a list"),
        ("units.Guard.weapons.Rifle.rules", {"remove": ["Hot"]}, "not there to remove"),
        ("units.Guard.weapons.Rifle.rules", ["Rendng"], "Did you mean 'Rending'"),
        ("attacker.units.Guard.unit", "Nobody", "not in the roster"),
        ("attacker..wounds", 9, "not a path"),
        ("mode", "batle", "Did you mean 'battle'"),
        ("extends", "other.yaml", "cannot be changed"),
    ],
)
def test_a_bad_change_says_what_is_wrong(path, value, says):
    assert says in refusal(sim.load(battle()).set, {path: value})


def test_a_name_that_fits_two_items_is_refused():
    scenario = sim.load(shot(attacker=GUARD | {"weapons": [RIFLE, KNIFE, RIFLE]}))
    assert "fits the items 0, 2" in refusal(scenario.set, {"attacker.weapons.Rifle.hit": 2})


def test_a_changed_scenario_loads_again_from_its_dict():
    scenario = sim.load(battle()).set({"units.Guard.weapons.*.attacks": {"add": 1}})
    assert sim.load(scenario.to_dict()).case.matchup == scenario.case.matchup
