"""The Fight action in a battle."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.dice import Column, Trials
from sim.dice.merging import distinct_rows
from sim.engine import SIDES
from sim.engine.battle.abilities.variants import changes_of
from sim.engine.battle.actions import Aimed
from sim.engine.battle.attacks import draw
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.sight import CONTACT
from sim.engine.battle.legality import first_usable, use_up
from sim.engine.battle.masks import count
from sim.engine.battle.profiles import MELEE
from sim.engine.battle.referee import Strike
from sim.engine.battle.state import Who
from sim.games.killteam.battle.aftermath import after_attack, hit_of, overheat
from sim.games.killteam.battle.arms import Armoury, Wielded, circumstances, counts_hits, wield
from sim.games.killteam.battle.duels import once_rolled, rounded_up, wounds_lost
from sim.games.killteam.battle.profiles import PLAY, play_of, plays_best, with_hit
from sim.games.killteam.changes import changed_guard
from sim.games.killteam.choices import Play
from sim.games.killteam.constants import Constants
from sim.games.killteam.fighting import Combatant, Hand, roll_fight_dice
from sim.games.killteam.guards import NEVER
from sim.games.killteam.units import MAX_WOUNDS, Arm

_MOST_STRIKES = 16  # in a fight that is small enough to solve


@dataclass(frozen=True)
class FightDice:
    weapon: Arm
    skill: Play = PLAY

    results = ("dealt", "normals", "crits", "extra_damage")

    def play(self, t: Trials) -> None:
        weapon = self.weapon
        roll_fight_dice(t, "attack dice", weapon, self.skill)
        t.dealt = t.normals * weapon.normal_damage + t.crits * weapon.crit_damage + t.extra_damage


class _Party(NamedTuple):
    """One side of a fight, with its dice rolled."""

    who: Who
    used: Wielded
    hit: Column
    normals: Column
    crits: Column
    extra_damage: Column


def fight(battle: Battle[Constants], aimed: Aimed) -> None:
    (deed, target, blade), rack = aimed, battle.catalogue.racks[MELEE]
    who = deed.who
    reply = first_usable(battle, rack, target)
    attacker = _roll(battle, Strike(who, target, MELEE, blade, circumstances(battle, deed)))
    defender = _roll(battle, Strike(target, who, MELEE, reply, {"retaliating": 1}))
    found = _resolve(battle, attacker, defender)
    taken, dealt = found[0]
    battle.tell(
        "fight",
        who,
        "fights {target} with its {weapon}: deals {damage}, takes {damage_taken}",
        **deed.told,
        target=target,
        weapon=battle.weapon_names(who, MELEE, blade),
        target_weapon=battle.weapon_names(target, MELEE, reply),
        hit=attacker.hit,
        target_hit=defender.hit,
        damage=dealt,
        damage_taken=taken,
    )
    battle.wound(target, dealt, who)
    battle.wound(who, taken, target)
    use_up(battle, rack, target, reply)
    for side, own in enumerate((attacker, defender)):
        after_attack(battle, deed, own.used, found[0, 1 - side], own.crits, found[1:, side])
        overheat(battle, own.used, own.hit)


def _roll(battle: Battle[Constants], strike: Strike) -> _Party:
    who, used = strike.attacker, wield(battle, strike)
    assists = _assists(battle, who, strike.target) * used.each(_takes_assists)
    hit = used.each(hit_of) + battle.stat("injured", who) - assists
    key = used.arm, hit, plays_best(battle, who)
    _, *dice = draw(battle, f"{SIDES[who.side]} fights", who.lanes, _dice_of, key)
    return _Party(who, used, hit, *dice)


def _takes_assists(weapon: Arm) -> bool:
    return not weapon.rules.unassisted


def _assists(battle: Battle[Constants], own: Who, enemy: Who) -> Column:
    """Other friends that have this opponent, and no other enemy, in control range."""
    friends = battle.forces[own.side].everyone(own.lanes)
    alone = battle.forces[own.side].engaged.take(friends.at) == 1
    return count(
        battle.sight_of(own.side, enemy).has(CONTACT) & alone & (friends.slots != own.slots)
    )


def _resolve(battle: Battle[Constants], attacker: _Party, defender: _Party) -> Column:
    """As `wounds_lost` gives it. Devastating lands before the first die is spent."""
    before = np.array([battle.wounds(party.who) for party in (attacker, defender)])
    left = np.maximum(before - [defender.extra_damage, attacker.extra_damage], 0)
    sides = (attacker, defender), (defender, attacker)
    hands = np.array(
        [
            [own.normals, own.crits, wounds, _luck(battle, enemy)]
            for (own, enemy), wounds in zip(sides, left, strict=True)
        ]
    )
    key = [
        column
        for (own, enemy), wounds in zip(sides, before, strict=True)
        for column in (
            own.used.arm,
            rounded_up(wounds, battle.starting_wounds(own.who)),
            enemy.used.variant,
        )
    ]
    examples, kinds = distinct_rows(key, attacker.who.size)
    numbers: dict[tuple[Combatant, Combatant], int] = {}
    pairs = [
        (_combatant(battle, *example[:3]), _combatant(battle, *example[3:]))
        for example in np.array(key)[:, examples].T.tolist()
    ]
    kinds = np.array([numbers.setdefault(pair, len(numbers)) for pair in pairs]).take(kinds)
    lanes_of = np.split(np.argsort(kinds, kind="stable"), np.bincount(kinds).cumsum()[:-1])
    counted, lost = counts_hits(battle), np.zeros((4, *before.shape), np.int32)
    lost[0] = before - left
    for both, index in zip(numbers, lanes_of, strict=True):
        ours, theirs = hands.take(index, axis=2)
        lost[..., index] += wounds_lost(both, Hand(*ours), Hand(*theirs), counted=counted)
    return lost


def _luck(battle: Battle[Constants], striker: _Party) -> Column:
    """The resilience rolls against each strike that it could make, as bits."""
    luck, variant = np.zeros(striker.who.size, np.int64), striker.used.variant
    for number in np.unique(variant).tolist() if variant.any() else ():
        if (needs := changed_guard(changes_of(battle, number)).resilience) < NEVER:
            index, purpose = np.flatnonzero(variant == number), f"resisting side {striker.who.side}"
            faces = battle.batch.streams.dice(purpose, 6, _MOST_STRIKES, striker.who.lanes[index])
            luck[index] = (1 << np.arange(_MOST_STRIKES)) @ (faces >= needs)
    return luck


def _dice_of(battle: Battle[Constants], weapon: int, hit: int, best: int) -> FightDice:
    arm = with_hit(Armoury.of(battle, MELEE).arms[weapon], hit)
    return FightDice(arm, play_of(arm, best))


def _combatant(battle: Battle[Constants], weapon: int, wounds: int, against: int) -> Combatant:
    def made() -> Combatant:
        arm = with_hit(Armoury.of(battle, MELEE).arms[weapon], 2)
        guard = changed_guard(changes_of(battle, against))
        plays = (PLAY, play_of(arm, 1)) if arm.rules.added else (PLAY,)
        return once_rolled(Combatant("", arm, min(wounds, MAX_WOUNDS), True, guard, plays))

    return battle.catalogue.keep((Combatant, weapon, wounds, against), made)
