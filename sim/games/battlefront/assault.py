"""The mode `assault`: defensive fire, then one close combat."""

from collections.abc import Sequence

from sim.dice import Trials
from sim.engine import Exchange, Matchup
from sim.games.battlefront.assumptions import notes_on
from sim.games.battlefront.close_combat import close_combat, fighting
from sim.games.battlefront.field import CONTACT, SURVIVORS, Field, any_of, measured
from sim.games.battlefront.fire import defensive_fire
from sim.games.battlefront.maneuver import tell_declaration, tell_dismount
from sim.games.battlefront.units import Force, Position


class Assault(Exchange[Field]):
    name = "assault"
    side = Force
    situation = Position
    metrics = distributions = SURVIVORS

    def prepare(self, matchup: Matchup) -> Field:
        return Field.of(matchup)

    def notes(self, matchup: Matchup) -> Sequence[str]:
        return notes_on(matchup, advancing=False)

    def play(self, t: Trials, setup: Field) -> None:
        setup.deploy(t, CONTACT)
        for piece in setup.attackers:
            t[piece.declared] = piece.steady(t)
        if t.narrating:
            _tell_approach(t, setup)
        if setup.position.defensive_fire:
            defensive_fire(t, setup, acted=lambda piece: True)
        t.loss = ~any_of(fighting(t, piece) for piece in setup.attackers)
        t.log("beaten_off", "No attacker is left to fight", where=t.loss)
        close_combat(t, setup)
        t.loss |= t.repulsed
        setup.count_survivors(t)


def _tell_approach(t: Trials, field: Field) -> None:
    """The actions that brought each attacker into contact."""
    carried = [passenger for piece in field.attackers for passenger in piece.passengers]
    for piece in (piece for piece in field.attackers if piece not in carried):
        if piece.passengers:
            start = CONTACT + measured(piece.stand.move)
            piece.tell_move(t, "move", '{unit} moves to within 1" of the position', start, CONTACT)
        for unit in (piece, *piece.passengers):
            tell_declaration(t, unit, t[unit.declared])
            unit.tell(t, "hang_back", "{unit} is disordered and takes no part", ~t[unit.declared])
            if unit.passengers:
                tell_dismount(t, unit)
