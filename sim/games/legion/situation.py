"""The `situation` of the mode `attack`, and the range from which a unit attacks in it."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, WithJsonSchema

from sim.engine import Flag, Model, OneOf, Whole
from sim.engine.errors import fold, shown
from sim.engine.fields import read_whole
from sim.games.legion.constants import COVERS
from sim.games.legion.pools import Firing, in_range
from sim.games.legion.units import Squad
from sim.games.legion.weapons import MELEE, UNLIMITED

MAX_ATTACKS = 200


def _read_range(value: Any) -> int:
    try:
        return MELEE if fold(value) == "melee" else read_whole(value)
    except ValueError:
        raise ValueError(f"expected melee or a range such as 2, got {shown(value)}") from None


def _read_cover(value: Any) -> Any:
    return {"0": "none", "false": "none", "1": "light", "2": "heavy"}.get(fold(value), value)


Distance = Annotated[
    int,
    Field(ge=MELEE, le=UNLIMITED),
    BeforeValidator(_read_range),
    PlainSerializer(lambda range_: range_ or "melee", when_used="json"),
    WithJsonSchema({"type": ["integer", "string"], "examples": ["melee", 2]}),
]


class Situation(Model):
    range: Distance | None = None  # None lets each attacker stand where it rolls most dice
    cover: Annotated[str, OneOf(*COVERS), BeforeValidator(_read_cover)] = "none"
    repeat: Annotated[Whole, Field(ge=1, le=MAX_ATTACKS)] = 1
    gain_suppression: Flag = False  # whether one attack's suppression counts in the next


def range_of(unit: Squad, situation: Situation) -> int:
    if situation.range is not None:
        return situation.range
    edges = sorted({max(weapon.range.nearest, 1) for weapon in unit.weapons})
    ranged = [range_ for range_ in edges if in_range(unit, range_)]
    return max(ranged, key=lambda range_: _size(in_range(unit, range_)), default=MELEE)


def _size(firing: Firing) -> int:
    return sum(count * minis for weapon, minis in firing for _, count in weapon.dice)


def at_range(range_: int) -> str:
    return "in melee" if range_ == MELEE else f"at range {range_}"
