"""The checks that every game must pass, ours and a designer's alike."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from math import isclose, sqrt
from pathlib import Path
from tempfile import TemporaryDirectory

import cloudpickle

from sim.api.plugins import register
from sim.engine import Exchange, Game, registry
from sim.engine.provenance import described
from sim.files.cases import Case
from sim.files.grid import cells
from sim.files.scenario import Scenario, Source, load
from sim.study.answers import EXACT, MONTE_CARLO, Answer
from sim.study.options import Options
from sim.study.replays import replay_trial
from sim.study.runs import evaluate

_OUTCOMES = {"attacker": "win_rate", "defender": "loss_rate", None: "draw_rate"}
_SIGMAS = 5.0  # a sound game fails about one comparison in a million
_FEW_TRIALS = 200
_MOST_CELLS = 32


def check_game(game: Game | str, scenarios: Iterable[Source] = (), *, trials: int = 20_000) -> None:
    """Raise an `AssertionError` that lists every way in which the game breaks the contract.

    It plays the game's starters and any other `scenarios`; each mode needs at least one.
    `trials` are sampled to compare with exact odds. A game that is not yet registered becomes so.
    """
    __tracebackhide__ = True
    game = _registered(game)
    failures, played = [], set()
    for label, scenario in _loaded(game, scenarios):
        played.add(scenario.mode)
        try:
            failures += [f"{label}: {failure}" for failure in _Checks(scenario, trials).failures()]
        except Exception as error:
            raise AssertionError(f"{label} cannot be played: {described(error)}") from error
    failures += [
        f"the mode `{mode.name}` has no starter, and no scenario was given for it"
        for mode in game.modes
        if mode.name not in played
    ]
    if failures:
        raise AssertionError("\n- ".join([f"{game.name} breaks the contract:", *failures]))


def _registered(game: Game | str) -> Game:
    if isinstance(game, str):
        return registry.find_game(game)
    known = game.name in registry.game_names() and registry.find_game(game.name) is game
    return game if known else register(game)


def _loaded(game: Game, scenarios: Iterable[Source]) -> Iterator[tuple[str, Scenario]]:
    labelled = [(f"the starter `{name}`", _starter(text)) for name, text in game.starters.items()]
    labelled += [(f"scenario {n}", load(source)) for n, source in enumerate(scenarios, start=1)]
    for label, scenario in labelled:
        if scenario.game != game.name:
            raise AssertionError(f"{label} is for {scenario.game}, not {game.name}")
        yield label, scenario


def _starter(starter: str | Path) -> Scenario:
    if isinstance(starter, Path):
        return load(starter)
    with TemporaryDirectory() as folder:
        file = Path(folder, "starter.yaml")
        file.write_text(starter, encoding="utf-8")
        return load(file)


def _answers(cases: list[Case], method: str, trials: int = _FEW_TRIALS) -> list[Answer]:
    return evaluate(cases, Options.of(method=method, trials=trials, workers=1))


def _same(first: Answer, second: Answer) -> bool:
    return all(
        isclose(estimate.value, second.metrics[name].value, abs_tol=1e-9)
        for name, estimate in first.metrics.items()
    )


class _Checks:
    """One scenario's checks. Each yields what it finds wrong."""

    def __init__(self, scenario: Scenario, trials: int) -> None:
        self.scenario, self.case, self.trials = scenario, scenario.case, trials
        self.has_exact_odds = isinstance(self.case.mode, Exchange)
        (self.sampled,) = _answers([self.case], MONTE_CARLO)
        (self.best,) = _answers([self.case], "auto") if self.has_exact_odds else (self.sampled,)

    def failures(self) -> Iterator[str]:
        yield from self.odds_sum_to_one()
        if self.has_exact_odds:
            yield from self.sampled_agrees_with_exact()
        yield from self.results_repeat()
        yield from self.replays_match_the_run()
        yield from self.cells_play_as_they_do_alone()

    def odds_sum_to_one(self) -> Iterator[str]:
        totals = {name: sum(odds.values()) for name, odds in self.best.distributions.items()}
        totals["the outcomes"] = sum(self.best.metrics[rate].value for rate in _OUTCOMES.values())
        for name, total in totals.items():
            partial = name in self.case.mode.zero_means_never and total < 1
            if not (partial or isclose(total, 1, abs_tol=1e-9)):
                yield f"the odds of {name} sum to {total:.9g}, not 1"

    def sampled_agrees_with_exact(self) -> Iterator[str]:
        exact, trials = self.best, self.trials
        if exact.method != EXACT:
            yield "it is too large for exact odds, so they cannot be checked; use a smaller one"
            return
        (sampled,) = _answers([self.case], MONTE_CARLO, trials)
        for name, estimate in sampled.metrics.items():
            # An interval has no width when the other values are so rare that no trial shows one.
            allowed = _SIGMAS / 1.96 * estimate.half_width or 100 / trials
            if abs(estimate.value - (expected := exact.metrics[name].value)) > allowed:
                yield f"{name} is {expected:.4f} exactly, but {estimate.value:.4f} when sampled"
        for name, odds in exact.distributions.items():
            seen = sampled.distributions[name]
            for value in sorted({*odds, *seen}):
                chance, share = odds.get(value, 0), seen.get(value, 0)
                allowed = _SIGMAS * sqrt(abs(chance * (1 - chance)) / trials) + 5 / trials
                if abs(share - chance) > allowed or not chance:
                    yield f"{name} = {value} has odds {chance:.4f} exactly, but {share:.4f} sampled"
                    break

    def results_repeat(self) -> Iterator[str]:
        """From the seed, both here and in a copy of the game such as a worker gets."""
        try:
            sent = cloudpickle.loads(cloudpickle.dumps(self.case))
        except Exception as error:
            yield f"it cannot be sent to a worker: {described(error)}"
            return
        if self._repeats(sent):
            return
        if self._repeats(self.case):
            yield "a copy, such as a worker gets, gives other results"
        else:
            yield "two runs with one seed differ: take all randomness from the table or the streams"

    def _repeats(self, case: Case) -> bool:
        return _same(self.sampled, *_answers([case], MONTE_CARLO))

    def replays_match_the_run(self) -> Iterator[str]:
        count = 50 if self.has_exact_odds else 3
        replays = [replay_trial(self.case, trial) for trial in range(count)]
        told = Counter(_OUTCOMES[events[-1]["winner"]] for events in replays)
        (run,) = _answers([self.case], MONTE_CARLO, count)
        if any(round(run.metrics[rate].value * count) != told[rate] for rate in _OUTCOMES.values()):
            yield "replayed trials end differently from a run: no trial may depend on another"
        try:
            json.dumps(replays)
        except TypeError as error:
            yield f"a replay's events are not plain data: {error}"

    def cells_play_as_they_do_alone(self) -> Iterator[str]:
        cases = [cell.case for cell in cells(self.scenario, self.scenario.axes)]
        if len(cases) > 1 and any(case.mode.shape(case.setup) is not None for case in cases):
            cases = cases[:_MOST_CELLS] if self.has_exact_odds else [cases[0], cases[-1]]
            alone = (_answers([case], "auto")[0] for case in cases)
            if not all(map(_same, _answers(cases, "auto"), alone)):
                yield "its sweep's cells give other odds together than alone: check `shape`"
