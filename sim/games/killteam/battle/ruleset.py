"""Kill Team's rulebook, as the battle core asks for it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from sim.dice import Column, Value
from sim.engine import Process
from sim.engine.battle.abilities.library import Library
from sim.engine.battle.actions import Action, Aimed
from sim.engine.battle.battle import Appraisal, Battle, Ruleset
from sim.engine.battle.profiles import RANGED, Catalogue, Muster, Profile, Span
from sim.engine.battle.referee import FORBIDDEN, HIDE
from sim.engine.battle.state import Who
from sim.games.killteam.battle import turning_points
from sim.games.killteam.battle.actions import universal_actions
from sim.games.killteam.battle.aftermath import STUNNED
from sim.games.killteam.battle.appraisal import appraised
from sim.games.killteam.battle.arms import changed_span
from sim.games.killteam.battle.fights import fight
from sim.games.killteam.battle.shots import CONCEALED, shoot_at
from sim.games.killteam.constants import Constants
from sim.games.killteam.vocabulary import KILL_GRADES, library_of


class KillTeamRuleset(Ruleset[Constants]):
    hiding = CONCEALED
    removal = "{unit} is incapacitated"

    @property
    def rounds(self) -> int:
        return self.rules.turning_points

    @property
    def library(self) -> Library:
        return library_of(self.rules)

    def actions(self, catalogue: Catalogue) -> Sequence[Action]:
        return universal_actions(self.rules.action_costs, loose_markers=self.has_loose_markers)

    def appraise(self, pairs: Sequence[tuple[Profile, Profile]]) -> Iterable[Appraisal]:
        return (appraised(own, enemy, self.rules) for own, enemy in pairs)

    def begin(self, battle: Battle[Constants]) -> None:
        for force in battle.forces:
            force.token(CONCEALED)[:] = 1
            if not battle.referee.is_idle:
                for who, _ in force.each(force.started, battle.batch.lanes):
                    battle.set_tokens(CONCEALED, who, _may_conceal(battle, who))

    def reactions(self) -> Iterable[tuple[str, Any]]:
        return [(turning_points.EXPENDED, turning_points.counteract)]

    def play_round(self, battle: Battle[Constants]) -> Process:
        return turning_points.firefight(battle)

    def attack(self, battle: Battle[Constants], volley: Sequence[Aimed]) -> None:
        (aimed,) = volley
        battle.set_tokens(turning_points.HAS_ATTACKED, aimed.deed.who, 1)
        (shoot_at if aimed.deed.action.attack == RANGED else fight)(battle, aimed)

    def give(self, battle: Battle[Constants], token: str, who: Who, number: Column) -> None:
        if token == CONCEALED:
            number = number * _may_conceal(battle, who)
        super().give(battle, token, who, number)

    def span(self, battle: Battle[Constants], who: Who, gun: Column, target: Who) -> Span:
        return changed_span(battle, who, gun, target)

    def bounties(self, armies: Sequence[Sequence[Muster]], side: int) -> Sequence[float]:
        return [n * KILL_GRADES / len(armies[side]) for n in super().bounties(armies, side)]

    def stat(self, battle: Battle[Constants], name: str, who: Who) -> Column:
        """APL changes by 1 at most, and control follows it. Injury slows an operative."""
        printed = who.of(battle.printed(name, who.side))
        if name == "control":
            return battle.referee.modified(battle, name, who, self.stat(battle, "apl", who))
        if name == "apl":
            stunned = who.of(battle.forces[who.side].token(STUNNED)) > 0
            changed = battle.referee.modified(battle, name, who, printed)
            apl: Column = changed - stunned
            return (
                apl
                if battle.referee.is_idle
                else apl.clip(self._least_apl(battle, who), printed + 1)
            )
        if name in ("move", "charge_move") and not battle.referee.is_idle:
            return self._move(battle, who) + self.rules.charge_bonus * (name == "charge_move")
        return battle.referee.modified(battle, name, who, printed)

    def _least_apl(self, battle: Battle[Constants], who: Who) -> Column:
        least: Column = who.of(battle.printed("apl", who.side)) - self.stat(
            battle, "most_apl_lost", who
        )
        return least

    def _move(self, battle: Battle[Constants], who: Who) -> Column:
        """Modifiers never take Move below the minimum, nor raise a Move that began below it."""
        unhurt = who.of(battle.printed("unhurt_move", who.side))
        slowed = unhurt - self.rules.injured_move_penalty * self.stat(battle, "injured", who)
        changed = battle.referee.modified(battle, "move", who, slowed)
        move: Column = np.maximum(changed, np.minimum(unhurt, self.rules.minimum_move))
        return move

    def yet_to_activate(self, battle: Battle[Constants], side: int) -> Column:
        return battle.forces[side].ready

    def may_still_act(self, battle: Battle[Constants], side: int) -> Column:
        able: Column = battle.forces[side].ready | turning_points.may_counteract(battle, side)
        return able


def _may_conceal(battle: Battle[Constants], who: Who) -> Value:
    return battle.referee.ruling(battle, FORBIDDEN, HIDE, who) == 0
