"""A batch of battles, and the ruleset that it is played under."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from sim.dice import Column, RuleError, Value
from sim.engine.battle.abilities.library import Library
from sim.engine.battle.abilities.vocabulary import EXCESS, FALLS, TAKES_DAMAGE, WOULD_FALL
from sim.engine.battle.actions import Action, Activation, Aimed
from sim.engine.battle.board.maps import Layout
from sim.engine.battle.board.sight import COVER, OBSCURED, VISIBLE, Sight, board_of
from sim.engine.battle.field import Field, Wounding, mustered
from sim.engine.battle.policies import Policy
from sim.engine.battle.profiles import RANGED, Catalogue, Muster, Profile, Span
from sim.engine.battle.referee import LAST_ACT, Referee
from sim.engine.battle.state import State, Who
from sim.engine.battle.witness import Witness
from sim.engine.scheduler import Batch, Process

Rules = TypeVar("Rules")
_LONGEST_CHAIN = 100  # of damage that sets off more damage
_EXCESS = f"<{EXCESS}>"  # a token, until casualties are removed
_TOTALS = ": attacker +{scored[0]}, defender +{scored[1]}; now {vp[0]} to {vp[1]}"


class Appraisal(NamedTuple):
    """What one profile's attacks on another are worth, as `worth_of` counts it.

    Both arrays end in (the attacker's level, the target's level). 0 means no attack.
    """

    shots: Column  # by (weapon, has moved, in the open or under either shelter, ...)
    blows: Column  # by (weapon, has charged, dealt or suffered, ...)


@dataclass(frozen=True)
class Ruleset(ABC, Generic[Rules]):
    """What a rulebook says. Battles under equal rulesets, on one map, share a batch."""

    rules: Rules
    mission: str

    hiding: ClassVar[str | None] = None  # the token of a unit that cannot be shot while in cover
    shelters: ClassVar[tuple[int, ...]] = COVER, OBSCURED  # the sight flags that lessen a shot
    bounty_by_the_wound: ClassVar[bool] = False  # or else only a whole unit scores
    shoots_out_of_melee: ClassVar[bool] = False  # if it may shoot while engaged; or else into it
    removal: ClassVar[str] = "{unit} is removed"

    @property
    @abstractmethod
    def library(self) -> Library:
        """The abilities and missions of `rules`."""

    @abstractmethod
    def actions(self, catalogue: Catalogue) -> Sequence[Action]:
        """Where plans tie, the one with the earlier action is taken."""

    @abstractmethod
    def appraise(self, pairs: Sequence[tuple[Profile, Profile]]) -> Iterable[Appraisal]:
        """For each attacker and target. An estimate will do, but it depends on that pair alone."""

    @abstractmethod
    def attack(self, battle: "Battle[Rules]", volley: Sequence[Aimed]) -> None:
        """Resolve an attack action."""

    @property
    @abstractmethod
    def rounds(self) -> int: ...

    def begin(self, battle: "Battle[Rules]") -> None:
        """What follows deployment."""

    def reactions(self) -> Iterable[tuple[str, Any]]:
        """Each trigger, and the process that it starts with the battle and its details."""
        return ()

    @abstractmethod
    def play_round(self, battle: "Battle[Rules]") -> Process:
        """Once the initiative is settled, it calls `turns.moment` with `round starts`."""

    @property
    def has_loose_markers(self) -> bool:
        return self.library.missions[self.mission].loose_markers

    def tidy_up(self, battle: "Battle[Rules]") -> None:
        """What comes between one round's scoring and the next round."""

    def markers_count(self, round_: int) -> bool:
        """Whether holding a marker in this round is worth anything."""
        return round_ in self.library.rounds_that_count(self.mission, self.rounds)

    def control(self, battle: "Battle[Rules]", who: Who) -> Column:
        """Each unit's weight at a marker, when a mission asks who holds it."""
        return battle.stat("control", who)

    def give(self, battle: "Battle[Rules]", token: str, who: Who, number: Column) -> None:
        """An ability hands out tokens. Override it for those that some units cannot hold."""
        battle.gain(token, who, number)

    def span(self, battle: "Battle[Rules]", who: Who, gun: Column, target: Who) -> Span:
        """Whom these guns can hit. `target` is by lane, or by (enemy, lane)."""
        return battle.catalogue.racks[RANGED].span(gun)

    def bounties(self, armies: Sequence[Sequence[Muster]], side: int) -> Sequence[float]:
        """For a planner: about how many victory points the enemy scores for removing each unit."""
        return [int(self.mission in self.library.paying_for_kills)] * len(armies[side])

    @property
    def splits_fire(self) -> bool:
        """Whether each gun of an attack picks its own target."""
        return False

    def stat(self, battle: "Battle[Rules]", name: str, who: Who) -> Column:
        """A stat under the modifiers in force. Override it for those of the rulebook itself."""
        return battle.referee.modified(battle, name, who, who.of(battle.printed(name, who.side)))

    def may_still_act(self, battle: "Battle[Rules]", side: int) -> Column:
        """By (slot, lane): in this round."""
        return battle.forces[side].ready

    def yet_to_activate(self, battle: "Battle[Rules]", side: int) -> Column:
        """Those that `may_still_act`, less any that may only react."""
        return self.may_still_act(battle, side)

    def falling(self, battle: "Battle[Rules]", who: Who) -> None:
        """What happens just before these units are removed."""


class Setup(NamedTuple):
    """One match-up. All but the first two fields may differ within a batch."""

    ruleset: Ruleset[Any]
    layouts: tuple[Layout, ...]
    armies: tuple[tuple[Muster, ...], ...]
    policies: tuple[Policy, ...]
    forbidden: tuple[frozenset[str], ...]
    first: int | None  # the side that takes the first turn, if the rules are not to decide
    side_abilities: tuple[tuple[tuple[str, float], ...], ...]  # each key, and its X or -1 if lent
    referee: Callable[["Battle[Any]"], Referee]


class Battle(Field, Generic[Rules]):
    def __init__(
        self, batch: Batch, layout: Layout, setups: Sequence[Setup], state: State | None = None
    ) -> None:
        """With no `state`, it is about to deploy."""
        self.setups, self.ruleset = setups, setups[0].ruleset
        self.rules: Rules = self.ruleset.rules
        armies, board = [setup.armies for setup in setups], board_of(layout)
        used = dict.fromkeys(unit.profile for both in armies for army in both for unit in army)
        catalogue = _catalogue_of(self.ruleset, tuple(used))
        state = state or mustered(armies, catalogue, board, batch.case)
        super().__init__(batch, board, catalogue, armies, state)
        self.kept: dict[Any, Any] = {}  # what others work out once for this batch
        self.witness: Witness | None = None
        self.terms = self.ruleset.library.missions[self.ruleset.mission]
        self.referee = setups[0].referee(self)
        self.actions = [*self.ruleset.actions(catalogue), *self.referee.actions()]

    def take(self, lanes: Column, *, other_dice: bool = False) -> "Battle[Rules]":
        """A copy of some lanes, which plays on from the next round as they would here."""
        batch = self.batch.take(lanes, other_dice=other_dice)
        return Battle(batch, self.board.layout, self.setups, self.state.take(lanes))

    def stats(self, name: str, side: int) -> Column:
        """By (slot, lane): a stat, read through the modifiers in force."""
        return self.ruleset.stat(self, name, self._whole_sides[side])

    def stat(self, name: str, who: Who) -> Column:
        values = self.ruleset.stat(self, name, who)
        return values.astype(np.int16) if values.dtype == np.int8 else values

    @cached_property
    def _whole_sides(self) -> list[Who]:
        return [force.everyone(self.batch.lanes) for force in self.forces]

    def by_setup(self, values: Sequence[Any], lanes: Column) -> Value:
        """Each lane's value, from one for each set-up; a single one if they are all alike."""
        if values.count(values[0]) == len(values):
            return values[0]
        return np.array(values).take(self.batch.case.take(lanes))

    def permits(self, action: str, side: int, lanes: Column) -> Value:
        """Whether the side's `forbid` leaves it this action."""
        if action not in self._ever_forbidden[side]:
            return True
        return self.by_setup([action not in s.forbidden[side] for s in self.setups], lanes)

    @cached_property
    def _ever_forbidden(self) -> list[frozenset[str]]:
        return [frozenset().union(*(s.forbidden[side] for s in self.setups)) for side in (0, 1)]

    def offers_a_move(self, act: Activation) -> bool:
        moves = {tag for action in self.actions if action.move for tag in action.counts_as}
        return act.allowed is None or not moves.isdisjoint(act.allowed)

    def moving_alike(self, act: Activation) -> list[Column]:
        """Positions in the activation, by gait if that can matter."""
        return self.by_gait(act.who) if self.offers_a_move(act) else [np.arange(act.size)]

    def remove_casualties(self) -> None:
        """Fire what follows damage, and remove those who have fallen, until all is still."""
        for _ in range(_LONGEST_CHAIN):
            wounded, self.wounded = self.wounded, []
            if not wounded:
                return
            for victims, lost, *_ in wounded if self.referee.awaits(TAKES_DAMAGE) else ():
                self.referee.fire(
                    self, TAKES_DAMAGE, victims.where(lost > 0), damage=lost[lost > 0]
                )
            spilling = wounded if EXCESS in self.ruleset.library.phrases.read else ()
            for victims, lost, _, _, damage in spilling:
                self.gain(_EXCESS, victims, damage - lost)
            for wounding in wounded:
                self._remove(wounding)
            for wounding in spilling:
                self.set_tokens(_EXCESS, wounding.victims, 0)
        names = ", ".join(dict.fromkeys(self.referee.lately))
        raise RuleError(
            f"these abilities set each other off {_LONGEST_CHAIN} times running: {names}"
        )

    def is_exposed(self, who: Who, sight: Sight) -> Column:
        """Whether these units can be shot by an enemy that has this sight of them."""
        hides = self.tokens(self.ruleset.hiding, who) > 0 if self.ruleset.hiding else False
        exposed: Column = sight.has(VISIBLE) & ~(sight.has(COVER) & hides)
        return exposed

    def leave(self, who: Who) -> None:
        """Go into reserve."""
        self.drop_marker(who)
        self.lift(who)

    def _remove(self, wounding: Wounding) -> None:
        victims, lost, left, by, _ = wounding
        index = np.flatnonzero((left == 0) & (lost > 0))
        if LAST_ACT in self.forces[victims.side].tokens:  # it has fallen once already
            again = self.tokens(LAST_ACT, victims.pick(index)) > 0
            self.take_off(victims.pick(index[again]))
            index = index[~again]
        for trigger in (WOULD_FALL, FALLS, None):
            who = victims.pick(index)
            falling = (self.wounds(who) == 0) & (self.cells(who) != self.board.off)
            if LAST_ACT in self.forces[who.side].tokens:
                self.set_tokens(LAST_ACT, who.where(~falling), 0)
            index = index[falling]
            if not index.size:
                return
            if trigger:
                who = victims.pick(index)
                self.referee.fire(self, trigger, who, excess=self.tokens(_EXCESS, who))
        who = victims.pick(index)
        if by is not None:
            self.forces[by.side].kills.ravel()[by.at[index]] += 1
        lingers = self.tokens(LAST_ACT, who) > 0
        if lingers.any():  # only a unit with a wound can act
            self.heal(who.where(lingers), 1)
        self.take_off(who.where(~lingers))

    def take_off(self, who: Who) -> None:
        """Remove units whose fall is settled."""
        if not who.size:
            return
        if LAST_ACT in self.forces[who.side].tokens:
            self.set_tokens(LAST_ACT, who, 0)
            self._set_wounds(who, np.zeros(who.size, np.int16))
        self.drop_marker(who)
        self.ruleset.falling(self, who)
        self.tell("removed", who, self.ruleset.removal)
        self.lift(who)

    def score(self, scored: Column, text: str, where: Column | None = None, **fields: Any) -> None:
        """Award victory points, and log them. Arrays other than `where` are by (side, lane)."""
        points = self.state.victory_points
        points += scored if where is None else scored * where
        if self.log:
            lanes = self.batch.lanes if where is None else np.flatnonzero(where)
            told = {
                key: value.T[lanes] if isinstance(value, np.ndarray) else value
                for key, value in {**fields, "scored": scored, "vp": points}.items()
            }
            self.log.add("score", lanes, text + _TOTALS, **told)

    @property
    def lead(self) -> Column:
        """The attacker's victory points less the defender's."""
        ahead: Column = self.state.victory_points[0] - self.state.victory_points[1]
        return ahead


@lru_cache(maxsize=8)
def _catalogue_of(ruleset: Ruleset[Any], profiles: tuple[Profile, ...]) -> Catalogue:
    """The ruleset is part of the key, since tables that depend on it are kept with the result."""
    return Catalogue(profiles)
