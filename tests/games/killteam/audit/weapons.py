"""What shooting and fighting share: choosing a weapon, the damage it can do, Stun and Hot."""

from collections import Counter
from functools import cache
from itertools import product

from tests.games.killteam.audit.moves import MOVES


def use(battle, user, kind, name):
    usable = user.usable(kind)
    battle.insist(name in usable, "use a weapon of the right type that the operative may use")
    weapon = usable[name]
    battle.require(not user.has_used_up(weapon), "Limited")
    user.uses[name] += 1
    battle.note("Limited used up", user.has_used_up(weapon))
    for rule in weapon.rules:
        battle.note(f"{kind} {rule}")
    return weapon


def check_heavy(battle, turn):
    moves = set(turn.actions).intersection(MOVES)
    for weapon in turn.weapons:
        if "Heavy" in weapon:
            battle.require(moves <= {weapon.exempt_move}, "Heavy")
            battle.note(f"Heavy with its exempt {weapon.exempt_move}", bool(moves))


@cache
def outcomes(dice, normal, crit, devastating):
    """Each way for the dice to fall and be stopped: damage, crits, normals, successes stopped."""
    return [
        (crits * devastating + hard * crit + soft * normal, crits, normals, stopped)
        for crits in range(dice + 1)
        for normals in range(dice + 1 - crits)
        for hard, soft in product(range(crits + 1), range(normals + 1))
        for stopped in [crits - hard + normals - soft]
    ]


def outcomes_of(weapon, discarded=0):
    dice = max(weapon.attacks - discarded, 0)
    return outcomes(dice, weapon.normal, weapon.crit, weapon.x("Devastating"))


class Effects:
    """The events that follow one shot or fight: who is stunned, splashed and burnt."""

    def __init__(self, battle):
        self.stunned, self.splashed, self.burnt = set(), Counter(), Counter()
        while battle.comes("stunned", "damage"):
            event = battle.take("stunned", "damage")
            victim = battle.subject(event)
            if event["event"] == "stunned":
                self.stunned.add(victim)
            else:
                hurt = self.burnt if event["cause"] == "Hot" else self.splashed
                hurt[victim] += event["damage"]

    def apply(self):
        for victim in self.stunned:
            victim.stunned_next = True
        for victim, damage in (self.splashed + self.burnt).items():
            victim.wounds -= damage


def check_crits(battle, effects, attacks):
    """`attacks` has, for each target, the weapon and the crits that its damage allows."""
    stunnable = {target for target, (weapon, _) in attacks.items() if "Stun" in weapon}
    battle.require(effects.stunned <= stunnable, "only Stun stuns, and only its target")
    splashes = []
    for target, (weapon, crits) in attacks.items():
        if crits and target in stunnable:
            crits = {count for count in crits if bool(count) == (target in effects.stunned)}
            battle.require(crits, "Stun follows a retained crit")
        in_reach = [] if weapon.splash is None else battle.around(target, weapon.splash)
        each = weapon.x("Devastating")
        splashes.append([Counter(dict.fromkeys(in_reach, n * each)) for n in crits or [0]])
        battle.note(f"{weapon.type} Devastating splashes", bool(in_reach and effects.splashed))
    due = (sum(both, Counter()) for both in product(*splashes))
    battle.require(effects.splashed in due, "Devastating reaches exactly those around the target")


def check_heat(battle, burnt, hits):
    """`hits` has the Hit of each operative that used a Hot weapon in the action."""
    for user, damage in burnt.items():
        battle.require(damage in range(2, 2 * min(hits.get(user, 0), 7), 2), "Hot")
    for user, hit in hits.items():
        battle.note("Hot rolls")
        battle.note("Hot burns", user in burnt)
        battle.note("Hot burns expected", min(max(hit - 1, 0), 6) / 6)
