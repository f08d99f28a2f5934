"""One use of an ability: whether it may be used, whether it is wanted, on whom, and doing it."""

from collections.abc import Callable

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.abilities.durations import lapsing, set_to_lapse
from sim.engine.battle.abilities.effects import KINDS, MOST_IN_A_POOL, Firing, tell_pool
from sim.engine.battle.abilities.free_actions import ONE_OF_MANY
from sim.engine.battle.abilities.parts import (
    IT,
    ROLES,
    ROLL,
    SUBJECT,
    UNIT,
    Happening,
    Holder,
    Reaction,
    Selector,
)
from sim.engine.battle.abilities.readings import MARKERS
from sim.engine.battle.abilities.scenes import Scene
from sim.engine.battle.abilities.verbs import FOR_THE_SIDE
from sim.engine.battle.masks import in_turns, only
from sim.engine.battle.play.players import Player
from sim.engine.battle.state import Who
from sim.engine.language.tree import has_dice, names

_PRICE_OF_A_POINT = 6  # in hundredths of a unit
_PRICE_OF_A_RARE_USE = 8
_LEAST_WORTH = 1
_MOST_PICKS = 100

Picks = list[tuple[Column, Who]]  # rows, each once, and the unit or marker in each


def uses_of(holder: Holder) -> str:
    """The pool that counts a side's uses."""
    return f"<uses> {holder.name}"


def affordable(scene: Scene, reaction: Reaction) -> Column:
    """By row: it is within its limit, and can be paid for."""
    able = scene.battle.state.playing.take(scene.lanes) | (reaction.trigger == "battle ends")
    if limit := reaction.limit:
        able &= _held(scene, limit.group, by_the_side=limit.for_the_side) < limit.times
    for key, amount in reaction.cost:
        able &= _held(scene, key, by_the_side=_is_a_pool(scene, key)) >= scene.value(amount)
    return able


def picks(scene: Scene, selector: Selector, worth: Callable[[Scene], Column]) -> Picks:
    """All that fit, in their list's order; or, if the selector asks for one or a few, the best."""
    found = [(rows, who) for rows, who in scene.candidates(selector) if rows.size]
    if selector.kind in ROLES:
        return found
    if not selector.one and selector.most is None:
        return [(rows[own], who.pick(own)) for rows, who in found for own in in_turns(rows)]
    merits = [_merit(scene.pick(rows).cast(it=who), selector, worth) for rows, who in found]
    wanted = scene.column(1 if selector.most is None else selector.most)
    merits = [merit.astype(float) for merit in merits]
    turns = range(min(wanted.max(initial=0), sum(len(merit) for merit in merits), _MOST_PICKS))
    return [one for turn in turns for one in _take_best(scene, found, merits, wanted <= turn)]


def _take_best(scene: Scene, found: Picks, merits: list[Column], taken: Column) -> Picks:
    """One in each row that is not yet `taken`. It is struck out of `merits`."""
    best, chosen = np.full(scene.size, -np.inf), []
    for (rows, _), merit in zip(found, merits, strict=True):
        np.maximum.at(best, rows, merit)
    for (rows, who), merit in zip(found, merits, strict=True):
        top = np.flatnonzero((merit == best[rows]) & (merit > -np.inf) & ~taken[rows])
        # Markers lie along the table, so each side takes the first from its own end.
        top = top[::-1] if who.side == MARKERS and scene.side else top
        first = top[np.unique(rows[top], return_index=True)[1]]
        taken[rows[first]], merit[first] = True, -np.inf
        chosen += [(rows[first], who.pick(first))] * bool(first.size)
    return chosen


def subjects(scene: Scene, reaction: Reaction) -> Picks:
    """Whom it is used on. A trigger that came to one unit has settled that already."""
    if IT in scene.roles:
        return [(np.arange(scene.size), scene.roles[IT])]
    if reaction.who.kind == UNIT and UNIT not in scene.roles:
        return [(np.arange(scene.size), None)]  # type: ignore[list-item]
    return picks(scene, reaction.who, lambda one: worth_of(one, reaction).sum(axis=0))


def worth_on(scene: Scene, reaction: Reaction, chosen: Picks) -> Column:
    """By (kind, row): what it does in the fight, and what for the mission."""
    total = np.zeros((2, scene.size))
    for rows, who in chosen:
        total[:, rows] += worth_of(_with_it(scene, rows, who), reaction)
    return total


def worth_of(scene: Scene, reaction: Reaction) -> Column:
    total = np.zeros((2, scene.size))
    if reaction.roll is not None:
        scene = scene.knowing(**{ROLL: scene.guess(reaction.roll)})
    for effect in reaction.happenings:
        for rows, some in _recipients(scene, effect):
            on_a_marker = IT in some.roles and some.roles[IT].side == MARKERS
            kind = int(KINDS[effect.verb].for_the_mission or on_a_marker)
            total[kind, rows] += _effect_worth(some, effect)
    return total


def margin(scene: Scene, reaction: Reaction, worth: Column) -> Column:
    """By row: how far it is worth more than its price to each lane's policy. 0 or more to use it.

    What is scarce is saved, except in the last round.
    """
    battle, name = scene.battle, reaction.holder.name
    keen = Player(battle, scene.side, scene.lanes).habit(lambda p: p.eagerness.get(name, 1), float)
    price: Value = sum(_PRICE_OF_A_POINT * scene.column(amount) for _, amount in reaction.cost)
    price += _PRICE_OF_A_RARE_USE * bool(reaction.limit and reaction.limit.stretch == "battle")
    price = np.maximum(price * (battle.batch.round < battle.ruleset.rounds), _LEAST_WORTH)
    ahead: Column = keen * worth - price
    return ahead


def use(scene: Scene, reaction: Reaction, chosen: Picks, firing: Firing, **told: object) -> None:
    """Pay, count and tell it, then apply each effect to each subject in turn."""
    battle, force = scene.battle, scene.battle.forces[scene.side]
    force.pool(uses_of(reaction.holder))[scene.lanes] += 1
    if battle.log and not reaction.holder.hidden:
        text, name = "{unit} uses {name}", reaction.holder.name
        if UNIT in scene.roles:
            battle.tell("ability", scene.roles[UNIT], text, name=name, **told)
        else:
            battle.log.add(
                "ability", scene.lanes, "The {side} uses {name}", side=scene.side, name=name
            )
    _pay(scene, reaction)
    for rows, who in chosen:
        one = _with_it(scene, rows, who)
        if reaction.roll is not None:
            one = one.knowing(**{ROLL: one.column(reaction.roll)})
            battle.log.add(
                "test", one.lanes, "rolls {result}", side=one.side, result=one.facts[ROLL]
            )
        for effect in reaction.happenings:
            for _, some in _recipients(one, effect):
                if (held := some.where(effect.when)).size:
                    KINDS[effect.verb].apply(some.only(held), effect, firing)


def give_back(scene: Scene, reaction: Reaction) -> None:
    """Its cost and its use, as if the side had waited to see the dice."""
    if not scene.size:
        return
    scene.battle.forces[scene.side].pool(uses_of(reaction.holder))[scene.lanes] -= 1
    text, name = "{name} was not needed, and is not spent", reaction.holder.name
    if not reaction.holder.hidden:
        scene.battle.log.add("unspent", scene.lanes, text, side=scene.side, name=name)
    _pay(scene, reaction, -1)


def _with_it(scene: Scene, rows: Column, who: Who | None) -> Scene:
    whole = len(rows) == scene.size and (rows[1:] > rows[:-1]).all()
    some = scene if whole else scene.pick(rows)
    return some if who is None else some.cast(it=who)


def _recipients(scene: Scene, effect: Happening) -> list[tuple[Column, Scene]]:
    if effect.verb in FOR_THE_SIDE:
        return [(np.arange(scene.size), scene)]
    if effect.origin == SUBJECT and IT in scene.roles:
        scene = scene.cast(**{SUBJECT: scene.roles[IT]})
    if effect.to.kind in ROLES:
        return [(np.arange(scene.size), scene.cast(it=scene.roles[effect.to.kind]))]
    found = picks(scene, effect.to, lambda one: _effect_worth(one, effect))
    return [(rows, _with_it(scene, rows, who)) for rows, who in found]


def _effect_worth(scene: Scene, effect: Happening) -> Column:
    """An effect that hangs on a roll counts for half."""
    worth = np.broadcast_to(KINDS[effect.verb].worth(scene, effect), scene.size)
    if effect.when == 1:
        return worth
    if has_dice(effect.when) or ROLL in names(effect.when):
        return np.asarray(worth / 2)
    return only(worth, scene.column(effect.when) != 0)


def _merit(scene: Scene, selector: Selector, worth: Callable[[Scene], Column]) -> Column:
    if not selector.nearest:
        return worth(scene.knowing(**{ONE_OF_MANY: 1})).round(3)
    cells = scene.battle.cells(scene.roles[IT])
    return -scene.battle.board.sight(scene.cells_of(selector.origin), cells).gap.astype(float)


def _is_a_pool(scene: Scene, key: str) -> bool:
    return key in scene.battle.ruleset.library.pools


def _held(scene: Scene, key: str, *, by_the_side: bool) -> Column:
    if by_the_side or UNIT not in scene.roles:
        return scene.battle.forces[scene.side].pool(key).take(scene.lanes)
    return scene.battle.tokens(key, scene.roles[UNIT])


def _pay(scene: Scene, reaction: Reaction, times: int = 1) -> None:
    battle, force = scene.battle, scene.battle.forces[scene.side]
    if (limit := reaction.limit) and (limit.for_the_side or UNIT not in scene.roles):
        force.pool(limit.group)[scene.lanes] += times
        if limit.stretch != "battle":
            force.pool(lapsing(limit.group, limit.stretch)).put(scene.lanes, MOST_IN_A_POOL)
    elif limit:
        used = np.full(scene.size, times, np.int16)
        battle.gain(limit.group, scene.roles[UNIT], used)
        set_to_lapse(battle, limit.group, scene.roles[UNIT], used, limit.stretch, None)
    for key, expr in reaction.cost:
        amount = times * np.maximum(scene.column(expr), 0).astype(np.int16)
        if _is_a_pool(scene, key):
            force.pool(key)[scene.lanes] -= amount
            tell_pool(scene, key, amount != 0)
        else:
            who = scene.roles[UNIT]
            battle.gain(key, who, -amount)
            text = "{unit} now has {held} {token}"
            battle.tell("token", who, text, token=key, held=battle.tokens(key, who))
