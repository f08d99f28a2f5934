"""Which actions and weapons the rules leave a unit, now or after other actions."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.actions import Action, Activation, memory_of, spent_in
from sim.engine.battle.battle import Battle
from sim.engine.battle.masks import both, only
from sim.engine.battle.profiles import NOBODY, Rack
from sim.engine.battle.referee import (
    ENGAGED,
    EXTRA_COST,
    EXTRA_INCHES,
    FORBIDDEN,
    HIDE,
    HIDING,
    REQUIRED,
    TIMES,
    despite,
)
from sim.engine.battle.state import Who

LONGEST_MOVE = 60  # inches
_MOST_POINTS = 30


class _Rulings(NamedTuple):
    """What holds for one weapon in each lane, whatever else the unit does."""

    weapon: Column  # kept alive, as its identity is the key
    usable: Column
    others: list[tuple[Action, str, Value]]


class Legality:
    """Answers are masks over the activation's lanes, and hold until it next acts.

    While a unit is `choosing_stance`, it counts as not hiding, unless it must.
    """

    def __init__(
        self, battle: Battle[Any], act: Activation, *, choosing_stance: bool = False
    ) -> None:
        self.battle, self.act = battle, act
        self.engaged = battle.engaged(act.who)
        hiding = None if choosing_stance else battle.ruleset.hiding
        self.hiding = battle.tokens(hiding, act.who) > 0 if hiding else np.zeros(act.size, bool)
        self._answers: dict[tuple[Action, ...], Column] = {}
        self._costs: dict[tuple[Action, Action | None], Value] = {}
        self._nowhere = np.zeros(act.size, bool)
        self._open: dict[Action, Column] = {}
        self._inches: dict[Action, Column] = {}
        self._weapons: dict[int, _Rulings] = {}
        self._rulings: dict[tuple[str, Action], Value] = {}
        if choosing_stance:
            self.hiding = self.stance(self.hiding)

    def stance(self, hides: Value) -> Value:
        """Whether the unit hides, if that is its wish. An ability may settle it."""
        never, always = (self._ruling(aspect, HIDE) for aspect in (FORBIDDEN, REQUIRED))
        if isinstance(never, np.ndarray) or isinstance(always, np.ndarray):
            return (hides | (always > 0)) & (never == 0)
        return hides

    def waives(self, obstacle: str, action: Action) -> Value:
        """Where an ability lets the action be taken despite the obstacle."""
        return self._ruling(despite(obstacle), action) > 0

    def can(self, *plan: Action) -> Column:
        """Whether the unit may take these actions, one after another."""
        if plan not in self._answers:
            able = self._can(plan)
            somewhere = able is not self._nowhere and np.count_nonzero(able)
            self._answers[plan] = able if somewhere else self._nowhere
        return self._answers[plan]

    def cost(self, action: Action, after: Action | None = None) -> Value:
        if (action, after) not in self._costs:
            self._costs[action, after] = self._cost(action, after)
        return self._costs[action, after]

    def _cost(self, action: Action, after: Action | None) -> Value:
        if after is not None and not self._is_on_offer(action):
            return 0  # it belongs to a later phase
        cost = action.cost(self.battle, self.act) if callable(action.cost) else action.cost
        if isinstance(extra := self._ruling(EXTRA_COST, action), np.ndarray):
            cost = (cost + extra).clip(0, _MOST_POINTS).astype(np.int8)
        free = self.is_free(action, after)
        return only(np.int8(cost), ~free) if isinstance(free, np.ndarray) else cost * (not free)

    def is_free(self, action: Action, after: Action | None = None) -> Value:
        free: Value = False
        for tag in action.counts_as:
            if after is None and tag in self.act.free:
                free = free | self.act.free[tag]
            elif after is not None and tag in after.frees:
                free = free | after.frees[tag](self.battle, self.act.who)
        return free

    def inches(self, action: Action, *, at_best: bool = False) -> Column:
        """How far a move may go: with any dice at their mean, or at their best."""
        assert action.move is not None
        if not (dice := action.move.dice):
            return self.inches_before_dice(action)
        added = len(dice) - 1 if at_best else int(np.arange(len(dice)) @ dice)
        return (self.inches_before_dice(action) + added).clip(0, self._furthest)

    def inches_before_dice(self, action: Action) -> Column:
        if action not in self._inches:
            assert action.move is not None
            inches, reach = np.empty(self.act.size, np.int16), self.act.reach
            own = action.move.inches(self.battle, self.act.who) + self._ruling(EXTRA_INCHES, action)
            inches[:] = own if reach is None else reach  # fractions are lost
            self._inches[action] = inches.clip(0, self._furthest)
        return self._inches[action]

    def surcharge(self, action: Action, weapon: Column) -> Value:
        """What an attack costs with these weapons, beyond the cost of its action."""
        battle = self.battle
        if action.attack is None or EXTRA_COST not in battle.referee.rules_on_weapons(action):
            return 0
        in_hand = battle.catalogue.racks[action.attack], weapon
        extra = battle.referee.ruling(battle, EXTRA_COST, action, self.act.who, in_hand)
        return np.maximum(extra, -self.cost(action)).astype(np.int8)

    def minds_weapons(self, rack: Rack) -> bool:
        """Whether abilities make some of these weapons usable when others are not."""
        asked = self.battle.referee.rules_on_weapons
        return any(asked(action) for action in self.battle.actions if action.attack == rack.kind)

    def can_use(self, rack: Rack, weapon: Column, *also: Action) -> Column:
        """Whether these weapons may be used in this activation, if it holds `also` too."""
        _, usable, rulings = self._about_weapon(rack, weapon)
        for tag, barred in rack.not_with.items():
            if (held := self._holds(tag, also)) is not False:
                usable = usable & ~both(barred.take(weapon), held)
        for action, aspect, ruling in rulings:
            if aspect == EXTRA_COST:
                spare = self.act.points - sum(map(self.cost, (action, *also)))
                usable = usable & ((ruling <= 0) | (ruling <= spare))
            elif aspect == despite(ENGAGED):
                stays = not any(other.move for other in also)
                usable = usable & ~both(both(self.engaged, stays), ruling <= 0)
            else:
                held = self._holds(aspect.removeprefix(despite("")), also)
                usable = usable & ~both(both(np.ones_like(usable), held), ruling <= 0)
        return usable

    def hinders(self, obstacle: str, rack: Rack, weapon: Column, there: Column) -> Column:
        """Where the obstacle is `there`, and no ability waives it for these weapons."""
        for _, aspect, ruling in self._about_weapon(rack, weapon).others:
            if aspect == despite(obstacle):
                there = both(there, ruling <= 0)
        return there

    def _about_weapon(self, rack: Rack, weapon: Column) -> _Rulings:
        if id(weapon) in self._weapons:
            return self._weapons[id(weapon)]
        battle, who = self.battle, self.act.who
        usable, rulings = has_uses_left(battle, rack, who, weapon), []
        for action in (action for action in battle.actions if action.attack == rack.kind):
            for aspect in battle.referee.rules_on_weapons(action):
                ruling = battle.referee.ruling(battle, aspect, action, who, (rack, weapon))
                if aspect == FORBIDDEN:
                    usable = both(usable, ruling <= 0)
                else:
                    rulings.append((action, aspect, ruling))
        return self._weapons.setdefault(id(weapon), _Rulings(weapon, usable, rulings))

    @property
    def _furthest(self) -> int:
        return LONGEST_MOVE if self.act.furthest is None else self.act.furthest

    def _holds(self, tag: str, also: Sequence[Action]) -> Value:
        if any(tag in other.counts_as for other in also):
            return True
        return tag in self.act.taken and self.act.did(tag)

    def _ruling(self, aspect: str, action: Action) -> Value:
        if (aspect, action) not in self._rulings:
            battle = self.battle
            self._rulings[aspect, action] = battle.referee.ruling(
                battle, aspect, action, self.act.who
            )
        return self._rulings[aspect, action]

    def _unless(self, obstacle: str, action: Action, clear: Value) -> Value:
        waived = self.waives(obstacle, action)
        return clear | waived if isinstance(waived, np.ndarray) else clear

    def _can(self, plan: tuple[Action, ...]) -> Column:
        *before, action = plan
        if action.known_to and not action.known_to(self.battle, self.act.who.side):
            return self._nowhere
        in_turn = self._is_on_offer(action) or (before and action.name in self.act.later)
        if not in_turn or (before and (self.act.reaction or self.can(*before) is self._nowhere)):
            return self._nowhere
        costs = [self.cost(plan[0]), *(self.cost(then, first) for first, then in pairwise(plan))]
        if not np.count_nonzero(affordable := self.act.points >= sum(costs)):
            return self._nowhere
        able = self._is_open(action) & self.can(*before) if before else self._is_open(action)
        if not np.count_nonzero(able):
            return self._nowhere
        limit: Value
        for tag, limit in action.all_limits.items():
            if tag in action.counts_as and isinstance(
                times := self._ruling(TIMES, action), np.ndarray
            ):
                limit = np.maximum(limit, times)
            room = limit - sum(tag in earlier.counts_as for earlier in before)
            clear = self.act.taken[tag] < room if tag in self.act.taken else room > 0
            able = both(able, self._unless(tag, action, clear))
        if action.engaged is not None:
            moves = [earlier.move for earlier in before if earlier.move]
            clear = (moves[-1].into_contact if moves else self.engaged) == action.engaged
            able = both(able, clear if action.engaged else self._unless(ENGAGED, action, clear))
        return np.asarray(able & affordable)

    def _is_on_offer(self, action: Action) -> bool:
        return self.act.allowed is None or not set(self.act.allowed).isdisjoint(action.counts_as)

    def _is_open(self, action: Action) -> Column:
        """What does not depend on the actions that come before it in a plan."""
        if action not in self._open:
            battle, act = self.battle, self.act
            able = np.ones(act.size, bool)
            if action.loud:
                able = self._unless(HIDING, action, ~self.hiding)
            able = both(able, battle.permits(action.name, act.who.side, act.who.lanes))
            for tag in act.barred.keys() & action.counts_as:
                able = able & ~act.barred[tag]
            if act.only_once:
                able = able & (battle.tokens(memory_of(action.name), act.who) == 0)
            if spent_in(action.name) in battle.forces[act.who.side].tokens:
                able = able & (battle.tokens(spent_in(action.name), act.who) != battle.batch.round)
            if action.requires and able.any():
                able = both(able, action.requires(battle, act))
            self._open[action] = both(able, self._ruling(FORBIDDEN, action) == 0)
        return self._open[action]


def has_uses_left(battle: Battle[Any], rack: Rack, who: Who, weapon: Column) -> Column:
    usable: Column = weapon > 0
    for position in rack.limited:
        uses = rack.uses.take(weapon)
        spent = (battle.tokens(_used(rack, position), who) >= uses) & (uses != NOBODY)
        usable &= ~(spent & (rack.position.take(weapon) == position))
    return usable


def use_up(battle: Battle[Any], rack: Rack, who: Who, weapon: Column) -> None:
    for position in rack.counted:
        battle.gain(_used(rack, position), who, rack.position.take(weapon) == position)


def times_used(battle: Battle[Any], rack: Rack, who: Who, weapon: Column) -> Column:
    times = np.zeros(who.size, np.uint8)
    for position in rack.counted:
        times += only(battle.tokens(_used(rack, position), who), rack.position[weapon] == position)
    return times


def first_usable(battle: Battle[Any], rack: Rack, who: Who) -> Column:
    """The first of each unit's weapons that is not used up, or 0."""
    found, profile = np.zeros(who.size, np.intp), battle.profile(who)
    for hand in rack.hands:
        weapon = hand.held.take(profile)
        found += weapon * ((found == 0) & has_uses_left(battle, rack, who, weapon))
    return found


def _used(rack: Rack, position: int) -> str:
    return f"<uses of {rack.kind} weapon {position}>"
