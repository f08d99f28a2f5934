"""The exact distribution of one pool's tallies."""

from collections import Counter, defaultdict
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
    lows = [min(tally) for tally in zip(*scores, strict=True)]
    radix = count * max((max(face) for face in _above(scores, lows) if face), default=0) + 1
    packed = [
        sum(score * radix**place for place, score in enumerate(face))
        for face in _above(scores, lows)
    ]
    kept = min(abs(keep), count) if keep else count
    if kept == count:
        odds = _sum_all(packed, count)
    else:
        odds = _sum_first(packed[::-1] if keep > 0 else packed, count, kept)
    totals = [
        [key // radix**place % radix + low * kept for key in odds] for place, low in enumerate(lows)
    ]
    return np.array(totals, np.int32).reshape(len(lows), len(odds)), np.array(list(odds.values()))


def _above(scores: Scores, lows: list[int]) -> list[list[int]]:
    return [[score - low for score, low in zip(face, lows, strict=True)] for face in scores]


def _sum_all(faces: list[int], count: int) -> dict[int, float]:
    die = [(face, copies / len(faces)) for face, copies in Counter(faces).items()]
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
