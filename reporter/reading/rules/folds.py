"""The folds of a cross-validation, and the repeats or seeds of a fit."""

import math
import re

from msgspec.structs import replace

from reporter import limits
from reporter.options import Options
from reporter.reading import names
from reporter.reading.plan import Assignment, Basis, Levels, Plan, Role
from reporter.reading.rules.clusters import repeating_ids
from reporter.reading.rules.levels import levels_of
from reporter.reading.rules.samples import judged_rows
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.conditions import Among
from reporter.summaries.batch import CrossValidation
from reporter.wording import phrase

MOST_FITS, FEWEST_ROWS_OF_A_FIT = 1_000, 5
LEFT_OUT_BY_BOOTSTRAP = 1 / math.e


def folds_and_runs(plan: Plan, sources: list[Source], options: Options) -> Plan:
    for role in () if options.independent else (Role.FOLD, Role.RUN):
        plan = plan if plan.having(role) else plan.assign(_guess(plan, sources, role))
    named = [own for role in (Role.RUN, Role.FOLD) for own in plan.distinct(role)]
    parts = [own for own in named if judged_rows(plan, sources, own.source).distinct(own.column)[1] > 1]
    if not parts:
        return plan
    run, fold = (next((own for own in parts if own.role == role), None) for role in (Role.RUN, Role.FOLD))
    table = judged_rows(plan, sources, parts[-1].source)
    runs = judged_rows(plan, sources, run.source).distinct(run.column)[1] if run else 1
    first_run = _first_level(table, run)
    fits = runs * (first_run.distinct(fold.column)[1] if fold else 1)
    repeats = _repeats_by_id(plan, sources, options, table, _first_level(first_run, fold))
    cases = [sources[own.source].table.profile(own.column).total for own in plan.having(Role.COUNT)] or [table.rows]
    levels = _levels(plan, sources, parts, options) if cases[0] >= FEWEST_ROWS_OF_A_FIT * fits else ()
    resamples = CrossValidation(
        fold=fold.column if fold else None,
        run=run.column if run else None,
        fits=fits,
        folds=len(levels[-1].split.levels) if fold and levels else 1,
        repeats=repeats or runs * (_repeats_by_name(table, fold.column, fits // runs) if fold else 1),
        is_guessed=all(own.basis < Basis.OPTION for own in parts),
        has_split=bool(levels),
    )
    return replace(plan, resamples=resamples, fit_levels=levels)


def _levels(plan: Plan, sources: list[Source], parts: list[Assignment], options: Options) -> tuple[Levels, ...]:
    """None where the fits are too many to have figures each."""
    counts = [sources[own.source].kept.profile(own.column).counts or {} for own in parts]
    most = min(MOST_FITS, limits.SEGMENT_CELLS / max(len(plan.classes), 1) / len(plan.readings))
    if not 0 < math.prod(map(len, counts)) <= most:
        return ()
    return tuple(levels_of(sources[a.source].table, a, each, options) for a, each in zip(parts, counts, strict=True))


def _guess(plan: Plan, sources: list[Source], role: Role) -> list[Assignment]:
    """By name, or by values such as `Fold01`. A `run` or `trial` may be a feature, unless all are of one size."""
    taken = {names.squashed(each.column) for each in plan.having(Role.FOLD, Role.RUN, Role.SAMPLE)}
    for number, source in enumerate(sources):
        shared = [each.column for each in plan.having(Role.ID, Role.SEGMENT, source=number)]
        for column in (c for c in [*shared, *plan.free(number, source.table)] if names.squashed(c) not in taken):
            if _suggests(source.table, column) != role:
                continue
            counts = judged_rows(plan, sources, number).profile(column).counts
            is_even = counts is not None and len(set(counts.values())) == 1
            if (counts is None or len(counts) > 1) and (
                role == Role.FOLD or is_even or re.search("(?i)seed|repe|random", column)
            ):
                return [Assignment(number, column, role, phrase("its name or its values say so"))]
    return []


def _suggests(table: Table, column: str) -> Role | None:
    first = table.head()[column][:20]
    texts = cells.texts(first).to_pylist() if cells.is_text(first) else []
    if texts and all(map(names.is_fold, texts)):
        return Role.RUN if names.folded(texts[0]).startswith("repeat") else Role.FOLD
    if names.names_folds(column) or (names.folded(column) == "split" and table.profile(column).is_numeric):
        return Role.FOLD
    return Role.RUN if names.names_runs(column) else None


def _first_level(table: Table, own: Assignment | None) -> Table:
    if own is None or (column := table.find(own.column)) is None:
        return table
    return table.where([column], Among(column, table.sample(column).texts[:1].tolist()))


def _repeats_by_id(plan: Plan, sources: list[Source], options: Options, table: Table, fit: Table) -> float | None:
    """By the finest id, if it is nearly a record's own. One fit shows how many rows an id has anyway."""
    counts = {table.find(column): count for (_, column), count in repeating_ids(plan, sources, options).items()}
    if (column := max(filter(None, counts), key=counts.__getitem__, default=None)) is None:
        return None
    (rows, ids), (fit_rows, fit_ids) = table.distinct(column), fit.distinct(column)
    return max(rows / ids / (fit_rows / fit_ids), 1.0) if fit_ids > fit_rows / 2 else None


def _repeats_by_name(table: Table, column: str, folds: int) -> float:
    """With no id, only names such as `Fold03.Rep2` and `Bootstrap07` show that records come again."""
    texts = [names.folded(text) for text in table.profile(column).counts or ()]
    if texts and all(text.startswith(("bootstrap", "resample")) for text in texts):
        return max(folds * LEFT_OUT_BY_BOOTSTRAP, 1.0)
    return max(len({found[0] for text in texts if (found := re.search(r"rep\D*\d+", text))}), 1)
