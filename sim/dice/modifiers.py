"""Modifiers that keep their names, so that a replay can show the working."""

from collections.abc import Iterator, Mapping

import numpy as np

from sim.dice.trials import Value


class Modifiers(Mapping[str, Value]):
    """Named numbers or columns that add up.

    >>> fire = Modifiers(card=2, discipline=-1, cover=0)
    >>> fire.total(), fire.working()
    (1, '+2 (card) -1 (discipline)')
    """

    def __init__(self, named: Mapping[str, Value] | None = None, /, **more: Value) -> None:
        self._named = {**(named or {}), **more}

    def __getitem__(self, name: str) -> Value:
        return self._named[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)

    def __add__(self, other: Mapping[str, Value]) -> "Modifiers":
        return Modifiers(
            {name: self.get(name, 0) + other.get(name, 0) for name in {**self, **other}}
        )

    def total(self, *, cap: int | None = None) -> Value:
        """Their sum, held between `-cap` and `cap` if there is one."""
        net = sum(self.values())
        return net if cap is None else np.clip(net, -cap, cap)

    def working(self) -> str:
        """The first row's modifiers in words, leaving out those worth nothing."""
        firsts = {name: int(np.ravel(value)[0]) for name, value in self.items()}
        return " ".join(f"{value:+} ({name})" for name, value in firsts.items() if value)
