"""Taking the best legal option in every lane."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from sim.dice import Column, RuleError, Value
from sim.engine.battle.field import Field
from sim.engine.battle.forces import Who, first_best
from sim.engine.battle.outlook import Outlook
from sim.engine.battle.policies import Option, Policy

END = -1
_LARGEST_SCORE = 1_000_000
_FRACTIONS = 16  # scores count to a sixteenth
_OPTION_BITS = 6
_LAST_OPTION = (1 << _OPTION_BITS) - 1
_ABOVE_ILLEGAL = 1 << 30


class Decision:
    """The option that each lane took."""

    def __init__(self, options: Sequence[Option], chosen: Column) -> None:
        self._options = options
        self._took = chosen.astype(np.uint8) == np.arange(len(options), dtype=np.uint8)[:, None]
        self.action = self.read(lambda option: option.action)

    def read(self, field: Callable[[Option], Value]) -> Column:
        """A small whole number from each lane's option; 0 where that gives None."""
        values = np.zeros(self._took.shape[1], np.int16)
        for took, option in zip(self._took, self._options, strict=True):
            if (value := field(option)) is not None:
                values += took * np.asarray(value, np.int16)
        return values

    def detail(self, name: str) -> Column:
        return self.read(lambda option: option.details.get(name))

    def to(self) -> Column:
        return self.read(lambda option: option.to)


def bits(*actions: int) -> int:
    """A set of actions as one number."""
    return sum(1 << action for action in set(actions))


def decide(
    outlook: Outlook, policy: Policy, options: Sequence[Option], actions: Sequence[str]
) -> Decision:
    """The first option must be legal everywhere; it wins ties.

    Checking the way of every move would be slow, so only the chosen one is checked, and a lane
    whose way is barred falls back on its next best.
    """
    size = outlook.who.size
    options = [o for o in options if np.count_nonzero(o.legal) and (policy.moves or o.to is None)]
    assert len(options) <= _LAST_OPTION
    keys = np.empty((len(options), size), np.int32)
    ends, minds = np.full((len(options), size), -1, np.int16), np.empty(keys.shape, bool)
    for position, option in enumerate(options):
        option.actions, option.whim = actions, partial(_whim, outlook, option.name, option.legal)
        key = keys[position]
        scores = _scores(policy, option)
        key[:] = scores * _FRACTIONS if scores.dtype.kind == "f" else scores
        key *= (1 if scores.dtype.kind == "f" else _FRACTIONS) << _OPTION_BITS
        key += _ABOVE_ILLEGAL + _LAST_OPTION - position
        key *= option.legal
        if option.to is not None:
            ends[position], minds[position] = option.to, option.minds_control
    chosen = _LAST_OPTION - (keys.max(axis=0) & _LAST_OPTION).astype(np.intp)
    unchecked = np.arange(size)
    while (unchecked := unchecked[ends.take(chosen[unchecked] * size + unchecked) >= 0]).size:
        at = chosen[unchecked] * size + unchecked
        barred = outlook.way_is_barred(unchecked, ends.take(at), minds.take(at))
        keys.put(at[barred], 0)
        unchecked = unchecked[barred]
        chosen[unchecked] = _LAST_OPTION - (keys.take(unchecked, axis=1).max(axis=0) & _LAST_OPTION)
    return Decision(options, chosen)


def next_unit(
    field: Field, side: int, policy: Policy, able: Column, urgency: Column, lanes: Column
) -> Who:
    """The unit to act in each of `lanes`, out of those `able`. Both arrays are by (slot, lane).

    `urgency`, from 0 to 7, comes first, and `shuffle` settles the rest.
    """
    rank = field.shuffles[side] + (urgency * np.uint8(32) if policy.urgent_first else 0)
    _, slots = first_best((rank * able).take(lanes, axis=1))
    return field.forces[side].who(slots, lanes)


def _whim(outlook: Outlook, name: str, legal: Value) -> Column:
    streams, lanes = outlook.field.batch.streams, outlook.who.lanes
    whim: Column = streams.dice(f"whim for {name}", 255, 1, lanes, legal)[0]
    return whim.astype(np.int16)


def _scores(policy: Policy, option: Option) -> Value:
    scores = np.asarray(policy.score(option))
    if scores.dtype.kind not in "biuf":
        raise RuleError(f"the policy {policy.name!r} must score options with numbers")
    if scores.itemsize > 2 and not (np.abs(scores) <= _LARGEST_SCORE).all():
        raise RuleError(
            f"the policy {policy.name!r} gave a score beyond {_LARGEST_SCORE:,}, or not a number"
        )
    return scores
