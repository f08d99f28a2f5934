"""The odds of a list of cases."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from math import ceil
from typing import Any

from sim.dice import TooManyStates
from sim.engine import Exchange, ScenarioError, Scheduled
from sim.engine.errors import rule_errors_as_bad_input
from sim.engine.streams import BLOCK
from sim.files.cases import Case
from sim.files.limits import MAX_TRIALS
from sim.study.answers import EXACT, MONTE_CARLO, Answer, sampled_answer
from sim.study.batches import Span, count, jobs_for, spans_of
from sim.study.intervals import trials_for_rate
from sim.study.options import Options
from sim.study.solving import solve
from sim.study.tally import Tally

_CASES_PER_TABLE = 512  # fixed, so that rounding does not depend on the number of workers
_LONE_CASES_PER_TASK = 32
_EXCHANGE_BLOCKS_PER_TASK = 32
_HEAVY_EXCHANGE_TRIALS = 30_000_000
_HEAVY_TABLES = 200
_PILOT_TRIALS = 4096

_Table = tuple[Exchange[Any], list[int], list[Any]]  # a mode, positions and their set-ups


@rule_errors_as_bad_input()
def evaluate(cases: Sequence[Case], options: Options) -> list[Answer]:
    """An answer for each case: exact where the options allow it and it can be had."""
    cases = [options.applied_to(case) for case in cases]
    solvable = [at for at, case in enumerate(cases) if isinstance(case.mode, Exchange)]
    if options.method == EXACT and len(solvable) < len(cases):
        mode = next(case.mode for case in cases if not isinstance(case.mode, Exchange))
        raise ScenarioError(f"`{mode.name}` has no exact odds; use auto or monte_carlo", "method")
    solved = {} if options.method == MONTE_CARLO else _solved(cases, solvable, options)
    answers = {at: answer for at, answer in solved.items() if isinstance(answer, Answer)}
    if options.method == EXACT and len(answers) < len(cases):
        error = next(error for error in solved.values() if not isinstance(error, Answer))
        raise ScenarioError(f"{error}. Use auto or monte_carlo.", "method")
    if rest := [at for at in range(len(cases)) if at not in answers]:
        for at, answer in zip(rest, _sampled([cases[at] for at in rest], options), strict=True):
            fallback = (f"Sampled, not exact: {solved[at]}.",) if at in solved else ()
            answers[at] = answer._replace(warnings=(*answer.warnings, *fallback))
    return [answers[at] for at in range(len(cases))]


def sample(cases: Sequence[Case], spans: Iterable[Span], options: Options) -> list[Tally]:
    """Play these spans, and count them by case."""
    spans = list(spans)
    scheduled = any(isinstance(case.mode, Scheduled) for case in cases)
    heavy = sum(span.size for span in spans) > (2 * BLOCK if scheduled else _HEAVY_EXCHANGE_TRIALS)
    pool = options.pool.for_work(heavy=heavy)
    jobs = jobs_for(cases, spans, pool.count or 1)
    size = 1 if scheduled else min(_EXCHANGE_BLOCKS_PER_TASK, ceil(len(jobs) / (pool.count or 1)))
    tallies = [Tally() for _ in cases]
    for counted in pool.map(count, _chunks(jobs, max(size, 1)), "Sampling"):
        for span, tally in counted:
            tallies[span.case].add(tally)
    return tallies


def _sampled(cases: Sequence[Case], options: Options) -> list[Answer]:
    """Stopping on an interval's width, never on where it lies, leaves it valid."""
    precision = options.precision
    wanted = [_first_trials(case, precision) for case in cases]
    tallies = [Tally() for _ in cases]
    while True:
        if max(wanted) > MAX_TRIALS:
            raise ScenarioError(f"that needs more than {MAX_TRIALS:,} trials", "precision")
        spans = (s for at, n in enumerate(wanted) for s in spans_of(at, tallies[at].trials, n))
        for tally, more in zip(tallies, sample(cases, spans, options), strict=True):
            tally.add(more)
        answers = [sampled_answer(case, tally) for case, tally in zip(cases, tallies, strict=True)]
        for at, (case, answer) in enumerate(zip(cases, answers, strict=True)):
            if (
                precision
                and (over := answer.metrics[case.mode.headline].half_width / precision) > 1
            ):
                wanted[at] = ceil(wanted[at] * over**2 * 1.05)
        if wanted == [tally.trials for tally in tallies]:
            return answers


def _first_trials(case: Case, precision: float | None) -> int:
    if precision is None:
        return case.trials
    if case.mode.headline != "score":
        return _PILOT_TRIALS
    return trials_for_rate(precision) if precision**2 * MAX_TRIALS > 1 else MAX_TRIALS + 1


def _solved(
    cases: Sequence[Case], positions: list[int], options: Options
) -> dict[int, Answer | TooManyStates]:
    alike: dict[tuple[Any, Hashable], list[int]] = defaultdict(list)
    for at in positions:
        alike[cases[at].mode, cases[at].mode.shape(cases[at].setup)].append(at)
    tasks: list[list[_Table]] = []
    for (mode, shape), group in alike.items():
        shared = _chunks(group, 1 if shape is None else _CASES_PER_TABLE)
        tables = [(mode, chunk, [cases[at].setup for at in chunk]) for chunk in shared]
        tasks += _chunks(tables, _LONE_CASES_PER_TASK if shape is None else 1)
    pool = options.pool.for_work(heavy=len(tasks) > _HEAVY_TABLES)
    return {at: answer for done in pool.map(_solve_all, tasks, "Solving") for at, answer in done}


def _solve_all(tables: list[_Table]) -> list[tuple[int, Answer | TooManyStates]]:
    return [
        pair
        for mode, positions, setups in tables
        for pair in zip(positions, solve(mode, setups), strict=True)
    ]


def _chunks(items: list[Any], size: int) -> list[list[Any]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
