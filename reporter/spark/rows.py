"""Rows on Spark. Each chunk of a partition becomes local rows, and is summed by the same code."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import reduce
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame

from reporter.errors import InputError
from reporter.spark.ranking import CappedHistogram, Outline, ranked
from reporter.spark.tree import Finish, spark_errors, summarise
from reporter.summaries.batch import Batch, Job, Scope
from reporter.summaries.ranking import Ranking, ScoreColumn
from reporter.summaries.rows import LocalRows

AUC_BOUND = 1e-6
MOST_ROUNDS = 3
OUTLINE_MARKS = 1 << 17  # over all score columns
ROWS_PER_HISTOGRAM = (
    1 << 25
)  # a capped histogram saves traffic only where it stands for many more rows than it has cells

Columns = Sequence[tuple[Scope, ScoreColumn]]


class SparkRows:
    def __init__(
        self, name: str, frame: DataFrame, rows: int, partitions: int, decode: Callable[[pa.Table], tuple[Batch, Any]]
    ) -> None:
        self._name, self._frame, self._rows, self._partitions, self._decode = name, frame, rows, partitions, decode
        self._outlines: list[tuple[Scope, Outline]] = []
        self._changes: list[Callable[[Batch], Batch]] = []

    def derived(self, change: Callable[[Batch], Batch]) -> "SparkRows":
        rows = copy(self)
        rows._outlines, rows._changes = [], [*self._changes, change]
        return rows

    def count(self) -> Any:
        """The first pass, which checks every row. It returns what the decoder counts."""
        decode = self._decode

        def work(chunk: pa.Table, _seed: int) -> dict[int, Any]:
            return {0: len(chunk), 1: decode(chunk)[1]}

        with spark_errors(self._name):
            self._rows, counted = summarise(self._frame, self._partitions, work).values()
        return counted

    def _run(
        self, work: Callable[[LocalRows], dict[int, Any]], tasks: int | None = None, finish: Finish | None = None
    ) -> dict[int, Any]:
        """The key 0 is taken: it counts the rows, since passes that saw different rows would give wrong figures."""
        decode, changes = self._decode, self._changes
        tasks = None if changes else tasks  # other partitions would have other seeds

        def on_chunk(chunk: pa.Table, seed: int) -> dict[int, Any]:
            batch = decode(chunk)[0]
            batch.seed = seed
            rows = reduce(LocalRows.derived, changes, LocalRows(batch))
            return {0: len(chunk)} | {key + 1: each for key, each in work(rows).items()}

        def on_whole(key: int, summary: Any) -> Any:
            return finish(key - 1, summary) if key and finish else summary

        frame = self._frame.coalesce(tasks) if tasks else self._frame
        with spark_errors(self._name):
            found = summarise(frame, min(self._partitions, tasks or self._partitions), on_chunk, on_whole)
        if found.pop(0, 0) != self._rows:
            raise InputError(f"{self._name} changed while it was being read. Save or checkpoint it, and compare that.")
        return {key - 1: each for key, each in found.items()}

    def total(self, jobs: Mapping[Scope, Job]) -> dict[Scope, Any]:
        scopes, outlines = list(jobs), self._outlines
        keys = {scope: key for key, scope in enumerate(scopes)}

        def work(rows: LocalRows) -> dict[int, Any]:
            for scope, outline in outlines:
                if batch := rows.scopes.get(scope):
                    batch.placements[outline.column.model] = outline.placements(batch)
            return {keys[scope]: summary for scope, summary in rows.total(jobs).items()}

        found = self._run(work)
        self._outlines = []  # only the pass after the ranking needs them
        return {scopes[key]: summary for key, summary in found.items()}

    def rank(self, columns: Columns) -> list[Ranking]:
        """Where a capped histogram leaves the AUC too uncertain, the next round spaces its cells by that one."""
        found: dict[int, tuple[Ranking, Outline]] = {}
        open_ones: dict[int, Outline | None] = dict.fromkeys(range(len(columns)))
        for _ in range(MOST_ROUNDS):
            found |= self._round(columns, open_ones) if open_ones else {}
            open_ones = {key: outline for key, (ranking, outline) in found.items() if ranking.auc_error > AUC_BOUND}
        self._outlines = [(scope, found[key][1]) for key, (scope, column) in enumerate(columns) if column.is_binary]
        return [found[key][0] for key in range(len(columns))]

    def _round(self, columns: Columns, outlines: Mapping[int, Outline | None]) -> dict[int, tuple[Ranking, Outline]]:
        marks = max(256, OUTLINE_MARKS // len(columns))

        def work(rows: LocalRows) -> dict[int, Any]:
            return {
                key: CappedHistogram.of(batch, columns[key][1], outline)
                for key, outline in outlines.items()
                if (batch := rows.scopes.get(columns[key][0]))
            }

        tasks = max(8, self._rows // ROWS_PER_HISTOGRAM)
        return self._run(work, tasks, lambda key, capped: ranked(capped.histogram, columns[key][1], marks))
