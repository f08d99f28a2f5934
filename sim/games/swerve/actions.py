"""What each side could ever do, worked out once, and the columns that hold what it has left."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.dice import Trials, draw_cards
from sim.engine import Unit, copies
from sim.games.swerve.cards import ACTIONS, COMBATANTS, WEAPONS, Card, Effect, Rules, Side, Tactic


class Action(NamedTuple):
    kind: str  # swerve, ability or tactic
    names: Sequence[str]  # of the card's copies
    stock: str  # the column that counts the copies left: unswerved, or in hand
    adds: int
    reduces: int = 0
    cost: int = 0
    repeatable: bool = False  # it uses up no copy

    @property
    def gain(self) -> int:
        return self.adds + self.reduces


class Seat:
    """One side, in the role of attacker or defender."""

    def __init__(self, role: str, side: Side, rules: Rules) -> None:
        self.role, self.side, self.rules = role, side, rules
        self.stat = "accuracy" if role == "attacker" else "speed"
        self.power = f"{role} power"
        self._combatants = {c.type for c in side.cards if c.combatant and c.count} & {*COMBATANTS}
        self._cards = {f"{role} unswerved {at}": card for at, card in enumerate(side.cards)}
        self._hand = {f"{role} hand {at}": tactic for at, tactic in enumerate(side.hand)}
        self._drawn = {f"{role} drawn {at}": tactic for at, tactic in enumerate(side.deck)}
        legal = [*self._card_actions(), *self._tactics()]
        # In the order that breaks ties between equal gains.
        self.actions = sorted(
            (action for action in legal if action.gain > 0 and action.kind not in side.forbid),
            key=lambda action: ACTIONS.index(action.kind),
        )

    def set_up(self, t: Trials) -> None:
        t[self.power] = self.side.power
        for stock, card in self._cards.items():
            t[stock] = 0 if card.swerved else card.count
        for stock, tactic in self._hand.items():
            t[stock] = tactic.count
        for stock, tactic in self._drawn.items():
            t[stock], t[_deck(stock)] = 0, tactic.count
        self._draw(t, self.rules.hand_size if self.side.draw is None else self.side.draw)

    def start_later_turn(self, t: Trials) -> None:
        t[self.power] = self.side.power
        for stock, card in self._cards.items():
            t[stock] = card.count
        self._draw(t, self.rules.draw_per_turn)

    def put_deck_away(self, t: Trials) -> None:
        """Forget the deck and every card that cannot help, which keeps exact tables small."""
        useful = {action.stock for action in self.actions}
        t.drop(*map(_deck, self._drawn), *({*self._cards, *self._hand, *self._drawn} - useful))

    def _draw(self, t: Trials, count: int) -> None:
        if self._drawn:
            # Entries may share a name, but a draw needs a label for each.
            entries = copies([Unit(name=tactic.name or "Blank") for tactic in self.side.deck])
            kinds = zip(entries, self._drawn, strict=True)
            cards = {label: (_deck(stock), stock) for (label, _), stock in kinds}
            draw_cards(t, f"the {self.role} draws", count, cards)

    def _card_actions(self) -> Iterator[Action]:
        named = [c if c.name else c.model_copy(update={"name": c.type}) for c in self.side.cards]
        labels = iter(copies(named))
        for stock, card in self._cards.items():
            names = [next(labels)[0] for _ in range(card.count)]
            if not (names and self._takes_part(card)):
                continue
            if self._has_a_number(card):
                yield Action("swerve", names, stock, getattr(card, self.stat))
            timings = ("combat", "close_combat", f"close_combat_{self.role}")
            if card.ability and card.ability.timing in timings:
                action = self._action("ability", names, stock, card.ability)
                yield action._replace(repeatable=not card.ability.swerve)

    def _takes_part(self, card: Card) -> bool:
        """A vehicle or unit must be a combatant. Gear and maneuvers need their vehicle to be."""
        return card.combatant if card.type in COMBATANTS else "vehicle" in self._combatants

    def _has_a_number(self, card: Card) -> bool:
        if self.role == "attacker":
            return card.type in (*COMBATANTS, *WEAPONS)
        return card.type in COMBATANTS or (card.type == "maneuver" and not card.focused)

    def _tactics(self) -> Iterator[Action]:
        for stock, tactic in (self._hand | self._drawn).items():
            if self._may_play(tactic):
                yield self._action("tactic", [tactic.name or "a tactic"], stock, tactic)

    def _may_play(self, tactic: Tactic) -> bool:
        fits_role = tactic.role in (None, "either", self.role)
        return fits_role and tactic.needs in (None, "nothing", *self._combatants)

    def _action(self, kind: str, names: Sequence[str], stock: str, effect: Effect) -> Action:
        return Action(kind, names, stock, getattr(effect, self.stat), effect.reduce, effect.cost)


def _deck(stock: str) -> str:
    return f"{stock}, still in the deck"
