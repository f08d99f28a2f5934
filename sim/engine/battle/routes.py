"""How far it is from cell to cell around tall terrain, and by which way."""

from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from sim.dice import Column
from sim.engine.battle.board import Board, padded
from sim.engine.battle.geometry import EPSILON, crossings

TOO_FAR = 120  # inches; two of these still fit a byte


class Routes:
    """A move is one straight leg, or two that meet at a corner. Each rounds up to whole inches."""

    def __init__(self, board: Board) -> None:
        self.board = board
        table = board.table
        self._tall = [p for p in board.layout.terrain if p.type in ("blocking", *table.tall)]
        clear = np.outer(board.free, board.free)
        for piece in self._tall:
            clear.ravel()[crossings(board.grid, board.grid, piece, table.base / 2)[0]] = False
        self._straight = np.where(clear, board.distances, TOO_FAR)
        self._corners = self._find_corners()
        legs = np.ceil(self._straight - EPSILON).clip(max=TOO_FAR).astype(np.uint8)
        # Each side breaks ties from its own end, or a mirror match would not be even.
        self.length, attacker_via = self._two_legs(legs, self._corners)
        self._via = (attacker_via, self._two_legs(legs, self._corners[::-1])[1])

    def via(self, side: int, starts: Column, ends: Column) -> Column:
        """The cell at which each move turns; for a straight move, its end."""
        return self._via[side].take(starts * self.board.stride + ends)

    def inches(self, starts: Column, ends: Column) -> Column:
        return self.length.take(starts * self.board.stride + ends)

    @cached_property
    def walk(self) -> Column:
        """By pair of cells: half inches along the shortest way, with any number of legs."""
        walk = np.rint(self._straight * 64).astype(
            np.int16
        )  # whole numbers add up alike in any order
        for corner in self._corners:
            np.minimum(walk, walk[:, corner, None] + walk[corner], out=walk)
        return padded(((walk + 16) // 32).astype(np.uint8), 2 * TOO_FAR)

    @cached_property
    def to_spot(self) -> Column:
        """By (spot, cell): half inches to walk before contesting a marker there; 0 if it does."""
        contests = self.board.contests
        far = np.uint8(2 * TOO_FAR)
        return np.array([self.walk[cells].min(axis=0, initial=far) for cells in contests])

    def _find_corners(self) -> list[int]:
        """The free cell just beyond each corner of each tall piece."""
        board, radius = self.board, self.board.table.base / 2 - EPSILON
        corners: set[int] = set()
        for piece in self._tall:
            columns = _beyond(board.grid.xs, piece.x - radius, piece.x + piece.width + radius)
            rows = _beyond(board.grid.ys, piece.y - radius, piece.y + piece.height + radius)
            corners |= {row * len(board.grid.xs) + column for row, column in product(rows, columns)}
        return sorted(cell for cell in corners if board.free[cell])

    def _two_legs(self, legs: Column, corners: list[int]) -> tuple[Column, Column]:
        length = legs.copy()
        via = np.tile(np.arange(len(legs), dtype=np.int16), (len(legs), 1))
        for corner in corners:
            around = legs[:, corner, None] + legs[corner]
            np.putmask(via, around < length, corner)
            np.minimum(length, around, out=length)
        return padded(length, TOO_FAR), padded(via, self.board.off)


def _beyond(places: Column, low: float, high: float) -> list[int]:
    return [
        *np.flatnonzero(places <= low)[-1:].tolist(),
        *np.flatnonzero(places >= high)[:1].tolist(),
    ]


@lru_cache(maxsize=8)
def routes_of(board: Board) -> Routes:
    return Routes(board)
