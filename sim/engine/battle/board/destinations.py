"""The handful of places that a unit thinks of moving to, and where it deploys."""

from enum import Enum, auto
from functools import cached_property, partial

import numpy as np

from sim.dice import Column
from sim.engine.battle.board import sight as flags
from sim.engine.battle.board.choosing import Chooser, Reach
from sim.engine.battle.board.geometry import zone_cells
from sim.engine.battle.board.routes import ON_FOOT, TOO_FAR, Gait, Routes, routes_of
from sim.engine.battle.board.sight import Board, Sight

DEPLOYMENTS = 128  # the ways in which a side may set up
_UNFIT = 255
_SNEAKING = 80  # half inches that a unit would walk, sooner than be seen from all the enemy's half


class Aim(Enum):
    """What a move is for. The first three are relative to an enemy, the others to a marker."""

    CLOSE = auto()  # as near as can be, short of contact
    VANTAGE = auto()  # a clear shot, from cover if possible
    SHELTER = auto()  # out of sight or in cover, and away
    POST = auto()  # toward it, by way of cover
    RUSH = auto()  # straight at it
    SNEAK = auto()  # toward it, but only as far as the cover goes

    @property
    def choices(self) -> int:
        """How many cells are listed, best first, in case friends stand in the better ones."""
        return 5 if self in TO_MARKERS else 2


TO_MARKERS = (Aim.POST, Aim.RUSH, Aim.SNEAK)


class Destinations:
    """For one side: the best cells within a budget of inches, from any cell, for any target."""

    def __init__(self, routes: Routes, side: int) -> None:
        self.routes, self.side = routes, side
        self.board = board = routes.board
        # The defender numbers cells from the far corner, to break ties as the attacker would.
        self._cells = np.arange(board.off, dtype=np.int16)[:: -1 if side else 1]
        self._reach = Reach(routes, self._cells)
        self._choosers: dict[tuple[Aim, bool], Chooser] = {}

    def best(
        self, aim: Aim, starts: Column, targets: Column, inches: Column, choice: int
    ) -> Column:
        """The cell for each lane, or off the board if there is none.

        `targets` are spots for those `TO_MARKERS`, and cells for the other aims.
        """
        off = self.board.off
        if aim in TO_MARKERS and targets.min(initial=off) >= off:
            return self._chooser(aim, objectives=True).best(starts, targets, inches, choice)
        return self._chooser(aim, objectives=False).best(starts, targets, inches, choice)

    @cached_property
    def contact(self) -> Column:
        """By (k, cell): the free cells in contact with that cell, nearest first, then `off`."""
        board = self.board
        targets, cells = np.nonzero(board.all_pairs.has(flags.CONTACT) & board.free)
        targets, cells = targets[targets != cells], cells[targets != cells]
        apart = np.hypot(*(board.points[cells] - board.points[targets]).T).round(6)
        order = np.lexsort((self._cells[cells], apart, targets))
        ranks = np.arange(len(targets)) - np.searchsorted(targets, targets)
        table = np.full((ranks.max(initial=0) + 1, board.off + 1), board.off, np.int16)
        table[ranks, targets] = cells[order]
        return table

    @cached_property
    def exposure(self) -> Column:
        """By cell: from how much of the enemy's half it could be shot in the open, from 0 to 16."""
        return self._exposure(16)

    def _exposure(self, whole: int) -> Column:
        board = self.board
        own, enemy = (self._from_zone(side) for side in (self.side, 1 - self.side))
        lookouts = board.all_pairs.flags[(enemy <= own) & board.free]
        exposed = lookouts & (flags.VISIBLE | flags.COVER) == flags.VISIBLE
        share: Column = whole * exposed.sum(axis=0) // max(len(lookouts), 1)
        return share

    @cached_property
    def deployments(self) -> Column:
        """By (deployment, unit): cells of the side's zone, sheltered and forward ones first."""
        board = self.board
        zone = zone_cells(board.layout, self.side)[self._cells]
        cells = self._cells[zone]
        drawback = self.exposure[cells] + self._from_zone(1 - self.side)[cells] / board.table.cell
        whim = np.random.default_rng(0).gumbel(size=(DEPLOYMENTS, len(cells)))
        return cells[np.argsort(drawback - whim, axis=1, kind="stable")]

    def _from_zone(self, side: int) -> Column:
        """By cell: inches to the nearest cell of a side's zone."""
        grid = self.board.grid
        views = grid.from_each(grid.spans().round(6))
        inches = np.full(views.shape[2:], np.inf)
        for cell in np.flatnonzero(zone_cells(self.board.layout, side)).tolist():
            np.minimum(inches, views[divmod(cell, len(grid.xs))], out=inches)
        return inches.ravel()

    def _chooser(self, aim: Aim, *, objectives: bool) -> Chooser:
        """Markers mostly lie on their objectives, so those few spots have tables of their own."""
        if (aim, objectives) not in self._choosers:
            board, routes = self.board, self.routes
            if aim in TO_MARKERS:
                targets = range(board.off if objectives else 0, len(board.spots))
                costs = partial(self._marker_costs, aim, targets)
            else:
                targets = range(board.off + 1)
                costs = partial(board.keep, (aim, routes), partial(_enemy_costs, aim, routes))
            name = f"{aim.name} {targets} for side {self.side} {routes.gait}"
            self._choosers[aim, objectives] = Chooser(
                name, self._reach, costs, targets, aim.choices
            )
        return self._choosers[aim, objectives]

    def _marker_costs(self, aim: Aim, spots: range) -> Column:
        """By (spot, cell): how poorly the cell serves."""
        costs = self.routes.to_spot[spots.start :].copy()
        if aim is Aim.POST:
            costs = 2 * costs.astype(np.uint16) + np.uint16(4) * (costs > 0)
            costs[:, :-1] += self.exposure.astype(np.uint16)
        elif aim is Aim.SNEAK:
            costs = costs + np.append(self._exposure(_SNEAKING), 0).astype(np.uint16)
        costs[self.board.off - spots.start] = np.iinfo(costs.dtype).max
        return self.board.store.hold(costs)


def _enemy_costs(aim: Aim, routes: Routes) -> Column:
    """By (enemy's cell, cell): how poorly the cell serves. Both sides share it."""
    # Each byte of flags is priced once. They are the enemy's view, so OWN is the enemy's cover.
    sight = Sight(np.arange(256), np.zeros(256))
    seen, touching = sight.has(flags.VISIBLE), sight.has(flags.CONTACT)
    in_the_open = seen & ~sight.has(flags.COVER)
    walk = routes.walk[:-1, :-1]
    if aim is Aim.CLOSE:
        for_sight, for_walk = 0 * seen, walk
    elif aim is Aim.VANTAGE:
        # Any cell with a view beats any without, and the longest walk still fits the byte.
        for_sight = 194 * ~seen + 20 * in_the_open
        for_sight += 40 * sight.has(flags.OWN_COVER) + 30 * sight.has(flags.OWN_OBSCURED)
        for_walk = walk // 4
    else:
        for_sight, for_walk = 30 * in_the_open + 5 * seen, (2 * TOO_FAR - walk) // 2
    prices = np.where(touching, _UNFIT, for_sight).astype(np.uint8)[routes.board.all_pairs.flags]
    costs = prices + np.minimum(for_walk, _UNFIT - prices)
    return routes.board.store.hold(np.pad(costs, (0, 1), constant_values=_UNFIT))


def destinations_of(board: Board, side: int, gait: Gait = ON_FOOT) -> Destinations:
    routes = routes_of(board, gait)
    return board.keep((Destinations, routes, side), lambda: Destinations(routes, side))
