"""Reading the phrases of an ability: its expressions, and the words that pick out units."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from sim.engine.battle.abilities import vocabulary as words
from sim.engine.battle.abilities.parts import (
    ANYONE,
    ENEMY,
    FRIEND,
    IT,
    MARKER,
    ROLES,
    UNIT,
    Holder,
    Selector,
)
from sim.engine.errors import fold, shown, suggestion
from sim.engine.language.parser import parse
from sim.engine.language.terms import (
    Scope,
    Term,
    condition,
    identifier,
    number,
    whole,
    without_dice,
)
from sim.engine.language.tree import Expr, choice, name, names, negated

_NOUNS = {"friend": FRIEND, "enemy": ENEMY, "unit": ANYONE, "marker": MARKER}
_PLURALS = {"friends": FRIEND, "enemies": ENEMY, "units": ANYONE, "markers": MARKER}
_BEFORE = ("a", "an", "one", "each", "all", "every", "the", "other", "another", "nearest", "fallen")
_AFTER = ("within", "of", "visible", "touching", "in", "with", "without", "and", "where")
_NAMED = re.compile(r"""\b(\w+)\s+named\s+["'“‘]([^"'”’]+)["'”’]""", re.IGNORECASE)  # noqa: RUF001
_COUNT = re.compile(r"\b(count|any)\s*\(", re.IGNORECASE)


class Setting(NamedTuple):
    """What there is to speak of at one point of an ability."""

    roles: frozenset[str] = frozenset()
    marker: bool = False  # `it` is a marker
    attack: bool = False
    weapon: bool = False
    extra: tuple[tuple[str, Term], ...] = ()

    def with_it(self, selector: Selector) -> "Setting":
        marker = selector.kind == MARKER or (selector.kind == IT and self.marker)
        return self._replace(roles=self.roles | {IT}, marker=marker)

    def plus(self, **terms: Term) -> "Setting":
        return self._replace(extra=(*self.extra, *terms.items()))


def setting_at(game: words.Vocabulary, holder: Holder, trigger: str, own: Setting) -> Setting:
    if trigger in words.moments(game):
        return own if holder.is_a_sides else own._replace(roles=frozenset([UNIT]))
    setting = own._replace(roles=frozenset([UNIT]))
    if trigger in ("", *words.BEFORE_DICE, *words.AFTER_DICE):
        roles = frozenset([UNIT, *words.ATTACK_ROLES])
        setting = setting._replace(roles=roles, attack=True, weapon=True)
    results = game.results if trigger in words.AFTER_DICE else ()
    if trigger in (*words.AFTER_DICE, words.TAKES_DAMAGE):
        setting = setting.plus(**{word: Term(name(word)) for word in ("damage", *results)})
    if trigger in (words.WOULD_FALL, words.FALLS):
        setting = setting.plus(**{words.EXCESS: Term(name(words.EXCESS))})
    return setting


class Phrases:
    """`held` is the key of every token and ability, and `zones` that of everything placed."""

    def __init__(
        self,
        game: words.Vocabulary,
        held: Collection[str],
        pools: Collection[str],
        zones: Collection[str],
        actions: Mapping[str, str],
    ) -> None:
        self.game, self.held, self.pools, self.zones = game, held, pools, zones
        self.counted: dict[str, Selector] = {}
        self.read: set[str] = set()
        self._did = {f"did_{identifier(word)}": tag for word, tag in actions.items()}
        self._scopes: dict[Setting, Scope] = {}

    def condition(self, written: Any, setting: Setting, place: str, *, dice: bool = False) -> Expr:
        if written is None:
            return 1
        term = condition(self.term(written, setting, place))
        return (term if dice else without_dice(term)).expr

    def amount(self, written: Any, setting: Setting, place: str, *, dice: bool = True) -> Expr:
        term = whole(self.term(written, setting, place))
        return (term if dice else without_dice(term)).expr

    def measure(self, written: Any, setting: Setting, place: str) -> Expr:
        """A number that may be a fraction."""
        return without_dice(number(self.term(written, setting, place))).expr

    def term(self, written: Any, setting: Setting, place: str) -> Term:
        more = dict(setting.extra)
        if isinstance(written, str):
            written = self._without_counts(written, setting, place, more)
            written = _NAMED.sub(lambda found: self._named(found, setting, more), written)
        scope = self._scope(setting._replace(extra=()))
        term = parse(written, scope.plus(more) if more else scope, place)
        self.read |= names(term.expr)
        return term

    def names_in(self, *parts: Any) -> frozenset[str]:
        """Every name that these depend on, also within `count`, where `it` is another unit."""
        found = names(parts)
        for selector in [self.counted[text] for text in found if text in self.counted]:
            inner = self.names_in(selector)
            found |= {text for text in inner if role_of(text) != IT} | {f"<{selector.kind}>"}
        for selector in [part for part in parts if isinstance(part, Selector)]:
            found |= {f"{selector.origin}."} if selector.measures else set()
        return frozenset(found)

    def selector(self, written: str, setting: Setting, place: str) -> Selector:
        """Such as `it`, `a friend within 6` or `enemies within 3 of target with Poison`."""
        phrase, *where = re.split(r"\bwhere\b", written, maxsplit=1, flags=re.IGNORECASE)
        left = phrase.replace(",", " ").split()
        if not where and len(left) == 1 and (role := fold(left[0])) in (*ROLES, "itself"):
            return Selector(self.role(UNIT if role == "itself" else role, setting))
        before, most = [], None
        if [fold(word) for word in left[:2]] == ["up", "to"] and left[2:]:
            most, left = self.amount(left[2], setting, place, dice=False), left[3:]
        while left and fold(left[0]) in _BEFORE:
            before.append(fold(left.pop(0)))
        if (noun := fold(left.pop(0)) if left else "") not in (known := _NOUNS | _PLURALS):
            hint = suggestion(noun, [*known, *sorted(setting.roles)])
            raise ValueError(
                f"expected whom, as in `a friend within 6`, got {shown(written)}. {hint}"
            )
        selector = Selector(
            known[noun],
            one=noun in _NOUNS and not {"each", "every"} & set(before),
            nearest="nearest" in before,
            other=bool({"other", "another"} & set(before)),
            fallen="fallen" in before,
            most=most,
        )
        inner = setting.with_it(selector)
        while left:
            selector = self._narrowed(selector, left, setting, inner, place)
        if selector.measures and selector.origin not in self.zones:
            self.role(selector.origin, setting)
        if (selector.kind == MARKER) != selector.in_reach and (
            selector.in_reach or selector.measures
        ):
            raise ValueError(
                "markers are picked out by `in reach` and `where`, and only they are in reach"
            )
        tests = [selector.where, *(self.condition(text, inner, place) for text in where)]
        selector = selector._replace(where=choice(*tests) if where else tests[0])
        _check_reserve(selector)
        return selector

    def role(self, role: str, setting: Setting) -> str:
        if role not in setting.roles:
            why = "a side has no place on the table" if role == UNIT else "there is no such unit"
            known = suggestion("", [*sorted(setting.roles), *self.zones])
            raise ValueError(f"{shown(role)} has no meaning here: {why}. {known}")
        return role

    def _narrowed(
        self, selector: Selector, left: list[str], outer: Setting, inner: Setting, place: str
    ) -> Selector:
        if (word := fold(left.pop(0))) not in _AFTER:
            raise ValueError(f"did not expect {shown(word)}. {suggestion(word, _AFTER)}")
        rest = []
        while left and fold(left[0]) not in _AFTER:
            rest.append(left.pop(0))
        text = " ".join(rest)
        if word == "within":
            return selector._replace(within=self.measure(text, outer, place))
        if word in ("with", "without"):
            has = self.condition(f"it has {text}", inner, place)
            return selector._replace(
                where=choice(selector.where, has if word == "with" else negated(has))
            )
        if word == "in" and fold(text) == "reach":
            return selector._replace(in_reach=True)
        if word == "in" and fold(text) == "reserve":
            return selector._replace(in_reserve=True)
        if word == "in" or (word == "and" and text):
            raise ValueError(f"did not expect {shown(text)}: put a condition after `where`")
        origin = identifier(text.removeprefix("to ")) or selector.origin
        flags: dict[str, Any] = {word: True} if word in ("visible", "touching") else {}
        return selector._replace(origin=origin, **flags)

    def _without_counts(
        self, text: str, setting: Setting, place: str, more: dict[str, Term]
    ) -> str:
        while found := _COUNT.search(text):
            depth, end = 1, found.end()
            while depth and end < len(text):
                depth, end = depth + (text[end] == "(") - (text[end] == ")"), end + 1
            if depth:
                raise ValueError("expected a closing bracket at the end")
            selector = self.selector(text[found.end() : end - 1], setting, place)
            self.counted[key := f"counted_{len(self.counted)}"] = selector
            more[key] = Term(name(key))
            text = f"{text[: found.start()]}({key}{' > 0' * (fold(found[1]) == 'any')}){text[end:]}"
        return text

    def _named(self, found: re.Match[str], setting: Setting, more: dict[str, Term]) -> str:
        owner = fold(found[1])
        if not (owner == "weapon" and setting.weapon):
            self.role(owner, setting)
        more[key := f"named_{len(more)}"] = Term(name(f"{owner} named {fold(found[2])}"), "truth")
        return key

    def _scope(self, setting: Setting) -> Scope:
        if setting not in self._scopes:
            terms = words.terms_of("", words.OF_THE_BATTLE)
            pools: dict[str, Any] = dict.fromkeys(self.pools, "whole")
            for side in ("side", "enemy"):
                terms |= words.terms_of(side, words.OF_A_SIDE | pools)
            terms |= {pool: terms[f"side.{pool}"] for pool in self.pools}
            for role in sorted(setting.roles):
                terms |= self._about(role, is_marker=role == IT and setting.marker)
            if setting.attack:
                terms |= words.terms_of("", words.OF_AN_ATTACK)
            if setting.weapon:
                held = [*self.held, *words.keys_of(self.game.weapon_keywords)]
                terms |= words.card_terms("weapon", self.game.weapon_stats, held)
                terms |= words.terms_of("weapon", {"uses": "whole"})
            elsewhere = [*ROLES, "weapon", "damage", "roll", "x", *words.OF_AN_ATTACK]
            why = {
                word: f"`{word}` has no meaning with this trigger or holder" for word in elsewhere
            }
            why["x"] = "to use X, end the ability's name with it, as in `Venom X`"
            shared = self.game.shared
            self._scopes[setting] = replace(shared, terms={**terms, **shared.terms}, too_early=why)
        return self._scopes[setting]

    def _about(self, role: str, *, is_marker: bool) -> dict[str, Term]:
        if is_marker:
            return words.card_terms(role, {}, self.held) | words.terms_of(role, words.OF_A_MARKER)
        held = [*self.held, *words.keys_of(self.game.unit_keywords)]
        tokens = words.card_terms(role, {}, held)
        terms = tokens | words.terms_of(role, words.OF_A_UNIT)
        terms |= {
            f"{role}.{word}": Term(name(f"{role} did {tag}")) for word, tag in self._did.items()
        }
        for zone in self.zones:
            terms[f"{role}.distance_to_{zone}"] = Term(name(f"{role} from {zone}"), "fraction")
        return terms | words.card_terms(role, self.game.unit_stats, ())


def _check_reserve(selector: Selector) -> None:
    """Refuse a phrase that could never find the units in reserve that it asks about."""
    if not selector.in_reserve and f"{IT}.in_reserve" in names(selector.where):
        raise ValueError("this finds only units on the table: write `friends in reserve`")
    placed = selector._replace(other=False).measures or selector.fallen or selector.kind == MARKER
    if selector.in_reserve and placed:
        raise ValueError("only a living unit is `in reserve`, and it has no place to measure from")


def role_of(asked: str) -> str:
    return asked.partition(" ")[0].partition(".")[0]
