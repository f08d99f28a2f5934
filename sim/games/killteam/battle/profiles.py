"""An operative as a battle sees it."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.sight import COVER, HEAVY_COVER, as_gap
from sim.engine.battle.play.players import Player
from sim.engine.battle.profiles import (
    MELEE,
    NOBODY,
    RANGED,
    Facts,
    Muster,
    Profile,
    Span,
    Weapon,
    levels_of,
)
from sim.engine.battle.state import Who
from sim.games.killteam.choices import Play, has_a_real_choice, has_too_many_dice
from sim.games.killteam.constants import Constants
from sim.games.killteam.fighting import unblocked_damage
from sim.games.killteam.units import Arm, Operative
from sim.games.killteam.vocabulary import facts_of, library_of

PLAY = Play.CAREFUL  # a rule that may be declined never makes a weapon worse
_MOVES = frozenset(("reposition", "dash", "fall_back", "charge"))


class Card(NamedTuple):
    apl: int
    move: float
    save: int
    wounds: int
    guns: tuple[Arm, ...]
    blades: tuple[Arm, ...]  # best first
    facts: Facts = ()
    weapon_facts: tuple[Facts, ...] = ()  # the guns', then the blades'


def muster_of(name: str, unit: Operative, rules: Constants, place: str) -> Muster:
    assert unit.save is not None and unit.wounds is not None
    guns, blades = unit.usable("ranged"), unit.usable("melee")
    if len(blades) > 1:
        blades.sort(key=lambda weapon: -unblocked_damage(weapon.arm, PLAY))
    arms = (tuple(weapon.arm for weapon in weapons) for weapons in (guns, blades))
    names = {RANGED: [gun.label for gun in guns], MELEE: [blade.label for blade in blades]}
    facts, by_weapon = facts_of(library_of(rules), unit, place)
    of_weapons = tuple(by_weapon[unit.weapons.index(weapon)] for weapon in (*guns, *blades))
    card = Card(
        unit.apl, unit.move, unit.save, unit.wounds, next(arms), next(arms), facts, of_weapons
    )
    return Muster(name, _profile(card, rules), names, unit.points)


def with_hit(weapon: Arm, hit: int) -> Arm:
    """A 6 always hits and a 1 always misses, so Hit stats beyond those share a table."""
    return weapon._replace(hit=min(max(hit, 2), 6))


def plays_best(battle: Battle[Constants], who: Who) -> Column:
    """By lane: whether the side makes every choice about its dice for the most damage."""
    return np.broadcast_to(Player(battle, who.side, who.lanes).weight("best_dice") > 0, who.size)


def play_of(weapon: Arm, best: int) -> Play:
    worth_solving = best and has_a_real_choice(weapon) and not has_too_many_dice(weapon)
    return Play.OPTIMAL if worth_solving else PLAY


def radius(inches: float | None) -> int:
    return NOBODY if inches is None else as_gap(inches)


def span_of(gun: Arm) -> Span:
    rules = gun.rules
    return Span(
        reach=as_gap(rules.range),
        hidden_by=0 if rules.seek else HEAVY_COVER if rules.seek_light else COVER,
        blast=radius(rules.blast),
        torrent=radius(rules.torrent) if rules.blast is None else NOBODY,
    )


@lru_cache(maxsize=1024)
def _profile(card: Card, rules: Constants) -> Profile:
    injured = np.arange(card.wounds + 1) < card.wounds / 2
    # Modifiers never take Move below the minimum, nor raise a Move that began below it.
    slowed = card.move - rules.injured_move_penalty * injured
    move = np.maximum(slowed, min(card.move, rules.minimum_move))
    stats: dict[str, Any] = {"apl": card.apl, "control": card.apl, "save": card.save, "locks": True}
    stats |= {"may_counteract": True, "splashed": True, "most_apl_lost": 1, "expendable": False}
    stats |= {"unhurt_move": card.move, "counteracts_concealed": False, **dict(card.facts)}
    facts = iter(card.weapon_facts)
    weapons = {
        kind: tuple(
            _weapon(arm, position, kind, next(facts, ())) for position, arm in enumerate(arms)
        )
        for kind, arms in ((RANGED, card.guns), (MELEE, card.blades))
    }
    by_wounds = {"injured": injured, "move": move, "charge_move": move + rules.charge_bonus}
    levels, gait = levels_of(1, card.wounds, 24), library_of(rules).gait(card.facts)
    return Profile(card, card.wounds, levels, weapons, stats | by_wounds, gait)


def _weapon(arm: Arm, position: int, kind: str, facts: Facts) -> Weapon:
    """A Heavy weapon cannot share an activation with a move, before or after, unless exempt."""
    rules = arm.rules
    not_with = _MOVES - rules.heavy_allows if rules.heavy else frozenset()
    weapon = Weapon(
        arm, position, choice=position, uses=rules.limited, not_with=not_with, facts=facts
    )
    if kind == MELEE:
        return weapon
    return weapon._replace(silent=rules.silent, **span_of(arm)._asdict())
