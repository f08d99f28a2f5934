"""The commands on each installed game's own starter scenarios."""

import json

import pytest
import yaml

import sim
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
