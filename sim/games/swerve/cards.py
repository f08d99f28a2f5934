"""Cards, tactics and sides, as a scenario writes them."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from sim.engine import Flag, Listed, Model, OneOf, ScenarioError, Text, Unit, Whole
from sim.engine.errors import fold
from sim.engine.fields import MAX_UNITS, LowerIsBetter

COMBATANTS = ("vehicle", "unit")
WEAPONS = ("front_weapon", "rear_weapon")
ACTIONS = ("swerve", "ability", "tactic")
TIMINGS = ("combat", "close_combat", "close_combat_attacker", "close_combat_defender", "main")

Amount = Annotated[Whole, Field(ge=-99_999, le=99_999)]
Power = Annotated[Whole, Field(ge=0, le=999)]
Cards = Annotated[Whole, Field(ge=0, le=999)]


class Effect(Model):
    accuracy: Amount = 0
    speed: Amount = 0
    reduce: Amount = 0
    cost: Annotated[Power, LowerIsBetter] = 0


class Ability(Effect):
    timing: Annotated[str, OneOf(*TIMINGS)] = "combat"
    swerve: Flag = True

    @model_validator(mode="after")
    def _has_a_cost(self) -> Self:
        if not (self.swerve or self.cost):
            cause = "an ability that needs no swerve must cost power, or it would never stop"
            raise ScenarioError(cause, "cost")
        return self


class Tactic(Effect):
    """One with no effect is a blank, which stands for all the other cards of a deck."""

    name: Text = ""
    count: Cards = 1
    role: Annotated[str, OneOf("attacker", "defender", "either")] | None = None
    needs: Annotated[str, OneOf(*COMBATANTS, "nothing")] | None = None


class Card(Unit):
    """A card in play."""

    type: Annotated[str, OneOf(*COMBATANTS, *WEAPONS, "maneuver", "gear")]
    accuracy: Amount = 0
    speed: Amount = 0
    swerved: Flag = False
    focused: Flag = False
    combatant: Flag = True
    ability: Ability | None = None


def _not_too_many(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    if (total := sum(card.count for card in cards)) > MAX_UNITS:
        raise ValueError(f"a side has at most {MAX_UNITS} cards in play, not {total}")
    return cards


Tactics = Annotated[tuple[Tactic, ...], Listed, Field(max_length=100)]


class Side(Model):
    policy: Annotated[str, OneOf("all_in", "thrifty", "optimal")] = "all_in"
    start: Amount = 0
    power: Power = 0
    cards: Annotated[tuple[Card, ...], Listed, AfterValidator(_not_too_many)] = ()
    hand: Tactics = ()
    deck: Tactics = ()
    draw: Cards | None = None
    forbid: Annotated[tuple[Annotated[str, OneOf(*ACTIONS)], ...], Listed] = ()


def _not_optimal(policy: Any) -> Any:
    if fold(policy) == "optimal":
        raise ValueError(
            "`optimal` is for one combat. In a series it would need to look ahead to later "
            "combats and draws, which no policy does. Choose all_in or thrifty."
        )
    return policy


class SeriesSide(Side):
    policy: Annotated[str, OneOf("all_in", "thrifty"), BeforeValidator(_not_optimal)] = "all_in"


class Schedule(Model):
    turns: Annotated[Whole, Field(ge=1, le=50)] = 1
    combats_per_turn: Annotated[Whole, Field(ge=1, le=50)] = 3


class Rules(Model):
    tie: Annotated[str, OneOf("draw", "attacker", "defender")] = "draw"
    hand_size: Cards = 6
    draw_per_turn: Cards = 2
    tactic_limit: Cards | None = None
