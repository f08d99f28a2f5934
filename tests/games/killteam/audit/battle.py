"""The state of a battle as its log tells it, and the rules of space."""

from collections import Counter
from dataclasses import dataclass, field
from math import dist
from typing import NamedTuple

from tests.games.killteam.audit.geometry import RADIUS, crossing, gap, short_of, within
from tests.games.killteam.audit.teams import SIDES, Operative, muster

COSTS = {
    "reposition": 1,
    "dash": 1,
    "fall_back": 2,
    "charge": 1,
    "pick_up_marker": 1,
    "place_marker": 1,
    "shoot": 1,
    "fight": 1,
}
RULES = {
    "defence_dice": 3,
    "turning_points": 4,
    "dash_distance": 3,
    "charge_bonus": 2,
    "counteract_distance": 2,
    "control_range": 1,
    "no_cover_within": 2,
    "injured_move_penalty": 2,
    "minimum_move": 4,
    "tall_terrain": ["heavy"],
}
OBSCURES_BEYOND = 1


class Breach(NamedTuple):
    rule: str
    index: int
    event: dict


class UnreadableError(Exception):
    """After this breach the rest of the log cannot be followed."""


@dataclass
class Turn:
    """One activation or counteraction."""

    operative: Operative
    counteraction: bool
    ap: int
    actions: list = field(default_factory=list)
    weapons: list = field(default_factory=list)


class Battle:
    def __init__(self, scenario, log):
        self.scenario, self.log, self.index = scenario, log, -1
        self.mission = scenario["situation"]["mission"]
        self.rules = RULES | scenario.get("rules", {})
        self.costs = COSTS | self.rules.get("action_costs", {})
        self.operatives = {(each.side, each.name): each for each in muster(scenario)}
        self.table, self.terrain, self.blocking, self.tall = {}, [], [], []
        self.markers = []  # each a point, or the operative that carries it
        self.round = 0
        self.vp = [0] * len(SIDES)
        self.breaches = []
        self.checked = set()  # the rules that were put to the test
        self.seen = Counter()  # what happened, so that a sample can be shown to cover it

    def require(self, holds, rule):
        self.checked.add(rule)
        if not holds:
            self.breaches.append(Breach(rule, self.index, self.log[self.index]))

    def insist(self, holds, rule):
        self.require(holds, rule)
        if not holds:
            raise UnreadableError

    def note(self, what, happened=True):
        self.seen[what] += happened

    def comes(self, *kinds, **fields):
        """Whether the next event is of one of these kinds, with these fields."""
        return any(
            event["event"] in kinds and fields.items() <= event.items()
            for event in self.log[self.index + 1 : self.index + 2]
        )

    def take(self, *kinds):
        expected = self.comes(*kinds)
        self.index = min(self.index + 1, len(self.log) - 1)
        self.insist(expected, "events come in the order of play")
        event = self.log[self.index]
        if self.round and event["event"] != "end":
            self.require(event["round"] == self.round, "events carry their turning point")
        return event

    def find(self, side, name):
        self.insist((side, name) in self.operatives, "only operatives in play take part")
        return self.operatives[side, name]

    def subject(self, event):
        return self.find(event["side"], event["unit"])

    def team(self, side):
        return [each for each in self.operatives.values() if each.side == side]

    def others(self, operative):
        return [each for each in self.operatives.values() if each is not operative]

    def enemies(self, operative):
        return [each for each in self.operatives.values() if each.side != operative.side]

    def visible(self, a, b):
        return not any(crossing(a, b, piece) for piece in self.blocking)

    def near(self, a, b, distance):
        return within(gap(a, b), distance) and self.visible(a, b)

    def in_control_range(self, a, b):
        return self.near(a, b, self.rules["control_range"])

    def engaging(self, operative):
        """The enemies in its control range."""
        return [e for e in self.enemies(operative) if self.in_control_range(operative.at, e.at)]

    def around(self, operative, distance):
        """Everyone else that it can see at this distance or closer."""
        return [e for e in self.others(operative) if self.near(operative.at, e.at, distance)]

    def intervening(self, shooter, target):
        """Terrain between the bases: its number, and its ends' distances from the target's."""
        for number, piece in enumerate(self.terrain):
            if piece["type"] != "blocking" and (span := crossing(target.at, shooter.at, piece)):
                first = max(span[0], RADIUS)
                last = min(span[1], dist(target.at, shooter.at) - RADIUS)
                if short_of(first, last):
                    yield number, first - RADIUS, last - RADIUS

    def covering(self, shooter, target):
        if within(gap(shooter.at, target.at), self.rules["no_cover_within"]):
            return set()
        reach = self.rules["control_range"]
        return {n for n, first, _ in self.intervening(shooter, target) if within(first, reach)}

    def obscuring(self, shooter, target):
        far_end = gap(shooter.at, target.at) - OBSCURES_BEYOND
        return {
            number
            for number, first, last in self.intervening(shooter, target)
            if self.terrain[number]["type"] == "heavy"
            and short_of(max(first, OBSCURES_BEYOND), min(last, far_end))
        }
