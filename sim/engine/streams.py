"""Random streams, keyed so that every variant of a scenario sees the same dice."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from hashlib import blake2s

import numpy as np

from sim.dice import Column, Value
from sim.dice.sampled import Lanes

BLOCK = 16_384  # trials that share a set of streams; changing it changes every sampled result
ALL = slice(None)


class _Stream:
    """Rows of draws, each as long as a block, so that an extra die disturbs no other."""

    def __init__(self, seed: int, key: tuple[int, ...]) -> None:
        sequence = np.random.SeedSequence(seed, spawn_key=key)
        self._generator = np.random.Generator(np.random.PCG64(sequence))
        self._rows: list[Column] = []

    def rows(self, count: int, draw: Callable[[np.random.Generator], Column]) -> list[Column]:
        while len(self._rows) < count:
            self._rows.append(draw(self._generator))
        return self._rows[:count]


class Streams:
    """The randomness of one batch. Each lane of the batch is one trial of one block.

    A lane's nth draw for a purpose comes from the stream keyed by the block, round, turn, side,
    purpose and n. So a trial is the same whichever others are played beside it, and no draw is
    ever used twice.
    """

    def __init__(self, seed: int, block: int, trials: Column) -> None:
        _keep_freed_memory()
        self._seed, self._block, self._trials = seed, block, trials
        first = int(trials[0])
        in_order = np.array_equal(trials, np.arange(first, first + len(trials)))
        self._everyone: Lanes = slice(first, first + len(trials)) if in_order else trials
        self._moments: set[tuple[int, int, int]] = set()
        self.advance(0, 0, 0)

    def advance(self, round_: int, turn: int, side: int) -> None:
        """Move on to the streams of another turn."""
        self._moment = (round_, turn, side)
        if self._moment in self._moments:
            raise RuntimeError(
                f"turn {turn} of round {round_} came twice, and would repeat its dice"
            )
        self._moments.add(self._moment)
        self._streams: dict[tuple[str, int], _Stream] = {}
        self._draws_made: dict[str, Column] = {}

    def dice(
        self, purpose: str, sides: int, dice: int = 1, lanes: Lanes = ALL, rolling: Value = True
    ) -> Column:
        """Faces from 1 to `sides`, as bytes of shape (dice, lanes)."""
        draw = partial(_faces, sides)
        return self._draw(f"{purpose}/d{sides}", draw, dice, lanes, rolling)

    def uniform(self, purpose: str, lanes: Lanes = ALL, rolling: Value = True) -> Column:
        """A number in [0, 1) for each lane."""
        row: Column = self._draw(purpose, lambda rng: rng.random(BLOCK), 1, lanes, rolling)[0]
        return row

    def _draw(
        self,
        purpose: str,
        draw: Callable[[np.random.Generator], Column],
        count: int,
        lanes: Lanes,
        rolling: Value,
    ) -> Column:
        trials = self._everyone if isinstance(lanes, slice) else self._trials[lanes]

        def rows(nth: int) -> Column:
            if (purpose, nth) not in self._streams:
                key = (self._block, *self._moment, _key_part(f"{purpose}/{nth}"))
                self._streams[purpose, nth] = _Stream(self._seed, key)
            return np.array([row[trials] for row in self._streams[purpose, nth].rows(count, draw)])

        if purpose not in self._draws_made:
            self._draws_made[purpose] = np.zeros(len(self._trials), np.int32)
            self._draws_made[purpose][lanes] = rolling
            return rows(0)
        made = self._draws_made[purpose][lanes].copy()
        self._draws_made[purpose][lanes] = made + rolling
        first, *later = np.flatnonzero(np.bincount(made, made * 0 + rolling)).tolist() or [0]
        drawn = rows(first)
        for nth in later:
            np.copyto(drawn, rows(nth), where=made == nth)
        return drawn


@cache
def _keep_freed_memory() -> None:
    """Freeing one large array stops glibc from handing each block's memory back to the system.

    Faulting it in again took a third of a shot's time. Elsewhere this does nothing.
    """
    np.empty(30_000_000, np.uint8)


def _faces(sides: int, generator: np.random.Generator) -> Column:
    """A block of fair faces, four times faster than `integers`: 16 raw bits make each one."""
    share = 0xFFFF // sides
    bits = generator.bit_generator.random_raw(BLOCK // 4).astype("<u8", copy=False).view("<u2")
    faces: Column = (bits // np.uint16(share)).astype(np.uint8) + np.uint8(1)
    # The few values beyond the last face's share are rolled again, so no face is favoured.
    (beyond,) = (bits >= share * sides).nonzero()
    if beyond.size:
        faces[beyond] = generator.random(beyond.size) * sides + 1
    return faces


@lru_cache(maxsize=4096)
def _key_part(name: str) -> int:
    """A number below 2**32 that, unlike `hash`, is the same in every process."""
    return int.from_bytes(blake2s(name.encode(errors="replace"), digest_size=4).digest())
