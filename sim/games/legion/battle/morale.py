"""Suppression, rallying and panic."""

import numpy as np

from sim.dice import Column, Die, Value
from sim.engine.battle.forces import Who, first_best
from sim.games.legion.battle.armoury import NULL_COURAGE
from sim.games.legion.battle.state import COMMANDER, Battle

INSPIRE_RANGE = 2


def roll(battle: Battle, purpose: str, who: Who, dice: Column, die: Die, *faces: str) -> Column:
    """Roll each unit's number of dice, and count those that show one of the faces."""
    most = int(dice.max(initial=0))
    if not most:
        return np.zeros(who.size, np.uint8)
    shown = battle.batch.streams.dice(purpose, die.sides, most, who.lanes, dice > 0)
    counts = np.array([False, *(face in faces for face in die.faces)])
    counted: Column = (counts.take(shown) & (np.arange(most)[:, None] < dice)).sum(axis=0)
    return counted


def suppress(battle: Battle, who: Who, tokens: Column) -> None:
    """A vehicle, or a unit with null courage, gains none. Gaining any ends a standby."""
    army = battle.armies[who.side]
    index = np.flatnonzero((tokens > 0) & (army.courage.take(who.at) != NULL_COURAGE))
    who, tokens = who.pick(index), tokens[index]
    army.gain(who, "suppression", tokens)
    army.standby.put(who.at, False)
    text = "{unit} gains {gained} suppression, and has {tokens}"
    battle.field.tell("suppression", who, text, gained=tokens, tokens=army.suppression.take(who.at))


def relieve(battle: Battle, who: Who, tokens: Value) -> Column:
    """Remove suppression, and return what is left."""
    suppression = battle.armies[who.side].suppression
    held = suppression.take(who.at)
    left: Column = held - np.minimum(removable(battle, who.side, who.at), tokens).astype(np.uint8)
    suppression.put(who.at, left)
    return left


def removable(battle: Battle, side: int, at: Column) -> Column:
    """Danger Sense keeps tokens back, but never enough to leave the unit suppressed."""
    army = battle.armies[side]
    held: Column = army.suppression.take(at)
    if battle.armoury.danger_sense.any():
        wanted = battle.armoury.danger_sense.take(battle.forces[side].profile.take(at))
        held -= np.minimum(held, np.minimum(wanted, army.courage.take(at) - 1))
    return held


def suppressed(battle: Battle, side: int, at: Column) -> Column:
    army = battle.armies[side]
    droid = battle.armoury.droid.take(battle.forces[side].profile.take(at))
    found: Column = (army.suppression.take(at) >= army.courage.take(at)) & ~droid
    return found


def panicked(battle: Battle, who: Who) -> Column:
    """A unit may borrow the courage of a commander nearby, null courage included."""
    army = battle.armies[who.side]
    tokens = army.suppression.take(who.at)
    shaken: Column = tokens >= 2 * army.courage.take(who.at)
    if (index := np.flatnonzero(shaken)).size:
        some = who.pick(index)
        near = battle.sight_of(who.side, some).gap <= battle.gap(battle.rules.courage_range)
        lends = near & (army.rank[:, some.lanes] == COMMANDER) & army.trooper[:, some.lanes]
        shaken[index] = tokens[index] >= 2 * (army.courage[:, some.lanes] * lends).max(axis=0)
    return shaken


def rally(battle: Battle, who: Who) -> None:
    """A white defense die for each token, or a red one if Indomitable."""
    tokens = battle.armies[who.side].suppression.take(who.at)
    who, tokens = who.where(tokens > 0), tokens[tokens > 0]
    red, dice = battle.armoury.indomitable.take(battle.profile(who)), battle.rules.dice
    rallied = roll(battle, "rally", who, tokens * ~red, dice.white_defense, "block", "surge")
    rallied = rallied + roll(battle, "rally", who, tokens * red, dice.red_defense, "block", "surge")
    left = relieve(battle, who, rallied)
    text = "rallies from {dice} suppression to {tokens}"
    battle.field.tell("rally", who, text, dice=tokens, tokens=left)


def inspire(battle: Battle, who: Who) -> None:
    """Remove tokens one at a time from whichever other friend nearby has the most."""
    force = battle.forces[who.side]
    strength = battle.armoury.inspire.take(battle.profile(who))
    for removed in range(int(strength.max(initial=0))):
        some = who.where(strength > removed)
        slots = np.arange(force.slots)[:, None]
        near = battle.sight_of(who.side, some).gap <= battle.gap(INSPIRE_RANGE)
        tokens = removable(battle, who.side, slots * battle.batch.size + some.lanes)
        most, friend = first_best(tokens * (near & (slots != some.slots)))
        friends = force.who(friend, some.lanes).where(most > 0)
        left = relieve(battle, friends, 1)
        text = "inspires {friend}, leaving it {tokens} suppression"
        battle.field.tell("inspire", some.where(most > 0), text, friend=friends, tokens=left)
