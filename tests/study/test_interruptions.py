"""Real processes, really stopped."""

import json
import os
import resource
import signal

import pytest
from pandas.testing import assert_frame_equal

import sim
from sim.engine.streams import BLOCK
from tests.study.test_store import execute

pytestmark = pytest.mark.usefixtures("no_plots")


@pytest.fixture
def race(desk):
    """A sweep with one batch for each of its four cells."""
    return desk.scenario("race", trials=BLOCK)


def trials_to_finish(desk, scenario):
    """Resume, check the table against an unbroken run's, and say how much was left to play."""
    desk.plays()
    resumed = sim.sweep(scenario, out=desk.out, workers=1)
    played = desk.trials_played()
    assert_frame_equal(resumed, sim.sweep(scenario, workers=1), check_exact=True)
    return played


def heed_ctrl_c():
    """A job that a script starts in the background inherits an order to ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill-9"])
def test_a_stopped_sweep_resumes(desk, race, stop):
    desk.trap("wait", 4)
    process = desk.start("sweep", race, "--out", desk.out, "--workers", 2, preexec_fn=heed_ctrl_c)
    desk.waiting()
    desk.until(lambda: execute(desk, "SELECT count(*) FROM sampled") == [(3,)])
    # A terminal sends Ctrl-C to the workers too; `kill` reaches only the parent.
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    printed, said = desk.finish(process)
    if stop == signal.SIGINT:
        assert (process.returncode, printed) == (130, "")
        assert said.endswith("interrupted: the same command carries on\n")
        assert "Warning" not in said
    desk.release()
    assert trials_to_finish(desk, race) == BLOCK


def test_a_dead_worker_is_replaced(desk, race):
    expected = sim.sweep(race, workers=1)
    desk.trap("die-once", 3)
    assert_frame_equal(sim.sweep(race, workers=2), expected, check_exact=True)
    assert not (desk.folder / "trap").exists()


def test_workers_that_keep_dying_stop_the_sweep_and_it_resumes(desk, race, monkeypatch):
    monkeypatch.setattr("sim.study.processes._MOST_DEATHS", 2)
    desk.trap("die", 4)
    with pytest.raises(sim.ScenarioError, match="a worker died 2 times"):
        sim.sweep(race, out=desk.out, workers=2)
    desk.release()
    # A death may take the other cells' results with it, if they were still on their way.
    assert trials_to_finish(desk, race) >= BLOCK


def test_a_full_disk_stops_the_sweep_and_it_resumes(desk):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    scenario = desk.scenario("race", trials=100, sweep={"attacker.dice": {"from": 1, "to": 200}})
    flags = "--out", desk.out, "--workers", 1
    process = desk.start("sweep", scenario, *flags, preexec_fn=small_disk)
    printed, said = desk.finish(process)
    assert (process.returncode, printed) == (2, "")
    assert "store.sqlite: cannot be written" in said
    assert 0 < trials_to_finish(desk, scenario) < 200 * 100


def test_two_runs_share_a_folder(desk):
    axes = {"attacker.dice": list(range(1, 16)), "attacker.skill": [3]}
    scenario = desk.scenario("race", sweep=axes)
    desk.trap("wait", 3)
    flags = "--out", desk.out, "--workers", 1, "--json", "--trials"
    runs = {trials: desk.start("sweep", scenario, *flags, trials) for trials in (9000, 20_000)}
    desk.waiting(2)
    desk.release()
    for trials, process in runs.items():
        printed, _ = desk.finish(process)
        expected = sim.sweep(scenario, trials=trials, workers=1).to_dict("records")
        assert (process.returncode, json.loads(printed)["cells"]) == (0, expected)
    assert execute(desk, "PRAGMA integrity_check") == [("ok",)]
    assert trials_to_finish(desk, scenario | {"trials": 20_000}) == 0
