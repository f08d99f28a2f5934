"""Drawing cards without replacement."""

from collections.abc import Mapping

import numpy as np

from sim.dice.trials import Trials, Value

_LEFT, _DRAWN = "<cards to draw>", "<card drawn>"


def draw_cards(t: Trials, name: str, count: Value, cards: Mapping[str, tuple[str, str]]) -> None:
    """Draw `count` cards from a shuffled deck, or as many as it holds.

    `cards` maps each kind of card to two existing columns: the copies left in the deck, and the
    copies in hand. A deck is only counts, because a shuffle's order never shows until a draw.
    """
    t[_LEFT] = np.minimum(count, sum(t[deck] for deck, _ in cards.values()))
    for _ in range(int(t[_LEFT].max())):
        drawing = t[_LEFT] > 0
        t.pick(name, {card: t[deck] * drawing for card, (deck, _) in cards.items()}, _DRAWN)
        for position, (deck, hand) in enumerate(cards.values()):
            t[deck] -= t[_DRAWN] == position
            t[hand] += t[_DRAWN] == position
        t[_LEFT] -= t[_DRAWN] >= 0
        t.drop(_DRAWN)
    t.drop(_LEFT)
