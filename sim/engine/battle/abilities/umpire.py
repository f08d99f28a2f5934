"""The referee that applies a library of abilities to a batch.

Abilities with one trigger fire in the order in which the rules list them, and each ability's
bearers in the order of their side's list.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.abilities import durations, firing
from sim.engine.battle.abilities import vocabulary as words
from sim.engine.battle.abilities.ability_actions import AbilityAction
from sim.engine.battle.abilities.effects import HAS_ENDED, REDIRECTED, Firing
from sim.engine.battle.abilities.holding import Holdings
from sim.engine.battle.abilities.parts import (
    ACTION,
    ATTACKER,
    IT,
    OTHER,
    TARGET,
    USUAL,
    Change,
    Reaction,
    X,
)
from sim.engine.battle.abilities.readings import ACTIVE, LAST_ACTIVE
from sim.engine.battle.abilities.scenes import Scene
from sim.engine.battle.abilities.stocktaking import Stocktaking, count_use, tell_use
from sim.engine.battle.actions import (
    CHARGING,
    MOVING,
    Action,
    Aimed,
    memory_of,
)
from sim.engine.battle.battle import Battle
from sim.engine.battle.board.sight import COVER
from sim.engine.battle.masks import rows_of, select
from sim.engine.battle.profiles import MELEE, RANGED
from sim.engine.battle.referee import (
    EXTRA_COST,
    FORBIDDEN,
    HIDE,
    TIMES,
    Altered,
    Granted,
    InHand,
    Strike,
)
from sim.engine.battle.state import Who
from sim.engine.language.terms import identifier
from sim.engine.language.tree import Expr, has_dice, may_hold

_SO_FAR = {"moved": MOVING, "charged": CHARGING}


class Umpire:
    def __init__(self, battle: Battle[Any]) -> None:
        library = battle.ruleset.library
        self.holdings = holdings = Holdings(battle, library)
        self._by_trigger: dict[str, list[Reaction]] = defaultdict(list)
        for reaction in holdings.reactions:
            self._by_trigger[reaction.trigger].append(reaction)
        self._by_verb: dict[str, list[Change]] = defaultdict(list)
        self._by_stat: dict[str, list[Change]] = defaultdict(list)
        for change in sorted(holdings.changes, key=lambda change: change.becomes is not None):
            self._by_verb[change.verb].append(change)
            if change.verb == "stat" and change.subject[2].on_board and not change.needs_attack:
                self._by_stat[change.subject[2].key].append(change)
        self._on_dice = {
            kind: [c for c in holdings.changes if c.roles and _may_suit(c.when, kind)]
            for kind in (RANGED, MELEE)
        }
        self._on_aim = [c for c in self._on_dice[RANGED] if _subject_of(c) in library.game.aiming]
        self.aims = bool(self._on_aim)
        self._stock = Stocktaking(holdings)
        self._dooms = [reaction for reaction in holdings.reactions if _dooms(reaction)]
        self._on_approval: dict[int, list[tuple[Reaction, Scene]]] = {}  # by the attacking side
        self._rulings: dict[tuple[str, Action], list[Change]] = {}
        self._granted: list[Granted] = []
        self._reading: list[str] = []
        self.is_idle = library.is_plain
        self.remembers = self.aims or any(
            " did " in t or t.endswith((".moved", ".charged", ".attacked", ".inches_moved"))
            for t in library.phrases.read
        )
        self.remembers |= any(e.only_once for r in holdings.reactions for e in r.happenings)
        self.lately: list[str] = []

    def actions(self) -> Sequence[Action]:
        offered = self._by_trigger.get(ACTION, ())
        return [AbilityAction(one, self.holdings, self._finish).action for one in offered]

    def awaits(self, trigger: str) -> bool:
        return trigger in self._by_trigger

    def holds(self, battle: Any, key: str, who: Who) -> Column:
        return self.holdings.holds(battle, key, who)

    def modified(self, battle: Any, stat: str, who: Who, value: Column) -> Column:
        """Within a change to a stat, that stat reads as printed."""
        if stat not in self._by_stat or stat in self._reading:
            return value
        kind = self._by_stat[stat][0].subject[2].kind
        dtype = bool if kind == "truth" else np.float32 if kind == "fraction" else np.int16
        if not (changes := self.holdings.reaching(battle, self._by_stat[stat], who.side)):
            return np.maximum(value, 0).astype(dtype)
        scene = Scene.about(battle, _flat(who))
        values = value.astype(np.float32).ravel()
        self._reading.append(stat)
        for change in changes:
            unchanged = np.ones(scene.size, bool)  # one ability from two bearers counts once
            for rows, found in self.holdings.reached(change, scene):
                if change.becomes is None:
                    values[rows] += found.value(change.amount) * unchanged[rows]
                    unchanged[rows] = False
                else:
                    values[rows] = found.knowing(**{USUAL: values[rows]}).value(change.becomes)
        self._reading.pop()
        return np.minimum(np.maximum(values, 0), 9999).astype(dtype).reshape(value.shape)

    def ruling(
        self, battle: Any, aspect: str, action: Action, who: Who, weapon: InHand | None = None
    ) -> Value:
        if not (
            changes := self.holdings.reaching(battle, self._about_action(aspect, action), who.side)
        ):
            return 0
        scene, total = Scene.about(battle, who), np.zeros(who.size, np.float32)
        if weapon is not None:
            roles, facts = {IT: who, ATTACKER: who}, {"weapon": weapon[1]}
            scene = Scene(battle, who.side, who.lanes, roles, facts, weapon[0].kind)
        for change in changes:
            if aspect == EXTRA_COST and change.needs_weapon != (weapon is not None):
                continue  # what a weapon costs comes on top of what its action does
            if weapon is None and change.needs_weapon:
                total += aspect != FORBIDDEN  # each weapon is asked about in its turn
                continue
            if weapon is None and aspect == FORBIDDEN and action.attack:
                continue
            amounts = np.zeros(who.size, np.float32)
            for rows, found in self.holdings.reached(change, scene):
                amounts[rows] = found.value(change.amount)
            total = np.maximum(total, amounts) if aspect == TIMES else total + amounts
        return total

    def rules_on_weapons(self, action: Action) -> Sequence[str]:
        aspects = [
            verb for verb in self._by_verb if verb == FORBIDDEN or verb.startswith("despite")
        ]
        dearer = any(change.needs_weapon for change in self._about_action(EXTRA_COST, action))
        return [one for one in aspects if self._about_action(one, action)] + [EXTRA_COST] * dearer

    def protected(self, battle: Any, kind: str, who: Who) -> Column | None:
        if not (changes := [c for c in self._by_verb.get("protect_from", ()) if c.subject == kind]):
            return None
        everyone = battle.forces[1 - who.side].everyone(who.lanes)
        enemies, own = _flat(everyone), who.pick(np.tile(np.arange(who.size), len(everyone.slots)))
        roles = {IT: enemies, TARGET: enemies, ATTACKER: own, OTHER: own}
        facts = {"cover": battle.sight(own, enemies).has(COVER)}
        scene, safe = (
            Scene(battle, enemies.side, enemies.lanes, roles, facts, kind),
            np.zeros(enemies.size, bool),
        )
        for change in changes:
            for rows, _ in self.holdings.reached(change, scene):
                safe[rows] = True
        return safe.reshape(everyone.at.shape)

    def doomed(self, battle: Any, who: Who) -> Value:
        if not (dooms := self.holdings.reaching(battle, self._dooms, who.side)):
            return False
        doomed = np.zeros(who.size, bool)
        for reaction in dooms:
            for rows, found in self.holdings.reached(reaction, Scene.about(battle, who)):
                doomed[rows[found.where(reaction.when)]] = True
        return doomed

    def fire(self, battle: Any, trigger: str, who: Who, **facts: Value) -> None:
        if trigger == words.ACTIVATION_STARTS and not self.is_idle:
            battle.set_tokens(ACTIVE, who, 1)
            battle.set_tokens(LAST_ACTIVE, who, battle.state.last_round.take(who.lanes))
            durations.begin_activation(battle, who)
        if trigger in self._by_trigger and who.size:
            scene = Scene.about(battle, who).knowing(**facts)
            if trigger == words.ACTIVATION_ENDS:
                scene = scene.pick(np.flatnonzero(battle.stands(who)))
            self._fire(trigger, scene)
        if trigger == words.FALLS and not self.is_idle:
            durations.lose_source(battle, who)
        if trigger in (words.ACTIVATION_STARTS, words.ACTIVATION_ENDS) and not self.is_idle:
            self._stock.take(battle, who, again=trigger == words.ACTIVATION_ENDS)
            battle.set_tokens(ACTIVE, who, trigger == words.ACTIVATION_STARTS)

    def fire_for_side(self, battle: Any, trigger: str, sides: Mapping[int, Column]) -> None:
        """Where it comes to both sides, the one that went first in the round goes first."""
        first = battle.state.first
        turns = [
            (side, sides[side] & ((first == side) == leads))
            for leads in (True, False)
            for side in sides
        ]
        for reaction in self._by_trigger.get(trigger, ()):
            done, fired = Firing(reaction.holder), np.zeros(battle.batch.size, bool)
            for side, lanes in turns:
                for scene in self._at_a_moment(battle, reaction, side, np.flatnonzero(lanes)):
                    fired[self._try(scene, reaction, done)] = True
            self._finish(battle, reaction, done, fired)
            battle.remove_casualties()

    def expire(self, battle: Any, duration: str, lanes: Column, who: Who | None = None) -> None:
        if self.is_idle:
            return
        if who is None:
            durations.end_stretch(battle, duration, lanes)
        else:
            durations.end_for(battle, duration, who)

    def redirected(self, battle: Any, aimed: Aimed) -> Aimed:
        if words.IS_TARGETED not in self._by_trigger:
            return aimed
        deed, target, weapon = aimed
        assert deed.action.attack is not None
        strike = Strike(deed.who, target, deed.action.attack, weapon, {})
        self._fire(words.IS_TARGETED, _in_attack(battle, strike, TARGET))
        pool = battle.forces[target.side].pool(REDIRECTED)
        slots = select(pool.take(target.lanes) > 0, pool.take(target.lanes) - 1, target.slots)
        pool.put(target.lanes, 0)
        return aimed._replace(target=battle.forces[target.side].who(slots, target.lanes))

    def alterations(self, battle: Any, strike: Strike) -> list[Altered]:
        found, self._on_approval[strike.attacker.side] = [], []
        for trigger, role in ((words.ATTACKS, ATTACKER), (words.IS_ATTACKED, TARGET)):
            if trigger in self._by_trigger:
                self._fire(trigger, _in_attack(battle, strike, role))
        told: dict[tuple[str, int], Column] = {}
        scenes = {role: _in_attack(battle, strike, role) for role in (ATTACKER, TARGET)}
        for change in self._on_dice[strike.kind]:
            for role in change.roles:
                if not self.holdings.may_reach(battle, change, (scene := scenes[role]).side):
                    continue
                where, x = np.zeros(scene.size, bool), np.zeros(scene.size, np.float32)
                for rows, some in self.holdings.reached(change, scene):
                    x[rows], where[rows] = some.value(change.amount), True
                    count_use(some, change, rows, told, scene.size)
                    if battle.log:
                        tell_use(battle, some.roles[IT], change, some.column(some.facts[X]))
                if where.any():
                    found.append(Altered(change, role, where, x))
        return found

    def aiming(self, battle: Any, who: Who, gun: Column, target: Who) -> list[Altered]:
        rows = np.broadcast_to(np.arange(who.size), target.at.shape).ravel()
        own, target, found = who.pick(rows), _flat(target), []
        facts = {"cover": battle.sight(own, target).has(COVER)}
        facts |= {word: battle.tokens(memory_of(tag), own) > 0 for word, tag in _SO_FAR.items()}
        strike = Strike(own, target, RANGED, gun[rows], facts)
        for change in self._on_aim:
            for role in change.roles:
                where, x = np.zeros(len(rows), bool), np.zeros(len(rows), np.float32)
                for held, some in self.holdings.reached(change, _in_attack(battle, strike, role)):
                    x[held], where[held] = some.value(change.amount), True
                found += [Altered(change, role, where, x)] * bool(where.any())
        return found

    def landed(self, battle: Any, strike: Strike, **results: Column) -> None:
        if self.is_idle:
            return
        self._give_back(strike, results)
        hurt = results["damage"] > 0
        for trigger, role, where in (
            (words.HAS_ATTACKED, ATTACKER, True),
            (words.WAS_ATTACKED, TARGET, True),
            (words.DEALS_DAMAGE, ATTACKER, hurt),
            (words.KILLS, ATTACKER, hurt & (battle.wounds(strike.target) == 0)),
        ):
            if trigger in self._by_trigger and np.any(where):
                scene = _in_attack(battle, strike, role).knowing(**results)
                if where is not True:
                    scene = scene.pick(np.flatnonzero(where))
                    scene = scene.cast(it=scene.roles[role])
                self._fire(trigger, scene)
        durations.end_stretch(battle, "attack", strike.attacker.lanes)

    def free_actions(self) -> list[Granted]:
        granted, self._granted = self._granted, []
        return granted

    def uses(self, battle: Any) -> dict[tuple[int, str], Column]:
        shown = [holder for holder in self.holdings.in_play if not holder.hidden]
        return {(f.side, h.name): f.pool(firing.uses_of(h)) for h in shown for f in battle.forces}

    def _give_back(self, strike: Strike, results: Mapping[str, Column]) -> None:
        """What was paid before these dice, and turned out not to be needed."""
        for reaction, scene in self._on_approval.pop(strike.attacker.side, ()):
            _, own, rows = np.intersect1d(scene.lanes, strike.attacker.lanes, return_indices=True)
            known = scene.pick(own).knowing(
                **{word: found[rows] for word, found in results.items()}
            )
            firing.give_back(known.only(rows_of(known.column(reaction.spent_if) == 0)), reaction)

    def _about_action(self, aspect: str, action: Action) -> list[Change]:
        if (aspect, action) not in self._rulings:
            tags = {*action.counts_as, *[words.ANY_ACTION] * (action is not HIDE)}
            changes = [c for c in self._by_verb.get(aspect, ()) if tags.intersection(c.subject)]
            self._rulings[aspect, action] = [
                c for c in changes if action.attack or not c.needs_weapon
            ]
        return self._rulings[aspect, action]

    def _fire(self, trigger: str, scene: Scene) -> None:
        """A side's ability fires once for an event, however many of its units could bear it."""
        battle = scene.battle
        for reaction in self._by_trigger[trigger]:
            done, fired = Firing(reaction.holder), None
            for _, found in self.holdings.reached(reaction, scene):
                if reaction.holder.is_a_sides and fired is not None:
                    found = found.only(rows_of(~fired[found.side].take(found.lanes)))
                if (lanes := self._try(found, reaction, done)).size:
                    fired = np.zeros((2, battle.batch.size), bool) if fired is None else fired
                    fired[found.side, lanes] = True
            if fired is not None:
                self._finish(battle, reaction, done, fired[0] | fired[1])

    def _at_a_moment(
        self, battle: Any, reaction: Reaction, side: int, lanes: Column
    ) -> list[Scene]:
        """A unit in reserve has its abilities too."""
        holder, scene = reaction.holder, Scene(battle, side, lanes)
        if not (lanes.size and self.holdings.may_hold(battle, holder, side)):
            return []
        if not holder.is_a_sides:
            return self.holdings.bearers(scene, holder)
        held = self.holdings.of_side(battle, holder, side, lanes)
        return [scene.knowing(**{X: held - 1}).only(rows_of(held))]

    def _try(self, scene: Scene, reaction: Reaction, done: Firing) -> Column:
        """Use it wherever it may be used and is wanted. Returns those lanes."""
        scene = scene.only(rows_of(firing.affordable(scene, reaction)))
        scene = scene.rolling_for(reaction.holder.name)
        for test in (reaction.when, 1 if reaction.use_when is None else reaction.use_when):
            scene = scene.only(scene.where(test)) if scene.size and test != 1 else scene
        if not scene.size:
            return scene.lanes
        chosen, wanted = firing.subjects(scene, reaction), np.zeros(scene.size, bool)
        for rows, _ in chosen:
            wanted[rows] = True
        if reaction.optional and reaction.use_when is None and wanted.any():
            worth = firing.worth_on(scene, reaction, chosen).sum(axis=0)
            wanted &= firing.margin(scene, reaction, worth) >= 0
        if not wanted.all():
            places = wanted.cumsum() - 1
            chosen = [
                (places[rows[wanted[rows]]], who and who.where(wanted[rows]))
                for rows, who in chosen
            ]
            scene, chosen = (
                scene.pick(np.flatnonzero(wanted)),
                [one for one in chosen if one[0].size],
            )
        if scene.size:
            firing.use(scene, reaction, chosen, done)
            if reaction.spent_if is not None:
                self._on_approval[scene.roles[ATTACKER].side].append((reaction, scene))
        return scene.lanes

    def _finish(self, battle: Battle[Any], reaction: Reaction, done: Firing, fired: Column) -> None:
        if not fired.any():
            return
        self._granted += done.granted
        self.lately = [*self.lately[-7:], reaction.holder.name]
        for force in battle.forces if reaction.trigger not in words.BEFORE_DICE else ():
            force.upset |= fired
        if done.scored is not None:
            shown = reaction.shows if battle.log else ()
            scenes = [Scene(battle, side, battle.batch.lanes) for side in (0, 1)]
            figures = {key: np.array([s.column(expr) for s in scenes]) for key, expr in shown}
            text = "{name}" + "".join(f", {key} {{{key}[0]}} to {{{key}[1]}}" for key in figures)
            name = reaction.holder.name
            battle.score(done.scored, text, fired, op=identifier(name), name=name, **figures)
        if any(effect.verb in ("win", "end_battle") for effect in reaction.happenings):
            battle.state.playing &= (
                battle.forces[0].pool(HAS_ENDED) + battle.forces[1].pool(HAS_ENDED) == 0
            )


def _dooms(reaction: Reaction) -> bool:
    """Whether it removes a unit as its activation ends, with no choice and no roll."""
    removes = any(
        e.verb == "remove" and e.to.kind == IT and e.when == 1 for e in reaction.happenings
    )
    sure = not (reaction.optional or has_dice(reaction.when))
    return reaction.trigger == words.ACTIVATION_ENDS and removes and sure


def _may_suit(condition: Expr, kind: str) -> bool:
    return may_hold(condition, melee=int(kind == MELEE), ranged=int(kind == RANGED))


def _subject_of(change: Change) -> str:
    """The name of its stat or keyword."""
    return str(change.subject[0] if change.verb == "stat" else getattr(change.subject, "name", ""))


def _flat(who: Who) -> Who:
    if who.at.ndim == 1:
        return who
    slots, lanes = (np.broadcast_to(part, who.at.shape).ravel() for part in (who.slots, who.lanes))
    return Who(who.side, slots, lanes, who.at.ravel())


def _in_attack(battle: Battle[Any], strike: Strike, role: str) -> Scene:
    own, other = (strike.attacker, strike.target)[:: 1 if role == ATTACKER else -1]
    roles = {IT: own, ATTACKER: strike.attacker, TARGET: strike.target, OTHER: other}
    return Scene(
        battle, own.side, own.lanes, roles, {**strike.facts, "weapon": strike.weapon}, strike.kind
    )
