"""The options that every command which runs scenarios takes."""

from typing import TypedDict


class RunOptions(TypedDict, total=False):
    method: str  # "auto" is exact where it can be; or "exact", "monte_carlo"
    trials: int | None
    precision: float | None  # in place of trials: the half-width that the interval must reach
    seed: int | None
    workers: int | None  # by default every core, for work that is worth starting them
    scheduler: str | None  # the address of a Dask scheduler, to run on its workers instead
    progress: bool  # a bar on standard error
