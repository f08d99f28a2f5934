"""How far it is from cell to cell around tall terrain, and by which way."""

from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from sim.dice import Column
from sim.engine.battle.board.geometry import EPSILON, Crossings
from sim.engine.battle.board.sight import CONTACT, COVER, VISIBLE, Board

SHORT_GUN = 16  # half inches
TOO_FAR = 120  # inches; two of these still fit a byte


class Gait(NamedTuple):
    """How a unit gets over terrain."""

    crosses: tuple[str, ...] = ()  # types that it passes over; it still needs room to stop
    difficult_cap: int | None = None  # the longest move through difficult ground, in inches
    difficult_cost: int = 0  # inches added to such a move


ON_FOOT = Gait()


class Routes:
    """A move is one straight leg, or two that meet at a corner. Each rounds up to whole inches.

    Where difficult ground slows the gait, a move goes round it unless through it is shorter.
    """

    def __init__(self, board: Board, gait: Gait) -> None:
        self.board, self.gait = board, gait
        tall = _tall_types(board) - set(gait.crosses)
        self._through = self._round = _ways_round(board, tall)
        self.length = self._through.length
        if gait.difficult_cost or gait.difficult_cap is not None:
            self._round = _ways_round(board, tall | {"difficult"})
            slowed = np.arange(TOO_FAR + 1) + gait.difficult_cost
            if gait.difficult_cap is not None:
                slowed[gait.difficult_cap + 1 :] = TOO_FAR
            through = slowed.clip(max=TOO_FAR).astype(np.uint8)[self._through.length]
            self.length = board.store.hold(np.minimum(self._round.length, through))

    def via(self, side: int, starts: Column, ends: Column) -> Column:
        """The cell at which each move turns; for a straight move, its end."""
        turns = self._through.via(side, starts, ends)
        if self._round is self._through:
            return turns
        pairs = starts * self.board.stride + ends
        goes_round = self._round.length.take(pairs) == self.length.take(pairs)
        return np.where(goes_round, self._round.via(side, starts, ends), turns)

    def inches(self, starts: Column, ends: Column) -> Column:
        return self.length.take(starts * self.board.stride + ends)

    @cached_property
    def walk(self) -> Column:
        """By pair of cells: half inches along the shortest way, with any number of legs."""
        if self._round is self._through or self.gait.difficult_cap == 0:
            return self._round.walk
        toll = min(2 * self.gait.difficult_cost, 2 * TOO_FAR)
        through = self._through.walk.clip(max=2 * TOO_FAR - toll) + np.uint8(toll)
        return self.board.store.hold(np.minimum(self._round.walk, through))

    @cached_property
    def to_spot(self) -> Column:
        """By (spot, cell): half inches to walk before contesting a marker there; 0 if it does."""

        def build() -> Column:
            walk, far = self.walk, np.uint8(2 * TOO_FAR)
            return np.array([walk[cells].min(axis=0, initial=far) for cells in self.board.contests])

        return self.board.store.fetch(f"to spots {self.gait}", build)

    @cached_property
    def to_flank(self) -> Column:
        """By pair of cells: half inches to walk from the first, to see the second without cover.

        The low byte is for any range, and the high one for a `SHORT_GUN`.
        """

        def build() -> Column:
            sight, walk = self.board.all_pairs, self.walk[:-1]
            in_the_open = (sight.flags & (VISIBLE | COVER | CONTACT)) == VISIBLE
            in_the_open &= self.board.free[:, None]
            far, near = (
                np.array([walk[seen].min(axis=0, initial=2 * TOO_FAR) for seen in lookouts.T]).T
                for lookouts in (in_the_open, in_the_open & (sight.gap <= SHORT_GUN))
            )
            both = np.ascontiguousarray(far + np.uint16(256) * near)
            return np.pad(both, ((0, 0), (0, 1)), constant_values=0xFFFF)

        return self.board.store.fetch(f"to flank {self.gait}", build)


class _Ways:
    """Moves and walks that keep clear of some types of terrain."""

    def __init__(self, board: Board, types: frozenset[str]) -> None:
        self._board, self._name = board, f"round {sorted(types)}"
        self._pieces = [piece for piece in board.layout.terrain if piece.type in types]
        self._corners = self._find_corners()
        self._clear = board.store.fetch(f"legs {self._name}", self._find_clear_legs)
        self.length = board.store.fetch(f"moves {self._name}", self._shortest_moves)

    def via(self, side: int, starts: Column, ends: Column) -> Column:
        pairs = starts * self._board.stride + ends
        turns = np.array(np.broadcast_to(ends, pairs.shape), np.int16)
        bent = ~self._clear.take(pairs) & (self.length.take(pairs) < TOO_FAR)
        if bent.any():
            # Each side breaks ties from its own end, or a mirror match would not be even.
            order = slice(None, None, -1 if side else 1)
            start, end = np.divmod(pairs[bent], self._board.stride)
            around = self._to_corners.take(start, axis=0) + self._to_corners.take(end, axis=0)
            turns[bent] = self._corners[order].take(around[:, order].argmin(axis=1))
        return turns

    @cached_property
    def walk(self) -> Column:
        return self._board.store.fetch(f"walks {self._name}", self._shortest_walks)

    @cached_property
    def _to_corners(self) -> Column:
        """By (cell, corner): the inches of one leg. A clear leg is the shortest move."""
        length, clear = (table.take(self._corners, axis=1) for table in (self.length, self._clear))
        return np.where(clear, length, np.uint8(TOO_FAR))

    def _find_clear_legs(self) -> Column:
        board, free = self._board, np.append(self._board.free, False)
        clear = np.outer(free, free)
        for piece in self._pieces:
            clear.ravel()[Crossings(board.grid, piece, board.table.base / 2).pairs] = False
        return clear

    def _legs(self, by_span: Column, too_far: int) -> Column:
        legs = self._board.grid.by_pair(by_span.clip(max=too_far), too_far)
        np.maximum(legs, ~self._clear * legs.dtype.type(too_far), out=legs)
        return legs

    def _shortest_moves(self) -> Column:
        legs = self._legs(np.ceil(self._board.grid.spans() - EPSILON).astype(np.uint8), TOO_FAR)
        return _shortened(legs, legs[self._corners], legs[self._corners])

    def _shortest_walks(self) -> Column:
        # In 64ths of an inch: whole numbers add up alike in any order.
        legs = self._legs(np.rint(self._board.grid.spans() * 64).astype(np.int16), 64 * TOO_FAR)
        walks = legs[self._corners]
        for at, corner in enumerate(self._corners):
            np.minimum(walks, walks[:, corner, None] + walks[at], out=walks)
        walks = _shortened(legs, walks, legs[self._corners])
        walks += 16
        walks >>= 5
        return walks.astype(np.uint8)

    def _find_corners(self) -> Column:
        """The free cell just beyond each corner of each piece."""
        board, radius = self._board, self._board.table.base / 2 - EPSILON
        corners: set[int] = set()
        for piece in self._pieces:
            columns = _beyond(board.grid.xs, piece.x - radius, piece.x + piece.width + radius)
            rows = _beyond(board.grid.ys, piece.y - radius, piece.y + piece.height + radius)
            corners |= {row * len(board.grid.xs) + column for row, column in product(rows, columns)}
        return np.array(sorted(cell for cell in corners if board.free[cell]), np.intp)


def _shortened(direct: Column, first: Column, second: Column) -> Column:
    """Lower a table by pair, in place, wherever going by a corner is shorter.

    `first` and `second` are by (corner, cell): the way to the corner, and the way on from it.
    """
    if len(first):
        # A way is as long in either direction, so each row is worked out from the diagonal on.
        for start, row in enumerate(direct):
            around = second[:, start:] + first[:, start, None]
            np.minimum(row[start:], around.min(axis=0), out=row[start:])
        np.minimum(direct, direct.T, out=direct)
    return direct


def _beyond(places: Column, low: float, high: float) -> list[int]:
    return [
        *np.flatnonzero(places <= low)[-1:].tolist(),
        *np.flatnonzero(places >= high)[:1].tolist(),
    ]


def _tall_types(board: Board) -> frozenset[str]:
    """The types of terrain on this board that stop a move on foot."""
    return frozenset(p.type for p in board.layout.terrain) & {"blocking", *board.table.tall}


def _ways_round(board: Board, types: frozenset[str]) -> _Ways:
    return board.keep((_Ways, types), lambda: _Ways(board, types))


def routes_of(board: Board, gait: Gait = ON_FOOT) -> Routes:
    """Gaits that come to the same on this board share their routes."""
    crosses = tuple(sorted(_tall_types(board) & set(gait.crosses)))
    difficult = any(piece.type == "difficult" for piece in board.layout.terrain)
    slowed = difficult and "difficult" not in gait.crosses
    gait = gait._replace(crosses=crosses) if slowed else Gait(crosses)
    return board.keep((Routes, gait), lambda: Routes(board, gait))
