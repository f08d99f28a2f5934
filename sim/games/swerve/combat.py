"""One combat: the players alternate until both pass. Nothing is rolled."""

from collections.abc import Sequence

import numpy as np

from sim.dice import Column, Trials
from sim.engine import ATTACKER, DEFENDER
from sim.games.swerve.actions import Action, Seat
from sim.games.swerve.policies import PASS, all_in, best_plan, thrifty

_TELLING = {
    "swerve": "swerves {unit}",
    "ability": "uses the ability of {unit}",
    "tactic": "plays {unit}",
}
_TOTALS = "accuracy {accuracy}, speed {speed}"


class Player:
    """A seat during one combat."""

    def __init__(self, t: Trials, seat: Seat) -> None:
        self.t, self.seat = t, seat
        self.total = np.full(len(t), seat.side.start)
        self.tactics_played = np.zeros(len(t), np.int32)
        self.gains = np.array([action.gain for action in seat.actions], np.int32)[:, None]
        self.plan = best_plan(t, seat) if seat.side.policy == "optimal" else None

    def choose(self, needed: Column) -> Column:
        """The position of each row's action, or PASS. A gain of `needed` would be winning."""
        if not self.seat.actions:
            return np.full(len(self.t), PASS)
        legal = np.array([self._is_legal(action) for action in self.seat.actions])
        if self.seat.side.policy == "thrifty":
            return thrifty(self.gains, legal, needed)
        return all_in(self.gains, legal if self.plan is None else legal & (self.plan > 0))

    def take(self, position: int, rows: Column, opponent: "Player") -> None:
        t, action = self.t, self.seat.actions[position]
        t[self.seat.power] -= rows * action.cost
        if not action.repeatable:
            t[action.stock] -= rows
        if action.kind == "tactic":
            self.tactics_played += rows
        if self.plan is not None:
            self.plan[position] -= rows
        self.total += rows * action.adds
        opponent.total -= rows * action.reduces

    def _is_legal(self, action: Action) -> Column:
        t, limit = self.t, self.seat.rules.tactic_limit
        legal: Column = t[self.seat.power] >= action.cost
        if not action.repeatable:
            legal &= t[action.stock] > 0
        if action.kind == "tactic" and limit is not None:
            legal &= self.tactics_played < limit
        return legal


class Combat:
    """Every row's combat at once. A row in which both have passed would only pass again."""

    def __init__(self, t: Trials, seats: Sequence[Seat]) -> None:
        self.t, self.tie = t, seats[ATTACKER].rules.tie
        self.players = [Player(t, seat) for seat in seats]
        self.passes = np.zeros(len(t), np.int32)  # in a row
        self._discards: list[tuple[str, str]] = []
        t.log("combat", f"The combat begins: {_TOTALS}", **self._totals())

    def unfinished(self) -> Column:
        return self.passes < 2

    def chance(self, side: int) -> None:
        """One action, or a pass."""
        player, opponent = self.players[side], self.players[1 - side]
        chosen = player.choose(self._needed(side))
        self.passes = (self.passes + 1) * (chosen == PASS)
        for position in np.flatnonzero(np.bincount(chosen[chosen != PASS])).tolist():
            player.take(position, chosen == position, opponent)
        if self.t.narrating:
            self._tell(player.seat, chosen[0])

    def result(self) -> tuple[Column, Column]:
        """Where the attacker wins, and where the defender does."""
        won, lost = (self._needed(side) <= 0 for side in (ATTACKER, DEFENDER))
        winner = "attacker" if won[0] else "defender" if lost[0] else None
        text = "The combat ends {accuracy} to {speed}: " + (
            "the {winner} takes it" if winner else "a draw"
        )
        self.t.log("combat_result", text, winner=winner, **self._totals())
        for role, name in self._discards:
            self.t.log("discard", "discards {unit}", side=role, unit=name)
        return won, lost

    def _needed(self, side: int) -> Column:
        player, opponent = self.players[side], self.players[1 - side]
        needed: Column = opponent.total - player.total + (self.tie != player.seat.role)
        return needed

    def _totals(self) -> dict[str, Column]:
        return {player.seat.stat: player.total for player in self.players}

    def _tell(self, seat: Seat, position: int) -> None:
        if position == PASS:
            self.t.log("pass", "passes", side=seat.role, **self._totals())
            return
        action = seat.actions[position]
        first_copy = action.repeatable or action.kind == "tactic"
        name = action.names[0 if first_copy else -1 - self.t[action.stock][0]]
        parts = [
            f"{action.adds:+} {seat.stat}" * bool(action.adds),
            f"{-action.reduces:+} to the opponent" * bool(action.reduces),
            f"for {action.cost} power" * bool(action.cost),
        ]
        text = f"{_TELLING[action.kind]} ({', '.join(filter(None, parts))}): {_TOTALS}"
        fields = {"side": seat.role, "unit": name, "gain": action.gain, "cost": action.cost}
        self.t.log(action.kind, text, **fields, **self._totals())
        if action.kind == "tactic":
            self._discards.append((seat.role, name))
