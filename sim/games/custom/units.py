"""Units and weapons, with the designer's stats as their fields."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    Field,
    ValidationError,
    WrapValidator,
    create_model,
    model_validator,
)

from sim.engine import (
    Inches,
    Keyword,
    KeywordOf,
    Listed,
    Model,
    OneOf,
    Printed,
    ScenarioError,
    Text,
    Unit,
    Whole,
)
from sim.engine.errors import fold, shown, suggestion
from sim.engine.keywords import read_keyword
from sim.games.custom import syntax
from sim.games.custom.rulebook import Rulebook
from sim.games.custom.stats import MAX_MOVE, MAX_STAT, annotation_of

MAX_MODELS = 100
MAX_WEAPONS = 8
DEFAULT_MOVE = 6


class Weapon(Model):
    name: Text = ""
    type: Annotated[str, OneOf("ranged", "melee")]


class CustomUnit(Unit):
    """A stat may be left out if no rule asks for it."""

    models: Annotated[Whole, Field(ge=1, le=MAX_MODELS)] = 1

    @model_validator(mode="after")
    def _carries_the_named_weapon(self) -> Self:
        chosen = getattr(self, "weapon", None)
        carried = [weapon.name for weapon in getattr(self, "weapons", ()) if weapon.name]
        if chosen is not None and fold(chosen) not in map(fold, carried):
            cause = f"it carries no {shown(chosen)}. {suggestion(chosen, carried)}"
            raise ScenarioError(cause, "weapon")
        return self

    def not_modelled(self) -> list[str]:
        cards: list[Any] = [self, *getattr(self, "weapons", ())]
        unknown = [word.name for card in cards for word in card.keywords if word.keyword is None]
        return list(dict.fromkeys([*unknown, *self.unmodelled]))


class _Defined(KeywordOf):
    """One of the keywords that the designer defined for this kind of card."""

    def __init__(self, keywords: Sequence[Keyword]) -> None:
        super().__init__("custom")
        self._keywords = list(keywords)

    def known(self) -> list[Keyword]:
        return self._keywords


def card_models(book: Rulebook, *, any_stat: bool) -> tuple[type[CustomUnit], type[Weapon]]:
    extra = {"extra": "allow" if any_stat else "forbid"}
    weapon_fields = _fields(book, book.weapon_stats, book.keywords.on_weapons)
    weapon = create_model("Weapon", __base__=Weapon, __cls_kwargs__=extra, **weapon_fields)
    fields = _fields(book, book.unit_stats, book.keywords.on_units)
    health, move = book.unit_stats[book.rules.health].default, book.unit_stats["move"].default
    fields[book.rules.health] = Annotated[Whole, Field(ge=1, le=MAX_STAT)] | None, health
    fields["move"] = (
        Annotated[Inches, Field(ge=0, le=MAX_MOVE)],
        DEFAULT_MOVE if move is None else move,
    )
    fields["weapons"] = Annotated[tuple[weapon, ...], Field(max_length=MAX_WEAPONS)], ()  # type: ignore[valid-type]
    fields["weapon"] = Text | None, None
    return create_model("Unit", __base__=CustomUnit, __cls_kwargs__=extra, **fields), weapon


def _fields(
    book: Rulebook, stats: dict[str, syntax.Stat], keywords: list[Keyword]
) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for label, stat in stats.items():
        annotation = annotation_of(stat, book.dice)
        fields[label] = (annotation | None if stat.default is None else annotation), stat.default
    held_here = WrapValidator(partial(_held_here, book.keywords.all))
    printed = Annotated[Printed, _Defined(keywords), held_here]
    each_once = AfterValidator(_each_once)
    return fields | {"keywords": (Annotated[tuple[printed, ...], Listed, each_once], ())}


def _held_here(defined: list[Keyword], written: Any, read: Callable[[Any], Printed]) -> Printed:
    """Says so if the rules define the keyword, but for the other kind of card."""
    try:
        return read(written)
    except ValidationError as unknown:
        try:
            word = read_keyword(str(written), defined)
        except ValueError:
            raise unknown from None
    raise ValueError(
        f"the rules do not let this card hold {word.name}: move it between the unit and its "
        "weapon, or change its `held_by`, which is `weapon` by default"
    )


def _each_once(keywords: tuple[Printed, ...]) -> tuple[Printed, ...]:
    seen: dict[str, Printed] = {}
    for word in keywords:
        if seen.setdefault(word.name, word) != word:
            raise ValueError(f"it has both {seen[word.name]} and {word}: keep one")
    return keywords
