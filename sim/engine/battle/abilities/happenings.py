"""Compiling an effect that a trigger or an action sets off."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim.engine.battle.abilities import syntax
from sim.engine.battle.abilities import vocabulary as words
from sim.engine.battle.abilities.changes import ChangeCompiler
from sim.engine.battle.abilities.parts import (
    CARD,
    IT,
    ITSELF,
    ROLES,
    ROLL,
    SUBJECT,
    Happening,
    Holder,
    Selector,
    X,
)
from sim.engine.battle.abilities.phrases import Setting, setting_at
from sim.engine.battle.abilities.verbs import (
    CHANGES,
    FOR_THE_SIDE,
    known_key,
    verb_of,
)
from sim.engine.errors import fold, shown, suggestion
from sim.engine.fields import choose
from sim.engine.language.terms import Term, identifier
from sim.engine.language.tree import Expr, name, names

_FOR_MARKERS = ("give_token", "remove_token", "claim")
_SET_UP = re.compile(r"(anywhere|own zone|by terrain|by heavy terrain)|within (.+?)(?: of (\w+))?")


class HappeningCompiler:
    """A change that lasts is added to `standing`."""

    def __init__(self, standing: ChangeCompiler) -> None:
        self.phrases, self.game, self._standing = standing.phrases, standing.game, standing

    def read(
        self,
        holder: Holder,
        effect: syntax.Effect,
        lasts: str | None,
        trigger: str,
        setting: Setting,
        place: str,
    ) -> Happening:
        phrases, verb, to = self.phrases, verb_of(effect), Selector(IT)
        if verb not in FOR_THE_SIDE:
            to = phrases.selector(effect.to or IT, setting, f"{place}.to")
            setting = setting.with_it(to)
            if setting.marker and verb not in _FOR_MARKERS:
                raise ValueError(f"a marker cannot be given `{verb}`: say which unit, with `to`")
        elif effect.to:
            raise ValueError(f"`{verb}` is for the ability's own side, and takes no `to`")
        lasts = effect.lasts or lasts
        if verb in CHANGES:
            return self._lasting(holder, effect, lasts, trigger, setting, place)._replace(to=to)
        when = phrases.condition(effect.when, setting, f"{place}.when", dice=True)
        found = Happening(verb, to=to, when=when, lasts=lasts or "battle")
        for line in ("amount", "up_to"):
            if (written := getattr(effect, line)) is not None and fold(written) != "all":
                found = found._replace(
                    **{line: phrases.amount(written, setting, f"{place}.{line}")}
                )
        return self._with_subject(found, effect, trigger, setting, place)

    def _with_subject(
        self, found: Happening, effect: syntax.Effect, trigger: str, setting: Setting, place: str
    ) -> Happening:
        phrases, verb, written = self.phrases, found.verb, getattr(effect, found.verb)
        if verb in ("damage", "heal", "lose_models", "score"):
            return found._replace(amount=phrases.amount(written, setting, f"{place}.{verb}"))
        if verb == "remove_token" and fold(written) == "all" and not setting.marker:
            return found._replace(verb="clear")
        if verb in ("give_token", "remove_token"):
            token = known_key(written, phrases.held, "a token that anything gives")
            if token == self.game.hiding and trigger == words.ACTIVATION_STARTS and not effect.to:
                raise ValueError("a unit chooses this next: `require` or `forbid` `hiding` instead")
            every = verb == "remove_token" and fold(effect.amount) == "all"
            return found._replace(subject=token, amount=None if every else found.amount)
        if verb == "gain":
            return found._replace(subject=known_key(written, phrases.pools, "a pool"))
        if verb == "place":
            return found._replace(subject=identifier(written))
        if verb == "free_action":
            if effect.at and fold(effect.at) not in ROLES:
                raise ValueError(
                    f"`at` takes a role, not {shown(effect.at)}: "
                    "find the enemy with `who`, and write `at: it`"
                )
            aim = phrases.role(fold(effect.at), setting) if effect.at else ""
            aim = SUBJECT if aim == IT else aim  # nobody aims at itself
            inches = (
                None if effect.inches is None else phrases.amount(effect.inches, setting, place)
            )
            unhindered = any(choose(word, ["difficult"]) for word in effect.despite or ())
            found = found._replace(only_once=bool(effect.only_once), unhindered=unhindered)
            mover = Setting(frozenset([IT]), extra=tuple(_numbers(setting)))
            found = found._replace(ends=phrases.condition(effect.ends, mover, f"{place}.ends"))
            if effect.toward:
                toward = phrases.selector(effect.toward, mover, f"{place}.toward")
                if toward.kind in ROLES:
                    raise ValueError("`toward` takes a phrase, such as `enemies` or `markers`")
                found = found._replace(toward=toward)
            return found._replace(
                subject=self._standing.actions(written), origin=aim, amount=inches
            )
        if verb == "set_up":
            if not (where := _SET_UP.fullmatch(written.casefold())):
                raise ValueError(
                    "expected `anywhere`, `own zone`, `by terrain` or `within 3 of unit`"
                )
            return found._replace(
                subject=where[1],
                unseen=bool(effect.unseen),
                amount=where[2] and phrases.measure(where[2], setting, place),
                origin=phrases.role(where[3] or IT, setting),
                beyond=phrases.measure(effect.beyond or 0, setting, place),
            )
        if verb == "claim" and not setting.marker:
            raise ValueError("say which marker, as in `who: a marker in reach`")
        if verb == "redirect" and trigger != words.IS_TARGETED:
            raise ValueError(f"an attack is redirected at the trigger `{words.IS_TARGETED}`")
        if verb == "cancel" and not trigger.startswith("before"):
            raise ValueError("an action is cancelled at a trigger such as `before shooting`")
        if not written and verb not in ("claim", "ready"):
            raise ValueError(f"`{verb}: false` does nothing")
        return found._replace(subject=written)

    def _lasting(
        self,
        holder: Holder,
        effect: syntax.Effect,
        lasts: str | None,
        trigger: str,
        setting: Setting,
        place: str,
    ) -> Happening:
        """A change that lasts is a token, whose holder has the change. The token keeps its X."""
        on_the_dice = trigger in (words.ATTACKS, words.IS_ATTACKED)
        if lasts is None and not on_the_dice:
            raise ValueError(f"say how long it `lasts`. {suggestion('', syntax.DURATIONS)}")
        if effect.cross:
            raise ValueError("`cross` always holds: give it no trigger")
        token = replace(
            holder, key=f"<lasting {len(self._standing.changes)}>", held_by=CARD, mission=None
        )
        kept = tuple((word, term) for word, term in setting.extra if term.expr != name(ROLL))
        later = setting_at(self.game, token, "", Setting(extra=kept)).with_it(ITSELF)
        blank = dict.fromkeys(("when", "to", "lasts", "only_while"))
        when, about_now = 1, effect.model_copy(update=blank)
        meanwhile = self.phrases.condition(effect.only_while, later, f"{place}.only_while")
        if verb_of(effect) == "step":
            about_now = about_now.model_copy(update={"when": effect.when})
        else:
            when = self._tested_once(effect.when, setting, later, f"{place}.when")
        before = len(self._standing.changes)
        self._standing.add(token, about_now, trigger * on_the_dice, ITSELF, meanwhile, later, place)
        amount = name(X) if X in dict(kept) else 1
        told = self._standing.changes[before].told
        return Happening(
            "give_token", token.key, when=when, amount=amount, lasts=lasts or "attack", told=told
        )

    def _tested_once(self, written: Any, now: Setting, later: Setting, place: str) -> Expr:
        try:
            return self.phrases.condition(written, now, place, dice=True)
        except ValueError:
            self.phrases.condition(written, later, place)  # which raises, if it is wrong there too
            cause = "`when` is tested once, as the change is given"
            raise ValueError(f"{cause}. To ask about each attack, use `only_while`") from None


def _numbers(setting: Setting) -> Iterator[tuple[str, Term]]:
    """An ability's own, without those that are known only as it fires."""
    return ((word, term) for word, term in setting.extra if not names(term.expr))
