"""The options that the rules leave a unit, each with what a policy needs to score it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.deciding import END
from sim.engine.battle.policies import Option
from sim.games.legion.battle.abilities import ACTION
from sim.games.legion.battle.actions import (
    AIM,
    ATTACK,
    CARD_ACTION,
    DODGE,
    RECOVER,
    STANDBY,
)
from sim.games.legion.battle.moves import move_options
from sim.games.legion.battle.prospects import POINTLESS, Prospects, best_target
from sim.games.legion.battle.state import MOST_TOKENS

# In hundredths of a unit, as `Option.damage` and `Option.risk` are.
_IDLE = -1  # so that a spare action goes on a token
_FREE = 200  # a free action leaves every other plan open, so it comes first
_TOKEN_TOO_MANY = 6  # each suppression token from the unit's courage up
_READY_CARD = 3


class Choice(NamedTuple):
    """The action that each lane takes, and the details of its option."""

    action: Column
    cost: Column
    which: Column  # cell, target, or position of a card action
    ability: Column  # the number of a card action
    then_attack: Column  # it keeps its last action for an attack, and so will not move


class Planner(Prospects):
    """A plan looks one action ahead, but only its first action is taken before deciding again."""

    def options(self) -> list[Option]:
        end = Option("end", END, True, _IDLE * (not self.reacting), self.risk, self.control)
        options = [end, *self._attacking()]
        if not self.reacting:
            options += [*self._preparing(), *self._using_cards()]
        if self.act.can_move().any():
            options += move_options(self)
        return options

    def _here(
        self, name: str, action: int, legal: Column, damage: Value, **details: Value
    ) -> Option:
        details = {"cost": 1, **details}
        return Option(name, action, legal, damage, self.risk, self.control, details=details)

    def _attacking(self) -> Iterator[Option]:
        act, armoury = self.act, self.battle.armoury
        legal = (act.left > 0) & (self.shot > 0)
        yield self._here("attack", ATTACK, legal, self.shot, which=self.target.slot)
        if (may := act.just_moved & self.frees & act.allows(ATTACK)).any():
            melee, shot = (
                armoury.free_melee.take(self.profile),
                armoury.free_shot.take(self.profile),
            )
            kinds = (self.in_melee & melee) | (~self.in_melee & shot)
            worth, slot = best_target(self.attacks * kinds)
            yield self._here(
                "free attack", ATTACK, may & (worth > 0), worth + _FREE, cost=0, which=slot
            )

    def _preparing(self) -> Iterator[Option]:
        act, at = self.act, self.act.who.at
        yield self._gaining(self._here("dodge", DODGE, act.can(DODGE), 0), dodges=1)
        yield self._gaining(self._here("aim", AIM, act.can(AIM), 0), aims=1)
        readied = _READY_CARD * np.bitwise_count(self.army.exhausted.take(at)).astype(np.int16)
        nothing = (readied == 0) & (self.army.suppression.take(at) == 0)
        recover = self._here("recover", RECOVER, act.can(RECOVER), readied + POINTLESS * nothing)
        yield self._gaining(recover, relief=MOST_TOKENS)
        legal = act.can(STANDBY) & self.battle.armoury.may_stand_by.take(self.profile)
        legal &= ~self.engaged & ~self.army.standby.take(at)
        if legal.any():
            # A later action would lose the token, and the enemy may well stay away.
            worth = self.ambush() * (act.left == 1) // 2
            yield self._here("standby", STANDBY, legal, worth + POINTLESS * (worth == 0))

    def _using_cards(self) -> Iterator[Option]:
        act, tables, at = self.act, self.battle.abilities[self.act.who.side], self.act.who.at
        if not tables.exist(ACTION):
            return
        used = act.cards_used | self.army.exhausted.take(at)
        in_action = (self.shot > 0) | (self.risk > 0)
        for position, number in tables.held(ACTION, self.profile, self.army.card.take(at)):
            cost, gain = tables.cost[number], {kind: n[number] for kind, n in tables.gain.items()}
            legal = (number > 0) & act.can(CARD_ACTION, cost) & ((cost > 0) | self.frees)
            legal &= (used & (1 << position)) == 0
            fearless = tables.null_courage[number]
            relief = (
                tables.remove_suppression[number] + MOST_TOKENS * fearless - gain["suppression"]
            )
            helps = (gain["aim"] + gain["dodge"] + gain["surge"] > 0) | fearless
            helps |= (relief > 0) & (self.army.suppression.take(at) > 0)
            helps &= in_action | ~tables.exhaust[number]
            bonus = np.where(helps, _FREE * (cost == 0), POINTLESS)
            details = {"cost": cost, "which": position, "ability": number}
            option = self._here(f"card action {position}", CARD_ACTION, legal, bonus, **details)
            # A surge token helps either roll, about half as much as an aim or a dodge.
            either = (gain["surge"] + 1) // 2
            yield self._gaining(option, gain["aim"] + either, gain["dodge"] + either, relief)

    def _gaining(
        self, option: Option, aims: Value = 0, dodges: Value = 0, relief: Value = 0
    ) -> Option:
        """Count these tokens in, and the attack that the unit has the actions to follow with."""
        shot = self.shot * (self.act.left > option.details["cost"])
        if np.any(aims):
            share = self.battle.armoury.aim_sixteenths.take(self.state)
            shot += shot * share * np.minimum(aims, 2) >> 4
        option.damage, option.details["then_attack"] = option.damage + shot, shot > 0
        if np.any(dodges):
            option.risk = option.risk - (option.risk * np.minimum(dodges, 2) + 3 >> 2)
        if np.any(relief):
            at = self.act.who.at
            excess = (
                self.army.suppression.take(at).astype(np.int16) + 1 - self.army.courage.take(at)
            )
            option.risk = option.risk - _TOKEN_TOO_MANY * np.minimum(excess.clip(0, 4), relief)
        return option
