from itertools import product

import pytest

import sim
from sim.files.grid import cell_scenarios, cells
from tests.files.samples import battle, refusal, shot


def grid(document):
    scenario = sim.load(document)
    return cells(scenario, scenario.axes)


def test_axes_cross_with_the_last_changing_fastest():
    sweep = {"defender.wounds": {"from": 7, "to": 11, "step": 2}, "situation.cover": [False, True]}
    found = grid(shot(sweep=sweep))
    expected = list(product((7, 9, 11), (False, True)))
    assert [cell.labels for cell in found] == expected
    matchups = [cell.case.matchup for cell in found]
    assert [(m.defender.units[0].wounds, m.situation.cover) for m in matchups] == expected


def test_other_axes_follow_a_unit_that_one_axis_replaces():
    sweep = {
        "attacker.units.Guard.weapons.Rifle.attacks": [{"add": 0}, {"add": 1}],
        "attacker.units.Guard.unit": ["Guard", "Sniper"],
    }
    rifles = [c.case.matchup.attacker.units[0].weapons[0] for c in grid(battle(sweep=sweep))]
    assert [(rifle.attacks, rifle.hit) for rifle in rifles] == [(4, 3), (4, 2), (5, 3), (5, 2)]


def test_cells_put_together_from_sections_equal_those_changed_whole():
    new = {"units.Guard.wounds": {"add": 1}, "defender.save": 2}
    sweep = {
        "version": {"cases": {"old": {}, "new": new}},
        "attacker.unit": ["Guard", "Sniper"],
        "attacker.weapons.0.rules": [[], {"add": ["Rending"]}],
        "defender.unit": ["Guard", "Sniper"],
        "rules.defence_dice": [2, 3],
        "seed": [1, 2],
    }
    scenario = sim.load(shot(sweep=sweep))
    whole = [(labels, each.case) for labels, each in cell_scenarios(scenario)]
    assert len(whole) == 64
    assert [tuple(cell) for cell in cells(scenario, scenario.axes)] == whole


def test_every_bad_cell_is_reported_with_its_labels():
    sweep = {"defender.wounds": [5, 0], "attacker.weapon": ["Rifle", "Knife"]}
    message = refusal(grid, shot(sweep=sweep))
    assert "expected at least 1, got 0 (in the cell defender.wounds = 0" in message
    assert "'Knife' is not a ranged weapon (in the cell defender.wounds = 5" in message


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ([], "expected a list"),
        (8, "expected a list"),
        ([8, 8], "listed twice"),
        ({"from": 8}, "both `from` and `to`"),
        ({"from": 8, "to": 9, "stpe": 1}, "Did you mean 'step'"),
        ({"from": 9, "to": 8}, "never gets"),
        ({"from": 8, "to": 9, "step": 0}, "never gets"),
        ({"cases": {"old": 3}}, "must map paths to values"),
        (["+1"], "{add: 1}"),
    ],
)
def test_a_bad_axis_says_what_is_wrong(values, says):
    assert says in refusal(grid, shot(sweep={"defender.wounds": values}))


def test_an_adjustment_is_not_labelled_as_a_plain_number():
    found = grid(shot(sweep={"defender.wounds": [1, {"add": 1}]}))
    assert [cell.labels for cell in found] == [(1,), ("+1",)]


def test_a_fractional_step_reaches_the_end_of_its_range():
    found = grid(shot(sweep={"attacker.move": {"from": 0.1, "to": 0.3, "step": 0.1}}))
    assert [cell.labels for cell in found] == [(0.1,), (0.2,), (0.3,)]


def test_a_misspelt_field_in_a_sweep_is_reported_with_the_files_other_errors():
    sweep = {"defender.wonds": [7], "attacker.weapons.Rifel.hit": [2]}
    lines = refusal(sim.load, shot(sweep=sweep, situation={"covr": True})).splitlines()
    assert sorted(line.rpartition("mean ")[2] for line in lines) == [
        "'Rifle'?",
        "'cover'?",
        "'wounds'?",
    ]
