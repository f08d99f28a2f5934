"""The rules that concern one unit alone: its number of actions, and its morale test."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from sim.dice import Column, Trials
from sim.engine import ScenarioError
from sim.engine.outcomes import Odds, OutcomeTables, solve
from sim.games.custom.battle.matchups import states
from sim.games.custom.language.tree import bind
from sim.games.custom.profiles import Profile, reader
from sim.games.custom.rulebook import FLEEING, PASSED, Rulebook
from sim.games.custom.sequence import play_steps
from sim.games.custom.steps import Step, settled

MAX_ACTIONS = 8
NO_TEST = -1
Test = tuple[Step, ...]


@lru_cache(maxsize=1024)
def actions_of(book: Rulebook, unit: Profile) -> Column:
    """By health left."""
    actions = [bind(book.actions, reader(book, {"unit": unit}, **s)) for s in states("unit", unit)]
    if max(actions) > MAX_ACTIONS:
        cause = f"a unit has at most {MAX_ACTIONS} actions, not {max(actions)}"
        raise ScenarioError(cause, "rules.battle.actions")
    return np.array(actions).clip(0).astype(np.int8)


@lru_cache(maxsize=1024)
def tests_of(book: Rulebook, unit: Profile) -> dict[tuple[int, int], Test]:
    """The morale test, by (health left, models lost this round), wherever one is taken."""
    tests = {}
    for left, state in enumerate(states("unit", unit) if book.morale else ()):
        assert book.morale is not None
        for casualties in range(unit.models - state["unit.models"] + 1):
            read = reader(book, {"unit": unit}, casualties=casualties, **state)
            if bind(book.morale.when, read):
                tests[left, casualties] = test = settled(book.morale.steps, read)
                odds_of_test(test)
    return tests


@lru_cache(maxsize=4096)
def odds_of_test(test: Test) -> Odds:
    """Whether it is passed, and how many models flee."""

    def play(t: Trials) -> None:
        t[FLEEING.column()] = 0
        play_steps(t, test, "", {}, keep=columns)

    columns = PASSED.column(), FLEEING.column()
    return solve(play, columns)


class MoraleTables:
    """`table` is by (state, models lost this round)."""

    def __init__(self, book: Rulebook, profiles: Sequence[Profile]) -> None:
        self.outcomes: OutcomeTables[Test] = OutcomeTables(odds_of_test)
        most = max(profile.models for profile in profiles)
        tables = [np.full((profile.full_health + 1, most + 1), NO_TEST) for profile in profiles]
        for table, profile in zip(tables, profiles, strict=True):
            for at, test in tests_of(book, profile).items():
                table[at] = self.outcomes.number(test)
        self.table = np.concatenate(tables)
