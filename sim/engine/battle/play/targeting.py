"""Whom a unit could shoot or fight, and how well."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.actions import MOVING, Action
from sim.engine.battle.board.sight import CONTACT, VISIBLE, Sight
from sim.engine.battle.legality import Legality
from sim.engine.battle.masks import at_most, first_best, in_rows, only, select
from sim.engine.battle.play.outlook import Outlook, Place
from sim.engine.battle.play.worth import FULL_WORTH, unpacked
from sim.engine.battle.profiles import MELEE, NOBODY, RANGED, Span
from sim.engine.battle.referee import HIDING, TIED_UP

_FRIEND_IN_THE_BLAST = 60
_EVEN_FIGHT = 128  # so that a fight's net worth fits a byte
_MOST_WORTH = 127


class Fire(NamedTuple):
    """One weapon's fire at each enemy, or each enemy's at the unit. Bytes by (enemy, lane)."""

    worth: Column  # 0 where it is not allowed, wherever the unit stands
    reach: Value  # the longest gap
    lessened: Sequence[tuple[int, Column]] = ()  # flags of `Sight`, and its worth under them
    stopped_by: Value = 0  # flags under which there is no shot
    nearest: Value = None  # the shortest gap

    def worth_from(self, sight: Sight) -> Column:
        possible = (sight.flags & (self.stopped_by | VISIBLE)) == VISIBLE
        possible &= sight.gap <= self.reach
        if self.nearest is not None:
            possible &= sight.gap >= self.nearest
        worth = only(self.worth, possible)
        for flags, less in self.lessened:
            worth = at_most(worth, less, sight.has(flags))
        return worth


class Pointed(NamedTuple):
    """One weapon of each lane's attack."""

    weapon: Column  # 0 where this one is not used
    target: Column


class Volley(NamedTuple):
    worth: Column  # 0 where there is none
    weapons: list[Pointed]


class _Gun(NamedTuple):
    hand: int
    choice: int
    weapon: Column


class Guns:
    """The shots open to a unit. An attack uses every gun of one choice that has a target."""

    def __init__(self, outlook: Outlook, legality: Legality, able: Column) -> None:
        self._outlook, self._legality, battle = outlook, legality, outlook.battle
        self.rack = rack = battle.catalogue.racks[RANGED]
        held = [
            _Gun(at, hand.choice, only(hand.held.take(outlook.profile), able))
            for at, hand in enumerate(rack.hands if able.any() else ())
        ]
        self._guns = [gun for gun in held if gun.weapon.any()]
        self._splits = battle.ruleset.splits_fire
        self.minds_other_actions = bool(rack.not_with) or legality.minds_weapons(rack)
        self._fires: dict[tuple[int, bool], Fire] = {}
        self._spans: dict[int, Span] = {}
        self._spreads = rack.spreads.any() or battle.referee.aims
        if self._guns:
            self._allowed = _on_offer(outlook, legality, RANGED)
            hiding = battle.ruleset.hiding
            self._hiding = outlook.of_lanes(outlook.enemy.token(hiding) > 0) if hiding else None

    def usable(self, *also: Action) -> Column:
        """How many guns the unit could fire, in an activation that holds these actions too."""
        none = np.zeros(self._outlook.who.size, np.uint8)
        return sum((self._usable(gun, self._legality, also) for gun in self._guns), none)

    def best(self, place: Place, legality: Legality) -> Volley:
        """The best guns and targets, counting whoever else a shot would catch."""
        size = self._outlook.who.size
        best = Volley(np.zeros(size, np.int16), [])
        for _, choice in groupby(self._guns, lambda gun: gun.choice):
            guns = list(choice)
            worths = [
                only(
                    self._worth(gun, legality.act.did(MOVING), place.sight, legality.engaged),
                    self._usable(gun, legality),
                )
                for gun in guns
            ]
            for gun, worth in zip(guns, worths, strict=True):
                self._count_bystanders(worth, gun, place)
            aimed = _each_at_its_own if self._splits else _at_one_target
            best = _better(best, aimed([gun.weapon for gun in guns], worths))
        return best

    def glance(
        self, sight: Sight, moves: Sequence[tuple[Action, Column]] = (), *, moved: bool = False
    ) -> tuple[Column, Value]:
        """A quick look: the worth of the best attack, and whether it is silent.

        `moves` are the actions that share the activation, each with the lanes that take it.
        """
        best: Column = np.zeros(self._outlook.who.size, np.uint8)
        silent: Value = False
        engaged = self._outlook.engaged if sight is self._outlook.here.sight else None
        for _, choice in groupby(self._guns, lambda gun: gun.choice):
            guns = list(choice)
            usable = [self._usable_with(gun, moves) for gun in guns]
            worths = [self._worth(gun, moved or None, sight, engaged) for gun in guns]
            if len(guns) == 1 or self._splits:
                worth = _added(
                    [only(w.max(axis=0), u) for w, u in zip(worths, usable, strict=True)]
                )
            else:
                worth = _added([only(*each) for each in zip(worths, usable, strict=True)]).max(
                    axis=0
                )
            if self.rack.silent.any():
                silent = select(worth > best, self.rack.silent.take(guns[0].weapon), silent)
            best = np.maximum(best, worth)
        return best, silent

    def from_here(self) -> tuple[Column, Value]:
        if not self._spreads:
            return self.glance(self._outlook.here.sight)
        worth, weapons = self.best(self._outlook.here, self._legality)
        return worth.astype(np.uint8), bool(weapons) and self.rack.silent.take(weapons[0].weapon)

    def worth_at(self, gap: int) -> Column:
        """By (enemy, lane): the best shot at each, if it stood in the open at this gap."""
        shape = self._outlook.enemies.shape
        sight = Sight(np.full(shape, VISIBLE, np.uint8), np.full(shape, gap, np.uint8))
        worths = (only(self._fire(gun).worth_from(sight), gun.weapon > 0) for gun in self._guns)
        return reduce(np.maximum, worths, np.zeros(shape, np.uint8))

    def _usable(self, gun: _Gun, legality: Legality, also: Sequence[Action] = ()) -> Column:
        usable = legality.can_use(self.rack, gun.weapon, *also)
        heard = legality.hiding
        if self.rack.silent.any():
            heard = heard & ~self.rack.silent.take(gun.weapon)
        return usable & ~legality.hinders(HIDING, self.rack, gun.weapon, heard)

    def _usable_with(self, gun: _Gun, moves: Sequence[tuple[Action, Column]]) -> Column:
        if not (moves and self.minds_other_actions):
            return self._usable(gun, self._legality)
        usable = [taking & self._usable(gun, self._legality, [move]) for move, taking in moves]
        return reduce(np.logical_or, usable)

    def _worth(self, gun: _Gun, moved: Value, sight: Sight, engaged: Column | None) -> Column:
        """A unit that may shoot while engaged does so only at the enemies that it touches."""
        worth, outlook = self._fire(gun, moved).worth_from(sight), self._outlook
        if outlook.battle.ruleset.shoots_out_of_melee:
            return worth
        if engaged is not None and (index := np.flatnonzero(engaged & (gun.weapon > 0))).size:
            shots = outlook.against_each(outlook.worth.shots[gun.hand], 0, index)
            touching = (sight.has(CONTACT) & self._allowed).take(index, axis=1)
            worth[:, index] = only(
                outlook.prizes.of_enemies(shots.astype(np.uint8), index),
                touching & (self.rack.nearest[gun.weapon[index]] == 0),
            )
        return worth

    def _fire(self, gun: _Gun, moved: Value = None) -> Fire:
        """`moved` is by lane, or True; by default, as the activation has gone so far."""
        tables = self._outlook.worth
        if not tables.minds_moving[gun.hand]:
            moved = False
        elif moved is None:
            moved = self._legality.act.did(MOVING)
        if isinstance(moved, np.ndarray):
            mixed = moved.any()
            return (
                self._looked_up(gun, moved * tables.second_half)
                if mixed
                else self._fire(gun, False)
            )
        if (gun.hand, moved) not in self._fires:
            self._fires[gun.hand, moved] = self._looked_up(gun, moved * tables.second_half)
        return self._fires[gun.hand, moved]

    def _looked_up(self, gun: _Gun, half: Value) -> Fire:
        outlook, rack = self._outlook, self.rack
        entries = outlook.against_each(outlook.worth.shots[gun.hand], half)
        parts = unpacked(entries, 2 + outlook.worth.second_shelter_matters)
        worth, *less = map(outlook.prizes.of_enemies, parts)
        stopped_by: Value = np.uint8(CONTACT)
        if self._hiding is not None:
            stopped_by = only(self._span(gun).hidden_by, self._hiding) | stopped_by
        tied_up = self._legality.hinders(TIED_UP, rack, gun.weapon, outlook.tied_up)
        return Fire(
            only(worth, self._allowed & ~tied_up),
            self._span(gun).reach,
            list(zip(outlook.battle.ruleset.shelters, less, strict=False)),
            stopped_by,
            rack.nearest.take(gun.weapon) if rack.nearest.any() else None,
        )

    def _span(self, gun: _Gun) -> Span:
        if gun.hand not in self._spans:
            battle, who = self._outlook.battle, self._outlook.who
            span = self.rack.span(gun.weapon)
            if battle.referee.aims:
                everyone = self._outlook.enemy.everyone(who.lanes)
                span = battle.ruleset.span(battle, who, gun.weapon, everyone)
            self._spans[gun.hand] = span
        return self._spans[gun.hand]

    def _count_bystanders(self, worths: Column, gun: _Gun, place: Place) -> None:
        if not self._spreads:
            return
        span = self._span(gun)
        spreads = np.atleast_2d((span.blast != NOBODY) | (span.torrent != NOBODY)).any(axis=0)
        index = np.flatnonzero(spreads & worths.any(axis=0))
        outlook, sight = self._outlook, self._outlook.battle.board.sight
        blasts, torrents = (
            np.broadcast_to(r, worths.shape)[:, index] for r in (span.blast, span.torrent)
        )
        enemies, alone = outlook.enemies.take(index, axis=1), worths.take(index, axis=1)
        friends = outlook.friends.take(index, axis=1)
        friends[outlook.who.slots[index], np.arange(len(index))] = place.cell[index]
        for slot, target in enumerate(enemies if index.size else ()):
            others, blast, torrent = sight(target, enemies), blasts[slot], torrents[slot]
            caught = others.sees_within(blast) | ((others.gap <= torrent) & (alone > 0))
            own = sight(target, friends).sees_within(blast).sum(axis=0)
            net = alone[slot] * caught.sum(axis=0) - _FRIEND_IN_THE_BLAST * own
            worths[slot, index] = net.clip(0, 255)


class Fight(NamedTuple):
    """The best melee attack in each lane."""

    found: Column
    target: Column
    dealt: Column
    suffered: Column
    weapons: list[Pointed]


def best_fight(
    outlook: Outlook, legality: Legality, among: Column, charged: Value, *also: Action
) -> Fight:
    """`among` is by (enemy, lane). `also` are actions that are to come before the fight."""
    size = outlook.who.size
    among = among & _on_offer(outlook, legality, MELEE)
    index = np.flatnonzero(among.any(axis=0))
    among = among.take(index, axis=1)
    half = outlook.worth.second_half * (charged[index] if np.ndim(charged) else charged)
    pairs = outlook.enemy_levels.take(index, axis=1) + (outlook.row[index] + half)
    best = np.zeros(len(index), np.uint8)
    target, dealt, suffered = np.zeros((3, size), np.int16)
    used: list[Column] = []
    for weapons, given, taken in _melee_choices(outlook, legality, index, pairs, also):
        net = outlook.prizes.of_enemies(given, index) - outlook.prizes.of_own(taken, index)
        appeal, slot = first_best(only(_EVEN_FIGHT + net, among & (given > 0)))
        better = np.flatnonzero(appeal > best)
        best, at, slot = np.maximum(best, appeal), index[better], slot[better]
        target[at], dealt[at], suffered[at] = slot, given[slot, better], taken[slot, better]
        used += [np.zeros(size, np.intp) for _ in weapons[len(used) :]]
        for position, chosen in enumerate(used):
            chosen[at] = weapons[position][better] if position < len(weapons) else 0
    return Fight(dealt > 0, target, dealt, suffered, [Pointed(weapon, target) for weapon in used])


def _melee_choices(
    outlook: Outlook, legality: Legality, index: Column, pairs: Column, also: Sequence[Action]
) -> Iterator[tuple[list[Column], Column, Column]]:
    rack = outlook.battle.catalogue.racks[MELEE]
    for _, choice in groupby(enumerate(rack.hands), lambda held: held[1].choice):
        weapons: list[Column] = []
        worths = []
        for at, hand in choice:
            weapon = hand.held.take(outlook.profile)
            weapons.append(only(weapon, legality.can_use(rack, weapon, *also))[index])
            entries = only(outlook.worth.blows[at].take(pairs), weapons[-1] > 0)
            worths.append(unpacked(entries, 2))
        given, taken = zip(*worths, strict=True)
        yield weapons, _added(given), reduce(np.maximum, taken)


def _on_offer(outlook: Outlook, legality: Legality, kind: str) -> Column:
    """By (enemy, lane): a reaction may be held to one target, and an ability may protect others."""
    battle, target = outlook.battle, legality.act.target
    offered: Column = np.ones(outlook.enemies.shape, bool)
    if target is not None:
        offered = np.arange(len(offered))[:, None] == target
    protected = battle.referee.protected(battle, kind, outlook.who)
    return offered if protected is None else offered & ~protected


def _added(worths: Sequence[Column]) -> Column:
    def add(first: Column, second: Column) -> Column:
        most = np.full(first.shape[-1], _MOST_WORTH, np.uint8)  # a scalar is far slower
        total: Column = np.minimum(first + np.minimum(second, most), most)
        return total

    return reduce(add, worths)


def _at_one_target(weapons: Sequence[Column], worths: Sequence[Column]) -> Volley:
    worth, target = first_best(_added(worths))
    fired = [in_rows(each, target) if len(worths) > 1 else worth for each in worths]
    pointed = [Pointed(only(w, its > 0), target) for w, its in zip(weapons, fired, strict=True)]
    return Volley(worth.astype(np.int16), pointed)


def _each_at_its_own(weapons: Sequence[Column], worths: Sequence[Column]) -> Volley:
    """Each gun in turn takes its best target, counting those before it against overkill."""
    pointed, total = [], []
    planned = np.zeros(worths[0].shape, np.uint8)
    for weapon, each in zip(weapons, worths, strict=True):
        worth, target = first_best(select(planned >= FULL_WORTH, np.minimum(each, 1), each))
        planned = _added([planned, only(each, np.arange(len(each))[:, None] == target)])
        pointed.append(Pointed(only(weapon, worth > 0), target))
        total.append(worth)
    return Volley(_added(total).astype(np.int16), pointed)


def _better(best: Volley, other: Volley) -> Volley:
    if not best.weapons:
        return other
    better, none = other.worth > best.worth, Pointed(*np.zeros((2, len(best.worth)), np.intp))
    most = max(len(best.weapons), len(other.weapons))
    old, new = ([*volley.weapons, *[none] * most][:most] for volley in (best, other))
    weapons = [
        Pointed(select(better, b.weapon, a.weapon), select(better, b.target, a.target))
        for a, b in zip(old, new, strict=True)
    ]
    return Volley(np.maximum(best.worth, other.worth), weapons)
