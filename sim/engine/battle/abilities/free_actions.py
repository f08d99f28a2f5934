"""The effect `free_action`: what it lets a unit do, and whether the unit would do it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.abilities.parts import IT, ROLES, Happening, Selector
from sim.engine.battle.abilities.readings import MARKERS
from sim.engine.battle.abilities.scenes import Scene
from sim.engine.battle.abilities.vocabulary import ANY_ACTION, EXCESS
from sim.engine.battle.actions import ATTACKING, Activation, memory_of
from sim.engine.battle.battle import Battle
from sim.engine.battle.legality import LONGEST_MOVE
from sim.engine.battle.masks import rows_of
from sim.engine.battle.play.deciding import decide
from sim.engine.battle.play.goals import errand_for
from sim.engine.battle.play.prospects import Prospects
from sim.engine.battle.play.stature import stature_of
from sim.engine.battle.referee import LAST_ACT
from sim.engine.battle.state import Who
from sim.engine.language.tree import Expr

SMALL_HELP, FREE_ACTION = 10, 16  # in hundredths of a unit
ONE_OF_MANY = "<one of many>"  # a fact: `it` is only being compared with others
_IN_THE_ACTION = 24  # half inches from an enemy


def granted(scene: Scene, effect: Happening) -> list[Activation]:
    """A unit that is falling stays until it has taken its action."""
    who = scene.roles[IT]
    if (falling := _is_falling(scene)).any():
        scene.battle.set_tokens(LAST_ACT, who.where(falling), 1)
    inches = None if effect.amount is None else scene.column(effect.amount)
    return [act for _, act in _acts(scene, effect, inches, scene.battle.stands(who) | falling)]


def worth(scene: Scene, effect: Happening) -> Value:
    """Nothing, unless the unit's policy would take it. To ask a whole crowd would be slow."""
    if effect.to.kind not in ROLES or ONE_OF_MANY in scene.facts:
        return small_help(scene) + FREE_ACTION * _has_a_target(scene, effect)
    battle, found = scene.battle, _is_falling(scene) * float(FREE_ACTION)
    inches = None if effect.amount is None else scene.guess(effect.amount)
    for rows, act in _acts(scene, effect, inches, battle.stands(scene.roles[IT])):
        for group in battle.moving_alike(act) if act.size else ():
            group = group[act.who.lanes[group].argsort()]
            some = act.take(group)
            errand = errand_for(battle, some.who) if battle.offers_a_move(some) else None
            plan = decide(Prospects(battle, some, errand, choosing_stance=False))
            found[rows[group]] = FREE_ACTION * (plan.acts / 2 + (plan.attack > 0))
    return found


def small_help(scene: Scene, _: object = None) -> Value:
    """Most for a sturdy unit that is near the enemy, and has yet to act."""
    battle, who = scene.battle, scene.roles[IT]
    near = battle.sight_of(1 - who.side, who).gap.min(axis=0) <= _IN_THE_ACTION
    to_come = battle.forces[who.side].ready.take(who.at)
    sturdy = np.minimum(battle.wounds(who), 20) / 100
    return SMALL_HELP * (0.05 + near * (0.75 + 0.25 * to_come + sturdy))


def _has_a_target(scene: Scene, effect: Happening) -> Value:
    """At a glance: whether the unit could attack with it."""
    battle, who = scene.battle, scene.roles[IT]
    offered = {ANY_ACTION, *(tag for one in battle.actions if one.attack for tag in one.counts_as)}
    if offered.isdisjoint(effect.subject):
        return False
    sight, enemies = battle.sight_of(1 - who.side, who), battle.forces[1 - who.side]
    seen = battle.is_exposed(enemies.everyone(who.lanes), sight)
    able = (seen & (sight.gap <= stature_of(battle, who.side).gun_range.take(who.at))).any(axis=0)
    if battle.ruleset.hiding:
        able &= battle.tokens(battle.ruleset.hiding, who) == 0
    spent = (battle.tokens(memory_of(ATTACKING), who) > 0) & effect.only_once
    return (able | battle.engaged(who)) & ~spent


def _is_falling(scene: Scene) -> Column:
    battle, who = scene.battle, scene.roles[IT]
    falling: Column = (battle.wounds(who) == 0) & (battle.cells(who) != battle.board.off)
    return falling & (EXCESS in scene.facts)


def _acts(
    scene: Scene, effect: Happening, inches: Column | None, able: Column
) -> list[tuple[Column, Activation]]:
    """One for each distance that the effect gives, with its rows."""
    who, aim, anything = (
        scene.roles[IT],
        scene.roles.get(effect.origin),
        ANY_ACTION in effect.subject,
    )
    reaches = (
        np.full(scene.size, -1) if inches is None else inches.astype(int).clip(0, LONGEST_MOVE)
    )
    ending = _Ending(scene.battle, scene.side, effect.ends, effect.toward)
    found = []
    for reach in np.unique(reaches).tolist():
        rows = rows_of((reaches == reach) & able)
        act = Activation(
            who.pick(rows),
            np.full(len(rows), anything, np.int8),
            reaction=True,
            only_once=effect.only_once,
            allowed=None if anything else effect.subject,
            reach=None if reach < 0 else reach,
            unhindered=effect.unhindered,
            may_end=ending if effect.ends != 1 or effect.toward else None,
            target=aim.slots[rows] if aim and aim.side == 1 - who.side else None,
            free={} if anything else {tag: np.ones(len(rows), bool) for tag in effect.subject},
        )
        found.append((rows, act))
    return found


@dataclass(frozen=True)
class _Ending:
    """Whether a free move may end in these cells."""

    battle: Battle[Any]
    side: int  # whose ability gave it
    ends: Expr
    toward: Selector | None

    def __call__(self, who: Who, cells: Column) -> Column:
        scene = Scene(self.battle, self.side, who.lanes, {IT: who})
        with self.battle.supposing(who, cells):
            holds: Column = scene.column(self.ends) != 0
        if self.toward is None:
            return holds
        battle, goals = self.battle, scene.candidates(self.toward)
        before, after = np.full((2, who.size), np.inf)
        for rows, goal in goals:
            at = battle.state.spots.take(goal.at) if goal.side == MARKERS else battle.cells(goal)
            for nearest, own in ((before, battle.cells(who)), (after, cells)):
                apart = battle.board.spots[own[rows]] - battle.board.spots[at]
                np.fmin.at(nearest, rows, np.hypot(*apart.T))
        return np.asarray(holds & (after < before))
