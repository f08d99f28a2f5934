"""Units, their cards and the defenders' position, as a scenario writes them."""

from functools import cached_property
from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from sim.engine import Flag, Inches, Listed, Model, OneOf, Text, Unit, Whole, a_force, copies
from sim.engine.errors import ScenarioError, fold, shown, suggestion
from sim.games.battlefront.charts import KNOCKED_OUT, RATINGS, STATUSES

ACTIONS = ("fire", "defensive_fire", "move", "dismount", "close_combat")

Modifier = Annotated[Whole, Field(ge=-99, le=99)]
Distance = Annotated[Inches, Field(ge=0, le=1000)]


class Band(Model):
    range: Distance  # inclusive
    modifier: Modifier


class Card(NamedTuple):
    class_: str
    move: float
    armor: int
    close_vs_troop: int
    close_vs_vehicle: int
    fire_vs_troop: tuple[Band, ...]
    fire_vs_vehicle: tuple[Band, ...]


def _bands(modifiers: dict[int, int]) -> tuple[Band, ...]:
    return tuple(Band(range=reach, modifier=modifier) for reach, modifier in modifiers.items())


_SMALL_ARMS = _bands({2: 2, 5: 1, 10: 0})
CARDS = {
    "US-08": Card("vehicle", 10, 1, 1, 0, _bands({5: 1, 10: 0, 20: -1}), _bands({5: 0})),
    "US-18": Card("troop", 4, 0, 2, 1, _SMALL_ARMS, _bands({2: 0})),
    "GE-44": Card("troop", 4, 0, 2, 1, _SMALL_ARMS, _bands({2: 0})),
    "GE-44-PF": Card("troop", 4, 0, 2, 3, _SMALL_ARMS, _bands({2: 4})),
}


def _one_band_a_range(bands: tuple[Band, ...]) -> tuple[Band, ...]:
    if len({band.range for band in bands}) < len(bands):
        raise ValueError("two bands have the same range")
    return bands


Bands = Annotated[tuple[Band, ...], Field(max_length=20), AfterValidator(_one_band_a_range)]


class Stand(Unit):
    """A squad or a vehicle. Its `card` supplies whichever card values it leaves out."""

    names_fellows: ClassVar[tuple[str, ...]] = ("carried_by",)  # dropped when it is rated alone

    card: Annotated[str, OneOf(*CARDS)] | None = None
    discipline: Annotated[str, OneOf(*RATINGS)] = "experienced"
    status: Annotated[str, OneOf(*STATUSES[:KNOCKED_OUT])] = "good_order"
    carried_by: Text | None = None
    class_: Annotated[str, OneOf("troop", "vehicle"), Field(alias="class")] = "troop"
    move: Distance = 4
    armor: Modifier = 0
    close_vs_troop: Modifier = 0
    close_vs_vehicle: Modifier = 0
    fire_vs_troop: Bands = ()
    fire_vs_vehicle: Bands = ()

    @model_validator(mode="after")
    def _read_the_card(self) -> Self:
        # Filled in beside the fields that were set, so those still show what the user supplied.
        card = CARDS[self.card]._asdict() if self.card else {}
        vars(self).update({name: card[name] for name in card.keys() - self.model_fields_set})
        return self


class Force(Model):
    units: Annotated[tuple[Stand, ...], AfterValidator(a_force)]

    @cached_property
    def named(self) -> list[tuple[str, Stand]]:
        """Each copy of each unit. One without a name is called after its card."""
        return copies([_with_a_name(unit) for unit in self.units])

    def transports(self) -> list[int | None]:
        """The position in `named` of what carries each unit. Copies share out their passengers."""
        aboard: list[int | None] = []
        for position, unit in enumerate(self.units):
            try:
                vehicles = self._vehicles_called(unit.carried_by) if unit.carried_by else []
            except ValueError as error:
                raise ScenarioError(str(error), f"units.{position}.carried_by") from None
            for _ in range(unit.count):
                aboard.append(min(vehicles, key=aboard.count, default=None))
        return aboard

    @model_validator(mode="after")
    def _transports_exist(self) -> Self:
        self.transports()
        return self

    def _vehicles_called(self, name: str) -> list[int]:
        listed = [unit for unit in map(_with_a_name, self.units) if fold(unit.name) == fold(name)]
        if len(listed) > 1:
            raise ValueError(f"{len(listed)} units are called {shown(name)}; rename one")
        found = [
            position
            for position, (own, unit) in enumerate(self.named)
            if fold(unit.name if listed else own) == fold(name)
        ]
        if not (listed or found):
            vehicles = [own for own, unit in self.named if unit.class_ == "vehicle"]
            raise ValueError(f"this side has no {shown(name)}. {suggestion(name, vehicles)}")
        transport = listed[0] if listed else self.named[found[0]][1]
        if transport.class_ != "vehicle":
            raise ValueError(f"{shown(name)} is not a vehicle")
        if transport.carried_by:
            raise ValueError(f"{shown(name)} is a passenger itself")
        return found


class AdvancingForce(Force):
    forbid: Annotated[tuple[Annotated[str, OneOf(*ACTIONS)], ...], Listed] = ()


class Position(Model):
    cover: Annotated[str, OneOf("open", "soft", "hard")] = "open"
    dug_in: Flag = False
    flank: Flag = False
    defensive_fire: Flag = True
    cover_behind: Distance | None = None
    distance: Annotated[Inches, Field(ge=1, le=1000)] = 9
    turns: Annotated[Whole, Field(ge=1, le=100)] = 6

    @property
    def protection(self) -> list[str]:
        """The rows of the modifier charts that this position earns its defenders."""
        return [f"{self.cover}_cover"] * (self.cover != "open") + ["dug_in"] * self.dug_in


def _with_a_name(unit: Stand) -> Stand:
    return unit if unit.name else unit.model_copy(update={"name": unit.card or "Unit"})
