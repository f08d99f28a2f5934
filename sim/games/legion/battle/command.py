"""The Command Phase: cards, priority, orders and the order pool."""

from collections.abc import Sequence

import numpy as np

from sim.dice import Column
from sim.engine import SIDES
from sim.engine.battle.deciding import next_unit
from sim.engine.battle.forces import first_best
from sim.games.legion.battle.abilities import ON_THE_UNIT
from sim.games.legion.battle.state import COMMANDER, CORPS, FACE_UP, ON_CARD, Battle
from sim.games.legion.cards import CommandCard

STANDING_PIPS = 4  # the card that returns to the hand
COPIES = {1: 2, 2: 2, 3: 2, STANDING_PIPS: 1}  # in a hand, by pips
GENERIC = {
    1: CommandCard(name="Ambush", pips=1, orders=1),
    2: CommandCard(name="Push", pips=2, orders=2),
    3: CommandCard(name="Assault", pips=3, orders=3),
    STANDING_PIPS: CommandCard(name="Standing Orders", pips=STANDING_PIPS, orders=1),
}
_NO_CARD = STANDING_PIPS + 1
_WHIM, _PER_PIP, _OWN_CARD = 32, 10, 16


def hand_of(own: Sequence[CommandCard]) -> tuple[CommandCard, ...]:
    """A side's own cards take the places of generic ones with the same pips."""
    return tuple(
        card
        for pips, copies in COPIES.items()
        for card in [*(c for c in own if c.pips == pips), *[GENERIC[pips]] * copies][:copies]
    )


def command_phase(battle: Battle) -> Column:
    """Returns the side with priority in each lane."""
    batch, lanes = battle.batch, np.flatnonzero(battle.playing)
    battle.field.shuffle()
    attacker, defender = (_command(battle, side) for side in (0, 1))
    toss = batch.streams.dice("priority", 2)[0] - 1
    first = np.where(attacker == defender, toss, defender < attacker)
    batch.log.add("priority", lanes, "takes priority", side=first[lanes])

    units = np.array([(force.wounds > 0).sum(axis=0) for force in battle.forces])
    for army, fewer in zip(battle.armies, units[::-1] - units, strict=True):
        army.passes[:] = 1 if battle.rules.classic else fewer - 1
        army.just_passed[:] = False
    return first


def promote(battle: Battle) -> None:
    """A side without a commander promotes its bravest trooper unit."""
    for force, army in zip(battle.forces, battle.armies, strict=True):
        alive = force.wounds > 0
        lanes = np.flatnonzero(battle.playing & ~(alive & (army.rank == COMMANDER)).any(axis=0))
        courage, slots = first_best((army.courage * (alive & army.trooper))[:, lanes])
        who = force.who(slots, lanes).where(courage > 0)
        army.rank.put(who.at, COMMANDER)
        battle.field.tell("promote", who, "{unit} is promoted to commander")


def _command(battle: Battle, side: int) -> Column:
    """Play a card, issue its orders and fill the pool. Returns the card's pips."""
    force, army, hand = battle.forces[side], battle.armies[side], battle.terms.hands[side]
    alive = (force.wounds > 0) & battle.playing
    army.order[:] = (army.rank + 1) * alive
    army.card[:] = 0
    army.exhausted &= ON_THE_UNIT
    led, slots = first_best((alive & (army.rank == COMMANDER)).view(np.uint8))
    commander = force.who(slots, battle.batch.lanes).where(led)
    lanes = commander.lanes

    card = _choose_card(battle, side)[lanes]
    names, pips, orders, holds = (
        np.array([getattr(one, field) for one in hand], object if field == "name" else int)[card]
        for field in ("name", "pips", "orders", "holds_order")
    )
    army.played[card, lanes] = pips != STANDING_PIPS
    text = "{unit} plays {card}: pips {pips}, orders {orders}"
    battle.field.tell("command", commander, text, card=names, pips=pips, orders=orders)

    waiting = commander.where(holds)
    army.order.put(waiting.at, ON_CARD)
    army.card.put(waiting.at, card[holds > 0] + 1)
    battle.field.tell("order", waiting, "the token of {unit} waits on the card", token="on_card")

    able = alive & (army.order < FACE_UP)
    if (limit := battle.rules.orders_within) is not None:
        able[:, lanes] &= battle.sight_of(side, commander).gap <= battle.gap(limit)
    # Ordering the other ranks leaves a pool of corps, from which any draw will do.
    urgency = (army.rank != CORPS) * np.uint8(2) + (force.contacts > 0)
    for issued in range(int(orders.max(initial=0))):
        index = np.flatnonzero((orders > issued) & able[:, lanes].any(axis=0))
        who = next_unit(
            battle.field, side, battle.terms.policies[side], able, urgency, lanes[index]
        )
        able.put(who.at, False)
        army.order.put(who.at, FACE_UP)
        army.card.put(who.at, card[index] + 1)
        battle.field.tell("order", who, "{unit} gets an order", token="face_up")

    for rank, tokens in enumerate(army.pool):
        (army.order == rank + 1).sum(axis=0, dtype=np.uint8, out=tokens)
    shown = np.full(battle.batch.size, _NO_CARD)
    shown[lanes] = pips
    return shown


def _choose_card(battle: Battle, side: int) -> Column:
    """Partly by chance, as the choice is secret: slow cards first, and fast once armies meet."""
    hand, opening = battle.terms.hands[side], battle.batch.round == 1
    appeal = battle.batch.streams.dice(f"{SIDES[side]}'s command card", _WHIM, len(hand))
    if battle.terms.policies[side].urgent_first:
        for row, card in zip(appeal, hand, strict=True):
            row += _PER_PIP * (card.pips if opening else STANDING_PIPS - card.pips)
            row += _OWN_CARD * (card != GENERIC[card.pips] and not opening)
    return first_best(appeal * ~battle.armies[side].played)[1]
