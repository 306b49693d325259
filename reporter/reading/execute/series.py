"""The ids of a table's series. One that was typed in another letter case makes no new series."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reporter import limits
from reporter.errors import InputError
from reporter.reading.classes import merged_spellings
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells, Column
from reporter.summaries.batch import Array


class SeriesIds(Struct, frozen=True):
    names: list[str]
    respellings: dict[str, str]  # from a stray spelling to the usual one

    def coded(self, column: Column) -> tuple[Column, Array]:
        """The ids as they are usually spelled, and each row's place among them."""
        texts, rows = cells.coded(column, cells.ids)
        if self.respellings:
            texts = pa.array([self.respellings.get(text, text) for text in texts.to_pylist()], texts.type)
        return texts, rows

    def codes(self, column: Column, unknown: int) -> Array:
        texts, rows = self.coded(column)
        return pc.index_in(texts, pa.array(self.names, texts.type)).fill_null(unknown).to_numpy()[rows]


def series_ids(table: Table, column: str, times: Sequence[str]) -> SeriesIds:
    """`times` are the columns that tell one series' rows apart."""
    known = table.total([column], partial(_distinct, column))
    if len(known) > limits.SERIES:
        raise InputError(f"{table.name} has {len(known):,} series, and the limit is {limits.SERIES:,}. Check --series.")
    respellings = _respellings(table, [column, *times], list(known))
    return SeriesIds(sorted(known - respellings.keys()), respellings)


def _distinct(column: str, rows: Cells) -> frozenset[str]:
    return frozenset(cells.ids(pc.unique(rows[column])).to_pylist())


def _respellings(table: Table, columns: list[str], ids: list[str]) -> dict[str, str]:
    """There are none where two spellings have a row at the same time, since the table then tells them apart."""
    lower = pc.utf8_lower(pc.utf8_normalize(pa.array(ids, pa.string()), "NFKC"))
    keys = dict(zip(ids, pc.utf8_rtrim(lower, ".").to_pylist(), strict=True))
    spellings = Counter(keys.values())
    if not (alike := [text for text in ids if spellings[keys[text]] > 1]):
        return {}
    records = table.total(columns, partial(_records, columns, alike))
    if len({(keys[text], *times) for text, *times in records}) < len(records):
        return {}
    usual = merged_spellings({text: text for text in alike}, Counter(text for text, *_ in records), keys.__getitem__)
    return {text: name for text, name in usual.items() if text != name}


def _records(columns: list[str], wanted: list[str], rows: Cells) -> frozenset[tuple[str, ...]]:
    ids = cells.ids(rows[columns[0]])
    is_wanted = pc.is_in(ids, pa.array(wanted, ids.type))
    return frozenset(zip(*(cells.ids(rows[name].filter(is_wanted)).to_pylist() for name in columns), strict=True))
