"""The conditions of --where, as functions from cells to the rows that they keep."""

import operator
import re
from collections.abc import Callable, Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reporter.errors import InputError, listed, quoted
from reporter.reading.classes import loose
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells
from reporter.reading.table.times import ISO, NUMBER, TimeFormat, any_time_format, time_format_of
from reporter.summaries.batch import Array

_SIGNS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
DAY = 86_400


class Among(Struct, frozen=True):
    column: str
    texts: Collection[str]
    is_kept: bool = True

    def __call__(self, columns: Cells) -> Array:
        found = pc.is_in(
            cells.texts(columns[self.column]).cast(pa.large_string()), pa.array(self.texts, pa.large_string())
        )
        return found.to_numpy(zero_copy_only=False) == self.is_kept


class Beyond(Struct, frozen=True):
    column: str
    format: TimeFormat
    compare: Callable[[Array, float], Array]
    limit: float
    is_whole_day: bool  # <=2025-03-31 takes in that evening

    def __call__(self, columns: Cells) -> Array:
        values = self.format.read(columns[self.column])
        return self.compare(np.floor(values / DAY) * DAY if self.is_whole_day else values, self.limit)


Condition = Among | Beyond


def split_condition(text: str, tables: Sequence[Table]) -> tuple[str, str, str]:
    """The column, the sign and the value. Names and values may hold signs too, as `<=50K` does."""
    splits = [
        (text[: at.start()].strip(), at[0].replace("<>", "!="), text[at.end() :].strip())
        for at in re.finditer("<>|[!<>=]?=|[<>]", text)
    ]
    if not splits:
        raise InputError(f'--where {quoted(text)} is no condition. Write it as "COLUMN=A,B" or "COLUMN>=X".')
    if found := [split for split in splits if any(table.find(split[0]) for table in tables)]:
        return found[0]
    raise tables[0].lacks(splits[0][0], "--where")


def condition_of(table: Table, column: str, sign: str, value: str, time_format: str | None) -> Condition:
    if sign in _SIGNS:
        return _beyond(table, column, _SIGNS[sign], value, time_format)
    counts = table.profile(column).counts
    wanted = [value] if value in (counts or ()) else [each.strip() for each in value.split(",")]
    texts = {each: [text for text in counts or [each] if text == each] for each in wanted}
    texts = {each: own or [text for text in counts or () if loose(text) == loose(each)] for each, own in texts.items()}
    if counts is None or not any(texts.values()):  # the cells may spell the number or the date in another way
        written = any_time_format(table, column)
        if written and len(wanted) == 1 and not np.isnan(_limit(value, written)):
            return _beyond(table, column, operator.ne if sign == "!=" else operator.eq, value, time_format)
    if sign != "!=" and (absent := [each for each, own in texts.items() if not own]):
        raise InputError(
            f"--where: no row of {table.name} has {quoted(absent[0])} in column {quoted(column)}, which holds "
            f"{listed(sorted(counts or ()))}."
        )
    return Among(column, [text for own in texts.values() for text in own], sign != "!=")


def _limit(value: str, written: TimeFormat) -> float:
    formats = [TimeFormat(NUMBER, "point"), written] if written.form == NUMBER else [TimeFormat(ISO, None), written]
    limits = np.concatenate([each.read(pa.array([value])) for each in formats])
    return float(next(iter(limits[~np.isnan(limits)]), np.nan))


def _beyond(table: Table, column: str, compare: Callable, value: str, time_format: str | None) -> Beyond:
    is_number = table.profile(column).is_numeric and not table.profile(column).others
    written = time_format_of(table, column, None if is_number else time_format)
    if np.isnan(limit := _limit(value, written)):
        kind = "a number" if written.form == NUMBER else "a date such as 2024-01-31"
        raise InputError(f"--where compares column {quoted(column)} with {quoted(value)}, which is not {kind}.")
    return Beyond(column, written, compare, limit, written.form != NUMBER and ":" not in value)
