"""Where the rows live. The summaries ask only for these operations, which Spark offers too."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, Protocol

import numpy as np

from reporter.parallel import in_threads
from reporter.summaries.batch import Batch, Job, Scope
from reporter.summaries.groups import MOST_GROUPS
from reporter.summaries.merging import merge_stream
from reporter.summaries.ranking import RankAccumulator, Ranking, ScoreColumn, pick_by_class, placements

BATCH_ROWS = 1 << 16
FEWEST_FOR_THREADS = 1 << 14  # rows; on fewer, threads only wait for each other


class Rows(Protocol):
    def total(self, jobs: Mapping[Scope, Job]) -> dict[Scope, Any]:
        """Run each scope's job on that scope's batches, and merge. Scopes with no rows are left out."""

    def rank(self, columns: Sequence[tuple[Scope, ScoreColumn]]) -> list[Ranking]:
        """Rank each column. In the next pass, batches carry the placements of binary models."""

    def derived(self, change: Callable[[Batch], Batch]) -> "Rows":
        """Other rows, made from the judged ones. Each `change` sees the same batches with the same seeds."""


class LocalRows:
    def __init__(self, whole: Batch) -> None:
        self.whole = whole
        self.scopes = whole.by_scope()

    def derived(self, change: Callable[[Batch], Batch]) -> "LocalRows":
        return LocalRows(change(self.scopes.get(None) or self.whole.pick(slice(0))))

    def _batches(self, scope: Scope) -> Iterator[Batch]:
        rows = self.scopes[scope]
        starts = list(range(0, len(rows), BATCH_ROWS))
        if rows.count is not None:  # by the pieces that the rows will be dealt in
            pieces = np.cumsum(np.minimum(rows.count, MOST_GROUPS))
            starts = np.searchsorted(pieces, np.arange(0, pieces[-1], BATCH_ROWS), "right").tolist()
        for start, end in pairwise([*starts, len(rows)]):
            yield rows.pick(slice(start, end), seed=rows.seed + start)

    def _each(self, work: Callable[[Scope, Any], Any], items: Sequence[tuple[Scope, Any]]) -> Iterator[Any]:
        for is_large, run in groupby(items, lambda item: len(self.scopes[item[0]]) >= FEWEST_FOR_THREADS):
            yield from (in_threads if is_large else map)(lambda item: work(*item), run)

    def total(self, jobs: Mapping[Scope, Job]) -> dict[Scope, Any]:
        work = [(scope, batch) for scope in jobs if scope in self.scopes for batch in self._batches(scope)]
        done = zip(work, self._each(lambda scope, batch: jobs[scope](batch), work), strict=True)
        return {
            scope: merge_stream(part for _, part in parts) for scope, parts in groupby(done, lambda item: item[0][0])
        }

    def rank(self, columns: Sequence[tuple[Scope, ScoreColumn]]) -> list[Ranking]:
        return list(self._each(lambda scope, column: self._rank(self.scopes[scope], column), columns))

    @staticmethod
    def _rank(batch: Batch, column: ScoreColumn) -> Ranking:
        accumulator = RankAccumulator(column)
        placed = np.empty(len(batch) * column.is_binary, np.float32)
        for histogram, rows, cells, is_positive in column.pieces(batch):
            tp, fp = accumulator.add(histogram)
            if column.is_binary:
                for_positive, for_negative = placements(histogram, tp, fp, column)
                placed[rows] = pick_by_class(for_positive[cells], for_negative[cells], is_positive).astype(np.float32)
        if column.is_binary:
            batch.placements[column.model] = placed
        return accumulator.finish()
