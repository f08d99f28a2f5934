"""Result tables: a total is looked up to find what happens."""

from collections.abc import Mapping

import numpy as np

from sim.dice.trials import Value


class ResultTable:
    """Results from mildest to worst, each with the lowest total that reaches it.

    A threshold may be a column, for a table whose row depends on the trial.

    >>> table = ResultTable({"suppressed": 5, "knocked out": 10}, below="no effect")
    >>> table.name(table.read(7))
    'suppressed'
    """

    def __init__(self, thresholds: Mapping[str, Value], *, below: str) -> None:
        self.results = (below, *thresholds)
        self._thresholds = tuple(thresholds.values())

    def read(self, total: Value) -> Value:
        """The position in `results` of the worst one reached."""
        reached: Value = 0
        for position, threshold in enumerate(self._thresholds, start=1):
            reached = np.maximum(reached, (total >= threshold) * np.int32(position))
        return reached

    def name(self, reached: Value) -> str:
        """The first row's result, for a replay."""
        return self.results[int(np.ravel(reached)[0])]
