"""The model behind `costs`: log-odds grow with the logarithm of the ratio of two costs."""

from typing import NamedTuple

import numpy as np
from scipy import special

from sim.balance.ratings import log_loss, minimum
from sim.dice import Column

_RIDGE = 0.5  # in trials: keeps the cost of a worthless unit above zero
_DRAWS = 2000
_STEEPNESS = (0.05, 200.0)


class Battles(NamedTuple):
    """Match-ups that were played."""

    pairs: Column  # (match-ups, 2, units)
    scores: Column
    trials: Column

    def joined(self, other: "Battles") -> "Battles":
        return Battles(*map(np.concatenate, zip(self, other, strict=True)))


class Fit(NamedTuple):
    log_costs: Column  # centred on 0
    steepness: float  # log-odds gained for each unit of the log of the ratio of costs
    seat: float  # the attacker's log-odds at equal cost

    @property
    def costs(self) -> Column:
        return np.exp(self.log_costs)

    @property
    def point(self) -> Column:
        return np.append(self.log_costs, [np.log(self.steepness), self.seat])


def fit(battles: Battles, start: Fit) -> Fit:
    total = battles.trials.sum()

    def loss(point: Column) -> tuple[float, Column]:
        edge, slopes = _edges(battles, point)
        misfit = battles.trials * (special.expit(edge) - battles.scores)
        value = (battles.trials * log_loss(edge, battles.scores)).sum()
        shrunk = np.append(point[:-2], [0, 0])
        gradient = (misfit[:, None] * slopes).sum(axis=0) + 2 * _RIDGE * shrunk
        return float(value + _RIDGE * shrunk @ shrunk) / total, gradient / total

    bounds = [*[(-12, 12)] * len(start.log_costs), tuple(np.log(_STEEPNESS)), (-12, 12)]
    point = minimum(loss, start.point, bounds)
    return Fit(point[:-2] - point[:-2].mean(), float(np.exp(point[-2])), float(point[-1]))


def plausible_costs(battles: Battles, best: Fit) -> Column:
    """Draws from the fit's uncertainty, a row each.

    The covariance is the sandwich over match-ups, so the luck of which forces were drawn counts
    as error beside that of the dice.
    """
    edge, slopes = _edges(battles, best.point)
    expected, prior = special.expit(edge), 2 * _RIDGE * np.eye(len(best.point))
    curvature = slopes.T * (battles.trials * expected * (1 - expected)) @ slopes + prior
    scatter = slopes.T * (battles.trials * (expected - battles.scores)) ** 2 @ slopes + prior
    noise = np.random.default_rng(0).standard_normal((len(prior), _DRAWS))
    errors = np.linalg.solve(curvature, np.linalg.cholesky(scatter) @ noise)
    return np.asarray(np.exp(best.log_costs + errors[:-2].T))


def _edges(battles: Battles, point: Column) -> tuple[Column, Column]:
    """Each match-up's log-odds, and their slopes with respect to the point."""
    steepness, spent = np.exp(point[-2]), battles.pairs * np.exp(point[:-2])
    totals = spent.sum(axis=2)
    lead = steepness * np.log(totals[:, 0] / totals[:, 1])
    shares = spent / totals[..., None]
    slopes = [steepness * (shares[:, 0] - shares[:, 1]), lead, np.ones_like(lead)]
    return lead + point[-1], np.column_stack(slopes)
