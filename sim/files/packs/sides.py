"""What the packs make of one side: its units, its team's abilities and its choices."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from sim.engine import Notice, ScenarioError, Unit
from sim.engine.battle.abilities.parts import CARD, SIDE
from sim.engine.battle.abilities.verbs import split_value
from sim.engine.errors import fold, shown, suggestion
from sim.engine.fields import choose
from sim.engine.language.terms import identifier
from sim.files.packs.cards import Reading, is_called, may_need_a_pack, simplified
from sim.files.packs.names import suffixed, without_value
from sim.files.packs.shelf import Pack, Shelf, team_key

_NEARLY = 0.8
Name = tuple[Pack, str]  # a pack, and the key of one of its abilities, pools or tokens
Own = frozenset[tuple[str, str]]  # the key of each ability of the scenario, and who holds it


class Equipped:
    """`side` lists the abilities that packs give it, and `needs` says whose they are.

    `suffixes` tell clashing names apart.
    """

    def __init__(self, side: Any, shelf: Shelf, own: Own, suffixes: Mapping[Name, str]) -> None:
        self.needs: set[Name] = set()
        self.notices: list[Notice] = []
        self.side, self._shelf, self._own, self._suffixes = side, shelf, dict(own), suffixes
        self._held: list[str] = []
        units = getattr(side, shelf.game.members, ())
        listed, chosen = getattr(side, "abilities", ()), getattr(side, "choices", None)
        self._without = {split_value(name)[0]: name for name in getattr(side, "without", ())}
        self.given: dict[str, str] = {}  # by key, the name of each ability that packs give it
        if not (listed or chosen or self._without or any(map(may_need_a_pack, units))):
            return
        self.notices += _near_misses(shelf, [unit for unit in units if unit.count])
        changes: dict[str, Any] = {shelf.game.members: tuple(map(self._unit, units))}
        if "abilities" in type(side).model_fields:
            team = self._team([unit for unit in units if unit.count], chosen is not None)
            own_list = [self._give(team, name, SIDE) for name in listed]
            if chosen is not None:
                changes["choices"] = picks = self._picks(team, chosen)
                for name in (*_of_the_team(team), *_picked(team, picks)):
                    self._take(team, name)
            changes["abilities"] = tuple(dict.fromkeys(filter(None, [*own_list, *self._held])))
        elif self._held:
            text = f"Only a battle plays the side's own {', '.join(dict.fromkeys(self._held))}."
            self.notices.append(Notice(text, "not_modelled", about=self._held))
        for key, name in self._without.items():
            if key not in self.given and not any(p.owner(key) for p in shelf.packs):
                cause = f"no pack has {shown(name)}. {suggestion(name, self.given.values())}"
                raise ScenarioError(cause, "without")
        if changes := {key: new for key, new in changes.items() if new != getattr(side, key)}:
            self.side = side.model_copy(update=changes)

    def _unit(self, unit: Unit) -> Unit:
        if not unit.count:
            return unit
        reading = Reading(unit, self._shelf, self._give)
        self.notices += reading.notices
        return reading.unit

    def _team(self, units: list[Unit], has_ploys: bool) -> Pack:
        teams = list(dict.fromkeys(self._shelf.pack_for(unit.title) for unit in units))
        teams = [team for team in teams if team.common]
        if len(teams) > 1 and has_ploys:
            names = " and ".join(sorted(team.name for team in teams))
            text = f"A side that mixes {names} gets no team's ploys, and no command points."
            self.notices.append(Notice(text, "left_out"))
        return teams[0] if len(teams) == 1 else self._shelf.common

    def _picks(self, team: Pack, chosen: Mapping[str, tuple[str, ...]]) -> dict[str, Any]:
        picks = {name: c.default for name, c in team.choices.items() if team.common and c.default}
        for written, options in chosen.items():
            if (choice := team.choices.get(name := identifier(written))) is None:
                cause = f"this side has no such choice. {suggestion(name, team.choices)}"
                raise ScenarioError(cause, f"choices.{written}")
            try:
                picks[name] = tuple(
                    dict.fromkeys(choose(o, choice.options) for o in options if fold(o) != "none")
                )
            except ValueError as error:
                raise ScenarioError(str(error), f"choices.{written}") from None
            if len(picks[name]) > choice.pick:
                raise ScenarioError(f"pick at most {choice.pick}", f"choices.{written}")
        for name, options in picks.items():
            other = identifier(team.choices[name].differs_from or "")
            for option in set(options) & set(picks.get(other, ())):
                cause = f"{shown(option)} is the choice for {other} too. Change one of them"
                raise ScenarioError(cause, f"choices.{name}")
        return picks

    def _take(self, team: Pack, name: str) -> None:
        """Give the side a rule that has an entry, or else an ability."""
        if (known := team.known(name)) is None:
            given = [name]
        elif known.entry.plays:
            given = team.abilities_of(known)
            self.notices += simplified(known)
        else:
            given = []
            text = f"Not modelled: {known.heading} ({team.name})."
            self.notices.append(Notice(text, "not_modelled", about=[known.heading]))
        self._held += filter(None, [self._give(team, ability, SIDE) for ability in given])

    def _give(self, pack: Pack, name: str, to: str = CARD) -> str | None:
        """The name to list, or None if another holds it. A name that no pack has is left alone."""
        for key in (identifier(name), split_value(name)[0]):
            if "*" not in name and (owner := pack.owner(key)) and key in owner.definitions:
                break
        else:
            return name
        if key in self._own and not pack.common and not pack.known(name):
            return name
        self.given[key] = without_value(owner.definitions[key].heading)
        if key in self._without:
            return None
        self.needs.add((owner, key))
        name = suffixed(name, self._suffixes.get((owner, key), ""))
        written = owner.definitions[key].written or {}
        held_by = self._own.get(key) or fold(written.get("held_by") or CARD)
        if held_by == SIDE and to == CARD:
            self._held.append(name)
        return name if held_by == to or (held_by == CARD and to == SIDE) else None


def _near_misses(shelf: Shelf, units: list[Unit]) -> Iterator[Notice]:
    """A name in the user's pack that fits nothing here, but nearly does, is likely misspelt."""
    unserved = {unit.title for unit in units if not shelf.pack_for(unit.title).common}
    titles = {team_key(unit.title) for unit in units}
    for written in (file.written for file in shelf.own):
        if written.teams and titles.isdisjoint(map(team_key, written.teams)):
            doubts = [("team", team, unserved) for team in written.teams]
        else:
            names = {unit.name for unit in units}
            idle = [key for key in written.units if not any(is_called(u, key) for u in units)]
            doubts = [("unit", key, names | {n.split()[-1] for n in names if n}) for key in idle]
        for kind, name, known in doubts:
            if near := get_close_matches(name, sorted(known), n=1, cutoff=_NEARLY):
                text = f"A pack names the {kind} {shown(name)}, which is not here."
                yield Notice(f"{text} Did you mean {near[0]!r}?", "no_effect")


def _of_the_team(team: Pack) -> list[str]:
    return [*team.common.side, *team.side] if team.common else []


def _picked(team: Pack, picks: Mapping[str, tuple[str, ...]]) -> Iterator[str]:
    for name, options in picks.items():
        offered = team.choices[name].options
        yield from (given for option in options for given in offered[choose(option, offered)])
