"""Choosing among legal actions. `gains` and `legal` have a line for each helpful action."""

from typing import NamedTuple

import numpy as np

from sim.dice import Column, Trials, Value
from sim.dice.merging import distinct_rows
from sim.games.swerve.actions import Seat

PASS = -1
_HANDS_AT_ONCE = 512  # bounds the memory of a plan


def all_in(gains: Column, legal: Column) -> Column:
    """The largest gain, even when winning."""
    return np.where(legal.any(axis=0), (gains * legal).argmax(axis=0), PASS)


def thrifty(gains: Column, legal: Column, needed: Column) -> Column:
    """Pass if winning. Else the smallest gain that wins, or failing that the largest."""
    enough = legal & (gains >= needed)
    smallest = np.where(enough, gains, gains.max() + 1).argmin(axis=0)
    chosen = np.where(enough.any(axis=0), smallest, all_in(gains, legal))
    return np.where(needed > 0, chosen, PASS)


class _Use(NamedTuple):
    """One copy of a card, or one use of a repeatable ability."""

    options: list[int]  # the positions of the actions that it could be spent on
    held: Column  # in which hands


def best_plan(t: Trials, seat: Seat) -> Column:
    """How often to take each action, as (actions, rows), for the greatest total gain.

    This is a knapsack over power and the tactic limit, solved once for each distinct hand.
    """
    stocks = {action.stock: t[action.stock] for action in seat.actions}
    examples, hand = distinct_rows(stocks.values(), len(t))
    plans = []
    for start in range(0, len(examples), _HANDS_AT_ONCE):
        rows = examples[start : start + _HANDS_AT_ONCE]
        uses = _uses(seat, {stock: column[rows] for stock, column in stocks.items()})
        plans.append(_knapsack(seat, uses, len(rows)))
    plan: Column = np.concatenate(plans, axis=1)[:, hand]
    return plan


def _uses(seat: Seat, stocks: dict[str, Column]) -> list[_Use]:
    uses, always = [], np.array([True])
    options: dict[str, list[int]] = {}
    for position, action in enumerate(seat.actions):
        if action.repeatable:
            uses += [_Use([position], always)] * (seat.side.power // action.cost)
        else:
            options.setdefault(action.stock, []).append(position)
    for stock, positions in options.items():
        for copy in range(stocks[stock].max()):
            held = stocks[stock] > copy
            uses.append(_Use(positions, always if held.all() else held))
    return uses


def _knapsack(seat: Seat, uses: list[_Use], hands: int) -> Column:
    limit = seat.rules.tactic_limit
    costs = np.array([action.cost for action in seat.actions], int)
    slots = np.array([limit is not None and a.kind == "tactic" for a in seat.actions], int)
    power = min(seat.side.power, sum(costs[use.options].max() for use in uses))
    limit = min(limit or 0, sum(slots[use.options[0]] for use in uses))

    # The best gain for each budget of power and of tactics, and what each use went on to get it.
    best: Value = np.zeros((power + 1, limit + 1, 1), np.int64)
    choices: list[Column] = []
    for use in uses:
        before = best = best + np.zeros(use.held.shape, np.int64)
        choice = np.full(best.shape, PASS, np.int16)
        for position in use.options:
            cost, slot = costs[position], slots[position]
            if cost <= power and slot <= limit:
                gained = np.zeros_like(before)
                left = before[: power + 1 - cost, : limit + 1 - slot]
                gained[cost:, slot:] = (left + seat.actions[position].gain) * use.held
                choice[gained > best] = position
                best = np.maximum(best, gained)
        choices.append(choice)

    plan, everyone = np.zeros((len(seat.actions), hands), np.int32), np.arange(hands)
    power_left, slots_left = np.full(hands, power), np.full(hands, limit)
    for choice in reversed(choices):
        chosen = choice[power_left, slots_left, everyone % choice.shape[-1]]
        taken = chosen != PASS
        plan[chosen, everyone] += taken
        power_left -= costs[chosen] * taken
        slots_left -= slots[chosen] * taken
    return plan
