"""What all of an operative's plans start from."""

from math import floor

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.outlook import Outlook
from sim.engine.battle.policies import Option
from sim.games.killteam.battle.actions import BIT, SHOOT
from sim.games.killteam.battle.missions import stake
from sim.games.killteam.battle.state import Activation, Battle
from sim.games.killteam.battle.targeting import Danger, Risks, Targeting

_TWO_MOVES = 2  # AP
_EVEN_ODDS = 4  # quarters


class Planner:
    """While `choosing_order`, each plan names the order that it wants in its detail `conceal`."""

    def __init__(self, battle: Battle, act: Activation, *, choosing_order: bool) -> None:
        self.battle, self.act, self.choosing_order = battle, act, choosing_order
        who, armoury = act.who, battle.armoury
        self.outlook = outlook = Outlook(battle.field, who)
        self.state = battle.state(who).astype(np.intp)
        # Until markers score, it is enough to be one move away from them.
        slack = None if stake(battle) else armoury.move.take(self.state)
        self.goals = battle.goals.weigh(outlook, slack)
        self.engaged = outlook.here.engaged
        self.control_here = self.goals.standing(outlook.here).control
        self.concealed = battle.teams[who.side].concealed.take(who.at)
        if choosing_order:
            self.concealed[:] = False
        enemy_states = outlook.of_lanes(battle.states(1 - who.side)).astype(np.intp)
        self.pairs = enemy_states + self.state * armoury.states
        self.targeting = Targeting(battle, act, outlook, self.pairs)
        odds = _odds_against(outlook)
        self.outnumbered = odds > _EVEN_ODDS
        self.danger = Danger(armoury, self.pairs, enemy_states, odds)
        if battle.batch.round == battle.rules.turning_points:
            enemy = battle.teams[1 - who.side]
            self.danger.only_from(outlook.of_lanes(enemy.ready | enemy.may_counteract))
        self.shot = self.targeting.best(outlook.here, self.concealed)
        self.can_shoot_here = self.can(SHOOT) & ~self.engaged & (self.shot.worth > 0)

    def can(self, action: Value, *, after: Value = None) -> Column:
        """Whether the operative has the AP for an action, and has not ruled it out."""
        act, costs = self.act, self.battle.costs
        if after is not None and act.counteracting:  # a counteraction is a single action
            return np.zeros(act.who.size, bool)
        cost = costs.take(action) + (0 if after is None else costs.take(after))
        able: Column = (act.ap >= cost) & ((act.barred & BIT.take(action)) == 0)
        return able

    def allowed(self, inches: Column) -> Column:
        """A counteraction moves only so far."""
        limit = floor(self.battle.rules.counteract_distance)
        return inches.clip(0, limit) if self.act.counteracting else inches

    def ordered(self, option: Option, risks: Risks, conceal: Column | None = None) -> Option:
        """Give a plan its order, and so its risk. By default that is Conceal, unless Engage
        is as safe and the operative may yet find a shot after two moves.
        """
        if not self.choosing_order:
            conceal = self.concealed
        elif conceal is None:
            conceal = (risks.conceal < risks.engage) | (self.act.ap <= _TWO_MOVES)
        else:  # a Silent shot may be made on Conceal, but that forgoes counteracting
            conceal = conceal & (risks.conceal < risks.engage) & ~self.outnumbered
        option.risk, option.details["conceal"] = risks.under(conceal), conceal
        return option


def _odds_against(outlook: Outlook) -> Column:
    """Enemies for each friend, in quarters: the fewer their targets, the more each must fear."""
    own, enemy = (
        (force.wounds > 0).view(np.uint8).sum(axis=0, dtype=np.uint8).take(outlook.who.lanes)
        for force in (outlook.force, outlook.enemy)
    )
    quarters: Column = (np.float32(_EVEN_ODDS) * enemy / own).astype(np.int16).clip(3, 10)
    return quarters
