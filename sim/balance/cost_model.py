"""The model behind `costs`: log-odds grow with the logarithm of the ratio of two costs."""

from typing import NamedTuple

import numpy as np
from scipy import special

from sim.balance.ratings import log_loss, minimum
from sim.dice import Column

_RIDGE = 0.5  # in trials: keeps the cost of a worthless unit above zero
_RESAMPLES = 200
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


def fit(battles: Battles, start: Fit) -> Fit:
    own, other = battles.pairs.transpose(1, 0, 2).astype(float)
    total = battles.trials.sum()
    weights, ridge = battles.trials / total, _RIDGE / total

    def loss(point: Column) -> tuple[float, Column]:
        log_costs, steepness, costs = point[:-2], np.exp(point[-2]), np.exp(point[:-2])
        first, second = own @ costs, other @ costs
        ratio = np.log(first / second)
        edge = steepness * ratio + point[-1]
        misfit = weights * (special.expit(edge) - battles.scores)
        pull = steepness * costs * ((misfit / first) @ own - (misfit / second) @ other)
        value = weights @ log_loss(edge, battles.scores) + ridge * log_costs @ log_costs
        slopes = [steepness * misfit @ ratio, misfit.sum()]
        return float(value), np.append(pull + 2 * ridge * log_costs, slopes)

    bounds = [*[(-12, 12)] * own.shape[1], tuple(np.log(_STEEPNESS)), (-12, 12)]
    point = minimum(loss, np.append(start.log_costs, [np.log(start.steepness), start.seat]), bounds)
    return Fit(point[:-2] - point[:-2].mean(), float(np.exp(point[-2])), float(point[-1]))


def resampled_costs(battles: Battles, best: Fit) -> Column:
    """Costs refitted to resampled match-ups, so the choice of forces counts as error too."""
    rng, count = np.random.default_rng(0), len(battles.scores)
    return np.array(
        [
            fit(battles._replace(trials=battles.trials * drawn), best).costs
            for drawn in rng.multinomial(count, [1 / count] * count, _RESAMPLES)
        ]
    )
