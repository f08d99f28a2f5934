"""Checks a Legion battle's log against the rules. It imports nothing from sim.

It reads the scenario's plain mappings, keeps its own account of the game, and walks the log in
the order that the rules give, so a missing event is caught as surely as an illegal one.
"""

from collections import Counter, deque
from math import dist

from tests.games.legion.action_audit import ActionAudit
from tests.games.legion.ledger import Side, require
from tests.games.legion.table import SLACK, Table

ROLES = ("attacker", "defender")


def audit(scenario, events):
    """Raises `Violation`, or returns a count of what the log showed."""
    return Audit(scenario, events).game()


class Audit(ActionAudit):
    def __init__(self, scenario, events):
        self.classic = scenario["rules"]["edition"] == "classic"
        self.mission = scenario["situation"]["mission"]
        self.sides = {role: Side(role, scenario[role]) for role in ROLES}
        self.events, self.seen = deque(events), Counter(event["event"] for event in events)
        self.table = Table(self.expect("board"))
        self.cards_used = set()

    def peek(self):
        return self.events[0]

    def take(self, kind=None):
        return self.events.popleft() if kind in (None, self.peek()["event"]) else None

    def expect(self, kind, unit=None):
        event = self.take()
        require(event["event"] == kind, f"expected {kind}, not {event['event']}")
        require(unit is None or self.unit(event) is unit, f"{kind} for the wrong unit")
        return event

    def unit(self, event):
        return self.sides[event["side"]].units[event["unit"]]

    def enemy(self, role):
        return self.sides[ROLES[1 - ROLES.index(role)]]

    @property
    def living(self):
        return [unit for side in self.sides.values() for unit in side.living]

    @property
    def over(self):
        return not all(side.living for side in self.sides.values())

    def game(self):
        for unit in self.living:
            unit.at = self.expect("deploy", unit)["at"]
        last = 6 if self.classic else 5
        for round_ in range(1, last + 1):
            self.promote()
            require(self.peek()["round"] == round_, "rounds are in order")
            first = self.command_phase()
            self.activation_phase(first)
            if self.over:
                break
            self.score(round_, last)
            if (
                not self.classic
                and abs(self.sides["attacker"].vp - self.sides["defender"].vp) >= 12
            ):
                break
            self.remove_tokens()
        if self.mission == "kill":
            self.expect("score")
        require(self.expect("end")["winner"] == self.winner(), "wrong winner")
        return self.seen

    def promote(self):
        for role, side in self.sides.items():
            if not side.commanders and any(unit.trooper for unit in side.living):
                unit = self.unit(self.expect("promote"))
                require(unit.side == role and unit.trooper and unit.wounds, "promote a trooper")
                unit.rank = "commander"

    def command_phase(self):
        pips = {role: self.command(side) for role, side in self.sides.items()}
        first = self.expect("priority")["side"]
        require(pips[first] == min(pips.values()), "fewer pips takes priority")
        for role, side in self.sides.items():
            fewer = len(self.enemy(role).living) - len(side.living)
            side.passes, side.just_passed = 1 if self.classic else fewer - 1, False
        return first

    def command(self, side):
        for unit in side.living:
            unit.order, unit.command = "pool", None
            unit.exhausted &= {card["name"] for card in unit.card.get("actions", [])}
        card = self.orders(side) if side.commanders else {"pips": 9}
        side.pool = Counter(unit.rank for unit in side.living if unit.order == "pool")
        return card["pips"]

    def orders(self, side):
        event = self.expect("command")
        commander = self.unit(event)
        require(commander in side.commanders, "a commander plays the card")
        card = next((card for card in side.hand if card["name"] == event["card"]), None)
        require(card, "the card is not in the hand")
        if card["pips"] < 4:
            side.hand.remove(card)
        issued = Counter()
        while order := self.take("order"):
            unit = self.unit(order)
            require(unit in side.living and unit.order == "pool", "one order for each unit")
            near = self.table.within(commander.at, unit.at, 3)
            require(near or not self.classic, "out of order range")
            unit.order, unit.command = order["token"], card
            issued[order["token"]] += 1
        require(issued["face_up"] <= card["orders"], "too many orders")
        require(issued["on_card"] == card.get("holds_order", False), "a token on the card")
        return card

    def activation_phase(self, role):
        for unit in self.living:
            self.effects(unit, "phase_start")
        while not self.over and any(side.orders_left() for side in self.sides.values()):
            self.turn(role)
            role = ROLES[1 - ROLES.index(role)]
        if not self.over:
            self.expect("phase_end")
            for unit in self.living:
                self.effects(unit, "phase_end")

    def turn(self, role):
        side, misfits = self.sides[role], 0
        if not side.orders_left():
            return
        require(self.peek().get("side") == role, "sides alternate")
        while (
            self.peek().get("side") == role
            and side.pool.total()
            and (misfit := self.take("discard"))
        ):
            waiting = [u for u in side.living if u.order == "pool" and u.rank == misfit["rank"]]
            require(side.pool[misfit["rank"]] and not waiting, "discarded a token that fits")
            side.pool[misfit["rank"]] -= 1
            misfits += 1
        if not side.orders_left():
            return
        event = self.take()
        require(event.get("side") == role, "sides alternate")
        if event["event"] == "pass":
            self.pass_turn(role, event, misfits)
        else:
            require(event["event"] == "activate", "a turn is an activation or a pass")
            redraws = self.classic and misfits and side.pool.total()
            require(event["token"] == "pool" or not redraws, "after a misfit, draw again")
            self.activate(side, event)
        side.just_passed = event["event"] == "pass"

    def pass_turn(self, role, event, misfits):
        side = self.sides[role]
        require("pass" not in side.forbid, "forbidden")
        require(not side.just_passed, "never pass two turns running")
        if event.get("free"):
            require(misfits and not self.classic, "a free pass needs a token that fits no unit")
            self.seen["free pass"] += 1
            return
        require(side.passes > 0, "no pass is left")
        fewer = side.orders_left() < self.enemy(role).orders_left()
        require(fewer or not self.classic, "passing needs fewer orders")
        side.passes -= 1

    def activate(self, side, event):
        unit = self.unit(event)
        require(unit.wounds and unit.order == event["token"], "the unit has no such order")
        if unit.order == "pool":
            require(side.pool[unit.rank], "no token of that rank")
            side.pool[unit.rank] -= 1
        self.seen[unit.order] += 1
        unit.order, self.cards_used = None, set()
        self.activation(unit)

    def score(self, round_, last):
        points = {2: 1, 4: 1, last: 2}.get(round_, 0) if self.classic else round_ > 1
        if self.mission != "secure" or not points:
            return
        for marker in self.table.objectives:
            ours, theirs = (
                sum(self.contests(u, marker) for u in s.living) for s in self.sides.values()
            )
            if ours != theirs:
                self.sides[ROLES[theirs > ours]].vp += points
        expected = [side.vp for side in self.sides.values()]
        require(self.expect("score")["vp"] == expected, "wrong victory points")

    def contests(self, unit, marker):
        near = dist(unit.at, marker) - self.table.base / 2 <= (6 if self.classic else 3) + SLACK
        counts = (unit.trooper or not self.classic) and not self.panicked(unit)
        return near and counts and self.table.sees(unit.at, marker)

    def remove_tokens(self):
        for unit in self.living:
            unit.fearless = unit.standby = False
            kept = {kind: unit.tokens[kind] for kind in ("shield", "ion")}
            unit.tokens = Counter(kept, suppression=unit.after_removing(1))

    def winner(self):
        def merit(side):
            points = sum(unit.card["points"] for unit in side.units.values())
            lost = points - sum(unit.card["points"] for unit in side.living)
            tie_break = -lost / points if self.mission == "kill" else -lost
            return bool(side.living), side.vp, round(tie_break, 9)

        ours, theirs = map(merit, self.sides.values())
        return None if ours == theirs else ROLES[theirs > ours]
