"""Score tallies that must travel: capped between executors, and as an outline to the driver."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.summaries.batch import Array, Batch
from reporter.summaries.bins import edges_passed
from reporter.summaries.ranking import Ranking, ScoreColumn, Walk, pick_by_class, placements
from reporter.summaries.tally import MOST_CELLS, Tally, bit_key


class Outline(Struct, frozen=True):
    """A column's tally in cells of about equal weight. Where the scores are few, it is the tally itself."""

    column: ScoreColumn
    tally: Tally

    def _cells(self, score: Array) -> Array:
        return len(self.tally) - edges_passed(self.tally.score[::-1], score)

    def placements(self, batch: Batch) -> Array:
        tp, fp = map(np.cumsum, self.tally.weights)
        for_positive, for_negative = placements(self.tally, tp, fp, self.column)
        cells = self._cells(batch.scores[self.column.model][self.column.column])
        return pick_by_class(for_positive[cells], for_negative[cells], batch.actual == self.column.code)

    def key(self, score: Array) -> Array:
        """Integers in the order of the scores. Each cell starts afresh, and spreads as wide as it is heavy."""
        cells, width = self._cells(score), self.tally.top - self.tally.score
        along = (score - self.tally.score[cells]) / np.where(width > 0, width, 1)[cells]
        return (-cells << 44) + (along * _balanced(self.tally, self.column)[cells] * 2.0**42).astype(np.int64)


class CappedTally(Struct, frozen=True):
    tally: Tally
    outline: Outline | None  # from an earlier round
    most: int = MOST_CELLS

    @classmethod
    def of(cls, batch: Batch, column: ScoreColumn, outline: Outline | None) -> "CappedTally":
        tally = Tally.joined([piece for piece, *_ in column.pieces(batch)])
        # An outline's key can join different scores before any bit is dropped.
        return cls(replace(tally, dropped_bits=1) if outline else tally, outline)

    @classmethod
    def merged(cls, parts: Sequence["CappedTally"]) -> "CappedTally":
        first = parts[0]
        key = first.outline.key if first.outline else bit_key
        return replace(first, tally=Tally.merged([part.tally for part in parts], first.most, key))


def _balanced(tally: Tally, column: ScoreColumn) -> Array:
    return tally.weights[0] / (column.positives or 1) + tally.weights[1] / (column.negatives or 1)


def ranked(tally: Tally, column: ScoreColumn, marks: int) -> tuple[Ranking, Outline]:
    walk = Walk(column)
    walk.add(tally)
    outline = Tally(tally.score, tally.top, tally.weights[:2])
    if len(tally) > 2 * marks:
        reached = np.cumsum(_balanced(tally, column))
        outline = outline.pooled_between(np.searchsorted(reached, np.linspace(0, reached[-1], marks)))
    return walk.finish(), Outline(column, outline)
