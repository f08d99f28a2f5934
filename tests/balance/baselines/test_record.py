import json
from difflib import ndiff
from pathlib import Path

import pytest

import sim
from tests.balance.baselines.duels import FIGHT, SHOT, SWEEP, edit, statuses, write

record, check, accept = sim.baseline.record, sim.baseline.check, sim.baseline.accept


def text():
    return Path("b.json").read_text(encoding="utf-8")


def stored():
    return {b["name"]: b for s in json.loads(text())["scenarios"] for b in s["baselines"]}


def test_recording_is_repeatable_in_any_order():
    files = [write("fight.yaml", FIGHT + SWEEP), write("shot.yaml", SHOT)]
    record(*files, to="b.json", method="monte_carlo", shift=0.1)
    first = text()
    record(*reversed(files), "./fight.yaml", to="b.json", method="monte_carlo", shift=0.1)
    assert text() == first


def test_halving_the_margin_takes_four_times_the_trials():
    def trials(shift):
        record("fight.yaml", to="b.json", method="monte_carlo", shift=shift)
        return stored()["fight.yaml"]["trials"]

    write("fight.yaml", FIGHT)
    assert trials(0.03) / trials(0.05) == pytest.approx(4, rel=0.001)


def test_recording_keeps_other_scenarios_and_says_what_it_loses():
    record(write("gone.yaml", SHOT), write("shot.yaml", SHOT), to="b.json", method="monte_carlo")
    record(write("fight.yaml", FIGHT), to="b.json", set={"attacker.wounds": 7})
    shot = stored()["shot.yaml"]
    Path("gone.yaml").unlink()
    warnings = record("fight.yaml", to="b.json").warnings
    assert list(stored()) == ["fight.yaml", "shot.yaml"] and stored()["shot.yaml"] == shot
    assert "`set` was" in warnings[0] and "gone.yaml no longer exists" in warnings[1]


def test_a_failed_write_leaves_the_old_file_and_no_litter(monkeypatch):
    record(write("fight.yaml", FIGHT), to="b.json")
    before = text()

    def disk_fills(path, content, **_):
        path.write_bytes(content[:20].encode())
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", disk_fills)
    with pytest.raises(sim.ScenarioError, match="No space left"):
        record("fight.yaml", to="b.json", tolerance=0)
    assert text() == before
    assert sorted(path.name for path in Path().iterdir()) == ["b.json", "fight.yaml"]


def test_recording_never_overwrites_another_kind_of_file():
    with pytest.raises(sim.ScenarioError, match="not a baselines file"):
        record(write("fight.yaml", FIGHT), to="fight.yaml")
    assert Path("fight.yaml").read_text() == FIGHT


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"tolerance": -0.1}, "tolerance: expected at least 0"),
        ({"tolerance": 0.05, "shift": 0.05}, "more than the tolerance"),
        ({"shift": 0.005}, "To catch 0.005, give a lower `tolerance` too"),
        ({"shift": 3}, "Three points are written 0.03"),
        ({"shift": 0.010001, "method": "monte_carlo"}, "ask for a larger shift"),
        ({"set": {"attacker.wonds": 3}}, "wounds"),
        ({"plugins": "none.py"}, "none.py"),
    ],
)
def test_bad_options_write_nothing(options, said):
    with pytest.raises(sim.ScenarioError, match=said):
        record(write("fight.yaml", FIGHT), to="b.json", **options)
    assert not Path("b.json").exists()


def test_a_scenario_changed_in_memory_is_refused():
    scenario = sim.load(write("fight.yaml", FIGHT))
    assert len(record(scenario, to="b.json").to_frame()) == 1
    for unsaved in (scenario.set({"attacker.wounds": 3}), scenario.to_dict()):
        with pytest.raises(sim.ScenarioError, match="record a file"):
            record(unsaved, to="b.json")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "holds no baselines"),
        ('{"format": 1, "scenarios": []}', "holds no baselines"),
        ("{}", "not a baselines file"),
        ("[]", "not a baselines file"),
        ('{"format": 2, "future": true}', "needs a newer skirmish-sim"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
        ('{"format": 1, "scenarios": [{"file": "a.yaml"}]}', "method: this field is required"),
    ],
)
def test_an_empty_or_unreadable_file_is_refused(content, said):
    with pytest.raises(sim.ScenarioError, match=f"(?s)b.json.*{said}"):
        check(write("b.json", content))


@pytest.mark.parametrize("value", ["NaN", "7", "null"])
def test_a_damaged_number_is_refused(value):
    record(write("shot.yaml", SHOT), to="b.json")
    edit("b.json", '"score": 0.5', f'"score": {value}')
    with pytest.raises(sim.ScenarioError, match=r"metrics\.score"):
        check("b.json")


@pytest.mark.parametrize("method", ["exact", "monte_carlo"])
def test_accept_changes_the_lines_of_the_chosen_baseline_alone(method):
    chosen = "fight.yaml[defender.wounds=9]"
    record(write("fight.yaml", FIGHT + SWEEP), write("z.yaml", SHOT), to="b.json", method=method)
    edit("fight.yaml", "hit: 3+", "hit: 5+")
    old_text, old = text(), stored()
    accept("b.json", chosen)
    changes = [line for line in ndiff(old_text.split("\n"), text().split("\n")) if line[0] == "+"]
    assert len(changes) == 5  # four rates and the attacker
    assert [name for name in old if stored()[name] != old[name]] == [chosen]
    assert set(old) - set(check("b.json").failures) == {chosen, "z.yaml"}


@pytest.mark.parametrize("name", ["cards/fight.yaml", "fight.yaml", "fight", "*fight.yaml[*]"])
def test_accepting_a_scenario_adds_new_cells_and_removes_vanished_ones(name):
    record(write("cards/fight.yaml", FIGHT + SWEEP), to="ci/b.json", set={"attacker.wounds": 5})
    edit("cards/fight.yaml", "[8, 9, 10]", "[9, 10, 11]")
    removed = accept("ci/b.json", name).to_dict()["removed"]
    assert removed == ["../cards/fight.yaml[defender.wounds=8]"]
    assert list(statuses(check("ci/b.json")).values()) == ["passed"] * 4


def test_accepting_a_missing_scenario_removes_it_but_a_broken_one_is_kept():
    record([write(f"{name}.yaml", SHOT) for name in "abc"], to="b.json")
    Path("a.yaml").unlink()
    edit("b.yaml", "wounds", "wonds")
    accept("b.json", "a.yaml")
    with pytest.raises(sim.ScenarioError, match="wonds"):
        accept("b.json", "b.yaml")
    assert list(stored()) == ["b.yaml", "c.yaml"]


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["one/shot.yaml", "two/shoot.yaml"], "Did you mean 'two/shot.yaml'"),
        (["shot"], "could be one/shot.yaml or two/shot.yaml"),
        ([], "name the baselines"),
    ],
)
def test_accept_does_nothing_unless_every_name_is_clear(names, said):
    record(write("one/shot.yaml", SHOT), write("two/shot.yaml", SHOT), to="b.json")
    edit("one/shot.yaml", "3/4", "5/6")
    before = text()
    with pytest.raises(sim.ScenarioError, match=said):
        accept("b.json", names)
    assert text() == before
