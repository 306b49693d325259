"""The series that forecasts are of, the origins from which they were made, and their prediction intervals."""

import re
from collections import defaultdict

import numpy as np
from msgspec.structs import replace

from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.plan import OF_A_MODEL, Assignment, Basis, Plan, Reading, Role, Time
from reporter.reading.rules.rows import MOST_STEPS
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.times import NUMBER, any_time_format, steps_of, time_format_of
from reporter.wording import enumeration, phrase

_BOUND = re.compile(
    r"(?P<stem>.*?)[-_. (]*(?<![a-z])(?P<side>lo|low|lower|lwr|hi|high|upper|upr)(?:[-_. ]*(?:bound|ci|pi))?"
    r"[-_. ]*(?P<level>\d+(?:\.\d+)?)?%?\)?",
    re.I,
)


def _spare(plan: Plan, sources: list[Source]) -> list[tuple[int, str]]:
    taken = {(a.source, a.column) for a in plan.having(Role.ACTUAL, Role.ORIGIN, Role.MODEL_NAME, *OF_A_MODEL)}
    taken |= {(a.source, a.column) for a in plan.having(Role.UNUSED) if a.basis == Basis.OPTION}
    return [(n, c) for n, source in enumerate(sources) for c in source.table.columns if (n, c) not in taken]


def origin(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """A column with a usual name counts if it holds times that come no later than those beside it."""
    if plan.task != "regression":
        if options.series or options.origin or options.history:
            raise InputError("--series, --origin and --history are for forecasts of amounts. Use --cluster and --time.")
        return plan
    for number, column in () if options.origin else _spare(plan, sources):
        if names.is_origin(column) and _comes_first(sources[number].table, column, options):
            plan = plan.assign([Assignment(number, column, Role.ORIGIN, phrase("its name and its values say so"))])
            break
    for own in plan.having(Role.ORIGIN)[:1]:
        table = sources[own.source].table
        written = time_format_of(table, own.column, options.time_format)
        if not len(steps := steps_of(table, own.column, written, MOST_STEPS)):
            raise InputError(f"{table.name}: column {quoted(own.column)} is empty. Check --origin.")
        return replace(plan, origin=Time(own, written, steps.score[::-1].copy()))
    return plan


def _comes_first(table: Table, column: str, options: Options) -> bool:
    others = [table.find(options.time)] if options.time else names.time_columns(table.columns)
    time = next((each for each in others if each and each != column), None)
    formats = [any_time_format(table, each) for each in (column, time) if each and time]
    if not (time and formats[0] and formats[1]) or (formats[0].form == NUMBER) != (formats[1].form == NUMBER):
        return False
    made = formats[0].read(table.sample_cells(column))
    due = formats[1].read(table.sample_cells(time))
    return bool(np.mean(made <= due) > 0.99)


def series(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """By its name, where there are times. Beside an origin, a lone id that repeats is the series too."""
    spare = _spare(plan, sources)
    if plan.task != "regression" or options.series or not (options.time or names.time_columns(c for _, c in spare)):
        return plan
    named = [(number, column) for number, column in spare if names.is_series(column)]
    ids = {names.squashed(column): (number, column) for number, column in reversed(spare) if names.is_id(column)}
    for number, column in named or (list(ids.values()) if plan.origin and len(ids) == 1 else []):
        rows, distinct = sources[number].table.distinct(column)
        if 1 < distinct < rows or (named and distinct > 1 and plan.origin):
            return plan.assign([Assignment(number, column, Role.SERIES, phrase("its name and its values say so"))])
    return plan


def bounds(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Pairs of columns such as `ETS-lo-80` and `ETS-hi-80`, or `yhat_lower` and `yhat_upper`."""
    readings, levelless = list(plan.readings), []
    for place, reading in enumerate(plan.readings if plan.task == "regression" else ()):
        spare = [column for number, column in _spare(plan, sources) if number == reading.source]
        pairs = _pairs(spare, reading, is_alone=len(plan.models(reading.source)) == 1)
        if None in pairs and options.interval_level:
            pairs.setdefault(options.interval_level, pairs.pop(None))
        levelless += pairs.pop(None, [])
        levels = sorted(level for level in pairs if level)
        columns = [column for level in levels for column in pairs[level]]
        readings[place] = replace(reading, model=replace(reading.model, levels=tuple(levels)), bounds=columns)
        kept = [a for a in plan.assignments if not (a.source == reading.source and a.column in columns)]
        own = [Assignment(reading.source, column, Role.BOUND, phrase("its name says so")) for column in columns]
        plan = replace(plan, assignments=(*kept, *own))
    if options.interval_level and not plan.having(Role.BOUND):
        raise InputError("--interval-level needs prediction intervals, in columns such as yhat_lower and yhat_upper.")
    if levelless:
        words = phrase(
            "What is the level of the prediction intervals in {columns}? Give --interval-level, such as 0.8, to have "
            "them judged.",
            columns=enumeration([quoted(column) for column in dict.fromkeys(levelless)]),
        )
        plan = plan.note("interval_level", words)
    return replace(plan, readings=tuple(readings))


def _pairs(columns: list[str], reading: Reading, is_alone: bool) -> dict[float | None, list[str]]:
    """By level, the model's lower and upper column. A bare `Low` and `High` are prices, and no interval."""
    own = {names.squashed(name) for name in (reading.model.name, reading.scores[0] or "")}
    ends: dict[float | None, dict[bool, str]] = defaultdict(dict)
    for column in columns:
        if not (parts := _BOUND.fullmatch(column.strip())):
            continue
        stem, side = names.squashed(parts["stem"]), parts["side"].lower()
        is_generic = not names.stem(parts["stem"]) and bool(stem or parts["level"] or side not in ("low", "high"))
        is_its_own = stem in own or (bool(stem) and names.squashed(names.stem(parts["stem"])) in own - {""})
        level = float(parts["level"]) if parts["level"] else None
        level = round(level / 100, 10) if level and level >= 1 else level
        if (is_its_own or (is_alone and is_generic)) and (level is None or 0 < level < 1):
            ends[level][side[0] == "l"] = column
    return {level: [pair[True], pair[False]] for level, pair in ends.items() if len(pair) == 2}
