"""A mistake in the rules is named, with its line, when the scenario is loaded."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from tests.games.custom.helpers import duel

# What is replaced in the first starter, with what, and the start of the cause.
SLIPS = [
    ("needs: weapon.skill", "needs: weapon.skil", "weapon has no 'skil'. Did you mean 'skill'?"),
    ("needs: target.save", "needs: save", "Did you mean attacker.save or target.save?"),
    ("roll: hits d6", "roll: saves d6", "the step 'saves' has not happened yet"),
    ("roll: hits d6", "roll: hits", "expected how many dice, a space, and the die"),
    ("roll: hits d6", "roll: 2d6 + 1d8", "mixed dice in a list"),
    ("roll: hits d6", "roll: hits / 2 d6", "round_up"),
    ("needs: to_wound(", "needs: to_wond(", "Did you mean 'to_wound'?"),
    ("for_each: wounds - saves", "for_each: wounds - saves.criticals", "saves has no 'criticals'"),
    ("for_each: wounds - saves", "for_each: wounds - 1 if cover", "how much the `if` covers"),
    ("for_each: wounds - saves", "for_each: 2 * d6", "rolled once or several times"),
    ("for_each: wounds - saves", "modifier: 1", "has no meaning for a step with `damage`"),
    ("always_succeeds_on: 6", "always_succeeds_on: 5", "write 5+ for 5 or more"),
    ("always_succeeds_on: 6", "always_succeeds_on: 7", "these dice have no face 7"),
    ("modifier_cap: 1", "modifer_cap: 1", "unknown field. Did you mean 'modifier_cap'?"),
    ("step: saves", "step: save", "Did you mean 'saves'?"),
    ("modifier: -X", "critical_on: X", "write `X+` for that or more"),
    ("when: moved", "when: weapon.attacks", "expected a condition"),
    ("when: moved", "when: target has Wings", "'wings' is not a keyword of target"),
    ("nerve: number", "nerve: numeral", "Did you mean 'number'?"),
    ("nerve: number", "weapon skill: number", "cannot be a name"),
    ("nerve: number", "move: {kind: inches, default: 500}", "must be from 0 to 30"),
    ("keywords: [Furious]", "keywords: [Heavy]", "change its `held_by`"),
    ("keywords: [Furious]", "keywords: [Furios]", "Did you mean 'Furious'?"),
    ("roll: hits d6", "roll: hits + d6", "adds dice or a number"),
    ("needs: weapon.skill", "needs: __import__('os').getcwd()", "expected a number or a name"),
    ("needs: weapon.skill", "needs: weapon.skill.__class__", "not a stat"),
    ("needs: weapon.skill", "needs: 9 ** 9 ** 9", "expected a number or a name"),
    ("needs: weapon.skill", "needs: " + "(" * 50 + "1" + ")" * 50, "nested more than"),
    ("needs: weapon.skill", "needs: 99999 * 99999", "beyond 1,000,000,000"),
    ("needs: weapon.skill", "needs: round_up(1 / (weapon.attacks - 2))", "divides by 0"),
]


def problems(tmp_path, old, new):
    text = sim.new("custom")
    assert old in text
    (tmp_path / "game.yaml").write_text(text.replace(old, new, 1))
    with pytest.raises(sim.ScenarioError) as raised:
        sim.load(tmp_path / "game.yaml")
    return raised.value.problems


def line_of(text):
    whole = sim.new("custom")
    return f"line {whole[: whole.index(text)].count(chr(10)) + 1}"


@pytest.mark.parametrize(("old", "new", "cause"), SLIPS)
def test_a_slip_is_named_once_with_its_line(tmp_path, old, new, cause):
    (problem,) = problems(tmp_path, old, new)
    assert cause in problem.cause
    assert (problem.file, problem.place) == (str(tmp_path / "game.yaml"), line_of(old))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("      0: 4+\n", "", "this table has no row for 0"),
        ("2 or more: 2+", "1-9: 2+", "two rows cover 1"),
        ("      2 or more: 2+\n", "", "this table has no row for 2"),
    ],
)
def test_a_faulty_table_is_named(tmp_path, old, new, cause):
    (problem,) = problems(tmp_path, old, new)
    assert (problem.cause, problem.field) == (cause, "rules.tables.to_wound")
    assert problem.place == line_of("to_wound:")


def test_a_row_that_only_a_rare_roll_reaches_is_missed_at_loading():
    steps = [{"name": "r", "total": "3d6"}, {"damage": "harm(r)"}]
    with pytest.raises(sim.ScenarioError, match="no row for 18"):
        sim.load(duel(steps, tables={"harm": {"3-17": 1}}))


def test_a_stat_is_required_only_where_a_rule_asks_for_it(tmp_path):
    (problem,) = problems(tmp_path, "    toughness: 5\n", "")
    assert problem.field == "defender.units.Ironclad.toughness"
    steps = [{"damage": "target.girth if melee else 1"}]
    assert sim.load(duel(steps, unit_stats={"girth": "number"}))


def test_what_has_no_effect_is_a_warning():
    steps = [{"name": "hits", "roll": "2d6", "needs": 4, "critical_on": 6}, {"damage": 1}]
    rules = {"unit_stats": {"luck": "number"}, "keywords": {"Shiny": {}}}
    rules["keywords"]["Keen X"] = {"step": "hits", "modifier": 1}
    rules |= {"constants": {"bonus": 1}, "tables": {"harm": {"1": 1}}}
    scenario = duel(steps, None, {"models": 5}, None, {"cover": True}, **rules)
    warnings = " ".join(sim.run(scenario).warnings)
    for idle in ("`hits`", "`critical_on`", "`luck`", "`Shiny`", "`cover`", "attacks as one"):
        assert idle in warnings
    for idle in ("`bonus`", "`harm`", "the X of `Keen`"):
        assert idle in warnings


def test_a_constant_that_only_a_table_uses_has_an_effect():
    rules = {"constants": {"bonus": 1}, "tables": {"harm": {"1": "bonus"}}}
    assert not sim.run(duel([{"damage": "harm(1)"}], **rules)).warnings


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"roll": "d6", "count": {"5+": 1, 6: 2}}, "both cover 6"),
        ({"total": "attacker.models + 2 d6"}, "adds dice or a number"),
    ],
)
def test_a_step_with_two_readings_is_refused(step, cause):
    with pytest.raises(sim.ScenarioError, match=cause):
        sim.load(duel([{"name": "r", **step}, {"damage": "r"}]))


def test_a_further_effect_must_say_whether_it_shares_the_condition():
    def furious(**further):
        effect = {"step": "damage", "plus": 1}
        rule = {"when": "charged", **effect, "also": [effect | further]}
        return duel([{"damage": 1}], {"keywords": ["Furious"]}, keywords={"Furious": rule})

    with pytest.raises(sim.ScenarioError, match="its own `when`"):
        sim.load(furious())
    assert sim.run(furious(when=True)).metrics["damage"].value == 2


def test_repeats_cannot_multiply_without_end():
    steps = [{"name": "n", "value": 200}, {"damage": "n * (n * (n * (n * d2))) > 0"}]
    with pytest.raises(sim.ScenarioError, match="40,000 times in one action"):
        sim.run(duel(steps), trials=10)


def test_keywords_cannot_double_an_expression_without_end():
    doubling = {"step": "r", "needs": "usual + usual"}
    keywords = {f"Word{n}": doubling for n in range(40)}
    steps = [{"name": "r", "roll": "d6", "needs": "attacker.models"}, {"damage": "r"}]
    with pytest.raises(sim.ScenarioError, match="too much for one step"):
        sim.load(duel(steps, keywords=keywords))


WORDS = "r r.failures d6 2d4 1 0 4+ 0.5 + - * / ( ) , if else and or not is < min round_up cover t"
EXPRESSIONS = st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join)
LINES = [
    "roll",
    "needs",
    "modifier",
    "keep",
    "reroll_on",
    "reroll_failures",
    "plus",
    "when",
    "count",
]
ODD = st.sampled_from([None, [], {}, [[1]], {"a": {"b": 1}}, True, 1.5, "", "best r", "r d6"])


@given(st.sampled_from(LINES), EXPRESSIONS | ODD, EXPRESSIONS)
def test_any_line_is_played_or_refused_clearly(line, written, damage):
    first = {"name": "r", "roll": "2d4", "needs": 3}
    for second, last in (({line: written}, "s"), ({}, damage)):
        steps = [first, {**first, "name": "s", **second}, {"damage": last}]
        with suppress(sim.ScenarioError):
            chances = sim.run(duel(steps, tables={"t": {"0-1": 1}})).to_dict()["distributions"]
            assert sum(chances["damage"].values()) == pytest.approx(1)
