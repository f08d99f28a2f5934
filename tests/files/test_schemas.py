import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

import sim
from sim.engine.registry import find_game
from tests.built_in import GAMES
from tests.files.samples import GUARD, RIFLE, battle, shot

REFERENCE = Path(__file__).parent.parent / "reference"


@pytest.mark.parametrize("game", GAMES)
def test_a_schema_accepts_the_starters_and_the_reference_cases(game):
    schema = sim.schema(game)
    Draft202012Validator.check_schema(schema)
    scenarios = [yaml.safe_load(sim.new(game, mode)) for mode in find_game(game).starters]
    for file in REFERENCE.glob(f"{game}.jsonl"):
        scenarios += [json.loads(line)["scenario"] for line in file.read_text().splitlines()]
    for scenario in scenarios:
        Draft202012Validator(schema).validate(scenario)
        assert not Draft202012Validator(schema).is_valid(scenario | {"atacker": {}})


@pytest.mark.parametrize(
    ("scenario", "valid"),
    [
        (battle(), True),
        (shot(attacker={"unit": "Guard", "weapons": ["Rifle", {"name": "Knife", "hit": 2}]}), True),
        ({"extends": "base.yaml", "attacker": {"policy": "hold"}}, True),
        (shot(sweep={"a": [1], "b": {"from": 1, "to": 2}, "c": {"cases": {"old": {}}}}), True),
        (shot(game="legion"), False),
        (shot(mode="duel"), False),
        (shot(attacker={"wonds": 8}), False),
        (shot(defender={"wounds": "lots"}), False),
        (shot(defender={"wounds": -1}), False),
        (shot(situation={"map": "ruins"}), False),
        (shot(sweep={"defender.wounds": 8}), False),
        (battle(attacker={"units": [GUARD | {"weapons": [RIFLE | {"type": "thrown"}]}]}), False),
        (battle(attacker={"units": [GUARD | {"weapons": [{"name": "Rifle"}]}]}), False),
    ],
)
def test_a_schema_tells_good_scenarios_from_bad(scenario, valid):
    assert Draft202012Validator(sim.schema("killteam")).is_valid(scenario) is valid


def test_the_commands_print_a_schema_and_list_a_scenarios_roster(cli, tmp_path):
    assert cli("schema", "killteam").json() == sim.schema("killteam")
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(shot()))
    assert cli("roster", "s.yaml", "--out", "units.xlsx").returncode == 0
    assert cli("roster", "units.xlsx", "--game", "killteam", "--json").json()["units"][0] == GUARD
    failed = cli("roster", "units.xlsx")
    assert (failed.returncode, "--game" in failed.stderr) == (2, True)
