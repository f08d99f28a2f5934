"""The shape of abilities, pools and missions, as a designer writes them."""

from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, WithJsonSchema

from sim.engine.fields import Flag, Inches, Listed, Model, Number, OneOf, Text, Whole

MAX_ABILITIES = 600
MAX_EFFECTS = 12
# From the shortest. The last three end when a certain unit attacks or activates.
STRETCHES = ("attack", "activation", "phase", "turn", "round", "battle")
NEXT_ATTACK, NEXT_ACTIVATION, UNTIL_SOURCE = (
    "next attack",
    "next activation",
    "until unit activates",
)
DURATIONS = (*STRETCHES, NEXT_ATTACK, NEXT_ACTIVATION, UNTIL_SOURCE)
HOLDERS = ("card", "side", "every unit", "every side", "attacker", "defender")

Expression = Annotated[Any, WithJsonSchema({"type": ["string", "number", "boolean"]})]
Words = Annotated[tuple[Text, ...], Listed]
Duration = Annotated[str, OneOf(*DURATIONS)]


class AbilityList:
    """Marks the field in which a card or a side names its abilities."""


AbilityNames = Annotated[tuple[Text, ...], Listed, AbilityList]


def left_out(*cards: Any) -> list[str]:
    """The abilities that these cards mark with *, as having no effect."""
    return [
        text.replace("*", "").strip() for card in cards for text in card.abilities if "*" in text
    ]


class Effect(Model):
    """One line says what happens. The others say how much, to whom, and for how long."""

    # Changes, which hold while the ability applies or for as long as they last.
    stat: Text | None = None
    grant: Text | None = None
    ignore: Text | None = None
    forbid: Words | None = None
    require: Words | None = None
    allow: Words | None = None
    cost_of: Words | None = None
    distance_of: Words | None = None
    protect_from: Annotated[str, OneOf("shots", "fights")] | None = None
    cross: Words | None = None
    # Events, which happen once.
    give_token: Text | None = None
    remove_token: Text | None = None
    damage: Expression = None
    heal: Expression = None
    lose_models: Expression = None
    remove: Flag | None = None
    leave_table: Flag | None = None
    set_up: Text | None = None
    step_back: Flag | None = None
    free_action: Words | None = None
    ready: Flag | None = None
    activate_next: Flag | None = None
    redirect: Flag | None = None
    cancel: Flag | None = None
    place: Text | None = None
    claim: Flag | None = None
    gain: Text | None = None
    score: Expression = None
    win: Flag | None = None
    end_battle: Flag | None = None

    to: Text | None = None
    when: Expression = None
    lasts: Duration | None = None
    only_while: Expression = None
    plus: Expression = None
    becomes: Expression = None
    times: Expression = None
    despite: Words | None = None
    amount: Expression = None
    up_to: Expression = None
    beyond: Expression = None
    unseen: Flag | None = None
    at: Text | None = None
    inches: Expression = None
    only_once: Flag | None = None
    ends: Expression = None
    toward: Text | None = None


def _as_a_list(written: Any) -> Any:
    return [written] if isinstance(written, dict) else written


def one_or_several(effect: type[Effect]) -> Any:
    """The type of `do`, for a game that adds lines of its own to an effect."""
    listed: Any = tuple[effect, ...]  # type: ignore[valid-type]
    either = BeforeValidator(_as_a_list, json_schema_input_type=effect | listed)
    return Annotated[listed, Field(max_length=MAX_EFFECTS), either]


Effects: Any = one_or_several(Effect)


class Clause(Model):
    """When something happens, to whom, and at what price."""

    trigger: Words = ()
    action: Expression = None  # its cost, if a unit takes it as an action
    phase: Text | None = None
    loud: Flag | None = None  # a unit that hides cannot take the action
    who: Text | None = None
    when: Expression = None
    roll: Expression = None
    do: Effects = ()
    lasts: Duration | None = None
    limit: Text | None = None
    group: Text | None = None  # abilities of one group share their limit
    cost: dict[str, Expression] | None = None
    optional: Flag | None = None
    use_when: Expression = None
    spent_if: Expression = None
    shows: dict[str, Expression] | None = None  # figures for a replay to give beside a score


class Ability(Clause):
    held_by: Annotated[str, OneOf(*HOLDERS)] | None = None
    numbers: dict[str, Number] | None = None
    drawback: Flag | None = None
    also: Annotated[tuple[Clause, ...], Field(max_length=MAX_EFFECTS)] = ()


class Pool(Model):
    """Something that each side earns and spends."""

    start: Expression = None
    each_round: Expression = None
    each_turn: Expression = None
    most: Expression = None
    kept: Flag = True  # from one round to the next


class Mission(Model):
    markers: Expression = None  # as on the map, unless this says how many to scatter
    apart: Annotated[Inches, Field(ge=0, le=36)] | None = None
    loose_markers: Flag = False
    most: Annotated[Whole, Field(ge=0, le=9999)] | None = None  # that its own abilities score
    includes: Words = ()  # other missions, whose abilities it has too
    abilities: dict[str, Ability] = Field(default_factory=dict, max_length=MAX_EFFECTS * 3)
    winner: Annotated[tuple[Expression, ...], Field(max_length=6)] = ()


class AbilityRules(Model):
    """What a game with a board adds to its `rules`."""

    abilities: dict[str, Ability] = Field(default_factory=dict, max_length=MAX_ABILITIES)
    pools: dict[str, Pool] = Field(default_factory=dict, max_length=MAX_EFFECTS)
    missions: dict[str, Mission] = Field(default_factory=dict, max_length=MAX_EFFECTS * 3)

    @cached_property
    def _text(self) -> str:
        return self.model_dump_json()

    def __hash__(self) -> int:
        return hash(self._text)
