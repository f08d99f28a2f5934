"""What a table of scores says: ratings, the Nash mix, dominated entrants and counter cycles.

`scores[i, j]` is i's score when it attacks j. docs/background/statistics.md gives the methods.
"""

from math import log

import numpy as np
from scipy import optimize, special
from scipy.sparse.csgraph import shortest_path

from sim.dice import Column

ELO = 400 / log(10)
_RIDGE = 0.01  # keeps the rating of an entrant that never loses finite
_CLEAR = 1e-7  # a margin that the linear program's own tolerance cannot explain


def fit_ratings(scores: Column, trials: float, start: Column | None = None) -> Column:
    """Bradley-Terry ratings, centred on 0, and last the attacker's advantage. All are log-odds."""

    def loss(point: Column) -> tuple[float, Column]:
        ratings, edge = point[:-1], _edges(point)
        misfit = special.expit(edge) - scores
        pull = misfit.sum(axis=1) - misfit.sum(axis=0) + 2 * _RIDGE / trials * ratings
        penalty = _RIDGE / trials * float(ratings @ ratings)
        return log_loss(edge, scores).sum() + penalty, np.append(pull, misfit.sum())

    def curvature(point: Column) -> Column:
        weights = expected_scores(point) * (1 - expected_scores(point))
        both, seat = weights + weights.T, weights.sum(axis=1) - weights.sum(axis=0)
        among = np.diag(both.sum(axis=1) + 2 * _RIDGE / trials) - both
        return np.block([[among, seat[:, None]], [seat, weights.sum()]])

    first = np.zeros(len(scores) + 1) if start is None else start
    point: Column = optimize.minimize(
        loss, first, jac=True, hess=curvature, method="trust-exact", options={"gtol": 1e-9}
    ).x.copy()
    point[:-1] -= point[:-1].mean()
    return point


def expected_scores(point: Column) -> Column:
    """The table that these ratings predict."""
    return np.asarray(special.expit(_edges(point)))


def log_loss(edge: Column, scores: Column) -> Column:
    return np.asarray(-scores * special.log_expit(edge) - (1 - scores) * special.log_expit(-edge))


def minimum(loss: object, start: Column, bounds: object) -> Column:
    """Where a function that returns its value and gradient is least."""
    tight = {"ftol": 1e-14, "gtol": 1e-9, "maxiter": 2000}
    found = optimize.minimize(  # type: ignore[call-overload]
        loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=tight
    )
    return np.array(found.x)


def advantages(own: Column, other: Column) -> Column:
    """How far each row scores above even against each column, over both seats.

    Give the scores twice; or their lower and upper bounds, for the advantages' lower bounds.
    """
    table: Column = (own - other.T) / 2
    np.fill_diagonal(table, 0)
    return table


def nash_mix(advantage: Column, slack: float) -> Column:
    """The most even mix that no entrant beats by more than `slack`. Clones share equally."""
    scale = np.abs(advantage).max() or 1.0
    table, slack = advantage / scale, slack / scale

    def dual(prices: Column) -> tuple[float, Column]:
        weights = table @ prices
        value = special.logsumexp(weights) + slack * prices.sum()
        return float(value), table.T @ special.softmax(weights) + slack

    prices = minimum(dual, np.zeros(len(table)), [(0, None)] * len(table))
    return np.asarray(special.softmax(table @ prices))


def dominated(low: Column) -> dict[int, list[int]]:
    """Each entrant that a mix of others outscores against every opponent, and those others.

    `low` holds lower bounds of the advantages. Their upper bounds are `-low.T`.
    """
    found = {}
    for row in range(len(low)) if len(low) > 1 else ():
        others = np.delete(np.arange(len(low)), row)
        gains = low[others] + low[:, row]
        if (alone := gains.min(axis=1)).max() > _CLEAR:
            found[row] = [int(others[alone.argmax()])]
            continue
        value, mix = _game_value(gains)
        if value > _CLEAR:
            found[row] = others[mix > _CLEAR].tolist()
    return found


def cycles(low: Column) -> list[list[int]]:
    """Rings in which each clearly beats the next: the shortest through each win, surest first."""
    beats = low > _CLEAR
    steps, previous = shortest_path(beats.astype(float), unweighted=True, return_predecessors=True)
    rings = set()
    for winner, loser in np.argwhere(beats & np.isfinite(steps.T)).tolist():
        ring = [winner]
        while ring[0] != loser:
            ring.insert(0, int(previous[loser, ring[0]]))
        first = ring.index(min(ring))
        rings.add((*ring[first:], *ring[:first]))
    ranked = sorted(rings, key=lambda ring: (-low[ring, np.roll(ring, -1)].min(), ring))
    return [list(ring) for ring in ranked]


def _edges(point: Column) -> Column:
    edges: Column = point[:-1, None] - point[:-1] + point[-1]
    return edges


def _game_value(payoffs: Column) -> tuple[float, Column]:
    """The most that the row player can guarantee, and the mix that does it."""
    rows, columns = payoffs.shape
    solved = optimize.linprog(
        np.append(np.zeros(rows), -1),
        A_ub=np.column_stack([-payoffs.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=np.append(np.ones(rows), 0)[None],
        b_eq=[1],
        bounds=[*[(0, None)] * rows, (None, None)],
    )
    assert solved.x is not None
    return float(solved.x[-1]), solved.x[:-1]
