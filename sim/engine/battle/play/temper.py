"""How the score, the rounds left and the unit itself change what its features weigh."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle import markers
from sim.engine.battle.actions import ATTACKING
from sim.engine.battle.battle import Battle
from sim.engine.battle.masks import both, only
from sim.engine.battle.play.prospects import Prospects
from sim.engine.battle.play.stature import VP, stature_of
from sim.engine.battle.policies import NONE, Option
from sim.engine.battle.state import Who
from sim.engine.battle.weights import FEATURES, Weights, growth

_UNDER_FIRE = 30  # a risk at which a unit is fully goaded
_BEFORE_BLOOD = np.float32(0.3)  # of a melee unit's bloodlust, where nothing else draws the enemy


def weights_for(unit: Prospects, options: Sequence[Option]) -> Weights:
    weight = unit.player.weight
    plain = {name: weight(name) for name in FEATURES}
    if unit.player.is_plain:
        return Weights(**plain)
    battle, who, rounds = unit.battle, unit.who, unit.battle.ruleset.rounds
    own, round_ = stature_of(battle, who.side), battle.batch.round
    late, last = np.float32(round_ / rounds - 0.5), round_ == rounds
    ahead, brawler = _ahead(battle, who), own.brawler.take(who.at)

    # With markers to weigh them against, units may count for more or less.
    stakes: Value = np.float32(1)
    caution = weight("caution_late") * late + weight("caution_last") * last
    caution = caution + weight("caution_ahead") * ahead + weight("caution_melee") * brawler
    caution = caution + weight("pride") * own.strength.take(who.at)
    under_fire = unit.risks.in_view.clip(0, _UNDER_FIRE) / np.float32(_UNDER_FIRE)
    closing = plain["closing"] + brawler * weight("goaded") * under_fire
    if unit.progress.has_markers:
        closing = closing + brawler * weight("bloodlust")
        paid = stature_of(battle, 1 - who.side).bounty[0].take(who.lanes) > 0
        scarce = weight("scarcity") * own.scarcity.take(who.at)
        stakes = growth(scarce + weight("kills_score") * paid)
        caution = caution + weight("caution_carrying") * markers.carries(battle, who)
        early = not battle.ruleset.markers_count(round_)
        haste = weight("marching_early") * early + weight("marching_last") * last
        haste = growth(haste + weight("marching_late") * late)
        plain["progress"] = plain["progress"] + weight("marching") * haste
        holding = growth(weight("holding_late") * late - weight("holding_behind") * ahead)
        for name in ("control", "clinging"):
            plain[name] = plain[name] * holding
    else:
        joined = _blood_is_drawn(battle, who)
        caution = caution + weight("caution_hunting") + weight("caution_unbloodied") * ~joined
        # One that set out alone, before the fight had begun, would be shot down.
        backing = np.maximum(joined, _BEFORE_BLOOD * own.brawlers.take(who.at))
        closing = closing + brawler * weight("bloodlust") * backing
        closing = closing + weight("hunting_joined") * (joined & _is_idle(unit, options))
        caution = caution + weight("caution_under_fire") * under_fire
        closing = closing + weight("hunting_outgunned") * own.outgunned.take(who.at)
        closing = closing + weight("hunting_stronger") * _stronger(battle, who)
        closing = closing + weight("hunting") + weight("hunting_late") * late
        closing = closing - weight("hunting_behind") * ahead
    plain["closing"] = closing
    plain["risk"] = plain["risk"] * growth(caution) * stakes
    if isinstance(doomed := battle.referee.doomed(battle, who), np.ndarray):
        for name in ("risk", "control", "clinging", "progress", "promise"):
            plain[name] = plain[name] * ~doomed
    for name in ("damage", "promise", "preempting"):
        plain[name] = plain[name] * unit.outlook.prizes.greatest * stakes
    return Weights(**plain)


def _is_idle(unit: Prospects, options: Sequence[Option]) -> Column:
    """Whether it has made no attack, and no plan offers one."""
    attacks = [both(option.legal, option.attack != NONE) for option in options]
    return ~unit.any_of([unit.act.did(ATTACKING), *attacks])


def _blood_is_drawn(battle: Battle[Any], who: Who) -> Column:
    attacker, defender = (force.damage_dealt.max(axis=0) for force in battle.forces)
    drawn: Column = (attacker + defender).take(who.lanes) > 0
    return drawn


def _stronger(battle: Battle[Any], who: Who) -> Column:
    """From 0 to 1: how far what is left of the side outweighs the enemy. Twice is enough."""
    own, enemy = (
        only(stature_of(battle, side).might, battle.forces[side].wounds > 0)
        .sum(axis=0, dtype=np.int32)
        .take(who.lanes)
        .astype(np.float32)
        for side in (who.side, 1 - who.side)
    )
    stronger: Column = (3 * (own - enemy) / (own + enemy + 1)).clip(0, 1)
    return stronger


def _ahead(battle: Battle[Any], who: Who) -> Column:
    """From -1 to 1: how the side would stand if the battle ended now."""
    lead = battle.lead.take(who.lanes) * VP
    close = np.full(who.size, VP, np.int32)
    for force, sign in zip(battle.forces, (-1, 1), strict=True):
        its = stature_of(battle, force.side)
        if not its.bounty[0].any():
            continue
        bounty, left, full = its.bounty, force.wounds, its.wounds
        if few := 3 * who.size < battle.batch.size:  # else gathering costs more than it saves
            bounty, left, full = (each.take(who.lanes, axis=1) for each in (bounty, left, full))
        if battle.ruleset.bounty_by_the_wound:
            lost = bounty - bounty * left // full
        else:
            lost = only(bounty, left == 0)
        index = slice(None) if few else who.lanes
        lead += sign * lost.sum(axis=0, dtype=np.int32)[index]
        close += bounty.max(axis=0)[index] >> 3
    ahead: Column = lead.astype(np.float32) / (abs(lead) + close).astype(np.float32)
    return -ahead if who.side else ahead
