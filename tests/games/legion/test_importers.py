import shutil

import pytest

import sim
from sim.games.legion.pools import best_weapons, in_range
from tests.files.samples import DATA, attackers, refusal, written

CARDS, SYSTEM = DATA / "frontier.json", DATA / "frontier.gst"
FACTION = """<catalogue id="f" gameSystemId="frontier">
<entryLinks><entryLink id="l" targetId="militia" type="selectionEntry"/></entryLinks></catalogue>"""


def attack(roster, **entry):
    sides = {"attacker": entry, "defender": {"minis": 30, "defense": "white"}}
    fields = {"game": "legion", "mode": "attack", "roster": [str(roster)]}
    return sim.load(fields | sides | {"situation": {"range": 2}})


def firing(scenario):
    unit = attackers(scenario)[0]
    usable = in_range(unit, scenario.parts.situation.range)
    if unit.picks_weapons:
        usable = best_weapons(unit, usable, unit.minis, False, scenario.parts.rules.dice)
    return {weapon.name: minis for weapon, minis in usable}


@pytest.mark.parametrize("roster", [CARDS, SYSTEM])
def test_a_unit_has_the_same_stats_in_both_formats(roster):
    unit = attackers(attack(roster, unit="Militia"))[0]
    assert (unit.rank, unit.type, unit.points) == ("special_forces", "trooper", 40)
    assert (unit.minis, unit.wounds, unit.courage, unit.speed) == (4, 1, None, 2)
    assert (unit.defense, unit.surge_attack, unit.surge_defense) == ("white", "hit", True)


@pytest.mark.parametrize("roster", [CARDS, SYSTEM])
@pytest.mark.parametrize("name", ["X-9 Gunner", "x-9 repeater", "X-9"])
def test_a_heavy_weapon_adds_a_mini_that_fires_it(roster, name):
    scenario = attack(roster, unit="Militia", upgrades=[name])
    assert (attackers(scenario)[0].minis, attackers(scenario)[0].points) == (5, 60)
    assert firing(scenario) == {"Rifle": 4, "X-9 Repeater": 1}
    # With a surge for a hit, a black die hits on 5 faces of 8 and a red on 7. White saves 1 in 6.
    damage = sim.run(scenario).to_dict()["metrics"]["damage"]["value"]
    assert damage == pytest.approx((4 * 5 / 8 + 2 * 7 / 8) * 5 / 6)


def test_upgrades_are_counted_once_however_the_scenario_changes():
    scenario = attack(CARDS, unit="Militia", upgrades=["X-9"])
    more = scenario.set({"attacker.minis": {"add": 1}})
    assert firing(more) == {"Rifle": 5, "X-9 Repeater": 1}
    assert firing(scenario.set({"units.Militia.minis": {"add": 1}})) == firing(more)
    assert firing(scenario.set({"attacker.upgrades": {"add": ["Recruit"]}})) == firing(more)
    better = scenario.set({"attacker.weapons.Rifle.dice.black": 2})
    assert firing(better) == firing(scenario)
    assert firing(better.set({"attacker.upgrades": []})) == {"Rifle": 4}


def test_a_unit_written_out_in_full_takes_its_own_options():
    card = sim.roster(CARDS, "legion").units[0] | {"picks_weapons": False, "upgrades": "X-9"}
    assert firing(attack(CARDS, **card)) == {"Rifle": 4, "X-9 Repeater": 1}
    assert "cannot take 'X-9'" in refusal(attack, CARDS, **card | {"upgrade_options": []})


def test_a_keyword_that_an_upgrade_only_mentions_is_reported_and_not_granted():
    unit = attackers(attack(CARDS, unit="Militia", upgrades=["Sights"]))[0]
    assert [str(keyword) for keyword in unit.keywords] == ["Precise 1", "Scale*", "Sharpshooter 1"]
    assert "the card text of Sights (Charge)" in unit.not_modelled()


@pytest.mark.parametrize(
    ("roster", "unit", "upgrade"),
    [(CARDS, "Crawler", "Sights"), (SYSTEM, "Militia", "Another unit's gunner")],
)
def test_an_upgrade_for_other_units_is_refused(roster, unit, upgrade):
    assert "cannot take" in refusal(attack, roster, unit=unit, upgrades=[upgrade])


def test_doubtful_cards_load_with_a_warning_or_are_skipped():
    listing = sim.roster(CARDS, "legion")
    crawler = listing.units[1]
    assert (crawler["resilience"], crawler["keywords"]) == (5, ["Weak Point 1 (Rear, Sides)"])
    assert [(w["range"], w["keywords"]) for w in crawler["weapons"]] == [
        ("2+", ["Fixed (Front)", "Impact 3"])
    ]
    assert {
        "Skipped Ghost: wounds: expected at least 1, got '0'",
        "Crawler: Horn is left out: the file gives it no dice.",
        "Crawler: The file gives it 1 wound, which looks mistyped.",
    } <= set(listing.warnings)


def test_a_keyword_whose_text_is_not_the_packs_is_said_to_have_changed(tmp_path):
    rule = '<sharedRules><rule id="j" name="Jump X"><description>Hop.</description></rule>'
    text = SYSTEM.read_text(encoding="utf-8")
    reworded = text.replace("</gameSystem>", f"{rule}</sharedRules></gameSystem>")
    for file, changed in ((SYSTEM, 0), (written(tmp_path, "new.gst", reworded), 1)):
        notices = sim.roster(file, "legion").to_dict()["notices"]
        assert [notice["code"] for notice in notices].count("rule_changed") == changed


def test_a_faction_catalogue_needs_its_game_system_beside_it(tmp_path):
    faction = written(tmp_path, "faction.cat", FACTION)
    assert "a .gst file in the same folder" in refusal(sim.roster, faction, "legion")
    shutil.copy(SYSTEM, tmp_path / "any name.gst")
    (unit,) = sim.roster(faction, "legion").units
    assert unit["keywords"] == ["Jump 1*", "AI: Attack, Move*", "Immune: Pierce"]


@pytest.mark.parametrize(
    ("file", "total", "points"),
    [
        ("Galactic_Empire.cat", 27, 64),
        ("Star_Wars_Legion.gst", 97, 64),
        ("legion_hq_cards.json", 178, 62),
    ],
)
def test_every_real_unit_loads_or_is_skipped(community_data, file, total, points):
    scenario = attack(community_data / "legion" / file, unit="Stormtroopers", upgrades=["DLT-19"])
    roster = scenario.parts.roster
    assert len(roster.sources.skipped) <= 2
    assert len(roster.cards) + len(roster.sources.skipped) == total
    assert (sorted(firing(scenario).values()), attackers(scenario)[0].points) == ([1, 4], points)
    vader = {"attacker": {"unit": "Darth Vader"}}
    assert "Dark Lord of the Sith" in refusal(scenario.set, vader)
