"""The plot that several answers share: named values, one to a row, with their intervals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sim.report.figures import BLUE, GREY, new_figure, wrapped
from sim.study.intervals import Estimate

WIDTH = 5.8  # inches; still legible at the width of a phone
MOST_ROWS = 24


def named_rows(names: Sequence[str], title: str, across: str) -> tuple[Figure, Axes]:
    """An empty panel with a row for each name, the first on top."""
    figure = new_figure(WIDTH, 1.5 + 0.38 * len(names))
    panel = figure.subplots()
    panel.set_yticks(range(len(names)), [wrapped(name, 30) for name in names])
    panel.set_ylim(len(names) - 0.4, -0.6)
    panel.set_xlabel(across)
    panel.grid(axis="x", alpha=0.3)
    panel.set_axisbelow(True)
    figure.suptitle(wrapped(title, 54))
    return figure, panel


def draw_intervals(
    panel: Axes, estimates: Sequence[Estimate], scale: float = 1, label: str = ""
) -> None:
    values, low, high = np.transpose(estimates) * scale
    errors = np.maximum([values - low, high - values], 0) if (low < high).any() else None
    panel.errorbar(
        values, range(len(values)), xerr=errors, fmt="o", color=BLUE, capsize=3, label=label
    )


def mark_zero(panel: Axes) -> None:
    panel.axvline(0, color=GREY, linewidth=1)
