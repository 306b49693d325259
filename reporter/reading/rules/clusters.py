"""Which ids repeat, and so mark rows that are not independent."""

from msgspec.structs import replace

from reporter.options import Options
from reporter.reading import names
from reporter.reading.plan import Assignment, Plan, Role
from reporter.reading.rules.rows import free_columns
from reporter.reading.rules.samples import judged_rows
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.conditions import Among
from reporter.summaries.batch import ENOUGH_CLUSTERS
from reporter.wording import phrase

Place = tuple[int, str]  # a source and one of its columns


def clusters(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """The coarsest id with enough values is the safest. A second one counts if it cuts across the first."""
    if options.cluster or options.independent:
        return plan
    if series := plan.having(Role.SERIES)[:1]:
        return plan.assign([replace(series[0], role=Role.CLUSTER, why=phrase("the errors of one series are alike"))])
    # Two values are a feature, such as a sex.
    counts = {place: count for place, count in repeating_ids(plan, sources, options).items() if count > 2}
    enough = sorted((place for place in counts if counts[place] >= ENOUGH_CLUSTERS), key=counts.__getitem__)
    few = sorted(counts.keys() - enough, key=lambda place: (-counts[place], place))
    crossed = [place for place in enough[1:] if not _lies_within(sources, place, enough[0])]
    chosen = [*enough[:1], *crossed, *few][:2]
    return plan.assign(Assignment(*place, Role.CLUSTER, phrase("it is an id that repeats")) for place in chosen)


def repeating_ids(plan: Plan, sources: list[Source], options: Options) -> dict[Place, int]:
    """Each from the first table that has it, with the number of its values. A whole key does not repeat."""
    is_whole_key = bool(plan.keys) and len(plan.keys[0].columns) == 1
    keys = [] if is_whole_key else [(each.source, each.column) for each in plan.having(Role.ID)]
    seen = {names.squashed(each.column) for each in plan.having(Role.FOLD, Role.RUN, Role.SAMPLE)}
    counts = {}
    for number, column in [*keys, *free_columns(plan, sources)]:
        is_id = names.is_id(column) or ((number, column) in keys and bool(options.id))
        if not (is_id or names.is_index(column)) or names.squashed(column) in seen:
            continue
        seen.add(names.squashed(column))
        table = judged_rows(plan, sources, number)
        rows, distinct = table.distinct(column)
        is_fold = distinct < rows and all(map(names.is_fold, table.sample(column).texts[:20]))
        if (
            distinct > 1
            and (distinct < rows or (is_id and options.count))
            and not is_fold
            and (is_id or _labels_records(plan, table, number, column))
        ):
            counts[number, column] = distinct
    return counts


def _labels_records(plan: Plan, table: Table, number: int, column: str) -> bool:
    """An index that only starts again in each fold has other true values each time."""
    return any(_fixes(table, column, actual.column) for actual in plan.having(Role.ACTUAL, source=number))


def _lies_within(sources: list[Source], fine: Place, coarse: Place) -> bool:
    table = sources[fine[0]].table
    return (other := table.find(coarse[1])) is not None and _fixes(table, fine[1], other)


def _fixes(table: Table, column: str, other: str) -> bool:
    """Whether rows that agree in one column agree in the other, by all rows of some of its values."""
    wanted = sorted(set(table.sample(column).texts) - {""})
    block = table.where([column], Among(column, wanted[:: len(wanted) // 50 + 1]))
    own = block.sample(column).texts
    return len(set(zip(own, block.sample(other).texts, strict=True))) == len(set(own))
