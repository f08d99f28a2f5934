"""Small scenarios that the gate's tests share."""

from pathlib import Path

FIGHT = """\
game: killteam
mode: fight
attacker:
  name: Reaver
  wounds: 9
  weapons: [{name: Axe, type: melee, attacks: 4, hit: 3+, damage: 4/5}]
defender:
  name: Warden
  wounds: 9
  weapons: [{name: Maul, type: melee, attacks: 4, hit: 3+, damage: 4/5}]
"""

SHOT = """\
game: killteam
mode: shoot
attacker:
  name: Scout
  weapons: [{name: Carbine, type: ranged, attacks: 4, hit: 3+, damage: 3/4, rules: []}]
defender: {name: Bunker, save: 4+, wounds: 99}
"""

SWEEP = "sweep:\n  defender.wounds: [8, 9, 10]\n"

ENTRANTS = """\
game: killteam
mode: fight
entrants:
  Reaver: {wounds: 9, weapons: [{type: melee, attacks: 4, hit: 3+, damage: 4/5}]}
  Brute: {wounds: 12, weapons: [{type: melee, attacks: 3, hit: 4+, damage: 5/6}]}
"""

# A game of one d100, whose odds a scenario states in points.
TOSS_PLUGIN = """\
import sim
from sim.dice import d
from sim.engine import Exchange, Game, Model, Unit, Whole

class Odds(Model):
    wins: Whole
    losses: Whole

class Toss(Exchange):
    name, side, situation = "toss", Model, Odds

    def play(self, t, setup):
        odds = setup.situation
        t.roll("die", d(100), 1, won=lambda f: f <= odds.wins, lost=lambda f: f > 100 - odds.losses)
        t.win, t.loss = t.won > 0, t.lost > 0

sim.register(Game("toss", Unit, [Toss()]))
"""


def toss(wins, losses):
    odds = f"situation: {{wins: {wins}, losses: {losses}}}"
    return f"game: toss\nattacker: {{}}\ndefender: {{}}\n{odds}\n"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def edit(name, old, new):
    text = Path(name).read_text(encoding="utf-8")
    assert old in text
    write(name, text.replace(old, new, 1))


def statuses(check):
    return {row["name"]: row["status"] for row in check.to_dict()["baselines"]}


def worst(check):
    return check.to_dict()["baselines"][0]
