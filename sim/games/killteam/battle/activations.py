"""One operative's activation or counteraction."""

from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine.battle.deciding import END, Decision, bits, decide
from sim.engine.battle.forces import Who
from sim.games.killteam.battle import markers
from sim.games.killteam.battle.actions import (
    BIT,
    CHARGE,
    FIGHT,
    MOVES,
    PICK_UP_MARKER,
    PLACE_MARKER,
    SHOOT,
)
from sim.games.killteam.battle.aftermath import remove_casualties, suffer_tokens
from sim.games.killteam.battle.fights import fight
from sim.games.killteam.battle.missions import stake
from sim.games.killteam.battle.planner import Planner
from sim.games.killteam.battle.plans import plans
from sim.games.killteam.battle.shots import shoot
from sim.games.killteam.battle.state import Activation, Battle
from sim.games.killteam.constants import ACTIONS

_VERBS = ("repositions", "dashes", "falls back", "charges")


def activate(battle: Battle, who: Who) -> None:
    """Choose an order, spend up to APL on actions, become expended."""
    team, wounds = battle.teams[who.side], battle.field.forces[who.side].wounds
    apl = team.current_apl().take(who.at)
    act = _begin(battle, who, apl, counteracting=False)
    team.ready.put(who.at, False)

    planner, decision = _decide(battle, act, choosing_order=True)
    conceal = decision.detail("conceal") > 0
    team.concealed.put(who.at, conceal)
    if battle.field.log:
        text = "{unit} activates on {order}, APL {apl}, wounds {wounds}"
        order = np.where(conceal, "conceal", "engage")
        battle.field.tell("activate", who, text, apl=apl, order=order, wounds=wounds.take(who.at))
    # Damage from a token may spoil the plan, so its holder decides afresh.
    unsettled = suffer_tokens(battle, who)
    remove_casualties(battle)
    while True:
        _carry_out(planner, decision, ~unsettled)
        going_on = ((decision.action != END) | unsettled) & _can_go_on(battle, act)
        if not going_on.any():
            break
        act = act.pick(np.flatnonzero(going_on))
        unsettled = np.zeros(act.who.size, bool)
        planner, decision = _decide(battle, act, choosing_order=False)

    stunned = team.stunned.take(who.at)
    team.stunned.put(who.at, stunned - (stunned > 0))
    team.may_counteract.put(who.at, ~conceal & (wounds.take(who.at) > 0))


def counteract(battle: Battle, who: Who) -> None:
    """A free 1 AP action, once per operative per turning point. It need not be taken."""
    battle.teams[who.side].may_counteract.put(who.at, False)
    act = _begin(battle, who, np.ones(who.size, np.uint8), counteracting=True)
    planner, decision = _decide(battle, act, choosing_order=False)
    battle.field.tell("counteract", who.where(decision.action != END), "{unit} counteracts")
    _carry_out(planner, decision, np.ones(who.size, bool))


def _begin(battle: Battle, who: Who, ap: Column, *, counteracting: bool) -> Activation:
    retrieving = battle.terms.mission == "retrieve"
    battle.goals.assign(
        who,
        [team.current_apl() for team in battle.teams],
        markers.spots_to_seek(battle, who) if retrieving else None,
        stake(battle),
    )
    barred = battle.terms.forbidden[who.side]
    barred |= 0 if retrieving else bits(PICK_UP_MARKER, PLACE_MARKER)
    done = np.zeros(who.size, np.uint8)
    return Activation(who, ap.astype(np.int8), done, done | np.uint8(barred), counteracting)


def _decide(battle: Battle, act: Activation, *, choosing_order: bool) -> tuple[Planner, Decision]:
    planner = Planner(battle, act, choosing_order=choosing_order)
    policy = battle.terms.policies[act.who.side]
    return planner, decide(planner.outlook, policy, plans(planner), ACTIONS)


def _can_go_on(battle: Battle, act: Activation) -> Column:
    affordable = np.array(
        [BIT[battle.costs <= ap].sum() for ap in range(act.ap.max() + 1)], np.uint8
    )
    alive = battle.field.forces[act.who.side].wounds.take(act.who.at) > 0
    able: Column = alive & ((affordable.take(act.ap) & ~act.barred) != 0)
    return able


def _carry_out(planner: Planner, decision: Decision, acting: Column) -> None:
    """Each lane's plan: perhaps a move, then an attack or a marker action, then perhaps a move."""
    battle, act, to = planner.battle, planner.act, decision.to()
    action = decision.action * acting - ~acting
    for move in MOVES:
        _move(battle, act, move, action == move, to)
    moved_first = (decision.detail("shoots") > 0) & acting
    undisturbed = _shoot(planner, action == SHOOT, moved_first, to)
    later = decision.detail("moves") * undisturbed & ~act.barred
    for move in MOVES:
        _move(battle, act, move, later == BIT[move], to)
    if (index := np.flatnonzero((action == FIGHT) | (decision.detail("fights") > 0) & acting)).size:
        some, fields = _pay(battle, act, FIGHT, index)
        blades = fight(battle, some, decision.detail("target")[index], **fields)
        act.barred[index] |= battle.armoury.blades.bars[blades]
    if (index := np.flatnonzero(action == PICK_UP_MARKER)).size:
        some, fields = _pay(battle, act, PICK_UP_MARKER, index)
        markers.pick_up(battle, some.who, decision.detail("marker")[index], **fields)
    if (index := np.flatnonzero(action == PLACE_MARKER)).size:
        some, fields = _pay(battle, act, PLACE_MARKER, index)
        markers.place(battle, some.who, **fields)


def _move(battle: Battle, act: Activation, move: int, moving: Column, to: Column) -> None:
    if (index := np.flatnonzero(moving)).size:
        some, fields = _pay(battle, act, move, index)
        name, verb = ACTIONS[move], _VERBS[move]
        battle.field.move(some.who, to[index], name, verb, clear=move != CHARGE, **fields)


def _shoot(planner: Planner, from_here: Column, moved: Column, to: Column) -> Column:
    """Returns where a shot harmed only enemies, so that a move planned after it still stands."""
    battle, act, outlook, shot = planner.battle, planner.act, planner.outlook, planner.shot
    if moved.any():
        place = outlook.place(outlook.cell + moved * (to - outlook.cell))
        concealed = battle.teams[act.who.side].concealed.take(act.who.at)
        shot = planner.targeting.best(place, concealed, act.done)
    shooting: Column = (from_here | moved) & (shot.worth > 0)
    if (index := np.flatnonzero(shooting)).size:
        some, fields = _pay(battle, act, SHOOT, index)
        shoot(battle, some, shot.position[index], shot.target[index], **fields)
        act.barred[index] |= battle.armoury.guns.bars[shot.gun[index]]
    return shooting & ~battle.armoury.guns.backfires.take(shot.gun)


def _pay(
    battle: Battle, act: Activation, action: int, index: Column
) -> tuple[Activation, dict[str, Any]]:
    """The lanes that act, as they were before it, and what the log says of the cost."""
    some, cost = act.pick(index), int(battle.costs[action])
    act.spend(index, action, cost)
    if action in (SHOOT, FIGHT):
        battle.teams[act.who.side].has_attacked.put(some.who.at, True)
    return some, {"cost": cost, "free": act.counteracting or None}
