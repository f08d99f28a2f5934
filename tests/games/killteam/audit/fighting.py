"""The Fight action."""

from tests.games.killteam.audit.teams import OTHER, Weapon
from tests.games.killteam.audit.weapons import Effects, check_crits, check_heat, outcomes_of, use

BARE_HANDS = Weapon(
    {"name": "bare hands", "type": "melee", "attacks": 0, "hit": 6, "damage": "0/0"}
)


def fight(battle, turn, event):
    fighter = turn.operative
    target = battle.find(OTHER[fighter.side], event["target"])
    battle.require(target in battle.engaging(fighter), "Fight an enemy in control range")
    opponent = {fighter: target, target: fighter}
    weapons = {
        fighter: use(battle, fighter, "melee", event["weapon"]),
        target: retaliate(battle, target, event["target_weapon"]),
    }
    turn.weapons.append(weapons[fighter])
    hits = {fighter: event["hit"], target: event["target_hit"]}
    dealt = {fighter: event["damage"], target: event["damage_taken"]}
    for user, weapon in weapons.items():
        if weapon.attacks:
            check_hit(battle, user, weapon, opponent[user], hits[user])
    attacks = {
        opponent[user]: (weapon, wound(battle, weapon, opponent[user], dealt[user]))
        for user, weapon in weapons.items()
    }
    battle.require(
        max(fighter.wounds, target.wounds) > 0 or all("Devastating" in w for w in weapons.values()),
        "a fight stops at the first casualty",
    )
    effects = Effects(battle)
    battle.note(
        "stunned in its own activation", fighter in effects.stunned and not turn.counteraction
    )
    check_crits(battle, effects, attacks)
    check_heat(
        battle, effects.burnt, {user: hits[user] for user in weapons if "Hot" in weapons[user]}
    )
    effects.apply()


def retaliate(battle, target, name):
    if name != BARE_HANDS.name:
        return use(battle, target, "melee", name)
    unarmed = all(map(target.has_used_up, target.usable("melee").values()))
    battle.require(unarmed, "an operative with a melee weapon fights back")
    battle.note("unarmed target")
    return BARE_HANDS


def check_hit(battle, user, weapon, opponent, logged):
    assists = sum(
        friend is not user and battle.engaging(friend) == [opponent]
        for friend in battle.team(user.side)
    )
    battle.require(needs(logged) == needs(weapon.hit + user.injured - assists), "a fight's Hit")
    battle.note("assist", assists > 0)
    battle.note("injured fighter", user.injured)


def needs(hit):
    """A 1 always fails and a 6 always succeeds."""
    return min(max(hit, 2), 6)


def wound(battle, weapon, victim, lost):
    """Returns the numbers of retained crits with which the weapon could have done this."""
    crits = {
        crits for damage, crits, *_ in outcomes_of(weapon) if min(damage, victim.wounds) == lost
    }
    battle.require(crits, "the dice can do a fight's damage")
    victim.wounds -= lost
    return crits
