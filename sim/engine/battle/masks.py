"""Arithmetic on masks, under the names of what it does.

`np.where`, `argmax` down an axis and logical operators with a scalar are each several times
slower than these, and a battle's time goes on little else.
"""

import numpy as np

from sim.dice import Column, Value

WHOLE = np.uint16(256)  # of a share
_LONG_LINE = 4000  # lanes
_FROM_THE_END = np.arange(255, -1, -1, dtype=np.uint8)[:, None]
_BITS = (1 << np.arange(8)).astype(np.uint8)[:, None]


def select(condition: Column, then: Value, otherwise: Value) -> Column:
    """`then` where the condition holds, and `otherwise` elsewhere."""
    if _is_truth(then) and _is_truth(otherwise):
        truths: Column = otherwise ^ (condition & (then ^ otherwise))
        return truths
    step = then - otherwise
    numbers: Column = otherwise + condition * (np.int16(step) if type(step) is int else step)
    return numbers


def only(values: Value, where: Column) -> Column:
    """The values where the mask holds, and 0 elsewhere."""
    kept: Column = values * where.view(np.uint8)
    return kept


def at_most(values: Column, limit: Column, where: Column) -> Column:
    """Bytes held down to a limit where the mask holds. As a byte, -1 has every bit set."""
    held: Column = np.minimum(values, limit | -(~where).view(np.uint8))
    return held


def share_of(values: Column, shares: Value) -> Column:
    """Bytes times shares out of `WHOLE`, rounded up, so that something stays something."""
    scaled: Column = (values.astype(np.uint16) * shares + np.uint16(255) >> 8).astype(np.uint8)
    return scaled


def as_share(fractions: Value) -> Value:
    return (fractions.clip(0, 1) * np.float32(WHOLE)).astype(np.uint16)


def both(mask: Column, other: Value) -> Column:
    """`mask & other`, where the other may be one truth value for every lane."""
    if isinstance(other, np.ndarray):
        met: Column = mask & other
        return met
    return mask if other else np.zeros_like(mask)


def count(mask: Column) -> Column:
    """How many hold down each column, as bytes."""
    total: Column = mask.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return total


def first_best(values: Column) -> tuple[Column, Column]:
    """Down each column of bytes: the greatest, and the first row that has it."""
    best = values.max(axis=0)
    from_the_end = only(_FROM_THE_END[: len(values)], values == best).max(axis=0)
    return best.astype(np.uint8, copy=False), (~from_the_end).astype(np.intp)


def looked_up(table: Column, rows: Column, columns: Column) -> Column:
    """`table.take(rows + columns)`. Long lines go one at a time, to stay in the cache."""
    if columns.ndim != 2 or rows.shape != columns.shape[1:] or rows.size < _LONG_LINE:
        return np.asarray(table.take(rows + columns))
    found, at = np.empty(columns.shape, table.dtype), np.empty(rows.shape, np.intp)
    for line, into in zip(columns, found, strict=True):
        table.take(np.add(rows, line, out=at), out=into, mode="wrap")
    return found


def of_lanes(array: Column, lanes: Column) -> Column:
    """`array[:, lanes]`. Gathering costs the same for a byte as for a bit, so masks are packed."""
    if array.dtype != bool or len(lanes) < max(_LONG_LINE, array.shape[1] // 3):
        return np.asarray(array.take(lanes, axis=1))
    found = np.empty((len(array), len(lanes)), bool)
    for first in range(0, len(array), 8):
        eight = array[first : first + 8].view(np.uint8)
        bits = _BITS[: len(eight)]
        packed = np.bitwise_or.reduce(eight * bits, axis=0).take(lanes)
        np.not_equal(packed & bits, 0, out=found[first : first + 8])
    return found


def in_rows(array: Column, rows: Column) -> Column:
    """`array[rows[i], i]` for each column i."""
    found: Column = array.take(rows * array.shape[1] + np.arange(array.shape[1]))
    return found


def rows_of(mask: Column) -> Column:
    """`np.flatnonzero`, for a line. A small batch spends its time on such calls."""
    return mask.nonzero()[0]


def in_turns(rows: Column) -> list[Column]:
    """Positions among rows that may repeat: the first of each row, then each second, and so on."""
    if (rows[1:] > rows[:-1]).all():
        return [np.arange(len(rows))] * bool(len(rows))
    left, turns = rows.argsort(kind="stable"), []
    while left.size:
        first = np.ones(len(left), bool)
        np.not_equal(rows[left[1:]], rows[left[:-1]], out=first[1:])
        turns.append(left[first])
        left = left[~first]
    return turns


def _is_truth(value: Value) -> bool:
    return isinstance(value, bool) or getattr(value, "dtype", None) == np.dtype(bool)
