from pathlib import Path

import sim

FOLDER = Path(__file__).parents[3] / "experiments" / "baselines"


def test_every_game_and_mode_has_a_scenario_of_its_name():
    scenarios = {file.stem: sim.load(file) for file in FOLDER.glob("*.yaml")}
    games = {scenario.game: scenario.parts.game for scenario in scenarios.values()}
    assert set(games) == {"battlefront", "custom", "killteam", "legion", "swerve"}
    modes = {f"{name}-{mode.name}" for name, game in games.items() for mode in game.modes}
    assert {f"{s.game}-{s.mode}" for s in scenarios.values()} == set(scenarios) == modes
