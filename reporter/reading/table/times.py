"""A time column as ordered steps."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reporter.errors import InputError, quoted
from reporter.reading.names import MISSING
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells, Column
from reporter.summaries.batch import Array
from reporter.summaries.histogram import ScoreHistogram

NUMBER, ISO = "number", "iso"
_DAYS = [
    *("%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y", "%d-%m-%y", "%m-%d-%y"),
    *("%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%d%b%Y"),
]
_FORMATS = [
    NUMBER,
    ISO,
    *(day + clock for day in _DAYS for clock in ("", "-%H:%M", "-%H:%M:%S", "-%I:%M-%p", "-%I:%M:%S-%p")),
]
_FORMATS += ["%Y-%m", "%m-%Y", "%b-%Y", "%b-%y", "%Y-%b", "%b", "%H:%M", "%H:%M:%S"]


class TimeFormat(Struct, frozen=True):
    form: str
    decimal: str | None
    is_given: bool = False

    def read(self, column: Column) -> Array:
        """Numbers as they are and dates as seconds; NaN where a cell is missing or does not fit."""
        if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
            return _seconds(column)
        if self.form == NUMBER:
            return cells.numbers(column, self.decimal).values
        texts, rows = cells.coded(column)
        texts = pc.if_else(_is_missing(texts), None, texts)
        if self.form == ISO:
            for zone in (None, "UTC"):
                try:
                    return _seconds(texts.cast(pa.timestamp("ns", zone)))[rows]
                except pa.ArrowInvalid:
                    continue
            return np.full(len(column), np.nan)
        if not self.is_given:
            for quarter in range(4):
                texts = pc.replace_substring_regex(
                    texts, rf"(?i)^(\d{{4}})[- ]?Q{quarter + 1}$", rf"\1-{3 * quarter + 1}"
                )
            texts = pc.utf8_rtrim(pc.replace_substring_regex(texts, r"[-/., 年月日]+", "-"), "-")
        seconds = _seconds(pc.strptime(texts, self.form, "s", error_is_null=True))
        return np.where(seconds < -2e10, np.nan, seconds)[rows]  # %Y takes "24" for the year 24


def _is_missing(texts: Column) -> Column:
    return pc.is_in(pc.utf8_lower(texts), pa.array(sorted(MISSING)))


def _seconds(column: Column) -> Array:
    return cells.numbers(column.cast(pa.timestamp("us"), safe=False).cast(pa.int64()), None).values / 1e6


def _misfits(name: str, clocks: list[TimeFormat], columns: Cells) -> dict[str, frozenset[str]]:
    """For each form that does not fit, a cell that shows it."""
    column, found = columns[name], {}
    if not cells.is_text(column):
        is_date = pa.types.is_timestamp(column.type) or pa.types.is_date(column.type)
        if is_date or cells.is_number(column):
            return {clock.form: frozenset([""]) for clock in clocks if clock.form != (ISO if is_date else NUMBER)}
    texts = cells.coded(column)[0]
    texts = texts.filter(pc.invert(_is_missing(texts)))
    for clock in clocks:
        for part in (texts[:20], texts):
            if (unread := np.isnan(clock.read(part))).any():
                found[clock.form] = frozenset([part[int(np.argmax(unread))].as_py()])
                break
    return found


def time_format_of(table: Table, column: str, time_format: str | None, must_be_sure: bool = True) -> TimeFormat:
    """The one way in which all of the column's cells can be read."""
    decimal = table.origin.decimal
    clocks = (
        [TimeFormat(time_format, decimal, True)] if time_format else [TimeFormat(form, decimal) for form in _FORMATS]
    )
    misfits = _misfits(column, clocks, {column: table.sample_cells(column)})  # leaves few forms to try on all rows
    if left := [clock for clock in clocks if clock.form not in misfits]:
        misfits |= table.total([column], partial(_misfits, column, left))
    fitting = [clock for clock in clocks if clock.form not in misfits]
    place = f"{table.name}: column {quoted(column)}"
    if not fitting:
        example = quoted(min(misfits[clocks[min(2, len(clocks) - 1)].form]))
        raise InputError(
            f"{place} is not all numbers, or all dates written in one way; see {example}. "
            "Write dates as 2024-01-31, or describe them with --time-format, such as %d/%m/%Y."
        )
    if (
        must_be_sure
        and len(fitting) > 1
        and fitting[0].form.startswith("%d-%m")
        and fitting[1].form.startswith("%m-%d")
    ):
        raise InputError(
            f"{place} has dates that could be day first or month first. "
            "Say which with --time-format, such as %d/%m/%Y or %m/%d/%Y."
        )
    return fitting[0]


def _distinct(name: str, clock: TimeFormat, most: int, columns: Cells) -> ScoreHistogram:
    times = clock.read(columns[name])
    times = np.unique(times[np.isfinite(times)])[::-1]
    return ScoreHistogram.merged([ScoreHistogram(times, times, [])], most)


def steps_of(table: Table, column: str, clock: TimeFormat, most: int) -> ScoreHistogram:
    """The distinct times, latest first. Past `most`, neighbouring times share a step."""
    return ScoreHistogram.merged([table.total([column], partial(_distinct, column, clock, most))], most)


def any_time_format(table: Table, column: str) -> TimeFormat | None:
    """Dates that could be day first or month first still group the rows by day, which is enough for a check."""
    try:
        return time_format_of(table, column, None, must_be_sure=False)
    except InputError:
        return None
