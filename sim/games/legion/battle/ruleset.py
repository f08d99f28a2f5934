"""Legion's rulebook, as the battle core asks for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from sim.dice import Column
from sim.engine import Process
from sim.engine.battle.abilities.library import Library
from sim.engine.battle.actions import Action, Aimed
from sim.engine.battle.activations import ACTED, settle
from sim.engine.battle.battle import Appraisal, Battle, Ruleset
from sim.engine.battle.board.sight import COVER, HEAVY_COVER
from sim.engine.battle.carrying import MARKER_ACTIONS
from sim.engine.battle.masks import only
from sim.engine.battle.profiles import Catalogue, Muster, Profile
from sim.engine.battle.state import MOST_TOKENS, Who
from sim.engine.battle.turns import alternately, moment
from sim.games.legion import vocabulary
from sim.games.legion.battle import combat
from sim.games.legion.battle.actions import basic_actions
from sim.games.legion.battle.activations import stand_by, take_stock
from sim.games.legion.battle.appraisal import appraised
from sim.games.legion.battle.command import command_phase, promote
from sim.games.legion.battle.effects import card_actions, trigger_everyone
from sim.games.legion.battle.morale import (
    COURAGE,
    RANK,
    backs_up,
    courage,
    panicked,
    relieve,
    suppress,
    suppressed,
)
from sim.games.legion.battle.orders import ORDER, PIPS, issue, play_abilities
from sim.games.legion.battle.turns import orders_remain, take_turn
from sim.games.legion.cards import CommandCard, Tokens
from sim.games.legion.constants import Constants
from sim.games.legion.units import NULL_COURAGE, RANKS
from sim.games.legion.vocabulary import library_of

_WORKED_OUT = {
    "courage": courage,
    "suppressed": suppressed,
    "panicked": panicked,
    "backs_up": backs_up,
}


@dataclass(frozen=True)
class LegionRuleset(Ruleset[Constants]):
    hands: tuple[tuple[CommandCard, ...], ...]

    shelters = COVER, HEAVY_COVER
    removal = "{unit} is defeated"
    shoots_out_of_melee = True

    @property
    def rounds(self) -> int:
        return self.rules.last_round

    @property
    def library(self) -> Library:
        return library_of(self.rules)

    def actions(self, catalogue: Catalogue) -> Sequence[Action]:
        return [
            *basic_actions(self.rules),
            *card_actions(catalogue, self.hands),
            *MARKER_ACTIONS * self.has_loose_markers,
        ]

    def appraise(self, pairs: Sequence[tuple[Profile, Profile]]) -> Iterable[Appraisal]:
        return (appraised(own, enemy, self.rules) for own, enemy in pairs)

    def begin(self, battle: Battle[Constants]) -> None:
        held = {RANK: "rank", COURAGE: "courage", **{kind: kind for kind in Tokens.model_fields}}
        for force in battle.forces:
            for token, stat in held.items():
                force.token(token)[:] = battle.printed(stat, force.side)
            force.token("shield")[:] = np.minimum(
                battle.printed("shielded", force.side), MOST_TOKENS
            )
            suppression = force.token("suppression")
            suppression[:] = only(suppression, force.token(COURAGE) != NULL_COURAGE)
        promote(battle)

    def reactions(self) -> Iterable[tuple[str, Any]]:
        return [(ACTED, stand_by)]

    def play_round(self, battle: Battle[Constants]) -> Process:
        first = command_phase(battle, self.hands)
        if not battle.referee.is_idle:
            play_abilities(battle, self.hands)
            yield from settle(battle)
        yield from moment(battle, "round starts")
        battle.referee.expire(battle, "phase", battle.batch.lanes)
        trigger_everyone(battle, self.hands, "phase_start")
        yield from moment(battle, "activation phase starts")
        if not battle.referee.is_idle:
            take_stock(battle)
        turn = partial(take_turn, battle, self.hands)
        yield from alternately(battle, first, turn, partial(orders_remain, battle))
        lanes = np.flatnonzero(battle.state.playing)
        battle.log.add("phase_end", lanes, "Every unit has activated")
        trigger_everyone(battle, self.hands, "phase_end")
        yield from moment(battle, "activation phase ends")
        battle.referee.expire(battle, "phase", battle.batch.lanes)

    def stat(self, battle: Battle[Constants], name: str, who: Who) -> Column:
        if name in _WORKED_OUT:
            return _WORKED_OUT[name](battle, who)
        if name == "pips":
            return battle.forces[who.side].pool(PIPS).take(who.lanes)
        if name in RANKS:  # a promotion changes it
            return np.asarray(battle.tokens(RANK, who) == RANKS.index(name))
        if name == "move" and not battle.referee.is_idle:
            return np.take(self.rules.inches_by_speed, battle.stat("speed", who), mode="clip")
        return super().stat(battle, name, who)

    def give(self, battle: Battle[Constants], token: str, who: Who, number: Column) -> None:
        if token == "suppression":
            suppress(battle, who, number)
        elif token == vocabulary.ORDER:
            issue(battle, who.where(number > 0))
        elif token == "standby":
            battle.set_tokens(token, who.where((number > 0) & battle.stat("may_stand_by", who)), 1)
        else:
            super().give(battle, token, who, number)

    def tidy_up(self, battle: Battle[Constants]) -> None:
        _remove_tokens(battle)
        promote(battle)

    def attack(self, battle: Battle[Constants], volley: Sequence[Aimed]) -> None:
        combat.attack(battle, *volley)

    def falling(self, battle: Battle[Constants], who: Who) -> None:
        """A defeated unit's token stays in the order pool. An army with no unit left has lost."""
        for token in (ORDER, "standby", "suppression"):
            battle.set_tokens(token, who, 0)
        survivors = battle.forces[who.side].wounds.take(who.lanes, axis=1).any(axis=0)
        battle.state.playing[who.lanes] &= survivors

    def control(self, battle: Battle[Constants], who: Who) -> Column:
        """Panicked units do not count."""
        counts, shaken = battle.stat("control", who), battle.tokens("suppression", who) > 1
        counts[shaken] *= ~panicked(battle, who.where(shaken))
        return counts

    def bounties(self, armies: Sequence[Sequence[Muster]], side: int) -> Sequence[float]:
        if self.mission != "kill":
            return super().bounties(armies, side)
        prices = [[unit.points for unit in army] for army in armies]
        priced = all(None not in own and any(own) for own in prices)
        shares = [(unit.points or 0) if priced else unit.profile.wounds for unit in armies[side]]
        return [100 * share / sum(shares) for share in shares]


def _remove_tokens(battle: Battle[Constants]) -> None:
    """One suppression from each unit, and all other tokens but shields and ions."""
    for force in battle.forces:
        for kind in ("aim", "dodge", "surge", "observation", "standby"):
            force.token(kind)[:] = 0
        force.token(COURAGE)[:] = battle.printed("courage", force.side)
        relieve(battle, force.who(*np.nonzero(force.token("suppression"))), 1)
