"""`sim sweep`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from sim.api.options import RunOptions
from sim.engine import ScenarioError
from sim.engine.errors import shown
from sim.files.axes import read_axes
from sim.files.document import Origin, adopted
from sim.files.scenario import Source, load
from sim.files.writing import Destination, output_folder
from sim.study.options import Options
from sim.study.sweeps import run_sweep

if TYPE_CHECKING:
    import pandas as pd


def sweep(
    scenario: Source,
    axes: Mapping[str, Any] | None = None,
    *,
    out: Destination | None = None,
    **options: Unpack[RunOptions],
) -> "pd.DataFrame":
    """A row for each cell of `axes`, or of the scenario's own `sweep` if there are none.

    `table.attrs["warnings"]` says what the numbers leave out. `out` is a folder for
    `results.csv` and the plots.
    """
    loaded, chosen = load(scenario), Options.of(**options)
    if axes is not None and not isinstance(axes, Mapping):
        raise ScenarioError(f"expected a mapping of paths to values, got {shown(axes)}", "sweep")
    crossed = loaded.axes if axes is None else read_axes(adopted(axes, Origin()))
    folder = output_folder(out)
    done = run_sweep(loaded, crossed, chosen)
    table = done.to_frame()
    if folder:
        from sim.api.sweep_output import save_sweep

        save_sweep(done, table, chosen, folder)
    return table
