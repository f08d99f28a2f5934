"""`sim replay`."""

import json
from collections.abc import Iterable
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from sim.engine import ScenarioError
from sim.engine.errors import shown
from sim.files.limits import MAX_TRIALS
from sim.files.scenario import Source, load
from sim.files.writing import Destination, output_folder, write_text
from sim.report.battle_report import battle_report
from sim.study.options import Options
from sim.study.replays import replay_dice, replay_trial

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

FORMAT = 1


class Replay:
    """One trial, event by event. Printed, it is a battle report."""

    def __init__(self, events: list[dict[str, Any]], warnings: list[str]) -> None:
        self._events = events
        self.warnings = warnings

    def to_list(self) -> list[dict[str, Any]]:
        """What `--json` prints."""
        return deepcopy(self._events)

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self._events)

    def plot(self) -> "Figure":
        """The board, round by round; without a board, the report as a page."""
        from sim.report.board_plots import plot_scenes, scenes
        from sim.report.figures import text_figure

        rounds = list(scenes(self._events))
        return plot_scenes(rounds) if rounds else text_figure(str(self))

    def __str__(self) -> str:
        return battle_report(self._events)

    __repr__ = __str__


def replay(
    scenario: Source,
    *,
    trial: int | None = None,
    dice: Iterable[int | str] | str | None = None,
    seed: int | None = None,
    out: Destination | None = None,
) -> Replay:
    """Retell the trial of this number (from 0), or the one in which `dice` are rolled.

    `out` is a folder for the report, and for a drawing of the board after each round.
    """
    loaded = load(scenario)
    case, folder = Options.of(seed=seed).applied_to(loaded.case), output_folder(out)
    if dice is not None and trial is not None:
        raise ScenarioError("give `trial` or `dice`, not both")
    if dice is not None:
        faces = (
            [face for face in dice.split(",") if face.strip()] if isinstance(dice, str) else dice
        )
        events = replay_dice(case, faces)
    elif trial is None or (hasattr(trial, "__index__") and 0 <= trial < MAX_TRIALS):
        events = replay_trial(case, int(trial or 0))
    else:
        raise ScenarioError(f"expected a trial's number, from 0, got {shown(trial)}", "trial")
    told = Replay(events, [*loaded.parts.roster.sources.warnings, *case.warnings()])
    if folder:
        from sim.report.board_plots import plot_scenes, scenes
        from sim.report.figures import save_png

        write_text(folder / "replay.txt", f"{told}\n")
        saved = {"format": FORMAT, "events": events, "warnings": told.warnings}
        write_text(folder / "replay.json", json.dumps(saved, indent=1) + "\n")
        for number, scene in enumerate(scenes(events)):
            save_png(plot_scenes([scene]), folder / f"round-{number}.png")
    return told
