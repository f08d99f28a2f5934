"""The maneuver phase: rallying, moving, dismounting and declaring close combat."""

import numpy as np

from sim.dice import Column, Modifiers, ResultTable, Trials, Value
from sim.engine import ATTACKER
from sim.games.battlefront.charts import DISORDERED, GOOD_ORDER, KNOCKED_OUT, STATUSES
from sim.games.battlefront.field import (
    CONTACT,
    Field,
    Piece,
    any_of,
    harm,
    measured,
    words,
    worked,
)

PANIC, HOLD, ONE_ACTION, TWO_ACTIONS = range(4)


def maneuver_roll(t: Trials, field: Field, piece: Piece, rolling: Column) -> Value:
    """Rally the unit, or have it flee. Gives the number of actions that it may take."""
    t.roll(f"maneuver, {piece.label}", field.die, rolling, face=lambda face: face)
    modifiers = Modifiers(discipline=piece.discipline(t))
    table = ResultTable(dict(field.charts.maneuver_table), below="below_hold")
    result = np.where(rolling, table.read(t.face + modifiers.total()), HOLD)
    if t.narrating and rolling[0]:
        text = "{unit} rolls to maneuver: {working}, " + words(table.name(result))
        piece.tell(t, "maneuver", text, result=table.name(result), **worked(t.face, modifiers))
    t.drop("face")

    before = t[piece.status]
    one_step_better = np.maximum(before - (result == ONE_ACTION), GOOD_ORDER)
    after = t[piece.status] = np.where(result == TWO_ACTIONS, GOOD_ORDER, one_step_better)
    status = STATUSES[after[0]]
    piece.tell(t, "rally", f"{{unit}} rallies to {words(status)}", after < before, status=status)

    flees = (result == PANIC) & (before == DISORDERED)
    piece.tell(t, "flee", "{unit} flees", flees)
    harm(t, piece, flees * KNOCKED_OUT)
    return np.maximum(result - HOLD, 0)


def advance(t: Trials, field: Field) -> None:
    """Each attacker spends every action that it gets on closing with the defenders."""
    for piece in field.attackers:
        t[piece.acted] = t[piece.declared] = False
    # Passengers make no roll in a phase that they began aboard.
    rolling = [piece.on_the_table(t) for piece in field.attackers]
    for piece, rolls in zip(field.attackers, rolling, strict=True):
        actions = maneuver_roll(t, field, piece, rolls)
        for action in (1, 2):
            _act(t, field, piece, (actions >= action) & ~t[piece.declared])


def _act(t: Trials, field: Field, piece: Piece, acting: Column) -> None:
    forbidden = field.forbidden[ATTACKER]
    there = t[piece.distance] <= CONTACT
    moves = acting & ~there & ("move" not in forbidden)
    dismounts = acting & there & _loaded(t, piece) & ("dismount" not in forbidden)
    _move(t, piece, moves)
    _dismount(t, piece, dismounts)
    if "close_combat" not in forbidden:
        _declare(t, piece, acting & (t[piece.distance] <= CONTACT) & ~_loaded(t, piece))
        for passenger in piece.passengers:
            _declare(t, passenger, dismounts)


def _loaded(t: Trials, piece: Piece) -> Value:
    return any_of(t[passenger.aboard] for passenger in piece.passengers)


def _move(t: Trials, piece: Piece, rows: Column) -> None:
    if not rows.any():
        return
    start = t[piece.distance]
    t[piece.distance] = np.maximum(start - rows * measured(piece.stand.move), CONTACT)
    t[piece.acted] |= rows
    text = '{unit} moves {distance:g}", to {to[0]:g}" from the position'
    piece.tell_move(t, "move", text, start, t[piece.distance])
    for passenger in piece.passengers:
        t[passenger.distance] = np.where(
            t[passenger.aboard], t[piece.distance], t[passenger.distance]
        )


def _dismount(t: Trials, piece: Piece, rows: Column) -> None:
    tell_dismount(t, piece, rows)
    t[piece.acted] |= rows
    for passenger in piece.passengers:
        t[passenger.aboard] &= ~rows
        t[passenger.acted] |= rows


def _declare(t: Trials, piece: Piece, rows: Column) -> None:
    rows = rows & piece.steady(t)
    t[piece.declared] |= rows
    t[piece.acted] |= rows
    tell_declaration(t, piece, rows)


def tell_dismount(t: Trials, transport: Piece, where: Value = True) -> None:
    names = [passenger.name for passenger in transport.passengers]
    text = "{unit} dismounts its passengers: " + ", ".join(
        f"{{passengers[{position}]}}" for position in range(len(names))
    )
    transport.tell(t, "dismount", text, where, passengers=names)


def tell_declaration(t: Trials, piece: Piece, where: Value) -> None:
    piece.tell(t, "declare", "{unit} declares close combat", where)
