"""The designer's dice. A face has a number, symbols, or both."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from sim.dice import Column, Die
from sim.dice.die import MAX_FACES
from sim.engine.errors import shown

# What a rule can ask of the face that a die shows.
NUMBER, POSITION, SUCCESS = "<face>", "<position>", "<success>"
IS_HIGHEST, IS_LOWEST, IS_BLANK, SYMBOL = "<highest>", "<lowest>", "<blank>", "<symbol>"

_NUMBER = re.compile(r"[+-]?\d{1,4}", re.ASCII)
_SYMBOL = re.compile(r"[^\W\d_]\w{0,39}")


@dataclass(frozen=True)
class Face:
    number: int | None = None
    symbols: tuple[str, ...] = ()

    def __str__(self) -> str:
        number = [] if self.number is None else [str(self.number)]
        return "+".join([*number, *self.symbols]) or "blank"

    @property
    def rank(self) -> tuple[int, int]:
        return self.number or 0, len(self.symbols)


BLANK = Face()


@dataclass(frozen=True)
class Faces:
    """A die, with its faces from the lowest to the highest."""

    name: str
    faces: tuple[Face, ...]

    @cached_property
    def die(self) -> Die:
        if all(face.number is not None and not face.symbols for face in self.faces):
            return Die(face.number or 0 for face in self.faces)
        return Die(str(face) for face in self.faces)

    @cached_property
    def numbers(self) -> list[int]:
        return [face.number for face in self.faces if face.number is not None]

    @cached_property
    def symbols(self) -> list[str]:
        return sorted({symbol for face in self.faces for symbol in face.symbols})

    def column(self, asked: str) -> Column | None:
        """The answer for each face down the first axis, or None if it is not about faces."""
        if asked.startswith(SYMBOL):
            symbol = asked.removeprefix(SYMBOL)
            return np.array([[face.symbols.count(symbol)] for face in self.faces])
        return self._columns.get(asked)

    @cached_property
    def _columns(self) -> dict[str, Column]:
        numbers = np.array([[face.number or 0] for face in self.faces])
        return {
            NUMBER: numbers,
            POSITION: np.array([[self.faces.index(face)] for face in self.faces]),
            IS_HIGHEST: (numbers == numbers.max()) * 1,
            IS_LOWEST: (numbers == numbers.min()) * 1,
            IS_BLANK: np.array([[int(face == BLANK)] for face in self.faces]),
        }


@cache
def numbered(sides: int) -> Faces:
    if not 2 <= sides <= MAX_FACES:
        raise ValueError(f"a die has 2 to {MAX_FACES} faces, not {sides}")
    if sides == 66:
        raise ValueError("d66 is not 1 to 66 in most games: list its 36 faces under `dice`")
    return Faces(f"d{sides}", tuple(Face(number) for number in range(1, sides + 1)))


def custom_die(name: str, written: Sequence[str]) -> Faces:
    if not 2 <= len(written) <= MAX_FACES:
        raise ValueError(f"a die has 2 to {MAX_FACES} faces, not {len(written)}")
    return Faces(name, tuple(sorted(map(_face, written), key=lambda face: face.rank)))


def _face(written: str) -> Face:
    parts = [part.strip() for part in written.casefold().removeprefix("+").split("+")]
    number = int(parts.pop(0)) if _NUMBER.fullmatch(parts[0]) else None
    if not all(_SYMBOL.fullmatch(part) for part in parts):
        raise ValueError(
            f"expected a face such as 3, hit, hit + hit, 2 + surge or blank, got {shown(written)}"
        )
    return Face(number, tuple(part for part in parts if part != "blank"))
