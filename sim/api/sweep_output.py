"""What `sweep` writes to its output folder."""

import json
from pathlib import Path

import pandas as pd

from sim.files.writing import write_text
from sim.report.figures import save_png
from sim.report.sweep_plots import plot_sweep
from sim.report.tables import save_table
from sim.study.options import Options
from sim.study.sweeps import Sweep

FORMAT = 1


def save_sweep(done: Sweep, table: pd.DataFrame, options: Options, folder: Path) -> None:
    save_table(table, folder / "results.csv")
    case = options.applied_to(done.cells[0].case)
    about = {"format": FORMAT, "game": case.game.name, "mode": case.mode.name, "seed": case.seed}
    write_text(folder / "results.json", json.dumps(about | dict(table.attrs), indent=2) + "\n")
    for metric in dict.fromkeys((done.headline, "win_rate")):
        save_png(plot_sweep(table, done.axes, metric), folder / f"{metric}.png")
