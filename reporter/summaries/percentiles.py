"""Between a model's scores and their places among all rows."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array, Batch
from reporter.summaries.bins import edges_passed
from reporter.summaries.histogram import ScoreHistogram
from reporter.summaries.ranking import Ranking
from reporter.summaries.rows import Rows

BANDED = 0.97  # of the most that levels can explain of a score's ranks


class Percentiles(Struct, frozen=True):
    """To half a percent. Tied scores share their middle."""

    edges: Array
    shares: Array

    @classmethod
    def of(cls, ranking: Ranking) -> "Percentiles":
        weight = (ranking.coarse.weights[0] + ranking.coarse.weights[1])[::-1]
        return cls(ranking.coarse.score[::-1].copy(), (np.cumsum(weight) - weight / 2) / weight.sum())

    def __call__(self, score: Array) -> Array:
        return self.shares.take(edges_passed(self.edges, score) - 1)


def are_score_bands(weights: Array, percentile_sums: Array) -> bool:
    """Whether levels of these weights lie apart along the score, as grades that were cut from it do."""
    shares = weights[weights > 0] / weights.sum()
    means = percentile_sums[weights > 0] / weights[weights > 0]
    explained = shares @ np.square(means - shares @ means)
    most = (1 - (shares**3).sum()) / 12
    return bool(len(shares) > 1 and explained > BANDED * most)


class Cut(Struct, frozen=True):
    score: float
    tie_share: float  # of the rows with just that score

    def flagged(self, score: Array) -> Array:
        return np.where(score == self.score, self.tie_share, score > self.score)


def cuts_at(rows: Rows, rankings: Mapping[int, Ranking], weight: float) -> dict[int, Cut]:
    """For each binary model, the cut that flags exactly this weight. One pass opens the coarse cell that holds it."""
    cells, to_go = {}, {}
    for model, ranking in rankings.items():
        at, to_go[model] = _find(ranking.coarse.weights[0] + ranking.coarse.weights[1], weight)
        cells[model] = ranking.coarse.score[at], ranking.coarse.top[at]
    cuts = {}
    for model, found in rows.total({None: partial(_within, cells)})[None].items():
        histogram = ScoreHistogram.merged([found])
        at, rest = _find(histogram.weights[0], to_go[model])
        cuts[model] = Cut(float(histogram.score[at]), round(rest / histogram.weights[0][at], 9))
    return cuts


def _find(weights: Array, wanted: float) -> tuple[int, float]:
    """The cell in which the running weight reaches what is wanted, and how much of that cell it takes."""
    reached = np.cumsum(weights)
    at = min(int(np.searchsorted(reached, wanted * (1 - 1e-12))), len(weights) - 1)
    return at, float(wanted - reached[at] + weights[at])


def _within(cells: Mapping[int, tuple[float, float]], batch: Batch) -> dict[int, ScoreHistogram]:
    found = {}
    for model, (low, high) in cells.items():
        score = batch.scores[model][0]
        rows = np.flatnonzero((score >= low) & (score <= high))
        weight = np.ones(len(rows)) if batch.weight is None else batch.weight[rows]
        if low == high:  # one tie, however large
            rows, weight = rows[:1], weight.sum(keepdims=True)[: len(rows)]
        found[model] = ScoreHistogram(score[rows], score[rows], [weight])
    return found
