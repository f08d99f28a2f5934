"""What the two modes share: a side's units, and the warnings about the rules."""

from typing import Any, NamedTuple

from sim.engine import SIDES, Matchup, Model, ScenarioError, copies
from sim.games.custom.profiles import Profile, profile_of
from sim.games.custom.rulebook import Rulebook


class Entry(NamedTuple):
    """One copy of a unit, and where it was written."""

    name: str
    unit: Any
    profile: Profile
    path: str

    def having_health(self, book: Rulebook) -> "Entry":
        if not self.profile.health:
            raise ScenarioError("this field is required", f"{self.path}.{book.rules.health}")
        return self


def entries(book: Rulebook, matchup: Matchup, side: int) -> list[Entry]:
    units, role = matchup[side].units, SIDES[side]
    known = {
        id(unit): (profile_of(book, unit), f"{role}.units.{position}")
        for position, unit in enumerate(units)
    }
    named = copies(units)
    return [
        Entry(name if unit.name or named[1:] else role.title(), unit, *known[id(unit)])
        for name, unit in named
    ]


class RulesMode:
    """A mode under one designer's rules."""

    def __init__(self, book: Rulebook, side: type[Model]) -> None:
        self.book, self.side = book, side

    def rule_notes(self, matchup: Matchup, *attacking: Any) -> list[str]:
        ignored = "attacker.models" not in self.book.reads
        squads = [
            f"{unit.name or 'A unit'} has {unit.models} models but attacks as one, "
            "because no rule uses `attacker.models`."
            for side in (matchup.attacker, *attacking)
            for unit in side.units
            if ignored and unit.models > 1
        ]
        return [*self.book.notes, *squads]
