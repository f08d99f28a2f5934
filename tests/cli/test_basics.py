import json
import subprocess
import sys
from functools import partial

import pytest

from tests.cli.in_process import sim_in

# One attack that hits on 4+ for 3, or 4 on a six, at a target that rolls no saves.
SHOT = """\
game: killteam
mode: shoot
attacker:
  weapons: [{type: ranged, attacks: 1, hit: 4+, damage: 3/4, rules: [Piercing 3, Spooky*]}]
defender: {wounds: 4, save: 3+}
sweep:
  defender.wounds: [3, 4, 5]
"""
WARNING = "warning: Not modelled: Spooky (the attacker).\n"


@pytest.fixture(autouse=True)
def shot(tmp_path):
    (tmp_path / "shot.yaml").write_text(SHOT)


@pytest.fixture
def here(tmp_path):
    return partial(sim_in, tmp_path)


def test_a_starter_runs(here, tmp_path):
    starter = here("new", "killteam", "--mode", "fight")
    assert (starter.returncode, starter.stderr) == (0, "")
    (tmp_path / "fight.yaml").write_text(starter.stdout)
    assert here("run", "fight.yaml", "--json").json()["mode"] == "fight"


def test_run_prints_odds_and_keeps_warnings_apart(cli):
    done = cli("run", "shot.yaml")
    assert (done.returncode, done.stderr) == (0, WARNING)
    assert "exact odds" in done.stdout
    assert "16.7%" in done.stdout
    assert "Spooky" not in done.stdout


def test_sets_apply_in_order(here):
    sets = "--set", "defender.wounds=5", "--set", "defender.wounds={add: -2}"
    data = here("run", "shot.yaml", "--json", *sets).json()
    assert data["metrics"]["win_rate"] == pytest.approx({"value": 0.5, "low": 0.5, "high": 0.5})
    assert data["distributions"]["damage"] == pytest.approx({"0": 1 / 2, "3": 1 / 3, "4": 1 / 6})


def test_sampling_flags_reach_the_run(here):
    flags = "--method", "monte_carlo", "--trials", "2e4", "--seed", 7, "--workers", 1
    data = here("run", "shot.yaml", "--json", *flags).json()
    assert (data["method"], data["trials"], data["seed"]) == ("monte_carlo", 20_000, 7)
    assert data["metrics"]["win_rate"]["value"] == pytest.approx(1 / 6, abs=0.012)


def test_replay_follows_the_dice(here):
    events = here("replay", "shot.yaml", "--dice", "6", "--json").json()
    assert (events[-1]["event"], events[-1]["winner"]) == ("end", "attacker")
    told = here("replay", "shot.yaml", "--dice", "4")
    assert "takes 3 damage" in told.stdout
    assert told.stderr == WARNING


def test_sweep_prints_json_and_saves_the_same_table(here, tmp_path):
    done = here("sweep", "shot.yaml", "--json", "--out", "out", "--format", "xlsx")
    rates = [cell["win_rate"] for cell in done.json()["cells"]]
    assert rates == pytest.approx([1 / 2, 1 / 6, 0])
    assert (done.returncode, done.stderr) == (0, f"{WARNING}saved in: out\n")
    _, *rows = (tmp_path / "out" / "results.csv").read_text().splitlines()
    assert [float(row.split(",")[1]) for row in rows] == pytest.approx(rates, abs=1e-12)
    assert (tmp_path / "out" / "results.xlsx").is_file()


def test_a_long_sweep_prints_only_its_start(here):
    done = here("sweep", "shot.yaml", "--set", "sweep={defender.wounds: {from: 1, to: 100}}")
    assert done.stdout.endswith("... and 40 more cells: --out saves them all\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("new kiltem", "Did you mean 'killteam'"),
        ("run missing.yaml", "missing.yaml"),
        ("run shot.yaml --set defender.wonds=3", "Did you mean 'wounds'"),
        ("run shot.yaml --set defender.wounds=+1", "{add: 1}"),
        ("run shot.yaml --set defender.wounds", "--set defender.wounds"),
        ("run shot.yaml --trials many", "trials"),
        ("run shot.yaml --plugin missing.py", "missing.py"),
        ("replay shot.yaml --dice 6,6", "dice"),
        ("sweep shot.yaml --out shot.yaml", "output folder"),
        ("sweep shot.yaml --format xlsx", "needs `out`"),
        ("sweep shot.yaml --colour", "--colour"),
    ],
)
def test_bad_input_exits_with_2_and_prints_no_result(here, words, message):
    done = here(*words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_ctrl_c_ends_a_run_quietly(cli, tmp_path):
    (tmp_path / "ctrl_c.py").write_text("raise KeyboardInterrupt\n")
    done = cli("run", "shot.yaml", "--plugin", "ctrl_c.py")
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "", "")


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [("--help", {"numpy", "pydantic"}), ("run shot.yaml", {"pandas", "scipy", "joblib"})],
)
def test_a_quick_command_imports_nothing_heavy(tmp_path, words, unwanted):
    script = (
        "import atexit, json, sys, sim.cli;"
        "atexit.register(lambda: print(json.dumps(list(sys.modules)), file=sys.stderr));"
        "sim.cli.main()"
    )
    command = [sys.executable, "-c", script, *words.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = set(json.loads(done.stderr.splitlines()[-1]))
    assert not loaded & {*unwanted, "matplotlib", "distributed"}
