"""Compiling one clause of an ability: its trigger, whom it is about, and its price."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from sim.engine.battle.abilities import syntax
from sim.engine.battle.abilities import vocabulary as words
from sim.engine.battle.abilities.changes import ChangeCompiler
from sim.engine.battle.abilities.happenings import HappeningCompiler
from sim.engine.battle.abilities.parts import (
    ACTION,
    IT,
    ITSELF,
    MARKER,
    ROLL,
    UNIT,
    Holder,
    Limit,
    Reaction,
    Selector,
)
from sim.engine.battle.abilities.phrases import Phrases, Setting, role_of, setting_at
from sim.engine.battle.abilities.verbs import (
    CHANGES,
    known_key,
    verb_of,
    verbs_of,
)
from sim.engine.errors import shown
from sim.engine.fields import choose
from sim.engine.language.checking import Checker
from sim.engine.language.terms import Term, identifier
from sim.engine.language.tree import Expr, choice, has_dice, name

_TIMES = {"once": 1, "twice": 2}
_LIMIT = re.compile(
    r"(once|twice|\d{1,2})(?: times)? (?:an?|per|each) (\w+)(?: for (the side|each unit))?"
)
_ONLY_WITH_A_TRIGGER = (
    *("roll", "lasts", "limit", "group", "cost"),
    *("optional", "use_when", "spent_if", "shows"),
)


class ClauseCompiler:
    """Adds to `changes` and `reactions`. `actions` names the abilities that are actions."""

    def __init__(self, phrases: Phrases, actions: list[str]) -> None:
        self.phrases, self.game = phrases, phrases.game
        self.check = Checker()
        self._standing = ChangeCompiler(phrases, actions)
        self._happenings = HappeningCompiler(self._standing)
        self.changes = self._standing.changes
        self.reactions: list[Reaction] = []
        self._triggers = words.triggers(self.game, actions)

    def add(self, holder: Holder, clause: syntax.Clause, own: Setting, place: str) -> None:
        with self.check.at(place):
            if clause.trigger and clause.action is not None:
                raise ValueError("give a `trigger` or an `action`, not both")
            if clause.phase is not None and clause.action is None:
                raise ValueError("`phase` says when an `action` is on offer; else use a `trigger`")
            if clause.loud and clause.action is None:
                raise ValueError("`loud` is for an `action`")
            if not clause.do and clause.model_fields_set & syntax.Clause.model_fields.keys():
                raise ValueError("say what it does, under `do`")
            triggers = [ACTION] if clause.action is not None else []
            for written in clause.trigger:
                with self.check.at(f"{place}.trigger"):
                    triggers.append(self._triggers[choose(written, self._triggers)])
            for trigger in triggers if triggers or clause.trigger else [""]:
                self._add(holder, clause, trigger, own, place)

    def _add(
        self, holder: Holder, clause: syntax.Clause, trigger: str, own: Setting, place: str
    ) -> None:
        setting, who, when = setting_at(self.game, holder, trigger, own), ITSELF, 1
        picks = trigger == ACTION or trigger in words.moments(self.game)
        with self.check.at(f"{place}.who") as at:
            if clause.who is not None:
                who = self.phrases.selector(clause.who, setting, at)
            if not picks and (who.kind == MARKER or who.nearest or who.most is not None):
                raise ValueError(
                    "only an action, or a moment such as `round ends`, can pick a marker, "
                    "`the nearest` or `up to` so many"
                )
        if who != ITSELF or UNIT in setting.roles:
            setting = setting.with_it(who)
        with self.check.at(f"{place}.when") as at:
            when = self.phrases.condition(
                clause.when, setting, at, dice=trigger not in ("", ACTION)
            )
        effects = [(effect, f"{place}.do.{n}") for n, effect in enumerate(clause.do)]
        priced = [line for line in _ONLY_WITH_A_TRIGGER if getattr(clause, line) is not None]
        on_the_dice = trigger in (words.ATTACKS, words.IS_ATTACKED) and not has_dice(when)
        plain = all(
            verbs_of(e)[:1] and verbs_of(e)[0] in CHANGES and not (e.to or e.lasts)
            for e in clause.do
        )
        if not trigger or (on_the_dice and plain and not priced):
            for line in priced:
                with self.check.at(f"{place}.{line}"):
                    raise ValueError("has no meaning without a `trigger` or an `action`")
            for effect, at in effects:
                with self.check.at(at):
                    self._standing.add(holder, effect, trigger, who, when, setting, at)
        else:
            self._add_reaction(holder, clause, trigger, who, when, setting, place)

    def _add_reaction(
        self,
        holder: Holder,
        clause: syntax.Clause,
        trigger: str,
        who: Selector,
        when: Expr,
        setting: Setting,
        place: str,
    ) -> None:
        phrases, found = self.phrases, dict[str, Any]()
        picks = (trigger == ACTION or trigger in words.moments(self.game)) and who != ITSELF
        outer = setting._replace(roles=setting.roles - {IT}, marker=False) if picks else setting
        with self.check.at(f"{place}.when"):
            if picks and IT in map(role_of, phrases.names_in(when)):
                if has_dice(when):
                    raise ValueError("a roll for each unit goes in the `when` of an effect")
                who, when = who._replace(where=choice(who.where, when)), 1
        readers: dict[str, Callable[[Any, str], Any]] = {
            "roll": lambda written, at: phrases.amount(written, setting, at),
            "limit": lambda written, _: _limit(written, holder, clause.group),
            "cost": lambda written, at: self._cost(written, outer, at),
            "use_when": lambda written, at: phrases.condition(written, outer, at),
            "spent_if": lambda written, at: self._spent_if(written, clause, trigger, outer, at),
            "action": lambda written, at: phrases.amount(written, outer, at, dice=False),
            "phase": lambda written, _: choose(written, self.game.phases),
            "shows": lambda written, at: tuple(
                (identifier(key), phrases.amount(text, outer, at, dice=False))
                for key, text in written.items()
            ),
        }
        for line, read in readers.items():
            with self.check.at(f"{place}.{line}") as at:
                if (written := getattr(clause, line)) is not None:
                    found["points" if line == "action" else line] = read(written, at)
        with self.check.at(f"{place}.group"):
            if clause.group and not clause.limit:
                raise ValueError("a group shares a `limit`, so give one")
        if clause.roll is not None:
            setting = setting.plus(**{ROLL: Term(name(ROLL))})
        happenings = []
        for number, effect in enumerate(clause.do):
            with self.check.at(f"{place}.do.{number}") as at:
                happenings.append(
                    self._happenings.read(holder, effect, clause.lasts, trigger, setting, at)
                )
        optional = bool(clause.cost or clause.use_when is not None)
        optional = optional if clause.optional is None else clause.optional
        pieces = (who, when, *(part for one in happenings for part in one), *found.values())
        reads = phrases.names_in(*pieces) | {f"{one.to.kind}." for one in happenings}
        reads |= {f"{one.origin}." for one in happenings} | {f"<{who.kind}>"}
        reads |= {f"<{one.to.kind}>" for one in happenings}
        bearer = who == ITSELF or UNIT in map(role_of, reads) or not holder.is_a_sides
        bearer |= any(key not in phrases.pools for key, _ in found.get("cost", ()))
        self.reactions.append(
            Reaction(
                holder,
                trigger,
                who,
                when,
                tuple(happenings),
                optional=optional,
                loud=bool(clause.loud),
                needs_bearer=bearer,
                reads=reads,
                **found,
            )
        )

    def _spent_if(
        self, written: Any, clause: syntax.Clause, trigger: str, setting: Setting, place: str
    ) -> Expr:
        if trigger not in (words.ATTACKS, words.IS_ATTACKED) or not (clause.cost or clause.limit):
            raise ValueError("this is for a `cost` or a `limit`, at `attacks` or `is attacked`")
        if clause.lasts or any(verb_of(e) not in CHANGES or e.lasts for e in clause.do):
            raise ValueError("only changes to that one attack can go unspent")
        results = {word: Term(name(word)) for word in ("damage", *self.game.results)}
        return self.phrases.condition(written, setting.plus(**results), place)

    def _cost(self, written: Mapping[str, Any], setting: Setting, place: str) -> Any:
        known = [*self.phrases.pools, *(self.phrases.held if UNIT in setting.roles else ())]
        keys = {known_key(text, known, "a pool or a token"): n for text, n in written.items()}
        self.phrases.read |= {f"{UNIT} holds {key}" for key in keys}
        return tuple(
            (k, self.phrases.amount(n, setting, place, dice=False)) for k, n in keys.items()
        )


def _limit(written: str, holder: Holder, group: str | None) -> Limit:
    if not (found := _LIMIT.fullmatch(written.casefold())):
        raise ValueError(
            f"expected a limit such as `once a round` or `3 a battle`, got {shown(written)}"
        )
    for_the_side = found[3] == "the side" if found[3] else holder.is_a_sides
    stretch = choose(found[2], syntax.STRETCHES)
    key = f"<uses of {identifier(group) if group else holder.key} this {stretch}>"
    return Limit(_TIMES.get(found[1]) or int(found[1]), stretch, key, for_the_side)
