"""Check a Kill Team battle's log against the rules.

The auditor is a second reading of the rules. It imports nothing from `sim` and has its own
geometry, so that a mistake in the engine is not repeated here. Keep it so.
"""

from contextlib import suppress

from tests.games.killteam.audit import missions
from tests.games.killteam.audit.battle import Battle, Turn, UnreadableError
from tests.games.killteam.audit.deployment import set_up
from tests.games.killteam.audit.fighting import fight
from tests.games.killteam.audit.moves import MOVES, move
from tests.games.killteam.audit.shooting import shoot
from tests.games.killteam.audit.teams import OTHER
from tests.games.killteam.audit.weapons import check_heavy

ACTIONS = dict.fromkeys(MOVES, move) | {
    "pick_up_marker": missions.pick_up_marker,
    "place_marker": missions.place_marker,
    "shoot": shoot,
    "fight": fight,
}
NEVER_TOGETHER = [
    ("reposition", "fall_back"),
    ("reposition", "charge"),
    ("dash", "charge"),
    ("fall_back", "charge"),
]


def audit(scenario, log):
    """Follow the log, and return the battle with its `breaches`."""
    battle = Battle(scenario, log)
    with suppress(UnreadableError):
        set_up(battle)
        first = None
        for _ in range(battle.rules["turning_points"]):
            battle.round += 1
            before, first = first, battle.take("initiative")["side"]
            if before:
                battle.note("initiative kept" if first == before else "initiative changes hands")
            firefight(battle, first)
            if battle.round >= 2 and battle.mission != "kill":
                missions.score_markers(battle)
        missions.score_kills(battle)
        missions.declare_winner(battle)
    return battle


def any_ready(battle, side):
    return any(each.ready for each in battle.team(side))


def firefight(battle, side_to_act):
    for operative in battle.operatives.values():
        operative.ready, operative.counteracted = True, False
    while battle.comes("activate", "counteract"):
        event = battle.take("activate", "counteract")
        operative = battle.subject(event)
        passes = event["event"] == "activate" and not any_ready(battle, side_to_act)
        battle.require(operative.side == side_to_act or passes, "sides alternate, initiative first")
        begin = activate if event["event"] == "activate" else counteract
        turn = begin(battle, operative, event)
        while battle.comes(*ACTIONS):
            act(battle, turn, battle.take(*ACTIONS))
        check_heavy(battle, turn)
        operative.stunned_now = False
        side_to_act = OTHER[operative.side]
    battle.require(not any(any_ready(battle, side) for side in OTHER), "everyone activates")
    battle.note("a side is wiped out", not all(map(battle.team, OTHER)))


def activate(battle, operative, event):
    battle.require(operative.ready, "activate a ready operative")
    battle.require(event["order"] in ("engage", "conceal"), "choose an order")
    battle.require(event["wounds"] == operative.wounds, "wounds add up")
    operative.ready, operative.order = False, event["order"]
    operative.stunned_now, operative.stunned_next = operative.stunned_next, False
    battle.require(event["apl"] == operative.apl, "APL, less 1 if stunned")
    battle.note("activates stunned", operative.stunned_now)
    return Turn(operative, counteraction=False, ap=operative.apl)


def counteract(battle, operative, _event):
    battle.require(not any_ready(battle, operative.side), "counteract once all are expended")
    battle.require(any_ready(battle, OTHER[operative.side]), "counteract while an enemy is ready")
    battle.require(operative.order == "engage", "no counteracting on Conceal")
    battle.require(not operative.counteracted, "counteract once a turning point")
    operative.counteracted = True
    return Turn(operative, counteraction=True, ap=1)


def act(battle, turn, event):
    action, operative = event["event"], turn.operative
    battle.insist(battle.subject(event) is operative, "only the active operative acts")
    forbidden = battle.scenario[operative.side].get("forbid", [])
    battle.require(action not in forbidden, "no forbidden action")
    pay(battle, turn, event)
    battle.require(action not in turn.actions, "no action repeats")
    for pair in NEVER_TOGETHER:
        if action in pair:
            together = set(pair) <= {action, *turn.actions}
            battle.require(not together, "never both {} and {}".format(*pair))
    ACTIONS[action](battle, turn, event)
    turn.actions.append(action)
    battle.note(f"counteract: {action}" if turn.counteraction else action)
    missions.remove_casualties(battle)


def pay(battle, turn, event):
    written = battle.costs[event["event"]]
    cost = max(written, 0)
    battle.require(event["cost"] == cost, "an action has its cost, never below 0")
    battle.require(event.get("free", False) == turn.counteraction, "only a counteraction is free")
    turn.ap -= cost
    battle.require(turn.ap >= 0, "spend no more AP than there are")
    if turn.counteraction:
        battle.require(not turn.actions, "a counteraction is one action")
    battle.note("negative cost", written < 0)
    battle.note("zero cost", written == 0)
