"""Ids as numbers that are quick to count and to join on."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reporter.parallel import in_threads
from reporter.reading.table import cells
from reporter.reading.table.cells import Column
from reporter.summaries.batch import Array

EMPTY = -1


class Key(Struct, frozen=True):
    columns: tuple[str, ...]
    # For a column of times: from its cells to seconds, so that two spellings of a time match.
    as_seconds: tuple[Callable[[Column], Array] | None, ...]

    @classmethod
    def of(cls, *columns: str) -> "Key":
        return cls(columns, (None,) * len(columns))

    def cells(self, columns: Sequence[Column]) -> list[Column]:
        parts = zip(columns, self.as_seconds, strict=True)
        return [pa.array(np.round(read(part) * 1e6), from_pandas=True) if read else part for part, read in parts]


def key_codes(tables: Sequence[Sequence[Column]]) -> list[Array]:
    """For each table's key columns, a number per row: the same for the same key, counted up as they first appear."""
    keys: list[Column] = [_integers(columns[0]) if len(columns) == 1 else None for columns in tables]
    if any(key is None for key in keys):
        keys = list(in_threads(_texts, tables))
    if len(keys) > 1 and all(key.equals(keys[0]) for key in keys[1:]):
        return _codes(keys[:1]) * len(keys)
    return _codes(keys)


def _codes(keys: Sequence[Column]) -> list[Array]:
    if len(keys) == 1 and not cells.is_text(keys[0]) and _are_distinct(keys[0].to_numpy()):
        return [np.arange(len(keys[0]), dtype=np.int32)]
    encoded = pa.chunked_array(keys).dictionary_encode()
    return [chunk.indices.fill_null(EMPTY).to_numpy() for chunk in encoded.chunks]


def _are_distinct(values: Array) -> bool:
    """Sorting is quicker than hashing, and most files are in the order of their ids."""
    ordered = values if (values[1:] >= values[:-1]).all() else np.sort(values)
    return bool((ordered[1:] > ordered[:-1]).all())


def _texts(columns: Sequence[Column]) -> Column:
    texts = cells.single(cells.key_texts(columns))
    return pc.if_else(pc.equal(texts, ""), None, texts) if pc.index(texts, "").as_py() >= 0 else texts


def _integers(column: Column) -> Column | None:
    """The ids as integers, which are quicker to compare, where that keeps different ids apart."""
    if column.null_count or not (pa.types.is_signed_integer(column.type) or cells.is_text(column)):
        return None
    try:
        column.slice(0, 10).cast(pa.int64())  # a cast that fails on every row is slow
        whole = cells.single(column.cast(pa.int64()))
    except pa.ArrowInvalid:
        return None
    if cells.is_text(column):
        zeros = pc.sum(pc.starts_with(column, "0")).as_py()
        if pc.min(whole).as_py() < 0 or zeros != pc.sum(pc.equal(column, "0")).as_py():
            return None
    return whole
