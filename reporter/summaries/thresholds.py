"""The thresholds at which probabilities are counted: every 0.01, and finer where they are all small."""

from collections.abc import Iterable

import numpy as np

from reporter.summaries.batch import Array, Model
from reporter.summaries.bins import round_up
from reporter.summaries.ranking import Ranking

HUNDREDTHS = np.arange(101) / 100
LEAST_REACH = 1e-7


def reach_of(model: Model, ranking: Ranking) -> float:
    """A round probability that 99.5% of the rows, and 90% of the positive ones, lie under."""
    cells = ranking.coarse
    positive = cells.weights[0]
    every = cells.weights[0] + cells.weights[1]
    places = [np.searchsorted(np.cumsum(each), share * each.sum()) for each, share in ((every, 0.005), (positive, 0.1))]
    return round_up(max(float(model.scaled(cells.top[min(places)])), LEAST_REACH))


def thresholds_for(reaches: Iterable[float]) -> Array:
    """A hundred more steps up to the least reach, and up to the greatest."""
    every = sorted(reaches)
    fine = [np.round(reach * HUNDREDTHS, 12) for reach in every[:1] + every[-1:]]
    return np.unique(np.concatenate([HUNDREDTHS, *fine]))
