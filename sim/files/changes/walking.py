"""Following a path through mappings and lists, and copying only what it changes."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from sim.engine.errors import fold, shown, suggestion
from sim.files.changes.adjustments import adjusted, is_adjustment, is_profile_of
from sim.files.document import Fields, Items, Origin, adopted
from sim.files.paths import Step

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
        if isinstance(self.value, list):
            return [self.at(index).as_written() for index in range(len(self.value))]
        return self.value


Lazy = Callable[[], InForce]  # checking a part is slow, and most changes never need it
Editor = Callable[[Any, Steps, Lazy], Any]


def once(find: Lazy) -> Lazy:
    found: list[InForce] = []

    def remembered() -> InForce:
        if not found:
            found.append(find())
        return found[0]

    return remembered


class Walk:
    """One change. `hits` counts the places that it reaches, and `misses` says why not others."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self.adjusts = is_adjustment(change.value)
        self.hits = 0
        self.misses: list[str] = []
        self.removed: set[str] = set()

    def into(self, node: Any, steps: Steps, in_force: Lazy, inner: Editor | None = None) -> Any:
        """Follow one step of the path, and hand the rest to `inner`."""
        if not steps:
            return self._new_value(node, in_force)
        written = node
        if not isinstance(node, dict | list):
            standing = in_force().as_written()
            if not isinstance(standing, dict | list) and (node, standing) != (None, None):
                self.misses.append(f"{shown(node or standing)} has no {shown(steps[0].text)}")
                return node
            node = adopted({} if standing is None else standing, self.change.origin)
        copy = Fields(node) if isinstance(node, dict) else Items(node)
        before = self.hits
        for key in self._keys(node, steps, in_force):
            hits, old = self.hits, node[key] if isinstance(node, list) else node.get(key)
            new = (inner or self.into)(old, steps[1:], lambda key=key: in_force().at(key))  # type: ignore[misc]
            if self.hits > hits:
                copy[key] = new
                if len(steps) == 1 or old is None:
                    copy.origins[key] = self.change.origin
        return copy if self.hits > before else written

    def _keys(self, node: Any, steps: Steps, in_force: Lazy) -> list[Any]:
        step = steps[0]
        if isinstance(node, list):
            return self._positions(node, step)
        if step.text in node and not step.is_wildcard:
            return [step.text]
        standing = in_force() if step.is_wildcard or self.adjusts or steps[1:] else InForce()
        known = list(standing.value if isinstance(standing.value, dict) else ())
        if step.is_wildcard:
            return known or list(node)
        if step.text in known:
            return [step.text]
        fitting = [key for key in (*node, *known) if fold(key) == fold(step.text)]
        if not fitting and isinstance(standing.model, BaseModel) and self.adjusts:
            self.misses.append(f"there is no {shown(step.text)}. {suggestion(step.text, known)}")
            return []
        return fitting[:1] or [step.text]

    def _positions(self, items: list[Any], step: Step) -> list[int]:
        if step.is_wildcard:
            return list(range(len(items)))
        if step.is_index and int(step.text) < len(items):
            return [int(step.text)]
        wanted = fold(step.text)
        names = [names_of(item) for item in items]
        found = [at for at, own in enumerate(names) if wanted in map(fold, own[:1])]
        found = found or [at for at, own in enumerate(names) if wanted in map(fold, own)]
        if len(found) > 1:
            positions = ", ".join(map(str, found))
            raise ValueError(
                f"{shown(step.text)} fits the items {positions}; use one's index, or *"
            )
        found = found or [at for at, item in enumerate(items) if is_profile_of(item, step.text)]
        if not found:
            choices = [own[0] if own else str(at) for at, own in enumerate(names)]
            self.misses.append(f"there is no {shown(step.text)}. {suggestion(step.text, choices)}")
        return found

    def _new_value(self, written: Any, in_force: Lazy) -> Any:
        self.hits += 1
        if not self.adjusts:
            return self.change.value
        current = written
        if not isinstance(written, list | int | float) and in_force().value is not None:
            current = adopted(in_force().as_written(), self.change.origin)
        return adjusted(current, self.change.value, self.change.origin, self.removed)


def names_of(item: Any) -> list[str]:
    """What a path may call a list's item. The first is what it was called before any change."""
    if not isinstance(item, dict):
        return [str(item)]
    earlier = item.past.names if isinstance(item, Fields) else ()
    return [str(name) for name in (*earlier, item.get("name"), item.get("unit")) if name]
