"""Compiling an effect that holds for a while: a stat, a keyword, or a ruling on actions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim.engine.battle import referee
from sim.engine.battle.abilities import syntax
from sim.engine.battle.abilities import vocabulary as words
from sim.engine.battle.abilities.parts import (
    ATTACKER,
    ITSELF,
    TARGET,
    UNIT,
    USUAL,
    Change,
    Holder,
    Selector,
    X,
)
from sim.engine.battle.abilities.phrases import Phrases, Setting, role_of
from sim.engine.battle.abilities.verbs import (
    CHANGES,
    is_printed,
    split_value,
    verb_of,
)
from sim.engine.battle.profiles import MELEE, RANGED
from sim.engine.errors import shown, suggestion
from sim.engine.fields import choose
from sim.engine.keywords import Printed, read_keyword
from sim.engine.language.terms import Term, identifier
from sim.engine.language.tree import Expr, choice, name, names

_ASPECTS = {"forbid": referee.FORBIDDEN, "cost_of": referee.EXTRA_COST}
_ASPECTS["distance_of"] = referee.EXTRA_INCHES
_CROSSED = ("heavy", "blocking", "difficult", "light", "units")
_OF_STANCES = ("forbid", "require")
_OBSTACLES = (referee.ENGAGED, referee.HIDING, referee.TIED_UP)
_PLACEHOLDER = 97  # stands for X while a keyword is read


class ChangeCompiler:
    """Adds to `changes`. `actions` names the abilities that are actions."""

    def __init__(self, phrases: Phrases, actions: list[str]) -> None:
        self.phrases, self.game = phrases, phrases.game
        self.changes: list[Change] = []
        self._tags = words.action_tags(self.game, actions)

    def add(
        self,
        holder: Holder,
        effect: syntax.Effect,
        trigger: str,
        who: Selector,
        when: Expr,
        setting: Setting,
        place: str,
    ) -> None:
        if (verb := verb_of(effect)) not in CHANGES:
            raise ValueError(f"`{verb}` happens once: give the ability a `trigger`, or an `action`")
        if effect.to or effect.lasts or effect.only_while is not None:
            raise ValueError("without a trigger it holds for `who`, while `when` is true")
        if verb != "step":  # the game reads that one, as it may ask about earlier steps
            when = choice(when, self.phrases.condition(effect.when, setting, f"{place}.when"))
        own_x = name(X) if X in dict(setting.extra) else 0
        base = Change(
            0, holder, verb, getattr(effect, verb), who, when, own_x, written=effect, place=place
        )
        for change in self._changes(base, effect, setting):
            read = self.phrases.names_in(who, when, change.amount, change.becomes)
            roles = set(map(role_of, read))
            of_attack = roles & {*words.ATTACK_ROLES, *words.OF_AN_ATTACK}
            needs_attack = bool(trigger or of_attack or ("weapon" in roles and change.roles))
            if needs_attack and not change.roles and verb != "protect_from":
                raise ValueError("this is no part of an attack, so it cannot depend on one")
            if "weapon" in roles and not (change.roles or verb in ("forbid", "allow", "cost_of")):
                raise ValueError("this cannot depend on a weapon")
            stated = {words.ATTACKS: (ATTACKER,), words.IS_ATTACKED: (TARGET,)}
            self.changes.append(
                replace(
                    change,
                    number=len(self.changes),
                    told=change.told
                    + ", with some weapons" * ("weapon" in roles and not change.roles),
                    roles=stated.get(trigger, change.roles),
                    needs_attack=needs_attack,
                    needs_weapon="weapon" in roles,
                    needs_bearer=who == ITSELF or UNIT in roles or not holder.is_a_sides,
                )
            )

    def actions(self, written: tuple[str, ...], *, stances: bool = False) -> tuple[str, ...]:
        tags = self._tags | (
            {referee.HIDING: referee.HIDING} if stances and self.game.hiding else {}
        )
        return tuple(tags[choose(word, tags)] for word in written)

    def _changes(self, base: Change, effect: syntax.Effect, setting: Setting) -> Iterator[Change]:
        verb, written, place = base.verb, base.subject, base.place
        if verb == "stat":
            yield self._stat(base, effect, setting)
        elif verb in ("grant", "ignore"):
            yield self._keyword(base, setting)
        elif verb == "step":
            yield replace(
                base,
                terms=setting.extra,
                subject=written.casefold(),
                roles=(ATTACKER,),
                told=f"{written}: {_own_lines(effect)}",
            )
        elif verb == "protect_from":
            kind = RANGED if written == "shots" else MELEE
            yield replace(base, subject=kind, told=f"protected from {written}")
        elif verb == "cross":
            if base.who != ITSELF or base.when != 1 or base.holder.is_a_sides:
                raise ValueError("`cross` always holds for its own unit: give no `who` or `when`")
            crossed = tuple(choose(word, _CROSSED) for word in written)
            yield replace(base, subject=crossed, told=f"crosses {', '.join(crossed)}")
        else:
            base, listed = (
                replace(base, subject=self.actions(written, stances=verb in _OF_STANCES), amount=1),
                ", ".join(written),
            )
            if verb == "allow" and not (effect.times or effect.despite):
                raise ValueError("say how many `times`, or `despite` what")
            if verb.endswith("_of") and effect.plus is None:
                raise ValueError("say how much to add, with `plus`")
            if (number := effect.times if effect.plus is None else effect.plus) is not None:
                read = self.phrases.measure(number, setting, place)
                told = (
                    f"{listed} {number} times"
                    if effect.times
                    else f"{verb[:-3]} of {listed} plus {number}"
                )
                yield replace(base, verb=_ASPECTS.get(verb, referee.TIMES), amount=read, told=told)
            elif verb == "forbid":
                yield replace(base, verb=referee.FORBIDDEN, told=f"no {listed}")
            elif verb == "require":
                yield replace(base, verb=referee.REQUIRED, told=f"requires {listed}")
            known = self._tags | {word: word for word in _OBSTACLES}
            for word in effect.despite or ():
                aspect = referee.despite(known[choose(word, known)])
                yield replace(base, verb=aspect, told=f"{listed} despite {word}")

    def _stat(self, base: Change, effect: syntax.Effect, setting: Setting) -> Change:
        of_weapon, of_unit = self.game.weapon_stats, self.game.unit_stats
        stats = {f"weapon.{word}": stat for word, stat in of_weapon.items()} | {
            **of_weapon,
            **of_unit,
        }
        stats = {word: stat for word, stat in stats.items() if stat.on_board or stat.in_attack}
        stat = stats[word := choose(base.subject, stats)]
        if (effect.plus is None) == (effect.becomes is None):
            raise ValueError("give `plus`, or `becomes`")
        is_weapons = word not in of_unit
        roles = (ATTACKER,) if is_weapons else (TARGET,) if stat.defensive else (ATTACKER, TARGET)
        subject = word.removeprefix("weapon."), is_weapons, stat
        base = replace(base, subject=subject, roles=roles * stat.in_attack)
        base = replace(base, when=choice(name(stat.only), base.when)) if stat.only else base
        read = self.phrases.measure if stat.kind == "fraction" else self._whole
        if effect.plus is not None:
            amount = read(effect.plus, setting, f"{base.place}.plus")
            return replace(base, amount=amount, told=f"{word} plus {effect.plus}")
        usual = setting.plus(**{USUAL: Term(name(USUAL), stat.kind)})
        becomes = read(effect.becomes, usual, f"{base.place}.becomes")
        if stat.in_attack and names(becomes) - {USUAL, X}:
            raise ValueError(
                "for a stat of the dice, `becomes` may use only `usual` and X: use `plus`"
            )
        return replace(base, becomes=becomes, told=f"{word} is {effect.becomes}")

    def _whole(self, written: Any, setting: Setting, place: str) -> Expr:
        return self.phrases.amount(written, setting, place, dice=False)

    def _keyword(self, base: Change, setting: Setting) -> Change:
        """`grant` takes a keyword of the game, an ability or a state; `ignore` takes a keyword."""
        game, written = self.game, base.subject
        keywords = list(dict.fromkeys([*game.weapon_keywords, *game.unit_keywords]))
        told = f"{'has' if base.verb == 'grant' else 'ignores'} {written}"
        key, value = split_value(written)
        keyword = next((k for k in keywords if identifier(k.name) == key), None)
        if base.verb == "grant" and keyword is None and not is_printed(written, keywords):
            if value == X:
                return replace(
                    base, subject=key, amount=self._whole(X, setting, base.place), told=told
                )
            return replace(base, subject=key, amount=value or 0, told=told)
        if base.verb == "ignore" and keyword is None:
            hint = suggestion(written, [k.name for k in keywords])
            raise ValueError(f"{shown(written)} is not a keyword. {hint}")
        if keyword is not None and base.verb == "ignore":
            printed = Printed(keyword.name, keyword)
        else:
            printed = read_keyword(re.sub(r"\bX\b", str(_PLACEHOLDER), written), keywords)
        if (stat := game.unit_stats.get(key)) and stat.on_board:  # the battle keeps it as a stat
            plus = self._whole(X, setting, base.place) if value == X else printed.value or 1
            becomes = 0 if base.verb == "ignore" else None
            subject = key, False, stat
            return replace(
                base, verb="stat", subject=subject, amount=plus, becomes=becomes, told=told
            )
        if printed.keyword is None or not game.grantable(printed.keyword):
            raise ValueError(
                f"{printed.name} is no part of the dice, so an ability cannot {base.verb} it"
            )
        amount = self._whole(X, setting, base.place) if value == X else printed.value or 0
        of_weapon = printed.keyword in game.weapon_keywords
        roles = (ATTACKER,) * (not (of_weapon and base.verb == "ignore"))
        roles += (TARGET,) * (not of_weapon or base.verb == "ignore")
        return replace(base, subject=printed, amount=amount, roles=roles, told=told)


def _own_lines(effect: syntax.Effect) -> str:
    """What an effect says of a step, as it was written."""
    lines = effect.model_dump(
        exclude_none=True, exclude={"step", "when", "to", "lasts", "only_while"}
    )
    return ", ".join(f"{line.replace('_', ' ')} {value}" for line, value in lines.items())
