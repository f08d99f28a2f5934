"""Applying a change, a path and a value, to a scenario's document."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel

from sim.engine import SIDES, ScenarioError
from sim.engine.errors import fold, shown, suggestion
from sim.files.adjustments import adjusted, as_list, is_adjustment, key_of, looks_like_a_step
from sim.files.checking import Parts, as_unit_list, is_one_unit
from sim.files.document import Fields, Items, Origin, adopted
from sim.files.paths import Step, parse_path
from sim.files.roster import REFERENCE_FIELDS, Roster, without_source
from sim.files.validation import field_names, validated

Steps = Sequence[Step]


class Change(NamedTuple):
    path: str
    value: Any
    origin: Origin


class InForce(NamedTuple):
    """The value that a place in the document has once defaults and the roster are counted."""

    value: Any = None
    model: Any = None  # the same, as the game's object

    @classmethod
    def of(cls, model: BaseModel) -> "InForce":
        return cls(model.model_dump(mode="json", by_alias=True), model)

    def at(self, key: str | int) -> "InForce":
        if isinstance(self.value, list) and isinstance(key, int) and key < len(self.value):
            listed = isinstance(self.model, list | tuple) and len(self.model) == len(self.value)
            return InForce(self.value[key], self.model[key] if listed else None)
        if isinstance(self.value, dict) and key in self.value:
            return InForce(self.value[key], getattr(self.model, str(key), None))
        return InForce()

    def as_written(self) -> Any:
        """Enough to stand in for it, without turning its defaults into the user's own values."""
        if isinstance(self.model, BaseModel) and isinstance(self.value, dict):
            return self.model.model_dump(mode="json", by_alias=True, exclude_unset=True)
        return self.value


Lazy = Callable[[], InForce]  # checking a part is slow, and most changes never need it
Editor = Callable[[Any, Steps, Lazy], Any]


def changed(document: Fields, parts: Parts, changes: Iterable[Change]) -> Fields:
    """A copy of the document with the changes made. A change of `unit` comes first."""
    problems = []
    for change in sorted(changes, key=lambda change: not change.path.endswith(".unit")):
        try:
            document = _Edit(document, parts, change).result()
        except ScenarioError as error:
            problems += [
                p if p.file else change.origin.problem(p.cause, change.path) for p in error.problems
            ]
        except ValueError as error:
            problems.append(change.origin.problem(str(error), change.path))
    if problems:
        raise ScenarioError(problems)
    return document


class _Edit:
    def __init__(self, document: Fields, parts: Parts, change: Change) -> None:
        self.document, self.parts, self.change = document, parts, change
        self.members = parts.game.members
        cards = document.get("roster")
        read = isinstance(cards, Items) and all(isinstance(card, dict) for card in cards)
        self.roster = Roster(parts.game, cards, parts.roster.sources) if read else parts.roster  # type: ignore[arg-type]
        self.hits = 0
        self.misses: list[str] = []
        self.removed: set[str] = set()

    def result(self) -> Fields:
        value = self.change.value
        if looks_like_a_step(value):
            number = value.replace("+", "").strip()
            raise ValueError(
                f"{shown(value)} is ambiguous. Write {{add: {number}}} to adjust the value, "
                f"or {number} to replace it."
            )
        document = self._top(parse_path(self.change.path))
        if not self.hits:
            raise ValueError(
                f"the path matches nothing: {self.misses[0] if self.misses else 'it is empty'}"
            )
        for item in as_list(value.get("remove", [])) if is_adjustment(value) else ():
            if key_of(item) not in self.removed:
                raise ValueError(f"{shown(item)} is not there to remove")
        return document

    def _top(self, steps: Steps) -> Fields:
        head, parts = steps[0].text, self.parts
        if head in ("units", self.members):
            return self._everywhere(steps[1:])
        if head == "extends":
            raise ValueError("`extends` cannot be changed once the file is loaded")

        def settings() -> InForce:
            return InForce.of(parts.settings)

        def entrants(node: Any, rest: Steps, outer: Lazy) -> Any:
            return self._walk(node, rest, InForce, self._side)

        def section(node: Any, rest: Steps, outer: Lazy) -> Any:
            model = parts.mode.situation if head == "situation" else parts.game.rules
            return self._walk(
                node, rest, cache(lambda: InForce.of(validated(model, self.document, [head])))
            )

        editors: dict[str, Editor] = {
            **dict.fromkeys(SIDES, self._side),
            "entrants": entrants,
            "roster": self._units,
            "situation": section,
            "rules": section,
        }
        document = Fields(self.document)
        if head in ("situation", "rules") and document.get(head) is None:
            document.put(head, Fields(origin=self.change.origin), self.change.origin)
        edited: Fields = self._walk(document, steps, settings, editors.get(head))
        return edited

    def _everywhere(self, steps: Steps) -> Fields:
        """`units.NAME...`: the roster's card, and each unit that does not inherit the change."""
        if len(steps) < 2:
            raise ValueError("expected a unit and a field, as in units.Trooper.wounds")

        def edit(unit: Any, *, in_roster: bool = False) -> Any:
            if not (
                isinstance(unit, dict) and (steps[0].is_wildcard or _is_called(unit, steps[0]))
            ):
                return unit
            field = steps[1].text
            if in_roster and field == "unit":
                return unit
            follows = "unit" in unit and field not in (*unit, *REFERENCE_FIELDS)
            if follows and (steps[0].is_wildcard or fold(unit["unit"]) == fold(steps[0].text)):
                equipped = self.parts.game.equip(self.roster.card_for(unit), unit)
                if field not in equipped and field != "name":
                    return unit
            return self._unit(unit, steps[1:], InForce, in_roster=in_roster)

        def edit_side(side: Any) -> Any:
            if is_one_unit(side, self.parts.mode, self.parts.game):
                return edit(side)
            if not (isinstance(side, dict) and isinstance(side.get(self.members), list)):
                return side
            side = Fields(side)
            side[self.members] = _mapped(side[self.members], edit)
            return side

        document = Fields(self.document)
        for role in SIDES:
            if role in document:
                document[role] = edit_side(document[role])
        if isinstance(document.get("entrants"), dict):
            document["entrants"] = entrants = Fields(document["entrants"])
            entrants.update({name: edit_side(side) for name, side in entrants.items()})
        if self.roster.cards and steps[1].text != "name":
            document["roster"] = _mapped(self.roster.cards, lambda card: edit(card, in_roster=True))
        sides = [self.parts.attacker, self.parts.defender, *self.parts.entrants.values()]
        names = [
            unit.name for side in sides for unit in getattr(side, self.members, ()) if unit.name
        ]
        names += [str(card["name"]) for card in self.roster.cards]
        self.misses.append(
            f"no unit is called {shown(steps[0].text)}. {suggestion(steps[0].text, names)}"
        )
        return document

    def _side(self, side: Any, steps: Steps, outer: Lazy) -> Any:
        mode = self.parts.mode
        if not steps or not isinstance(side, dict):
            return self._walk(side, steps, outer)
        head, one_unit = steps[0].text, is_one_unit(side, mode, self.parts.game)
        if head == self.members and one_unit:
            return self._side(as_unit_list(side, mode, self.parts.game), steps, outer)
        if head == self.members:
            return self._walk(side, steps, lambda: InForce({head: []}), self._units)
        if head not in field_names(mode.side) and one_unit:
            return self._unit(side, steps, outer)
        if (
            head not in field_names(mode.side)
            and mode.single
            and len(side[self.members] or ()) == 1
        ):
            return self._side(side, [Step(self.members), Step("0"), *steps], outer)
        return self._walk(
            side, steps, lambda: InForce.of(validated(mode.side, self._spelt_out(side)))
        )

    def _spelt_out(self, side: dict[str, Any]) -> dict[str, Any]:
        if is_one_unit(side, self.parts.mode, self.parts.game):
            side = as_unit_list(side, self.parts.mode, self.parts.game)
        units = [self.roster.resolved(unit) for unit in side.get(self.members) or ()]
        return {**side, self.members: units} if units else side

    def _units(self, units: Any, steps: Steps, outer: Lazy) -> Any:
        in_roster = units is self.roster.cards
        return self._walk(units, steps, InForce, lambda *at: self._unit(*at, in_roster=in_roster))

    def _unit(self, unit: Any, steps: Steps, outer: Lazy, *, in_roster: bool = False) -> Any:
        if not steps or not isinstance(unit, dict):
            return self._walk(unit, steps, outer)

        @cache
        def in_force() -> InForce:
            own = Fields(without_source(unit) if in_roster else unit)
            for key in field_names(self.parts.mode.side):
                if key not in field_names(self.parts.game.unit):
                    own.pop(key, None)
            return InForce.of(validated(self.parts.game.unit, self.roster.resolved(own)))

        edited = self._walk(unit, steps, in_force)
        if steps[0].text in ("unit", "name"):
            # Other axes of a sweep still call the unit by the name that the file gave it.
            edited.former_names += (str(unit.get("name") or unit.get("unit")),)
        return edited

    def _walk(self, node: Any, steps: Steps, in_force: Lazy, inner: Editor | None = None) -> Any:
        """Follow one step of the path, and hand the rest to `inner`."""
        if not steps:
            return self._new_value(node, in_force)
        if not isinstance(node, dict | list):
            standing = in_force().as_written()
            if node is not None and not isinstance(standing, dict | list):
                self.misses.append(f"{shown(node)} has no part called {shown(steps[0].text)}")
                return node
            node = adopted({} if standing is None else standing, self.change.origin)
        copy = Fields(node) if isinstance(node, dict) else Items(node)
        for key in self._keys(node, steps[0], in_force):
            hits, written = self.hits, node[key] if isinstance(node, list) else node.get(key)
            value = (inner or self._walk)(written, steps[1:], lambda key=key: in_force().at(key))  # type: ignore[misc]
            if self.hits > hits:
                copy[key] = value
                if len(steps) == 1 or written is None:
                    copy.origins[key] = self.change.origin
        return copy

    def _keys(self, node: Any, step: Step, in_force: Lazy) -> list[Any]:
        if isinstance(node, dict):
            if step.is_wildcard:
                standing = in_force().value
                return list(standing if isinstance(standing, dict) else node)
            return [next((key for key in node if fold(key) == fold(step.text)), step.text)]
        if step.is_wildcard:
            return list(range(len(node)))
        if step.is_index and int(step.text) < len(node):
            return [int(step.text)]
        found = [index for index, item in enumerate(node) if fold(_name(item)) == fold(step.text)]
        found = found or [index for index, item in enumerate(node) if _is_called(item, step)]
        if len(found) > 1:
            positions = ", ".join(map(str, found))
            raise ValueError(
                f"{shown(step.text)} fits the items {positions}; use one's index, or *"
            )
        if not found:
            names = [_name(item) or str(index) for index, item in enumerate(node)]
            self.misses.append(f"there is no {shown(step.text)}. {suggestion(step.text, names)}")
        return found

    def _new_value(self, written: Any, in_force: Lazy) -> Any:
        self.hits += 1
        value, origin = self.change.value, self.change.origin
        if not is_adjustment(value):
            return value
        current = written
        if not isinstance(written, list | int | float) and in_force().value is not None:
            current = adopted(in_force().value, origin)
        return adjusted(current, value, origin, self.removed)


def _name(item: Any) -> str:
    return str(item.get("name") or item.get("unit") or "") if isinstance(item, dict) else str(item)


def _is_called(item: Any, step: Step) -> bool:
    if not isinstance(item, dict):
        return False
    names = (item.get("name"), item.get("unit"), *getattr(item, "former_names", ()))
    return any(name is not None and fold(name) == fold(step.text) for name in names)


def _mapped(items: list[Any], edit: Callable[[Any], Any]) -> Items:
    edited = Items(items)
    edited[:] = [edit(item) for item in items]
    return edited
