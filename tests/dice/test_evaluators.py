"""One rule under all three evaluators, against icepool and against sums done by hand."""

from math import comb

import icepool
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.dice import (
    D6,
    Die,
    Exact,
    Modifiers,
    ResultTable,
    RuleError,
    Sampled,
    Scripted,
    ScriptError,
    TooManyStates,
    d,
    draw_cards,
    explode,
    roll_with_rerolls,
)
from sim.engine.streams import BLOCK, Streams


def exact_odds(rule, column="x"):
    (values,), chances = Exact().apply(rule).odds(column)
    return dict(zip(values.tolist(), chances.tolist(), strict=True))


def check(rule, expected):
    """The rule's column `x` has these odds, exactly and when sampled."""
    if isinstance(expected, icepool.Die):
        expected = {value: float(expected.probability(value)) for value in expected.outcomes()}
    assert exact_odds(rule) == pytest.approx({v: p for v, p in expected.items() if p}, abs=1e-12)
    table = Sampled(Streams(7, 0, np.arange(BLOCK)), BLOCK)
    rule(table)
    assert set(table.x.tolist()) <= set(expected)
    for value, chance in expected.items():
        allowed = 5 * (chance * (1 - chance) / BLOCK) ** 0.5 + 2 / BLOCK
        assert np.mean(table.x == value) == pytest.approx(chance, abs=allowed)


@given(st.lists(st.integers(-5, 30), min_size=1, max_size=14), st.integers(0, 5))
def test_the_sum_of_any_faces(faces, count):
    check(lambda t: t.roll("r", Die(faces), count, x=lambda face: face), count @ icepool.Die(faces))


@given(
    st.integers(2, 12), st.integers(1, 5), st.integers(1, 4), st.sampled_from(["highest", "lowest"])
)
def test_keeping_some_dice(sides, count, keep, end):
    expected = getattr(icepool.d(sides), end)(count, min(keep, count))
    check(lambda t: t.roll("r", d(sides), count, **{end: keep}, x=lambda face: face), expected)


def test_named_faces():
    die = Die(["hit", "hit", "crit", "blank"])
    rule = lambda t: t.roll("r", die, 3, x=lambda face: (face == "hit") + 2 * (face == "crit"))  # noqa: E731
    check(rule, 3 @ icepool.Die([1, 1, 2, 0]))


def test_the_count_and_the_target_may_differ_by_row():
    def rule(t):
        t.roll("count", d(4), n=lambda face: face - 1)
        t.roll("target", D6, target=lambda face: face)
        t.roll("pool", D6, t.n, x=lambda face: face >= t.target)

    check(
        rule,
        icepool.map(lambda n, x: n @ (icepool.d6 >= x).if_else(1, 0), icepool.d4 - 1, icepool.d6),
    )


def test_the_lowest_of_a_pool_whose_size_differs_by_row():
    def rule(t):
        t.roll("count", d(3), n=lambda face: face)
        t.roll("pool", D6, t.n, lowest=1, x=lambda face: face)

    check(rule, icepool.d(3).map(lambda n: icepool.d6.lowest(n, 1)))


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_rerolls_and_explosions(depth):
    def rerolled(t):
        roll_with_rerolls(
            t, "r", D6, 2, reroll=lambda face: face < 3, depth=depth, x=lambda face: face
        )

    def exploded(t):
        explode(t, "r", D6, 2, on=lambda face: face == 6, depth=depth, x=lambda face: face)

    check(rerolled, 2 @ icepool.d6.reroll([1, 2], depth=depth))
    check(exploded, 2 @ icepool.d6.explode(depth=depth))


def test_when_applies_a_rule_to_some_rows():
    def rule(t):
        t.roll("first", D6, x=lambda face: face)
        t.when(t.x > 4, lambda t: t.roll("second", d(4), x=lambda face: face))

    check(rule, icepool.d6.map(lambda face: face + icepool.d4 if face > 4 else face))


def test_repeat_until_decided():
    def rule(t):
        t.roll("bonus", d(2), bonus=lambda face: face)
        t.repeat(lambda t: t.roll("r", D6, x=lambda face: face - t.bonus), until=lambda t: t.x > 2)

    check(rule, {3: 1 / 6 + 1 / 4, 4: 1 / 6 + 1 / 4, 5: 1 / 6})


def test_what_can_never_be_decided_keeps_one_attempt():
    rule = lambda t: t.repeat(lambda t: t.roll("r", d(2), x=lambda f: f), until=lambda t: t.x > 2)  # noqa: E731
    assert exact_odds(rule) == {1: 0.5, 2: 0.5}


@pytest.mark.parametrize("drawn", [6, 60])
def test_a_deck_is_drawn_without_replacement(drawn):
    def rule(t):
        t.aces, t.others, t.x, t.rest = 4, 46, 0, 0
        draw_cards(t, "draw", drawn, {"Ace": ("aces", "x"), "Other": ("others", "rest")})

    n = min(drawn, 50)
    check(rule, {k: comb(4, k) * comb(46, n - k) / comb(50, n) for k in range(5)})


@pytest.mark.parametrize("first_die", [d(1), d(2), D6])
@pytest.mark.parametrize("second_die", [d(1), D6])
def test_a_local_array_that_outlives_a_roll_fails_loudly(first_die, second_die):
    def rule(t):
        t.roll("first", first_die, x=lambda face: face)
        stale = t.x * 2
        t.roll("second", second_die, y=lambda face: face)
        t.x = stale + t.y

    with pytest.raises(RuleError, match="does not survive a roll"):
        Exact().apply(rule)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda t: t.missing, "before it was set"),
        (lambda t: setattr(t, "x", 0.5), "whole numbers"),
        (lambda t: setattr(t, "x", 2**40), "cannot hold"),
        (lambda t: setattr(t, "roll", 1), "is a method"),
        (lambda t: t.roll("r", D6, 251, x=lambda face: face), "the limit is 250"),
        (lambda t: t.roll("r", D6, x=lambda face: face / 2), "whole numbers"),
    ],
)
def test_misuse_is_refused(misuse, message):
    with pytest.raises(RuleError, match=message):
        Exact().apply(misuse)


def test_too_many_states_are_refused():
    def rule(t):
        for name in "abcd":
            t.roll(name, d(100), **{name: lambda face: face})

    with pytest.raises(TooManyStates):
        Exact().apply(rule)


def test_one_column_does_not_alias_another():
    table = Scripted([])
    table.a = 1
    table.b = table.a
    table.b += 1
    assert (table.a[0], table.b[0]) == (1, 2)


def test_scripted_faces_go_only_to_dice_that_are_rolled():
    events = []
    table = Scripted([5, 2, "HIT"], events)
    table.roll("none", D6, 0, x=lambda face: face)
    table.roll("two", D6, 2, x=lambda face: face)
    table.roll("masked", D6, table.x > 100, x=lambda face: face)
    table.roll("named", Die(["hit", "miss"]), x=lambda face: face == "hit")
    table.finish()
    assert table.x[0] == 8
    assert [event["faces"] for event in events] == [[5, 2], ["hit"]]


@pytest.mark.parametrize(
    ("faces", "message"), [([1], "ran out"), ([1, 7], "cannot show"), ([1, 2, 3], "only 2 of")]
)
def test_a_script_that_does_not_fit_is_refused(faces, message):
    table = Scripted(faces)
    with pytest.raises(ScriptError, match=message):
        table.roll("r", D6, 2, x=lambda face: face)
        table.finish()


def test_modifiers_keep_their_names_and_may_be_capped():
    modifiers = Modifiers(cover=-1, aim=np.array([3, 0])) + Modifiers(cover=-1, flank=0)
    assert modifiers.total().tolist() == [1, -2]
    assert modifiers.total(cap=1).tolist() == [1, -1]
    assert modifiers.working() == "-2 (cover) +3 (aim)"


def test_a_result_table_gives_the_worst_result_reached():
    table = ResultTable({"pinned": 5, "routed": np.array([8, 8, 8, 4])}, below="steady")
    reached = table.read(np.array([4, 5, 9, 4]))
    assert [table.results[at] for at in reached] == ["steady", "pinned", "routed", "routed"]
