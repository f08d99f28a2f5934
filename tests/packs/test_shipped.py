import json

import pytest

import sim
from sim.engine.registry import find_game
from sim.files.packs.shelf import our_files, shipped

GAMES = [find_game(name) for name in ("killteam", "legion")]
FILES = [(game, file) for game in GAMES for file in our_files(game)]


@pytest.mark.parametrize(
    ("game", "file"), FILES, ids=[f"{g.name}-{(*f.written.teams, 'common')[0]}" for g, f in FILES]
)
def test_each_pack_compiles_whole(game, file):
    assert shipped(game).check([file]) is None


def test_all_teams_can_be_in_one_battle():
    """So every name that two teams share is told apart, wherever an ability speaks of it."""
    scenario = sim.load(GAMES[0].starters["battle"])
    packs = shipped(GAMES[0]).packs
    everything = frozenset((pack, key) for pack in packs for key in pack.definitions)
    rules = scenario.case_of(scenario.case.matchup, everything).matchup.rules
    assert len(rules.abilities) + len(rules.pools) >= len(everything)


@pytest.mark.parametrize(
    "code",
    ["IMP-AOD", "NEC-HIER", "IMP-KAS", "CHAOS-PM", "CHAOS-FELL", "AEL-MND", "IMP-SANC", "IMP-WS"],
)
def test_a_side_plays_six_of_its_ploys_whole_and_is_told_of_the_rest(community_data, code):
    file = community_data / "killteam" / f"killteamjson-fork-{code}.json"
    team = json.loads(file.read_text(encoding="utf-8"))
    pack = shipped(GAMES[0]).pack_for(team["killteamName"])
    ploys = [pack.known(ploy["ployName"]) for ploy in team["ploys"]]
    assert len(ploys) == 8
    assert {ploy.heading for ploy in ploys} <= set(pack.side)
    assert sum(ploy.entry.status == "modelled" for ploy in ploys) >= 6
