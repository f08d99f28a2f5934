"""Victory points."""

import numpy as np

from sim.engine import ATTACKER
from sim.games.killteam.battle import markers
from sim.games.killteam.battle.state import NOTHING, Battle

KILL_GRADES = 5


def stake(battle: Battle) -> int:
    """How much a policy should make of holding a marker now, in quarters."""
    if battle.batch.round == battle.rules.turning_points:
        return 8  # nothing is left to be saved for
    return 0 if battle.batch.round == 1 and battle.terms.mission == "secure" else 4


def score_turning_point(battle: Battle) -> None:
    """Markers score at the end of every turning point but the first."""
    mission = battle.terms.mission
    if mission == "kill" or battle.batch.round == 1:
        return
    if mission == "secure":
        lead = markers.lead(battle, ATTACKER)
        held = np.array([(lead > 0).sum(axis=0), (lead < 0).sum(axis=0)])
        scored = (held > 0) * 1 + (held > held[::-1])
    else:
        scored = held = np.array([(team.carrying != NOTHING).sum(axis=0) for team in battle.teams])
    battle.field.score(scored, "Markers held {held[0]} to {held[1]}", op=mission, held=held)


def score_kill_op(battle: Battle) -> None:
    """1 VP per grade, and 1 VP for finishing on the higher grade."""
    enemies = battle.field.forces[::-1]
    started = np.array([force.started.sum(axis=0) for force in enemies])
    kills = started - [(force.wounds > 0).sum(axis=0) for force in enemies]
    grades = np.zeros_like(kills)
    for grade in range(1, KILL_GRADES + 1):
        grades += kills >= np.maximum(np.rint(grade * started / KILL_GRADES), 1)
    scored = grades + (grades > grades[::-1])
    battle.field.score(scored, "Kill op, {kills[0]} kills to {kills[1]}", op="kill", kills=kills)
