"""The series, origins and history of forecasts, as the summaries need them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reporter import limits
from reporter.comparison import ColumnRole, Input, Notice
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.plan import Plan, Role
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells
from reporter.reading.table.local import LocalTable
from reporter.reading.table.times import NUMBER, time_format_of
from reporter.summaries.batch import Array, Forecasts
from reporter.summaries.merging import Extent
from reporter.wording import phrase

FEWEST_PERIODS = 3


@dataclass(frozen=True)
class Timeline:
    """What the decoder needs to place a row."""

    forecasts: Forecasts
    period_of_origin: Array | None  # where periods of origins stand in for time in the tests
    history: Input | None
    notices: list[Notice]


def timeline(plan: Plan, sources: list[Source], options: Options, history: Table | None) -> Timeline | None:
    series = next(iter(plan.having(Role.SERIES)), None)
    if not (series or plan.origin or history):
        return None
    known = _names(sources[series.source].table, series.column) if series else [plan.actual.column]
    periods, apart = _periods(plan, sources) if plan.origin else (np.zeros(0, int), 0)
    naive_errors, account, notices = None, None, []
    if history:
        assert isinstance(history, LocalTable)
        naive_errors, account = _naive_errors(history, plan, known, options)
        if lacking := int(np.count_nonzero(~(naive_errors > 0))):
            words = phrase(
                "MASE leaves out {number} series whose history is missing, short or flat.", number=f"{lacking:,}"
            )
            notices.append(Notice.of("no_history", words))
    forecasts = Forecasts(
        series_column=series.column if series else None,
        names=known,
        naive_errors=naive_errors,
        origin_column=plan.origin.of.column if plan.origin else None,
        origins=len(periods),
        periods=apart,
        times=plan.time.steps if plan.time else np.zeros(0),
        are_dates=bool(plan.time and plan.time.format.form != NUMBER),
    )
    stands_in = len(periods) > 1 and not (options.horizon or options.independent)
    return Timeline(forecasts, periods if stands_in else None, account, notices)


def _distinct(column: str, rows: Cells) -> frozenset[str]:
    return frozenset(cells.ids(pc.unique(rows[column])).to_pylist())


def _names(table: Table, column: str) -> list[str]:
    known = table.total([column], partial(_distinct, column))
    if len(known) > limits.SERIES:
        raise InputError(f"{table.name} has {len(known):,} series, and the limit is {limits.SERIES:,}. Check --series.")
    return sorted(known)


def _leads(plan: Plan, time: str, rows: Cells) -> Extent:
    assert plan.time and plan.origin
    return Extent.of(plan.time.format.read(rows[time]) - plan.origin.format.read(rows[plan.origin.of.column]))


def _periods(plan: Plan, sources: list[Source]) -> tuple[Array, int]:
    """Each origin's period, and how many there are. A period lasts as long as the horizon.

    Where that leaves too few to test on, each origin stays its own, and the verdict says that they overlap.
    """
    assert plan.origin
    origins, table = plan.origin.steps, sources[plan.origin.of.source].table
    time = plan.time and table.find(plan.time.of.column)
    leads = table.total([time, plan.origin.of.column], partial(_leads, plan, time)) if time else Extent()
    periods, start = [0], origins[0]
    for origin in origins[1:].tolist():
        # The horizons of two origins share no time where they lie further apart than the first and the last lead.
        is_new = origin - start > leads.high - leads.low
        periods.append(periods[-1] + is_new)
        start = origin if is_new else start
    return np.array(periods if periods[-1] + 1 >= FEWEST_PERIODS else range(len(origins))), periods[-1] + 1


def _naive_errors(table: LocalTable, plan: Plan, known: list[str], options: Options) -> tuple[Array, Input]:
    """Each series' mean absolute change over --season steps."""
    series = next((table.find(each.column) or "" for each in plan.having(Role.SERIES)), None)
    actual = table.find(plan.actual.column) or next(filter(names.is_actual, table.columns), None)
    time = (plan.time and table.find(plan.time.of.column)) or next(iter(names.time_columns(table.columns)), None)
    if series == "" or not actual or not time:
        wanted = [each.column for each in plan.having(Role.SERIES)[:1] + plan.having(Role.TIME)[:1]] + [
            plan.actual.column
        ]
        raise InputError(f"{table.name} needs a time, and columns named as the forecasts' are: {', '.join(wanted)}.")
    rows, codes = table.load([each for each in (series, time, actual) if each]), np.zeros(table.rows, np.intp)
    if series:
        texts, places = cells.coded(rows[series], cells.ids)
        codes = pc.index_in(texts, pa.array(known, texts.type)).fill_null(-1).to_numpy()[places]
    times, values = (
        time_format_of(table, time, options.time_format).read(rows[time]),
        cells.numbers(rows[actual], table.origin.decimal),
    )
    if len(values.unreadable):
        raise InputError(
            f"{table.name}, line {table.lines(values.unreadable[:1])[0]}: {quoted(actual)} is not a number."
        )
    used = np.flatnonzero((codes >= 0) & np.isfinite(times))
    order = used[np.lexsort((times[used], codes[used]))]
    codes, times, y, lag = codes[order], times[order], values.values[order], options.season
    if ((np.diff(codes) == 0) & (np.diff(times) == 0)).any():
        raise InputError(f"{table.name} has a time twice in one series. Give each once, or check --series.")
    changes = np.abs(y[lag:] - y[: max(len(y) - lag, 0)])
    is_pair = (codes[lag:] == codes[: max(len(y) - lag, 0)]) & np.isfinite(changes)
    total, pairs = (np.bincount(codes[lag:][is_pair], each, len(known)) for each in (changes[is_pair], None))
    if not total.any():
        raise InputError(f"{table.name} has no changing history of any of the series. Check its ids and --season.")
    roles = {series: phrase("series"), time: phrase("time"), actual: phrase("earlier true value")}
    account = Input(
        name=table.name,
        given_as=None,
        part=None,
        is_truth=False,
        sha256=table.origin.sha256(),
        form=table.origin.form,
        rows_read=table.rows,
        rows_used=len(used),
        left_out=[],
        roles=[ColumnRole(column, role) for column, role in roles.items() if column],
        ignored=[],
        is_history=True,
    )
    return total / np.where(pairs > 0, pairs, np.nan), account
