"""From a plan with no open question to the rows that the summaries use."""

from collections.abc import Callable
from itertools import product

import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from reporter import limits
from reporter.comparison import Input, Notice, Rule
from reporter.errors import InputError
from reporter.options import Options
from reporter.reading.execute.account import account_of, check_attrition
from reporter.reading.execute.decode import Decoder, SourceFacts
from reporter.reading.execute.forecasts import Timeline, timeline
from reporter.reading.plan import Basis, Plan, Role
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.summaries.batch import ENOUGH_CLUSTERS, Cluster, Setup, Split
from reporter.summaries.rows import Rows

FEWEST_SERIES = 5


class Predictions(Struct, frozen=True):
    setup: Setup
    rows: Rows
    actual: str
    rules: list[Rule]
    notices: list[Notice]
    inputs: Callable[[], list[Input]]  # waits for the files' hashes, which are computed meanwhile
    ids: dict[str, cells.Column] | None


def execute(plan: Plan, sources: list[Source], options: Options, history: Table | None = None) -> Predictions:
    plan.check_answered()
    placed = timeline(plan, sources, options, history)
    cluster_ids = [_ids(sources[each.source].table, each.column, placed) for each in plan.distinct(Role.CLUSTER)]
    setup = _setup(plan, cluster_ids, options)
    tables = [source.table for source in sources]
    if placed:
        setup = _of_forecasts(setup, placed, options)
    facts = [
        SourceFacts(origin.name, origin.unit, origin.first_line, origin.decimal, source.conditions)
        for source in sources
        for origin in [source.table.origin]
    ]
    decoder = Decoder(plan, facts, cluster_ids, placed)
    joined = tables[0].join(tables, [decoder.columns_of(number) for number in range(len(tables))], plan.keys)
    rows, attrition = joined.decode(decoder)

    remarks = {repr(words): Notice.of("file", words) for table in tables for words in table.origin.remarks}
    notices = [*remarks.values(), *plan.notices, *check_attrition(attrition, plan, sources, options)]
    notices += placed.notices if placed else []
    rules = [
        Rule(each.model.name, each.model.score_kind, each.rule, *(each.threshold or ()))
        for each in plan.readings
        if each.rule
    ]

    def inputs() -> list[Input]:
        accounts = [account_of(plan, n, source, attrition.by_source[n]) for n, source in enumerate(sources)]
        return [*accounts, placed.history] if placed and placed.history else accounts

    return Predictions(setup, rows, plan.actual.column, rules, notices, inputs, attrition.ids)


def _setup(plan: Plan, cluster_ids: list[list[str] | None], options: Options) -> Setup:
    classes = len(plan.classes)
    levels = sum(len(each.split.levels) for each in plan.levels)
    models = len(plan.readings)
    if classes * levels * models > limits.SEGMENT_CELLS:
        raise InputError(
            f"{classes:,} classes, {levels:,} segment levels and {models} model(s) make {classes * levels * models:,} "
            f"sets of figures, and the limit is {limits.SEGMENT_CELLS:,}. Group the levels, or leave out a --segment."
        )

    def column(role: Role) -> str | None:
        return next((each.column for each in plan.having(role)), None)

    fits = [" / ".join(names) for names in product(*(each.split.levels for each in plan.fit_levels))]
    return Setup(
        task=plan.task,
        models=[each.model for each in plan.readings],
        classes=plan.classes.names,
        positive=plan.positive,
        weight=column(Role.WEIGHT),
        clusters=tuple(
            Cluster(each.column, ids is not None and len(ids) < ENOUGH_CLUSTERS, each.basis != Basis.OPTION)
            for each, ids in zip(plan.distinct(Role.CLUSTER), cluster_ids, strict=True)
        ),
        time=column(Role.TIME),
        time_is_guessed=bool(plan.time and plan.time.of.basis != Basis.OPTION),
        steps=len(plan.time.steps) if plan.time else 0,
        horizon=options.horizon,
        splits=(*(each.split for each in plan.levels), *([Split("", fits)] if plan.fit_levels else [])),
        resamples=plan.resamples,
        features=tuple(each.feature for each in plan.binnings),
        skipped_features=plan.skipped_features,
    )


def _of_forecasts(setup: Setup, placed: Timeline, options: Options) -> Setup:
    """Series are sure to be clusters, unless they are too few to test on. Origins are the time that errors share."""
    forecasts = placed.forecasts
    is_sure = len(forecasts.names) >= FEWEST_SERIES
    clusters = [
        replace(c, is_guessed=False) if is_sure and c.column == forecasts.series_column else c for c in setup.clusters
    ]
    setup = replace(setup, forecasts=forecasts, clusters=tuple(clusters))
    if placed.period_of_origin is not None:
        steps = int(placed.period_of_origin[-1]) + 1
        return replace(setup, time=forecasts.origin_column, time_is_guessed=False, steps=steps)
    # From one origin, the few times that follow it are steps ahead, and no sample of anything.
    is_timeless = options.independent or (is_sure and forecasts.origins == 1)
    return replace(setup, time=None) if is_timeless and not options.time else setup


def _ids(table: Table, column: str, placed: Timeline | None) -> list[str] | None:
    if (counts := table.profile(column).counts) is None:
        return None
    if placed and column == placed.forecasts.series_column:
        return placed.series.names
    return sorted(set(cells.ids(pa.array(list(counts), pa.string())).to_pylist()))
