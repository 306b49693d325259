"""Score histograms that must travel: capped between executors, and as an outline to the driver."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.summaries.batch import Array, Batch
from reporter.summaries.bins import edges_passed
from reporter.summaries.histogram import MOST_CELLS, ScoreHistogram, bit_key
from reporter.summaries.ranking import RankAccumulator, Ranking, ScoreColumn, pick_by_class, placements


class Outline(Struct, frozen=True):
    """A column's histogram in cells of about equal weight. Where the scores are few, it is the histogram itself."""

    column: ScoreColumn
    histogram: ScoreHistogram

    def _cells(self, score: Array) -> Array:
        return len(self.histogram) - edges_passed(self.histogram.score[::-1], score)

    def placements(self, batch: Batch) -> Array:
        tp, fp = map(np.cumsum, self.histogram.weights)
        for_positive, for_negative = placements(self.histogram, tp, fp, self.column)
        cells = self._cells(batch.scores[self.column.model][self.column.column])
        return pick_by_class(for_positive[cells], for_negative[cells], batch.actual == self.column.code)

    def key(self, score: Array) -> Array:
        """Integers in the order of the scores. Each cell starts afresh, and spreads as wide as it is heavy."""
        cells = self._cells(score)
        width = self.histogram.top - self.histogram.score
        along = (score - self.histogram.score[cells]) / np.where(width > 0, width, 1)[cells]
        return (-cells << 44) + (along * _balanced(self.histogram, self.column)[cells] * 2.0**42).astype(np.int64)


class CappedHistogram(Struct, frozen=True):
    histogram: ScoreHistogram
    outline: Outline | None  # from an earlier round
    most: int = MOST_CELLS

    @classmethod
    def of(cls, batch: Batch, column: ScoreColumn, outline: Outline | None) -> "CappedHistogram":
        histogram = ScoreHistogram.joined([piece for piece, *_ in column.pieces(batch)])
        # An outline's key can join different scores before any bit is dropped.
        return cls(replace(histogram, dropped_bits=1) if outline else histogram, outline)

    @classmethod
    def merged(cls, parts: Sequence["CappedHistogram"]) -> "CappedHistogram":
        first = parts[0]
        key = first.outline.key if first.outline else bit_key
        return replace(first, histogram=ScoreHistogram.merged([part.histogram for part in parts], first.most, key))


def _balanced(histogram: ScoreHistogram, column: ScoreColumn) -> Array:
    return histogram.weights[0] / (column.positives or 1) + histogram.weights[1] / (column.negatives or 1)


def ranked(histogram: ScoreHistogram, column: ScoreColumn, marks: int) -> tuple[Ranking, Outline]:
    accumulator = RankAccumulator(column)
    accumulator.add(histogram)
    outline = ScoreHistogram(histogram.score, histogram.top, histogram.weights[:2])
    if len(histogram) > 2 * marks:
        reached = np.cumsum(_balanced(histogram, column))
        outline = outline.pooled_between(np.searchsorted(reached, np.linspace(0, reached[-1], marks)))
    return accumulator.finish(), Outline(column, outline)
