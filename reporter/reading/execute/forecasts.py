"""The series and origins of forecasts, as the summaries need them."""

from functools import partial

import numpy as np
from msgspec import Struct

from reporter.comparison import Input, Notice
from reporter.options import Options
from reporter.reading.execute.history import naive_errors_of
from reporter.reading.execute.series import SeriesIds, series_ids
from reporter.reading.plan import Assignment, Plan, Role
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells
from reporter.reading.table.local import LocalTable
from reporter.reading.table.times import NUMBER
from reporter.summaries.batch import Array, Forecasts
from reporter.summaries.merging import Extent

FEWEST_PERIODS = 3


class Timeline(Struct, frozen=True):
    """What the decoder needs to place a row."""

    forecasts: Forecasts
    series: SeriesIds
    period_of_origin: Array | None  # where periods of origins stand in for time in the tests
    history: Input | None
    notices: list[Notice]


def timeline(plan: Plan, sources: list[Source], options: Options, history: Table | None) -> Timeline | None:
    series = next(iter(plan.having(Role.SERIES)), None)
    if not (series or plan.origin or history):
        return None
    known = _series(plan, sources, series)
    periods, apart = _periods(plan, sources) if plan.origin else (np.zeros(0, int), 0)
    naive_errors, account, notices = None, None, list[Notice]()
    if history:
        assert isinstance(history, LocalTable)
        naive_errors, account, notices = naive_errors_of(history, plan, sources, known, options)
    forecasts = Forecasts(
        series_column=series.column if series else None,
        names=known.names,
        naive_errors=naive_errors,
        origin_column=plan.origin.of.column if plan.origin else None,
        origins=len(periods),
        periods=apart,
        times=plan.time.steps if plan.time else np.zeros(0),
        are_dates=bool(plan.time and plan.time.format.form != NUMBER),
    )
    stands_in = len(periods) > 1 and not (options.horizon or options.independent)
    return Timeline(forecasts, known, periods if stands_in else None, account, notices)


def _series(plan: Plan, sources: list[Source], own: Assignment | None) -> SeriesIds:
    if own is None:
        return SeriesIds([plan.actual.column], {})
    table = sources[own.source].table
    times = [table.find(each.of.column) for each in (plan.time, plan.origin) if each]
    return series_ids(table, own.column, [each for each in times if each])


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
