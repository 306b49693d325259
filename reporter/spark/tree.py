"""Running the core's code on executors, and merging its summaries in a tree so that only the root is collected."""

import logging
import pickle
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from typing import Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame

from reporter.errors import InputError
from reporter.summaries.merging import FAN_IN, merge

CHUNK_CELLS = 1 << 22  # what an executor holds of its partition at a time
FEW_PARTITIONS = 8  # whose summaries the driver merges itself
HELD_AT_ONCE = 4  # summaries, which may be of 64 MB each
REFUSAL = -1  # the key of an InputError
SCHEMA = "key long, branch long, place long, summary binary"

Work = Callable[[pa.Table, int], dict[int, Any]]  # from a chunk of rows and a seed of its own, summaries by key
Finish = Callable[[int, Any], Any]

log = logging.getLogger("reporter.spark")


@contextmanager
def spark_errors(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # py4j is known by name, since a client of Spark Connect does not have it.
        if not (isinstance(error, PySparkException) or type(error).__module__.startswith("py4j.")):
            raise
        # The innermost cause comes last.
        causes = re.findall(r"\[[A-Z_.]+\] .*|\b\w+Error: .*", str(error)) or [str(error).strip().partition("\n")[0]]
        raise InputError(
            f"Spark could not read {name} ({causes[-1][:300]}). "
            "Check the data, and that every executor has reporter installed."
        ) from error


def summarise(frame: DataFrame, partitions: int, work: Work, finish: Finish | None = None) -> dict[int, Any]:
    """`partitions` only sets the tree's depth. `finish` runs on an executor, on each key's whole summary."""
    frame = frame.mapInArrow(lambda batches: _leaf(batches, work), SCHEMA)
    while partitions > FAN_IN:
        frame = _merged(frame, ["key", "branch"], None)
        partitions = -(-partitions // FAN_IN)
    is_small = partitions <= FEW_PARTITIONS and not finish  # then another stage would cost more than it spares
    roots = (frame if is_small else _merged(frame, ["key"], finish)).collect()
    log.debug("%d bytes reached the driver", sum(len(row.summary) for row in roots))
    # These are this run's own summaries, pickled just as Spark pickled the code that made them.
    by_key = groupby(sorted(roots, key=lambda row: (row.key, row.place)), lambda row: row.key)
    parts = {key: [pickle.loads(row.summary) for row in rows] for key, rows in by_key}
    if REFUSAL in parts:
        raise parts[REFUSAL][0]
    return {key: merge(each) for key, each in parts.items()}


def _node(key: int, place: int, summary: Any) -> pa.RecordBatch:
    return pa.record_batch(
        {"key": [key], "branch": [place // FAN_IN], "place": [place], "summary": [pickle.dumps(summary, 5)]}
    )


def _chunks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    held: list[pa.RecordBatch] = []
    for batch in batches:
        if batch.num_rows:
            held.append(batch)
        if sum(each.nbytes for each in held) >= 8 * CHUNK_CELLS or sum(map(len, held)) >= CHUNK_CELLS // 4:
            yield pa.Table.from_batches(held)
            held = []
    if held:
        yield pa.Table.from_batches(held)


def _leaf(batches: Iterable[pa.RecordBatch], work: Work) -> Iterator[pa.RecordBatch]:
    partition = TaskContext.get().partitionId()
    summaries: dict[int, Any] = {}
    try:
        for number, chunk in enumerate(_chunks(batches)):
            summaries = merge([summaries, work(chunk, (partition << 44) + (number << 24))])
    except InputError as error:  # as data, since Spark would retry the task and then wrap the error in its own
        summaries = {REFUSAL: error}
    for key in list(summaries):
        yield _node(key, partition, summaries.pop(key))


def _merged(frame: DataFrame, together: list[str], finish: Finish | None) -> DataFrame:
    def branches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        nodes = (batch.slice(at, 1).to_pylist()[0] for batch in batches for at in range(len(batch)))
        for (key, *_), group in groupby(nodes, lambda node: [node[name] for name in together]):
            first = next(group)
            summary = pickle.loads(first.pop("summary"))
            while key != REFUSAL and (more := [pickle.loads(node["summary"]) for node in islice(group, HELD_AT_ONCE)]):
                summary = merge([summary, *more])
            yield _node(key, first["branch"], finish(key, summary) if finish and key != REFUSAL else summary)

    # In the partitions' order, so that sums and messages are the same from run to run.
    return frame.repartition(*together).sortWithinPartitions("key", "place").mapInArrow(branches, SCHEMA)
