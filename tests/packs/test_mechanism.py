"""Packs of our own invention, so that nothing here depends on what ships."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

import sim
from sim.balance.armoury import Armoury
from sim.engine import ScenarioError
from sim.games.killteam import WeaponRule

REFERENCE = Path(__file__).parents[2] / "docs" / "reference" / "packs.md"
GUN = {"name": "Gun", "type": "ranged", "attacks": 4, "hit": "3+", "damage": "3/4"}


def pack(team=None, **lines):
    return {"format": 1, "game": "killteam", **({"teams": [team]} if team else {}), **lines}


def unit(title="", *rules, **fields):
    card = {"name": "Reeve", "title": title, "save": "4+", "wounds": 9, "weapons": [GUN]}
    return card | {"unmodelled": list(rules)} | fields


def battle(packs, ours, theirs=None, **more):
    sides = {"attacker": {"units": [ours]}, "defender": {"units": [theirs or unit()]}}
    return sim.load({"game": "killteam", "mode": "battle", "packs": packs, **sides, **more})


def scores(points):
    return {"trigger": "battle starts", "do": {"score": points}}


def bonus(scenario):
    """Each side's points from abilities: where nobody may attack, the kill op gives none."""
    calm = {"situation.mission": "kill", "*.forbid": ["shoot", "fight"]}
    metrics = sim.run(scenario.set(calm), trials=4).to_dict()["metrics"]
    return metrics["attacker_vp"]["value"], metrics["defender_vp"]["value"]


OWLS = pack("Owls", rules={"Wise X": None}, abilities={"Wise X": scores("X")})


def test_a_printed_rule_gives_its_ability_with_its_value():
    scenario = battle([OWLS], unit("owl", "Wise 3"), unit("Other", "Wise 2"))
    assert bonus(scenario) == (3, 0)
    assert scenario.case.not_modelled() == {"Wise 2": ["Reeve"]}


def test_a_match_up_that_reaches_no_pack_is_untouched():
    scenario = battle([OWLS], unit())
    assert scenario.case.matchup.rules is scenario.parts.rules
    assert scenario.case.matchup.attacker is scenario.parts.attacker


def hoarders(team, each):
    abilities = {
        "Hoard": {"trigger": "battle starts", "do": {"give_token": "Old Coin", "to": "units"}},
        "Old Coin X": {"trigger": "battle ends", "do": {"score": f"{each} * unit.old_coin"}},
        "Envy": {
            "trigger": "battle ends",
            "when": "unit has Old Coin and any(enemies with Old Coin)",
            "do": {"score": 10},
        },
    }
    return pack(team, rules={"Hoard": {"gives": ["Hoard", "Envy"]}}, abilities=abilities)


def test_two_teams_may_mean_different_things_by_one_name():
    packs = [hoarders("Owls", 1), hoarders("Crows", 4)]
    scenario = battle(packs, unit("Owls", "Hoard"), unit("Crows", "Hoard"))
    assert bonus(scenario) == (15, 15)  # each unit holds one coin of each kind
    assert "Hoard (Crows)" in scenario.case.matchup.rules.abilities
    assert bonus(battle(packs, unit("Owls", "Hoard"))) == (11, 1)


def test_the_scenarios_own_ability_wins():
    own = {"abilities": {"Wise X": scores("2 * X")}}
    assert bonus(battle([OWLS], unit("Owls", "Wise 3"), rules=own)) == (6, 0)


def test_a_later_pack_overrides_an_earlier_one():
    later = pack(abilities={"Wise X": scores(7)})
    assert bonus(battle([OWLS, later], unit("Owls", "Wise 3"))) == (7, 0)


def test_a_path_reaches_into_the_pack_of_the_team_in_play():
    packs = [
        pack(team, side=["Luck"], abilities={"Luck": scores(1) | {"held_by": "side"}})
        for team in ("Owls", "Crows")
    ]
    assert bonus(battle(packs, unit("Owls")).set({"rules.abilities.Luck.do.score": 5})) == (5, 0)
    both = battle(packs, unit("Owls"), unit("Crows"))
    assert bonus(both.set({"rules.abilities.Luck (Crows).do.score": {"add": 2}})) == (1, 3)
    with pytest.raises(ScenarioError, match=r"Say Luck \(Owls\) or Luck \(Crows\)"):
        both.set({"rules.abilities.Luck.do.score": 5})


CHOOSY = pack(
    "Owls",
    choices={
        "first": {"options": ["Low", "High"], "default": "Low"},
        "second": {"options": ["Low", "High"], "differs_from": "first"},
    },
    abilities={name: scores(n) | {"held_by": "side"} for name, n in (("Low", 1), ("High", 4))},
)


def test_a_choice_has_a_default_and_can_be_swept():
    scenario = battle([CHOOSY], unit("Owls"))
    assert bonus(scenario) == (1, 0)
    axes = {"attacker.choices.first": ["high", "none"]}
    calm = scenario.set({"situation.mission": "kill", "*.forbid": ["shoot"], "sweep": axes})
    assert list(sim.sweep(calm, trials=4)["attacker_vp"]) == [4, 0]


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("attacker.choices.first", "Hihg", "High"),
        ("attacker.choices.first", ["Low", "High"], "at most 1"),
        ("attacker.choices.second", "Low", "for first too"),
        ("defender.choices.first", "Low", "no such choice"),
    ],
)
def test_a_bad_choice_is_refused(path, value, cause):
    with pytest.raises(ScenarioError, match=cause):
        battle([CHOOSY], unit("Owls")).set({path: value})


def test_only_a_side_with_a_pack_has_command_points():
    counts = {"held_by": "side", "trigger": "battle ends", "do": {"score": "CP + 10 * enemy.CP"}}
    owls = pack("Owls", side=["Count"], abilities={"Count": counts})
    changes = {"rules.turning_points": 1}
    assert bonus(battle([owls], unit("Owls")).set(changes)) == (3, 0)  # 2, and 1 in the first


def test_a_pack_gives_a_unit_a_rule_that_its_card_omits_but_not_twice():
    owls = OWLS | {"units": {"Reeve": ["Wise 2"]}}
    assert bonus(battle([owls], unit("Owls", name="Owl Reeve"), unit("Owls", name="Chick"))) == (
        2,
        0,
    )
    assert bonus(battle([owls], unit("Owls", "Wise 2"))) == (2, 0)


def test_the_references_example_plays_and_says_what_it_leaves_out():
    wardens = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", REFERENCE.read_text(), re.S)[1])
    leech = GUN | {"rules": ["Leech 2*"]}
    scenario = battle([wardens], unit("Marsh Wardens", "Standard Issue", weapons=[leech]))
    assert scenario.case.matchup.attacker.units[0].weapons[0].abilities == ("Leech 2",)
    notices = {str(notice): notice.code for notice in scenario.case.warnings()}
    partly = "Partly modelled: Leech X leaves out the bonus against vehicles."
    assert notices[partly] == "partly_modelled"
    assert "not_modelled" not in notices.values()


SNIPER = unit(weapons=[GUN, GUN | {"name": "Ambush", "rules": ["Concealed Position*"]}])


def test_a_profile_whose_restriction_is_not_modelled_plays_only_if_it_is_named():
    def carried(scenario):
        return [weapon.name for weapon in scenario.case.matchup.attacker.units[0].weapons]

    modelled = battle(None, {"unit": "Reeve"}, roster=[SNIPER])
    assert carried(modelled) == ["Gun", "Ambush"]
    off = modelled.set({"packs": "none"})
    assert carried(off) == ["Gun"]
    named = off.set({"attacker.units.0.weapons": ["Ambush"]})
    assert carried(named) == ["Ambush"]
    assert any("without the restriction" in notice for notice in named.case.warnings())


def team_file(folder, wise="Score 1 point."):
    rules = [("Wise 1", wise), ("Odd", "Odd."), ("Half", "Half."), ("Kit", "Kit.")]
    operative = {"opTypeName": "Reeve", "APL": 2, "MOVE": '6"', "SAVE": "4+", "WOUNDS": 9}
    operative["abilities"] = [{"abilityName": n, "description": text} for n, text in rules]
    ploys = [{"ployName": "Hoot", "description": "Secret words."}]
    path = folder / "owls.json"
    path.write_text(json.dumps({"killteamName": "Owls", "opTypes": [operative], "ploys": ploys}))
    return path


def test_coverage_counts_only_whole_rules_and_lists_army_building_apart(tmp_path):
    entries = {
        "Wise X": {},
        "Half": {"status": "partly modelled", "leaves_out": "half", "gives": "Wise 1"},
        "Kit": {"status": "army building"},
    }
    rules = {"game": "killteam", "packs": [OWLS | {"rules": entries}]}
    listing = sim.roster(team_file(tmp_path), rules=rules)
    assert listing.coverage == {
        "rules": 3,
        "modelled": 1,
        "share": 1 / 3,
        "partly_modelled": 1,
        "army_building": ["Kit"],
    }


def test_a_skeleton_loads_holds_no_text_and_notices_changed_text(tmp_path):
    file, written = team_file(tmp_path), tmp_path / "pack.yaml"
    sim.roster(file, "killteam", pack=written)
    assert "Secret" not in written.read_text()
    with pytest.raises(ScenarioError, match="would be lost"):
        sim.roster(file, "killteam", pack=written)

    def warnings():
        scenario = battle([str(written)], {"unit": "Reeve"}, roster=str(file))
        return sim.run(scenario, trials=2).notices

    assert any("Not modelled: Hoot" in notice["text"] for notice in warnings())
    finished = yaml.safe_load(written.read_text()) | {"abilities": OWLS["abilities"]}
    finished["rules"]["Wise X"]["status"] = "modelled"
    written.write_text(yaml.safe_dump(finished))
    team_file(tmp_path, "**Score**  1 point")
    assert "rule_changed" not in [notice["code"] for notice in warnings()]
    team_file(tmp_path, "Score 2 points.")
    assert "rule_changed" in [notice["code"] for notice in warnings()]


def test_a_spreadsheet_exported_from_an_import_keeps_its_pack(tmp_path):
    sim.roster(team_file(tmp_path), "killteam", out=tmp_path / "owls.csv")
    assert bonus(battle([OWLS], {"unit": "Reeve"}, roster=str(tmp_path / "owls.csv"))) == (1, 0)


def test_a_scenario_as_data_carries_its_packs(tmp_path):
    (path := tmp_path / "owls.yaml").write_text(yaml.safe_dump(OWLS))
    data = battle([str(path)], unit("Owls", "Wise 3")).to_dict()
    path.unlink()
    assert bonus(sim.load(data)) == (3, 0)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("rules:\n  Wise: {}", "line 4.*no ability is called 'Wise'"),
        ("abilities:\n  Wise:\n    trigger: sunrise\n    do: {heal: 1}", "line 5.*sunrise"),
        ("rules:\n  Wise: {status: partly modelled}", "line 4.*leaves_out"),
        ("side: [Hoot]", "line 3.*Hoot"),
        ("team: Owls", "line 3.*teams"),
    ],
)
def test_a_mistake_in_a_pack_names_its_file_and_line(tmp_path, lines, expected):
    (path := tmp_path / "bad.yaml").write_text(f"format: 1\ngame: killteam\n{lines}\n")
    with pytest.raises(ScenarioError, match=f"bad.yaml.*{expected}"):
        battle([str(path)], unit())


def test_a_side_can_play_without_one_of_its_packs_abilities():
    scenario = battle([OWLS], unit("Owls", "Wise 3"), unit("Owls", "Wise 2"))
    assert bonus(scenario.set({"attacker.without": ["wise"]})) == (0, 2)
    with pytest.raises(ScenarioError, match="Did you mean 'Wise'"):
        scenario.set({"attacker.without": ["Wize"]})


def test_sensitivity_prices_a_packs_ability_by_taking_it_away():
    calm = {"situation.mission": "kill", "*.forbid": ["shoot", "fight"], "rules.turning_points": 1}
    scenario = battle([OWLS], unit("Owls", "Wise 3", weapons=[])).set(calm)
    largest = sim.sensitivity(scenario, trials=8, workers=1).to_frame().iloc[0]
    assert largest["feature"] == "Wise"


def test_the_forces_that_price_a_roster_share_their_rules_and_so_a_batch():
    cards = [unit("Owls", "Wise 1"), unit(name="Crow")]
    armoury = Armoury(sim.load({"game": "killteam", "packs": [OWLS], "roster": cards}), None, [])
    wise, plain = (armoury.case(np.array([force, force])) for force in ([1, 0], [0, 1]))
    assert wise.mode.shape(wise.setup) == plain.mode.shape(plain.setup)


def test_a_plug_ins_keyword_wins():
    owls = pack("Owls", rules={"Wise": None}, abilities={"Wise": scores(1)})
    reeve = unit("Owls", weapons=[GUN | {"rules": ["Wise*"]}])
    assert bonus(battle([owls], reeve)) == (1, 0)
    sim.register(WeaponRule("Wise", each_activation=lambda _: 1))
    assert bonus(battle([owls], reeve)) == (0, 0)


def test_the_how_tos_pack_plays_every_rule_that_it_models(tmp_path):
    page = (REFERENCE.parents[1] / "how-to" / "write-a-pack.md").read_text()
    for name, text in zip(
        ("wardens", "game"), re.findall(r"```yaml\n(.*?)```", page, re.S), strict=True
    ):
        (tmp_path / f"{name}.yaml").write_text(text)
    rules = "Bog Legs", "Field Surgeon", "Reed Cloak", "Levy"
    reeve = unit("Marsh Wardens", *rules, weapons=[GUN | {"rules": ["Rot*"]}])
    (tmp_path / "wardens.json").write_text(json.dumps({"units": [reeve]}))
    result = sim.run(tmp_path / "game.yaml", trials=50, workers=1)
    assert not {"not_modelled", "unused_ability"} & {notice["code"] for notice in result.notices}
    assert (
        sim.load(tmp_path / "game.yaml")
        .set({"rules.abilities.Medikit.action": 2})
        .case.matchup.rules.abilities["Medikit"]
        .action
        == 2
    )


@pytest.mark.parametrize(
    ("team", "called", "meant"),
    [
        ("Owles", "Reeve", "'Owls'"),
        ("Owls", "Reve", "'Reeve'"),
        ("Owls", "Scout", None),
        ("Asps", "Reve", None),
    ],
)
def test_a_name_that_nearly_fits_a_team_or_a_unit_is_queried(team, called, meant):
    own = pack(team, units={called: ["Wise"]}, abilities={"Wise": scores(1)})
    warnings = sim.run(battle([own], unit("Owls")), trials=2).warnings
    asked = [text.rpartition(" ")[2] for text in warnings if text.startswith("A pack names")]
    assert asked == ([f"{meant}?"] if meant else [])
