"""Units and files of our own invention, shared by the tests of files."""

from pathlib import Path

import pytest

import sim

DATA = Path(__file__).parent / "data"

RIFLE = {"name": "Rifle", "type": "ranged", "attacks": 4, "hit": "3+", "damage": "3/4", "rules": []}
KNIFE = {"name": "Knife", "type": "melee", "attacks": 3, "hit": "4+", "damage": "2/3", "rules": []}
LONG_RIFLE = RIFLE | {"hit": "2+", "damage": "3/3", "rules": ["Devastating 3"]}
GUARD = {"name": "Guard", "points": 10, "save": "4+", "wounds": 8, "weapons": [RIFLE, KNIFE]}
SNIPER = {"name": "Sniper", "points": 15, "save": "5+", "wounds": 7, "weapons": [LONG_RIFLE]}


def battle(**fields):
    return {
        "game": "killteam",
        "mode": "battle",
        "roster": [GUARD, SNIPER],
        "attacker": {"units": [{"unit": "Guard", "count": 3}, {"unit": "Sniper"}]},
        "defender": {"units": [{"unit": "Guard", "name": "Veteran", "wounds": 10}]},
    } | fields


def shot(**fields):
    sides = {"attacker": {"unit": "Guard"}, "defender": {"unit": "Sniper"}}
    return battle(mode="shoot", **sides) | fields


def attackers(scenario):
    return scenario.parts.attacker.units


def defenders(scenario):
    return scenario.parts.defender.units


def written(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def refusal(action, *arguments, **options):
    with pytest.raises(sim.ScenarioError) as caught:
        action(*arguments, **options)
    return str(caught.value)
