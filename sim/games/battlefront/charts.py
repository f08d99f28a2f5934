"""The game's charts, which a scenario's `rules` overrides cell by cell."""

from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from sim.engine import Model, OneOf, Whole

STATUSES = ("good_order", "suppressed", "disordered", "knocked_out")
GOOD_ORDER, SUPPRESSED, DISORDERED, KNOCKED_OUT = range(4)

Cell = Annotated[Whole, Field(ge=-999, le=999)]
Margin = Annotated[Whole, Field(ge=1, le=999)]


class ByRating(Model):
    """A chart with a row for each discipline rating. Cells left out of a row keep their values."""

    @field_validator("*")
    @classmethod
    def _over_the_default_row(cls, row: Model, info: ValidationInfo) -> Any:
        default = cls.model_fields[str(info.field_name)].default
        return default.model_copy(update=row.model_dump(exclude_unset=True))


class DisciplineRow(Model):
    good_order: Cell = 0
    suppressed: Cell = 0
    disordered: Cell = 0


class FireRow(Model):
    suppressed: Cell = 0
    disordered: Cell = 0
    knocked_out: Cell = 0


def _row(kind: type[Model], *cells: int) -> Any:
    """A default row, of which no cell counts as supplied by the user."""
    kind.model_rebuild()  # `model_construct` does not, and a schema needs it built
    return kind.model_construct(set(), **dict(zip(kind.model_fields, cells, strict=True)))


class Discipline(ByRating):
    """What a unit adds to its rolls, by its order status."""

    elite: DisciplineRow = _row(DisciplineRow, 2, 0, -1)
    veteran: DisciplineRow = _row(DisciplineRow, 1, -1, -2)
    experienced: DisciplineRow = _row(DisciplineRow, 0, -1, -2)
    trained: DisciplineRow = _row(DisciplineRow, -1, -2, -3)
    raw: DisciplineRow = _row(DisciplineRow, -2, -3, -4)


class FireTable(ByRating):
    """The lowest total for each result, by the target's rating."""

    elite: FireRow = _row(FireRow, 7, 10, 12)
    veteran: FireRow = _row(FireRow, 6, 9, 11)
    experienced: FireRow = _row(FireRow, 5, 8, 10)
    trained: FireRow = _row(FireRow, 4, 7, 10)
    raw: FireRow = _row(FireRow, 3, 6, 9)


class CloseCombatTable(Model):
    """The lowest margin for each result. A margin below `suppressed` is undecided."""

    suppressed: Margin = 1
    disordered: Margin = 3
    knocked_out: Margin = 6


class ManeuverTable(Model):
    hold: Cell = 1
    one_action: Cell = 3
    two_actions: Cell = 6


class FireModifiers(Model):
    """Added to shots at defenders."""

    soft_cover: Cell = -1
    hard_cover: Cell = -2
    dug_in: Cell = -1


class CloseModifiers(Model):
    soft_cover: Cell = 1
    hard_cover: Cell = 2
    dug_in: Cell = 1
    flank: Cell = 1
    outnumbered: Cell = 0


class Charts(Model):
    die: Annotated[Whole, Field(ge=1, le=100)] = 10
    tie: Annotated[str, OneOf("draw", "defender", "reroll")] = "draw"
    discipline: Discipline = Discipline()
    fire_table: FireTable = FireTable()
    close_combat_table: CloseCombatTable = CloseCombatTable()
    maneuver_table: ManeuverTable = ManeuverTable()
    fire_modifiers: FireModifiers = FireModifiers()
    close_modifiers: CloseModifiers = CloseModifiers()


RATINGS = tuple(Discipline.model_fields)
