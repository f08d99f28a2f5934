"""An ability that a unit takes as an action: its cost, when it is on offer, and its worth."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.abilities import firing
from sim.engine.battle.abilities.effects import Firing
from sim.engine.battle.abilities.holding import Holdings
from sim.engine.battle.abilities.parts import (
    AN_ABILITY,
    MISSION_ACTION,
    SPECIAL_ACTION,
    UNIT,
    Reaction,
    X,
)
from sim.engine.battle.abilities.scenes import Scene
from sim.engine.battle.actions import (
    AT_A_MARKER,
    Action,
    Activation,
    Benefit,
    Deed,
)
from sim.engine.battle.battle import Battle
from sim.engine.battle.masks import both, rows_of
from sim.engine.battle.play.prospects import Prospects
from sim.engine.battle.state import Who

_NOT_WORTH_IT, _WANTED, _MOST_BENEFIT = -5, 200, 600


@dataclass(frozen=True)
class AbilityAction:
    reaction: Reaction
    holdings: Holdings
    finish: Callable[[Battle[Any], Reaction, Firing, Column], None]  # gets the lanes that took it

    @cached_property
    def action(self) -> Action:
        reaction = self.reaction
        return Action(
            reaction.holder.name,
            cost=self._points,
            tags=(
                f"{reaction.phase} phase" if reaction.phase else AN_ABILITY,
                MISSION_ACTION if reaction.holder.mission else SPECIAL_ACTION,
                *[AT_A_MARKER] * reaction.who.in_reach,
            ),
            loud=reaction.loud,
            known_to=lambda battle, side: self.holdings.may_hold(battle, reaction.holder, side),
            requires=self._may_take,
            then=self._take,
            benefit=self._benefit,
        )

    def _bearers(self, battle: Battle[Any], who: Who, among: Value = True) -> tuple[Column, Scene]:
        holder = self.reaction.holder
        scene = Scene(battle, who.side, who.lanes, {UNIT: who}).rolling_for(holder.name)
        held = self.holdings.of_unit(scene, holder, who, wielding=False)
        rows = rows_of(both(held > 0, among))
        return rows, scene.knowing(**{X: held - 1}).only(rows)

    def _points(self, battle: Battle[Any], act: Activation) -> Value:
        if isinstance(self.reaction.points, int):
            return min(max(self.reaction.points, 0), 99)
        rows, scene = self._bearers(battle, act.who)
        points = np.zeros(act.size, np.int8)
        points[rows] = scene.column(self.reaction.points).clip(0, 30) if rows.size else 0
        return points

    def _may_take(self, battle: Battle[Any], act: Activation) -> Column:
        rows, scene = self._bearers(battle, act.who)
        for test in (
            None,
            self.reaction.when,
            1 if self.reaction.use_when is None else self.reaction.use_when,
        ):
            if rows.size and test != 1:
                fit = (
                    rows_of(firing.affordable(scene, self.reaction))
                    if test is None
                    else scene.where(test)
                )
                rows, scene = rows[fit], scene.only(fit)
        able = np.zeros(act.size, bool)
        for found, _ in scene.candidates(self.reaction.who) if rows.size else ():
            able[rows[found]] = True
        return able

    def _benefit(self, unit: Prospects) -> Benefit:
        rows, scene = self._bearers(unit.battle, unit.who, unit.can(self.action))
        worth = firing.worth_on(scene, self.reaction, firing.subjects(scene, self.reaction))
        ahead = firing.margin(scene, self.reaction, worth.sum(axis=0))
        damage, control = np.zeros((2, unit.who.size), np.int16)
        for_the_mission = np.clip(np.minimum(ahead, worth[1]), 0, _MOST_BENEFIT)
        # One that costs no action leaves every other plan open, so it comes first.
        wanted = _WANTED * (scene.column(self.reaction.points) <= 0)
        gain = np.minimum(1 + ahead - for_the_mission + wanted, _MOST_BENEFIT)
        damage[rows] = (
            _WANTED
            if self.reaction.use_when is not None
            else np.where(ahead >= 0, gain, _NOT_WORTH_IT)
        )
        control[rows] = for_the_mission
        return Benefit(damage=damage, control=control)

    def _take(self, battle: Battle[Any], deed: Deed) -> None:
        _, scene = self._bearers(battle, deed.who)
        done, fired = Firing(self.reaction.holder), np.zeros(battle.batch.size, bool)
        firing.use(scene, self.reaction, firing.subjects(scene, self.reaction), done, **deed.told)
        fired[scene.lanes] = True
        self.finish(battle, self.reaction, done, fired)
