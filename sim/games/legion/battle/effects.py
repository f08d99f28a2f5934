"""What cards do: card actions, and effects at the start and end of phases and activations."""

from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine.battle.forces import Who
from sim.games.legion.battle.armoury import NULL_COURAGE
from sim.games.legion.battle.morale import relieve, suppress
from sim.games.legion.battle.state import Battle


def resolve(battle: Battle, who: Who, numbers: Column, event: str, **fields: Any) -> None:
    """Give each unit the effect of that number."""
    army, tables = battle.armies[who.side], battle.abilities[who.side]
    for kind, gained in tables.gain.items():
        if kind != "suppression":
            army.gain(who, kind, gained[numbers])
    relieve(battle, who, tables.remove_suppression[numbers])
    fearless = who.where(tables.null_courage[numbers])
    army.courage.put(fearless.at, NULL_COURAGE)
    army.suppression.put(fearless.at, 0)
    text = "{unit} uses {name}"
    battle.field.tell(
        event, who, text, name=tables.name[numbers], tokens=army.suppression.take(who.at), **fields
    )
    suppress(battle, who, tables.gain["suppression"][numbers])


def trigger(battle: Battle, who: Who, timing: str) -> None:
    tables = battle.abilities[who.side]
    if not tables.exist(timing):
        return
    cards = battle.armies[who.side].card.take(who.at)
    for _, numbers in tables.held(timing, battle.profile(who), cards):
        if (index := np.flatnonzero(numbers)).size:
            resolve(battle, who.pick(index), numbers[index], "effect", when=timing)


def trigger_everyone(battle: Battle, timing: str) -> None:
    for force, tables in zip(battle.forces, battle.abilities, strict=True):
        if tables.exist(timing):
            for who, _ in force.each((force.wounds > 0) & battle.playing, battle.batch.lanes):
                trigger(battle, who, timing)
