"""A battle's board, drawn round by round from its event log alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Rectangle

from sim.dice.trials import Event
from sim.report.figures import GREEN, GREY, SIDE_COLOURS, new_figure, styled

_TERRAIN = {"light": "#E4DFCB", "heavy": "#A9A9A9", "blocking": "#3A3A3A"}
_MARKERS = {"attacker": "o", "defender": "s"}

Who = tuple[str, str]
Point = list[float]


@dataclass
class Scene:
    """Where everything stands at the end of a round, and what happened in it."""

    title: str
    board: Event
    standing: dict[Who, Point]
    objectives: list[Point]
    paths: list[tuple[str, list[Point]]] = field(default_factory=list)
    attacks: list[tuple[str, Point, Point]] = field(default_factory=list)
    fallen: list[tuple[str, Point]] = field(default_factory=list)


def scenes(events: Sequence[Event]) -> Iterator[Scene]:
    """The deployment, then each round. A log without a `board` event has none."""
    board = next((event for event in events if event["event"] == "board"), None)
    if board is None:
        return
    scene, round_ = Scene("Deployment", board, {}, board["objectives"]), 0
    for event in events:
        if event.get("round", round_) != round_:
            yield scene
            round_ = event["round"]
            scene = Scene(f"Round {round_}", board, dict(scene.standing), scene.objectives)
        side, who = event.get("side", ""), (event.get("side", ""), event.get("unit", ""))
        enemy = ("defender" if side == "attacker" else "attacker", event.get("target", ""))
        if event["event"] == "deploy":
            scene.standing[who] = event["at"]
        elif event["event"] == "removed":
            scene.fallen.append((side, scene.standing.pop(who)))
        elif "to" in event:
            scene.paths.append((side, [event["from"], *event.get("via", []), event["to"]]))
            scene.standing[who] = event["to"]
        elif who in scene.standing and enemy in scene.standing and "target_side" not in event:
            scene.attacks.append((side, scene.standing[who], scene.standing[enemy]))
        scene.objectives = event.get("objectives", scene.objectives)
    yield scene


@styled()
def plot_scenes(shown: Sequence[Scene]) -> Figure:
    columns = min(len(shown), 2)
    rows = ceil(len(shown) / columns)
    width, height = shown[0].board["size"]
    across = 9 if columns == 1 else 6.5
    figure = new_figure(across * columns, 0.8 + rows * (across * min(height / width, 1.5) + 0.2))
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for panel, scene in zip(panels, shown, strict=False):
        _draw(panel, scene)
    for unused in panels[len(shown) :]:
        unused.set_axis_off()
    figure.legend(handles=_key(), loc="outside lower center", ncols=5, fontsize=9)
    return figure


def _draw(panel: Axes, scene: Scene) -> None:
    width, height = scene.board["size"]
    panel.set(xlim=(0, width), ylim=(0, height), aspect="equal", title=scene.title)
    panel.spines[:].set_visible(True)
    for piece in scene.board["terrain"]:
        corner = (piece["x"], piece["y"])
        panel.add_patch(
            Rectangle(
                corner, piece["width"], piece["height"], color=_TERRAIN[piece["type"]], linewidth=0
            )
        )
    for x, y in scene.objectives:
        panel.add_patch(
            Circle((x, y), scene.board["objective_reach"], color=GREEN, alpha=0.18, linewidth=0)
        )
        panel.plot(x, y, "*", color=GREEN, markersize=9)
    for side, path in scene.paths:
        panel.plot(*zip(*path, strict=True), color=SIDE_COLOURS[side], linewidth=1.2, alpha=0.7)
    for side, start, end in scene.attacks:
        arrow = {"arrowstyle": "->", "linestyle": ":", "color": SIDE_COLOURS[side], "shrinkB": 6}
        panel.annotate("", (end[0], end[1]), (start[0], start[1]), arrowprops=arrow)
    for side, (x, y) in scene.fallen:
        panel.plot(x, y, "x", color=SIDE_COLOURS[side], markersize=9, markeredgewidth=2)
    for (side, name), (x, y) in scene.standing.items():
        panel.plot(x, y, _MARKERS[side], color=SIDE_COLOURS[side], markersize=13)
        panel.text(
            x, y, _initials(name), color="white", ha="center", va="center", fontsize=6, zorder=4
        )


def _initials(name: str) -> str:
    *rest, last = name.split() or [""]
    return rest[-1][0] + last if rest and last.isdecimal() else last[:2]


def _key() -> list[Line2D | Patch]:
    return [
        *(
            Line2D([], [], marker=_MARKERS[side], linestyle="", color=c, label=side)
            for side, c in SIDE_COLOURS.items()
        ),
        Line2D([], [], color=GREY, label="move"),
        Line2D([], [], color=GREY, linestyle=":", label="attack"),
        Line2D([], [], marker="x", linestyle="", color=GREY, label="removed"),
        Line2D([], [], marker="*", linestyle="", color=GREEN, label="objective"),
        *(Patch(color=colour, label=f"{kind} terrain") for kind, colour in _TERRAIN.items()),
    ]
