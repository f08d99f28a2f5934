"""A scenario's roster, and the units that refer to it."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine import Game, ScenarioError
from sim.engine.battle.abilities.verbs import split_value
from sim.engine.contract import RuleText
from sim.engine.errors import Problem, fold, shown, suggestion
from sim.engine.fields import read_number
from sim.files.document import Fields, Items, Origin, located, origin_of, overlaid
from sim.files.json_reader import records
from sim.files.limits import MAX_ROSTER_UNITS
from sim.files.packs.cards import with_default_loadout
from sim.files.packs.shelf import Shelf, shipped
from sim.files.packs.texts import changed_rules
from sim.files.roster_files import read_roster
from sim.files.text import named_in
from sim.files.validation import validated

REFERENCE_FIELDS = ("unit", "from")
_NUMBERED = re.compile(r"(.+)\(([1-9]\d{0,3})\)", re.ASCII)


class Sources(NamedTuple):
    """The files that a scenario was read from, and what reading them left behind."""

    files: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()
    skipped: tuple[tuple[str, str], ...] = ()
    texts: tuple[RuleText, ...] = ()


class Roster:
    """Units by name. `cards` are documents; one from a file has that file's name in `from`."""

    def __init__(
        self, game: Game, cards: Items, sources: Sources, shelf: Shelf | None = None
    ) -> None:
        self.game, self.cards, self.sources = game, cards, sources
        self.shelf = shelf or shipped(game)
        self._readable = True

    @classmethod
    def of(
        cls, document: Fields, game: Game, sources: Sources, shelf: Shelf | None = None
    ) -> "Roster":
        """Check the inline units of `document["roster"]`, and read the files that it names."""
        cards = Items(origin=origin_of(document, "roster"))
        problems: list[Problem] = []
        for item, origin in _listed(document):
            try:
                if isinstance(item, str):
                    sources = _add_file(cards, origin.beside(item), origin, game, sources)
                else:
                    cards.add(item, origin)
                    _check_card(cards, game)
            except ScenarioError as error:
                problems += error.problems
            if len(cards) > MAX_ROSTER_UNITS:
                raise origin.error(f"more than the limit of {MAX_ROSTER_UNITS:,} units", "roster")
        if problems:
            raise ScenarioError(problems)
        roster, rules = cls(game, cards, sources, shelf), document.get("rules")
        if not (isinstance(rules, dict) and rules.get("abilities")):
            for card in (card for card in cards if "from" in card):
                _mark_unknown_abilities(card, roster.shelf)
        return roster

    @classmethod
    def unreadable(cls, game: Game, sources: Sources) -> "Roster":
        """Stands in for one whose problems are reported, so that its units add no more."""
        roster = cls(game, Items(), sources)
        roster._readable = False
        return roster

    @cached_property
    def warnings(self) -> list[str]:
        """What reading its files left in doubt."""
        return [*self.sources.warnings, *changed_rules(self.sources.texts, self.shelf)]

    def called(self, name: Any) -> list[Fields]:
        """The cards of this name, or of this name and title. `Picket (2)` is the second Picket."""
        key = fold(name).lstrip("•")
        if (found := self._named(key)) or not (numbered := _NUMBERED.fullmatch(key)):
            return found
        return self._named(numbered[1])[int(numbered[2]) - 1 :][:1]

    def card_for(self, entry: dict[str, Any]) -> Fields:
        """The one card that `unit`, and perhaps `from` and `title`, pick out."""
        name, title = entry["unit"], entry.get("title")
        named = fitting = self.called(name)
        if not named:
            raise self._not_found(name)
        if "from" in entry:
            fitting = _from_file(fitting, entry["from"])
        if title and (len(named) > 1 or named[0].get("title") or self.called(f"{name}({title})")):
            fitting = _with_title(fitting, title) or self._by_name.get(fold(f"{name}({title})"), [])
        elif title == "" or len({str(card.get("from")) for card in fitting}) == 1:
            # Beside its titled variants, the plain unit is the one that the bare name means.
            fitting = [card for card in fitting if not card.get("title")] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if len(set(map(_described, fitting))) < len(fitting):
            numbers = {id(card): at for at, card in enumerate(named, 1)}
            listed = "; ".join(f"{name} ({numbers.get(id(c))}){_armed(c)}" for c in fitting)
            cause = f"{shown(name)} fits {len(fitting)} units. Pick one by its number: {listed}"
            raise ScenarioError(cause, "unit")
        listed = "; ".join(_described(card) for card in fitting or named)
        fits = f"fits {len(fitting)} units" if fitting else "has no such `from` or `title`"
        raise ScenarioError(
            f"{shown(name)} {fits}. Pick one with `from` or `title`: {listed}", "unit"
        )

    def resolved(self, entry: Any) -> Any:
        """A unit's own fields laid over those of its card, if it has one."""
        if not isinstance(entry, dict):
            return entry
        own = Fields(entry)
        if "unit" not in entry:
            own.update(self.game.equip({}, entry))
            return self._joined(own)
        card = with_default_loadout(self.card_for(entry), self.shelf)
        own.update(self.game.equip(card, entry))
        if card.get("title"):
            own.pop("title", None)  # it picked the card, perhaps by a part of its title
        unit = overlaid(card, own, deep=False)
        for key in REFERENCE_FIELDS:
            unit.pop(key, None)
        if "title" not in entry and (caveat := self._namesakes_of(card)):
            noted = unit.get("caveats", [])
            if isinstance(noted, list) and caveat not in noted:
                unit["caveats"] = [*noted, caveat]
        return self._joined(unit)

    def _joined(self, unit: Fields) -> Fields:
        """Spell out the unit that joins this one. Its points move over, so they count once."""
        field = self.game.joining
        if not isinstance(named := unit.get(field), str | dict):
            return unit
        origin = origin_of(unit, field)
        entry = Fields(named) if isinstance(named, dict) else Fields({"unit": named}, origin)
        try:
            if field in entry or ("unit" in entry and self.card_for(entry).get(field)):
                raise ScenarioError(f"a {field} cannot have a {field} of its own")
            joining = self.resolved(entry)
            if (points := joining.pop("points", None)) is not None and "points" in unit:
                unit["points"] = read_number(unit["points"] or 0) + read_number(points)
        except ScenarioError as error:
            raise ScenarioError([Problem(p.cause, field) for p in error.problems]) from None
        except ValueError as error:
            raise ScenarioError(str(error), "points") from None
        joining.pop("count", None)
        unit.put(field, joining, origin)
        return unit

    def _namesakes_of(self, card: Fields) -> str | None:
        """A bare name means the untitled card, but its writer may not know of the others."""
        beside = [c for c in self.called(card.get("name")) if c.get("from") == card.get("from")]
        titles = "; ".join(f"title: {other['title']}" for other in beside if other.get("title"))
        if card.get("title") or not titles:
            return None
        return (
            f"the name fits {len(beside)} units, and the one without a title is used. "
            f'Pick another ({titles}), or confirm this one with title: "".'
        )

    def _named(self, key: str) -> list[Fields]:
        return self._by_name.get(key) or [c for c in self.cards if key in _titled_names(c)]

    @cached_property
    def _by_name(self) -> dict[str, list[Fields]]:
        cards: dict[str, list[Fields]] = {}
        for card in self.cards:
            cards.setdefault(fold(card.get("name")), []).append(card)
        return cards

    def _not_found(self, name: Any) -> ScenarioError:
        reasons = {fold(skipped): reason for skipped, reason in self.sources.skipped}
        if not self._readable:
            return ScenarioError([])
        if fold(name) in reasons:
            cause = f"could not be read from its roster file: {reasons[fold(name)]}"
        elif not self.cards:
            cause = "needs a `roster` to come from, and the scenario has none"
        else:
            names = [str(card.get("name")) for card in self.cards]
            longer = [other for other in dict.fromkeys(names) if fold(name) in fold(other)]
            hint = suggestion("", longer) if len(longer) > 1 else suggestion(name, names)
            cause = f"is not in the roster. {hint}"
        return ScenarioError(f"{shown(name)} {cause}", "unit")


def without_source(card: Any) -> Any:
    if not isinstance(card, dict):
        return card
    unit = Fields(card)
    unit.pop("from", None)
    return unit


def _listed(document: Fields) -> Iterator[tuple[Any, Origin]]:
    written = document.get("roster")
    if isinstance(written, list):
        yield from ((item, origin_of(written, index)) for index, item in enumerate(written))
    elif written is not None:
        yield written, origin_of(document, "roster")


def _add_file(cards: Items, path: Path, origin: Origin, game: Game, sources: Sources) -> Sources:
    with named_in(origin, "roster", path):
        imported = read_roster(path, game)
    for unit in imported.units:
        card = Fields(unit)
        card["from"], card.checked_as = path.name, game.unit
        cards.add(card, card.origin)
    return Sources(
        tuple(dict.fromkeys((*sources.files, path))),
        tuple(dict.fromkeys((*sources.warnings, *imported.warnings))),
        (*sources.skipped, *imported.skipped),
        (*sources.texts, *imported.texts),
    )


def _mark_unknown_abilities(card: Fields, shelf: Shelf) -> None:
    """Where a scenario defines none, a file's column of abilities is the designer's own notes."""
    for part in (card, *records(card.get("weapons"))):
        if isinstance(named := part.get("abilities"), list):
            pack = shelf.pack_for(str(card.get("title", "")))
            part["abilities"] = [
                text if "*" in text or pack.owner(split_value(text)[0]) else f"{text}*"
                for text in map(str, named)
            ]


def _check_card(cards: Items, game: Game) -> None:
    card, at = cards[-1], len(cards) - 1
    if getattr(card, "checked_as", None) is game.unit:
        return
    document = {"roster": Items(cards)}
    document["roster"][at] = without_source(card)
    if not validated(game.unit, document, ["roster", at]).name or "name" not in card:
        raise ScenarioError([located(document, ["roster", at], "a unit in a roster needs a name")])
    card.checked_as = game.unit


def _titled_names(card: Fields) -> tuple[str, ...]:
    """A `Warrior` with the title `Red Guards` is also a `Red Guard Warrior`."""
    name, title = fold(card.get("name")), fold(card.get("title", ""))
    after = (name + title, f"{name}({title})", f"{name},{title}")
    return title + name, title.removesuffix("s") + name, *after


def _with_title(cards: list[Fields], title: Any) -> list[Fields]:
    """The whole title, or else a part of it."""
    exact = [card for card in cards if fold(card.get("title", "")) == fold(title)]
    return exact or [card for card in cards if fold(title) in fold(card.get("title", ""))]


def _from_file(cards: list[Fields], file: Any) -> list[Fields]:
    """By the file's name, with or without its suffix, or else by the last words of that name."""
    wanted = Path(str(file)).name
    sources = [(card, Path(str(card.get("from", "")))) for card in cards]
    exact = [card for card, path in sources if fold(wanted) in (fold(path.name), fold(path.stem))]
    ending = f" {wanted.casefold()}"
    return exact or [card for card, path in sources if path.stem.casefold().endswith(ending)]


def _armed(card: Fields) -> str:
    names = [str(weapon["name"]) for weapon in records(card.get("weapons")) if weapon.get("name")]
    return f" with {', '.join(names)}" if names else ""


def _described(card: Fields) -> str:
    marks = [f"{key}: {card[key]}" for key in ("title", "from") if card.get(key)]
    return f"{card.get('name')} ({', '.join(marks)})" if marks else str(card.get("name"))
