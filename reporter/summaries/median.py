"""The exact weighted median in two passes: a histogram finds its bin, and then only that bin's values are kept."""

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array
from reporter.summaries.histogram import ScoreHistogram
from reporter.summaries.merging import SparseSums

_SHIFT = 44  # leaves 8 bits of the mantissa: bins 0.4% wide, at any scale
_ROUNDING = 1e-12


def size_histogram(sizes: Array, weight: Array | None) -> SparseSums:
    """Of values that are not negative."""
    return SparseSums.of(sizes.view(np.int64) >> _SHIFT, [weight])


def _edge(keys: Array) -> Array:
    return (keys.astype(np.int64) << _SHIFT).view(float)


def quantiles(bins: SparseSums, shares: Array) -> Array:
    """To within a bin."""
    reached = np.cumsum(bins.sums[0]) / bins.sums[0].sum()
    at_edges = np.column_stack([reached - bins.sums[0] / bins.sums[0].sum(), reached]).ravel()
    return np.interp(shares, at_edges, np.column_stack([_edge(bins.keys), _edge(bins.keys + 1)]).ravel())


class MedianSearch(Struct, frozen=True):
    low: float
    high: float
    rough: float
    to_go: float  # the weight from `low` up to the median
    slack: float
    spread: float  # the slope of the quantile function at the median
    largest_tie: float  # the weight of equal values up to which that slope makes sense

    @classmethod
    def of(cls, bins: SparseSums, effective_rows: float) -> "MedianSearch":
        reached = np.cumsum(bins.sums[0])
        half, slack = reached[-1] / 2, reached[-1] * _ROUNDING
        first, last = np.searchsorted(reached, [half - slack, half + slack])
        reach = min(0.5, 1 / np.sqrt(effective_rows))  # Woodruff's window: two standard errors of a share
        lower, rough, upper = quantiles(bins, np.array([0.5 - reach, 0.5, 0.5 + reach]))
        low, high = _edge(np.array([bins.keys[first], bins.keys[last] + 1]))
        to_go = half - reached[first] + bins.sums[0][first]
        return cls(low, high, rough, to_go, slack, (upper - lower) / (2 * reach), reach * reached[-1])

    def candidates(self, sizes: Array, weight: Array | None) -> ScoreHistogram:
        rows = np.flatnonzero((sizes >= self.low) & (sizes < self.high))
        rows = rows[np.argsort(-sizes[rows])]
        return ScoreHistogram(sizes[rows], sizes[rows], [np.ones(len(rows)) if weight is None else weight[rows]])

    def finish(self, candidates: ScoreHistogram) -> tuple[float, float]:
        """The median, midway between two values that split the weight evenly, and the most that it can be off."""
        reached = np.cumsum(candidates.weights[0][::-1])
        from_below = np.searchsorted(reached, [self.to_go - self.slack, self.to_go + self.slack])
        cells = np.maximum(len(candidates) - 1 - from_below, 0)
        return float(candidates.score[cells].mean()), float((candidates.top - candidates.score)[cells].max())

    def slope(self, candidates: ScoreHistogram, median: float) -> float:
        """NaN where the median sits on a large tie: it then jumps from sample to sample, and has no standard error."""
        nearest = candidates.score[np.argmin(np.abs(candidates.score - median))]
        tied = candidates.weights[0][np.isclose(candidates.score, nearest, rtol=1e-9, atol=0)].sum()
        return np.nan if tied > self.largest_tie else self.spread
