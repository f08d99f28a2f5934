"""Exact odds, for one case or for many that share a table."""

from collections.abc import Sequence
from typing import Any

from sim.dice import Exact, RuleError, TooManyStates
from sim.dice.stacking import stacked
from sim.engine import Exchange
from sim.study.answers import EXACT, Answer
from sim.study.intervals import Estimate


def solve(mode: Exchange[Any], setups: Sequence[Any]) -> list[Answer | TooManyStates]:
    """An answer for each set-up of one shape. Only a lone set-up gets its distributions."""
    table = Exact(len(setups))
    try:
        table.apply(lambda t: mode.play(t, stacked(table, setups)))
    except TooManyStates as error:
        if len(setups) == 1:
            return [error.with_traceback(None)]
        del table
    else:
        return list(_answers(mode, table, len(setups)))
    half = len(setups) // 2
    return solve(mode, setups[:half]) + solve(mode, setups[half:])


def _answers(mode: Exchange[Any], table: Exact, cases: int) -> list[Answer]:
    win, loss = table["win"].astype(bool), table["loss"].astype(bool)
    if (win & loss).any():
        raise RuleError("the rule set both `win` and `loss` in one state")
    table["<draw>"], table["win"], table["loss"] = ~(win | loss), win, loss
    wins, losses, draws = (table.means(name).clip(0, 1) for name in ("win", "loss", "<draw>"))
    means = {"win_rate": wins, "loss_rate": losses, "draw_rate": draws, "score": wins + draws / 2}
    means |= {name: table.means(name) for name in mode.metrics}
    distributions = {}
    for name in mode.distributions if cases == 1 else ():
        (values,), chances = table.odds(name)
        distributions[name] = dict(zip(values.astype(int).tolist(), chances.tolist(), strict=True))
        if name in mode.zero_means_never:
            distributions[name].pop(0, None)
    rows = zip(*(column.tolist() for column in means.values()), strict=True)
    return [
        Answer(EXACT, dict(zip(means, map(Estimate.exactly, row), strict=True)), distributions)
        for row in rows
    ]
