"""The scale of MASE: the naive forecast's error in each series' history (Hyndman and Koehler 2006)."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.comparison import ColumnRole, Input, Notice
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.execute.series import SeriesIds, series_ids
from reporter.reading.plan import Plan, Role, Time
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.cells import Cells
from reporter.reading.table.local import LocalTable
from reporter.reading.table.times import time_format_of
from reporter.summaries.batch import Array
from reporter.wording import phrase, rows_phrase


def naive_errors_of(
    table: LocalTable, plan: Plan, sources: list[Source], known: SeriesIds, options: Options
) -> tuple[Array, Input, list[Notice]]:
    """Each series' mean absolute change over --season steps, before its first forecast."""
    series, time, actual = _columns(table, plan)
    rows = table.load([each for each in (series, time, actual) if each])
    codes = np.zeros(table.rows, np.intp)
    if series:
        own_spellings = series_ids(table, series, [time]).respellings
        codes = replace(known, respellings=own_spellings).codes(rows[series], unknown=-1)
    times = time_format_of(table, time, options.time_format).read(rows[time])
    values = cells.numbers(rows[actual], table.origin.decimal)
    if len(values.unreadable):
        line = table.lines(values.unreadable[:1])[0]
        raise InputError(f"{table.name}, line {line}: {quoted(actual)} is not a number.")
    is_known = (codes >= 0) & np.isfinite(times)
    is_late = is_known & (times >= _first_forecasts(plan, sources, known)[codes])
    used = np.flatnonzero(is_known & ~is_late)
    order = used[np.lexsort((times[used], codes[used]))]
    codes, times, y = codes[order], times[order], values.values[order]
    if ((np.diff(codes) == 0) & (np.diff(times) == 0)).any():
        raise InputError(f"{table.name} has a time twice in one series. Give each once, or check --series.")

    # Two rows that lie a season apart are a pair only where no gap and no change of series comes between them.
    lag = options.season
    is_gap = _follows_a_gap(codes, times, len(known.names))
    stretch = np.cumsum(is_gap) + codes
    changes = np.abs(y[lag:] - y[:-lag])
    is_pair = (stretch[lag:] == stretch[:-lag]) & np.isfinite(changes)
    pair_series = codes[lag:][is_pair]
    total = np.bincount(pair_series, changes[is_pair], len(known.names))
    pairs = np.bincount(pair_series, minlength=len(known.names))
    if not total.any():
        raise InputError(
            f"{table.name} has no changing history of any series before its forecasts. Check its ids and --season."
        )

    roles = {series: phrase("series"), time: phrase("time"), actual: phrase("earlier true value")}
    late = phrase("{rows} of the times that are forecast, or later", rows=rows_phrase(int(is_late.sum())))
    unknown = phrase("{rows} of other series, or with no time", rows=rows_phrase(int((~is_known).sum())))
    account = Input(
        name=table.name,
        given_as=None,
        part=None,
        is_truth=False,
        sha256=table.origin.sha256(),
        form=table.origin.form,
        rows_read=table.rows,
        rows_used=len(used),
        left_out=[words for words, rows in ((late, is_late), (unknown, ~is_known)) if rows.any()],
        roles=[ColumnRole(column, role) for column, role in roles.items() if column],
        ignored=[],
        is_history=True,
    )
    notices = _notices(lacking=int((total == 0).sum()), with_gaps=len(np.unique(codes[is_gap])))
    return total / np.where(pairs > 0, pairs, np.nan), account, notices


def _columns(table: LocalTable, plan: Plan) -> tuple[str | None, str, str]:
    series = next((table.find(each.column) or "" for each in plan.having(Role.SERIES)), None)
    actual = table.find(plan.actual.column) or next(filter(names.is_actual, table.columns), None)
    time = (plan.time and table.find(plan.time.of.column)) or next(iter(names.time_columns(table.columns)), None)
    if series == "" or not actual or not time:
        wanted = ", ".join(
            each.column for each in (*plan.having(Role.SERIES)[:1], *plan.having(Role.TIME)[:1], plan.actual)
        )
        raise InputError(f"{table.name} needs a time, and columns named as the forecasts' are: {wanted}.")
    return series, time, actual


def _first_forecasts(plan: Plan, sources: list[Source], known: SeriesIds) -> Array:
    """The time of each series' first forecast. Fitted values among the rows leave it unknown."""
    firsts = np.full(len(known.names), np.inf)
    if plan.time and not plan.samples:
        table = sources[plan.time.of.source].table
        series = next((table.find(each.column) for each in plan.having(Role.SERIES)), None)
        columns = [each for each in (plan.time.of.column, series) if each]
        firsts = table.total(columns, partial(_earliest, plan.time, series, known)).times
    return firsts


def _earliest(time: Time, series: str | None, known: SeriesIds, rows: Cells) -> "_Earliest":
    times = time.format.read(rows[time.of.column])
    firsts = np.full(len(known.names), np.inf)
    if series:
        np.fmin.at(firsts, known.codes(rows[series], unknown=-1), times)
    else:
        firsts[:] = np.fmin.reduce(times, initial=np.inf)
    return _Earliest(firsts)


class _Earliest(Struct, frozen=True):
    times: Array  # by series

    @classmethod
    def merged(cls, parts: Sequence["_Earliest"]) -> "_Earliest":
        return cls(np.min([part.times for part in parts], axis=0))


def _follows_a_gap(codes: Array, times: Array, series: int) -> Array:
    """Steps are counted among the times that any series has, so weekends and short months are no gaps."""
    steps = np.diff(np.unique(times, return_inverse=True)[1], prepend=0)
    is_next = np.diff(codes, prepend=-1) == 0
    usual = np.full(series, len(times))
    np.minimum.at(usual, codes[is_next], steps[is_next])
    return is_next & (steps > 1.5 * usual[codes])


def _notices(lacking: int, with_gaps: int) -> list[Notice]:
    left_out = phrase("MASE leaves out {number} series whose history is missing, short or flat.", number=f"{lacking:,}")
    gaps = phrase(
        "The history of {number} series has gaps, which MASE passes over. If a missing time stands for 0, add its row.",
        number=f"{with_gaps:,}",
    )
    return [Notice.of("no_history", words) for count, words in ((lacking, left_out), (with_gaps, gaps)) if count]
