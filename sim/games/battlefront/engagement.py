"""The mode `engagement`: an advance under fire, turn by turn."""

from collections.abc import Callable, Sequence

import numpy as np

from sim.dice import Trials
from sim.engine import ATTACKER, DEFENDER, Batch, Matchup, Outcome, Process, Scheduled, UnitRecord
from sim.games.battlefront.assumptions import notes_on
from sim.games.battlefront.close_combat import close_combat
from sim.games.battlefront.field import SURVIVORS, Field, Piece, any_of, measured
from sim.games.battlefront.fire import defensive_fire, fire
from sim.games.battlefront.maneuver import advance, maneuver_roll
from sim.games.battlefront.units import ACTIONS, AdvancingForce, Position

_ADVANCED = "the attackers have maneuvered"

Phase = Callable[[Trials, Field], None]


class Engagement(Scheduled[Field]):
    name = "engagement"
    side = AdvancingForce
    situation = Position
    actions = ACTIONS
    metrics = distributions = (*SURVIVORS, "turns")

    def prepare(self, matchup: Matchup) -> Field:
        return Field.of(matchup)

    def notes(self, matchup: Matchup) -> Sequence[str]:
        return notes_on(matchup, advancing=True)

    def play(self, batch: Batch, setups: Sequence[Field]) -> Outcome:
        (field,), t = setups, batch.table()
        _deploy(t, field)
        batch.run(_Turns(batch, t, field).play())
        field.count_survivors(t)
        return Outcome(
            {name: t[name] for name in ("win", "loss", *self.metrics)},
            [_record(t, field.attackers), _record(t, field.defenders)],
        )


class _Turns:
    """The sequence of play. Each phase is a process, which skips the trials that are over."""

    def __init__(self, batch: Batch, t: Trials, field: Field) -> None:
        self.batch, self.t, self.field = batch, t, field
        if field.position.defensive_fire and "defensive_fire" not in field.forbidden[DEFENDER]:
            batch.on(_ADVANCED, lambda: self.phase(_defensive_fire))

    def play(self) -> Process:
        batch, t = self.batch, self.t
        for _ in batch.rounds(self.field.position.turns):
            if (t.win | t.loss).all():
                break
            t.turns += ~(t.win | t.loss)
            yield batch.start(self.attackers_turn())
            yield batch.start(self.defenders_turn())

    def attackers_turn(self) -> Process:
        batch = self.batch
        batch.turn(ATTACKER)
        if "fire" not in self.field.forbidden[ATTACKER]:
            yield batch.start(self.phase(_attackers_fire))
        yield batch.start(self.phase(advance))
        yield batch.start(batch.announce(_ADVANCED))
        yield batch.start(self.phase(close_combat))

    def defenders_turn(self) -> Process:
        batch = self.batch
        batch.turn(DEFENDER)
        if "fire" not in self.field.forbidden[DEFENDER]:
            yield batch.start(self.phase(_defenders_fire))
        yield batch.start(self.phase(_defenders_rally))

    def phase(self, rule: Phase) -> Process:
        t, field = self.t, self.field
        t.when(~(t.win | t.loss), rule, field)
        t.win |= ~any_of(piece.in_play(t) for piece in field.defenders)
        t.loss = ~any_of(piece.in_play(t) for piece in field.attackers)
        yield self.batch.tick()


def _deploy(t: Trials, field: Field) -> None:
    field.deploy(t, measured(field.position.distance))
    t.loss, t.turns = False, 0
    for piece in (*field.attackers, *field.defenders):
        t[piece.damage_dealt] = t[piece.kills] = 0
        for passenger in piece.passengers:
            t[passenger.aboard] = True


def _attackers_fire(t: Trials, field: Field) -> None:
    for firer in field.attackers:
        fire(t, field, firer, "fire", lambda target: target.in_play(t))


def _defensive_fire(t: Trials, field: Field) -> None:
    defensive_fire(t, field, acted=lambda piece: t[piece.acted])


def _defenders_fire(t: Trials, field: Field) -> None:
    for firer in field.defenders:
        fire(t, field, firer, "fire", lambda target: target.on_the_table(t))


def _defenders_rally(t: Trials, field: Field) -> None:
    for piece in field.defenders:
        maneuver_roll(t, field, piece, piece.in_play(t))


def _record(t: Trials, pieces: Sequence[Piece]) -> UnitRecord:
    columns = {
        "damage_dealt": np.array([t[piece.damage_dealt] for piece in pieces]),
        "kills": np.array([t[piece.kills] for piece in pieces]),
        "survival_rate": np.array([piece.in_play(t) for piece in pieces]),
    }
    return UnitRecord([[piece.name for piece in pieces]], columns)
