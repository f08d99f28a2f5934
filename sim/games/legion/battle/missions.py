"""Objectives, victory points, and who has won."""

import numpy as np

from sim.dice import Column
from sim.engine.battle.forces import Who
from sim.games.legion.battle.morale import panicked
from sim.games.legion.battle.state import Battle, Setup

# How much standing at a marker matters, in quarters.
_STAKE_BETWEEN_SCORING, _STAKE, _LAST_STAKE = 2, 6, 16


def set_goals(battle: Battle, who: Who) -> None:
    """Choose the marker that each unit makes for."""
    weights = [_contesting(battle, side).view(np.uint8) for side in (0, 1)]
    stake = _STAKE if _points_per_marker(battle) else _STAKE_BETWEEN_SCORING
    stake = _LAST_STAKE if battle.batch.round == battle.rules.last_round else stake
    battle.goals.assign(who, weights, stake=weights[who.side].take(who.at) * np.int16(stake))


def score_round(battle: Battle) -> None:
    """More contesting units hold a marker. Panicked units do not count."""
    field, points = battle.field, _points_per_marker(battle)
    if battle.terms.mission != "secure" or not points:
        return
    presence = []
    for force, army in zip(battle.forces, battle.armies, strict=True):
        counts = _contesting(battle, force.side)
        shaken = counts & (force.markers > 0) & (army.suppression >= 2 * army.courage)
        who = force.who(*np.nonzero(shaken))
        counts.put(who.at, ~panicked(battle, who))
        presence.append(field.presence(force.side, counts))
    lead = presence[0] - presence[1]
    held = np.array([(lead > 0).sum(axis=0), (lead < 0).sum(axis=0)])
    field.score(held * points, "Markers held {held[0]} to {held[1]}", battle.playing, held=held)
    if not battle.rules.classic:
        battle.playing &= abs(np.subtract(*field.victory_points)) < battle.rules.winning_lead


def advantage(battle: Battle) -> Column:
    """Above 0 where the attacker has won, and below 0 where it has lost."""
    standing = np.array([force.wounds.any(axis=0) for force in battle.forces], int)
    points, lost = _points(battle)
    if battle.terms.mission == "kill":
        shares = _shares_lost(battle, points, lost)
        battle.field.score(np.rint(100 * shares[::-1]).astype(int), "Per cent destroyed")
        tests = [standing, -shares]
    else:
        tests = [standing, battle.field.victory_points, -lost]
    result = np.zeros(battle.batch.size)
    for attacker, defender in reversed(tests):
        lead = np.round(attacker - defender, 9)
        result = np.where(lead != 0, lead, result)
    return result


def priced(setup: Setup) -> bool:
    """Whether the mission `kill` can count points, in place of wounds."""
    prices = [[unit.points for unit in army] for army in setup.armies]
    return all(None not in army and any(army) for army in prices)


def _points_per_marker(battle: Battle) -> int:
    round_ = battle.batch.round
    if battle.rules.classic:
        return 2 if round_ == battle.rules.last_round else int(round_ % 2 == 0)
    return int(round_ > 1 or battle.rules.last_round == 1)


def _contesting(battle: Battle, side: int) -> Column:
    """In classic, only troopers count."""
    alive: Column = battle.forces[side].wounds > 0
    return alive & battle.armies[side].trooper if battle.rules.classic else alive


def _points(battle: Battle) -> tuple[Column, Column]:
    """By (side, lane): the army's points, and those of its defeated units."""
    totals = np.zeros((2, 2, battle.batch.size))
    for force in battle.forces:
        by_case = np.zeros((force.slots, len(battle.setups)))
        for case, setup in enumerate(battle.setups):
            army = setup.armies[force.side]
            by_case[: len(army), case] = [unit.points or 0 for unit in army]
        points = by_case[:, battle.batch.case]
        totals[:, force.side] = points.sum(axis=0), (points * (force.wounds == 0)).sum(axis=0)
    return totals[0], totals[1]


def _shares_lost(battle: Battle, points: Column, lost: Column) -> Column:
    case = battle.batch.case
    health = [[sum(u.profile.health for u in army) for army in s.armies] for s in battle.setups]
    left = np.array([force.wounds.sum(axis=0) for force in battle.forces])
    by_points = np.array([priced(setup) for setup in battle.setups])[case]
    shares: Column = 1 - left / np.array(health)[case].T
    np.divide(lost, points, out=shares, where=by_points)
    return shares
