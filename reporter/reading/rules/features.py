"""The columns that --explore names, each cut into a few bins with the conditions that can be put on them."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations, pairwise

import numpy as np
from msgspec.structs import replace

from reporter import formatting, limits
from reporter.errors import InputError
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import is_missing, merged_spellings, spelling
from reporter.reading.plan import OF_A_MODEL, Assignment, Basis, Binning, Plan, Role
from reporter.reading.rules.levels import level_key
from reporter.reading.rules.options import matching, named_by
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells
from reporter.reading.table.times import NUMBER, TimeFormat, time_format_of
from reporter.summaries.batch import Array, Condition, Feature
from reporter.summaries.histogram import ScoreHistogram
from reporter.wording import Phrase, phrase

MOST_CATEGORIES, FEWEST_OF_A_CATEGORY = 24, 50
QUANTILES = np.array([0.03, *np.arange(1, 10) / 10, 0.97])
LONGEST_CATEGORY = 80  # characters; more is free text
NO_FEATURES = (Role.ACTUAL, *OF_A_MODEL, Role.ID, Role.MODEL_NAME, Role.COUNT, Role.FOLD, Role.RUN, Role.SAMPLE)
DAY = 86_400


def reserve(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Early, so that no feature is taken for a model."""
    for part in names.parts_of(options.explore, [column for source in sources for column in source.table.columns]):
        if not any(matching(source.table, part, source.table.columns) for source in sources):
            raise sources[0].table.lacks(part, "--explore")
    return plan.assign(
        Assignment(number, column, Role.FEATURE, named_by("--explore"), Basis.OPTION)
        for number, source in enumerate(sources)
        for column in names.sure_features(plan.free(number, source.table), options.explore)
        if column != source.table.find(options.actual or "")
    )


def features(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Each from the first table that has it."""
    is_ignored = [each for each in plan.having(Role.UNUSED) if each.basis == Basis.OPTION]
    taken = {(each.source, each.column) for each in (*plan.having(*NO_FEATURES), *is_ignored)}
    wanted: dict[str, Assignment] = {}
    for number, source in enumerate(sources):
        for part in names.parts_of(options.explore, source.table.columns):
            for column in matching(source.table, part, source.table.columns):
                if (number, column) not in taken:
                    own = Assignment(number, column, Role.FEATURE, named_by("--explore"), Basis.OPTION)
                    wanted.setdefault(names.squashed(column), own)
    if len(wanted) > limits.FEATURES:
        raise InputError(f"--explore names {len(wanted):,} columns, and the limit is {limits.FEATURES}. Name fewer.")
    for number, source in enumerate(sources):  # in one pass
        source.table.profiles([each.column for each in wanted.values() if each.source == number])
    found = {each.column: _binning(sources[each.source].table, each, options) for each in wanted.values()}
    binnings = tuple(filter(None, found.values()))
    skipped = tuple(name for name in found if not found[name])
    plan = plan.assign(each.of for each in binnings if each.of not in plan.assignments)
    return replace(plan, binnings=binnings, skipped_features=skipped)


def _binning(table: Table, own: Assignment, options: Options) -> Binning | None:
    """None for an id, free text, or what follows from the true values."""
    profile = table.profile(own.column)
    if names.is_id(own.column) or names.is_index(own.column) or profile.is_nested or profile.is_empty:
        return None
    if names.is_derived(own.column) and own.column not in ",".join(options.explore).split(","):
        return None
    if profile.numbers and not profile.others:
        values = _spread(table, own.column, TimeFormat(NUMBER, table.origin.decimal))
        if profile.counts is not None and len(profile.counts) <= len(QUANTILES):
            return _few_numbers(own, values.score[::-1].tolist())
        return _ordered(own, _edges(values, 1 if profile.is_whole else 0), None)
    if profile.counts is None or len(profile.counts) > MOST_CATEGORIES:
        try:
            written = time_format_of(table, own.column, options.time_format)
        except InputError:
            written = None
        if written:
            return _ordered(own, _edges(_spread(table, own.column, written), DAY), written)
    return _categories(own, profile.counts) if profile.counts else None


def _missing(column: str, bins: int) -> Condition:
    return Condition(range(bins - 1, bins), phrase("{column} is missing", column=column))


def _is(column: str, level: str, at: int) -> Condition:
    return Condition(range(at, at + 1), phrase("{column} is {level}", column=column, level=level))


def _categories(own: Assignment, counts: Mapping[str, int]) -> Binning | None:
    named = merged_spellings({text: "" if is_missing(text) else spelling(text) for text in counts}, counts, level_key)
    # "None" and "NA" may be answers, so they keep their names.
    named |= {text: text.strip() for text, name in named.items() if not name and text.strip().isalpha()}
    sizes: Counter[str] = Counter()
    for text, name in named.items():
        sizes[name] += counts[text] if name and len(name) <= LONGEST_CATEGORY else 0
    common = sorted(name for name, size in sizes.most_common(MOST_CATEGORIES) if size >= FEWEST_OF_A_CATEGORY)
    if not common:
        return None
    bins = len(common) + 2
    places = {name: at for at, name in enumerate(common)} | {"": bins - 1}
    conditions = [*(_is(own.column, name, at) for at, name in enumerate(common)), _missing(own.column, bins)]
    codes = {text: places.get(name, bins - 2) for text, name in named.items()}
    return Binning(Feature(own.column, bins, tuple(conditions)), own, codes)


def _spread(table: Table, column: str, written: TimeFormat) -> ScoreHistogram:
    return ScoreHistogram.merged([table.total([column], partial(_thinned, column, written))], 4096)


def _thinned(column: str, written: TimeFormat, cells: Cells) -> ScoreHistogram:
    """A batch's percentiles with their weights, or its values if they are few."""
    values = written.read(cells[column])
    values = values[np.isfinite(values)]
    some = np.sort(values[:: len(values) // 5000 + 1])
    few = np.unique(some if len(np.unique(some)) > 200 else values)
    if len(few) <= 200:
        return ScoreHistogram(few, few, [np.bincount(np.searchsorted(few, values), minlength=len(few)).astype(float)])
    marks = some[((np.arange(200) + 0.5) / 200 * len(some)).astype(int)]
    return ScoreHistogram(marks, marks, [np.full(200, len(values) / 200)])


def _edges(values: ScoreHistogram, least_step: float) -> list[float]:
    """Round numbers near the quantiles. Each is the first value of a bin."""
    rising: Array = values.score[::-1]
    shares = np.cumsum(values.weights[0][::-1]) / values.weights[0].sum()
    places = np.unique(np.minimum(np.abs(shares - QUANTILES[:, None]).argmin(axis=1) + 1, len(rising) - 1))
    marks, edges = rising[places].tolist(), set()
    for below, mark in pairwise([float(rising[0]), *marks]):
        if mark > below:
            step = (
                least_step if least_step == DAY else max(10.0 ** math.floor(math.log10((mark - below) / 2)), least_step)
            )
            edges.add(float(f"{round(mark / step) * step:.12g}"))
    return sorted(edge for edge in edges if rising[0] < edge <= rising[-1])


def _ordered(own: Assignment, edges: list[float], written: TimeFormat | None) -> Binning:
    column, bins = own.column, len(edges) + 2
    shown: Callable[[float], str] = formatting.plain
    under = phrase("{column} is under {limit}")
    at_least = phrase("{column} is {limit} or more")
    between = phrase("{column} is from {start} to under {limit}")
    if written:
        shown = _day
        under = phrase("{column} is before {limit}")
        at_least = phrase("{column} is {limit} or later")
        between = phrase("{column} is from {start} to before {limit}")

    def said(words: Phrase, **limits: float) -> Phrase:
        return Phrase(words.template, {"column": column, **{name: shown(value) for name, value in limits.items()}})

    conditions = [_missing(column, bins)]
    for at, edge in enumerate(edges, 1):
        conditions += [
            Condition(range(at), said(under, limit=edge)),
            Condition(range(at, bins - 1), said(at_least, limit=edge)),
        ]
    for (first, start), (last, limit) in combinations(enumerate(edges, 1), 2):
        conditions.append(Condition(range(first, last), said(between, start=start, limit=limit), is_double=True))
    return Binning(Feature(column, bins, tuple(conditions)), own, None, tuple(edges), written)


def _day(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s").astype("datetime64[D]"))


def _few_numbers(own: Assignment, values: list[float]) -> Binning:
    """They may be codes, so each is also a category."""
    binning = _ordered(own, values[1:], None)
    each_alone = [_is(own.column, formatting.plain(value), at) for at, value in enumerate(values)]
    runs = [each for each in binning.feature.conditions[1:] if len(each.bins) > 1]
    conditions = (*each_alone, *runs, _missing(own.column, binning.feature.bins))
    return replace(binning, feature=replace(binning.feature, conditions=conditions))
