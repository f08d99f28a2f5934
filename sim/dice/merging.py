"""Finding the equal rows of a table."""

from collections.abc import Iterable

import numpy as np

from sim.dice.trials import Column

_KEY_LIMIT = 1 << 62


def distinct_rows(columns: Iterable[Column], rows: int) -> tuple[Column, Column]:
    """One row from each group of equal rows, in sorted order, and each row's group.

    Rows are packed into one integer key: `np.unique(axis=0)` is many times slower.
    """
    key, span = np.zeros(rows, np.int64), 1
    for column in columns:
        low = int(column.min())
        width = int(column.max()) - low + 1
        if width == 1:
            continue
        if span * width >= _KEY_LIMIT:
            chosen, key = _groups(key, span)
            span = len(chosen)
        key *= width
        key += column
        key -= low
        span *= width
    return _groups(key, span)


def _groups(key: Column, span: int) -> tuple[Column, Column]:
    if span > 8 * len(key) + 4096:
        _, chosen, group = np.unique(key, return_index=True, return_inverse=True)
        return chosen, group
    slots = np.full(span, -1)
    slots[key] = np.arange(len(key))
    used = np.flatnonzero(slots >= 0)
    chosen = slots[used]
    slots[used] = np.arange(len(used))
    return chosen, slots[key]
