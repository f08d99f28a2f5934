"""What the enemy could do to a unit: shoot it where it stands, or charge it."""

from typing import NamedTuple

import numpy as np

from sim.dice import Column
from sim.engine.battle.board.routes import SHORT_GUN, TOO_FAR
from sim.engine.battle.board.sight import CONTACT, COVER, OWN_COVER
from sim.engine.battle.masks import WHOLE, as_share, at_most, count, in_rows, only, select, share_of
from sim.engine.battle.play.order import OTHER_TARGETS
from sim.engine.battle.play.outlook import Outlook, Place
from sim.engine.battle.play.targeting import Fire
from sim.engine.battle.play.worth import unpacked
from sim.engine.battle.weights import growth

EVEN_ODDS = 4  # quarters
_MOST_RISK = 800
_GUESSES = ("lurking", "flanking", "rushing", "distance")


class Risks(NamedTuple):
    """Of ending a turn somewhere."""

    in_view: Column
    hiding: Column

    def under(self, hides: Column) -> Column:
        return self.in_view if self.hiding is self.in_view else select(hides, *self[::-1])


class Danger:
    """`hiding` is where the unit hides; None while that is still to be chosen."""

    def __init__(self, outlook: Outlook, hiding: Column | None) -> None:
        self._outlook, self._choosing, battle = outlook, hiding is None, outlook.battle
        threats = outlook.against_each(outlook.worth.threats)
        in_the_open, in_cover, charges, self._blows = unpacked(threats, 4)
        reaches = outlook.worth.reaches.take(outlook.enemy_levels)
        reach, self._charge_reach = unpacked(reaches, 2)
        free = ~outlook.tied_up
        if battle.batch.round == battle.ruleset.rounds:
            free &= outlook.of_lanes(battle.ruleset.may_still_act(battle, outlook.enemy.side))
        self._shots = in_the_open
        if outlook.player.minds("spent", "decoys"):
            attention = _attention(outlook)
            in_the_open, in_cover, charges = (
                share_of(threat, attention) for threat in (in_the_open, in_cover, charges)
            )
        lessened = [(OWN_COVER, in_cover)]
        if battle.ruleset.shelters[1:]:  # roughly, as where it will fire from is a guess
            lessened.append((_own(battle.ruleset.shelters[1]), in_the_open >> 1))
        stopped_by = only(np.uint8(OWN_COVER), hiding) if hiding is not None and hiding.any() else 0
        self._gunfire = Fire(only(in_the_open, free), reach, lessened, stopped_by)
        self._charges = only(charges, free)
        self.odds = _odds_against(outlook)
        minded = outlook.player.minds("crossfire")
        self._crossfire = growth(outlook.player.weight("crossfire")) if minded else None
        self._lurking: Column | None = None
        self._guesses = outlook.player.minds(*_GUESSES)
        if self._guesses:
            self._guess(hiding, reaches >> 16)
        minded = bool(battle.ruleset.hiding) and outlook.player.minds("outflanked")
        self._flankers = _Flankers(outlook, self._gunfire.worth, reaches >> 24) if minded else None

    def at(self, place: Place) -> Risks:
        sight = place.sight
        gunfire = self._gunfire.worth_from(sight)
        melee = only(self._charges, sight.gap <= self._charge_reach)
        if self._guesses:
            melee = np.maximum(melee, only(self._closing_in, sight.gap <= self._near))
            gunfire = at_most(gunfire, self._from_afar, sight.gap > self._gun_range)
        if self._flankers is not None:
            melee = np.maximum(melee, self._flankers.at(place))
        if place is self._outlook.here and place.touching.any():
            gunfire = only(gunfire, ~self._outlook.engaged)
            melee = select(place.touching, only(self._blows, sight.has(CONTACT)), melee)
        threats = np.maximum(gunfire, melee)
        if self._lurking is not None:
            threats = np.maximum(threats, only(self._lurking, sight.gap <= self._gunfire.reach))
        in_view = self._risk(threats)
        if not self._choosing:
            return Risks(in_view, in_view)
        return Risks(in_view, self._risk(np.maximum(only(gunfire, ~sight.has(OWN_COVER)), melee)))

    def reply(self, slots: Column) -> Column:
        """The melee attack that the enemy in each slot could make."""
        return in_rows(self._blows, slots.astype(np.intp)).astype(np.int16)

    def shot_of(self, slots: Column) -> Column:
        """The shot in the open that the enemy in each slot could make."""
        return in_rows(self._shots, slots.astype(np.intp))

    def _guess(self, hiding: Column | None, reaches: Column) -> None:
        """What enemies may do after a move: find a line of sight, get round cover, or charge."""
        outlook, shots = self._outlook, self._gunfire.worth
        lurking, flanking, rushing, distance = (
            as_share(outlook.player.weight(k)) for k in _GUESSES
        )
        self._near, self._gun_range = unpacked(reaches, 2)
        if outlook.player.minds("lurking"):
            safe = outlook.engaged if hiding is None else outlook.engaged | hiding
            self._lurking = share_of(shots, only(lurking, ~safe))
        self._closing_in = np.maximum(share_of(shots, flanking), share_of(self._charges, rushing))
        self._from_afar = share_of(shots, WHOLE - distance)

    def _risk(self, threats: Column) -> Column:
        """The worst threat, and a little of the rest, who have others to aim at too."""
        total = threats.sum(axis=0, dtype=np.uint16) >> 3
        if self._crossfire is not None:
            total = (total * self._crossfire).clip(0, _MOST_RISK).astype(np.uint16)
        risk: Column = (threats.max(axis=0) + total).view(np.int16)
        # The cap keeps sums within 16 bits.
        scaled: Column = risk.clip(0, _MOST_RISK) * self.odds >> 2
        return scaled


class _Flankers:
    """The shots of enemies who are a move away from seeing a place without cover."""

    def __init__(self, outlook: Outlook, shots: Column, ranges: Column) -> None:
        battle = outlook.battle
        self._shots = share_of(shots, as_share(outlook.player.weight("outflanked")))
        moves = outlook.of_lanes(battle.printed("move", outlook.enemy.side))
        self._strides = np.minimum(2 * moves, TOO_FAR).astype(np.uint8)
        self._walks, self._rows = battle.routes.to_flank, outlook.enemies * battle.board.stride
        self._byte = only(np.uint8(8), ranges <= SHORT_GUN)

    def at(self, place: Place) -> Column:
        walks = (self._walks.take(self._rows + place.cell) >> self._byte).astype(np.uint8)
        return only(self._shots, walks <= self._strides)


def _attention(outlook: Outlook) -> Column:
    """By (enemy, lane): a share of its threat, as it may have acted, or have others to attack."""
    battle, weight = outlook.battle, outlook.player.weight
    spent = ~outlook.of_lanes(battle.ruleset.yet_to_activate(battle, outlook.enemy.side))
    busy = outlook.of_lanes(outlook.enemy.token(OTHER_TARGETS) > 0)
    less = [(as_share(weight(knob)) >> 4).astype(np.uint8) for knob in ("spent", "decoys")]
    shares: Column = (16 - only(less[0], spent)).astype(np.uint16) * (16 - only(less[1], busy))
    return shares


def _own(flags: int) -> int:
    """The same shelter, as the enemy sees it."""
    return flags * OWN_COVER // COVER


def _odds_against(outlook: Outlook) -> Column:
    """Enemies for each friend, in quarters: the fewer their targets, the more each must fear."""
    own, enemy = (
        count(force.wounds > 0).take(outlook.who.lanes) for force in (outlook.force, outlook.enemy)
    )
    quarters: Column = (np.float32(EVEN_ODDS) * enemy / own).astype(np.int16).clip(3, 10)
    return quarters
