"""A table on this machine. Its columns are loaded when they are first needed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reporter.parallel import in_threads
from reporter.reading import cells
from reporter.reading.cells import Cells, Column
from reporter.reading.table import LINE, Decoder, Origin, Repeat, Summary, Table, joined_name
from reporter.summaries.batch import Array
from reporter.summaries.merging import merge_stream
from reporter.summaries.rows import LocalRows

SLICE_ROWS = 1 << 18
Loader = Callable[[list[str]], dict[str, Column]]  # may give more columns than it is asked for, and LINE


class LocalTable(Table):
    def __init__(self, origin: Origin, columns: list[str], loader: Loader, rows: int) -> None:
        super().__init__(origin, columns)
        self._loader, self._rows = loader, rows
        self._loaded: dict[str, Column] = {}

    @classmethod
    def of(cls, origin: Origin, columns: dict[str, Column]) -> Self:
        rows = len(next(iter(columns.values()), ()))
        return cls(origin, [name for name in columns if name != LINE], lambda _: columns, rows).holding(columns)

    def holding(self, columns: dict[str, Column]) -> Self:
        """Takes the columns out of the dict, so that each is freed as soon as it has been made contiguous."""
        for name in list(columns):
            column = cells.plain(columns.pop(name))
            self._loaded[name] = cells.single(column) if cells.is_number(column) else column
        return self

    @property
    def rows(self) -> int:
        return self._rows

    def load(self, names: Sequence[str]) -> dict[str, Column]:
        if new := [name for name in dict.fromkeys(names) if name not in self._loaded]:
            self.holding(self._loader(new))
        return {name: self._loaded[name] for name in names}

    def take_out(self, names: Iterable[str]) -> dict[str, Column]:
        """Load columns without keeping them."""
        return {name: self._loaded.pop(name) for name in self.load(list(names))}

    def lines(self, rows: Array) -> Array:
        return self._loaded[LINE].to_numpy()[rows] if LINE in self._loaded else rows + self.origin.first_line

    def total(self, columns: Sequence[str], job: Callable[[Cells], Summary]) -> Summary:
        loaded = self.load(columns)
        starts = range(0, self.rows, SLICE_ROWS)
        return merge_stream(in_threads(lambda at: job({n: c.slice(at, SLICE_ROWS) for n, c in loaded.items()}), starts))

    def where(self, column: str, text: str) -> Self:
        distinct, places = cells.coded(self.load([column])[column])
        rows = np.flatnonzero(pc.equal(distinct, text).to_numpy(zero_copy_only=False)[places])

        def loader(names: list[str]) -> dict[str, Column]:
            return {name: each.take(rows) for name, each in self.load(names).items()}

        part = type(self)(replace(self.origin), [name for name in self.columns if name != column], loader, len(rows))
        return part.holding({LINE: pa.array(self.lines(rows))})

    def repeat(self, keys: Sequence[str]) -> Repeat | None:
        columns = list(self.load(keys).values())
        whole = _integers(columns[0]) if len(columns) == 1 else None
        if whole is not None and (whole[1:] > whole[:-1]).all():
            return None
        key = _key_texts(columns) if whole is None else pa.array(whole)
        found = pc.index(key, "").as_py() if whole is None else -1
        if found < 0:
            ordered = np.sort(_codes([key])[0] if whole is None else whole)
            if (ordered[1:] != ordered[:-1]).all():
                return None
            codes = _codes([key])[0]
            found = int(np.argmax(np.bincount(codes)[codes] > 1))
        rows = np.flatnonzero(pc.equal(key, key[found]).to_numpy(zero_copy_only=False))
        return Repeat(str(key[found].as_py()), len(rows), self.lines(rows[:5]).tolist())

    def is_reordered(self, column: str, other: "LocalTable", other_column: str) -> bool:
        first, second = self.load([column])[column], other.load([other_column])[other_column]
        if self.rows != other.rows or cells.vector_width(first) or cells.single(first).equals(cells.single(second)):
            return False
        ours, theirs = _codes([cells.ids(first), cells.ids(second)])
        return bool((ours != theirs).any() and (np.sort(ours) == np.sort(theirs)).all())

    @classmethod
    def join(
        cls, tables: Sequence["LocalTable"], columns: Sequence[Sequence[str]], keys: Sequence[Sequence[str]]
    ) -> Self:
        joined: dict[str, Column] = {}
        places = _places(tables, keys) if keys else [None] * len(tables)
        for source, (table, names, rows) in enumerate(zip(tables, columns, places, strict=True)):
            own = table.load(names) | ({LINE: table._loaded[LINE]} if LINE in table._loaded else {})
            if rows is not None:
                picked = pa.array(rows, mask=rows < 0)
                own = dict(zip(own, in_threads(lambda column: column.take(picked), own.values()), strict=True))  # noqa: B023
                own[LINE] = pa.array(table.lines(rows), mask=rows < 0)
            joined |= {joined_name(source, name): column for name, column in own.items()}
            table._loaded.clear()
        return cls.of(tables[0].origin, joined)

    def decode(self, decoder: Decoder[Summary]) -> tuple[LocalRows, Summary]:
        batch, counted = decoder(self._loaded)
        pa.default_memory_pool().release_unused()
        return LocalRows(batch), counted


def _integers(column: Column) -> Array | None:
    """The ids as integers, which are quicker to compare, where that keeps different ids apart."""
    if column.null_count or not (pa.types.is_signed_integer(column.type) or cells.is_text(column)):
        return None
    try:
        whole = cells.single(column.cast(pa.int64())).to_numpy()
    except pa.ArrowInvalid:
        return None
    if cells.is_text(column):
        zeros = pc.sum(pc.starts_with(column, "0")).as_py()
        if whole.min() < 0 or zeros != pc.sum(pc.equal(column, "0")).as_py():
            return None
    return whole


def _key_texts(columns: Sequence[Column]) -> Column:
    return cells.single(cells.key_texts(columns))


def _codes(keys: Sequence[Column]) -> list[Array]:
    """The same number for the same key in every array, counted up in order of first appearance."""
    keys = [cells.single(key.cast(pa.large_string()) if cells.is_text(key) else key) for key in keys]
    every = cells.single(pa.chunked_array(keys).dictionary_encode()).indices.to_numpy()
    return np.split(every, np.cumsum([len(key) for key in keys])[:-1])


def _places(tables: Sequence[LocalTable], keys: Sequence[Sequence[str]]) -> Sequence[Array | None]:
    """For each row of the join, its place in each table or -1; None where the tables are in step already."""
    columns = [list(table.load(names).values()) for table, names in zip(tables, keys, strict=True)]
    wholes = [_integers(each[0]) if len(each) == 1 else None for each in columns]
    if all(whole is not None for whole in wholes):
        every = [pa.array(whole) for whole in wholes]
    else:
        every = list(in_threads(_key_texts, columns))
    if all(key.equals(every[0]) for key in every):
        return [None] * len(tables)
    codes = _codes(every)
    places = [np.full(max(each.max() for each in codes) + 1, -1) for _ in codes]
    for rows, each in zip(places, codes, strict=True):
        rows[each] = np.arange(len(each))
    return places
