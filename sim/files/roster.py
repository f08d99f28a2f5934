"""A scenario's roster, and the units that refer to it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sim.engine import Game, ScenarioError
from sim.engine.errors import Problem, fold, shown, suggestion
from sim.files.document import Fields, Items, Origin, located, origin_of, overlaid
from sim.files.roster_files import read_roster
from sim.files.validation import validated

REFERENCE_FIELDS = ("unit", "from")


class Sources(NamedTuple):
    """What reading the roster's files left behind."""

    files: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()
    skipped: tuple[tuple[str, str], ...] = ()


class Roster:
    """Units by name. `cards` are documents; one from a file has that file's name in `from`."""

    def __init__(self, game: Game, cards: Items, sources: Sources) -> None:
        self.game, self.cards, self.sources = game, cards, sources

    @classmethod
    def of(cls, document: Fields, game: Game, folder: Path, sources: Sources) -> "Roster":
        """Check the inline units of `document["roster"]`, and read the files that it names."""
        cards = Items(origin=origin_of(document, "roster"))
        problems: list[Problem] = []
        for item, origin in _listed(document):
            try:
                if isinstance(item, str):
                    sources = _add_file(cards, beside(origin, folder) / item, game, sources)
                else:
                    cards.add(item, origin)
                    _check_card(cards, game)
            except ScenarioError as error:
                problems += error.problems
        if problems:
            raise ScenarioError(problems)
        return cls(game, cards, sources)

    def card_for(self, entry: dict[str, Any]) -> Fields:
        """The one card that `unit`, and perhaps `from` and `title`, pick out."""
        name = fold(entry["unit"])
        named = [card for card in self.cards if fold(card["name"]) == name]
        named = named or [card for card in self.cards if name in _titled_names(card)]
        if not named:
            raise ScenarioError(self._not_found(entry["unit"]), "unit")
        fitting = named
        if "from" in entry:
            fitting = [card for card in fitting if _same_file(card.get("from", ""), entry["from"])]
        if "title" in entry and len(named) > 1:
            fitting = [c for c in fitting if fold(c.get("title", "")) == fold(entry["title"] or "")]
        if len(fitting) == 1:
            card: Fields = fitting[0]
            return card
        listed = "; ".join(_described(card) for card in fitting or named)
        fits = f"fits {len(fitting)} units" if fitting else "has no such `from` or `title`"
        cause = f"{shown(entry['unit'])} {fits}. Pick one with `from` or `title`: {listed}"
        raise ScenarioError(cause, "unit")

    def resolved(self, entry: Any) -> Any:
        """A unit's own fields laid over those of its card, if it has one."""
        if not isinstance(entry, dict):
            return entry
        card = self.card_for(entry) if "unit" in entry else Fields()
        own = Fields(entry)
        own.update(self.game.equip(card, entry))
        unit = overlaid(card, own, deep=False)
        for key in REFERENCE_FIELDS if card else ():
            unit.pop(key, None)
        return unit

    def _not_found(self, name: Any) -> str:
        for skipped, reason in self.sources.skipped:
            if fold(skipped) == fold(name):
                return f"{shown(name)} could not be read from its roster file: {reason}"
        if not self.cards:
            return f"{shown(name)} needs a `roster` to come from, and the scenario has none"
        names = [str(card["name"]) for card in self.cards]
        return f"{shown(name)} is not in the roster. {suggestion(name, names)}"


def without_source(card: Any) -> Any:
    if not isinstance(card, dict):
        return card
    unit = Fields(card)
    unit.pop("from", None)
    return unit


def beside(origin: Origin, folder: Path) -> Path:
    """The folder that a file name is relative to: that of the file that holds it."""
    return Path(origin.file).parent if origin.file and Path(origin.file).is_file() else folder


def _listed(document: Fields) -> Iterator[tuple[Any, Origin]]:
    written = document.get("roster")
    if isinstance(written, list):
        yield from ((item, origin_of(written, index)) for index, item in enumerate(written))
    elif written is not None:
        yield written, origin_of(document, "roster")


def _add_file(cards: Items, path: Path, game: Game, sources: Sources) -> Sources:
    imported = read_roster(path, game)
    for unit in imported.units:
        card = Fields({**unit, "from": path.name}, getattr(unit, "origin", Origin(str(path))))
        if not card.get("name"):
            raise card.origin.error("a unit in a roster needs a name", "name")
        card.checked_as = game.unit
        cards.add(card, card.origin)
    return Sources(
        (*sources.files, path),
        (*sources.warnings, *imported.warnings),
        (*sources.skipped, *imported.skipped),
    )


def _check_card(cards: Items, game: Game) -> None:
    card = cards[-1]
    if getattr(card, "checked_as", None) is game.unit:
        return
    document = {"roster": Items(cards)}
    document["roster"][-1] = without_source(card)
    if not validated(game.unit, document, ["roster", len(cards) - 1]).name:
        cause = "a unit in a roster needs a name"
        raise ScenarioError([located(document, ["roster", len(cards) - 1], cause)])
    card.checked_as = game.unit


def _titled_names(card: Fields) -> tuple[str, ...]:
    """A `Warrior` with the title `Red Guards` is also a `Red Guard Warrior`."""
    name, title = fold(card["name"]), fold(card.get("title", ""))
    return title + name, title.removesuffix("s") + name, name + title, f"{name}({title})"


def _same_file(source: str, wanted: Any) -> bool:
    return fold(Path(str(wanted)).name) in (fold(source), fold(Path(source).stem))


def _described(card: Fields) -> str:
    marks = [f"{key}: {card[key]}" for key in ("title", "from") if card.get(key)]
    return f"{card['name']} ({', '.join(marks)})" if marks else str(card["name"])
