"""The Shoot action in a battle."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.dice import Column, Trials
from sim.engine import SIDES
from sim.engine.battle.abilities.variants import changes_of
from sim.engine.battle.actions import Aimed
from sim.engine.battle.attacks import draw, odds_of
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.sight import COVER, OBSCURED
from sim.engine.battle.profiles import NOBODY, RANGED
from sim.engine.battle.referee import Strike
from sim.engine.battle.state import Who
from sim.games.killteam.battle.aftermath import after_attack, around, hit_of, overheat
from sim.games.killteam.battle.arms import (
    Armoury,
    Wielded,
    changed_span,
    circumstances,
    counts_hits,
    wield,
)
from sim.games.killteam.battle.profiles import PLAY, play_of, plays_best, with_hit
from sim.games.killteam.changes import changed_defence
from sim.games.killteam.choices import Play
from sim.games.killteam.constants import Constants
from sim.games.killteam.shooting import Defence, shoot
from sim.games.killteam.units import Arm
from sim.games.killteam.vocabulary import TALLIES

CONCEALED = "concealed"
IN_THE_OPEN, IN_COVER, IS_OBSCURED, BOTH = range(4)
_OR_IN_COVER = 4  # it chose to be obscured, and takes cover if an ability denies that
_TOLD = np.array(["", " in cover", " (obscured)", " in cover (obscured)"], object)


@dataclass(frozen=True)
class Shot:
    weapon: Arm
    defence: Defence
    skill: Play = PLAY

    @property
    def results(self) -> tuple[str, ...]:
        return "dealt", "crits", *TALLIES

    def play(self, t: Trials) -> None:
        """The tallies are 0 unless they are counted."""
        shoot(t, self.weapon, self.defence, play=self.skill)
        for tally in () if self.defence.counted else TALLIES:
            t[tally] = 0


def shoot_at(battle: Battle[Constants], aimed: Aimed) -> None:
    deed, target, gun = aimed
    who, situation = deed.who, _situation(battle, aimed)
    span = changed_span(battle, who, gun, target)
    # Blast's targets inherit the first one's cover. Torrent's have their own.
    others = [
        (Aimed(deed.pick(index), victim, gun[index]), situation[index])
        for victim, index in around(battle, target, span.blast)
    ]
    for victim, index in _in_the_torrent(battle, aimed, span.torrent):
        also = Aimed(deed.pick(index), victim, gun[index])
        others.append((also, _situation(battle, also)))
    told = {**deed.told, "weapon": battle.weapon_names(who, RANGED, gun)}
    injured = battle.stat("injured", who)
    used = _fire(battle, aimed, situation, "shoot", told)
    for other in others:
        _fire(battle, *other, "secondary_shot", {"target_side": SIDES[other[0].target.side]})
    overheat(battle, used, used.each(hit_of) + injured)


def _shot_of(battle: Battle[Constants], *key: int) -> Shot:
    gun, hit, save, situation, best, variant = key
    weapon = with_hit(Armoury.of(battle, RANGED).arms[gun], hit)
    cover, obscured = bool(situation & IN_COVER), bool(situation & IS_OBSCURED)
    defence = Defence(save, battle.rules.defence_dice, cover, obscured)
    defence = changed_defence(defence, changes_of(battle, variant))
    defence = defence._replace(counted=counts_hits(battle) or defence.guard.ignored_hits > 0)
    if situation & _OR_IN_COVER and not defence.obscured:
        defence = defence._replace(cover=True)
    return Shot(weapon, defence, play_of(weapon, best))


def _situation(battle: Battle[Constants], aimed: Aimed) -> Column:
    """If one feature would give both cover and obscured, the defender picks one."""
    cells, at = battle.cells(aimed.deed.who), battle.cells(aimed.target)
    sight = battle.board.sight(cells, at)
    situation: Column = sight.has(COVER) * IN_COVER + sight.has(OBSCURED) * IS_OBSCURED
    either = np.flatnonzero(situation == BOTH)
    either = either[battle.board.one_feature_gives_both(cells[either], at[either])]
    if either.size:
        saves = battle.stat("save", aimed.target.pick(either))
        guns, injured = aimed.weapon[either], battle.stat("injured", aimed.deed.who.pick(either))
        shots = np.array([guns, Armoury.of(battle, RANGED).column(hit_of)[guns] + injured, saves])
        distinct, kinds = np.unique(shots, axis=1, return_inverse=True)
        picked = [
            min(
                (IS_OBSCURED | _OR_IN_COVER, IN_COVER),
                key=lambda how: odds_of(_shot_of(battle, gun, its_hit, save, how, 0, 0)).mean(),
            )
            for gun, its_hit, save in distinct.T.tolist()
        ]
        situation[either] = np.array(picked)[kinds.ravel()]
    return situation


def _in_the_torrent(
    battle: Battle[Constants], aimed: Aimed, torrent: Column
) -> list[tuple[Who, Column]]:
    """The other legal targets that stand near enough to the first."""
    enemy = battle.forces[aimed.target.side]
    if not (index := np.flatnonzero(torrent != NOBODY)).size:
        return []
    who, first, gun = aimed.deed.who.pick(index), aimed.target.pick(index), aimed.weapon[index]
    sight, everyone = battle.sight_of(enemy.side, who), enemy.everyone(who.lanes)
    span = changed_span(battle, who, gun, everyone)
    hidden = (battle.tokens(CONCEALED, everyone) > 0) & sight.has(span.hidden_by)
    legal = sight.sees_within(span.reach) & ~hidden & ~battle.engaged(everyone)
    near = battle.sight_of(enemy.side, first).gap <= torrent[index]
    chosen = legal & near & (everyone.slots != first.slots)
    return [(victim, index[some]) for victim, some in enemy.each(chosen, who.lanes)]


def _fire(
    battle: Battle[Constants], aimed: Aimed, situation: Column, event: str, told: dict[str, Any]
) -> Wielded:
    deed, target, gun = aimed
    facts = {"cover": situation & IN_COVER, **circumstances(battle, deed)}
    used = wield(battle, Strike(deed.who, target, RANGED, gun, facts))
    hit, best = used.each(hit_of) + battle.stat("injured", deed.who), plays_best(battle, deed.who)
    key = used.arm, hit, battle.stat("save", target), situation, best, used.variant
    damage, crits, *hits = draw(battle, event, target.lanes, _shot_of, key)
    left = battle.wound(target, damage, deed.who)
    if battle.log:
        text = (
            "shoots {target}{how} with its {weapon}"
            if event == "shoot"
            else "also catches {target}{how}"
        )
        battle.tell(
            event,
            deed.who,
            text + ": {damage} damage, {wounds_left} left",
            **told,
            target=target,
            cover=(situation & IN_COVER) > 0,
            obscured=(situation & IS_OBSCURED) > 0,
            how=_TOLD[situation & BOTH],
            hit=hit,
            damage=damage,
            wounds_left=left,
        )
    after_attack(battle, deed, used, damage, crits, hits)
    return used
