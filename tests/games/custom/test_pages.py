"""The tutorial, the examples of the syntax, and the experiment."""

import re
from itertools import product

import pytest
import yaml

import sim
from tests.api.plugin_pages import DOCS, follow
from tests.games.custom.helpers import exact, starter


def test_the_tutorial_goes_from_a_spreadsheet_to_a_report(tmp_path):
    follow("tutorials/your-own-game.md", tmp_path)
    assert "Ogre" in (tmp_path / "prices" / "report.html").read_text(encoding="utf-8")


def test_the_examples_of_the_syntax_are_accepted():
    page = (DOCS / "games/custom.md").read_text(encoding="utf-8")
    scenario = starter("d6").to_dict()
    rules = scenario["rules"]
    for block in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL):
        ((section, entries),) = yaml.safe_load(block).items()
        owner = rules["battle"] if section == "morale" else rules
        owner[section] = owner.get(section, {}) | entries
    rules["attack"][1]["needs"] = "to_wound(weapon.strength, target.toughness)"
    assert "Ward" in [keyword.name for keyword in sim.load(scenario).parts.game.keywords]


def test_the_experiment_agrees_with_counting_every_roll():
    scenario = sim.load(DOCS.parent / "experiments" / "custom_face_to_face.yaml")
    landed = taken = 0
    for *shots, reply in product(range(1, 11), repeat=3):
        ours, theirs = [shot for shot in shots if shot <= 5], reply * (reply <= 5)
        landed += sum(shot > theirs for shot in ours)
        taken += theirs > max(ours, default=0)
    metrics = exact(scenario.set({"situation.repeat": 1}))["metrics"]
    assert metrics["damage"]["value"] == pytest.approx(landed / 1000 * 0.4, abs=1e-9)
    assert metrics["damage_taken"]["value"] == pytest.approx(taken / 1000 * 0.4, abs=1e-9)
