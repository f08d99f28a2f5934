"""What follows an attack: Stun, Devastating at a distance, tokens and Hot."""

from collections.abc import Iterable

import numpy as np

from sim.dice import Column
from sim.engine.battle.actions import Deed
from sim.engine.battle.battle import Battle
from sim.engine.battle.masks import select
from sim.engine.battle.profiles import NOBODY, Rack
from sim.engine.battle.state import Who
from sim.games.killteam.battle.arms import Wielded
from sim.games.killteam.battle.profiles import radius
from sim.games.killteam.constants import Constants
from sim.games.killteam.units import Arm
from sim.games.killteam.vocabulary import TALLIES

STUNNED = "stunned"  # ends of its own activations until the Stun lifts
_LINGERING = "<damage at each activation from> "


def after_attack(
    battle: Battle[Constants],
    deed: Deed,
    used: Wielded,
    damage: Column,
    crits: Column,
    tallies: Iterable[Column],
) -> None:
    """Once a weapon's attack dice have done their damage."""
    user, target, kind, weapon, _ = used.strike
    if (index := np.flatnonzero(used.each(_stuns) & (crits > 0))).size:
        # Stun lasts through the next activation, so one already under way does not count.
        active = (
            (target.side == deed.who.side) & (target.at == deed.who.at) & (not deed.act.reaction)
        )
        battle.set_tokens(STUNNED, target.pick(index), 1 + active[index])
        battle.tell("stunned", target.pick(index), "{unit} is stunned")
    splash = select(crits > 0, used.each(_splash), NOBODY)
    for victim, index in around(battle, target, splash):
        index, victim = index[felt := battle.stat("splashed", victim)], victim.where(felt)
        dealt = used.each(_devastating)[index] * crits[index]
        _inflict(battle, victim, dealt, "Devastating", user.pick(index))
    for rule, by_weapon in _lingering(battle.catalogue.racks[kind]).items():
        held = battle.tokens(_LINGERING + rule, target)
        index = np.flatnonzero((by_weapon.take(weapon) > held) & (damage > 0))
        battle.set_tokens(_LINGERING + rule, target.pick(index), by_weapon[weapon[index]])
        battle.tell("token", target.pick(index), "{unit} gains a {rule} token", rule=rule)
    battle.referee.landed(
        battle, used.strike, damage=damage, crits=crits, **dict(zip(TALLIES, tallies, strict=True))
    )


def overheat(battle: Battle[Constants], used: Wielded, hit: Column) -> None:
    """Hot: roll one die; below the current Hit, the user takes twice the result."""
    who = used.strike.attacker
    if (index := np.flatnonzero(used.each(_is_hot))).size:
        roll = battle.batch.streams.dice("hot", 6, 1, who.lanes[index])[0]
        burnt = roll < hit[index]
        _inflict(battle, who.pick(index[burnt]), 2 * roll[burnt], "Hot")


def around(battle: Battle[Constants], target: Who, gap: Column) -> list[tuple[Who, Column]]:
    """Everyone else, of either side, whom the target can see within this gap."""
    index = np.flatnonzero(gap != NOBODY)
    centre, found = target.pick(index), []
    for side in (target.side, 1 - target.side) if index.size else ():
        near = battle.sight_of(side, centre).sees_within(gap[index])
        near &= battle.forces[side].cell.take(centre.lanes, axis=1) != battle.cells(centre)
        found += [(who, index[some]) for who, some in battle.forces[side].each(near, centre.lanes)]
    return found


def suffer_tokens(battle: Battle[Constants], who: Who) -> None:
    """As the operatives activate."""
    for token in sorted(battle.forces[who.side].tokens):
        if token.startswith(_LINGERING):
            holders = who.where(battle.tokens(token, who) > 0)
            _inflict(battle, holders, battle.tokens(token, holders), token.removeprefix(_LINGERING))


def hit_of(weapon: Arm) -> int:
    return weapon.hit


def _inflict(
    battle: Battle[Constants], who: Who, damage: Column, cause: str, by: Who | None = None
) -> None:
    battle.wound(who, damage, by)
    battle.tell("damage", who, "{unit} takes {damage} from {cause}", damage=damage, cause=cause)


def _lingering(rack: Rack) -> dict[str, Column]:
    """By a plug-in's rule, then by weapon: the damage of the token that it leaves."""
    tokens: dict[str, Column] = {}
    for number, weapon in enumerate(rack.weapons[1:], start=1):
        for rule, value in weapon.arm.rules.added:
            if rule.each_activation:
                by_weapon = tokens.setdefault(rule.name, np.zeros(len(rack.weapons), np.uint8))
                by_weapon[number] = min(max(rule.each_activation(value), 0), 255)
    return dict(sorted(tokens.items()))


def _stuns(weapon: Arm) -> bool:
    return weapon.rules.stun


def _is_hot(weapon: Arm) -> bool:
    return weapon.rules.hot


def _splash(weapon: Arm) -> int:
    return radius(weapon.rules.devastating_within)


def _devastating(weapon: Arm) -> int:
    return weapon.rules.devastating
