"""The shape of a pack, and how one is laid over another."""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from sim.engine import Flag, Game, Model, OneOf, ScenarioError, Text, Whole
from sim.engine.battle.abilities.parts import X
from sim.engine.battle.abilities.syntax import Words
from sim.engine.battle.abilities.verbs import split_value
from sim.engine.errors import fold, shown
from sim.engine.fields import listed
from sim.engine.language.terms import identifier
from sim.files.document import Fields, located, origin_of
from sim.files.validation import validated
from sim.files.versions import why_unreadable

MODELLED, PARTLY, ARMY_BUILDING, NOT_MODELLED = STATUSES = (
    "modelled",
    "partly modelled",
    "army building",
    "not modelled",
)
ABILITIES, POOLS, MISSIONS = SECTIONS = "abilities", "pools", "missions"
COMMON = "common"


def key_of(heading: str) -> str:
    """`Venom X` is found by `venom`."""
    key, value = split_value(heading)
    return key if value == X else identifier(heading)


def _or_nothing(written: Any) -> Any:
    return {} if written is None else written


def _by_option(written: Any) -> Any:
    """An option that is only named gives the rule or ability of that name."""
    written = listed(written)
    return {str(name): [name] for name in written} if isinstance(written, list) else written


class Entry(Model):
    """What a pack says of one printed rule."""

    status: Annotated[str, OneOf(*STATUSES)] = MODELLED
    leaves_out: Text = ""
    gives: Words | None = None  # by default, the ability of the same name
    restricts: Flag = False  # it limits when a weapon profile may be used
    also_called: Words = ()
    text: dict[str, Words] = Field(default_factory=dict)  # fingerprints, by source

    @model_validator(mode="after")
    def _says_what_is_left_out(self) -> Self:
        if self.status == PARTLY and not self.leaves_out:
            raise ValueError("say what is missing, under `leaves_out`")
        if self.status == MODELLED and self.leaves_out:
            raise ValueError(f"a rule that leaves something out has `status: {PARTLY}`")
        if self.gives and not self.plays:
            raise ValueError(f"a rule that gives abilities is {MODELLED}, or {PARTLY}")
        return self

    @property
    def plays(self) -> bool:
        return self.status in (MODELLED, PARTLY)

    def over(self, under: "Entry | None") -> "Entry":
        """An entry that says nothing of how the rule plays leaves that as it was."""
        if under is None:
            return self
        own = set(self.model_fields_set)
        if own & {"status", "gives"}:
            own |= {"status", "gives", "leaves_out"}
        return under.model_copy(update={field: getattr(self, field) for field in own})


class Choice(Model):
    """Something that a side picks before the battle."""

    options: Annotated[dict[str, Words], BeforeValidator(_by_option)] = Field(default_factory=dict)
    default: Words = ()
    pick: Annotated[Whole, Field(ge=1)] = 1  # at most
    differs_from: Text | None = None  # another choice, whose options it may not repeat

    def over(self, under: "Choice | None") -> "Choice":
        if under is None:
            return self
        own = {field: getattr(self, field) for field in self.model_fields_set}
        return under.model_copy(update=own | {"options": under.options | self.options})


class Written(Model):
    """A pack's top level. The three sections of the language are checked by the game."""

    format: Any
    game: Text
    description: Text = ""
    teams: Words = ()
    values_add_up: Flag = False
    side: Words = ()
    choices: dict[str, Choice] = Field(default_factory=dict)
    units: dict[str, Words] = Field(default_factory=dict)
    rules: Annotated[
        dict[str, Annotated[Entry, BeforeValidator(_or_nothing)]], BeforeValidator(_or_nothing)
    ] = Field(default_factory=dict)
    abilities: dict[str, Any] | None = None
    pools: dict[str, Any] | None = None
    missions: dict[str, Any] | None = None


class PackFile:
    """One file, or one pack that a scenario writes out."""

    def __init__(self, document: Any, game: Game, file: str = "") -> None:
        if not isinstance(document, Fields):
            cause = f"expected a pack, with `format`, `game` and `rules`, got {shown(document)}"
            raise ScenarioError(cause, "packs", file=file)
        if "format" in document and (cause := why_unreadable(document["format"]) or ""):
            raise ScenarioError([located(document, ["format"], cause)])
        self.document, self.written = document, validated(Written, document)
        if fold(self.written.game) != fold(game.name):
            cause = f"this pack is for {shown(self.written.game)}, not {game.name}"
            raise ScenarioError([located(document, ["game"], cause)])

    @cached_property
    def sections(self) -> Fields:
        """Its abilities, pools and missions, as they would stand under `rules`."""
        found = Fields(origin=self.document.origin)
        for section in SECTIONS:
            found.put(
                section, self.document.get(section) or Fields(), origin_of(self.document, section)
            )
        return found
