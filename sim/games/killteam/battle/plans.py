"""The options that the rules leave an operative, each with what a policy needs to score it."""

from collections.abc import Iterator
from math import floor

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.board import CONTACT, OWN_COVER, OWN_OBSCURED
from sim.engine.battle.deciding import END
from sim.engine.battle.destinations import Aim
from sim.engine.battle.forces import first_best, in_rows
from sim.engine.battle.goals import DECISIVE
from sim.engine.battle.outlook import FULL_WORTH, Attack, Outlook, Place, risk_from
from sim.engine.battle.policies import Option
from sim.games.killteam.battle import markers
from sim.games.killteam.battle.actions import (
    BIT,
    CHARGE,
    DASH,
    FALL_BACK,
    FIGHT,
    PICK_UP_MARKER,
    PLACE_MARKER,
    REPOSITION,
    SHOOT,
)
from sim.games.killteam.battle.armoury import IN_COVER, IN_THE_OPEN, IS_OBSCURED
from sim.games.killteam.battle.combat import blade_for
from sim.games.killteam.battle.state import NOTHING, Activation, Battle
from sim.games.killteam.battle.targeting import Targeting

_EVEN_FIGHT = 128  # so that a fight's net worth fits a byte


class Planner:
    """A plan looks one action ahead, but only its first action is taken before deciding again.

    If `choosing_order`, each plan names the order that it needs in its detail `conceal`.
    """

    def __init__(self, battle: Battle, act: Activation, *, choosing_order: bool) -> None:
        self.battle, self.act, self.choosing_order = battle, act, choosing_order
        who, armoury = act.who, battle.armoury
        team, enemy = battle.teams[who.side], battle.teams[1 - who.side]
        self.outlook = outlook = Outlook(battle.field, who)
        self.goals = battle.goals.weigh(outlook)
        self.engaged = outlook.here.engaged
        self.concealed = team.concealed.take(who.at) & (not choosing_order)
        self.carrying = team.carrying.take(who.at) != NOTHING
        self.state = battle.state(who)
        enemy_states = outlook.of_lanes(enemy.first_state + outlook.enemy.wounds).astype(np.intp)
        self.pairs = enemy_states + self.state * np.intp(armoury.states)
        self.targeting = Targeting(battle, act, outlook, self.pairs, self.concealed)
        self.shot = self.targeting.from_here()
        self.can_shoot_here = self.can(SHOOT) & ~self.engaged & (self.shot.worth > 0)
        threats = [
            armoury.gun_threat[case].take(self.pairs)
            for case in (IN_THE_OPEN, IN_COVER, IS_OBSCURED)
        ]
        lessened = (OWN_COVER, threats[1]), (OWN_OBSCURED, threats[2])
        self._gunfire = Attack(threats[0], armoury.gun_reach.take(enemy_states), lessened)
        self._charges = armoury.charge_threat.take(self.pairs)
        self._charge_reach = armoury.charge_reach.take(enemy_states)

    def options(self) -> list[Option]:
        return [*self._staying(), *self._fighting(), *self._moving()]

    def can(self, action: Value, *, after: Value = None) -> Column:
        """Whether the operative has the AP for an action, and has not ruled it out."""
        act, costs = self.act, self.battle.costs
        if after is not None and act.counteracting:  # a counteraction is a single action
            return np.zeros(act.who.size, bool)
        cost = costs.take(action) + (0 if after is None else costs.take(after))
        able: Column = (act.ap >= cost) & ((act.barred & BIT.take(action)) == 0)
        return able

    def _staying(self) -> Iterator[Option]:
        here, risks = self.outlook.here, self._risks(self.outlook.here)
        control = self.goals.standing(here).control
        conceal = risks[1] < risks[0]
        yield self._ordered(Option("end", END, True, control=control), risks, conceal)
        shoot = Option(
            "shoot", SHOOT, self.can_shoot_here, self.shot.worth.astype(np.int16), control=control
        )
        yield self._ordered(
            shoot, risks, self.targeting.gun_has(self.battle.armoury.guns.silent, self.shot)
        )
        if self.battle.terms.mission == "retrieve":
            marker = markers.to_pick_up(self.battle, self.act.who)
            legal = self.can(PICK_UP_MARKER) & ~self.engaged & ~self.carrying & (marker != NOTHING)
            pick_up = Option(
                "pick up", PICK_UP_MARKER, legal, control=4 * DECISIVE, details={"marker": marker}
            )
            yield self._ordered(pick_up, risks, conceal)
            legal = self.can(PLACE_MARKER) & self.carrying
            yield self._ordered(
                Option("place", PLACE_MARKER, legal, control=-4 * DECISIVE), risks, conceal
            )

    def _fighting(self) -> Iterator[Option]:
        outlook, armoury, sight = self.outlook, self.battle.armoury, self.outlook.here.sight
        dealt, suffered = (
            armoury.fight_dealt.take(self.pairs),
            armoury.fight_suffered.take(self.pairs),
        )
        appeal = _EVEN_FIGHT + dealt - suffered

        def fight_with(target: Column) -> tuple[Column, Column, Column]:
            """What the fight should deal and cost, and the enemy's own attack afterwards."""
            given, taken = (in_rows(table, target).astype(np.int16) for table in (dealt, suffered))
            return (
                given,
                taken,
                armoury.melee_threat.take(in_rows(self.pairs, target)).astype(np.int16),
            )

        if self.engaged.any():
            target = first_best(appeal * sight.has(CONTACT))[1]
            given, taken, reply = fight_with(target)
            legal = (
                self.can(FIGHT)
                & self.engaged
                & (blade_for(self.battle, self.act.who, self.act.done)[0] > 0)
            )
            # The enemy will start this fight if we do not, so half of its cost is already paid.
            fight = Option(
                "fight",
                FIGHT,
                legal,
                given - taken // 2,
                reply * (FULL_WORTH - given) // FULL_WORTH,
            )
            fight.control, fight.details = (
                self.goals.standing(outlook.here).control,
                {"target": target},
            )
            yield fight

        inches = self._allowed(armoury.charge.take(self.state))
        reach = (2 * inches + floor(2 * self.battle.rules.control_range)).astype(np.uint8)
        best, target = first_best(appeal * (sight.gap <= reach))
        legal = self.can(CHARGE) & ~self.engaged & ~self.concealed & (best > 0)
        if legal.any():
            place = outlook.place(
                outlook.destination(Aim.CONTACT, in_rows(outlook.enemies, target), inches)
            )
            given, taken, reply = fight_with(target)
            fights = self.can(FIGHT, after=CHARGE)
            risk = reply * (FULL_WORTH - given * fights) // FULL_WORTH
            legal &= place.usable & place.engaged
            standing, closing = self.goals.standing(place), outlook.closing(place)
            # Standing in a melee without fighting only hands the enemy the first strike.
            damage = (given - taken) * fights - reply * ~fights
            yield Option("charge", CHARGE, legal, damage, risk, *standing, closing, place.cell)

    def _moving(self) -> Iterator[Option]:
        """Each lane weighs one kind of move in several directions, and a Dash in one."""
        outlook, dash = self.outlook, floor(self.battle.rules.dash_distance)
        repositions = self.can(REPOSITION)
        move = (DASH - (DASH - REPOSITION) * repositions) * ~self.engaged + FALL_BACK * self.engaged
        legal = self.can(move)
        if not legal.any():
            return
        inches = self._allowed(
            np.where(move == DASH, dash, self.battle.armoury.move.take(self.state))
        )
        cells = {
            aim: outlook.destination(aim, outlook.nearest_enemy, inches)
            for aim in (Aim.VANTAGE, Aim.SHELTER, Aim.CLOSE)
        }
        if self.goals.has_markers:
            cells |= {aim: self.goals.destination(aim, inches) for aim in (Aim.POST, Aim.RUSH)}
        yield from self._moves_to(
            {aim.name: to for aim, to in cells.items()}, move.astype(np.int8), legal
        )
        if (legal := self.can(DASH) & (move == REPOSITION)).any():
            to = outlook.destination(
                Aim.VANTAGE, outlook.nearest_enemy, self._allowed(np.full_like(inches, dash))
            )
            yield from self._moves_to({"dash": to}, np.int8(DASH), legal)

    def _moves_to(self, cells: dict[str, Column], move: Value, legal: Column) -> Iterator[Option]:
        """For each destination: the move with a shot before or after it, and the move alone."""
        targeting, guns, bit = self.targeting, self.battle.armoury.guns, BIT.take(move)
        shoots = self.can(SHOOT, after=move)
        shoots_first = (
            shoots & self.can_shoot_here & ((targeting.gun_has(guns.bars, self.shot) & bit) == 0)
        )
        from_here = self.shot.worth * shoots_first
        dashes_on = self.can(DASH, after=move) & (move != DASH)
        further = dashes_on * np.int16(self.battle.rules.dash_distance)
        for name, to in cells.items():
            place = self.outlook.place(to)
            possible = legal & place.usable & ~place.engaged
            risks, closing = self._risks(place), self.outlook.closing(place)
            path: dict[str, Value] = {"to": to, "minds_control": move != FALL_BACK}
            standing = self.goals.standing(place, further)
            alone = Option(name, move, possible, 0, 0, *standing, closing + 2 * further, **path)
            yield self._ordered(alone, risks, risks[1] < risks[0])
            if shoots.any():
                shot = targeting.after_move(place.sight, bit)
                worth = np.maximum(shot.worth * shoots, from_here).astype(np.int16)
                first = shoots_first & (from_here >= shot.worth)
                action = move + first * (SHOOT - move)
                standing = self.goals.standing(place)
                both = Option(
                    f"{name} and shoot",
                    action,
                    possible & (worth > 0),
                    worth,
                    0,
                    *standing,
                    closing,
                    **path,
                )
                silent = first & targeting.gun_has(
                    guns.silent, self.shot
                ) | ~first & targeting.gun_has(guns.silent, shot)
                yield self._ordered(both, risks, silent)

    def _allowed(self, inches: Column) -> Column:
        limit = floor(self.battle.rules.counteract_distance)
        return np.minimum(inches, limit) if self.act.counteracting else inches

    def _risks(self, place: Place) -> tuple[Column, Column]:
        """The risk of ending there on an Engage order, and on Conceal. A carrier's counts double."""
        sight = place.sight
        gunfire = self._gunfire.worth_from(sight)
        melee = (self._charges * (sight.gap <= self._charge_reach).view(np.uint8)) >> 1
        if place is self.outlook.here and self.engaged.any():
            gunfire *= ~self.engaged
            melee = np.maximum(
                melee, self.battle.armoury.melee_threat.take(self.pairs) * sight.has(CONTACT)
            )
        hidden = gunfire * ((sight.flags & OWN_COVER) == 0).view(np.uint8)
        weight = 1 + self.carrying.view(np.uint8)
        return risk_from(np.maximum(gunfire, melee)) * weight, risk_from(
            np.maximum(hidden, melee)
        ) * weight

    def _ordered(self, option: Option, risks: tuple[Column, Column], conceal: Value) -> Option:
        """Give the plan the order that it would like, if the order is still to be chosen."""
        conceal = conceal if self.choosing_order else self.concealed
        option.risk = risks[0] + conceal * (risks[1] - risks[0])
        option.details["conceal"] = conceal
        return option
