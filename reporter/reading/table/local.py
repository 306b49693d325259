"""A table on this machine. Its columns are loaded when they are first needed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from reporter.parallel import in_threads
from reporter.reading.table import cells
from reporter.reading.table.base import HEAD_ROWS, LINE, SAMPLE_ROWS, Decode, Origin, Repeat, Table, Total, joined_name
from reporter.reading.table.cells import Cells, Column
from reporter.reading.table.keys import EMPTY, Key, key_codes
from reporter.summaries.batch import Array
from reporter.summaries.merging import merge_stream
from reporter.summaries.rows import LocalRows

SLICE_ROWS = 1 << 18
Loader = Callable[[list[str]], dict[str, Column]]  # may give more columns than it is asked for, and LINE


class LocalTable(Table):
    def __init__(
        self,
        origin: Origin,
        columns: list[str],
        loader: Loader,
        rows: int,
        head: Callable[[], dict[str, Column]] | None = None,
    ) -> None:
        super().__init__(origin, columns)
        self._loader, self._rows, self._head = loader, rows, head
        self._loaded: dict[str, Column] = {}
        self._key_codes: dict[tuple[Key, ...], list[Array]] = {}

    @classmethod
    def of(cls, origin: Origin, columns: dict[str, Column]) -> Self:
        rows = len(next(iter(columns.values()), ()))
        return cls(origin, [name for name in columns if name != LINE], lambda _: columns, rows).holding(columns)

    def holding(self, columns: dict[str, Column]) -> Self:
        """Takes the columns out of the dict, so that each is freed as soon as it has been made contiguous."""

        def contiguous(name: str) -> Column:
            column = cells.plain(columns.pop(name))
            return cells.single(column) if cells.is_number(column) else column

        names = list(columns)
        self._loaded |= zip(names, (in_threads if self.rows > SLICE_ROWS else map)(contiguous, names), strict=True)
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

    def total(self, columns: Sequence[str], job: Callable[[Cells], Total]) -> Total:
        loaded = self.load(columns)
        starts = range(0, self.rows, SLICE_ROWS)
        return merge_stream(in_threads(lambda at: job({n: c.slice(at, SLICE_ROWS) for n, c in loaded.items()}), starts))

    def head(self) -> Cells:
        return self._first_rows

    @cached_property
    def _first_rows(self) -> Cells:
        if self._head:
            return {name: cells.plain(column) for name, column in self._head().items() if name != LINE}
        return {name: column.slice(0, HEAD_ROWS) for name, column in self.load(self.columns).items()}

    def sample_cells(self, column: str) -> Column:
        # At random, since every tenth row may be of one fold or one model.
        rows = np.sort(np.random.default_rng(0).choice(self.rows, min(self.rows, SAMPLE_ROWS), replace=False))
        whole = self.load([column])[column]
        chunks = getattr(whole, "chunks", [whole])  # `take` would first copy them all into one
        ends = np.cumsum([len(chunk) for chunk in chunks])
        parts = zip(chunks, np.split(rows, np.searchsorted(rows, ends[:-1])), ends, strict=True)
        return pa.concat_arrays([chunk.take(own - end + len(chunk)) for chunk, own, end in parts])

    def where(self, columns: Sequence[str], keeps: Callable[[Cells], Array]) -> Self:
        rows = np.flatnonzero(keeps(self.load(columns)))

        def loader(names: list[str]) -> dict[str, Column]:
            return {name: each.take(rows) for name, each in self.load(names).items()}

        part = type(self)(replace(self.origin), self.columns, loader, len(rows), lambda: dict(self.head()))
        return part.holding({LINE: pa.array(self.lines(rows))})

    def unpack(self, packed: Sequence[str], names: list[str], unpacking: Callable[[Cells], Cells]) -> Self:
        def loader(wanted: list[str]) -> dict[str, Column]:
            new = unpacking(self.load(packed)) if set(wanted) & set(names) else {}
            return self.load([name for name in wanted if name not in names]) | dict(new)

        def head() -> dict[str, Column]:
            return {name: each for name, each in self.head().items() if name not in packed} | {**unpacking(self.head())}

        table = type(self)(self.origin, self._unpacked_columns(packed, names), loader, self.rows, head)
        return table.holding({name: each for name, each in self._loaded.items() if name == LINE})

    def distinct(self, column: str) -> tuple[int, int]:
        (codes,) = key_codes([[self.load([column])[column]]])
        return int(np.count_nonzero(codes != EMPTY)), int(codes.max()) + 1

    @staticmethod
    def key_codes(tables: Sequence["LocalTable"], keys: Sequence[Key]) -> list[Array]:
        """Kept, since hashing the ids is most of the cost of checking them and of joining on them."""
        known = tables[0]._key_codes
        if tuple(keys) not in known:
            columns = [
                key.cells(list(table.load(key.columns).values())) for table, key in zip(tables, keys, strict=True)
            ]
            known[tuple(keys)] = key_codes(columns)
        return known[tuple(keys)]

    @classmethod
    def repeats(cls, tables: Sequence["LocalTable"], keys: Sequence[Key]) -> list[Repeat | None]:
        return list(map(cls._repeat, tables, keys, cls.key_codes(tables, keys)))

    def _repeat(self, key: Key, codes: Array) -> Repeat | None:
        if codes.min() == EMPTY:
            rows = np.flatnonzero(codes == EMPTY)
        elif (uses := np.bincount(codes)).max() > 1:
            rows = np.flatnonzero(codes == codes[np.argmax(uses[codes] > 1)])
        else:
            return None
        text = cells.key_texts([column.slice(int(rows[0]), 1) for column in self.load(key.columns).values()])
        return Repeat(text[0].as_py(), len(rows), self.lines(rows[:5]).tolist())

    @classmethod
    def join(cls, tables: Sequence["LocalTable"], columns: Sequence[Sequence[str]], keys: Sequence[Key]) -> Self:
        joined: dict[str, Column] = {}
        places = _places(cls.key_codes(tables, keys)) if keys else [None] * len(tables)
        for source, (table, names, rows) in enumerate(zip(tables, columns, places, strict=True)):
            own = table.load(names) | ({LINE: table._loaded[LINE]} if LINE in table._loaded else {})
            if rows is not None:
                picked = pa.array(rows, mask=rows < 0)
                own = dict(zip(own, in_threads(lambda column: column.take(picked), own.values()), strict=True))  # noqa: B023
                own[LINE] = pa.array(table.lines(rows), mask=rows < 0)
            joined |= {joined_name(source, name): column for name, column in own.items()}
            table._loaded, table._key_codes = {}, {}
        return cls.of(tables[0].origin, joined)

    def decode(self, decoder: Decode[Total]) -> tuple[LocalRows, Total]:
        batch, counted = decoder(self._loaded)
        pa.default_memory_pool().release_unused()
        return LocalRows(batch), counted


def _places(codes: Sequence[Array]) -> Sequence[Array | None]:
    """For each row of the join, its place in each table or -1; None where the tables are in step already."""
    if all(np.array_equal(each, codes[0]) for each in codes[1:]):
        return [None] * len(codes)
    size = max(each.max() for each in codes) + 1
    places = [np.full(size, -1) for _ in codes]
    for rows, each in zip(places, codes, strict=True):
        rows[each] = np.arange(len(each))
    return places
