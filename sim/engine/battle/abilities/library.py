"""All of a scenario's abilities, pools and missions, compiled and checked."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine.battle.abilities import syntax
from sim.engine.battle.abilities.clauses import ClauseCompiler
from sim.engine.battle.abilities.parts import (
    CARD,
    EVERY_SIDE,
    EVERY_UNIT,
    MARKER,
    SIDE,
    Happening,
    Holder,
    Terms,
    X,
)
from sim.engine.battle.abilities.phrases import Phrases, Setting
from sim.engine.battle.abilities.verbs import split_value
from sim.engine.battle.abilities.vocabulary import FALLS, KILLS, Vocabulary, action_tags, keys_of
from sim.engine.battle.board.routes import ON_FOOT, Gait
from sim.engine.battle.profiles import Facts
from sim.engine.errors import ScenarioError, fold, shown, suggestion
from sim.engine.fields import choose
from sim.engine.keywords import Printed
from sim.engine.language.checking import new_name
from sim.engine.language.terms import Term, identifier
from sim.engine.language.tree import may_hold, name, names

_MOST_X = 99
_ABOUT_LOSSES = {f"enemy.{word}" for word in ("units", "units_lost", "points_lost", "wounds_left")}
_ABOUT_MARKERS = {f"<{MARKER}>"} | {
    f"{side}.{word}" for side in ("side", "enemy") for word in ("markers", "claims", "carried")
}


class Written(NamedTuple):
    holder: Holder
    ability: syntax.Ability
    takes_x: bool
    place: str


@cache
def missions_in(file: Path) -> dict[str, syntax.Mission]:
    """A game's own missions."""
    import yaml

    written = yaml.load(
        file.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    )
    return {label: syntax.Mission.model_validate(mission) for label, mission in written.items()}


class Library:
    """Raises `ScenarioError` with every mistake. A scenario's mission replaces one built in."""

    def __init__(
        self,
        rules: syntax.AbilityRules,
        game: Vocabulary,
        built_in: Mapping[str, syntax.Mission],
        own_rules: Callable[[Phrases], object] = lambda _: None,
    ) -> None:
        """`own_rules` reads whatever else the game writes in this language."""
        self.game, missions = game, {**built_in, **rules.missions}
        self._counting: dict[tuple[str, int], frozenset[int]] = {}
        self._written = [*_pools(rules.pools), *_abilities(rules.abilities, "rules.abilities")]
        for label in missions:
            for part in _included(label, missions):
                place, hidden = f"rules.missions.{part}.abilities", part not in rules.missions
                cap = None if (most := missions[part].most) is None else (part, most)
                self._written += _abilities(
                    missions[part].abilities, place, label, cap, hidden=hidden
                )
        self.listable = {
            one.holder.key: one for one in self._written if one.holder.held_by in (CARD, SIDE)
        }
        self.holders = [one.holder for one in self._written]
        effects = [e for one in self._written for c in _clauses(one.ability) for e in c.do]
        keywords = {*keys_of(game.unit_keywords), *keys_of(game.weapon_keywords)}
        granted = {split_value(e.grant)[0] for e in effects if e.grant} - keywords
        self._given = {identifier(e.give_token) for e in effects if e.give_token} | granted
        held = [
            *game.tokens,
            *sorted(self._given),
            *(one.key for one in self.holders if not one.hidden),
        ]
        zones = sorted({identifier(e.place) for e in effects if e.place})
        actions = [
            w.holder.name
            for w in self._written
            if any(c.action is not None for c in _clauses(w.ability))
        ]
        self.pools = [identifier(pool) for pool in rules.pools]
        self.phrases = Phrases(game, held, self.pools, zones, action_tags(game, actions))
        compiler = ClauseCompiler(self.phrases, actions)
        self._check, self.changes, self.reactions = (
            compiler.check,
            compiler.changes,
            compiler.reactions,
        )
        self._compile(compiler, rules)
        own_rules(self.phrases)
        self.missions = {label: self._terms(label, mission) for label, mission in missions.items()}
        self.caps = {}
        for label, pool in rules.pools.items():
            with self._check.at(f"rules.pools.{label}.most") as at:
                if pool.most is not None:
                    self.caps[identifier(label)] = self.phrases.amount(
                        pool.most, Setting(), at, dice=False
                    )
        self._check.stop_if_wrong()
        self._check_tokens()
        self._check.stop_if_wrong()

    def mission(self, written: str) -> Terms:
        try:
            return self.missions[choose(written, self.missions)]
        except ValueError as error:
            raise ScenarioError(str(error), "situation.mission") from None

    def held(self, listed: Iterable[str], place: str, *, by: str | None = CARD) -> dict[str, float]:
        """By key, the X of each ability that a card or a side names. One with * is left out."""
        found: dict[str, float] = {}
        for position, text in enumerate(listed):
            try:
                if "*" not in text:
                    found.update([self._read(text, by)])
            except ValueError as error:
                raise ScenarioError(str(error), f"{place}.{position}") from None
        return found

    def facts(
        self,
        called: str,
        held: Mapping[str, float],
        keywords: Iterable[Printed] = (),
        stats: Mapping[str, Any] | None = None,
        weapons: Iterable[Facts] = (),
    ) -> Facts:
        """What abilities may ask of a card, to go in its profile's `stats` or its weapon's `facts`.

        Having something is its X plus 1. Only what some ability asks is kept, so that cards which
        play alike stay equal. `stats` are by key, and `weapons` are the facts of a unit's own.
        """
        printed = {identifier(word.name): word.value or 0 for word in keywords if word.keyword}
        facts: dict[str, Any] = {f"has {key}": x + 1 for key, x in held.items()}
        facts |= {
            f"has {k}": x + 1
            for k, x in printed.items()
            if {f"has {k}", f"holds {k}"} & self._asked
        }
        facts |= {
            key: v
            for key, v in (stats or {}).items()
            if f"stat {key}" in self._asked and v is not None
        }
        facts |= {a: 1 for a in self._asked if a.startswith("named ") and a[6:] in fold(called)}
        for key, x in (fact for weapon in weapons for fact in weapon):
            if key.startswith("has ") and key[4:] in self.listable:
                facts[f"carries {key[4:]}"] = max(x, facts.get(f"carries {key[4:]}", 0))
        if "uses" in self._asked:
            facts["counted"] = 1
        return tuple(sorted(facts.items()))

    def gait(self, facts: Facts, usual: Gait = ON_FOOT) -> Gait:
        """With the terrain, and perhaps `units`, that this unit's moves pass over."""
        held = dict(facts)
        changes = [change for change in self.changes if change.verb == "cross"]
        own = [
            c
            for c in changes
            if c.holder.held_by == EVERY_UNIT
            or held.keys() & {f"has {c.holder.key}", f"carries {c.holder.key}"}
        ]
        crossed = {*usual.crosses, *(word for change in own for word in change.subject)}
        return usual._replace(crosses=tuple(sorted(crossed)))

    def rounds_that_count(self, mission: str, last: int) -> frozenset[int]:
        """Those in which it is worth anything to be at a marker.

        What is scored early in a round depends on where the units ended the one before.
        """
        if (mission, last) in self._counting:
            return self._counting[mission, last]
        counting = set(range(1, last + 1)) if self.missions[mission].loose_markers else set()
        for reaction in self.reactions:
            reads, trigger = reaction.reads, reaction.trigger
            about = reads & _ABOUT_MARKERS or any(text.endswith(".at_marker") for text in reads)
            if reaction.holder.mission != mission or not about:
                continue
            for round_ in [last] if trigger == "battle ends" else range(1, last + 1):
                if may_hold(reaction.when, round=round_, last_round=last):
                    counting |= {round_, round_ - trigger.endswith(" starts")}
        return self._counting.setdefault((mission, last), frozenset(counting))

    @cached_property
    def paying_for_kills(self) -> set[str | None]:
        """The missions that score for what a side has lost, or as a unit falls."""
        return {
            reaction.holder.mission
            for reaction in self.reactions
            if any(effect.verb == "score" for effect in reaction.happenings)
            if reaction.trigger in (KILLS, FALLS) or reaction.reads & _ABOUT_LOSSES
        }

    @cached_property
    def acting(self) -> list[Holder]:
        """The abilities that do something. The others are tags, which these may ask about."""
        holders = [change.holder for change in self.changes] + [r.holder for r in self.reactions]
        return list(dict.fromkeys(holders))

    @cached_property
    def tokens(self) -> set[str]:
        """The keys of all that a unit may come to hold during a battle."""
        return {*self.game.tokens, *self._given}

    @cached_property
    def is_plain(self) -> bool:
        """Whether it holds nothing but the game's own missions."""
        return all(holder.hidden and holder.mission for holder in self.holders)

    @cached_property
    def _asked(self) -> set[str]:
        return {re.split(r"[. ]", text, maxsplit=1)[-1] for text in self.phrases.read}

    def _read(self, text: str, by: str | None) -> tuple[str, float]:
        key, value = (
            (identifier(text), None) if identifier(text) in self.listable else split_value(text)
        )
        if key not in self.listable:
            hint = suggestion(text, [one.holder.name for one in self.listable.values()])
            raise ValueError(
                f"{shown(text)} is not under rules.abilities, for a card or a side to name. {hint} "
                "To keep it as a rule with no effect, end it with *."
            )
        holder, _, takes_x, _ = self.listable[key]
        if by not in (None, holder.held_by):
            whose = "side" if by == CARD else "unit or weapon"
            raise ValueError(
                f"{holder.name} belongs to a {whose}: move it, or change its `held_by`"
            )
        if takes_x != (value is not None) or value == X:
            raise ValueError(f"{holder.name} {'needs a' if takes_x else 'takes no'} value")
        if (value or 0) > _MOST_X:
            raise ValueError(f"{holder.name} takes a value up to {_MOST_X}")
        return key, value or 0

    def _compile(self, compiler: ClauseCompiler, rules: syntax.AbilityRules) -> None:
        for label in rules.pools:
            with self._check.at(f"rules.pools.{label}"):
                new_name(identifier(label), [*self.phrases.held, *self.game.shared.terms])
        taken: set[tuple[str | None, str]] = set()
        for holder, ability, takes_x, place in self._written:
            own = Setting().plus(**{X: Term(name(X))}) if takes_x else Setting()
            with self._check.at(place):
                if not holder.key or (holder.mission, holder.key) in taken:
                    raise ValueError(f"{shown(holder.name)} is defined twice, or has no name")
                taken.add((holder.mission, holder.key))
                if holder.mission and holder.held_by in (CARD, SIDE):
                    raise ValueError(
                        "a mission's ability is held by every side or unit, or by one side"
                    )
                if takes_x and holder.held_by not in (CARD, SIDE):
                    raise ValueError("only a card or a side can give X a value; use `numbers`")
            for label, value in (ability.numbers or {}).items():
                with self._check.at(f"{place}.numbers.{label}"):
                    kind: Any = "whole" if value == int(value) else "fraction"
                    own = own.plus(
                        **{new_name(label, [X]): Term(value if value % 1 else int(value), kind)}
                    )
            compiler.add(holder, ability, own, place)
            for number, clause in enumerate(ability.also):
                compiler.add(holder, clause, own, f"{place}.also.{number}")

    def _terms(self, label: str, mission: syntax.Mission) -> Terms:
        place, markers, winner = f"rules.missions.{label}", None, []
        with self._check.at(f"{place}.markers") as at:
            if fold(mission.markers) == "none" and mission.markers is not None:
                markers = 0
            elif mission.markers is not None and fold(mission.markers) != "map":
                markers = self.phrases.amount(mission.markers, Setting(), at)
                if names(markers):
                    raise ValueError("expected `map`, `none`, or a number such as 4 or d3 + 2")
            if mission.apart is not None and not markers:
                raise ValueError("`apart` is for markers that are scattered: say how many")
        for number, test in enumerate(mission.winner or ["side.vp"]):
            with self._check.at(f"{place}.winner.{number}") as at:
                winner.append(self.phrases.measure(test, Setting(), at))
        return Terms(label, markers, mission.apart or 0, mission.loose_markers, tuple(winner))

    def _check_tokens(self) -> None:
        """A token that nothing asks about is most likely misspelt."""
        asked = {text.rpartition(" ")[2] for text in self.phrases.read if " " in text}
        known = {*asked, *self.game.tokens, *self.listable}
        for written in self._written:
            for clause in _clauses(written.ability):
                for effect in clause.do:
                    given = effect.give_token or effect.grant or ""
                    key = identifier(given) if effect.give_token else split_value(given)[0]
                    with self._check.at(f"{written.place}.do"):
                        if key in self._given - known and not self._is_a_keyword(given):
                            hint = suggestion(key, sorted(known))
                            raise ValueError(
                                f"{shown(given)} is no ability, and no rule asks about it. "
                                f"A token acts through an ability of the same name. {hint}"
                            )

    def _is_a_keyword(self, written: str) -> bool:
        return any(
            c.written.grant == written and isinstance(c.subject, Printed) for c in self.changes
        )

    def gives(self, holder: Holder) -> Iterator[str]:
        """The keys of the abilities that this one may pass to a unit."""
        happenings: list[Happening] = [
            one for r in self.reactions if r.holder is holder for one in r.happenings
        ]
        yield from (one.subject for one in happenings if one.verb == "give_token")
        grants = (c.subject for c in self.changes if c.holder is holder and c.verb == "grant")
        yield from (subject for subject in grants if isinstance(subject, str))


def _included(label: str, missions: Mapping[str, syntax.Mission]) -> list[str]:
    """The mission, and those whose abilities it takes on."""
    found = [label]
    for part in found:
        for written in missions[part].includes:
            try:
                other = choose(written, missions)
            except ValueError as error:
                raise ScenarioError(str(error), f"rules.missions.{part}.includes") from None
            found += [other] * (other not in found)
    return found


def _clauses(ability: syntax.Ability) -> tuple[syntax.Clause, ...]:
    return ability, *ability.also


def _abilities(
    written: Mapping[str, syntax.Ability],
    place: str,
    mission: str | None = None,
    cap: tuple[str, int] | None = None,
    *,
    hidden: bool = False,
) -> Iterator[Written]:
    for heading, ability in written.items():
        key, value = split_value(heading)
        called = re.sub(r"""\s+\(?X[+"]?\)?$""", "", heading.strip())
        held_by = ability.held_by or (EVERY_SIDE if mission else CARD)
        key = key if value == X else identifier(heading)
        holder = Holder(called, key, held_by, mission, hidden, cap)
        yield Written(holder, ability, value == X, f"{place}.{heading}")


def _pools(pools: Mapping[str, syntax.Pool]) -> Iterator[Written]:
    """A pool's income is an ability that every side has."""
    for label, pool in pools.items():
        income = [("round starts", f"-{identifier(label)} if round > 1")] * (not pool.kept)
        income += [("battle starts", pool.start), ("round starts", pool.each_round)]
        income += [("turn starts", pool.each_turn)]
        also = [
            {"trigger": trigger, "do": {"gain": label, "amount": amount}}
            for trigger, amount in income
            if amount is not None
        ]
        holder = Holder(label, f"<income of {label}>", EVERY_SIDE, hidden=True)
        ability = syntax.Ability.model_validate({"also": also})
        yield Written(holder, ability, False, f"rules.pools.{label}")
