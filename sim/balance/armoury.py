"""The units that `costs` prices, and the battles between forces made of them."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from pydantic import ValidationError

from sim.balance.forces import Limits
from sim.balance.pairings import case_between, conduct_of, lone_side, named_cards, unit_cards
from sim.dice import Column
from sim.engine import SIDES, ScenarioError, Scheduled, Unit
from sim.engine.errors import fold, shown, suggestion
from sim.files.cases import Case
from sim.files.document import Fields, located
from sim.files.scenario import Scenario
from sim.files.settings import CostSettings

_LARGEST_BATCHED, _LARGEST_ALONE = 12, 6  # units in a force, by default
T = TypeVar("T")


class Armoury:
    """A scenario's `costs` settings, checked. `notes` gathers warnings."""

    def __init__(self, scenario: Scenario, policy: str | None, notes: list[str]) -> None:
        self.scenario, self._conduct = scenario, conduct_of(scenario, policy)
        self._settings = scenario.parts.settings.costs or CostSettings()
        self._copies: dict[tuple[int, int], Unit] = {}
        fit = self._fit_units(notes)
        self.names, self.units = list(fit), list(fit.values())
        self.anchors = self._by_position(self._settings.anchor, "anchor")
        mirror = self.case(np.eye(len(fit), dtype=int)[[0, 0]])
        # Match-ups that cannot share a batch are slow, so they are made fewer and smaller.
        self.batched = (
            isinstance(mirror.mode, Scheduled) and mirror.mode.shape(mirror.setup) is not None
        )
        self.limits = self._limits()

    @property
    def content(self) -> tuple[Any, ...]:
        """All that its costs depend on."""
        parts = self.scenario.parts
        return parts.mode, parts.situation, parts.rules, self.units, self._conduct, self._settings

    def case(self, pair: Column) -> Case:
        """The battle between two forces. The game may refuse them, with a `ScenarioError`."""
        return case_between(self.scenario, *(self._side(counts) for counts in pair))

    def _side(self, counts: Column) -> Any:
        members = []
        for at in np.flatnonzero(counts).tolist():
            if (key := (at, int(counts[at]))) not in self._copies:
                self._copies[key] = self.units[at].model_copy(update={"count": key[1]})
            members.append(self._copies[key])
        parts = self.scenario.parts
        try:
            return parts.mode.side.model_validate({**self._conduct, parts.game.members: members})
        except ValidationError as error:
            raise ScenarioError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

    def _fit_units(self, notes: list[str]) -> dict[str, Unit]:
        """A unit that cannot take the field is an error if it was asked for, else left out."""
        units, refusals = {}, []
        for name, card in self._cards().items():
            try:
                side = lone_side(self.scenario, card, self._conduct)
                case_between(self.scenario, side, side)
                units[name] = getattr(side, self.scenario.parts.game.members)[0]
            except ScenarioError as error:
                problem = error.problems[0]
                refusals.append(f"{name}: {problem.cause} ({problem.field.rpartition('.')[2]})")
        if refusals and (self._settings.units or len(units) < 2):
            cause = f"`{self.scenario.parts.mode.name}`, which `costs` plays, cannot field"
            raise self._error(f"{cause} {'; '.join(refusals[:5])}", "units")
        if len(units) < 2:
            cause = "`costs` needs two or more units, from a `roster` or from the sides"
            raise self._error(cause, "units")
        notes += [f"Left out: {refusal}." for refusal in refusals]
        return units

    def _cards(self) -> dict[str, Fields]:
        cards = unit_cards(self.scenario)
        chosen: list[Fields] = []
        by_name = {fold(name): card for name, card in cards.items()}
        for at, entry in enumerate(self._settings.units):
            try:
                if isinstance(entry, dict):
                    card = self.scenario.parts.roster.resolved(entry)
                elif fold(entry) in by_name:
                    card = by_name[fold(entry)]
                elif self.scenario.parts.roster.cards:
                    card = self.scenario.parts.roster.card_for({"unit": entry})
                else:
                    raise ScenarioError(
                        f"no unit is called {shown(entry)}. {suggestion(entry, cards)}"
                    )
                if not card.get("name") or card in chosen:
                    raise ScenarioError("each unit needs a name, and is listed once")
            except ScenarioError as error:
                raise self._error(error.problems[0].cause, "units", str(at)) from None
            chosen.append(card)
        return named_cards(chosen) if chosen else cards

    def _by_position(self, by_name: Mapping[str, T], field: str) -> dict[int, T]:
        known = {fold(name): at for at, name in enumerate(self.names)}
        for name in by_name:
            if fold(name) not in known:
                cause = f"not one of the units being priced. {suggestion(name, self.names)}"
                raise self._error(cause, field, name)
        return {known[fold(name)]: value for name, value in by_name.items()}

    def _limits(self) -> Limits:
        size = self._settings.size
        usual = _LARGEST_BATCHED if self.batched else _LARGEST_ALONE
        largest = size.largest if size else usual
        caps = self._by_position(self._settings.max, "max")
        most = np.array([caps.get(at, largest) for at in range(len(self.names))])
        if not most.all():
            cause = "a unit that no force may hold cannot be priced; leave it out of `units`"
            raise self._error(cause, "max", self.names[int(most.argmin())])
        largest = min(largest, int(most.sum()))
        if size is None:
            largest = next(n for n in range(largest, 0, -1) if n == 1 or self._takes(n, most))
            return Limits(max(largest // 3, 1), largest, most)
        if size.smallest > largest:
            cause = f"no force of {size.smallest} units fits within `to` and `max`"
            raise self._error(cause, "size")
        return Limits(size.smallest, largest, most)

    def _takes(self, size: int, most: Column) -> bool:
        """Whether the game accepts a force of this size, made of the units in turn."""
        turns = [at for lap in range(size) for at in np.flatnonzero(most > lap)][:size]
        try:
            self.case(np.array([np.bincount(turns, minlength=len(most))] * 2))
        except ScenarioError:
            return False
        return True

    def _error(self, cause: str, *steps: str) -> ScenarioError:
        return ScenarioError([located(self.scenario.document, ["costs", *steps], cause)])


def in_a_mode_with_forces(scenario: Scenario, notes: list[str]) -> Scenario:
    """Duels give no exchange rate between one unit and several, so a duel becomes a battle."""
    mode, game = scenario.parts.mode, scenario.parts.game
    if not mode.single and mode.headline == "score":
        return scenario
    others: Sequence[Any] = [m for m in game.modes if not m.single and m.headline == "score"]
    why = f"`{mode.name}` has no forces of several units that fight each other"
    if not others:
        cause = f"{why}, so it gives no exchange rate between units. `sim matrix` rates them"
        raise ScenarioError([located(scenario.document, ["mode"], cause)])
    battle = max(others, key=lambda other: isinstance(other, Scheduled))
    document = Fields(scenario.document)
    if not scenario.parts.roster.cards:
        document["roster"] = [
            Fields({**card, "name": name}, card.origin)
            for name, card in unit_cards(scenario).items()
        ]
    for key in (*SIDES, "entrants", "expect"):
        document.pop(key, None)
    ignored = [f"`{key}`" for key in ("situation", "sweep") if document.pop(key, None)]
    document["mode"] = battle.name
    without = f", without the scenario's {' or '.join(ignored)}" if ignored else ""
    notes.append(f"{why}, so the costs come from `{battle.name}`{without}.")
    return Scenario(document, scenario.file, scenario.parts.roster.sources)
