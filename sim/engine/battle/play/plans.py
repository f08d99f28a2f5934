"""The options that the rules leave a unit, each with what a policy needs to score it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.actions import CHARGING, Action
from sim.engine.battle.board.destinations import Aim
from sim.engine.battle.board.sight import CONTACT, as_gap
from sim.engine.battle.masks import both, in_rows, only, select
from sim.engine.battle.play.moves import moving
from sim.engine.battle.play.outlook import Place
from sim.engine.battle.play.prospects import Prospects
from sim.engine.battle.play.targeting import Fight, best_fight
from sim.engine.battle.play.worth import FULL_WORTH
from sim.engine.battle.policies import Option
from sim.engine.battle.referee import HIDING
from sim.engine.battle.weights import growth

_AS_NEAR = 4  # half inches
_MOST_LEANING = np.float32(4)  # which keeps features within 16 bits


def plans(unit: Prospects) -> list[Option]:
    """The first ends the turn, and is legal everywhere."""
    end = Option("end", np.ones(unit.act.size, bool), control=unit.control)
    end.promise = unit.promise.at(unit.outlook.here)
    unit.at_risk(end, unit.risks)
    shot, silent = unit.guns.from_here()
    attacks = [*_shooting(unit, shot, silent), *_fighting(unit)]
    for attack in attacks:
        attack.promise = end.promise
    others = _other_actions(unit, end, attacks)
    return [end, *attacks, *others, *_charging(unit), *moving(unit, shot, silent)]


def _shooting(unit: Prospects, worth: Column, silent: Column) -> Iterator[Option]:
    for action in unit.shots:
        legal = unit.can(action) & (worth > 0)
        option = Option(_called(action), legal, worth.astype(np.int16), control=unit.control)
        option.attack = unit.number(action)
        yield unit.at_risk(option, unit.risks, silent)


def _fighting(unit: Prospects) -> Iterator[Option]:
    here = unit.outlook.here
    for action in unit.fights:
        if not (legal := unit.can(action) & here.touching).any():
            continue
        among = here.sight.has(CONTACT) & legal
        fight = best_fight(unit.outlook, unit.legality, among, unit.act.did(CHARGING))
        dealt, suffered = _prized(unit, fight)
        # A kill may open up a shot.
        hides = ~unit.any_of([_could_then(unit, action, shot) for shot in unit.shots])
        if unit.player.minds("watchfulness"):  # hiding does nothing for a unit in a melee
            hides = both(hides, ~unit.player.where_minded("watchfulness"))
        yield Option(
            _called(action),
            fight.found,
            # The enemy will start this fight if we do not, so half of its cost is already paid.
            damage=dealt - (suffered >> 1),
            risk=_reply(unit, fight, fight.dealt),
            control=unit.control,
            attack=unit.number(action),
            hides=hides,
        )


def _prized(unit: Prospects, fight: Fight) -> tuple[Column, Column]:
    """What a fight deals and suffers, by what the two units are worth."""
    prizes = unit.outlook.prizes
    dealt = _leaning(unit, "melee", prizes.of_enemy(fight.dealt, fight.target))
    return dealt, prizes.of_own(fight.suffered)


def _leaning(unit: Prospects, knob: str, value: Value) -> Value:
    """More or less of a value, as the side's weight has it."""
    if not unit.player.minds(knob):
        return value
    leaning = np.ceil(value * np.minimum(growth(unit.player.weight(knob)), _MOST_LEANING))
    return leaning.astype(np.int16)


def _could_then(unit: Prospects, first: Action, second: Action) -> Column:
    """Whether the points would stretch to both."""
    enough: Column = unit.act.points >= unit.legality.cost(first) + unit.legality.cost(
        second, first
    )
    return enough


def _other_actions(unit: Prospects, end: Option, attacks: list[Option]) -> Iterator[Option]:
    """Each is weighed with the attack that the unit could follow it with."""
    for action in unit.battle.actions:
        if not action.benefit or not (legal := unit.can(action)).any():
            continue
        option = replace(end, name=_called(action), legal=legal, other=unit.number(action))
        gain = action.benefit(unit)
        gain = gain._replace(
            damage=_leaning(unit, "readiness", gain.damage),
            sharper=_leaning(unit, "sharpening", gain.sharper),
            safer=np.minimum(_leaning(unit, "guarding", gain.safer), 16),
        )
        for attack in attacks:
            follows = attack.legal & unit.can(action, unit.battle.actions[attack.attack - 1])
            follows &= attack.damage > option.damage
            if follows.any():
                for field in ("damage", "risk", "attack", "hides"):
                    both_ways = getattr(attack, field), getattr(option, field)
                    setattr(option, field, select(follows, *both_ways))
        if action.loud:
            option.hides, option.risk = False, unit.risks.in_view
        option.damage = option.damage + (option.damage * gain.sharper >> 4) + gain.damage
        option.risk = option.risk - (option.risk * gain.safer + 15 >> 4) - gain.relief
        option.control = option.control + gain.control
        yield option


def _charging(unit: Prospects) -> Iterator[Option]:
    outlook, contact = unit.outlook, as_gap(unit.battle.board.table.control_range)
    for action in unit.battle.actions if unit.moves else ():
        if not (action.move and action.move.into_contact):
            continue
        out_of_reach = ~outlook.here.touching
        if action in unit.moves:
            inches = unit.legality.inches(action, at_best=True)
            reach = _as_bytes(2 * inches + contact + 1).clip(max=as_gap(action.move.within))
            near = (outlook.here.sight.gap <= reach) & unit.moves[action]
            # One that may charge out of a melee goes for another enemy.
            near &= (out_of_reach | unit.legality.engaged) & ~outlook.here.sight.has(CONTACT)
            out_of_reach &= ~near.any(axis=0)
            if near.any():
                yield _charge_at(unit, action, near, inches)
        yield from _running_up(unit, action, out_of_reach)


def _charge_at(unit: Prospects, action: Action, near: Column, inches: Column) -> Option:
    """One that must be rolled for is made at the nearest enemy, and counts for its chance."""
    outlook = unit.outlook
    assert action.move is not None
    if dice := action.move.dice:
        gaps = outlook.here.sight.gap
        near = near & (gaps <= gaps.min(axis=0) + _AS_NEAR)
    fight = best_fight(outlook, unit.legality, near, True, action)
    place = outlook.place(outlook.contact_with(fight.target, inches, fight.found), fight.found)
    option = _charge(unit, (action,), fight, place, place.touching)
    if dice:
        needed = outlook.routes.inches(outlook.cell, place.cell) - (inches - len(dice) + 1)
        chance = np.cumsum(dice[::-1])[::-1].take(needed, mode="clip")
        otherwise = {"risk": unit.risks.in_view, "control": unit.control}
        for field in ("damage", "risk", "control", "progress", "closing", "pinning"):
            mean = chance * getattr(option, field) + (1 - chance) * otherwise.get(field, 0)
            setattr(option, field, np.ceil(mean).astype(np.int16))
    return option


def _running_up(unit: Prospects, charge: Action, out_of_reach: Column) -> Iterator[Option]:
    """A move toward an enemy that the unit can then charge and strike."""
    outlook = unit.outlook
    for action, able in unit.moves.items():
        if action.move is None or action.move.into_contact:
            continue
        legal = (
            able & out_of_reach & unit.any_of([unit.can(action, charge, f) for f in unit.fights])
        )
        if legal.any():
            inches = unit.legality.inches(action)
            near = outlook.here.sight.gap <= _as_bytes(2 * (inches + unit.legality.inches(charge)))
            if not (near := near & legal).any():
                continue
            fight = best_fight(outlook, unit.legality, near, True, action, charge)
            target = in_rows(outlook.enemies, fight.target.astype(np.intp))
            place = outlook.place(outlook.destination(Aim.CLOSE, target, inches), fight.found)
            option = _charge(unit, (action, charge), fight, place, ~place.touching)
            yield replace(option, aim=Aim.CLOSE.value)


def _charge(
    unit: Prospects, moves: tuple[Action, ...], fight: Fight, place: Place, arrives: Column
) -> Option:
    strike: Column = np.zeros(unit.act.size, np.int16)
    for action in reversed(unit.fights):
        strike = select(unit.can(*moves, action), unit.number(action), strike)
    strikes, net = strike > 0, np.subtract(*_prized(unit, fight))
    # Standing in a melee without fighting only hands the enemy the first strike...
    damage = select(strikes, net, -unit.danger.reply(fight.target))
    if not unit.act.reaction:  # ...but a unit too slow to do both has no other way to begin one.
        damage += only(net, ~(strikes | unit.any_of([n > 0 for n in unit.act.taken.values()])))
    dealt = only(fight.dealt, strikes)
    risk = _reply(unit, fight, dealt)
    if unit.player.minds("aftermath"):  # a kill leaves it standing in the open
        exposed = unit.danger.at(place).in_view * unit.player.weight("aftermath").clip(0, 2)
        risk += (exposed * (dealt / np.float32(FULL_WORTH))).astype(np.int16)
    return Option(
        " and ".join(_called(move) for move in moves),
        fight.found & place.usable & arrives,
        damage,
        risk,
        *unit.progress.standing(place),
        unit.outlook.closing(place),
        move=unit.number(moves[0]),
        to=place.cell,
        attack=strike if len(moves) == 1 else 0,
        hides=unit.choosing_stance and unit.legality.waives(HIDING, moves[-1]),
        promise=unit.promise.at(place),
        pinning=unit.danger.shot_of(fight.target) if unit.player.minds("pinning") else 0,
    )


def _reply(unit: Prospects, fight: Fight, dealt: Column) -> Column:
    """The enemy's own attack afterwards, if it is left standing."""
    spared = np.maximum(FULL_WORTH - dealt, 0)
    reply: Column = unit.danger.reply(fight.target) * spared // FULL_WORTH
    return np.asarray(_leaning(unit, "replies", reply))


def _called(action: Action) -> str:
    """A name that keys the option's random stream, so it must not depend on the batch."""
    return " ".join(action.counts_as)


def _as_bytes(gaps: Column) -> Column:
    return gaps.clip(0, 254).astype(np.uint8)
