"""Plots of recorded baselines, and of how far they have moved."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.balance.baselines.file import Baseline
from sim.balance.baselines.verdicts import Verdict
from sim.report.baseline_text import MOST_SHOWN, outcome
from sim.report.figures import BLUE, GREY, ORANGE, new_figure, styled, wrapped
from sim.report.numbers import words


@styled()
def plot_moves(verdicts: Sequence[Verdict]) -> Figure:
    """Each baseline's largest move and its interval, over the band that is tolerated."""
    shown = verdicts[:MOST_SHOWN]
    figure, axes = _rows(
        [f"{v.name}: {words(v.worst.metric if v.worst else v.status)}" for v in shown]
    )
    for row, verdict in enumerate(shown):
        if move := verdict.worst:
            change, low, high = (100 * end / move.scale for end in move.change)
            allowed, colour = 100 * move.tolerance, BLUE if verdict.passed else ORANGE
            axes.barh(row, 2 * allowed, 1, -allowed, color=GREY, alpha=0.15)
            axes.plot([low, high], [row, row], color=colour)
            axes.plot(change, row, "o" if verdict.passed else "D", color=colour)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set(
        title=outcome(verdicts), xlabel="Change in points, or in % of a mean (grey: tolerance)"
    )
    return figure


@styled()
def plot_recorded(baselines: Sequence[Baseline]) -> Figure:
    shown = baselines[:MOST_SHOWN]
    figure, axes = _rows([baseline.name for baseline in shown])
    starts = [0.0] * len(shown)
    for metric, colour in (("win_rate", BLUE), ("draw_rate", "lightgrey"), ("loss_rate", ORANGE)):
        shares = [100 * baseline.metrics[metric] for baseline in shown]
        axes.barh(range(len(shown)), shares, 0.7, starts, color=colour, label=words(metric))
        starts = [start + share for start, share in zip(starts, shares, strict=True)]
    axes.set(xlim=(0, 100), xlabel="% of trials, from the attacker's side")
    figure.legend(loc="outside upper right", ncols=3)
    return figure


def _rows(names: Sequence[str]) -> tuple[Figure, Axes]:
    figure = new_figure(9, 1.4 + 0.38 * len(names))
    axes = figure.subplots()
    axes.use_sticky_edges = False
    axes.set_yticks(range(len(names)), [wrapped(name, 55) for name in names], fontsize=9)
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    return figure, axes
