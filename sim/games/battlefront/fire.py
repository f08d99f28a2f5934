"""Direct fire."""

from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np

from sim.dice import Column, Modifiers, ResultTable, Trials, Value
from sim.games.battlefront.charts import STATUSES
from sim.games.battlefront.field import Field, Piece, harm, measured, words, worked

Eligible = Callable[[Piece], Value]

_OUT_OF_RANGE = np.int32(-100_000)


def defensive_fire(t: Trials, field: Field, acted: Eligible) -> None:
    """Every defender fires once, at an attacker that acted and is not yet disordered."""
    for firer in field.defenders:
        fire(t, field, firer, "defensive_fire", lambda target: acted(target) & target.steady(t))


def fire(t: Trials, field: Field, firer: Piece, event: str, eligible: Eligible) -> None:
    """One unit's shot, if it has a target in range."""
    enemies = field.defenders if firer.side == "attacker" else field.attackers
    _choose_target(t, firer, enemies, eligible)
    if (t.target >= 0).any():
        t.roll(f"{words(event)}, {firer.label}", field.die, t.target >= 0, face=lambda face: face)
        for position in np.unique(t.target[t.target >= 0]).tolist():
            _resolve(t, field, firer, enemies[position], t.target == position, event)
    t.drop("target", "face")


def _choose_target(t: Trials, firer: Piece, enemies: Sequence[Piece], eligible: Eligible) -> None:
    """The highest net modifier, then the best order status, then the first listed."""
    able = firer.on_the_table(t)
    best, chosen = np.full(len(t), _OUT_OF_RANGE), np.full(len(t), -1, np.int32)
    for position, target in enumerate(enemies):
        # The firer's discipline and the position's cover are the same for every target.
        net = _card_modifier(t, firer, target) - target.stand.armor
        appeal = net * len(STATUSES) - t[target.status]
        better = (appeal > best) & able & eligible(target)
        np.copyto(best, appeal, where=better)
        np.copyto(chosen, position, where=better)
    t.target = chosen


def _card_modifier(t: Trials, firer: Piece, target: Piece) -> Column:
    """The modifier of the shortest band that reaches."""
    distance = t[(firer if firer.side == "attacker" else target).distance]
    bands = getattr(firer.stand, f"fire_vs_{target.stand.class_}")
    modifier = np.full(len(t), _OUT_OF_RANGE)
    for band in sorted(bands, key=attrgetter("range"), reverse=True):
        np.copyto(modifier, band.modifier, where=distance <= measured(band.range))
    return modifier


def _resolve(
    t: Trials, field: Field, firer: Piece, target: Piece, aimed: Column, event: str
) -> None:
    modifiers = Modifiers(
        card=_card_modifier(t, firer, target),
        discipline=firer.discipline(t),
        armor=-target.stand.armor,
    )
    if target.side == "defender":
        modifiers += field.protection(field.charts.fire_modifiers)
    row = getattr(field.charts.fire_table, target.stand.discipline)
    table = ResultTable(dict(row), below="no_effect")
    total = t.face + modifiers.total()
    result = table.read(total)
    if t.narrating:
        firer.tell(
            t,
            event,
            "{unit} fires at {target}: {working}, " + words(table.name(result)),
            target=target.name,
            result=table.name(result),
            **worked(t.face, modifiers),
        )
    harm(t, target, result * aimed, by=[(firer, aimed)])
