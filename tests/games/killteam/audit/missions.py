"""Markers, casualties and victory points."""

from math import dist

from tests.games.killteam.audit.geometry import RADIUS, within
from tests.games.killteam.audit.teams import OTHER, SIDES, Operative, muster

MARKER_RADIUS = 20 / 25.4


def contests(battle, operative, marker):
    if isinstance(marker, Operative):
        return marker is operative
    distance = dist(operative.at, marker) - RADIUS - MARKER_RADIUS
    return within(distance, battle.rules["control_range"]) and battle.visible(operative.at, marker)


def controls(battle, side, marker):
    if isinstance(marker, Operative):
        return marker.side == side
    ours, theirs = (
        sum(each.apl for each in battle.team(team) if contests(battle, each, marker))
        for team in (side, OTHER[side])
    )
    battle.note("contested marker", ours > 0 and theirs > 0)
    return ours > theirs


def slot_of(battle, event):
    battle.insist(1 <= event["marker"] <= len(battle.markers), "the marker exists")
    return event["marker"] - 1


def pick_up_marker(battle, turn, event):
    operative, slot = turn.operative, slot_of(battle, event)
    marker = battle.markers[slot]
    battle.require(battle.mission == "retrieve", "the mission lets markers be picked up")
    battle.require(operative not in battle.markers, "carry one marker at most")
    battle.require(not battle.engaging(operative), "Pick Up Marker while unengaged")
    battle.require(contests(battle, operative, marker), "pick up a marker in control range")
    battle.require(controls(battle, operative.side, marker), "pick up a controlled marker")
    battle.markers[slot] = operative


def place_marker(battle, turn, event):
    battle.require("pick_up_marker" not in turn.actions, "no Place Marker after Pick Up Marker")
    set_down(battle, turn.operative, event)


def set_down(battle, carrier, event):
    slot = slot_of(battle, event)
    battle.require(battle.markers[slot] is carrier, "place a carried marker")
    battle.require(tuple(event["at"]) == carrier.at, "a marker is placed at the carrier's feet")
    battle.markers[slot] = carrier.at


def remove_casualties(battle):
    while battle.comes("removed") or battle.comes("place_marker", forced=True):
        event = battle.take("removed", "place_marker")
        casualty = battle.subject(event)
        battle.require(casualty.wounds <= 0, "only the incapacitated leave")
        if event["event"] == "place_marker":
            battle.require(event["cost"] == 0, "a forced Place Marker costs nothing")
            battle.note("forced place_marker")
            set_down(battle, casualty, event)
        else:
            battle.require(casualty not in battle.markers, "a casualty places its marker")
            del battle.operatives[casualty.side, casualty.name]
    battle.require(
        all(each.wounds > 0 for each in battle.operatives.values()),
        "casualties leave when the action ends",
    )


def score_markers(battle):
    event = battle.take("score")
    if battle.mission == "secure":
        held = [sum(controls(battle, side, m) for m in battle.markers) for side in SIDES]
        scored = [(ours > 0) + (ours > theirs) for ours, theirs in (held, held[::-1])]
    else:
        held = scored = [sum(each in battle.markers for each in battle.team(s)) for s in SIDES]
    battle.require(event["held"] == held, "markers held")
    award(battle, event, battle.mission, scored)


def kill_grade(kills, enemies):
    return sum(kills >= max(round(grade * enemies / 5), 1) for grade in range(1, 6))


def score_kills(battle):
    event = battle.take("score")
    started = [each.side for each in muster(battle.scenario)]
    enemies = [started.count(OTHER[side]) for side in SIDES]
    kills = [started.count(OTHER[side]) - len(battle.team(OTHER[side])) for side in SIDES]
    grades = list(map(kill_grade, kills, enemies))
    battle.require(event["kills"] == kills, "kills counted")
    award(
        battle, event, "kill", [ours + (ours > theirs) for ours, theirs in (grades, grades[::-1])]
    )


def award(battle, event, op, scored):
    battle.vp = [before + gain for before, gain in zip(battle.vp, scored, strict=True)]
    battle.require((event["op"], event["scored"], event["vp"]) == (op, scored, battle.vp), "VP")
    battle.note(f"{op} scores", any(scored))


def declare_winner(battle):
    lead = battle.vp[0] - battle.vp[1]
    winner = "attacker" if lead > 0 else "defender" if lead < 0 else None
    battle.require(battle.take("end")["winner"] == winner, "most VP wins")
    battle.require(battle.index == len(battle.log) - 1, "nothing follows the end")
    battle.note(f"{winner or 'nobody'} wins")
