"""The packs that a scenario plays with: ours, and its own laid over them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine import Game, ScenarioError
from sim.engine.battle.abilities.verbs import is_printed, split_value
from sim.engine.battle.abilities.vocabulary import keys_of
from sim.engine.errors import fold, shown, suggestion
from sim.engine.language.terms import identifier
from sim.files.document import Fields, Items, Origin, located, origin_of, placed
from sim.files.packs.format import (
    ABILITIES,
    COMMON,
    MISSIONS,
    NOT_MODELLED,
    SECTIONS,
    Choice,
    Entry,
    PackFile,
    key_of,
)
from sim.files.packs.names import values_of
from sim.files.text import named_in
from sim.files.validation import validated
from sim.files.yaml_reader import parse_yaml, read_yaml

PACKS = "packs"
_OFF = ("none", "off", "false")


class Definition(NamedTuple):
    section: str
    heading: str
    written: Any
    origin: Origin


class Known(NamedTuple):
    """A printed rule that a pack has an entry for."""

    heading: str
    entry: Entry
    value: Any = None


class Pack:
    """All that is said for one team, or for every team. A team's pack stands on the common one."""

    def __init__(self, name: str, game: Game, common: "Pack | None" = None) -> None:
        self.name, self.game, self.common = name, game, common
        self.teams: set[str] = set()
        self.definitions: dict[str, Definition] = {}  # of abilities and pools
        self.missions: dict[str, Definition] = {}
        self.side: list[str] = []
        self.units: dict[str, tuple[str, ...]] = {}
        self.values_add_up = False
        self._entries: dict[str, Known] = {}
        self._choices: dict[str, Choice] = {}

    def add(self, file: PackFile) -> None:
        written = file.written
        self.teams |= set(map(team_key, written.teams))
        self.side += [name for name in written.side if name not in self.side]
        self.units |= written.units
        self.values_add_up |= written.values_add_up
        for section in SECTIONS:
            found = self.missions if section == MISSIONS else self.definitions
            for heading, body in file.sections[section].items():
                origin = origin_of(file.sections[section], heading)
                found[key_of(heading)] = Definition(section, heading, body, origin)
        _lay(self._entries, {key_of(h): Known(h, entry) for h, entry in written.rules.items()})
        for name, choice in written.choices.items():
            self._choices[identifier(name)] = choice.over(self._choices.get(identifier(name)))

    def give_way_to(self, file: PackFile) -> None:
        """A user's pack for every team wins over what ours say for one."""
        for heading in file.sections[ABILITIES]:
            self.definitions.pop(key_of(heading), None)
        own = {key_of(h): Known(h, entry) for h, entry in file.written.rules.items()}
        _lay(self._entries, {key: own[key] for key in own.keys() & self._entries.keys()})

    @cached_property
    def entries(self) -> dict[str, Known]:
        found = dict(self.common.entries) if self.common else {}
        _lay(found, self._entries)
        return {key_of(a): one for one in found.values() for a in one.entry.also_called} | found

    @cached_property
    def choices(self) -> dict[str, Choice]:
        under = self.common.choices if self.common else {}
        return under | {name: own.over(under.get(name)) for name, own in self._choices.items()}

    def known(self, printed: str) -> Known | None:
        """`Jump 2` is found under `Jump X`, and `Teamwork: Han` under itself or `Teamwork`."""
        for spelling in (printed, printed.partition(":")[0]):
            key, value = split_value(spelling)
            if found := self.entries.get(identifier(spelling)):
                return found._replace(value=split_value(printed)[1])
            if found := self.entries.get(key):
                return found._replace(value=value)
        return None

    def owner(self, key: str) -> "Pack | None":
        """The pack whose ability, pool, token, place or group this is."""
        if key in self.definitions:
            return self
        return (self.common and self.common.owner(key)) or (self if key in self.made else None)

    @cached_property
    def made(self) -> dict[str, str]:
        """By key, the tokens, states, places and groups that its abilities bring about."""
        words = self.game.library(self.game.rules()).game
        keywords = [*words.unit_keywords, *words.weapon_keywords]
        bodies = [one.written for one in self.definitions.values()]
        names = values_of(bodies, "give_token", "grant", "place", "group")
        found = {split_value(name)[0]: name for name in names if not is_printed(name, keywords)}
        games_own = {*words.tokens, *keys_of(keywords)}
        return {key: name for key, name in found.items() if key not in games_own}

    def abilities_of(self, known: Known) -> list[str]:
        """Those that a printed rule gives, with its value in place of X."""
        given = known.entry.gives
        if given is None:
            owner = self.owner(key := key_of(known.heading))
            given = (owner.definitions[key].heading,) if owner and key in owner.definitions else ()
        value = str(1 if known.value is None else known.value)
        return [re.sub(r"(?<= )\(?X[+\"]?\)?$", value, name) for name in given]

    def check(self, file: PackFile) -> None:
        """Raise the mistakes of one of its files."""
        validated(self.game.rules, file.sections)
        problems = []
        for steps, name in self._named_in(file):
            if not self._has(name, or_a_rule=steps[0] != "rules"):
                under = [pack for pack in (self, self.common) if pack]
                headings = [one.heading for pack in under for one in pack.definitions.values()]
                cause = f"no ability is called {shown(name)}. {suggestion(name, headings)}"
                problems.append(located(file.document, steps, cause))
        for name in file.written.choices:
            choice = self.choices[identifier(name)]
            for default in set(map(fold, choice.default)) - set(map(fold, choice.options)):
                cause = f"{shown(default)} is no option. {suggestion(default, choice.options)}"
                problems.append(located(file.document, ["choices", name, "default"], cause))
        if problems:
            raise ScenarioError(problems)
        whole = Fields({"rules": self._whole()})
        try:
            self.game.library(validated(self.game.rules, whole, ["rules"]))
        except ScenarioError as error:
            found = placed(error, whole)
            raise ScenarioError(
                p._replace(field=p.field.removeprefix("rules.")) for p in found
            ) from None

    def _has(self, name: str, *, or_a_rule: bool) -> bool:
        keys = {identifier(name), split_value(name)[0]}
        defined = any((pack := self.owner(key)) and key in pack.definitions for key in keys)
        return defined or (or_a_rule and self.known(name) is not None)

    def _named_in(self, file: PackFile) -> Iterator[tuple[list[str], str]]:
        written = file.written
        yield from ((["side"], name) for name in written.side)
        yield from ((["units", u], name) for u, names in written.units.items() for name in names)
        for label, choice in written.choices.items():
            names = (name for given in choice.options.values() for name in given)
            yield from ((["choices", label, "options"], name) for name in names)
        for heading in written.rules:
            if (entry := self.entries[key_of(heading)].entry).plays:
                given = (heading,) if entry.gives is None else entry.gives
                yield from ((["rules", heading], name) for name in given)

    def _whole(self) -> Fields:
        under = self.common or self
        rules = Fields({section: Fields() for section in SECTIONS})
        both = under.definitions | self.definitions, under.missions | self.missions
        for one in (one for found in both for one in found.values()):
            rules[one.section].put(one.heading, one.written, one.origin)
        return rules


class Shelf:
    """Nothing is read until it is asked for, so a scenario that needs no pack pays nothing."""

    def __init__(self, game: Game, own: Sequence[PackFile] = (), *, ours: bool = True) -> None:
        self.game, self.own, self.ours = game, own, ours
        self.memo: dict[Any, Any] = {}  # what applying it has come to before

    @classmethod
    def of(cls, document: Fields, game: Game) -> "Shelf":
        """As the scenario's `packs` says. Its own packs are checked whole."""
        if document.get(PACKS) is None:
            return shipped(game)
        if game.packs is None:
            cause = f"{game.name} takes no packs: write its abilities under `rules`"
            raise origin_of(document, PACKS).error(cause, PACKS)
        items = list(_listed(document))
        own = [_read(item, origin, game) for item, origin in items if not _is_off(item)]
        shelf = cls(game, own, ours=bool(items) and len(own) == len(items))
        shelf.check(own)
        return shelf

    @cached_property
    def written(self) -> Items:
        """As a scenario's `packs`, with its files read in."""
        return Items([*[_OFF[0]] * (not self.ours), *(file.document for file in self.own)])

    @property
    def files(self) -> list[Path]:
        return [Path(one.document.origin.file) for one in self.own if one.document.origin.file]

    def check(self, files: Sequence[PackFile]) -> None:
        for file in files:
            self.pack_for(next(iter(file.written.teams), "")).check(file)

    @property
    def common(self) -> Pack:
        return self.packs[0]

    def pack_for(self, team: str) -> Pack:
        key = team_key(team)
        return next((pack for pack in self.packs if key in pack.teams), self.common)

    @cached_property
    def packs(self) -> list[Pack]:
        """The common one, then each team's."""
        common = Pack(COMMON, self.game)
        packs = [common]
        ours = our_files(self.game) if self.game.packs else []
        ours = [file if self.ours else _switched_off(file, self.game) for file in ours]
        for file in (*ours, *self.own):
            if not (teams := file.written.teams):
                common.add(file)
                for pack in packs[1:] if file in self.own else ():
                    pack.give_way_to(file)
                continue
            if not (found := [pack for pack in packs if pack.teams & set(map(team_key, teams))]):
                packs += (found := [Pack(teams[0], self.game, common)])
            found[0].add(file)
        return packs


def shipped(game: Game) -> Shelf:
    """A game that its rules shape is made anew for each scenario, and has no packs to keep."""
    return _kept(game) if game.packs else Shelf(game)


_kept = cache(Shelf)


@cache
def our_files(game: Game) -> list[PackFile]:
    paths = sorted(game.packs.glob("*.yaml")) if game.packs else []
    return [
        PackFile(parse_yaml(path.read_text(encoding="utf-8"), str(path)), game) for path in paths
    ]


def team_key(name: str) -> str:
    """Sources differ in case, and in whether a team is plural."""
    return identifier(name).removesuffix("s")


def _lay(entries: dict[str, Known], over: dict[str, Known]) -> None:
    for key, (heading, entry, _) in over.items():
        entries[key] = Known(heading, entry.over(entries[key].entry if key in entries else None))


def _switched_off(file: PackFile, game: Game) -> PackFile:
    """What is left of one of ours: its missions, and which rules restrict a weapon."""
    restricting = {
        heading: {"status": NOT_MODELLED, "restricts": True, "also_called": entry.also_called}
        for heading, entry in file.written.rules.items()
        if entry.restricts
    }
    kept = {key: file.document[key] for key in ("format", "game", MISSIONS) if key in file.document}
    return PackFile(Fields({**kept, "rules": restricting}), game)


def _listed(document: Fields) -> Iterator[tuple[Any, Origin]]:
    written, origin = document[PACKS], origin_of(document, PACKS)
    if isinstance(written, list):
        yield from ((item, origin_of(written, at)) for at, item in enumerate(written))
    else:
        yield written, origin


def _is_off(item: Any) -> bool:
    return isinstance(item, str | bool) and fold(item) in _OFF


def _read(item: Any, origin: Origin, game: Game) -> PackFile:
    if isinstance(item, dict):
        return PackFile(item, game)
    if not isinstance(item, str):
        raise origin.error(f"expected a pack's file, or `none`, got {shown(item)}", PACKS)
    with named_in(origin, PACKS, path := origin.beside(item)):
        return PackFile(read_yaml(path), game, str(path))
