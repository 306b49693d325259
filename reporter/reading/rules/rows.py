"""The columns that say how rows count and depend on each other: weights, time and segments."""

from msgspec.structs import replace

from reporter import limits
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.plan import OF_A_MODEL, Assignment, Levels, Plan, Role, Time
from reporter.reading.rules.levels import levels_of
from reporter.reading.sources import Source
from reporter.reading.table.periods import periods_of
from reporter.reading.table.times import any_time_format, steps_of, time_format_of
from reporter.summaries.batch import Split
from reporter.wording import phrase

MOST_STEPS, MOST_GUESSED_STEPS = 1 << 21, 1 << 12


def free_columns(plan: Plan, sources: list[Source]) -> list[tuple[int, str]]:
    return [(number, column) for number, source in enumerate(sources) for column in plan.free(number, source.table)]


def weights(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """They may be for judging, or only for fitting."""
    for number, column in () if options.weight else free_columns(plan, sources):
        if (
            names.is_weight(column)
            and (profile := sources[number].table.profile(column)).extent.low < profile.extent.high
        ):
            text = phrase("Should the rows be weighted by {column}?", column=quoted(column))
            plan = plan.ask(text, (("--weight", column),), (("--ignore", column),))
        elif names.is_exposure(column) and plan.task == "regression":
            text = phrase(
                "The rows are not weighted by {column}. For rates, give it as --weight.", column=quoted(column)
            )
            plan = plan.note("exposure", text)
    return plan


def counts(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """A table looks aggregated where its predictions have few values, and no two rows are alike but for the count."""
    for number, column in () if options.count or options.weight else free_columns(plan, sources):
        table = sources[number].table
        if not names.is_count(column) or not plan.models(number):
            continue
        profile = table.profile(column)
        others = [c for c in table.columns if c != column and not names.is_index(c)]
        if not (profile.is_numeric and profile.is_whole and profile.extent.low >= 0 and profile.extent.high > 1):
            continue
        predicted = [table.sample(each.column).texts for each in plan.having(*OF_A_MODEL, source=number)]
        rows = list(zip(*(table.sample(each).texts for each in others[:30]), strict=True))
        is_grouped = len(set(zip(*predicted, strict=True))) <= 0.8 * len(rows) or len(rows) < 20
        if is_grouped and len(set(rows)) == len(rows) and not any(map(names.is_id, others)):
            text = phrase("Does each row stand for as many cases as {column} says?", column=quoted(column))
            plan = plan.ask(text, (("--count", column),), (("--ignore", column),))
    return plan


def time(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """A usual time column is kept without --time too, to be tested for serial correlation."""
    for given in plan.having(Role.TIME)[:1]:
        table = sources[given.source].table
        written = time_format_of(table, given.column, options.time_format)
        if not len(steps := steps_of(table, given.column, written, MOST_STEPS)):
            raise InputError(f"{table.name}: column {quoted(given.column)} is empty. Check --time.")
        if steps.dropped_bits:
            plan = plan.note(
                "coarse_time",
                phrase("There are so many different times that neighbouring ones were taken as one step."),
            )
        return replace(plan, time=Time(given, written, steps.score[::-1].copy()))
    taken = {(each.source, each.column) for each in plan.having(Role.UNUSED, Role.ACTUAL, Role.ORIGIN, *OF_A_MODEL)}
    are_forecasts = bool(plan.having(Role.SERIES, Role.ORIGIN) or options.history)
    for number, source in enumerate(() if options.independent and not are_forecasts else sources):
        for column in names.time_columns(c for c in source.table.columns if (number, c) not in taken):
            guess = any_time_format(source.table, column)
            most, fewest = (MOST_STEPS, 1) if are_forecasts else (MOST_GUESSED_STEPS, 3)
            if guess and len(steps := steps_of(source.table, column, guess, most)) >= fewest:
                own = Assignment(number, column, Role.TIME, phrase("its name says so"))
                return replace(plan.assign([own]), time=Time(own, guess, steps.score[::-1].copy()))
    return plan


def segments(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """--time adds periods as levels, unless it is a segment of few enough values itself."""
    given = plan.time if plan.time and options.time else None
    levels = list(plan.levels)
    split_already = {names.squashed(each.of.column) for each in plan.levels}
    for each in (own for own in plan.distinct(Role.SEGMENT) if names.squashed(own.column) not in split_already):
        table = sources[each.source].table
        sizes = table.profile(each.column).counts
        if sizes is not None and len(sizes) <= limits.SEGMENT_LEVELS:
            own = levels_of(table, each, sizes, options)
            is_protected = any(table.find(name) == each.column for name in options.fairness)
            levels.append(replace(own, split=replace(own.split, is_protected=is_protected)))
        elif not (given and given.of.column == each.column):
            raise InputError(
                f"{table.name}: column {quoted(each.column)} has more than {limits.SEGMENT_LEVELS} different values, "
                "which is the limit for a segment. Group them into fewer levels, or give a time column with --time."
            )
    if given and all(each.of.column != given.of.column for each in levels):
        periods, of_step = periods_of(given.steps, given.format, sources[given.of.source].table.rows)
        levels.append(Levels(Split(given.of.column, periods, over_time=True), given.of, None, of_step))
    return replace(plan, levels=tuple(levels))


def ids_to_list(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """All that tells the records of the first table apart."""
    if not options.changes_out:
        return plan
    known = {
        each.column
        for each in plan.having(
            Role.ID, Role.CLUSTER, Role.TIME, Role.ORIGIN, Role.SERIES, Role.FOLD, Role.RUN, source=0
        )
    }
    columns = [each for each in sources[0].table.columns if each in known or names.is_id(each) or names.is_index(each)]
    return replace(plan, listed=tuple((0, column) for column in columns))
