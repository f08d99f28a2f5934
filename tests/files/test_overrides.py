import json

import pytest

import sim
from sim.files.grid import cell_scenarios, cells
from sim.files.overrides import idle_changes
from tests.files.samples import refusal, shot, written

NEW = {"units.Sniper.wounds": 9, "units.Sniper.save": 2}


def warnings_of(sweep, changes=None):
    scenario = sim.load(shot(sweep=sweep))
    scenario = scenario.set(changes) if changes else scenario
    found = cells(scenario, scenario.axes)
    return idle_changes(scenario, scenario.axes, [cell.case for cell in found])


@pytest.mark.parametrize("run", [sim.sweep, cell_scenarios])
def test_two_axes_on_one_field_are_refused(run):
    sweep = {"units.Sniper.save": [3, 4], "situation.cover": [0, 1], "defender.save": [5, 6]}
    message = refusal(run, sim.load(shot(sweep=sweep)))
    assert "sweep.units.Sniper.save: another axis" in message


@pytest.mark.parametrize(
    ("sweep", "changes"),
    [
        ({"units.Sniper.wounds": [7, 9], "defender.wounds": [{"add": 0}, {"add": 1}]}, None),
        ({"units.*.wounds": [7, 9], "defender.wounds": [5, 6]}, None),
        ({"seed": [1, 2], "trials": [10, 20], "defender.wounds": [7]}, None),
        ({"defender.wounds": [{"add": 0}, {"add": 1}]}, {"defender.wounds": 12}),
        ({"defender.wounds": [8, 9]}, {"attacker.wounds": 12}),
    ],
)
def test_changes_that_build_on_each_other_pass_quietly(sweep, changes):
    assert warnings_of(sweep, changes) == []


def test_an_axis_on_a_unit_that_neither_side_has_warns():
    sweep = {"units.Sniper.wounds": [7, 9], "situation.cover": [False, True]}
    assert warnings_of(sweep, {"defender.unit": "Guard"}) == [
        "The axis units.Sniper.wounds changes nothing on either side."
    ]


def test_an_axis_that_one_case_overrides_warns():
    sweep = {"defender.wounds": [5, 6], "version": {"cases": {"old": {}, "new": NEW}}}
    assert warnings_of(sweep) == ["The axis defender.wounds changes nothing where version = new."]


def test_a_case_that_an_axis_partly_overrides_warns():
    sweep = {"version": {"cases": {"old": {}, "new": NEW}}, "defender.wounds": [9, 10]}
    assert warnings_of(sweep) == ["A later axis overrides units.Sniper.wounds where version = new."]


def test_a_set_that_an_axis_overrides_warns():
    assert warnings_of({"defender.wounds": [9, 10]}, NEW) == [
        "The sweep overrides the change to units.Sniper.wounds."
    ]


def test_a_file_drops_an_axis_that_it_inherits_by_leaving_it_empty(tmp_path):
    base = shot(sweep={"defender.wounds": [7, 8], "defender.save": [3, 4]})
    written(tmp_path, "base.json", json.dumps(base))
    file = written(tmp_path, "s.yaml", "extends: base.json\nsweep:\n  defender.wounds:\n")
    assert [axis.name for axis in sim.load(file).axes] == ["defender.save"]
