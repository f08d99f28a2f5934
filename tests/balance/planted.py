"""Small games whose answers are known by construction, registered as a user's would be."""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

import sim
from sim.dice import Die
from sim.engine import (
    Exchange,
    Game,
    Keyword,
    KeywordOf,
    Model,
    Number,
    OneOf,
    Outcome,
    Printed,
    Scheduled,
    Unit,
    Whole,
    a_force,
)
from sim.engine.fields import LowerIsBetter

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}
D100 = Die(range(1, 101))


class Fighter(Unit):
    power: Annotated[Whole, Field(ge=0, le=1000)] = 10
    fumble: Annotated[Whole, Field(ge=0, le=9), LowerIsBetter] = 1
    bulk: Annotated[Whole, Field(ge=0)] = 1  # looks like a virtue, and is planted as a vice
    charm: Annotated[Number, Field(ge=0)] = 0
    throw: Annotated[str, OneOf("none", *BEATS)] = "none"
    keywords: tuple[Annotated[Printed, KeywordOf("planted")], ...] = ()

    @property
    def strength(self):
        names = [keyword.name for keyword in self.keywords]
        gear = 7 * ("Sharp" in names) - 4 * ("Rusty" in names)
        return self.power + gear - 3 * (self.fumble - 1) - 2 * (self.bulk - 1)


class Side(Model):
    units: Annotated[tuple[Fighter, ...], AfterValidator(a_force)]
    policy: Annotated[str, OneOf("bold", "contrary")] = "bold"
    forbid: tuple[Annotated[str, OneOf("shout", "trip")], ...] = ()

    @property
    def strength(self):
        total = sum((unit.strength + unit.charm) * unit.count for unit in self.units)
        return total * (0.5 if "shout" in self.forbid else 1) * (2 if "trip" in self.forbid else 1)


class Ground(Model):
    edge: Whole = 0  # the attacker's
    bonus: Whole = 1  # multiplies the lead in strength


class Duel(Exchange):
    """Wins, in a hundred: 50 + edge + the lead in strength, and 30 for the better throw."""

    name = "duel"
    side = Side
    situation = Ground
    single = True

    def play(self, t, setup):
        one, other = setup.attacker.units[0], setup.defender.units[0]
        throws = (BEATS.get(one.throw) == other.throw) - (BEATS.get(other.throw) == one.throw)
        lead = (one.strength - other.strength) * setup.situation.bonus
        chance = 50 + setup.situation.edge + lead + 30 * throws
        t.roll("duel", D100, wins=lambda face: face <= chance)
        t.win, t.loss = t.wins > 0, t.wins == 0


class Brawl(Scheduled):
    """The odds are the cube of the ratio of strengths, turned over if the attacker is contrary."""

    name = "brawl"
    side = Side
    situation = Ground  # which it ignores
    actions = ("shout", "trip")
    policies = ("bold", "contrary")

    def shape(self, setup):
        return "any"

    def play(self, batch, setups):
        odds = np.array([chance(setup.attacker, setup.defender) for setup in setups])
        win = batch.streams.uniform("brawl") < odds[batch.case]
        return Outcome({"win": win, "loss": ~win})


def chance(attacker, defender):
    own, other = attacker.strength**3, defender.strength**3
    return (other if attacker.policy == "contrary" else own) / (own + other)


KEYWORDS = (Keyword("Sharp"), Keyword("Rusty", drawback=True), Keyword("Shiny"))
sim.register(Game("planted", Fighter, (Duel(), Brawl()), keywords=KEYWORDS))


def duel(attacker=None, defender=None, **more):
    sides = {"attacker": attacker or {"name": "Red"}, "defender": defender or {"name": "Blue"}}
    return sim.load({"game": "planted", "mode": "duel", **sides, **more})


def brawl(own=10, other=10, **more):
    sides = {
        "attacker": {"units": [{"name": "Red", "power": own, "count": 2, "points": 5}]},
        "defender": {"units": [{"name": "Blue", "power": other, "count": 2, "points": 6}]},
    }
    return sim.load({"game": "planted", "mode": "brawl", **sides, **more})


def roster(mode, units, **more):
    cards = [{"name": name, **fields} for name, fields in units.items()]
    return sim.load({"game": "planted", "mode": mode, "roster": cards, **more})
