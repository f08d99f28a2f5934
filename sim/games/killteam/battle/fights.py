"""The Fight action in a battle."""

from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine import SIDES
from sim.engine.battle.board import CONTACT
from sim.engine.battle.forces import Who
from sim.games.killteam.battle.aftermath import after_attack, overheat, remove_casualties
from sim.games.killteam.battle.melee_tables import Roll
from sim.games.killteam.battle.state import Activation, Battle


def fight(battle: Battle, act: Activation, slots: Column, **fields: Any) -> Column:
    """Fight the enemies in `slots`. Returns the attackers' weapons."""
    field, armoury, blades = battle.field, battle.armoury, battle.armoury.blades
    both = act.who, field.forces[1 - act.who.side].who(slots, act.who.lanes)
    kits = [battle.teams[own.side].blades for own in both]
    weapons, positions = zip(kits[0].best(both[0], act.done), kits[1].best(both[1], 0), strict=True)
    assists = [_assists(battle, own, enemy) for own, enemy in (both, both[::-1])]
    hits, rolls, fighters, wounds = [], [], [], []
    for own, weapon, helpers in zip(both, weapons, assists, strict=True):
        force = field.forces[own.side]
        hits.append(blades.hit.take(weapon) + armoury.injured.take(battle.state(own)) - helpers)
        luck = battle.batch.streams.uniform(f"{SIDES[own.side]} fights", own.lanes)
        rolls.append(
            Roll(*armoury.rolls.sample(armoury.roll_table[weapon, hits[-1].clip(0, 6)], luck))
        )
        fighters.append(armoury.fighter[weapon, force.profile.take(own.at)])
        wounds.append(force.wounds.take(own.at))
    lost = armoury.melee.fight(fighters, rolls, wounds)
    field.tell(
        "fight",
        both[0],
        "fights {target} with its {weapon}: deals {damage}, takes {damage_taken}",
        **fields,
        target=both[1],
        weapon=battle.weapon_names(both[0], "blade_names", positions[0]),
        target_weapon=battle.weapon_names(both[1], "blade_names", positions[1]),
        hit=hits[0],
        target_hit=hits[1],
        damage=lost[1],
        damage_taken=lost[0],
    )
    for own, enemy in ((0, 1), (1, 0)):
        field.wound(both[enemy], lost[enemy], both[own])
    for own, enemy in ((0, 1), (1, 0)):
        after_attack(
            battle, act, blades, weapons[own], both[own], both[enemy], lost[enemy], rolls[own].crits
        )
        kits[own].spend(positions[own], both[own])
        overheat(battle, both[own], blades, weapons[own], hits[own])
    remove_casualties(battle)
    return np.asarray(weapons[0])


def _assists(battle: Battle, own: Who, enemy: Who) -> Column:
    """Other friends that have this opponent, and no other enemy, in control range."""
    force = battle.field.forces[own.side]
    friends = force.cell.take(own.lanes, axis=1)
    touching = battle.field.board.sight(battle.field.cells(enemy), friends).has(CONTACT)
    helping = (
        touching
        & (force.contacts.take(own.lanes, axis=1) == 1)
        & (friends != battle.field.cells(own))
    )
    assists: Column = helping.sum(axis=0)
    return assists
