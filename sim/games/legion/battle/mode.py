"""The scenario fields of `battle`, and its place in the game's contract."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import AfterValidator

from sim.engine import SIDES, Listed, Matchup, Notice, OneOf, ScenarioError
from sim.engine.battle.abilities.library import Library
from sim.engine.battle.abilities.parts import ACTION
from sim.engine.battle.abilities.syntax import left_out
from sim.engine.battle.battle import Setup
from sim.engine.battle.board.maps import Table, layouts_of
from sim.engine.battle.mode import BattleMode, BattleSide
from sim.engine.battle.profiles import Facts, Muster
from sim.engine.notices import coded
from sim.games.legion.battle.actions import NAMES
from sim.games.legion.battle.command import COPIES, hand_of
from sim.games.legion.battle.profiles import Card, profile_of
from sim.games.legion.battle.ruleset import LegionRuleset
from sim.games.legion.cards import CommandCard
from sim.games.legion.constants import Constants
from sim.games.legion.facts import Known
from sim.games.legion.units import Squad, Units
from sim.games.legion.vocabulary import is_settled, library_of

_LEFT_OUT = "Left out of every battle: height, facing and split fire."
_NOT_YET = -1  # in place of X
_CHANGED_SINCE_CLASSIC = {
    *("AI", "Bolster", "Bounty", "Calculate Odds", "Clone Trooper", "Entourage", "Exemplar"),
    *("Fire Support", "Guidance", "Incognito", "Infiltrate", "Override", "Reinforcements"),
    *("Retinue", "Scout", "Scouting Party", "Secret Mission", "Spotter", "Strategize"),
    *("Ataru Mastery", "Take Cover"),
}
NEED_FACING = ("Fixed", "Weak Point")


def _fit_a_hand(cards: tuple[CommandCard, ...]) -> tuple[CommandCard, ...]:
    for pips, count in Counter(card.pips for card in cards).items():
        if count > COPIES[pips]:
            raise ValueError(f"a hand has room for {COPIES[pips]} with {pips} pips, not {count}")
    return cards


class LegionSide(Units, BattleSide):
    forbid: Annotated[tuple[Annotated[str, OneOf(*NAMES)], ...], Listed] = ()
    command_cards: Annotated[tuple[CommandCard, ...], AfterValidator(_fit_a_hand)] = ()


class LegionBattle(BattleMode):
    side = LegionSide
    actions = NAMES

    def ruleset(self, matchup: Matchup) -> LegionRuleset:
        hands = tuple(hand_of(side.command_cards) for side in matchup[:2])
        return LegionRuleset(matchup.rules, matchup.situation.mission, hands)

    def prepare(self, matchup: Matchup) -> Setup:
        """An ability that is taken as an action is a card action, so a side may forbid it."""
        setup = super().prepare(matchup)
        cards = {
            one.holder.name
            for one in setup.ruleset.library.reactions
            if one.trigger == ACTION and not one.holder.mission
        }
        barred = (own | cards if "card_action" in own else own for own in setup.forbidden)
        return setup._replace(forbidden=tuple(barred))

    def table(self, matchup: Matchup) -> Table:
        """A base fills a square, and touches the eight around it."""
        rules = matchup.rules
        half_range = rules.range_inches / 2
        return Table(
            width=72,
            height=36,
            cell=2,
            base=2,
            control_range=0.9,
            cover_within=half_range,
            no_cover_within=0,
            objective_reach=rules.range_inches if rules.classic else half_range,
            tall=(),
        )

    def army(self, matchup: Matchup, side: int) -> Sequence[Muster]:
        army = matchup[side]
        army.need_defense(SIDES[side])
        library, profiles = library_of(matchup.rules), {}
        of_side = library.facts("", dict(super().side_abilities(matchup, library, side)))
        layouts = layouts_of(matchup.situation.map, self.table(matchup))
        rough = any(piece.type == "difficult" for one in layouts for piece in one.terrain)
        for number, unit in enumerate(army.units):
            known = Known.of(library, unit, f"{SIDES[side]}.units.{number}")
            card = Card.of(unit, library, known, of_side, rough)
            profiles[id(unit)] = profile_of(card, matchup.rules)
        return [Muster(name, profiles[id(unit)], {}, unit.points) for name, unit in army.named]

    def side_abilities(self, matchup: Matchup, library: Library, side: int) -> Facts:
        """Its own, and those that its command cards will lend."""
        lent = {
            key: _NOT_YET
            for number, card in enumerate(matchup[side].command_cards)
            for place in [f"{SIDES[side]}.command_cards.{number}.abilities"]
            for key in library.held(card.abilities, place, by=None)
        }
        for change in library.changes:
            if change.holder.key in lent and is_settled(change):
                cause = f"{change.holder.name} changes range or terrain, so only a unit can have it"
                raise ScenarioError(cause, f"{SIDES[side]}.command_cards")
        return tuple((lent | dict(super().side_abilities(matchup, library, side))).items())

    def forbidden(self, side: LegionSide) -> frozenset[str]:
        """A withdrawal is a move, so forbidding moves forbids it too."""
        return frozenset((*side.forbid, *["withdraw"] * ("move" in side.forbid)))

    def notes(self, matchup: Matchup) -> Sequence[str]:
        units = [unit for side in matchup[:2] for unit in side.units if unit.count]
        idle = [
            f"{unit.name or 'A unit'} is no vehicle by `type`, so resilience has no effect."
            for unit in units
            if unit.resilience and not unit.vehicle
        ]
        idle += [*_idle_cards("attacker", matchup[0]), *_idle_cards("defender", matchup[1])]
        if matchup.rules.classic and "winning_lead" in matchup.rules.model_fields_set:
            idle.append("rules.winning_lead has no effect in the classic edition.")
        notes = [*super().notes(matchup), Notice(_LEFT_OUT, "left_out"), *_need_facing(units)]
        notes += _written_for_current(matchup.rules) if matchup.rules.classic else ()
        if len({unit.points is None for unit in units}) > 1:
            kill = matchup.situation.mission == "kill"
            counts = "`kill` counts wounds" if kill else "they cost 0 in a tie"
            notes.append(Notice(f"Some units have no points, so {counts}.", "assumption"))
        return [*notes, *coded(idle, "no_effect")]


def _written_for_current(rules: Constants) -> Iterator[str]:
    """The classic edition's keywords of these names had other ranges, or other effects."""
    names = {re.sub(r":.*| X$", "", name) for name in rules.abilities}
    if differing := sorted(names & _CHANGED_SINCE_CLASSIC):
        text = f"Played by the current edition's text, not the classic: {', '.join(differing)}."
        yield Notice(text, "assumption", about=differing)


def _need_facing(units: Sequence[Squad]) -> Iterator[str]:
    for keyword in NEED_FACING:
        if names := dict.fromkeys(unit.name or "Unit" for unit in units if unit.has(keyword)):
            text = f"Not modelled, as units have no facing: {keyword} ({', '.join(names)})."
            yield Notice(text, "not_modelled", names, [keyword])


def _idle_cards(role: str, side: LegionSide) -> Iterator[str]:
    led = any(unit.rank == "commander" or not unit.vehicle for unit in side.units if unit.count)
    if side.command_cards and not led:
        yield f"The {role} has no commander, nor troopers to promote, so it plays no command cards."
    for card in side.command_cards:
        if starred := left_out(card):
            yield f"{card.name} has rules with no effect: {', '.join(starred)}."
        if (card.actions or card.effects) and not (card.orders or card.holds_order):
            yield f"{card.name} orders no unit, so none gets its actions and effects."
