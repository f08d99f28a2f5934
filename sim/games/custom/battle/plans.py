"""The options that the rules leave a unit, each with what a policy needs to score it."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.board import CONTACT, COVER, OWN_COVER
from sim.engine.battle.deciding import END
from sim.engine.battle.destinations import Aim
from sim.engine.battle.forces import first_best, in_rows
from sim.engine.battle.outlook import FULL_WORTH, Attack, Outlook, Place, risk_from
from sim.engine.battle.policies import Option
from sim.games.custom.battle.armoury import NO_WEAPON
from sim.games.custom.battle.state import (
    ACTIONS,
    CHARGE,
    FALL_BACK,
    FIGHT,
    MOVE,
    SHOOT,
    Activation,
    Battle,
)

_EVEN_FIGHT = 128  # so that a fight's net worth fits a byte
_CHARGING = 2


class Planner:
    """A plan looks one action ahead, but only its first action is taken before deciding again."""

    def __init__(self, battle: Battle, act: Activation) -> None:
        self.battle, self.act, self.armoury = battle, act, battle.armoury
        who, armoury = act.who, battle.armoury
        self.outlook = outlook = Outlook(battle.field, who)
        self.goals = battle.goals.weigh(outlook)
        self.engaged = outlook.here.engaged
        self.state = battle.state(who)
        enemy_states = outlook.of_lanes(battle.states(1 - who.side)).astype(np.intp)
        self.pairs: Column = enemy_states + self.state * np.intp(armoury.states)
        self.can_shoot = self.can(SHOOT) & ~self.engaged & bool(armoury.bands)
        self.shot, self.gun, self.mark = self._best_shot()
        in_the_open, in_cover = (threat.take(self.pairs) for threat in armoury.gun_threat)
        reach = armoury.gun_reach.take(enemy_states)
        self._gunfire = Attack(in_the_open, reach, [(OWN_COVER, in_cover)])
        self._charges = armoury.charge_threat.take(self.pairs) >> 1
        self._charge_reach = armoury.charge_reach.take(enemy_states)

    def options(self) -> list[Option]:
        control = self.goals.standing(self.outlook.here).control
        risk = self._risk(self.outlook.here)
        return [
            Option("end", END, True, 0, risk, control),
            Option("shoot", SHOOT, self.shot > 0, self.shot.astype(np.int16), risk, control),
            *self._fighting(control),
            *self._charging(),
            *self._moving(),
        ]

    def can(self, action: int, *, after: int = 0) -> Column:
        """Whether the unit could still take this action, `after` so many others."""
        act, forbidden = self.act, self.battle.terms.forbidden[self.act.who.side]
        left = act.attacks if action in (SHOOT, FIGHT) else act.moves
        affordable = (act.actions > after) | (act.free_fight & (action == FIGHT))
        able: Column = affordable & (left > 0) & (ACTIONS[action] not in forbidden)
        return able

    def _guns(self, moved: Value) -> list[Attack]:
        """An enemy in contact with a friend cannot be shot."""
        pairs, size = self.pairs, self.armoury.states**2
        allowed = (~self.outlook.tied_up & self.can_shoot).view(np.uint8)
        at = pairs + moved * np.intp(2 * size) if "moved" in self.armoury.book.reads else pairs
        return [
            Attack(
                band.worth.take(at) * allowed,
                band.reach.take(pairs),
                [(COVER, band.worth.ravel()[size:].take(at))],
                nearest=None if band.nearest is None else band.nearest.take(pairs),
            )
            for band in self.armoury.bands
        ]

    @cached_property
    def _guns_now(self) -> list[Attack]:
        return self._guns(self.act.how > 0) if self.can_shoot.any() else []

    def _best_shot(self) -> tuple[Column, Column, Column]:
        """Its worth, gun and target."""
        best = np.zeros(self.act.who.size, np.uint8)
        guns, marks = np.zeros((2, self.act.who.size), np.intp)
        for band, gun in zip(self.armoury.bands, self._guns_now, strict=False):
            worth, mark = first_best(gun.worth_from(self.outlook.here.sight))
            better = worth > best
            guns += better * (band.position - guns)
            marks += better * (mark - marks)
            best = np.maximum(best, worth)
        return best, guns, marks

    def _fight(self, how: Value, within: Column) -> tuple[Column, ...]:
        """The best enemy of those `within` reach; whether there is one; what the fight should
        deal and cost; and the enemy's own attack afterwards.
        """
        armoury, at = self.armoury, self.pairs + how * np.intp(self.armoury.states**2)
        dealt, suffered = armoury.fight_dealt.take(at), armoury.fight_suffered.take(at)
        best, target = first_best((_EVEN_FIGHT + dealt - suffered) * within)
        given, taken = (in_rows(table, target).astype(np.int16) for table in (dealt, suffered))
        reply = armoury.melee_threat.take(in_rows(self.pairs, target)).astype(np.int16)
        armed = armoury.blade.take(in_rows(at, target)) != NO_WEAPON
        return target, armed & (best > 0), given, taken, reply

    def _fighting(self, control: Column) -> Iterator[Option]:
        if (legal := self.can(FIGHT) & self.engaged).any():
            touching = self.outlook.here.sight.has(CONTACT)
            target, found, given, taken, reply = self._fight(self.act.how, touching)
            # The enemy will start this fight if we do not, so half of its cost is already paid.
            damage, risk = given - taken // 2, reply * (FULL_WORTH - given) // FULL_WORTH
            details = {"target": target}
            yield Option("fight", FIGHT, legal & found, damage, risk, control, details=details)

    def _charging(self) -> Iterator[Option]:
        outlook, armoury = self.outlook, self.armoury
        within = outlook.here.sight.gap <= armoury.charge_reach.take(self.state)
        if not (legal := self.can(CHARGE) & ~self.engaged & within.any(axis=0)).any():
            return
        target, found, given, taken, reply = self._fight(_CHARGING, within)
        inches = armoury.charge.take(self.state)
        place = outlook.place(
            outlook.destination(Aim.CONTACT, in_rows(outlook.enemies, target), inches)
        )
        fights = self.can(FIGHT, after=0 if self.battle.rules.free_fight_after_charge else 1)
        # Standing in a melee without fighting only hands the enemy the first strike.
        damage = (given - taken) * fights - reply * ~fights
        if not self.battle.rules.free_fight_after_charge:
            # A unit with a single action has no other way to begin a fight.
            damage += (armoury.actions.take(self.state) == 1) * (given - taken)
        risk = reply * (FULL_WORTH - given * fights) // FULL_WORTH
        legal &= found & place.usable & place.engaged
        standing, closing = self.goals.standing(place), outlook.closing(place)
        yield Option("charge", CHARGE, legal, damage, risk, *standing, closing, place.cell)

    def _moving(self) -> Iterator[Option]:
        """For each destination: the move alone, and with a shot before or after it."""
        outlook, act, engaged = self.outlook, self.act, self.engaged
        legal = self.can(MOVE) & ~engaged | self.can(FALL_BACK) & engaged
        if not legal.any():
            return
        move, inches = engaged * np.int8(FALL_BACK), self.armoury.move.take(self.state)
        aims = (Aim.VANTAGE, Aim.SHELTER, Aim.CLOSE)
        cells = {aim: outlook.destination(aim, outlook.nearest_enemy, inches) for aim in aims}
        if self.goals.has_markers:
            cells |= {aim: self.goals.destination(aim, inches) for aim in (Aim.POST, Aim.RUSH)}
        further = (
            (inches * (np.minimum(act.actions, act.moves) - 1) * ~engaged)
            .clip(0, 30)
            .astype(np.int16)
        )
        shoots = self.can_shoot & (act.actions > 1)
        guns = self._guns_after_moving() if shoots.any() else []
        for aim, to in cells.items():
            place = outlook.place(to)
            possible = legal & place.usable & ~place.engaged
            risk, closing = self._risk(place), outlook.closing(place)
            standing = self.goals.standing(place, further)
            yield Option(
                aim.name, move, possible, 0, risk, *standing, closing + 2 * further, to, ~engaged
            )
            if guns:
                there = np.maximum.reduce([gun.worth_from(place.sight).max(axis=0) for gun in guns])
                worth = np.maximum(there, self.shot).astype(np.int16)
                action = (self.shot >= there) * np.int8(SHOOT)
                both = f"{aim.name} and shoot", action, possible & shoots & (worth > 0), worth, risk
                yield Option(*both, *self.goals.standing(place), closing, to)

    def _guns_after_moving(self) -> list[Attack]:
        return self._guns(1) if "moved" in self.armoury.book.reads else self._guns_now

    def _risk(self, place: Place) -> Column:
        sight = place.sight
        gunfire = self._gunfire.worth_from(sight)
        melee = self._charges * (sight.gap <= self._charge_reach).view(np.uint8)
        if place is self.outlook.here and self.engaged.any():
            gunfire *= ~self.engaged
            blows = self.armoury.melee_threat.take(self.pairs) * sight.has(CONTACT)
            melee = np.maximum(melee, blows)
        return risk_from(np.maximum(gunfire, melee))
