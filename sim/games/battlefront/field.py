"""The units on the table, and the columns that hold their state."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column, Die, Modifiers, Trials, Value, d
from sim.engine import SIDES, Matchup
from sim.games.battlefront.charts import DISORDERED, KNOCKED_OUT, STATUSES, Charts
from sim.games.battlefront.units import Force, Position, Stand

INCH = 1000  # columns hold whole numbers, so distances are in thousandths
CONTACT = INCH
SURVIVORS = ("attacker_survivors", "defender_survivors")


def measured(inches: float) -> int:
    return round(inches * INCH)


def words(name: str) -> str:
    return name.replace("_", " ")


def worked(face: Column, modifiers: Modifiers) -> dict[str, Any]:
    """The fields of an event that show how a roll came to its total."""
    roll, added = face[0], modifiers.working()
    total = (face + modifiers.total())[0]
    working = f"{roll} {added} = {total}" if added else f"{roll}"
    return {"roll": roll, "modifiers": dict(modifiers), "total": total, "working": working}


class Piece:
    """One unit. `status`, `distance` and the like are the names of its columns."""

    def __init__(self, side: str, name: str, stand: Stand, charts: Charts) -> None:
        self.side, self.name, self.stand = side, name, stand
        self.label = f"{side} {name}"
        self.status = f"{self.label}: status"
        self.distance = f"{self.label}: distance"  # from the defenders' position
        self.aboard = f"{self.label}: aboard"
        self.acted = f"{self.label}: acted"
        self.declared = f"{self.label}: declared"
        self.damage_dealt = f"{self.label}: damage dealt"
        self.kills = f"{self.label}: kills"
        self.passengers: list[Piece] = []
        row = getattr(charts.discipline, stand.discipline)
        self._discipline = np.array([row.good_order, row.suppressed, row.disordered, 0], np.int32)

    def discipline(self, t: Trials) -> Column:
        return self._discipline.take(t[self.status])

    def in_play(self, t: Trials) -> Column:
        return t[self.status] < KNOCKED_OUT

    def on_the_table(self, t: Trials) -> Column:
        return self.in_play(t) & ~t[self.aboard] if self.aboard in t else self.in_play(t)

    def steady(self, t: Trials) -> Column:
        """Neither disordered nor knocked out."""
        return t[self.status] < DISORDERED

    def tell(self, t: Trials, event: str, text: str, where: Value = True, **fields: Any) -> None:
        t.log(event, text, where=where, side=self.side, unit=self.name, **fields)

    def tell_move(self, t: Trials, event: str, text: str, start: Value, end: Value) -> None:
        """Everything stands on a line, with the defenders' position at 0."""
        if t.narrating:
            before, after = (int(np.ravel(place)[0]) / INCH for place in (start, end))
            places: dict[str, Any] = {"from": [before, 0], "to": [after, 0]}
            self.tell(t, event, text, distance=round(abs(after - before), 3), **places)


class Field(NamedTuple):
    attackers: list[Piece]
    defenders: list[Piece]
    position: Position
    charts: Charts
    die: Die
    forbidden: tuple[Sequence[str], ...]  # the attacker's, then the defender's

    @classmethod
    def of(cls, matchup: Matchup) -> "Field":
        *forces, position, charts = matchup
        attackers, defenders = (
            _pieces(side, force, charts) for side, force in zip(SIDES, forces, strict=True)
        )
        for piece, transport in zip(attackers, matchup.attacker.transports(), strict=True):
            if transport is not None:
                attackers[transport].passengers.append(piece)
        forbidden = tuple(getattr(force, "forbid", ()) for force in forces)
        return cls(attackers, defenders, position, charts, d(charts.die), forbidden)

    def protection(self, modifiers: Any) -> dict[str, int]:
        """What the defenders' position is worth on a chart of modifiers."""
        return {words(row): getattr(modifiers, row) for row in self.position.protection}

    def deploy(self, t: Trials, distance: int) -> None:
        for piece in (*self.attackers, *self.defenders):
            t[piece.status] = STATUSES.index(piece.stand.status)
        for piece in self.attackers:
            t[piece.distance] = distance
        t.win = False

    def count_survivors(self, t: Trials) -> None:
        for name, pieces in zip(SURVIVORS, (self.attackers, self.defenders), strict=True):
            t[name] = sum(piece.in_play(t) * 1 for piece in pieces)


def _pieces(side: str, force: Force, charts: Charts) -> list[Piece]:
    return [Piece(side, name, stand, charts) for name, stand in force.named]


def any_of(masks: Iterable[Value]) -> Value:
    found: Value = np.False_
    for mask in masks:
        found = found | mask
    return found


def harm(t: Trials, piece: Piece, result: Value, by: Sequence[tuple[Piece, Value]] = ()) -> None:
    """The unit keeps the worse of its status and the result. Disordered twice, it is knocked out.

    `by` lists who earns the credit, and in which rows, where a record is kept.
    """
    before = t[piece.status]
    twice = (before == DISORDERED) & (result == DISORDERED)
    after = t[piece.status] = np.maximum(before, result) + twice
    removed = (after == KNOCKED_OUT) & (before != KNOCKED_OUT)
    for enemy, rows in by:
        if enemy.kills in t:
            t[enemy.damage_dealt] += (after - before) * rows
            t[enemy.kills] += removed & rows
    if t.narrating and after[0] != before[0]:
        event, status = "removed" if removed[0] else "status", STATUSES[after[0]]
        piece.tell(t, event, f"{{unit}} is {words(status)}", status=status)
    for passenger in piece.passengers:
        if passenger.aboard in t:
            _bail_out(t, passenger, piece, removed & t[passenger.aboard], by)


def _bail_out(
    t: Trials, passenger: Piece, transport: Piece, rows: Column, by: Sequence[tuple[Piece, Value]]
) -> None:
    if rows.any():
        passenger.tell(t, "bail_out", "{unit} gets out of {transport}", transport=transport.name)
        t[passenger.aboard] &= ~rows
        harm(t, passenger, rows * DISORDERED, by)
