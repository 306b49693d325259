"""From a plan with no open question to the rows that the summaries use."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import pyarrow as pa

from reporter import limits
from reporter.comparison import Input, Notice, Rule
from reporter.errors import InputError
from reporter.options import Options
from reporter.reading.execute.account import account_of, check_attrition
from reporter.reading.execute.decode import Decoder, SourceFacts
from reporter.reading.plan import Basis, Plan, Role
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.summaries.batch import ENOUGH_CLUSTERS, Cluster, Setup, Split
from reporter.summaries.rows import Rows


@dataclass(frozen=True)
class Predictions:
    setup: Setup
    rows: Rows
    actual: str
    rules: list[Rule]
    notices: list[Notice]
    inputs: Callable[[], list[Input]]  # waits for the files' hashes, which are computed meanwhile
    ids: dict[str, cells.Column] | None


def execute(plan: Plan, sources: list[Source], options: Options) -> Predictions:
    plan.check_answered()
    cluster_ids = [_ids(sources[each.source].table, each.column) for each in plan.distinct(Role.CLUSTER)]
    setup, tables = _setup(plan, cluster_ids, options), [source.table for source in sources]
    facts = [
        SourceFacts(origin.name, origin.unit, origin.first_line, origin.decimal, source.conditions)
        for source in sources
        for origin in [source.table.origin]
    ]
    decoder = Decoder(plan, facts, cluster_ids)
    joined = tables[0].join(tables, [decoder.columns_of(number) for number in range(len(tables))], plan.keys)
    rows, attrition = joined.decode(decoder)

    remarks = {repr(words): Notice.of("file", words) for table in tables for words in table.origin.remarks}
    notices = [*remarks.values(), *plan.notices, *check_attrition(attrition, plan, sources, options)]
    rules = [
        Rule(each.model.name, each.model.score_kind, each.rule, *(each.threshold or ()))
        for each in plan.readings
        if each.rule
    ]

    def inputs() -> list[Input]:
        return [account_of(plan, n, source, attrition.by_source[n]) for n, source in enumerate(sources)]

    return Predictions(setup, rows, plan.actual.column, rules, notices, inputs, attrition.ids)


def _setup(plan: Plan, cluster_ids: list[list[str] | None], options: Options) -> Setup:
    classes, levels, models = len(plan.classes), sum(len(each.split.levels) for each in plan.levels), len(plan.readings)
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
        splits=(*(each.split for each in plan.levels), *[Split("", fits)] * bool(plan.fit_levels)),
        resamples=plan.resamples,
        features=tuple(each.feature for each in plan.binnings),
        skipped_features=plan.skipped_features,
    )


def _ids(table: Table, column: str) -> list[str] | None:
    counts = table.profile(column).counts
    return None if counts is None else sorted(set(cells.ids(pa.array(list(counts), pa.string())).to_pylist()))
