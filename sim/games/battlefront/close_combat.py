"""Close combat, and the retreat and seizure that follow it."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from sim.dice import Column, Modifiers, ResultTable, Trials, Value
from sim.engine import SIDES
from sim.games.battlefront.charts import SUPPRESSED
from sim.games.battlefront.field import Field, Piece, any_of, harm, measured, worked

_NO_TOTAL = np.int32(-100_000)


def fighting(t: Trials, piece: Piece) -> Column:
    """Every defender fights. So does each declared attacker that is not disordered."""
    return piece.in_play(t) if piece.side == "defender" else t[piece.declared] & piece.steady(t)


def close_combat(t: Trials, field: Field) -> None:
    """Set `win` where the attackers take the position, and `repulsed` where they are beaten."""
    t.repulsed = False
    t.when(any_of(fighting(t, piece) for piece in field.attackers), _fight, field)


def _fight(t: Trials, field: Field) -> None:
    decisive = field.charts.close_combat_table.suppressed
    _size_up(t, field)
    if field.charts.tie == "reroll":
        t.repeat(
            lambda t: _roll_off(t, field),
            until=lambda t: (abs(t.differential) >= decisive) | (_widest(t, field) < decisive),
        )
    else:
        _roll_off(t, field)
    table = ResultTable(dict(field.charts.close_combat_table), below="undecided")
    t.result = table.read(abs(t.differential)) * (abs(t.differential) >= decisive)
    t.win = (t.result > 0) & (t.differential > 0)
    if field.charts.tie == "defender":
        t.result = np.maximum(t.result, SUPPRESSED)
    t.repulsed = (t.result > 0) & ~t.win
    t.drop("differential", *(f"{side} {fact}" for side in SIDES for fact in ("troop", "vehicle")))
    winner = "attacker" if t.win[0] else "defender" if t.repulsed[0] else None
    verdict = "The {winner} wins the close combat" if winner else "The close combat is undecided"
    t.log("close_combat_result", verdict, winner=winner, result=table.name(t.result))
    t.when(t.win, _carry_the_position, field)
    t.when(t.repulsed, _fall_back, field)
    t.drop("result", *(f"{side} champion" for side in SIDES))


def _size_up(t: Trials, field: Field) -> None:
    """Count the troops and the vehicles that fight on each side."""
    for side, pieces in zip(SIDES, (field.attackers, field.defenders), strict=True):
        t[f"{side} troop"] = t[f"{side} vehicle"] = 0
        for piece in pieces:
            t[f"{side} {piece.stand.class_}"] += fighting(t, piece)


def _modifiers(t: Trials, field: Field, piece: Piece) -> Modifiers:
    own, enemy = SIDES if piece.side == "attacker" else reversed(SIDES)
    troops, vehicles = t[f"{enemy} troop"], t[f"{enemy} vehicle"]
    stand, chart = piece.stand, field.charts.close_modifiers
    against_one = np.where(troops > 0, stand.close_vs_troop, stand.close_vs_vehicle)
    against_both = min(stand.close_vs_troop, stand.close_vs_vehicle)
    outnumbered = troops + vehicles >= 2 * (t[f"{own} troop"] + t[f"{own} vehicle"])
    modifiers = Modifiers(
        card=np.where((troops > 0) & (vehicles > 0), against_both, against_one),
        discipline=piece.discipline(t),
        outnumbered=outnumbered * chart.outnumbered,
    )
    if piece.side == "defender":
        return modifiers + field.protection(chart)
    return modifiers + {"flank": field.position.flank * chart.flank}


def _roll_off(t: Trials, field: Field) -> None:
    """Every unit rolls, defenders first. The `differential` is between each side's best."""
    _best_total(t, field, field.defenders, "defence")
    _best_total(t, field, field.attackers, "attack")
    t.differential = t.attack - t.defence
    t.log(
        "differential",
        "Best attacker {attack} against best defender {defence}: differential {differential:+}",
        attack=t.attack,
        defence=t.defence,
        differential=t.differential,
    )
    t.drop("attack", "defence")


def _best_total(t: Trials, field: Field, pieces: Sequence[Piece], best: str) -> None:
    t[best] = _NO_TOTAL
    for position, piece in enumerate(pieces):
        t.roll(f"close combat, {piece.label}", field.die, fighting(t, piece), face=lambda f: f)
        modifiers = _modifiers(t, field, piece)
        total = np.where(fighting(t, piece), t.face + modifiers.total(), _NO_TOTAL)
        if t.narrating and fighting(t, piece)[0]:
            text = "{unit} fights: {working}"
            piece.tell(t, "close_combat", text, **worked(t.face, modifiers))
        if piece.kills in t:  # the best roll earns the credit, where a record is kept
            champion = f"{piece.side} champion"
            t[champion] = np.where(total > t[best], position, t[champion] if position else 0)
        t[best] = np.maximum(t[best], total)
        t.drop("face")


def _widest(t: Trials, field: Field) -> Value:
    """The widest margin that the dice could give, either way."""

    def best_modifier(pieces: Sequence[Piece]) -> Value:
        nets = (
            np.where(fighting(t, piece), _modifiers(t, field, piece).total(), _NO_TOTAL)
            for piece in pieces
        )
        return reduce(np.maximum, nets)

    gap = best_modifier(field.attackers) - best_modifier(field.defenders)
    return abs(gap) + field.die.sides - 1


def _strike(t: Trials, loser: Piece, winners: Sequence[Piece]) -> None:
    champion = f"{winners[0].side} champion"
    credit = [(winner, t[champion] == at) for at, winner in enumerate(winners) if champion in t]
    harm(t, loser, t.result * fighting(t, loser), credit)


def _carry_the_position(t: Trials, field: Field) -> None:
    for piece in field.defenders:
        _strike(t, piece, field.attackers)
        if t.narrating and piece.in_play(t)[0]:
            _tell_retreat(t, piece, field.position.cover_behind)
    if t.narrating:
        fought = [piece for piece in field.attackers if fighting(t, piece)[0]]
        first = min(fought, key=lambda piece: piece.stand.class_ != "troop")
        retreating = (piece.name for piece in field.defenders if piece.in_play(t)[0])
        enemy = next(retreating, "the enemy")
        first.tell(t, "seize", "{unit} seizes the position, facing {facing}", facing=enemy)


def _tell_retreat(t: Trials, defender: Piece, cover: float | None) -> None:
    """A full move straight back, stopping sooner at the edge of cover."""
    inches, place = defender.stand.move, ""
    if cover is not None and cover <= inches:
        inches, place = cover, " to the edge of cover"
    text = f'{{unit}} retreats {{distance:g}}"{place}, facing the enemy'
    defender.tell_move(t, "retreat", text, 0, -measured(inches))


def _fall_back(t: Trials, field: Field) -> None:
    for piece in field.attackers:
        fought, start = fighting(t, piece), t[piece.distance]
        _strike(t, piece, field.defenders)
        t[piece.distance] = start + fought * measured(piece.stand.move)
        if t.narrating and fought[0] and piece.in_play(t)[0]:
            text = '{unit} retreats {distance:g}", facing the enemy'
            piece.tell_move(t, "retreat", text, start, t[piece.distance])
