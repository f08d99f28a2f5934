from itertools import product
from pathlib import Path

import pytest
import yaml

from tests.games.custom.helpers import assert_distribution, exact

BENCH = Path(__file__).parents[3] / "experiments" / "bench" / "custom_battle.yaml"
RULES = yaml.safe_load(BENCH.read_text(encoding="utf-8"))["rules"]
KEYWORDS = [[], ["Lethal 5+"], ["Piercing 1"], ["Lethal 4+", "Piercing 2"], ["Piercing 3"]]
PROFILES = [(4, 3, 3, 4, 4), (5, 5, 2, 7, 2), (6, 2, 4, 5, 6)]


@pytest.mark.parametrize(("keywords", "cover"), list(product(KEYWORDS, [False, True])))
def test_kill_teams_shot_as_a_custom_game_matches_the_built_in(keywords, cover):
    for attacks, hit, normal, critical, save in PROFILES:
        weapon = {"type": "ranged", "attacks": attacks, "hit": hit}
        shared = {
            "defender": {"save": save, "wounds": 12},
            "situation": {"cover": cover, "repeat": 2},
        }
        gun = weapon | {"damage": f"{normal}/{critical}", "rules": keywords}
        built_in = exact(
            {"game": "killteam", "mode": "shoot", "attacker": {"weapons": [gun]}, **shared}
        )
        gun = weapon | {"normal_damage": normal, "critical_damage": critical, "keywords": keywords}
        custom = exact({"game": "custom", "rules": RULES, "attacker": {"weapons": [gun]}, **shared})
        for name, chances in built_in["distributions"].items():
            assert_distribution(custom, {int(k): v for k, v in chances.items()}, name)
