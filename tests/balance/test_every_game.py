"""The commands on each installed game's own starter scenarios."""

import json

import pytest
import yaml

import sim
from sim.balance.armoury import Armoury, in_a_mode_with_forces
from sim.balance.steps import KEYWORD, STAT, steps_of

STARTERS = [
    *(("killteam", mode) for mode in ("shoot", "fight", "battle")),
    *(("legion", mode) for mode in ("attack", "battle")),
    *(("battlefront", mode) for mode in ("assault", "engagement")),
    *(("swerve", mode) for mode in ("combat", "series")),
    *(("custom", mode) for mode in ("d6", "d10", "d20")),
]
QUICK = {"trials": 20, "workers": 1}


@pytest.mark.parametrize(("game", "starter"), STARTERS)
def test_steps_are_paths_that_compare_and_tune_take(game, starter):
    written = yaml.safe_load(sim.new(game, starter))
    written.pop("sweep", None)
    scenario = sim.load(written)
    steps = list(
        steps_of(scenario.case.matchup.attacker, "attacker", scenario.parts.game.members, ())
    )
    assert any(step.kind == KEYWORD for step in steps) == bool(scenario.parts.game.keywords)
    step = next(s for s in steps if s.kind == STAT and s.upgrade and type(s.value) is int)
    change = sim.compare(scenario, {step.path: step.value}, **QUICK).to_dict()
    tuned = sim.tune(scenario, step.path, (step.value - 1, step.value), target=0.5, step=1, **QUICK)
    curve = {point["value"]: point["metrics"] for point in tuned.to_dict()["curve"]}
    for metric, after in change["after"].items():
        assert curve[step.value][metric] == pytest.approx(after)
    json.dumps([change, tuned.to_dict()], allow_nan=False)


@pytest.mark.parametrize(("game", "starter"), STARTERS)
def test_a_starters_units_can_all_be_listed_and_priced(game, starter, tmp_path):
    (file := tmp_path / "starter.yaml").write_text(sim.new(game, starter))
    names = [unit["name"] for unit in sim.roster(file, out=tmp_path / "units.csv").units]
    read_back = sim.roster(tmp_path / "units.csv", rules=file).units
    assert [unit["name"] for unit in read_back] == names
    assert Armoury(in_a_mode_with_forces(sim.load(file), []), None, []).names == names


def test_costs_names_the_mode_that_refuses_a_duels_units():
    duel = sim.load(yaml.safe_load(sim.new("killteam", "fight"))).set({"attacker.save": None})
    with pytest.raises(sim.ScenarioError, match=r"`battle`, which `costs` plays.*Duellist.*save"):
        sim.costs(duel)
