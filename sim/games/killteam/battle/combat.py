"""The Shoot and Fight actions, and what follows from them."""

from typing import Any

import numpy as np

from sim.dice import Column, Value
from sim.engine import SIDES
from sim.engine.battle.board import CONTACT, COVER, OBSCURED
from sim.engine.battle.forces import Who
from sim.games.killteam.battle import markers
from sim.games.killteam.battle.armoury import BOTH, IN_COVER, IS_OBSCURED, Weapons
from sim.games.killteam.battle.melee_tables import Roll
from sim.games.killteam.battle.state import NOTHING, Activation, Battle

_SITUATIONS = np.array(["", " in cover", " (obscured)", " in cover (obscured)"], object)


def shoot(
    battle: Battle, act: Activation, positions: Column, slots: Column, **fields: Any
) -> Column:
    """Shoot the enemies in `slots` with the guns at `positions`. Returns the guns."""
    field, guns, who = battle.field, battle.armoury.guns, act.who
    target = field.forces[1 - who.side].who(slots, who.lanes)
    gun: Column = guns.carried[positions, field.forces[who.side].profile.take(who.at)]
    injured = battle.armoury.injured.take(battle.state(who)).astype(np.intp)
    situation = _situation(battle, who, gun, injured, target)
    others = _secondary_targets(battle, who, gun, injured, target, situation)
    fields["weapon"] = battle.weapon_names(who, "gun_names", positions)
    _fire(battle, act, gun, injured, target, situation, "shoot", fields)
    for victim, index, own_situation in others:
        side = {"target_side": SIDES[victim.side]}
        _fire(
            battle,
            act.pick(index),
            gun[index],
            injured[index],
            victim,
            own_situation,
            "secondary_shot",
            side,
        )
    battle.teams[who.side].guns.spend(positions, who)
    _overheat(battle, who, guns, gun, guns.hit.take(gun) + injured)
    remove_casualties(battle)
    return gun


def fight(battle: Battle, act: Activation, slots: Column, **fields: Any) -> Column:
    """Fight the enemies in `slots`. Returns the attackers' weapons."""
    field, armoury, blades = battle.field, battle.armoury, battle.armoury.blades
    both = act.who, field.forces[1 - act.who.side].who(slots, act.who.lanes)
    weapons, positions = zip(
        blade_for(battle, both[0], act.done), blade_for(battle, both[1], 0), strict=True
    )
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
        _after_attack(
            battle, act, blades, weapons[own], both[own], both[enemy], lost[enemy], rolls[own].crits
        )
        battle.teams[both[own].side].blades.spend(positions[own], both[own])
        _overheat(battle, both[own], blades, weapons[own], hits[own])
    remove_casualties(battle)
    return weapons[0]


def blade_for(battle: Battle, who: Who, done: Value) -> tuple[Column, Column]:
    """The best melee weapon that each operative can use, or 0; and its position, or -1."""
    weapon, position = np.zeros(who.size, np.intp), np.full(who.size, -1)
    for at in reversed(range(len(battle.armoury.blades.carried))):
        ready = battle.teams[who.side].blades.ready(at, who, done)
        np.putmask(position, ready > 0, at)
        np.putmask(weapon, ready > 0, ready)
    return weapon, position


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


def _cells(battle: Battle, who: Who) -> Column:
    return battle.field.forces[who.side].cell.take(who.at)


def _situation(battle: Battle, who: Who, gun: Column, injured: Column, target: Who) -> Column:
    board, cells, at = battle.field.board, _cells(battle, who), _cells(battle, target)
    sight = board.sight(cells, at)
    situation: Column = sight.has(COVER) * IN_COVER + sight.has(OBSCURED) * IS_OBSCURED
    # If one feature would give both cover and obscured, the defender picks one.
    either = np.flatnonzero(situation == BOTH)
    either = either[board.one_feature_gives_both(cells[either], at[either])]
    profile = battle.field.forces[target.side].profile.take(target.at[either])
    means = battle.armoury.shot_mean[gun[either], injured[either], profile]
    situation[either] = np.where(means[:, IN_COVER] < means[:, IS_OBSCURED], IN_COVER, IS_OBSCURED)
    return situation


def _around(battle: Battle, target: Who, radius: Column) -> list[tuple[Who, Column]]:
    """Everyone else, of either side, whom the target can see within the radius."""
    index = np.flatnonzero(radius >= 0)
    found = []
    for side in (target.side, 1 - target.side) if index.size else ():
        force, lanes, centre = (
            battle.field.forces[side],
            target.lanes[index],
            _cells(battle, target)[index],
        )
        cells = force.cell.take(lanes, axis=1)
        near = battle.field.board.sight(centre, cells).sees_within(radius[index]) & (
            cells != centre
        )
        found += [(who, index[some]) for who, some in force.each(near, lanes)]
    return found


def _secondary_targets(
    battle: Battle, who: Who, gun: Column, injured: Column, target: Who, situation: Column
) -> list[tuple[Who, Column, Column]]:
    """Blast's inherit the target's cover. Torrent's must be legal targets, and have their own."""
    guns, board = battle.armoury.guns, battle.field.board
    blast = guns.blast.take(gun)
    found = [(victim, index, situation[index]) for victim, index in _around(battle, target, blast)]
    if (index := np.flatnonzero((guns.torrent.take(gun) >= 0) & (blast < 0))).size:
        enemy, lanes, first = (
            battle.field.forces[target.side],
            who.lanes[index],
            _cells(battle, target)[index],
        )
        cells = enemy.cell.take(lanes, axis=1)
        sight = board.sight(_cells(battle, who)[index], cells)
        hidden = battle.teams[target.side].concealed.take(lanes, axis=1) & sight.has(
            guns.hidden_by[gun[index]]
        )
        legal = (
            sight.sees_within(guns.reach[gun[index]])
            & ~hidden
            & (enemy.contacts.take(lanes, axis=1) == 0)
        )
        near = (board.sight(first, cells).gap <= guns.torrent[gun[index]]) & (cells != first)
        for victim, some in enemy.each(legal & near, lanes):
            at = index[some]
            found.append(
                (victim, at, _situation(battle, who.pick(at), gun[at], injured[at], victim))
            )
    return found


def _fire(
    battle: Battle,
    act: Activation,
    gun: Column,
    injured: Column,
    target: Who,
    situation: Column,
    event: str,
    fields: dict[str, Any],
) -> None:
    field, armoury, who = battle.field, battle.armoury, act.who
    tables = armoury.shot_table[
        gun, injured, field.forces[target.side].profile.take(target.at), situation
    ]
    damage, crits = armoury.shots.sample(tables, battle.batch.streams.uniform(event, who.lanes))
    left = field.wound(target, damage, who)
    if field.log:
        text = (
            "shoots {target}{how} with its {weapon}"
            if event == "shoot"
            else "also catches {target}{how}"
        )
        cover, obscured = (situation & IN_COVER) > 0, (situation & IS_OBSCURED) > 0
        fields = {
            **fields,
            "target": target,
            "cover": cover,
            "obscured": obscured,
            "how": _SITUATIONS[situation],
        }
        hit = armoury.guns.hit.take(gun) + injured
        field.tell(
            event,
            who,
            text + ": {damage} damage, {wounds_left} left",
            **fields,
            hit=hit,
            damage=damage,
            wounds_left=left,
        )
    _after_attack(battle, act, armoury.guns, gun, who, target, damage, crits)


def _after_attack(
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
    splash = np.where(crits > 0, weapons.splash.take(weapon), -1)
    for victim, index in _around(battle, target, splash):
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


def _overheat(battle: Battle, who: Who, weapons: Weapons, weapon: Column, hit: Column) -> None:
    """Hot: roll one die; below the current Hit, the user takes twice the result."""
    if (index := np.flatnonzero(weapons.hot.take(weapon))).size:
        roll = battle.batch.streams.dice("hot", 6, 1, who.lanes[index])[0]
        burnt = roll < hit[index]
        who, damage = who.pick(index[burnt]), 2 * roll[burnt]
        battle.field.wound(who, damage)
        battle.field.tell(
            "damage", who, "{unit} takes {damage} from {cause}", damage=damage, cause="Hot"
        )


def _assists(battle: Battle, own: Who, enemy: Who) -> Column:
    """Other friends that have this opponent, and no other enemy, in control range."""
    force = battle.field.forces[own.side]
    friends = force.cell.take(own.lanes, axis=1)
    touching = battle.field.board.sight(_cells(battle, enemy), friends).has(CONTACT)
    helping = (
        touching & (force.contacts.take(own.lanes, axis=1) == 1) & (friends != _cells(battle, own))
    )
    assists: Column = helping.sum(axis=0)
    return assists
