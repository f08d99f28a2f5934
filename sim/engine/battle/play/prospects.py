"""What all of a unit's plans start from."""

from functools import cached_property, reduce
from typing import Any

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.actions import Action, Activation
from sim.engine.battle.battle import Battle
from sim.engine.battle.legality import Legality
from sim.engine.battle.masks import both, count, select
from sim.engine.battle.play.danger import EVEN_ODDS, Danger, Risks
from sim.engine.battle.play.goals import Errand, Progress
from sim.engine.battle.play.outlook import Outlook
from sim.engine.battle.play.promise import Promise
from sim.engine.battle.play.targeting import Guns
from sim.engine.battle.policies import Option
from sim.engine.battle.profiles import MELEE, RANGED

_TWO_MOVES = 2  # action points


class Prospects:
    """While `choosing_stance`, each plan also says whether the unit hides."""

    def __init__(
        self, battle: Battle[Any], act: Activation, errand: Errand | None, *, choosing_stance: bool
    ) -> None:
        self.battle, self.act, self.who = battle, act, act.who
        self.choosing_stance = choosing_stance
        self.legality = legality = Legality(battle, act, choosing_stance=choosing_stance)
        self.can = legality.can
        self.outlook = outlook = Outlook(battle, act.who, unhindered=act.unhindered)
        self.player = outlook.player
        self.progress = Progress(errand, outlook)
        self.danger = Danger(outlook, None if choosing_stance else legality.hiding)
        self.control = self.progress.standing(outlook.here).control
        self.risks = self.danger.at(outlook.here)
        self.promise = Promise(outlook)
        self.shots, self.fights = (
            [action for action in battle.actions if action.attack == kind]
            for kind in (RANGED, MELEE)
        )
        walks = self.player.habit(lambda policy: policy.moves)
        legal = {action: both(self.can(action), walks) for action in battle.actions if action.move}
        self.moves = {action: able for action, able in legal.items() if able.any()}
        plans: list[tuple[Action, ...]] = [(shot,) for shot in self.shots]
        plans += [(move, shot) for move in self.moves for shot in self.shots]
        self.guns = Guns(outlook, legality, self.any_of([self.can(*plan) for plan in plans]))

    def number(self, action: Action) -> Any:
        """What an `Option` calls the action."""
        return np.int16(self.battle.actions.index(action) + 1)

    def any_of(self, masks: list[Column]) -> Column:
        return reduce(np.logical_or, masks) if masks else np.zeros(self.act.size, bool)

    def hiding_pays(self, risks: Risks) -> Column:
        """Whether it saves more than reactions are worth, which is more to the outnumbered."""
        reactions = np.maximum(self.player.weight("watchfulness"), 0) * self.danger.odds
        pays: Column = (risks.in_view - risks.hiding) * EVEN_ODDS > reactions
        return pays

    @cached_property
    def _will_run_out(self) -> Column:
        """Only a side with fewer units left to activate will have the chance to react."""
        own, enemy = (count(force.ready) for force in (self.outlook.force, self.outlook.enemy))
        return np.asarray((enemy > own).take(self.who.lanes))

    def at_risk(self, option: Option, risks: Risks, silent: Value = None) -> Option:
        """Give a plan its stance, and so its risk. `silent` is for a plan with a shot.

        A unit that makes no attack hides, unless that is no safer and it may yet find a shot
        after two moves. One with a silent shot hides if it can spare its reactions. A watchful
        one hides only where that pays, if it may get to react.
        """
        if not self.choosing_stance:
            option.risk = risks.in_view
            return option
        safer = risks.hiding < risks.in_view
        if silent is None:
            option.hides = safer | (self.act.points <= _TWO_MOVES)
        else:
            option.hides = both(safer & (self.danger.odds <= EVEN_ODDS), silent)
        if self.player.minds("watchfulness"):
            watchful = self.player.where_minded("watchfulness") & self._will_run_out
            hides = both(self.hiding_pays(risks), True if silent is None else silent)
            option.hides = select(watchful, hides, option.hides)
        option.hides = self.legality.stance(option.hides)
        option.risk = risks.under(option.hides)
        return option
