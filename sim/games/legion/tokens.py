"""Tokens during an attack. Each kind is a column, which exists only if some are held."""

import numpy as np

from sim.dice import Trials, Value


def hold(t: Trials, **tokens: int) -> None:
    for kind, count in tokens.items():
        if count:
            t[kind] = count


def held(t: Trials, kind: str) -> Value:
    return t[kind] if kind in t else 0  # noqa: SIM401 (a table has no `get`)


def most_held(t: Trials, kind: str) -> int:
    return int(t[kind].max()) if kind in t else 0


def spend(t: Trials, kind: str, wanted: Value) -> Value:
    """Spend as many as are wanted and held, and return how many that is."""
    if kind not in t:
        return 0
    spent = np.minimum(t[kind], wanted)
    t[kind] = t[kind] - spent
    return spent
