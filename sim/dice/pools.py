"""Pools that roll some of their dice again."""

from sim.dice.die import Die
from sim.dice.trials import Column, Tally, Trials, Value

_AGAIN = "<dice to roll again>"


def roll_with_rerolls(
    t: Trials,
    name: str,
    die: Die,
    count: Value,
    /,
    *,
    reroll: Tally,
    depth: int,
    **tallies: Tally,
) -> None:
    """Roll a pool, and replace each die for which `reroll` holds, up to `depth` times.

    The last roll stands, whatever it shows. To re-roll only so many dice, tally the failures
    and roll that many with `t.roll`.
    """

    def unless_rerolled(tally: Tally) -> Tally:
        return lambda face: tally(face) * (reroll(face) == 0)

    kept = {column: unless_rerolled(tally) for column, tally in tallies.items()}
    for attempt in range(depth):
        count = _roll_and_count(t, _label(name, "re-roll", attempt), die, count, reroll, kept)
    t.roll(_label(name, "re-roll", depth), die, count, highest=None, lowest=None, **tallies)


def explode(
    t: Trials, name: str, die: Die, count: Value, /, *, on: Tally, depth: int, **tallies: Tally
) -> None:
    """Roll a pool in which each die for which `on` holds counts, and adds another die.

    A chain stops after `depth` added dice.
    """
    for attempt in range(depth):
        count = _roll_and_count(t, _label(name, "extra", attempt), die, count, on, tallies)
    t.roll(_label(name, "extra", depth), die, count, highest=None, lowest=None, **tallies)


def _roll_and_count(
    t: Trials, name: str, die: Die, count: Value, again: Tally, tallies: dict[str, Tally]
) -> Column:
    t.roll(name, die, count, highest=None, lowest=None, **{**tallies, _AGAIN: again})
    more = t[_AGAIN]
    t.drop(_AGAIN)
    return more


def _label(name: str, kind: str, attempt: int) -> str:
    return f"{name}, {kind} {attempt}" if attempt else name
