"""The effects that happen once. Each applies itself, tells itself, and estimates its worth.

A worth is in hundredths of a unit, to the side whose ability it is. Where the language cannot
tell what a token is good for, it trusts that a designer's ability helps its owner.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column, RuleError, Value
from sim.engine.battle.abilities import free_actions, placing
from sim.engine.battle.abilities.durations import lapsing, set_to_lapse
from sim.engine.battle.abilities.free_actions import FREE_ACTION, SMALL_HELP, small_help
from sim.engine.battle.abilities.parts import (
    ATTACKER,
    IT,
    TARGET,
    UNIT,
    Happening,
    Holder,
    X,
    with_x,
)
from sim.engine.battle.abilities.readings import CLAIM, MARKERS, ground_of, marker_tokens, zone_of
from sim.engine.battle.abilities.scenes import Scene
from sim.engine.battle.play.worth import FULL_WORTH, WorthTables, worth_of
from sim.engine.battle.profiles import RANGED
from sim.engine.battle.referee import CANCELLED, GOES_NEXT, Granted
from sim.engine.battle.state import MOST_TOKENS

REDIRECTED = "<redirected to>"  # a pool: the slot plus 1
HAS_WON = "<has won>"
HAS_ENDED = "<has ended the battle>"
MOST_IN_A_POOL = 10_000
_READIED, _MOST_READYINGS = "<readied>", 20
_A_POINT = 6
_FOR_THE_MISSION = 300
_GROUND = {"own zone": "in_own_zone", "by terrain": "by_terrain"}
_GROUND["by heavy terrain"] = "by_heavy_terrain"
_SHARE_OF_AN_ATTACK = 0.25


@dataclass
class Firing:
    """One use of an ability, and what it leaves for the referee to finish."""

    holder: Holder
    scored: Column | None = None  # by (side, lane)
    granted: list[Granted] = field(default_factory=list)


class Kind(NamedTuple):
    apply: Callable[[Scene, Happening, Firing], None]
    worth: Callable[[Scene, Happening], Value]
    for_the_mission: bool = False


def _amount(scene: Scene, effect: Happening) -> Column:
    return np.maximum(scene.column(effect.amount), 0).astype(np.int32)


def _in_favour(scene: Scene) -> int:
    return 1 if scene.roles[IT].side == scene.side else -1


def _full(scene: Scene) -> Column:
    return scene.battle.starting_wounds(scene.roles[IT])


def _tell(scene: Scene, event: str, text: str, where: Column | None = None, **fields: Any) -> None:
    if scene.battle.log:
        rows = np.arange(scene.size) if where is None else np.flatnonzero(where)
        told = {k: v[rows] if isinstance(v, np.ndarray) else v for k, v in fields.items()}
        who = scene.roles.get(IT)
        if who is None or who.side == MARKERS:
            told |= {} if who is None else {"marker": who.slots[rows] + 1}
            scene.battle.log.add(event, scene.lanes[rows], text, side=scene.side, **told)
        else:
            scene.battle.tell(event, who.pick(rows), text, **told)


def _hurt(scene: Scene, damage: Column, firing: Firing) -> None:
    battle, who = scene.battle, scene.roles[IT]
    damage = damage * (battle.wounds(who) > 0)
    left = battle.wound(who, damage, scene.roles.get(UNIT))
    text = "{unit} takes {damage} from {cause}, {wounds_left} left"
    _tell(
        scene, "damage", text, damage > 0, damage=damage, cause=firing.holder.name, wounds_left=left
    )


def _damage_worth(scene: Scene, damage: Value) -> Value:
    left = scene.battle.wounds(scene.roles[IT])
    return -_in_favour(scene) * worth_of(damage, left, _full(scene)) * (left > 0) * (damage > 0)


def _of_models(scene: Scene, models: Column) -> Column:
    return scene.battle.wounds_of_models(scene.roles[IT], models)


def _heal(scene: Scene, effect: Happening, _: Firing) -> None:
    who = scene.roles[IT]
    regained = scene.battle.heal(who, _amount(scene, effect))
    text = "{unit} regains {wounds}, and has {wounds_left}"
    _tell(scene, "heal", text, regained > 0, wounds=regained, wounds_left=scene.battle.wounds(who))


def _healing_worth(scene: Scene, effect: Happening) -> Value:
    left, full = scene.battle.wounds(scene.roles[IT]), _full(scene)
    regained = np.minimum(scene.guess(effect.amount), full - left)
    return _in_favour(scene) * FULL_WORTH * (regained / full + (left == 0) / 2)


def _tokens(scene: Scene, key: str) -> Column:
    who = scene.roles[IT]
    if who.side == MARKERS:
        return marker_tokens(scene.battle, key).take(who.at).astype(np.int16)
    return scene.battle.tokens(key, who).astype(np.int16)


def _room(scene: Scene, effect: Happening, amount: Column) -> Column:
    """A change that lasts does not add up with itself."""
    held = _tokens(scene, effect.subject)
    most = np.maximum(amount, 1) if effect.told else MOST_TOKENS
    most = most if effect.up_to is None else np.minimum(scene.guess(effect.up_to), most)
    room: Column = np.minimum(np.maximum(amount, bool(effect.told)), most - held)
    return room.clip(0)


def _give(scene: Scene, effect: Happening, _: Firing) -> None:
    battle, who, key = scene.battle, scene.roles[IT], effect.subject
    before, gained = (
        _tokens(scene, key),
        _room(scene, effect, _amount(scene, effect)).astype(np.int16),
    )
    if who.side == MARKERS:
        marker_tokens(battle, key).put(who.at, before + gained)
        if effect.lasts != "battle":
            marker_tokens(battle, lapsing(key, effect.lasts)).ravel()[who.at] += gained.astype(
                np.uint8
            )
    else:
        battle.ruleset.give(battle, key, who, gained)
        set_to_lapse(
            battle, key, who, _tokens(scene, key) - before, effect.lasts, scene.roles.get(UNIT)
        )
    if effect.told:
        told = with_x(effect.told, scene.column(scene.facts.get(X, 0))) if battle.log else ""
        _tell(scene, "change", "{unit}: {change} ({lasts})", change=told, lasts=effect.lasts)
    else:
        _tell_tokens(scene, key, before)


def _take(scene: Scene, effect: Happening, _: Firing) -> None:
    who, key, before = scene.roles[IT], effect.subject, _tokens(scene, effect.subject)
    left = 0 if effect.amount is None else np.maximum(before - _amount(scene, effect), 0)
    if who.side == MARKERS:
        marker_tokens(scene.battle, key).put(who.at, left)
    else:
        scene.battle.set_tokens(key, who, left)
    _tell_tokens(scene, key, before)


def _clear(scene: Scene, *_: object) -> None:
    """Every token and every change that lasts, with the record of when each lapses."""
    who, tokens = scene.roles[IT], scene.battle.ruleset.library.tokens
    for key, held in scene.battle.forces[who.side].tokens.items():
        if key.rpartition("> ")[2] in tokens or "<lasting " in key:
            held.put(who.at, 0)
    _tell(scene, "change", "{unit}: {change}", change="loses all its tokens")


def _tell_tokens(scene: Scene, key: str, before: Column) -> None:
    whose, held = (
        "Marker {marker}" if scene.roles[IT].side == MARKERS else "{unit}",
        _tokens(scene, key),
    )
    _tell(scene, "token", whose + " now has {held} {token}", held != before, token=key, held=held)


def _giving_worth(scene: Scene, effect: Happening) -> Value:
    takes = _room(scene, effect, scene.guess(effect.amount)) > 0
    if scene.roles[IT].side == MARKERS:
        return _FOR_THE_MISSION * takes
    if effect.lasts == "attack" and scene.kind:
        return takes * _SHARE_OF_AN_ATTACK * _attack_worth(scene)
    return takes * small_help(scene) / (1 + _tokens(scene, effect.subject))


def _attack_worth(scene: Scene) -> Column:
    battle = scene.battle
    own, enemy = (
        who.of(battle.printed("level", who.side))
        for who in map(scene.roles.get, (TARGET, ATTACKER))
        if who
    )
    threats = WorthTables.of(battle).threats.take(
        own.astype(np.intp) * battle.catalogue.levels + enemy
    )
    return (threats if scene.kind == RANGED else threats >> 24).astype(np.uint8)


def _remove(scene: Scene, _: Happening, firing: Firing) -> None:
    who = scene.roles[IT]
    waiting = scene.battle.cells(who) == scene.battle.board.off
    _tell(scene, "removed", "{unit} is lost", waiting & (scene.battle.wounds(who) > 0))
    scene.battle.wound(who, scene.battle.wounds(who), scene.roles.get(UNIT))


def _leave(scene: Scene, _: Happening, firing: Firing) -> None:
    there = scene.battle.stands(scene.roles[IT])
    scene.battle.leave(scene.roles[IT].where(there))
    _tell(scene, "leave", "{unit} leaves the table", there)


def _cells_to_set_up(scene: Scene, effect: Happening) -> Column:
    battle, who = scene.battle, scene.roles[IT]
    if effect.subject:
        ground, allowed = _GROUND.get(effect.subject), battle.board.free
        if ground:
            allowed = allowed & ground_of(battle, ground, who.side)[:-1]
        cells = placing.anywhere(battle.board, who.side, allowed)
    else:
        origin = scene.roles[effect.origin]
        centres, last = battle.cells(origin), battle.forces[origin.side].last_cell.take(origin.at)
        centres = np.where(centres == battle.board.off, last, centres)
        cells = placing.around(battle.board, who.side, centres, scene.value(effect.amount))
    return placing.best_cells(battle, who, cells, scene.value(effect.beyond), unseen=effect.unseen)


def _set_up(scene: Scene, effect: Happening, _: Firing) -> None:
    battle, who, cells = scene.battle, scene.roles[IT], _cells_to_set_up(scene, effect)
    arriving = battle.cells(who) == battle.board.off
    placed = (cells != battle.board.off) & (battle.wounds(who) > 0)
    battle.forces[who.side].ready.put(who.where(placed & arriving).at, True)
    battle.set_up(who.where(placed), cells[placed], "set_up", "{unit} is set up at {at}")


def _setting_up_worth(scene: Scene, effect: Happening) -> Value:
    battle, who = scene.battle, scene.roles[IT]
    idle = (battle.forces[who.side].markers.take(who.at) == 0) & (small_help(scene) < 1)
    return np.where(battle.cells(who) == battle.board.off, FULL_WORTH, FREE_ACTION * idle)


def _step_back(scene: Scene, _: Happening, firing: Firing) -> None:
    battle, who = scene.battle, scene.roles[IT]
    who = who.where(battle.stands(who) & battle.engaged(who))
    for group in battle.by_gait(who) if who.size else ():
        some = who.pick(group)
        cells = placing.step_back(battle, some)
        found = cells != battle.board.off
        battle.move(some.where(found), cells[found], "step_back", "{unit} steps back", clear=True)


def _grant(scene: Scene, effect: Happening, firing: Firing) -> None:
    aim = scene.roles.get(effect.origin)
    if aim and aim.side != 1 - scene.roles[IT].side:
        raise RuleError(f"{firing.holder.name} aims a free action `at` something that is no enemy")
    firing.granted += [Granted(firing.holder.name, a) for a in free_actions.granted(scene, effect)]


def _ready(scene: Scene, effect: Happening, firing: Firing) -> None:
    who = scene.roles[IT]
    scene.battle.gain(_READIED, who, effect.subject)
    scene.battle.gain(lapsing(_READIED, "round"), who, effect.subject)
    if scene.battle.tokens(_READIED, who).max() > _MOST_READYINGS:
        cause = f"readied a unit over {_MOST_READYINGS} times in a round"
        raise RuleError(f"{firing.holder.name} {cause}. Give it a `limit`")
    scene.battle.forces[who.side].ready.put(who.at, scene.battle.stands(who) & effect.subject)
    _tell(scene, "change", "{unit}: {change}", change="ready" if effect.subject else "expended")


def _readying_worth(scene: Scene, effect: Happening) -> Value:
    who = scene.roles[IT]
    changes = scene.battle.forces[who.side].ready.take(who.at) != effect.subject
    return 3 * FREE_ACTION * changes * _in_favour(scene) * (1 if effect.subject else -1)


def _activate_next(scene: Scene, _: Happening, firing: Firing) -> None:
    scene.battle.set_tokens(GOES_NEXT, scene.roles[IT], 1)
    _tell(scene, "change", "{unit}: {change}", change="activates next")


def _redirect(scene: Scene, _: Happening, firing: Firing) -> None:
    who = scene.roles[IT]
    if who.side != scene.roles[TARGET].side:
        raise RuleError(f"{firing.holder.name} can redirect an attack only to the target's side")
    scene.battle.forces[who.side].pool(REDIRECTED).put(who.lanes, who.slots + 1)
    _tell(scene, "change", "{unit}: {change}", change="becomes the target")


def _redirecting_worth(scene: Scene, _: Happening) -> Value:
    """The more the target would lose than the one who steps in."""
    battle, target, guard = scene.battle, scene.roles[TARGET], scene.roles[IT]
    dearer = battle.starting_wounds(target) / _full(scene)
    return _attack_worth(scene) * (0.25 + dearer) - _attack_worth(scene.cast(target=guard))


def _cancel(scene: Scene, _: Happening, firing: Firing) -> None:
    scene.battle.set_tokens(CANCELLED, scene.roles[IT], 1)
    _tell(scene, "change", "{unit}: {change}", change="loses its action")


def _place(scene: Scene, effect: Happening, _: Firing) -> None:
    force, cells = scene.battle.forces[scene.side], scene.battle.cells(scene.roles[IT])
    there = cells != scene.battle.board.off
    force.pool(zone_of(effect.subject)).put(scene.lanes, (cells + 1) * there)
    if effect.lasts != "battle":
        force.pool(lapsing(zone_of(effect.subject), effect.lasts)).put(scene.lanes, MOST_IN_A_POOL)
    _tell(
        scene,
        "place",
        "{zone} is placed at {at}",
        there,
        zone=effect.subject,
        at=scene.battle.board.points[cells],
    )


def _claim(scene: Scene, effect: Happening, _: Firing) -> None:
    before, now = _tokens(scene, CLAIM), (scene.side + 1) * effect.subject
    marker_tokens(scene.battle, CLAIM).put(scene.roles[IT].at, now)
    text = "claims marker {marker}" if effect.subject else "Marker {marker} is nobody's"
    _tell(scene, "claim", text, before != now, claimed=effect.subject)


def _claiming_worth(scene: Scene, effect: Happening) -> Value:
    wanted = (
        _tokens(scene, CLAIM) != scene.side + 1
        if effect.subject
        else _tokens(scene, CLAIM) == 2 - scene.side
    )
    return _FOR_THE_MISSION * wanted


def _gain(scene: Scene, effect: Happening, _: Firing) -> None:
    pool, most = scene.battle.forces[scene.side].pool(effect.subject), MOST_IN_A_POOL
    for cap in (effect.up_to, scene.battle.ruleset.library.caps.get(effect.subject)):
        most = most if cap is None else np.minimum(most, scene.value(cap))
    before = pool.take(scene.lanes)
    held = np.clip(before + scene.column(effect.amount), 0, np.maximum(most, before)).astype(
        np.int16
    )
    pool.put(scene.lanes, held)
    tell_pool(scene, effect.subject, held != before)


def tell_pool(scene: Scene, pool: str, where: Column) -> None:
    held, lanes = scene.battle.forces[scene.side].pool(pool), scene.lanes[where]
    text = "The {side} now has {held} {pool}"
    scene.battle.log.add("pool", lanes, text, side=scene.side, pool=pool, held=held[lanes])


def _points(scene: Scene, effect: Happening, amount: Column, so_far: Column) -> Column:
    return (
        amount
        if effect.up_to is None
        else np.minimum(amount, np.maximum(scene.value(effect.up_to) - so_far, 0))
    )


def _score(scene: Scene, effect: Happening, firing: Firing) -> None:
    battle = scene.battle
    so_far = battle.forces[scene.side].pool(f"<scored by {firing.holder.key}>")
    points = _points(scene, effect, scene.column(effect.amount), so_far.take(scene.lanes))
    if cap := firing.holder.cap:
        in_all = battle.forces[scene.side].pool(f"<scored for {cap[0]}>")
        points = np.minimum(points, cap[1] - in_all.take(scene.lanes))
        in_all[scene.lanes] += points.astype(np.int16)
    if effect.up_to is not None:
        so_far[scene.lanes] += points.astype(np.int16)
    if firing.scored is None:
        firing.scored = np.zeros_like(battle.state.victory_points)
    firing.scored[scene.side, scene.lanes] += points.astype(np.int32)


def _win(scene: Scene, _: Happening, firing: Firing) -> None:
    scene.battle.forces[scene.side].pool(HAS_WON).put(scene.lanes, 1)
    scene.battle.forces[scene.side].pool(HAS_ENDED).put(scene.lanes, 1)


def _end_battle(scene: Scene, *_: object) -> None:
    scene.battle.forces[scene.side].pool(HAS_ENDED).put(scene.lanes, 1)


def _ending_worth(scene: Scene, _: Happening) -> Value:
    return _FOR_THE_MISSION * np.sign(scene.read("side.vp") - scene.read("enemy.vp"))


KINDS = {
    "damage": Kind(
        lambda scene, effect, firing: _hurt(scene, _amount(scene, effect), firing),
        lambda scene, effect: _damage_worth(scene, scene.guess(effect.amount)),
    ),
    "lose_models": Kind(
        lambda scene, effect, firing: _hurt(
            scene, _of_models(scene, _amount(scene, effect)), firing
        ),
        lambda scene, effect: _damage_worth(scene, _of_models(scene, scene.guess(effect.amount))),
    ),
    "remove": Kind(_remove, lambda scene, _: _damage_worth(scene, _full(scene))),
    "heal": Kind(_heal, _healing_worth),
    "give_token": Kind(_give, _giving_worth),
    "remove_token": Kind(
        _take, lambda scene, effect: SMALL_HELP * (_tokens(scene, effect.subject) > 0)
    ),
    "clear": Kind(_clear, lambda *_: SMALL_HELP),
    "leave_table": Kind(_leave, lambda *_: SMALL_HELP),
    "set_up": Kind(_set_up, _setting_up_worth),
    "step_back": Kind(
        _step_back, lambda scene, _: SMALL_HELP * scene.battle.engaged(scene.roles[IT])
    ),
    "free_action": Kind(_grant, free_actions.worth),
    "ready": Kind(_ready, _readying_worth),
    "activate_next": Kind(_activate_next, small_help),
    "redirect": Kind(_redirect, _redirecting_worth),
    "cancel": Kind(_cancel, lambda scene, _: -_in_favour(scene) * FREE_ACTION),
    "place": Kind(_place, lambda scene, _: 2 * small_help(scene)),
    "claim": Kind(_claim, _claiming_worth, for_the_mission=True),
    "gain": Kind(_gain, lambda scene, effect: _A_POINT * scene.guess(effect.amount)),
    "score": Kind(
        _score, lambda scene, e: _FOR_THE_MISSION * scene.guess(e.amount).clip(-2, 2), True
    ),
    "end_battle": Kind(_end_battle, _ending_worth, for_the_mission=True),
    "win": Kind(_win, lambda *_: 4 * _FOR_THE_MISSION, for_the_mission=True),
}
