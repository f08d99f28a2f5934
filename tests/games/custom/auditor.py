"""Checks a battle's log against the rules on the game's page. It imports nothing from `sim`."""

from collections import Counter
from itertools import pairwise
from math import ceil, dist

SLACK = 1e-6
ENEMY = {"attacker": "defender", "defender": "attacker"}
MOVES = ("move", "fall_back", "charge")


def crosses(start, end, piece):
    """Whether a line passes through the inside of a rectangle."""
    first, last = 0.0, 1.0
    for axis, (corner, size) in enumerate((("x", "width"), ("y", "height"))):
        low, high = piece[corner] + SLACK, piece[corner] + piece[size] - SLACK
        run = end[axis] - start[axis]
        if not run and not low < start[axis] < high:
            return False
        if run:
            near, far = sorted(((low - start[axis]) / run, (high - start[axis]) / run))
            first, last = max(first, near), min(last, far)
    return first < last


class Auditor:
    """`cards` maps a unit's name, without its number, to its card as the scenario wrote it."""

    def __init__(self, cards, rules, mission, forbidden=()):
        self.cards, self.rules, self.mission, self.forbidden = cards, rules, mission, forbidden
        self.at, self.health, self.full = {}, {}, Counter()
        self.vp, self.seen = [0, 0], Counter()
        self.round, self.pinned, self.active = None, set(), None

    def audit(self, events):
        for event in events:
            if event.get("round", self.round) != self.round:
                self.begin_round(event["round"])
            self.seen[event["event"]] += 1
            self.unit = event.get("side"), event.get("unit")
            getattr(self, "movement" if event["event"] in MOVES else event["event"])(event)
        return self.seen

    def card(self, unit):
        return self.cards[unit[1].rstrip("0123456789 ")]

    def models(self, unit):
        return ceil(self.health[unit] / self.card(unit)["wounds"])

    def clear(self, start, end, kinds=("blocking",)):
        return not any(crosses(start, end, p) for p in self.terrain if p["type"] in kinds)

    def touching(self, unit):
        near = [
            u for u in self.at if u[0] != unit[0] and dist(self.at[u], self.at[unit]) <= 2 + SLACK
        ]
        return [other for other in near if self.clear(self.at[other], self.at[unit])]

    def begin_round(self, number):
        if self.round:
            self.everyone_has_acted()
        self.round, self.last = number, None
        self.ready, self.pinned = set(self.at) - self.pinned, set()
        self.began = dict(self.health)

    def everyone_has_acted(self):
        assert not self.ready & set(self.at)

    def board(self, event):
        self.terrain, self.objectives = event["terrain"], event["objectives"]

    def deploy(self, event):
        card = self.card(self.unit)
        assert event["wounds"] == card["wounds"] * card.get("models", 1)
        self.at[self.unit], self.health[self.unit] = event["at"], event["wounds"]
        self.full[event["side"]] += event["wounds"]

    def initiative(self, event):
        self.first = event["side"]

    def activate(self, event):
        side, waiting = event["side"], {unit[0] for unit in self.ready & set(self.at)}
        if self.rules["turns"] == "alternate" and len(waiting) == 2:
            assert side == (ENEMY[self.last] if self.last else self.first)
        if self.rules["turns"] == "whole_side":
            assert side == self.first or self.first not in waiting
        self.ready.remove(self.unit)
        assert self.unit in self.at
        self.active, self.last, self.done, self.spent = self.unit, side, [], 0

    def act(self, event):
        action, rules = event["event"], self.rules
        assert self.unit == self.active
        assert self.health[self.unit] > 0
        assert (event["side"], action) not in self.forbidden
        assert "fall_back" not in self.done
        free = rules.get("free_fight_after_charge") and self.done[-1:] == ["charge"]
        assert event["cost"] == (0 if free and action == "fight" else 1)
        self.done.append(action)
        self.spent += event["cost"]
        assert self.spent <= rules["actions"]
        moves = sum(done in MOVES for done in self.done)
        assert moves <= rules.get("moves_per_activation", 2)
        assert len(self.done) - moves <= rules.get("attacks_per_activation", 1)

    def movement(self, event):
        action, unit = event["event"], self.unit
        assert "charge" not in self.done
        self.act(event)
        assert bool(self.touching(unit)) == (action == "fall_back")
        assert event["from"] == self.at[unit]
        legs = list(pairwise([event["from"], *event["via"], event["to"]]))
        allowed = self.card(unit).get("move", 6) + 2 * (action == "charge")
        assert sum(dist(*leg) for leg in legs) <= allowed + SLACK
        assert all(self.clear(*leg, ("blocking", "heavy")) for leg in legs)
        assert event["to"] not in self.at.values()
        self.at[unit] = event["to"]
        assert bool(self.touching(unit)) == (action == "charge")

    def attack(self, event, kind):
        target = ENEMY[event["side"]], event["target"]
        weapons = self.card(self.unit)["weapons"]
        (weapon,) = [w for w in weapons if (w["name"], w["type"]) == (event["weapon"], kind)]
        assert self.health[target] > 0
        self.health[target] = max(self.health[target] - event["damage"], 0)
        assert event["wounds_left"] == self.health[target]
        return target, weapon

    def shoot(self, event):
        self.act(event)
        target, weapon = self.attack(event, "ranged")
        line = self.at[self.unit], self.at[target]
        assert not self.touching(self.unit)
        assert not self.touching(target)
        assert dist(*line) - 1 <= weapon["range"] + SLACK
        assert self.clear(*line)

    def fight(self, event):
        self.act(event)
        assert self.attack(event, "melee")[0] in self.touching(self.unit)

    def fight_back(self, event):
        assert self.rules.get("fight_back")
        assert self.done[-1] == "fight"
        assert self.health[self.unit] > 0
        assert self.attack(event, "melee")[0] == self.active

    def damage(self, event):
        self.health[self.unit] = max(self.health[self.unit] - event["damage"], 0)
        assert event["wounds_left"] == self.health[self.unit]

    def morale(self, event):
        self.everyone_has_acted()
        unit, failure = self.unit, self.rules["morale"]["failure"]
        assert 0 < self.health[unit] < self.began[unit]
        self.began[unit] = 0  # one test a round
        if event["passed"]:
            return
        self.seen[failure] += 1
        if failure == "pinned":
            self.pinned.add(unit)
        else:
            staying = 0 if failure == "routs" else self.models(unit) - 1
            self.health[unit] = staying * self.card(unit)["wounds"]
        assert event["wounds_left"] == self.health[unit]

    def removed(self, event):
        assert self.health[self.unit] == 0
        del self.at[self.unit]

    def holding(self, side, point):
        near = [u for u, at in self.at.items() if u[0] == side and dist(at, point) <= 3.5 + SLACK]
        return sum(self.models(unit) for unit in near if self.clear(self.at[unit], point))

    def score(self, event):
        for position, (side, enemy) in enumerate(ENEMY.items()):
            if self.mission == "secure":
                assert self.round > 1
                held = [self.holding(side, o) > self.holding(enemy, o) for o in self.objectives]
                self.vp[position] += sum(held)
            else:
                left = sum(health for unit, health in self.health.items() if unit[0] == enemy)
                self.vp[position] = 100 * (self.full[enemy] - left) // self.full[enemy]
        assert event["vp"] == self.vp

    def end(self, event):
        self.everyone_has_acted()
        assert self.round == self.rules["rounds"]
        assert set(self.at) == {unit for unit, health in self.health.items() if health}
        lead = self.vp[0] - self.vp[1]
        assert event["winner"] == ("attacker" if lead > 0 else "defender" if lead < 0 else None)
