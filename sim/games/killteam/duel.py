"""Striking and blocking, solved once for every position into a decision table."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from sim.dice import Column, RuleError

MAX_POSITIONS = 40_000_000
TOO_LARGE = "this fight has too many dice and wounds to solve; the limit is about 15 dice each"
_WORK_PER_NODE = 200  # building a node takes as long as solving so many positions
# In order of preference among equals. Blocking nothing is legal, but never beats a strike.
MOVES = (
    "critical strike",
    "normal strike",
    "critical blocks critical",
    "critical blocks normal",
    "normal blocks normal",
    "normal blocks critical",  # only with an ability
)
_STRIKES = 2
_FEW_DICE, _FEW_WOUNDS = 10, 16 * 16
_WIN = 1024  # outweighs any difference in wounds


class Fighter(NamedTuple):
    """All that matters once the dice are rolled."""

    successes: int  # the most that it may hold
    normal_damage: int
    crit_damage: int
    brutal: bool
    shock: bool
    blocks: bool  # False for the policy `strike`
    wounds: int  # the most that it may have
    parries: bool = False


class Hand(NamedTuple):
    normals: int
    crits: int
    shock: bool  # still to be used


class Graph(NamedTuple):
    """Every way that the unspent dice can stand, from none left upward. Node 0 is the end."""

    mover: Column  # by node
    following: Column  # (moves, nodes): the next node, or -1 for a move that is not legal
    levels: list[tuple[int, slice]]  # runs of nodes with one mover and one number of dice
    first: Column  # by attacker's normals and crits, then the defender's


class Duel(NamedTuple):
    """Arrays by (node, attacker's wounds, defender's wounds), with wounds held to `caps`."""

    graph: Graph
    caps: tuple[int, int]
    move: Column
    attacker_left: Column
    defender_left: Column


def is_too_large(attacker: Fighter, defender: Fighter) -> bool:
    nodes, wounds = 2, 1
    for own, enemy in ((attacker, defender), (defender, attacker)):
        nodes *= (own.successes + 1) * (own.successes + 2) // 2 * (1 + own.shock)
        wounds *= _cap(own, enemy) + 1
    return nodes * max(wounds, _WORK_PER_NODE) > MAX_POSITIONS


def _cap(own: Fighter, enemy: Fighter) -> int:
    """Wounds beyond all that the enemy could deal make no difference."""
    return min(own.wounds, enemy.successes * max(enemy.normal_damage, enemy.crit_damage) + 1)


def best_moves(attacker: Fighter, defender: Fighter) -> tuple[Graph, tuple[int, int], Column]:
    """The `graph`, `caps` and `move` of their duel, which is solved only once."""
    small = attacker.successes + defender.successes <= _FEW_DICE
    small &= attacker.wounds * defender.wounds <= _FEW_WOUNDS
    return (_small_tables if small else _large_tables)(attacker, defender)


def _tables(attacker: Fighter, defender: Fighter) -> tuple[Graph, tuple[int, int], Column]:
    return solve_duel(attacker, defender)[:3]


# Two real teams may meet in a few thousand ways, and a small table takes about 100 kB.
_small_tables, _large_tables = lru_cache(maxsize=3072)(_tables), lru_cache(maxsize=32)(_tables)


def solve_duel(attacker: Fighter, defender: Fighter) -> Duel:
    """Minimax on who is incapacitated, then on wounds taken from the enemy less wounds lost."""
    fighters = (attacker, defender)
    if is_too_large(attacker, defender):
        raise RuleError(TOO_LARGE)
    caps = _cap(attacker, defender), _cap(defender, attacker)
    graph = _graph(*((f.successes, f.brutal, f.shock, f.blocks, f.parries) for f in fighters))

    # A position's worth to the attacker, and the wounds that each ends with, share one integer.
    ours, theirs = np.ogrid[: caps[0] + 1, : caps[1] + 1]
    worth = _WIN * ((theirs == 0) * 1 - (ours == 0)) + ours - theirs
    over = (worth << 19 | ours << 8 | theirs).astype(np.int32)
    ending = np.empty((len(graph.mover), *over.shape), np.int32)
    move = np.zeros(ending.shape, np.uint8)
    ending[0] = over
    for side, level in graph.levels:
        striker, struck = fighters[side], 2 - side
        best = np.full(ending[level].shape, np.iinfo(np.int32).min, np.int32)
        for choice, following in enumerate(graph.following[:, level]):
            legal = np.flatnonzero(following >= 0)
            after = ending[following[legal]]
            if choice < _STRIKES:
                damage = (striker.crit_damage, striker.normal_damage)[choice]
                after = after.take(
                    np.maximum(np.arange(after.shape[struck]) - damage, 0), axis=struck
                )
            liking = (-(after >> 19) if side else after >> 19) << 19 | (7 - choice) << 16
            best[legal] = np.maximum(best[legal], liking | after & 0xFFFF)
        move[level] = 7 - (best >> 16 & 7)
        ending[level] = (-(best >> 19) if side else best >> 19) << 19 | best & 0xFFFF
        ending[level, 0], ending[level, :, 0] = over[0], over[:, 0]
    return Duel(graph, caps, move, (ending >> 8).astype(np.uint8), ending.astype(np.uint8))


@lru_cache(maxsize=256)
def _graph(*fighters: tuple[int, bool, bool, bool, bool]) -> Graph:
    hands = [
        [
            Hand(normals, crits, unused)
            for normals in range(successes + 1)
            for crits in range(successes + 1 - normals)
            for unused in sorted({False, shock})
        ]
        for successes, _, shock, *_ in fighters
    ]
    positions = sorted(
        (_dice(pair[0]) + _dice(pair[1]), side, pair)
        for pair in product(*hands)
        for side in (0, 1)
        if _dice(pair[side])
    )
    numbers = {(side, pair): number for number, (_, side, pair) in enumerate(positions, start=1)}

    def node(side: int, pair: tuple[Hand, ...]) -> int:
        """A side with no dice left is skipped."""
        return numbers.get((side, pair)) or numbers.get((1 - side, pair), 0)

    following = np.full((len(MOVES), len(positions) + 1), -1, np.int32)
    following[0, 0] = 0
    starts: dict[tuple[int, int], int] = {}
    for number, (dice, side, pair) in enumerate(positions, start=1):
        starts.setdefault((dice, side), number)
        (*_, blocks, parries), brutal = fighters[side], fighters[1 - side][1]
        moves = _moves(pair[side], pair[1 - side], blocks=blocks, brutal=brutal, parries=parries)
        for choice, (own, enemy) in moves.items():
            following[choice, number] = node(1 - side, (enemy, own) if side else (own, enemy))
    first = np.zeros([fighters[side][0] + 1 for side in (0, 0, 1, 1)], np.int32)
    for ours, theirs in product(*hands):
        if (ours.shock, theirs.shock) == (fighters[0][2], fighters[1][2]):
            first[ours.normals, ours.crits, theirs.normals, theirs.crits] = node(0, (ours, theirs))
    ends = [*list(starts.values())[1:], len(positions) + 1]
    levels = [
        (side, slice(start, end))
        for ((_, side), start), end in zip(starts.items(), ends, strict=False)
    ]
    return Graph(
        np.array([0, *(side for _, side, _ in positions)], np.int32), following, levels, first
    )


def _moves(
    own: Hand, enemy: Hand, *, blocks: bool, brutal: bool, parries: bool
) -> dict[int, tuple[Hand, Hand]]:
    """Both hands after each legal move, by its position in `MOVES`. `brutal` is the enemy's."""
    less_normal, less_crit = (
        Hand(own.normals - 1, *own[1:]),
        Hand(own.normals, own.crits - 1, own.shock),
    )
    normal_gone, crit_gone = (
        Hand(enemy.normals - 1, *enemy[1:]),
        Hand(enemy.normals, enemy.crits - 1, enemy.shock),
    )
    moves = {}
    if own.crits:
        shocked = normal_gone if enemy.normals else crit_gone if enemy.crits else enemy
        moves[0] = Hand(own.normals, own.crits - 1, False), shocked if own.shock else enemy
    if own.normals and (blocks or not own.crits):
        moves[1] = less_normal, enemy
    if blocks and own.crits and enemy.crits:
        moves[2] = less_crit, crit_gone
    if blocks and own.crits and enemy.normals:
        moves[3] = less_crit, normal_gone
    if blocks and own.normals and enemy.normals and not brutal:
        moves[4] = less_normal, normal_gone
    if blocks and own.normals and enemy.crits and parries and not brutal:
        moves[5] = less_normal, crit_gone
    return moves


def _dice(hand: Hand) -> int:
    return hand.normals + hand.crits
