"""All that depends on the order of one score column, from a single walk down its histogram."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
from msgspec import Struct, field

from reporter.summaries.batch import Array, Batch
from reporter.summaries.histogram import ScoreHistogram, sorted_pieces
from reporter.summaries.isotonic import falling_blocks

_TAIL = 0.004 * 0.7 ** np.arange(16)
ROW_MARKS = np.sort(np.concatenate([np.arange(1, 200) / 200, _TAIL, 1 - _TAIL]))
RECALL_MARKS = np.arange(1, 100) / 100


class CumulativeCounts(Struct, frozen=True):
    """A run of scores from the highest down: the weights in each, those down to and including it, and those of all."""

    positive: Array
    negative: Array
    tp: Array
    fp: Array
    positives: float
    negatives: float

    @classmethod
    def whole(cls, positive: Array, negative: Array) -> "CumulativeCounts":
        return cls(positive, negative, np.cumsum(positive), np.cumsum(negative), positive.sum(), negative.sum())


class RankStatistic(Struct, frozen=True):
    """A metric that is a sum over the scores."""

    total: Callable[[CumulativeCounts], float]
    # Per cell, for a positive and for a negative row. The metric's error is the sum of the two classes' means of it.
    influence: Callable[[CumulativeCounts], tuple[Array, Array]]


class ScoreColumn(Struct, frozen=True):
    """One model's scores for one class, and what must be known before they are walked."""

    model: int
    column: int
    code: int
    class_weights: Array
    is_binary: bool
    statistics: Mapping[str, RankStatistic] = field(default_factory=dict)
    # For a Lorenz curve, each row is a negative, and a positive by its amount over this mean.
    mean_amount: float | None = None

    @property
    def positives(self) -> float:
        return float(self.class_weights[self.code])

    @property
    def negatives(self) -> float:
        return float(self.class_weights.sum()) - self.positives

    @property
    def balancing(self) -> Array:
        """Per class, the row weight that makes the other classes weigh the same, and 1 together."""
        others = self.class_weights > 0
        others[self.code] = False
        return others / np.where(others, self.class_weights * others.sum(), 1)

    def pieces(self, batch: Batch) -> Iterator[tuple[ScoreHistogram, Array, Array | slice, Array]]:
        """The batch's histogram in pieces, with their row numbers, those rows' cells, and 1 for each positive row."""
        balancing = self.balancing
        for rows, score in sorted_pieces(batch.scores[self.model][self.column]):
            actual = batch.actual.take(rows)
            if self.mean_amount:
                positive = actual / self.mean_amount
                weights = [positive, np.ones(len(rows))]
            else:
                positive = (actual == self.code).astype(float)
                weights = [positive, 1 - positive] + ([] if self.is_binary else [balancing.take(actual)])
            if batch.weight is not None:
                weight = batch.weight.take(rows)
                weights = [row * weight for row in weights]
            histogram, cells = ScoreHistogram.of_sorted(score, weights)
            yield histogram, rows, cells, positive


class Ranking(Struct, frozen=True):
    auc: float
    auc_balanced: float
    average_precision: float
    ks: float
    coarse: ScoreHistogram  # a few hundred cells with exact ends; the last row of weights is Σ weight × score
    isotonic: ScoreHistogram  # the blocks of the isotonic regression, which are the edges of the ROC curve's hull
    auc_error: float  # the most that a coarsened histogram can have moved the AUC
    statistics: dict[str, float]


def placements(histogram: ScoreHistogram, tp: Array, fp: Array, column: ScoreColumn) -> tuple[Array, Array]:
    """Per cell, the share of the other class that a positive beats, and that a negative loses to. Ties count half."""
    positive, negative = histogram.weights[:2]
    return 1 - (fp - negative / 2) / (column.negatives or 1), (tp - positive / 2) / (column.positives or 1)


def pick_by_class(for_positive: Array, for_negative: Array, is_positive: Array) -> Array:
    return for_negative + is_positive * (for_positive - for_negative)  # faster than `where` on a random mask


class RankAccumulator:
    """Takes a histogram's pieces from the highest score down, and keeps only what is small."""

    def __init__(self, column: ScoreColumn) -> None:
        self.column = column
        self._tp = self._fp = self._wins = self._balanced_wins = self._balanced = 0.0
        self._precision = self._gap = self._mixed = 0.0
        self._statistics = dict.fromkeys(column.statistics, 0.0 if column.positives and column.negatives else np.nan)
        self._coarse: list[ScoreHistogram] = []
        self._blocks: list[ScoreHistogram] = []

    def add(self, histogram: ScoreHistogram) -> tuple[Array, Array]:
        """Returns the positive and negative weight down to and including each cell."""
        positive, negative = histogram.weights[:2]
        running = np.empty(len(histogram), complex)  # one cumulative sum does both
        running.real, running.imag = positive, negative
        running[0] += complex(self._tp, self._fp)
        np.cumsum(running, out=running)
        tp, fp = running.real.copy(), running.imag.copy()
        self._tp, self._fp = float(tp[-1]), float(fp[-1])
        flagged, above = tp + fp, tp - positive / 2
        self._wins += _dot(negative, above)
        self._precision += _dot(positive, tp / flagged)
        gap = tp * self.column.negatives - fp * self.column.positives
        self._gap = max(self._gap, float(gap.max()), -float(gap.min()))
        if histogram.dropped_bits:
            self._mixed += _dot(positive * (histogram.top > histogram.score), negative) / 2
        for key, statistic in self.column.statistics.items() if self.column.positives and self.column.negatives else ():
            cells = CumulativeCounts(positive, negative, tp, fp, self.column.positives, self.column.negatives)
            self._statistics[key] += statistic.total(cells)
        if self.column.is_binary:
            self._blocks.append(isotonic(histogram))
        elif not self.column.mean_amount:
            self._balanced_wins += _dot(histogram.weights[2], above)
            self._balanced += float(histogram.weights[2].sum())
        with_scores = ScoreHistogram(
            histogram.score, histogram.top, [*histogram.weights, (positive + negative) * histogram.score]
        )
        self._coarse.append(self._thinned(with_scores, tp, flagged))
        return tp, fp

    def _thinned(self, histogram: ScoreHistogram, tp: Array, flagged: Array) -> ScoreHistogram:
        at_rows = np.searchsorted(flagged, ROW_MARKS * (self.column.positives + self.column.negatives))
        at_recall = np.searchsorted(tp, RECALL_MARKS * self.column.positives)
        return histogram.pooled_between(np.concatenate([at_rows, at_recall]))

    def finish(self) -> Ranking:
        coarse = ScoreHistogram.joined(self._coarse)
        if len(self._coarse) > 1:
            coarse = self._thinned(coarse, np.cumsum(coarse.weights[0]), np.cumsum(sum(coarse.weights[:2])))
        pairs = self._tp * self._fp or np.nan
        return Ranking(
            auc=min(self._wins / pairs, 1),
            auc_balanced=min(self._balanced_wins / (self._tp * self._balanced or np.nan), 1),
            average_precision=min(self._precision / self._tp if pairs > 0 else np.nan, 1),
            ks=min(self._gap / pairs, 1),
            coarse=coarse,
            isotonic=coarse if self.column.mean_amount else isotonic(ScoreHistogram.joined(self._blocks or [coarse])),
            auc_error=self._mixed / pairs if self._mixed else 0.0,
            statistics=self._statistics,
        )


def isotonic(histogram: ScoreHistogram) -> ScoreHistogram:
    """Pools cells until the share of positives falls with the score."""
    positive, negative = histogram.weights[:2]
    return ScoreHistogram(histogram.score, histogram.top, [positive, negative]).pooled(
        falling_blocks(positive, positive + negative)
    )


def _dot(first: Array, second: Array) -> float:
    return float(np.einsum("i,i", first, second))  # BLAS would split the sum by its number of threads
