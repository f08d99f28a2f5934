"""The questions that a battle asks of its abilities.

Each method gets the battle first. `abilities/` holds the referee that answers them.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from sim.dice import Column, Value
from sim.engine.battle.actions import Action, Activation, Aimed
from sim.engine.battle.profiles import Rack
from sim.engine.battle.state import Who

# What an ability may say about an action.
FORBIDDEN, TIMES, EXTRA_COST, EXTRA_INCHES = "forbidden", "times", "extra cost", "extra inches"
REQUIRED = "required"  # an activation must begin with one such action, if it can
ENGAGED, HIDING = "engaged", "hiding"  # with the names of actions, what it may be taken despite
# Tokens by which an ability speaks to the order of play.
CANCELLED, GOES_NEXT = "<its action is cancelled>", "<goes next>"
MOST_DEPTH = 8  # of free actions that grant free actions

TIED_UP = "friends in the melee"  # what a shot may be taken despite
LAST_ACT = "<falls after its free action>"  # a token
HIDE = Action(HIDING)  # a stance and no action, but abilities rule on it in the same way

InHand = tuple[Rack, Column]


def despite(obstacle: str) -> str:
    return f"despite {obstacle}"


class Altered(NamedTuple):
    """One ability's change to the dice of an attack."""

    change: Any
    role: str  # "attacker" or "target": whose ability it is
    where: Column
    x: Column


class Strike(NamedTuple):
    """One weapon's use on one target, in each lane."""

    attacker: Who
    target: Who
    kind: str
    weapon: Column
    facts: Mapping[str, Value]  # cover, moved, charged, retaliating


class Granted(NamedTuple):
    """A free action that is waiting to be taken."""

    name: str  # of the ability
    act: Activation


class Referee(Protocol):
    is_idle: bool  # the rules hold no ability but those of the game's own missions
    aims: bool  # some ability changes whom a gun can hit
    remembers: bool  # some rule asks what a unit has done
    lately: list[str]  # the abilities that fired last, to name in an error

    def actions(self) -> Sequence[Action]: ...

    def awaits(self, trigger: str) -> bool:
        """Whether any ability in this batch has the trigger."""

    def holds(self, battle: Any, key: str, who: Who) -> Column:
        """X plus 1 where a unit has this ability or token, and else 0."""

    def modified(self, battle: Any, stat: str, who: Who, value: Column) -> Column:
        """A stat's value under the abilities in force."""

    def ruling(
        self, battle: Any, aspect: str, action: Action, who: Who, weapon: InHand | None = None
    ) -> Value:
        """What abilities say of one aspect of an action: by lane, or 0 if they say nothing."""

    def rules_on_weapons(self, action: Action) -> Sequence[str]:
        """The aspects of an attack action that may differ from weapon to weapon."""

    def protected(self, battle: Any, kind: str, who: Who) -> Column | None:
        """By (enemy, lane): those that these units may not attack in this way."""

    def doomed(self, battle: Any, who: Who) -> Value:
        """Whether an ability will remove these units as their activation ends."""

    def fire(self, battle: Any, trigger: str, who: Who, **facts: Value) -> None:
        """Something has happened to these units."""

    def fire_for_side(self, battle: Any, trigger: str, sides: Mapping[int, Column]) -> None:
        """A moment has come for each of these sides, in the lanes of its mask."""

    def expire(self, battle: Any, duration: str, lanes: Column, who: Who | None = None) -> None:
        """A stretch of play is over, perhaps only for these units."""

    def redirected(self, battle: Any, aimed: Aimed) -> Aimed: ...

    def alterations(self, battle: Any, strike: Strike) -> list[Altered]:
        """Fire what comes before the dice, and list the changes to them."""

    def aiming(self, battle: Any, who: Who, gun: Column, target: Who) -> list[Altered]:
        """The changes to whom these guns can hit, with a row for each target. Nothing fires."""

    def landed(self, battle: Any, strike: Strike, **results: Column) -> None:
        """Fire what follows one weapon's `damage`."""

    def free_actions(self) -> list[Granted]:
        """Those granted since the last call."""

    def uses(self, battle: Any) -> dict[tuple[int, str], Column]:
        """By side and name: how often each ability has come into play."""
