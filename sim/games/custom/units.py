"""Units and weapons, with the designer's stats as their fields."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    Field,
    ValidationError,
    ValidationInfo,
    WrapSerializer,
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
from sim.engine.battle.abilities.syntax import AbilityNames, left_out
from sim.engine.battle.abilities.verbs import split_value
from sim.engine.errors import fold, shown, suggestion
from sim.engine.fields import from_roster_file
from sim.engine.keywords import read_keyword
from sim.engine.language.terms import identifier
from sim.games.custom import syntax
from sim.games.custom.blanks import blank_of, or_blank, or_no_range
from sim.games.custom.rulebook import Rulebook
from sim.games.custom.squads import (
    ABILITIES,
    CASUALTIES,
    LEADER,
    MEMBERS,
    cards_of,
    figures,
    part,
    weapons_of,
)
from sim.games.custom.stats import MAX_MOVE, MAX_STAT, Blank, annotation_of

MAX_MODELS = 100
MAX_WEAPONS = 8
MAX_MEMBERS = 12
DEFAULT_MOVE = 6
Card = TypeVar("Card", bound=Model)


class Weapon(Model):
    name: Text = ""
    type: Annotated[str, OneOf("ranged", "melee")]


class _Measured(Weapon):
    """Under rules that ask for its range. A melee weapon that has none reaches 0."""

    @model_validator(mode="after")
    def _reaches_nothing_in_melee(self) -> Self:
        if self.type == "melee" and "range" in self.model_fields_set:
            vars(self)["range"] = vars(self)["range"] or 0
        return self


class Member(Model):
    """Some of a unit's models. What it leaves out is as the unit has it."""

    name: Text = ""
    models: Annotated[Whole, Field(ge=1, le=MAX_MODELS)] = 1


class CustomUnit(Unit):
    """A stat may be left out if no rule asks for it."""

    models: Annotated[Whole, Field(ge=1, le=MAX_MODELS)] = 1

    @model_validator(mode="after")
    def _counts_its_members(self) -> Self:
        listed = sum(member.models for member in part(self, MEMBERS) or ())
        if listed > (MAX_MODELS if self.models == 1 else self.models):
            limit = MAX_MODELS if self.models == 1 else f"the unit's {self.models}"
            raise ScenarioError(f"they are {listed} models, which is more than {limit}", MEMBERS)
        vars(self)["models"] = max(self.models, listed)
        if part(self, CASUALTIES):
            figures(self)
        return self

    @model_validator(mode="after")
    def _carries_the_named_weapon(self) -> Self:
        chosen = getattr(self, "weapon", None)
        carried = [weapon.name for weapon in weapons_of(self) if weapon.name]
        if chosen is not None and fold(chosen) not in map(fold, carried):
            cause = f"it carries no {shown(chosen)}. {suggestion(chosen, carried)}"
            raise ScenarioError(cause, "weapon")
        return self

    @model_validator(mode="after")
    def _note_doubtful_blanks(self) -> Self:
        # Beside the fields that were set, so that a doubt goes when its stat is given.
        if doubts := list(self._doubts()):
            vars(self)["caveats"] = tuple(dict.fromkeys((*self.caveats, *doubts)))
        return self

    def _doubts(self) -> Iterator[str]:
        for card in (*cards_of(self), *weapons_of(self)):
            whose = "" if card is self else f"{card.name or 'a weapon'}'s "
            for label, value in vars(card).items():
                if isinstance(value, Blank) and value.doubt:
                    yield f"{whose}{label} is a dash, {value.doubt}."

    def not_modelled(self) -> list[str]:
        cards = [*cards_of(self), *weapons_of(self)]
        unknown = [word.name for card in cards for word in card.keywords if word.keyword is None]
        listed = [rule for card in cards if isinstance(card, Unit) for rule in card.unmodelled]
        listed += left_out(*(card for card in cards if part(card, ABILITIES)))
        return list(dict.fromkeys([*unknown, *listed]))


class _Defined(KeywordOf):
    """One of the keywords that the designer defined for this kind of card."""

    def __init__(self, keywords: Sequence[Keyword]) -> None:
        super().__init__("custom")
        self._keywords = list(keywords)

    def known(self) -> list[Keyword]:
        return self._keywords


def card_models(book: Rulebook, *, any_stat: bool) -> tuple[type[CustomUnit], list[type[Model]]]:
    """The model of a unit, and those of its parts."""
    extra = {"extra": "allow" if any_stat else "forbid"}
    weapon_fields = _fields(book, book.weapon_stats, book.keywords.on_weapons, of_weapon=True)
    reach = book.weapon_stats["range"]
    weapon_fields["range"] = or_no_range(annotation_of(reach, book.dice)), reach.default
    stats = {identifier(label) for label in (*book.unit_stats, *book.weapon_stats)}
    if "weapon_count" not in stats:  # a spreadsheet has one column of that name
        weapon_fields["count"] = Annotated[Whole, Field(ge=0, le=MAX_MODELS)] | None, None
    base = _Measured if book.reads & {"weapon.range", "target_weapon.range"} else Weapon

    def model(
        title: str, base: type[Card], own: dict[str, Any], parts: dict[str, Any]
    ) -> type[Card]:
        parts = {key: field for key, field in parts.items() if key not in stats}
        made = create_model(title, __base__=base, __cls_kwargs__=extra, **own, **parts)
        made.__parts__ = frozenset(parts)  # type: ignore[attr-defined]
        return made

    # Without abilities, a spreadsheet's column of that name is not read as one.
    named = (
        AbilityNames
        if any_stat
        else Annotated[AbilityNames, AfterValidator(partial(_defined, book))]
    )
    able: dict[str, Any] = {ABILITIES: (named, ())} if any_stat or book.library.listable else {}
    weapon = model("Weapon", base, weapon_fields, able)
    fields = _fields(book, book.unit_stats, book.keywords.on_units, of_weapon=False)
    health, move = book.unit_stats[book.rules.health].default, book.unit_stats["move"].default
    fields[book.rules.health] = Annotated[Whole, Field(ge=1, le=MAX_STAT)] | None, health
    fields["move"] = (
        Annotated[Inches, Field(ge=0, le=MAX_MOVE)],
        DEFAULT_MOVE if move is None else move,
    )
    fields["weapons"] = Annotated[tuple[weapon, ...], Field(max_length=MAX_WEAPONS)], ()  # type: ignore[valid-type]
    differing: dict[str, Any] = {key: (kind | None, None) for key, (kind, _) in fields.items()}
    differing["keywords"] = fields["keywords"]
    member = model("Member", Member, differing, able)
    fields["weapon"] = Text | None, None
    squad: dict[str, Any] = {
        MEMBERS: (Annotated[tuple[member, ...], Field(max_length=MAX_MEMBERS)], ()),  # type: ignore[valid-type]
        CASUALTIES: (syntax.Names, ()),
    }
    leader = model("Leader", CustomUnit, fields, able | squad)
    by_name = WrapValidator(_name_or, json_schema_input_type=str | dict[str, Any] | None)
    squad[LEADER] = Annotated[leader | None, by_name, WrapSerializer(_name_or)], None
    return model("Unit", CustomUnit, fields, able | squad), [weapon, member, leader]


def _defined(book: Rulebook, abilities: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
    """In a roster file, an ability that the rules lack is only not modelled."""
    read = []
    for text in abilities:
        try:
            book.library.held([text], "")
            read.append(text)
        except ScenarioError as error:
            if not from_roster_file(info) or split_value(text)[0] in book.library.listable:
                raise ValueError(error.problems[0].cause) from None
            read.append(f"{text}*")
    return tuple(read)


def _name_or(leader: Any, read: Callable[[Any], Any]) -> Any:
    """A name stays one until the roster is known."""
    return leader if isinstance(leader, str) else read(leader)


def _fields(
    book: Rulebook, stats: dict[str, syntax.Stat], keywords: list[Keyword], *, of_weapon: bool
) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for label, stat in stats.items():
        annotation = annotation_of(stat, book.dice)
        annotation = annotation | None if stat.default is None else annotation
        if blank := blank_of(book, label, stat, of_weapon=of_weapon):
            annotation = or_blank(annotation, blank)
        fields[label] = annotation, blank if isinstance(stat.default, Blank) else stat.default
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
