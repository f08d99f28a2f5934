"""What follows an attack: Stun, Devastating at a distance, tokens, Hot and casualties."""

import numpy as np

from sim.dice import Column
from sim.engine.battle.forces import Who
from sim.games.killteam.battle import markers
from sim.games.killteam.battle.armoury import Weapons
from sim.games.killteam.battle.state import NOTHING, Activation, Battle


def after_attack(
    battle: Battle,
    act: Activation,
    weapons: Weapons,
    weapon: Column,
    user: Who,
    target: Who,
    damage: Column,
    crits: Column,
) -> None:
    field, team = battle.field, battle.teams[target.side]
    if (index := np.flatnonzero(weapons.stun.take(weapon) & (crits > 0))).size:
        # Stun lasts through the next activation, so one already under way does not count.
        active = (target.side == act.who.side) & (target.at == act.who.at) & (not act.counteracting)
        team.stunned.put(target.at[index], 1 + active[index])
        field.tell("stunned", target.pick(index), "{unit} is stunned")
    splash = (weapons.splash.take(weapon) + 1) * (crits > 0) - 1
    for victim, index in around(battle, target, splash):
        dealt = weapons.devastating[weapon[index]] * crits[index]
        field.wound(victim, dealt, user.pick(index))
        field.tell(
            "damage",
            victim,
            "{unit} takes {damage} from {cause}",
            damage=dealt,
            cause="Devastating",
        )
    for rule, by_weapon in weapons.tokens.items():
        index = np.flatnonzero(
            (by_weapon.take(weapon) > team.tokens[rule].take(target.at)) & (damage > 0)
        )
        team.tokens[rule].put(target.at[index], by_weapon[weapon[index]])
        field.tell("token", target.pick(index), "{unit} gains a {rule} token", rule=rule)


def overheat(battle: Battle, who: Who, weapons: Weapons, weapon: Column, hit: Column) -> None:
    """Hot: roll one die; below the current Hit, the user takes twice the result."""
    if (index := np.flatnonzero(weapons.hot.take(weapon))).size:
        roll = battle.batch.streams.dice("hot", 6, 1, who.lanes[index])[0]
        burnt = roll < hit[index]
        who, damage = who.pick(index[burnt]), 2 * roll[burnt]
        battle.field.wound(who, damage)
        battle.field.tell(
            "damage", who, "{unit} takes {damage} from {cause}", damage=damage, cause="Hot"
        )


def around(battle: Battle, target: Who, radius: Column) -> list[tuple[Who, Column]]:
    """Everyone else, of either side, whom the target can see within the radius."""
    index = np.flatnonzero(radius >= 0)
    found = []
    for side in (target.side, 1 - target.side) if index.size else ():
        force, lanes, centre = (
            battle.field.forces[side],
            target.lanes[index],
            battle.field.cells(target)[index],
        )
        cells = force.cell.take(lanes, axis=1)
        near = battle.field.board.sight(centre, cells).sees_within(radius[index]) & (
            cells != centre
        )
        found += [(who, index[some]) for who, some in force.each(near, lanes)]
    return found


def remove_casualties(battle: Battle) -> None:
    for fallen in battle.field.casualties():
        team = battle.teams[fallen.side]
        if (carriers := fallen.where(team.carrying.take(fallen.at) != NOTHING)).size:
            markers.place(
                battle, carriers, "{unit} drops marker {marker} at {at}", cost=0, forced=True
            )
        team.ready.put(fallen.at, False)
        team.may_counteract.put(fallen.at, False)
        battle.field.remove(fallen, "{unit} is incapacitated")


def suffer_tokens(battle: Battle, who: Who) -> Column:
    """As the operatives activate. Returns where one was hurt."""
    hurt = np.zeros(who.size, bool)
    for rule, tokens in sorted(battle.teams[who.side].tokens.items()):
        holding = tokens.take(who.at) > 0
        holders = who.where(holding)
        damage = tokens.take(holders.at)
        battle.field.wound(holders, damage)
        battle.field.tell(
            "damage", holders, "{unit} takes {damage} from {cause}", damage=damage, cause=rule
        )
        hurt |= holding
    return hurt
