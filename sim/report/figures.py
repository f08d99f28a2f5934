"""What every plot shares: its look, and how it is saved."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from textwrap import fill
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

# Okabe and Ito's palette, which the colour-blind can tell apart.
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#6B6B6B"
SIDE_COLOURS = {"attacker": BLUE, "defender": ORANGE}
DIVERGING, SEQUENTIAL = "RdBu", "cividis"

_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name stays a $
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "figure.titlesize": 12,
    "font.size": 10,
    "legend.frameon": False,
}


class Plot(Figure):
    """A figure that shows itself in a notebook, without pyplot."""

    def _repr_png_(self) -> bytes:
        return png(self)


@contextmanager
def styled() -> Iterator[None]:
    """Use as `@styled()` on any function that draws."""
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def new_figure(width: float = 7, height: float = 4.2) -> Figure:
    return Plot((width, height), dpi=120, layout="constrained")


def wrapped(text: object, width: int = 60) -> str:
    return fill(str(text), width, max_lines=3, placeholder="...")


@styled()
def png(figure: Figure) -> bytes:
    image = BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


@styled()
def text_figure(text: str) -> Figure:
    lines = text.splitlines()[:200]
    figure = new_figure(9, 0.4 + 0.18 * len(lines))
    figure.text(0.02, 0.98, "\n".join(lines), va="top", family="monospace", fontsize=9)
    return figure
