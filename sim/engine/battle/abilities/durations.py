"""Tokens that lapse. Beside each is a second, which says how many go when their time is up."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine.battle.abilities.syntax import NEXT_ACTIVATION, STRETCHES, UNTIL_SOURCE
from sim.engine.battle.battle import Battle
from sim.engine.battle.masks import only
from sim.engine.battle.state import Who


def lapsing(token: str, duration: str) -> str:
    return f"<{duration}> {token}"


def set_to_lapse(
    battle: Battle[Any], token: str, who: Who, gained: Column, duration: str, source: Who | None
) -> None:
    if duration == UNTIL_SOURCE and source is not None:
        battle.set_tokens(_source(token, source.side), who, source.slots + 1)
        duration = f"{duration} {source.side}"
    if duration != "battle":
        battle.gain(lapsing(token, duration), who, gained)


def end_stretch(battle: Battle[Any], stretch: str, lanes: Column) -> None:
    """The shorter stretches end with it."""
    over = np.zeros(battle.batch.size, bool)
    over[lanes] = True
    ended = STRETCHES[: STRETCHES.index(stretch) + 1]
    for arrays in (
        *(f.tokens for f in battle.forces),
        *(f.pools for f in battle.forces),
        battle.state.marker_tokens,
    ):
        for token, owed in _owed(arrays, ended):
            due = only(owed, over)
            owed -= due
            arrays[token] -= np.minimum(arrays[token], due)


def end_for(battle: Battle[Any], duration: str, who: Who) -> None:
    for token, owed in _owed(battle.forces[who.side].tokens, [duration]):
        battle.gain(token, who, -owed.take(who.at).astype(np.int16))
        owed.put(who.at, 0)


def begin_activation(battle: Battle[Any], who: Who) -> None:
    """What lasts through a unit's next activation now lasts through this one."""
    for token, owed in _owed(battle.forces[who.side].tokens, [NEXT_ACTIVATION]):
        battle.gain(lapsing(token, "activation"), who, owed.take(who.at))
        owed.put(who.at, 0)
    lose_source(battle, who)


def lose_source(battle: Battle[Any], source: Who) -> None:
    """End what these units gave until they next activate."""
    duration = f"{UNTIL_SOURCE} {source.side}"
    for force in battle.forces:
        for token, owed in _owed(force.tokens, [duration]):
            givers = force.token(_source(token, source.side)).take(source.lanes, axis=1)
            slots, rows = np.nonzero(givers == source.slots + 1)
            who = force.who(slots, source.lanes[rows])
            battle.gain(token, who, -owed.take(who.at).astype(np.int16))
            owed.put(who.at, 0)


def _source(token: str, side: int) -> str:
    return f"<giver on side {side} of {token}>"


def _owed(arrays: dict[str, Column], durations: Iterable[str]) -> list[tuple[str, Column]]:
    found = _lapsing_among(tuple(arrays), tuple(durations))
    return [(token, arrays[key]) for token, key in found if np.count_nonzero(arrays[key])]


@lru_cache(maxsize=1024)
def _lapsing_among(keys: tuple[str, ...], durations: tuple[str, ...]) -> list[tuple[str, str]]:
    starts = tuple(lapsing("", duration) for duration in durations)
    return [(key.partition("> ")[2], key) for key in keys if key.startswith(starts)]
