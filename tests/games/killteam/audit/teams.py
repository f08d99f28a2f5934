"""Operatives and weapons, read from a scenario that is a plain dict with inline units."""

import re
from collections import Counter
from dataclasses import dataclass, field

SIDES = ("attacker", "defender")
OTHER = dict(zip(SIDES, reversed(SIDES), strict=True))

PRINTED_RULE = re.compile(
    r'(?:(?P<reach>[\d.]+)" )?(?P<name>[A-Za-z ]+?)'
    r'(?: (?P<x>[\d.]+)["+]?| \((?P<exempt>\w+) only\))?'
)


class Weapon:
    def __init__(self, written):
        self.name, self.type, self.attacks = written["name"], written["type"], written["attacks"]
        self.hit = int(str(written["hit"]).rstrip("+"))
        self.normal, self.crit = map(int, written["damage"].split("/"))
        self.rules = {}  # name: x, or True
        self.splash = None  # the distance that leads Devastating
        self.exempt_move = None  # from Heavy
        for rule in map(PRINTED_RULE.fullmatch, written.get("rules", [])):
            self.rules[rule["name"]] = float(rule["x"]) if rule["x"] else True
            if rule["reach"]:
                self.splash = float(rule["reach"])
            if rule["exempt"]:
                self.exempt_move = rule["exempt"].lower()

    def __contains__(self, rule):
        return rule in self.rules

    def x(self, rule):
        return self.rules.get(rule, 0)


@dataclass(eq=False)
class Operative:
    side: str
    name: str
    profile: dict
    wounds: int
    weapons: list
    at: tuple = ()
    order: str = "conceal"
    ready: bool = False
    counteracted: bool = False
    stunned_now: bool = False  # through the activation in progress
    stunned_next: bool = False  # through its next one
    uses: Counter = field(default_factory=Counter)

    @property
    def apl(self):
        return self.profile["apl"] - (self.stunned_now or self.stunned_next)

    @property
    def injured(self):
        return self.wounds < self.profile["wounds"] / 2

    def usable(self, kind):
        """Its weapons of this type by name. `weapon` rules out the others of its own type."""
        fitting = {weapon.name: weapon for weapon in self.weapons if weapon.type == kind}
        named = self.profile.get("weapon")
        return {named: fitting[named]} if named in fitting else fitting

    def has_used_up(self, weapon):
        return "Limited" in weapon and self.uses[weapon.name] >= weapon.x("Limited")


def muster(scenario):
    for side in SIDES:
        for unit in scenario[side]["units"]:
            count, weapons = unit.get("count", 1), list(map(Weapon, unit["weapons"]))
            for copy in range(1, count + 1):
                name = f"{unit['name']} {copy}" if count > 1 else unit["name"]
                yield Operative(side, name, unit, unit["wounds"], weapons)
