"""Fair points: fitted to battles between random forces, then tried on fresh ones."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from sim.balance.armoury import Armoury, in_a_mode_with_forces
from sim.balance.basis import Basis
from sim.balance.cost_model import Battles, Fit, fit, plausible_costs
from sim.balance.forces import Limits, pairs_by_cost, pairs_by_size
from sim.balance.measuring import fresh_seed
from sim.balance.settings import chosen_policies, settings_of
from sim.dice import Column
from sim.engine import ScenarioError
from sim.engine.errors import rule_errors_as_bad_input
from sim.files.cases import Case
from sim.files.scenario import Scenario
from sim.study.batches import spans_of
from sim.study.intervals import ALPHA, Estimate
from sim.study.options import Options
from sim.study.runs import sample
from sim.study.tally import RESULT

FITTED, CURRENT, HEAD_COUNT = "fitted", "current", "head_count"
PAIRS_CHECKED = 120
FAIR = 0.07  # the mean distance from an even score that costs should stay within
_STAGES = (0.15, 0.25, 0.6)  # shares of the match-ups; each stage uses the costs so far
_MATCHUPS_PER_UNIT, _FEWEST_MATCHUPS, _FEWEST_TRIALS = 200, 800, 16
_DEFAULT_EFFORT = 5000  # battles for each unit priced
_MOST_BATTLES = 200_000_000
_EQUAL = 0.02  # forces whose costs differ by less than this share are of equal cost
_MEDIAN_COST = 100
_LEAST_WHOLE_COST = 5  # whole points would be too coarse for a median unit below this


class Fairness(NamedTuple):
    """How fresh pairs of equal cost came out."""

    scores: Column
    trials: int  # for each pair

    @property
    def mean_gap(self) -> Estimate:
        """The mean distance of a pair's score from a half."""
        gaps = np.abs(self.scores - 0.5)
        mean, count = float(gaps.mean()), len(gaps)
        reach = special.stdtrit(count - 1, 1 - ALPHA / 2) * gaps.std(ddof=1) / np.sqrt(count)
        return Estimate(mean, max(mean - float(reach), 0.0), mean + float(reach))


class Prices(NamedTuple):
    costs: list[float]  # rounded
    fitted: list[Estimate]
    steepness: float
    first_mover: float  # the attacker's score at equal cost, less a half
    fairness: dict[str, Fairness]


class Priced(NamedTuple):
    basis: Basis
    names: list[str]
    current: list[float | None]
    anchor: str  # what sets the scale, in words
    limits: Limits
    prices: Prices  # the mean over the cells
    cells: list[tuple[dict[str, Any], Prices]]
    matchups: int  # that the fit rests on
    battles: int


class _Arena:
    """Plays match-ups, each on trials of its own, so that their errors are independent."""

    def __init__(self, options: Options, seed: int, notes: list[str]) -> None:
        self._options, self._seed, self._notes, self._played = options, seed, notes, 0
        self.rng = np.random.default_rng(seed)
        self.examples: list[Case] = []  # enough to hold every unit's warnings

    def play(self, armouries: Sequence[Armoury], pairs: Column, trials: int) -> Battles:
        """The pairs are dealt among the armouries, which are a sweep's cells."""
        cases, kept, refusal = [], [], "the limits allow no two forces that differ"
        for at, pair in enumerate(pairs):
            try:
                cases.append(armouries[at % len(armouries)].case(pair)._replace(seed=self._seed))
                kept.append(at)
            except ScenarioError as error:
                refusal = error.problems[0].cause
                self._notes.append(f"Some random forces were left out: {refusal}.")
        if len(cases) < 2:
            raise ScenarioError(f"no random forces can be played: {refusal}", "costs.size")
        starts = self._played + trials * np.arange(len(cases))
        self._played += trials * len(cases)
        spans = [s for at, n in enumerate(starts.tolist()) for s in spans_of(at, n, n + trials)]
        counts = [tally.counts[RESULT] for tally in sample(cases, spans, self._options)]
        self.examples += [cases[at] for at in {*pairs[kept].any(axis=1).argmax(axis=0).tolist()}]
        scores = np.array([count[1] + count[0] / 2 for count in counts]) / trials
        return Battles(pairs[kept], scores, np.full(len(cases), trials))


class _Scale(NamedTuple):
    """The units whose total is fixed, and that total. With none, the median is fixed."""

    units: list[int]
    total: float
    words: str

    def applied(self, costs: Column) -> Column:
        own = costs[..., self.units].sum(axis=-1) if self.units else np.median(costs, axis=-1)
        scaled: Column = costs * (self.total / own)[..., None]
        return scaled

    def rounded(self, costs: Column) -> list[float]:
        """To whole points if those are fine enough, and still adding up to the fixed total."""
        digits = max(0, -floor(log10(np.median(costs) / _LEAST_WHOLE_COST) + 1e-9))
        exact = costs * 10**digits
        steps = np.maximum(exact.round(), 1)
        if len(self.units) == 1:
            steps[self.units] = exact[self.units]
        elif self.units:
            for _ in range(abs(short := round(self.total * 10**digits - steps[self.units].sum()))):
                movable = [at for at in self.units if steps[at] + np.sign(short) > 0] or self.units
                steps[max(movable, key=lambda at: (exact - steps)[at] * short)] += np.sign(short)
        points = [round(step / 10**digits, 9) for step in steps.tolist()]
        return [int(cost) if cost == int(cost) else cost for cost in points]


@rule_errors_as_bad_input()
def price(scenario: Scenario, options: Options, policy: str | None = None) -> Priced:
    notes: list[str] = []
    if options.method == "exact":
        raise ScenarioError("`costs` samples random forces; use auto or monte_carlo", "method")
    scenario = in_a_mode_with_forces(scenario, notes)
    policy = chosen_policies(scenario, [policy])[0] if policy else None
    settings = settings_of(scenario)
    armouries = [Armoury(cell, policy, notes) for _, cell in settings]
    first, given = armouries[0], scenario.parts.settings
    if any(armoury.names != first.names for armoury in armouries):
        raise scenario.document.origin.error("`costs` needs the same units in every cell", "sweep")
    seed = given.seed if options.seed is None else options.seed
    effort = options.trials or (given.trials if "trials" in scenario.document else _DEFAULT_EFFORT)
    arenas = [_Arena(options, seed, notes) for _ in armouries]
    scale = _scale_of(first)
    fits = [
        _fitted(armoury, arena, effort, scale, options.precision)
        for armoury, arena in zip(armouries, arenas, strict=True)
    ]

    def prices(cells: Sequence[int]) -> Prices:
        judge = _Arena(options, fresh_seed(seed, "fairness"), notes)
        chosen = [armouries[cell] for cell in cells]
        return _prices([fits[cell] for cell in cells], scale, chosen, judge, effort)

    mean = prices(range(len(fits)))
    cells = [(s.labels, prices([at])) for at, s in enumerate(settings) if len(settings) > 1]
    notes += _doubts(first.names, mean)
    examples = [case for arena in arenas for case in arena.examples]
    return Priced(
        Basis.of(scenario, examples, [], seed, notes)._replace(trials=effort),
        first.names,
        [unit.points for unit in first.units],
        scale.words,
        first.limits,
        mean,
        cells,
        sum(len(done.battles.scores) for done in fits),
        sum(int(done.battles.trials.sum()) for done in fits),
    )


class _Fitted(NamedTuple):
    battles: Battles
    best: Fit
    plausible: Column  # scaled costs, a row for each draw


def _fitted(
    armoury: Armoury, arena: _Arena, effort: int, scale: _Scale, precision: float | None
) -> _Fitted:
    """Close match-ups say the most, so each stage pairs forces by the costs found so far."""
    units = len(armoury.names)
    matchups = max(_MATCHUPS_PER_UNIT * units, _FEWEST_MATCHUPS)
    trials = max(ceil(effort * units / matchups), _FEWEST_TRIALS)
    best, battles = Fit(np.zeros(units), 3.0, 0.0), None
    stages = [ceil(share * matchups) for share in _STAGES]
    while True:
        for count in stages:
            spread = min(0.7 / best.steepness, 0.3)
            halves = [
                pairs_by_cost(arena.rng, armoury.limits, best.costs, count // 2, spread, themed=t)
                for t in (True, False)
            ]
            played = arena.play([armoury], np.concatenate(halves), trials)
            battles = battles.joined(played) if battles else played
            best = fit(battles, best)
        assert battles is not None
        plausible = scale.applied(plausible_costs(battles, best))
        costs = scale.applied(best.costs)
        share = 1.96 * plausible.std(axis=0) / np.maximum(costs, np.median(costs))
        if not precision or (over := share.max() / precision) <= 1:
            return _Fitted(battles, best, plausible)
        if battles.trials.sum() * over**2 > _MOST_BATTLES:
            raise ScenarioError(f"that needs more than {_MOST_BATTLES:,} battles", "precision")
        stages = [matchups // 2] * ceil(2 * len(battles.scores) * (1.1 * over**2 - 1) / matchups)


def _prices(
    fits: Sequence[_Fitted], scale: _Scale, armouries: Sequence[Armoury], judge: _Arena, effort: int
) -> Prices:
    """The mean of these cells' costs, rounded, and tried on forces that the fit never saw."""
    costs = scale.applied(np.mean([scale.applied(done.best.costs) for done in fits], axis=0))
    # Cells share their dice, so the mean's error is taken as no smaller than theirs.
    reach = 1.96 * np.mean([np.log(done.plausible).std(axis=0) for done in fits], axis=0)
    bounds = np.array([costs, costs * np.exp(-reach), costs * np.exp(reach)]).T
    rounded, limits = scale.rounded(costs), armouries[0].limits
    current = [unit.points for unit in armouries[0].units]
    pairs = {FITTED: _equal_pairs(judge.rng, limits, np.array(rounded))}
    if all(current):
        pairs[CURRENT] = _equal_pairs(judge.rng, limits, np.array(current))
    pairs[HEAD_COUNT] = pairs_by_size(judge.rng, limits, PAIRS_CHECKED)
    trials = min(max(effort // 20, 200), 4000)
    return Prices(
        rounded,
        [Estimate(*row) for row in bounds.tolist()],
        float(np.mean([done.best.steepness for done in fits])),
        float(np.mean([special.expit(done.best.seat) - 0.5 for done in fits])),
        {
            name: Fairness(judge.play(armouries, drawn, trials).scores, trials)
            for name, drawn in pairs.items()
            if len(drawn) > 1
        },
    )


def _equal_pairs(rng: np.random.Generator, limits: Limits, costs: Column) -> Column:
    pairs = pairs_by_cost(rng, limits, costs, 3 * PAIRS_CHECKED)
    first, second = (pairs @ costs).T
    kept: Column = pairs[np.abs(np.log(first / second)) < _EQUAL][:PAIRS_CHECKED]
    return kept


def _scale_of(armoury: Armoury) -> _Scale:
    if anchors := armoury.anchors:
        names, total = " and ".join(armoury.names[at] for at in anchors), sum(anchors.values())
        verb = "together cost" if len(anchors) > 1 else "costs"
        return _Scale(list(anchors), total, f"{names} {verb} {total:g}")
    if points := {at: unit.points for at, unit in enumerate(armoury.units) if unit.points}:
        total = sum(points.values())
        return _Scale(list(points), total, f"the current total of {total:g} is kept")
    return _Scale([], _MEDIAN_COST, f"the median unit costs {_MEDIAN_COST}")


def _doubts(names: Sequence[str], prices: Prices) -> list[str]:
    doubts = []
    if FITTED not in prices.fairness:
        doubts.append("The costs are untested: `costs.size` allows no unlike forces of equal cost.")
    elif prices.fairness[FITTED].mean_gap.value > FAIR:
        doubts.append(
            "Forces of equal fitted cost were often uneven. A unit's worth here depends on its "
            "allies, its opponents or its seat, which no single price can capture."
        )
    if prices.steepness < 0.5:
        doubts.append("More points hardly help a force here, so the costs mean little.")
    vague = [n for n, cost in zip(names, prices.fitted, strict=True) if cost.high > 2 * cost.low]
    if vague:
        doubts.append(f"The battles say little about the cost of {', '.join(vague)}.")
    return doubts
