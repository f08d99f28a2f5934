import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

import sim
from sim.games.killteam.importers.spellings import weapon_rules
from tests.files.samples import DATA, attackers, refusal

WARDENS = DATA / "wardens.cat"


def cards(path):
    return {unit["name"]: unit for unit in sim.roster(path, "killteam").units}


def by_name(card, field="weapons"):
    return {weapon["name"]: weapon for weapon in card.get(field, [])}


def shooter(roster, **entry):
    sides = {"attacker": entry, "defender": {"save": 4, "wounds": 8}}
    return sim.load({"game": "killteam", "mode": "shoot", "roster": [str(roster)], **sides})


def test_an_operative_gets_one_legal_loadout_with_its_modifiers():
    marshal, warden = cards(WARDENS).values()
    assert list(by_name(marshal)) == ["Beamer (low)", "Knife"]  # the Beamer requires the Knife
    assert list(by_name(marshal, "other_weapons")) == ["Carbine", "Maul"]
    assert [by_name(card)["Knife"]["hit"] for card in (marshal, warden)] == ["3+", "4+"]
    assert marshal["unmodelled"] == ["Hold Fast", "Rally"]


def test_what_cannot_be_read_or_modelled_is_reported():
    listing = sim.roster(WARDENS, "killteam")
    assert listing.warnings[0].startswith("Skipped Drone: it has no Operative profile")
    assert "Marshal: Beamer (flare) is left out" in listing.warnings[1]
    assert listing.coverage == {"rules": 6, "modelled": 2, "share": 2 / 6}
    assert "Rules modelled: 2 of 6 (33%)" in str(listing)
    warnings = sim.run(shooter(WARDENS, unit="Ash Warden Warden")).warnings
    assert {"Not modelled: Cinder (Warden).", "Not modelled: Hold Fast (Warden)."} <= set(warnings)
    assert "no Operative profile" in refusal(shooter, WARDENS, unit="Drone")


def test_weapons_may_name_others_from_the_entry():
    scenario = shooter(WARDENS, unit="Marshal", weapons=["carbine", {"name": "Maul", "hit": 2}])
    assert [(w.name, w.hit) for w in attackers(scenario)[0].weapons] == [
        ("Carbine", 3),
        ("Maul", 2),
    ]
    assert (
        attackers(shooter(WARDENS, unit="Marshal", weapon="Carbine"))[0].usable("ranged")[0].hit
        == 3
    )
    assert "Did you mean 'Maul'" in refusal(shooter, WARDENS, unit="Marshal", weapons=["Mual"])


def test_a_zipped_catalogue_and_each_json_layout_give_the_same_operative(tmp_path):
    with ZipFile(tmp_path / "wardens.catz", "w", ZIP_DEFLATED) as archive:
        archive.write(WARDENS, "Wardens.cat")
    assert cards(tmp_path / "wardens.catz") == cards(WARDENS)
    assert sim.roster(DATA / "wardens.json", "killteam").units == [cards(WARDENS)["Warden"]] * 2


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("-", []),
        ('Rng3", Prc1, PcrCrit1, Bal', ['Range 3"', "Piercing 1", "Piercing Crits 1", "Balanced"]),
        ('2" Dev2, Tor1", Blast 1', ['2" Devastating 2', 'Torrent 1"', 'Blast 1"']),
        (
            "Hvy(RepOnly), Heavy (Dash), Hvy",
            [f"Heavy{d}" for d in (" (Reposition only)", " (Dash only)", "")],
        ),
        ('Blast 1" Heavy (Reposition\xa0only)', ['Blast 1"', "Heavy (Reposition only)"]),
        ("Lethal 5+ Piercing 1, Seek Light", ["Lethal 5+", "Piercing 1", "Seek Light"]),
        ("**PSYCHIC**, Wreathed', *Poison", ["Psychic", "Wreathed*", "Poison*"]),
        ("Silent Killer*", ["Silent Killer*"]),
    ],
)
def test_community_spellings_are_repaired(text, rules):
    assert weapon_rules(text) == rules


@pytest.mark.parametrize(
    ("team", "count"),
    [("Angels of Death", 9), ("Hierotek Circle", 9), ("Kasrkin", 12), ("Plague Marines", 7)],
)
def test_every_real_operative_loads_and_survives_a_spreadsheet(
    community_data, tmp_path, team, count
):
    path = community_data / "killteam" / f"2024 - {team}.cat"
    units = sim.roster(path, "killteam", out=tmp_path / "team.xlsx").units
    assert len(units) == count
    assert all({w["type"] for w in unit["weapons"]} == {"ranged", "melee"} for unit in units)
    assert sim.roster(tmp_path / "team.xlsx", "killteam").units == units


def test_the_real_plague_marines_are_the_same_in_three_formats(community_data):
    files = ["2024 - Plague Marines.cat", "killteamjson-kt24-excerpt.json"]
    files += ["killteamjson-fork-CHAOS-PM.json"]
    catalogue, excerpt, fork = (cards(community_data / "killteam" / file) for file in files)
    assert excerpt == fork
    assert by_name(catalogue["Plague Marine Icon Bearer"])["Plague knife"]["attacks"] == 5
    # The files themselves give these three different weapons.
    differing = ("Bombardier", "Fighter", "Heavy Gunner")
    for name in (name for name in catalogue if not name.endswith(differing)):
        assert json.dumps(catalogue[name]).lower() == json.dumps(fork[name]).lower()
