"""A side's list of units, and the names of their copies."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from sim.engine.fields import MAX_UNITS, Unit

U = TypeVar("U", bound=Unit)


def copies(units: Sequence[U]) -> list[tuple[str, U]]:
    """Each copy of each unit, with a name of its own: `Sergeant`, `Trooper 1`, `Trooper 2`."""
    listed = [(unit.name or "Unit", unit) for unit in units for _ in range(unit.count)]
    totals = Counter(name for name, _ in listed)
    taken = {name for name, total in totals.items() if total == 1}
    numbered: Counter[str] = Counter()
    named = []
    for name, unit in listed:
        own = name
        while totals[name] > 1 and (own == name or own in taken):
            numbered[name] += 1
            own = f"{name} {numbered[name]}"
        taken.add(own)
        named.append((own, unit))
    return named


def a_force(units: tuple[U, ...]) -> tuple[U, ...]:
    """Validates a side's `units`: `Annotated[tuple[MyUnit, ...], AfterValidator(a_force)]`."""
    total = sum(unit.count for unit in units)
    if not 1 <= total <= MAX_UNITS:
        raise ValueError(f"a side has 1 to {MAX_UNITS} units, not {total}")
    return units
