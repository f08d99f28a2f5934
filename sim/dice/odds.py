"""The exact distribution of one pool's tallies."""

from collections import defaultdict
from functools import lru_cache
from math import comb

import numpy as np

from sim.dice.trials import Column, TooManyStates

MAX_STEPS = 2_000_000  # about half a second

Scores = tuple[tuple[int, ...], ...]  # for each face, what it adds to each tally


@lru_cache(maxsize=4096)
def pool_odds(scores: Scores, count: int, keep: int) -> tuple[Column, Column]:
    """Every total of `count` dice, as (tallies, outcomes), and the chance of each outcome."""
    # A vector of tallies is packed into one integer, so that adding dice is adding integers.
    kept = min(abs(keep), count) if keep else count
    packed, digits, place = [0] * len(scores), [], 1
    for tally in zip(*scores, strict=True):
        low = min(tally)
        radix = kept * (max(tally) - low) + 1
        packed = [face + (score - low) * place for face, score in zip(packed, tally, strict=True)]
        digits.append((place, radix, low * kept))
        place *= radix
    if kept == count:
        odds = _sum_all(packed, count)
    else:
        odds = _sum_first(packed[::-1] if keep > 0 else packed, count, kept)
    totals = [[key // place % radix + low for key in odds] for place, radix, low in digits]
    return np.array(totals, np.int32).reshape(len(digits), len(odds)), np.array([*odds.values()])


def _sum_all(faces: list[int], count: int) -> dict[int, float]:
    die = [(face, faces.count(face) / len(faces)) for face in dict.fromkeys(faces)]
    odds, steps = {0: 1.0}, 0
    for _ in range(count):
        steps = _spend(steps, len(odds) * len(die))
        grown: dict[int, float] = defaultdict(float)
        for total, chance in odds.items():
            for face, share in die:
                grown[total + face] += chance * share
        odds = grown
    return odds


def _sum_first(faces: list[int], count: int, kept: int) -> dict[int, float]:
    """Keep the dice whose faces come first, by asking how many show each face in turn."""
    pending, steps = {(0, 0): 1.0}, 0
    odds: dict[int, float] = defaultdict(float)
    for position, face in enumerate(faces):
        steps = _spend(steps, 4 * len(pending) * count)
        share = 1 / (len(faces) - position)
        grown: dict[tuple[int, int], float] = defaultdict(float)
        for (placed, total), chance in pending.items():
            left = count - placed
            for showing in range(left + 1):
                part = comb(left, showing) * share**showing * (1 - share) ** (left - showing)
                if placed + showing >= kept and part:
                    odds[total + face * (kept - placed)] += chance * part
                elif part:
                    grown[placed + showing, total + face * showing] += chance * part
        pending = grown
    return odds


def _spend(steps: int, more: int) -> int:
    if steps + more > MAX_STEPS:
        raise TooManyStates("one pool of dice has too many outcomes for exact odds")
    return steps + more
