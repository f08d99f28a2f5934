"""The plot of one scenario's odds."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.report.figures import BLUE, GREY, ORANGE, new_figure, styled
from sim.report.numbers import number, words
from sim.study.answers import Answer


@styled()
def plot_answer(answer: Answer, headline: str) -> Figure:
    """Who wins, beside each distribution that has more than one value."""
    spread = {name: odds for name, odds in answer.distributions.items() if len(odds) > 1}
    rows, columns = 1 + len(spread) // 2, 1 + bool(spread)  # no wider than a phone can show
    figure = new_figure(7 if spread else 5, 0.3 + 2.8 * rows)
    first, *others = figure.subplots(rows, columns, squeeze=False).ravel()
    for unused in others[len(spread) :]:
        unused.set_axis_off()
    _outcomes(first, answer, headline)
    for axes, (name, odds) in zip(others, spread.items(), strict=False):
        axes.bar(list(odds), list(odds.values()), color=BLUE)
        axes.set_xlabel(words(name))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _outcomes(axes: Axes, answer: Answer, headline: str) -> None:
    bars = [
        ("attacker\nwins", "win_rate", BLUE),
        ("draw", "draw_rate", GREY),
        ("defender\nwins", "loss_rate", ORANGE),
    ]
    if headline != "score":
        bars = [("target removed", "win_rate", BLUE), ("target survives", "draw_rate", GREY)]
    for label, metric, colour in bars:
        value, low, high = answer.metrics[metric]
        error = [[max(value - low, 0)], [max(high - value, 0)]] if low < high else None
        drawn = axes.bar(label, value, yerr=error, color=colour, capsize=4)
        axes.bar_label(drawn, [number(metric, value)], padding=3)
    axes.set_ylim(0, 1.1)
    axes.set_ylabel("chance")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
