"""A sweep's plots: a line for one axis, a heat map for two, small multiples beyond."""

from collections.abc import Sequence
from itertools import product
from math import ceil, prod
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.files.axes import Axis
from sim.report.figures import BLUE, DIVERGING, GREY, SEQUENTIAL, new_figure, styled, wrapped
from sim.report.numbers import is_rate, words

_MOST_PANELS = 12
_MOST_TICKS = 16
_MOST_NUMBERED_CELLS = 150


@styled()
def plot_sweep(table: pd.DataFrame, axes: Sequence[Axis], metric: str) -> Figure:
    """`table` has a row per cell, the last axis changing fastest."""
    values = table[metric].to_numpy(float).reshape([len(axis.labels) for axis in axes] or [1])
    title = f"Attacker's {words(metric)}"
    if len(axes) > 1:
        return _heat_maps(values, list(axes), metric, title)
    axis = axes[0] if axes else Axis("", ["as written"], [])
    low, high = (table[f"{metric}_{end}"].to_numpy(float) for end in ("low", "high"))
    figure = new_figure()
    panel = figure.subplots()
    _line(panel, axis, values, low, high)
    panel.set_title(title + (", with its 95% interval" if (low < high).any() else ", exact"))
    panel.set_ylabel(words(metric))
    if is_rate(metric):
        panel.yaxis.set_major_formatter(PercentFormatter(1))
    if metric == "score":
        panel.set_ylim(0, 1)
        panel.axhline(0.5, color=GREY, linestyle="--", linewidth=1)
        panel.text(1, 0.5, " even", color=GREY, va="center", transform=panel.transAxes)
    return figure


def _line(panel: Axes, axis: Axis, values: Any, low: Any, high: Any) -> None:
    panel.set_xlabel(wrapped(axis.name))
    panel.grid(axis="y", alpha=0.3)
    if all(type(label) in (int, float) for label in axis.labels):
        order = np.argsort(axis.labels)
        places = np.array(axis.labels)[order]
        panel.fill_between(places, low[order], high[order], color=BLUE, alpha=0.25, linewidth=0)
        panel.plot(
            places, values[order], color=BLUE, marker="o" if len(places) < 50 else "", markersize=4
        )
        panel.xaxis.set_major_locator(MaxNLocator(integer=places.dtype.kind == "i"))
    else:  # names have no order, so a line between them would mislead
        errors = np.maximum([values - low, high - values], 0)
        panel.errorbar(range(len(values)), values, errors, color=BLUE, fmt="o", capsize=4)
        panel.set_xlim(-0.5, len(values) - 0.5)
        _name_ticks(panel.xaxis, axis, slanted=len(values) > 6)


def _heat_maps(values: Any, axes: list[Axis], metric: str, title: str) -> Figure:
    """The two longest axes make each map. Axes that would need too many panels are averaged."""
    by_length = sorted(range(len(axes)), key=lambda position: -len(axes[position].labels))
    mapped = sorted(by_length[:2])
    panelled: list[int] = []
    averaged: list[int] = []
    for position in by_length[2:]:
        fits = prod(len(axes[p].labels) for p in [*panelled, position]) <= _MOST_PANELS
        (panelled if fits else averaged).append(position)
    values = values.transpose([*panelled, *mapped[::-1], *averaged])
    values = values.mean(axis=tuple(range(len(axes) - len(averaged), len(axes))))
    across, down = (axes[position] for position in mapped)
    maps = values.reshape(-1, len(down.labels), len(across.labels))
    columns = len(maps) if len(maps) <= 3 else 2 if len(maps) == 4 else 3
    rows = ceil(len(maps) / columns)
    figure = new_figure(max(7, 2 + 3.4 * columns), 1.7 + 2.9 * rows)
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    limits = (0, 1) if metric == "score" else (np.nanmin(maps), np.nanmax(maps))
    choices = product(*(axes[position].labels for position in panelled))
    for index, (panel, grid, labels) in enumerate(zip(panels, maps, choices, strict=False)):
        image = heat_map(panel, grid, metric, limits)
        named = (f"{axes[p].name} = {label}" for p, label in zip(panelled, labels, strict=True))
        panel.set_title("\n".join(wrapped(line, 42) for line in named), fontsize=9)
        _name_ticks(panel.xaxis, across, slanted=sum(len(str(x)) for x in across.labels) > 30)
        _name_ticks(panel.yaxis, down, slanted=False)
        panel.tick_params(labelleft=index % columns == 0)
    for unused in panels[len(maps) :]:
        unused.set_axis_off()
    figure.colorbar(image, ax=list(panels), format=PercentFormatter(1) if is_rate(metric) else None)
    over = ", ".join(axes[position].name for position in averaged)
    figure.suptitle(wrapped(f"{title}, averaged over {over}" if over else title, 40 + 20 * columns))
    figure.supxlabel(wrapped(across.name), fontsize=10)
    figure.supylabel(wrapped(down.name, 45), fontsize=10)
    return figure


def heat_map(panel: Axes, grid: Any, metric: str, limits: tuple[float, float]) -> AxesImage:
    """Colour each cell, and print its number where there is room."""
    colours = DIVERGING if metric == "score" else SEQUENTIAL
    image = panel.imshow(
        grid, cmap=colours, vmin=limits[0], vmax=limits[1], origin="lower", aspect="auto"
    )
    for (row, column), value in np.ndenumerate(grid) if grid.size <= _MOST_NUMBERED_CELLS else ():
        if not np.isnan(value):
            red, green, blue, _ = np.ravel(image.to_rgba(np.array([value])))
            ink = "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "white"
            text = f"{value:z.0%}" if is_rate(metric) else f"{value:.1f}"
            panel.text(column, row, text, ha="center", va="center", color=ink, fontsize=8)
    return image


def _name_ticks(ticks: Any, axis: Axis, *, slanted: bool) -> None:
    places = range(0, len(axis.labels), ceil(len(axis.labels) / _MOST_TICKS))
    slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    ticks.set_ticks(places, [wrapped(axis.labels[place], 16) for place in places], **slant)
