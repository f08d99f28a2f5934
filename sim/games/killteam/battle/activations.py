"""One operative's activation or counteraction."""

from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine.battle.deciding import END, Decision, decide
from sim.engine.battle.forces import Who
from sim.games.killteam.battle import combat, markers
from sim.games.killteam.battle.actions import (
    BIT,
    FIGHT,
    MOVES,
    PICK_UP_MARKER,
    PLACE_MARKER,
    SHOOT,
    bits,
)
from sim.games.killteam.battle.plans import Planner
from sim.games.killteam.battle.state import Activation, Battle
from sim.games.killteam.constants import ACTIONS

_VERBS = ("repositions", "dashes", "falls back", "charges")
_ORDERS = np.array(["engage", "conceal"], object)
_STAKE_BEFORE_SCORING, _STAKE = 1, 4  # in quarters


def activate(battle: Battle, who: Who) -> None:
    """Choose an order, spend up to APL on actions, become expended."""
    team = battle.teams[who.side]
    apl = team.current_apl().take(who.at)
    act = _begin(battle, who, apl, counteracting=False)
    team.ready.put(who.at, False)

    planner, decision = _decide(battle, act, choosing_order=True)
    conceal = decision.detail("conceal")
    team.concealed.put(who.at, conceal)
    wounds = battle.field.forces[who.side].wounds.take(who.at)
    text = "{unit} activates on {order}, with {apl} AP and {wounds} wounds"
    battle.field.tell(
        "activate",
        who,
        text,
        apl=apl,
        order=_ORDERS[conceal] if battle.field.log else None,
        wounds=wounds,
    )
    # Damage from a token may spoil the plan, so its holder decides afresh.
    unsettled = _suffer_tokens(battle, who)
    while True:
        _perform(battle, act, planner, decision, ~unsettled)
        going_on = np.flatnonzero(((decision.action != END) | unsettled) & _can_go_on(battle, act))
        if not going_on.size:
            break
        act, unsettled = act.pick(going_on), np.zeros(going_on.size, bool)
        planner, decision = _decide(battle, act, choosing_order=False)

    stunned = team.stunned.take(who.at)
    team.stunned.put(who.at, stunned - (stunned > 0))
    team.may_counteract.put(
        who.at, (conceal == 0) & (battle.field.forces[who.side].wounds.take(who.at) > 0)
    )


def counteract(battle: Battle, who: Who) -> None:
    """A free 1 AP action, once per operative per turning point. It need not be taken."""
    battle.teams[who.side].may_counteract.put(who.at, False)
    act = _begin(battle, who, np.ones(who.size, np.uint8), counteracting=True)
    planner, decision = _decide(battle, act, choosing_order=False)
    battle.field.tell("counteract", who.where(decision.action != END), "{unit} counteracts")
    _perform(battle, act, planner, decision, np.ones(who.size, bool))


def _begin(battle: Battle, who: Who, ap: Column, *, counteracting: bool) -> Activation:
    terms = battle.terms
    retrieving = terms.mission == "retrieve"
    battle.goals.assign(
        who,
        [team.current_apl() for team in battle.teams],
        markers.spots_to_seek(battle, who) if retrieving else None,
        _STAKE if retrieving or battle.batch.round > 1 else _STAKE_BEFORE_SCORING,
    )
    barred = terms.forbidden[who.side] | (0 if retrieving else bits(PICK_UP_MARKER, PLACE_MARKER))
    done = np.zeros(who.size, np.uint8)
    return Activation(who, ap.astype(np.int8), done, done | np.uint8(barred), counteracting)


def _decide(battle: Battle, act: Activation, *, choosing_order: bool) -> tuple[Planner, Decision]:
    planner = Planner(battle, act, choosing_order=choosing_order)
    policy = battle.terms.policies[act.who.side]
    return planner, decide(planner.outlook, policy, planner.options(), ACTIONS)


def _can_go_on(battle: Battle, act: Activation) -> Column:
    affordable = np.array(
        [BIT[battle.costs <= ap].sum() for ap in range(int(act.ap.max()) + 1)], np.uint8
    )
    alive = battle.field.forces[act.who.side].wounds.take(act.who.at) > 0
    able: Column = alive & ((affordable.take(act.ap) & ~act.barred) != 0)
    return able


def _perform(
    battle: Battle, act: Activation, planner: Planner, decision: Decision, acting: Column
) -> None:
    armoury, team, to = battle.armoury, battle.teams[act.who.side], decision.to()
    for action, name in enumerate(ACTIONS):
        if not (index := np.flatnonzero((decision.action == action) & acting)).size:
            continue
        some, cost = act.pick(index), int(battle.costs[action])
        fields: dict[str, Any] = {"cost": cost, "free": act.counteracting or None}
        act.spend(index, action, cost)
        if action in MOVES:
            battle.field.move(some.who, to[index], name, _VERBS[action], **fields)
        elif action == SHOOT:
            shot = planner.shot
            guns = combat.shoot(battle, some, shot.position[index], shot.target[index], **fields)
            act.barred[index] |= armoury.guns.bars[guns]
        elif action == FIGHT:
            blades = combat.fight(battle, some, decision.detail("target")[index], **fields)
            act.barred[index] |= armoury.blades.bars[blades]
        elif action == PICK_UP_MARKER:
            markers.pick_up(battle, some.who, decision.detail("marker")[index], **fields)
        else:
            markers.place(battle, some.who, **fields)
        if action in (SHOOT, FIGHT):
            team.has_attacked.put(some.who.at, True)


def _suffer_tokens(battle: Battle, who: Who) -> Column:
    """Returns where an operative was hurt."""
    hurt = np.zeros(who.size, bool)
    for rule, tokens in sorted(battle.teams[who.side].tokens.items()):
        damage = tokens.take(who.at)
        holders = who.where(damage > 0)
        battle.field.wound(holders, damage[damage > 0])
        battle.field.tell(
            "damage",
            holders,
            "{unit} takes {damage} from {cause}",
            damage=damage[damage > 0],
            cause=rule,
        )
        hurt |= damage > 0
    combat.remove_casualties(battle)
    return hurt
