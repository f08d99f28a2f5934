import json

import pytest
import yaml

import sim
from tests.files.samples import GUARD, SNIPER, attackers, defenders, refusal, shot, written

TYPED = """\
game: Kill Team
mode: SHOOT
attacker:
  name: no
  move: 6"
  weapons:
    - {name: 1-3, type: Ranged, attacks: 010, hit: 3, damage: 3 / 4, rules: [piercing1, LETHAL 5]}
defender: {name: 007, save: 4+, wounds: 1e1}
situation: {cover: no}
trials: 1e3
"""


def test_yaml_traps_and_loose_spelling_keep_their_meaning(tmp_path):
    scenario = sim.load(written(tmp_path, "s.yaml", TYPED))
    shooter, target = attackers(scenario)[0], defenders(scenario)[0]
    weapon = shooter.weapons[0]
    assert (shooter.name, target.name, weapon.name) == ("no", "007", "1-3")
    assert (weapon.attacks, target.wounds, scenario.case.trials) == (10, 10, 1000)
    assert [str(rule) for rule in weapon.rules] == ["Piercing 1", "Lethal 5+"]
    assert scenario.parts.situation.cover is False


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_scenario_loads_in_any_common_encoding(tmp_path, encoding):
    text = TYPED.replace("name: no", "name: Señor").replace("\n", "\r\n").replace(" ", "\xa0")
    scenario = sim.load(written(tmp_path, "s.yaml", text.encode(encoding)))
    assert attackers(scenario)[0].name == "Señor"


def test_json_with_tabs_loads(tmp_path):
    path = written(tmp_path, "s.json", json.dumps(shot(), indent="\t"))
    assert sim.load(path).case.matchup == sim.load(shot()).case.matchup


def test_all_errors_come_at_once_in_order_with_their_lines(tmp_path):
    text = """\
game: killteam
mode: shoot
trails: 100
attacker:
  weapons:
    - {name: Rifle, type: rangd, attacks: 4, hit: 3+, damage: 3/4,
       rules: [Rendng]}
defender:
  save: 4+
  save: 3+
  wounds: lots
sweep:
  attacker.weapons.Rifel.hit: [2, 3]
  defender.save: {from: 2}
"""
    lines = refusal(sim.load, written(tmp_path, "s.yaml", text)).splitlines()
    expected = [
        "line 3: trails: unknown field. Did you mean 'trials'?",
        "line 6: attacker.weapons.Rifle.type: 'rangd' is not valid. Did you mean 'ranged'?",
        "line 7: attacker.weapons.Rifle.rules.0: 'Rendng' is not a rule",
        "line 10: save: written twice; the first is on line 9",
        "line 11: defender.wounds: expected a number, got 'lots'",
        "line 13: attacker.weapons.Rifel.hit: the path matches nothing",
        "line 14: sweep.defender.save: a range needs both",
    ]
    assert len(lines) == len(expected)
    for line, start in zip(lines, expected, strict=True):
        assert line.startswith(f"{tmp_path / 's.yaml'}, {start}")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "expected a scenario"),
        ("- 1", "expected a scenario"),
        ("mode: shoot", "name the game"),
        ("game: kilteam", "Did you mean 'killteam'"),
        ("game: killteam\nformat: 2", "needs a newer"),
        ("game: killteam\nattacker: [", "line 3: not valid YAML"),
        ("game: killteam\nattacker:\n\twounds: 8", "Indent with spaces"),
        ("game: killteam\nattacker: {unmodelled: [*Venom]}", "Quote text that starts with *"),
        ("game: !!python/object/apply:os.getcwd []", "is not allowed"),
        ("game: killteam\n---\ngame: legion", "one YAML document"),
        ("game: killteam\nroster: absent.csv", "line 2: roster: "),
        ("extends: absent.yaml", "line 1: extends: "),
        ("extends: s.yaml", "leads back"),
        ("game: killteam\nexpect: {scor: [0, 1]}", "Did you mean 'score'"),
    ],
)
def test_a_bad_file_says_what_is_wrong(tmp_path, text, says):
    assert says in refusal(sim.load, written(tmp_path, "s.yaml", text))


def test_extends_merges_mappings_and_replaces_lists(tmp_path):
    written(tmp_path, "base/units.yaml", yaml.safe_dump([GUARD, SNIPER]))
    base = shot(roster=["units.yaml"], situation={"cover": True}, attacker=GUARD)
    written(tmp_path, "base/base.yaml", yaml.safe_dump(base))
    top = {"extends": "base/base.yaml", "situation": {"obscured": True}}
    top["attacker"] = {"weapons": SNIPER["weapons"]}
    scenario = sim.load(written(tmp_path, "top.yaml", yaml.safe_dump(top)))
    assert (scenario.parts.situation.cover, scenario.parts.situation.obscured) == (True, True)
    assert (attackers(scenario)[0].wounds, len(attackers(scenario)[0].weapons)) == (8, 1)
    assert defenders(scenario)[0].name == "Sniper"


def test_an_error_names_the_extended_file_that_holds_it(tmp_path):
    written(tmp_path, "base.yaml", "game: killteam\ndefender: {wounds: 0}\n")
    top = written(tmp_path, "top.yaml", "extends: base.yaml\ndefender: {save: 9}\n")
    message = refusal(sim.load, top)
    assert "base.yaml, line 2: defender.wounds" in message
    assert "top.yaml, line 2: defender.save" in message


def test_a_side_repeated_by_an_alias_changes_alone(tmp_path):
    text = f"game: killteam\nmode: fight\nattacker: &a {json.dumps(GUARD)}\ndefender: *a\n"
    scenario = sim.load(written(tmp_path, "s.yaml", text)).set({"attacker.wounds": 1})
    assert (attackers(scenario)[0].wounds, defenders(scenario)[0].wounds) == (1, 8)


def test_an_unknown_rule_is_a_warning_from_a_roster_file_or_with_a_star(tmp_path):
    def armed(rule):
        return GUARD | {"weapons": [GUARD["weapons"][0] | {"rules": [rule]}]}

    roster = written(tmp_path, "units.yaml", yaml.safe_dump([armed("Venom"), SNIPER]))
    for scenario in (shot(roster=[str(roster)]), shot(attacker=armed("Venom*"))):
        assert "Not modelled: Venom (Guard)." in sim.run(scenario).warnings
    assert "end it with *" in refusal(sim.load, shot(roster=[armed("Venom"), SNIPER]))


def test_a_name_that_fits_several_units_lists_them_until_one_is_picked(tmp_path):
    old = written(tmp_path, "old.yaml", yaml.safe_dump([SNIPER]))
    titled = [SNIPER | {"title": t, "wounds": w} for t, w in (("Ace", 9), ("Raw Recruit", 5))]
    roster = [str(old), str(written(tmp_path, "new.yaml", yaml.safe_dump(titled)))]

    def target(**entry):
        scenario = shot(roster=roster, attacker=GUARD, defender={"unit": "sniper"} | entry)
        return defenders(sim.load(scenario))[0].wounds

    assert "fits 3 units" in (message := refusal(target))
    assert "Sniper (title: Ace, from: new.yaml)" in message
    assert [target(**{"from": "old"}), target(title="ace"), target(title="Recruit")] == [7, 9, 5]
    assert target(unit="Sniper (Ace)") == 9
    assert "no such `from` or `title`" in refusal(target, title="Veteran")
