"""Two forces on a board: what moving, wounding, healing and removing do to them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from sim.dice import Column, Value
from sim.engine.battle.board.destinations import DEPLOYMENTS, destinations_of
from sim.engine.battle.board.routes import Gait, routes_of
from sim.engine.battle.board.sight import CONTACT, Board, Sight
from sim.engine.battle.masks import count
from sim.engine.battle.profiles import Catalogue, Muster
from sim.engine.battle.state import MOST_TOKENS, NOTHING, Force, State, Who
from sim.engine.log import SIDES
from sim.engine.scheduler import Batch

Armies = Sequence[Sequence[Sequence[Muster]]]  # by set-up, side and slot


class Wounding(NamedTuple):
    victims: Who
    lost: Column
    left: Column
    by: Who | None  # the enemy that is credited
    damage: Value


def mustered(armies: Armies, catalogue: Catalogue, board: Board, case: Column) -> State:
    """The state before anyone deploys."""
    forces = []
    for side in (0, 1):
        numbers = np.zeros((2, max(len(both[side]) for both in armies), len(armies)), np.int16)
        for setup, both in enumerate(armies):
            own = [(catalogue.numbers[unit.profile], unit.profile.wounds) for unit in both[side]]
            numbers[:, : len(own), setup] = np.transpose(own)
        profile, wounds = (rows.take(case, axis=1) for rows in numbers)
        forces.append(Force.mustered(side, profile, wounds, board.off))
    objectives = np.arange(board.off + 1, len(board.spots))
    return State(
        forces,
        spots=np.repeat(objectives[:, None], len(case), axis=1),
        victory_points=np.zeros((2, len(case)), np.int32),
        playing=np.ones(len(case), bool),
        first=np.zeros(len(case), np.uint8),
        last_round=np.zeros(len(case), np.uint8),
    )


class Field:
    def __init__(
        self, batch: Batch, board: Board, catalogue: Catalogue, armies: Armies, state: State
    ) -> None:
        self.batch, self.log, self.board, self.catalogue = batch, batch.log, board, catalogue
        self.armies, self.state, self.forces = armies, state, state.forces
        self.routes = routes_of(board)
        objectives = np.arange(board.off + 1, len(board.spots))
        bits = board.contests[objectives] << np.arange(len(objectives))[:, None]
        self._objectives_in_reach = bits.sum(axis=0).astype(np.uint8)
        self.contact_always_engages = bool(catalogue.stat("locks").all())
        self.wounded: list[Wounding] = []  # since casualties were last removed

    def printed(self, name: str, side: int) -> Column:
        """By (slot, lane): a stat as the card gives it, for the wounds that are left."""
        force = self.forces[side]
        if name not in force.stats:
            rows = self.catalogue.first_row.take(force.profile) + force.wounds
            force.stats[name] = self.catalogue.stat(name).take(rows)
        return force.stats[name]

    def profile(self, who: Who) -> Column:
        return self.forces[who.side].profile.take(who.at).astype(np.intp)

    def by_gait(self, who: Who) -> list[Column]:
        """Positions among these units, in groups that cross terrain alike."""
        if len(self.catalogue.gaits) == 1:
            return [np.arange(who.size)]
        gaits = self.catalogue.gait.take(self.profile(who))
        return [np.flatnonzero(gaits == gait) for gait in np.unique(gaits)]

    def gait(self, who: Who, *, unhindered: bool = False) -> Gait:
        """That of the first of these units: see `by_gait`."""
        gait = self.catalogue.profiles[int(self.forces[who.side].profile.take(who.at[0]))].gait
        return Gait(gait.crosses) if unhindered else gait

    def wounds(self, who: Who) -> Column:
        return self.forces[who.side].wounds.take(who.at)

    def starting_wounds(self, who: Who) -> Column:
        return self.catalogue.full_wounds.take(self.profile(who))

    def cells(self, who: Who) -> Column:
        return self.forces[who.side].cell.take(who.at)

    def engaged(self, who: Who) -> Column:
        return self.forces[who.side].engaged.take(who.at) > 0

    def on_table(self, side: int) -> Column:
        """By (slot, lane), in the battles that are still being played."""
        standing: Column = (self.forces[side].cell != self.board.off) & self.state.playing
        return standing

    def stands(self, who: Who) -> Column:
        """Whether it is on the table with wounds left, in a battle that is still being played."""
        there: Column = (self.wounds(who) > 0) & (self.cells(who) != self.board.off)
        return there & self.state.playing.take(who.lanes)

    def sight(self, who: Who, other: Who) -> Sight:
        return self.board.sight(self.cells(who), self.cells(other))

    def sight_of(self, side: int, who: Who) -> Sight:
        """By (slot, lane): what each of these units sees of every unit of a side."""
        return self.board.sight(self.cells(who), self.forces[side].cell.take(who.lanes, axis=1))

    def tokens(self, name: str, who: Who) -> Column:
        held = self.forces[who.side].tokens.get(name)
        return np.zeros(who.at.shape, np.uint8) if held is None else held.take(who.at)

    def set_tokens(self, name: str, who: Who, number: Value) -> None:
        self.forces[who.side].token(name).put(who.at, number)

    def gain(self, name: str, who: Who, number: Value = 1) -> None:
        """A negative number takes tokens away."""
        held = self.tokens(name, who).astype(np.int16)
        self.set_tokens(name, who, np.minimum(np.maximum(held + number, 0), MOST_TOKENS))

    def tell(self, event: str, who: Who, text: str, /, **fields: Any) -> None:
        """Log an event about these units. A field that is a `Who` becomes their names."""
        if self.log:
            named = {
                key: self.names(value) if isinstance(value, Who) else value
                for key, value in {"side": who.side, "unit": who, **fields}.items()
            }
            self.log.add(event, who.lanes, text, **named)

    def names(self, who: Who) -> Column:
        return np.array([unit.name for unit in self._musters(who)], object)

    def weapon_names(self, who: Who, kind: str, weapons: Column) -> Column | None:
        if not self.log:
            return None
        held = zip(self._musters(who), self.catalogue.racks[kind].position[weapons], strict=True)
        return np.array([(*u.weapon_names[kind], "bare hands")[at] for u, at in held], object)

    def deploy(self) -> None:
        """Tell the board, and set both sides up in their zones."""
        self._tell_board()
        for force in self.forces:
            chosen = self.batch.streams.dice(f"{SIDES[force.side]} deploys", DEPLOYMENTS)[0] - 1
            ways = destinations_of(self.board, force.side).deployments
            for who, lanes in force.each(force.started, self.batch.lanes):
                cells = ways[chosen[lanes], who.slots]
                self.set_up(who, cells, "deploy", "{unit} deploys at {at}")

    @contextmanager
    def supposing(self, who: Who, cells: Column) -> Iterator[None]:
        """For a question about where units might go. Who is engaged does not change."""
        force = self.forces[who.side]
        here, reach = force.cell.take(who.at), force.markers.take(who.at)
        force.cell.put(who.at, cells)
        force.markers.put(who.at, self._in_reach(cells, who.lanes))
        try:
            yield
        finally:
            force.cell.put(who.at, here)
            force.markers.put(who.at, reach)

    def set_up(self, who: Who, cells: Column, event: str, text: str, **fields: Any) -> None:
        """Put units on the table without a move, from reserve or from anywhere else."""
        self._put(who, cells)
        if self.log:
            at = self.board.points[cells]
            self.tell(event, who, text, at=at, wounds=self.wounds(who), **fields)

    def move(
        self,
        who: Who,
        to: Column,
        event: str,
        verb: str,
        *,
        clear: bool = False,
        unhindered: bool = False,
        **fields: Any,
    ) -> None:
        """Move the units, and log it as `event`, with `from`, `via`, `to` and `distance`.

        `clear` saves time, where the move is known to end in contact with no enemy.
        """
        if self.log and who.size:
            start, points = self.cells(who), self.board.points
            routes = routes_of(self.board, self.gait(who, unhindered=unhindered))
            turns = routes.via(who.side, start, to)
            via = np.empty(who.size, object)
            for lane, (turn, end) in enumerate(zip(turns, to, strict=True)):
                via[lane] = [] if turn == end else [points[turn].tolist()]
            path = {"from": points[start], "via": via, "to": points[to]}
            text = f'{verb} {{distance}}" to {{to}}'
            self.tell(event, who, text, **fields, **path, distance=routes.inches(start, to))
        self._put(who, to, clear=clear)

    def lift(self, who: Who) -> None:
        """Take units off the table, with whatever wounds they have."""
        self.forces[who.side].ready.put(who.at, False)
        self.forces[who.side].last_cell.put(who.at, self.cells(who))
        self._put(who, np.full(who.size, self.board.off, np.int16), clear=True)

    def wound(self, victims: Who, damage: Value, by: Who | None = None) -> Column:
        """Take wounds away, credit an enemy that dealt them, and return how many are left."""
        before = self.wounds(victims)
        left: Column = np.maximum(before - damage, 0).astype(np.int16)
        self._set_wounds(victims, left)
        self.forces[victims.side].upset[victims.lanes] |= left < before
        enemy = by if by is not None and by.side != victims.side else None
        if enemy is not None:
            self.forces[enemy.side].damage_dealt.ravel()[enemy.at] += before - left
        self.wounded.append(Wounding(victims, before - left, left, enemy, damage))
        return left

    def heal(self, who: Who, wounds: Value) -> Column:
        """Give lost wounds back, and return how many that was."""
        before = self.wounds(who)
        after = np.minimum(before + np.maximum(wounds, 0), self.starting_wounds(who))
        self._set_wounds(who, after.astype(np.int16))
        regained: Column = after - before
        return regained

    def wounds_of_models(self, who: Who, models: Value) -> Column:
        """The wounds that each unit loses with so many models. A wounded one is the first to go."""
        first = self.catalogue.first_row.take(self.profile(who))
        rows = first + self.wounds(who)
        for lost in range(int(np.max(models, initial=0))):
            rows -= self.catalogue.stat("room").take(rows) * ((models > lost) & (rows > first))
        lost_wounds: Column = self.wounds(who) - (rows - first)
        return lost_wounds

    def set_marker(self, markers: Column, lanes: Column, spots: Column | int) -> None:
        """Put one marker of each lane at a spot: a cell, or off the board."""
        self.state.spots[markers, lanes], self.state.markers_have_moved = spots, True
        for force in self.forces:
            force.markers[:, lanes] = self._in_reach(force.cell.take(lanes, axis=1), lanes)

    def put_down(self, who: Who, text: str, **fields: Any) -> None:
        """Any marker that a unit carries is set down at its feet."""
        carrying = self.forces[who.side].carrying
        markers, cells = carrying.take(who.at), self.cells(who)
        carrying.put(who.at, NOTHING)
        self.set_marker(markers, who.lanes, cells)
        at = self.board.points[cells]
        self.tell("place_marker", who, text, marker=markers + 1, at=at, **fields)

    def drop_marker(self, who: Who) -> None:
        carriers = who.where(self.forces[who.side].carrying.take(who.at) != NOTHING)
        if carriers.size:
            self.put_down(carriers, "{unit} drops marker {marker} at {at}", cost=0, forced=True)

    def _musters(self, who: Who) -> list[Muster]:
        units = zip(self.batch.case[who.lanes].tolist(), who.slots.tolist(), strict=True)
        return [self.armies[case][who.side][slot] for case, slot in units]

    def _set_wounds(self, who: Who, wounds: Column) -> None:
        force = self.forces[who.side]
        force.wounds.put(who.at, wounds)
        rows = self.catalogue.first_row.take(force.profile.take(who.at)) + wounds
        for name in self.catalogue.fall_with_wounds & force.stats.keys():
            force.stats[name].put(who.at, self.catalogue.stat(name).take(rows))

    def _put(self, who: Who, cells: Column, *, clear: bool = False) -> None:
        force, enemy = self.forces[who.side], self.forces[1 - who.side]
        if (leaving := who.where(self.engaged(who))).size:
            enemy.engaged[:, leaving.lanes] -= self._engaging(leaving, self.cells(leaving))
            force.engaged.put(leaving.at, 0)
        if not clear:
            engaging = self._engaging(who, cells)
            force.engaged.put(who.at, count(engaging))
            slots, index = np.divmod(np.flatnonzero(engaging), who.size)
            enemy.engaged[slots, who.lanes[index]] += 1
        force.cell.put(who.at, cells)
        force.markers.put(who.at, self._in_reach(cells, who.lanes))

    def _engaging(self, who: Who, cells: Column) -> Column:
        enemies = self.forces[1 - who.side].cell.take(who.lanes, axis=1)
        touching = self.board.sight(cells, enemies).has(CONTACT)
        if not self.contact_always_engages:
            touching &= self.printed("locks", who.side).take(who.at)
            touching &= self.printed("locks", 1 - who.side).take(who.lanes, axis=1)
        return touching

    def _in_reach(self, cells: Column, lanes: Column) -> Column:
        if not self.state.markers_have_moved:
            return np.asarray(self._objectives_in_reach.take(cells))
        bits = np.zeros(cells.shape, np.uint8)
        for marker, spots in enumerate(self.state.spots):
            reached = self.board.contests.take(spots.take(lanes) * self.board.stride + cells)
            bits |= reached * np.uint8(1 << marker)
        return bits

    def _tell_board(self) -> None:
        layout, table = self.board.layout, self.board.table
        objectives: Any = [list(point) for point in layout.objectives]
        if self.log and self.state.markers_have_moved:
            objectives = np.empty(self.batch.size, object)
            for lane, spots in enumerate(self.state.spots.T):
                objectives[lane] = self.board.spots[spots[spots != self.board.off]].tolist()
        self.log.add(
            "board",
            self.batch.lanes,
            'The table is {size[0]:g}" by {size[1]:g}". Objectives: {objectives}',
            size=[table.width, table.height],
            base=table.base,
            terrain=[piece.model_dump() for piece in layout.terrain],
            objectives=objectives,
            objective_reach=table.objective_reach,
        )
