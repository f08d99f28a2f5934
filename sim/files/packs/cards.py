"""What the packs make of one unit's printed rules."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from sim.engine import Notice, Printed, Unit
from sim.engine.battle.abilities.verbs import split_value
from sim.engine.errors import fold
from sim.engine.fields import listed
from sim.files.document import Fields
from sim.files.json_reader import records
from sim.files.packs.format import ARMY_BUILDING, NOT_MODELLED, PARTLY
from sim.files.packs.shelf import Known, Pack, Shelf

NOT_IN_PLAY = ("other_weapons", "upgrade_options")
_EVERY_UNIT = "every unit"

M = TypeVar("M", bound=BaseModel)
# Takes note of an ability. It returns the name that the card should list, if the card holds it.
Giver = Callable[[Pack, str], str | None]


def parts_of(card: BaseModel) -> Iterator[Any]:
    """The card, and every value in play on it or on the cards within it, such as its weapons."""
    yield card
    for field, value in vars(card).items():
        if field in type(card).model_fields and field not in NOT_IN_PLAY:
            for item in value if isinstance(value, list | tuple) else [value]:
                yield from parts_of(item) if isinstance(item, BaseModel) else [item]


def may_need_a_pack(unit: Unit) -> bool:
    return bool(unit.title) or any(
        part.keyword is None
        if isinstance(part, Printed)
        else getattr(part, "abilities", None) or getattr(part, "unmodelled", None)
        for part in parts_of(unit)
    )


def is_called(unit: Unit, name: str) -> bool:
    """As a pack's `units` would have it."""
    return fold(name) == fold(_EVERY_UNIT) or fold(unit.name).endswith(fold(name))


class Reading:
    """`unit` has abilities in place of the printed rules that its pack plays."""

    def __init__(self, unit: Unit, shelf: Shelf, give: Giver = lambda _, name: name) -> None:
        self.pack, self._give, self._name = shelf.pack_for(unit.title), give, unit.name
        self.statuses: dict[str, str] = {}  # by printed name, of the rules taken off the card
        self.notices: list[Notice] = []
        self.unit = self._card(unit, self._omitted(unit))

    def _omitted(self, unit: Unit) -> list[str]:
        """What the pack gives to units of this name, since some sources leave it off the card."""
        printed = [self.pack.known(name) for name in unit.unmodelled]
        return [
            name
            for called, names in self.pack.units.items()
            if is_called(unit, called)
            for name in names
            if (self.pack.known(name) or name) not in printed
        ]

    def _card(self, card: M, omitted: list[str] | None = None) -> M:
        fields = type(card).model_fields
        given = [name for name in omitted or () if not self.pack.known(name)]
        values = {f: getattr(card, f) for f in fields if f not in NOT_IN_PLAY}
        if omitted:
            values["unmodelled"] += tuple(name for name in omitted if name not in given)
        for field, value in values.items():
            if isinstance(value, BaseModel):
                values[field] = self._card(value)
            elif type(value) is tuple:
                values[field] = tuple(
                    self._card(item) if isinstance(item, BaseModel) else item
                    for item in value
                    if not self._takes(_printed_name(item, field), card, given)
                )
        if "abilities" in fields:
            values["abilities"] = self._listed([*values["abilities"], *given])
        changed = {field: new for field, new in values.items() if new != getattr(card, field)}
        return card.model_copy(update=changed) if changed else card

    def _takes(self, printed: str | None, card: BaseModel, given: list[str]) -> bool:
        """Whether the pack accounts for the rule. Its abilities are added to `given`."""
        if printed is None or (known := self.pack.known(printed)) is None:
            return False
        if known.entry.status == NOT_MODELLED and known.entry.restricts:
            text = (
                f"{self._name}: {getattr(card, 'name', '')} is played without the restriction "
                f"{known.heading}, so it does better than it should."
            )
            self.notices.append(Notice(text, "not_modelled", [self._name], [printed]))
        playable = known.entry.plays and "abilities" in type(card).model_fields
        if not playable and known.entry.status != ARMY_BUILDING:
            return False
        self.statuses[printed] = known.entry.status
        self.notices += simplified(known, self._name)
        given += self.pack.abilities_of(known) if playable else []
        return True

    def _listed(self, names: list[str]) -> tuple[str, ...]:
        found: list[str] = []
        adds_up = self.pack.values_add_up
        for name in filter(None, (self._give(self.pack, name) for name in names)):
            key, value = split_value(name)
            earlier = [at for at, other in enumerate(found) if split_value(other)[0] == key]
            if adds_up and earlier and isinstance(value, int):
                total = value + (split_value(found[earlier[0]])[1] or 0)
                found[earlier[0]] = f"{name.rpartition(' ')[0]} {total}"
            elif name not in found:
                found.append(name)
        return tuple(found)


def simplified(known: Known, *units: str) -> list[Notice]:
    if known.entry.status != PARTLY:
        return []
    text = f"Partly modelled: {known.heading} leaves out {known.entry.leaves_out.rstrip('.')}."
    return [Notice(text, "partly_modelled", units, [known.heading])]


def with_default_loadout(card: Mapping[str, Any], shelf: Shelf) -> Any:
    """A profile whose restriction is not modelled is carried only if a scenario names it."""
    if "other_weapons" not in shelf.game.unit.model_fields:
        return card
    weapons = records(card.get("weapons"))
    barred = [weapon for weapon in weapons if _is_barred(weapon, card, shelf)]
    if not barred:
        return card
    kept = Fields(card)
    kept["weapons"] = [weapon for weapon in weapons if weapon not in barred]
    kept["other_weapons"] = [*records(card.get("other_weapons")), *barred]
    return kept


def _is_barred(weapon: Mapping[str, Any], card: Mapping[str, Any], shelf: Shelf) -> bool:
    starred = [str(rule).strip("* ") for rule in listed(weapon.get("rules")) if "*" in str(rule)]
    if not starred or weapon.get("name") == card.get("weapon"):
        return False
    found = filter(None, map(shelf.pack_for(str(card.get("title", ""))).known, starred))
    return any(known.entry.restricts and not known.entry.plays for known in found)


def _printed_name(item: Any, field: str) -> str | None:
    """None for all but a rule that neither the game nor a plug-in models."""
    if isinstance(item, Printed):
        return None if item.keyword else item.name
    return item if field == "unmodelled" else None
