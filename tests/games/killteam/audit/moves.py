"""Reposition, Dash, Fall Back and Charge."""

from itertools import dropwhile, pairwise
from operator import not_

from tests.games.killteam.audit.deployment import stand
from tests.games.killteam.audit.geometry import (
    RADIUS,
    holds_base,
    line_to_box,
    line_to_point,
    path_length,
    short_of,
    steps,
    within,
)

MOVES = ("reposition", "dash", "fall_back", "charge")


def move(battle, turn, event):
    mover, action = turn.operative, event["event"]
    path = [tuple(point) for point in (event["from"], *event["via"], event["to"])]
    battle.require(path[0] == mover.at, "a move starts where the operative stands")
    battle.require(battle.scenario[mover.side]["policy"] != "hold", "hold never moves")
    if action == "fall_back":
        battle.require(battle.engaging(mover), "Fall Back starts engaged")
    else:
        battle.require(not battle.engaging(mover), "other moves start unengaged")
    check_length(battle, turn, event, path)
    check_obstacles(battle, mover, path)
    if action != "fall_back":
        check_control_ranges(battle, mover, action, path)
    stand(battle, mover, path[-1])
    if action == "charge":
        battle.require(mover.order == "engage", "no Charge on Conceal")
        battle.require(battle.engaging(mover), "Charge ends engaged")
    else:
        battle.require(not battle.engaging(mover), "other moves end unengaged")


def move_stat(battle, mover):
    printed = mover.profile["move"]
    if not mover.injured:
        return printed
    # The minimum limits the penalty; it does not speed up an operative that was already slower.
    floor = min(printed, battle.rules["minimum_move"])
    return max(printed - battle.rules["injured_move_penalty"], floor)


def check_length(battle, turn, event, path):
    mover, length = turn.operative, path_length(path)
    stat = move_stat(battle, mover)
    limits = {"dash": battle.rules["dash_distance"], "charge": stat + battle.rules["charge_bonus"]}
    limit = limits.get(event["event"], stat)
    battle.require(len(path) <= 3, "a move has one or two legs")
    battle.require(event["distance"] == length, "each leg is rounded up")
    battle.require(within(length, limit), "a move is within its limit")
    if turn.counteraction:
        reach = battle.rules["counteract_distance"]
        battle.require(within(length, reach), "a counteraction's move is short")
    battle.note(f"{event['event']} at full length", length == int(limit))
    battle.note("two legs", len(path) == 3)
    if mover.injured and event["event"] == "reposition" and length == int(limit):
        floored = stat > mover.profile["move"] - battle.rules["injured_move_penalty"]
        battle.note("injured, at the minimum Move" if floored else "injured, at full Move")


def check_obstacles(battle, mover, path):
    battle.require(all(holds_base(battle.table, at) for at in path), "stay on the board")
    for a, b in pairwise(path):
        battle.require(
            not any(short_of(line_to_box(a, b, piece), RADIUS) for piece in battle.tall),
            "never cross tall terrain",
        )
        battle.require(
            not any(short_of(line_to_point(a, b, e.at), 2 * RADIUS) for e in battle.enemies(mover)),
            "never cross an enemy",
        )


def check_control_ranges(battle, mover, action, path):
    reach = 2 * RADIUS + battle.rules["control_range"]
    for enemy in battle.enemies(mover):
        if not any(within(line_to_point(a, b, enemy.at), reach) for a, b in pairwise(path)):
            continue
        inside = [battle.in_control_range(at, enemy.at) for at in steps(path, enemy.at)]
        if any(friend is not mover for friend in battle.engaging(enemy)):
            battle.note("past an enemy that a friend engages", any(inside) and not inside[-1])
        elif action == "charge":
            battle.require(all(dropwhile(not_, inside)), "Charge stays with an enemy it reaches")
        else:
            battle.require(not any(inside), "keep out of a free enemy's control range")
