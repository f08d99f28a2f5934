"""Taking the best legal option in every lane."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.masks import only
from sim.engine.battle.play.plans import plans
from sim.engine.battle.play.prospects import Prospects
from sim.engine.battle.play.temper import weights_for
from sim.engine.battle.policies import NONE, Option
from sim.engine.battle.referee import REQUIRED

_ILLEGAL, _DISOBEDIENT = np.float32(1e12), np.float32(1e9)


class Plan(NamedTuple):
    """What each lane will do: up to three actions, by number, in this order."""

    before: Column
    attack: Column
    after: Column
    to: Column
    aim: Column  # for a move whose length is yet to be rolled
    hides: Column

    @property
    def acts(self) -> Column:
        acting: Column = (self.before | self.attack) != NONE
        return acting


def decide(unit: Prospects) -> Plan:
    """Where options tie, the first is taken.

    Checking the way of every move would be slow, so only the chosen one is checked, and a lane
    whose way is barred falls back on its next best.
    """
    options, may_end = plans(unit), unit.act.may_end
    for option in options:
        if may_end and option.to is not None:
            option.legal = option.legal & may_end(unit.who, option.to)
    options = [option for option in options if np.count_nonzero(option.legal)]
    scores = _scores(unit, options)
    if not (unit.battle.referee.is_idle or unit.act.reaction):
        _compel(unit, options, scores)
    chosen = _first_highest(scores)
    read = _reader(options, chosen)
    move, to = read(lambda option: option.move), read(lambda option: option.to)
    actions = unit.battle.actions
    minds_control = np.array([False, *(bool(a.move and a.move.minds_control) for a in actions)])
    unchecked, changed = np.flatnonzero(move), False
    while unchecked.size:
        barred = unit.outlook.way_is_barred(
            unchecked, to[unchecked], minds_control[move[unchecked]]
        )
        if not (index := unchecked[barred]).size:
            break
        scores[chosen[index], index] = -_ILLEGAL
        chosen[index] = _first_highest(scores.take(index, axis=1))
        again = _reader(options, chosen[index], index)
        move[index], to[index] = again(lambda option: option.move), again(lambda option: option.to)
        unchecked, changed = index[move[index] != NONE], True
    read = _reader(options, chosen) if changed else read
    rolled = any(action.move and action.move.dice for action in actions)
    moves_last = read(lambda option: option.attacks_first) > 0
    hides = read(lambda option: option.hides if unit.choosing_stance else None) > 0
    return Plan(
        before=only(move, ~moves_last) + read(lambda option: option.other),
        attack=read(lambda option: option.attack),
        after=only(move, moves_last),
        to=to,
        aim=read(lambda option: option.aim if rolled else None),
        hides=unit.legality.stance(hides) if unit.choosing_stance else hides,
    )


def _scores(unit: Prospects, options: Sequence[Option]) -> Column:
    score = unit.player.scorer(weights_for(unit, options))
    names = [action.name for action in unit.battle.actions]
    scores = np.empty((len(options), unit.act.size), np.float32)
    for row, option in zip(scores, options, strict=True):
        option.actions, option.whim = names, cache(partial(_whim, unit, option.name, option.legal))
        np.subtract(score(option), _ILLEGAL * ~option.legal, out=row)
    return scores


def _compel(unit: Prospects, options: Sequence[Option], scores: Column) -> None:
    """Where an ability requires a first action, and some plan begins with it, the others lose."""
    battle, act = unit.battle, unit.act
    rulings = [battle.referee.ruling(battle, REQUIRED, one, act.who) for one in battle.actions]
    if not any(np.any(ruling) for ruling in rulings):
        return
    required = np.array([np.broadcast_to(ruling, act.size) for ruling in (0, *rulings)]) > 0
    required &= ~unit.any_of([taken > 0 for taken in act.taken.values()])
    obeys = np.array([o.legal & required[o.action + 1, np.arange(act.size)] for o in options])
    scores -= _DISOBEDIENT * (obeys.any(axis=0) & ~obeys)


def _first_highest(scores: Column) -> Column:
    last = np.uint16(len(scores) - 1)
    from_the_end = np.arange(len(scores), dtype=np.uint16)[::-1, None]
    first: Column = last - only(from_the_end, scores == scores.max(axis=0)).max(axis=0)
    return first


def _reader(
    options: Sequence[Option], chosen: Column, index: Column | slice = slice(None)
) -> Callable[[Callable[[Option], Value]], Column]:
    """Reads a small whole number from each lane's option; 0 where that gives None."""
    masks = chosen == np.arange(len(options), dtype=chosen.dtype)[:, None]
    taken = [each for each in zip(options, masks, strict=True) if np.count_nonzero(each[1])]

    def read(field: Callable[[Option], Value]) -> Column:
        values = np.zeros(len(chosen), np.int16)
        for option, mask in taken:
            value = field(option)
            if isinstance(value, np.ndarray):
                values += only(value[index], mask)
            elif value:
                values += only(np.int16(value), mask)
        return values

    return read


def _whim(unit: Prospects, name: str, legal: Column) -> Column:
    """Each side has its own, since one may react in the other's turn."""
    streams, purpose = unit.battle.batch.streams, f"whim of side {unit.who.side} for {name}"
    whim: Column = streams.dice(purpose, 255, 1, unit.who.lanes, legal)[0]
    return whim.astype(np.int64)
