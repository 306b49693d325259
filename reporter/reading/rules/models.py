"""Which columns may be models: those that --predicted lists, else those that their names show, else all the rest."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from reporter.errors import InputError, listed
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import Classes, is_missing
from reporter.reading.names import Word
from reporter.reading.plan import Answer, Assignment, Basis, Plan, Role, all_of
from reporter.reading.rules.class_columns import class_columns, model_key
from reporter.reading.rules.layouts import tool_columns
from reporter.reading.rules.options import matching, named_by
from reporter.reading.sources import Source, check_model_count
from reporter.reading.table.base import Table
from reporter.reading.table.nested import packed_name
from reporter.reading.table.profile import Profile
from reporter.reading.table.sample import is_cut, is_recoding, largest_of
from reporter.wording import phrase


def find_models(plan: Plan, sources: list[Source], options: Options) -> Plan:
    unmatched = dict.fromkeys(options.predicted)
    for number, source in enumerate(sources):
        if not source.predicts:
            continue
        table, free = source.table, plan.free(number, source.table)
        target = (plan.having(Role.ACTUAL, source=number) or [plan.actual])[0].column
        found: list[Assignment] = []
        for spec in options.predicted:
            name, columns = listed_columns(table, spec, free)
            owners = [each for each in sources if name and name in (each.given_as, each.path[-1])]
            if columns and (not owners or any(each is source for each in owners)):
                found += _listed(number, table, name, columns, spec, plan.classes, target)
                unmatched.pop(spec, None)
        copy = table.find(target) if not sources[plan.actual.source].predicts else None
        found = found or _named(number, table, [c for c in free if c != copy], plan.classes, target)
        plan = plan.assign(_with_copy(number, table, copy, found) if copy in free else found)
        if not plan.models(number):
            plan = plan.assign(unnamed_columns(plan, sources, number))
        # A file of true values may be given among the others.
        if not plan.models(number) and [each.source for each in plan.having(Role.ACTUAL)] != [number]:
            raise no_predictions(table)
    if unmatched:
        raise sources[-1].table.lacks(next(iter(unmatched)).rpartition("=")[2], "--predicted")
    if not plan.models():
        raise no_predictions(sources[-1].table)
    return plan


def no_predictions(table: Table) -> InputError:
    return InputError(
        f"{table.name} has no column that could hold predictions of the true values; its columns are "
        f"{listed(table.columns)}. Check --actual, or give this file with --truth if it holds only the true values."
    )


def listed_columns(table: Table, spec: str, free: Sequence[str]) -> tuple[str | None, list[str]]:
    """A `--predicted` entry's name and columns. Both may hold `=`, so each reading is tried, the most literal first."""
    readings = [(None, spec), *((spec[:at], spec[at + 1 :]) for at, sign in enumerate(spec) if sign == "=" and at)]
    return next(((name, found) for name, text in readings if (found := matching(table, text, free))), (None, []))


def _listed(
    number: int, table: Table, name: str | None, columns: list[str], spec: str, classes: Classes, target: str
) -> list[Assignment]:
    """A bare glob may take in several models. A tool's rules hold for its columns, listed or not."""
    by_tool = [
        each
        for each in tool_columns(number, table.columns, target)
        if each.column in columns and each.model is not None
    ]
    found = {each.column: each for each in by_tool if len(columns) > 1}
    rest = [column for column in columns if column not in found]
    found |= {each.column: each for each in class_columns(number, table, rest, classes, target, len(columns) > 1)}
    why = named_by("--predicted")
    own = [found.get(column) or Assignment(number, column, Role.PREDICTION, why, model=column) for column in columns]
    key = name
    if name or "," in spec or not re.search(r"[*?]", spec):
        if len({each.model for each in own if each.class_name}) > 1:
            raise InputError(f"{table.name}: {listed(columns)} are not one model. Repeat --predicted for each model.")
        key = name or next((each.model for each in own if each.class_name), None) or columns[0]
    return [replace(each, why=why, basis=Basis.OPTION, model=key or each.model, is_named=bool(name)) for each in own]


def _named(number: int, table: Table, free: list[str], classes: Classes, target: str) -> list[Assignment]:
    found = tool_columns(number, free, target)

    def rest() -> list[str]:
        taken = {each.column for each in found}
        return [c for c in free if c not in taken and not names.is_bookkeeping(c) and not names.is_actual(c)]

    found += class_columns(number, table, rest(), classes, target)
    is_by_tool = any(each.basis == Basis.LAYOUT and each.model is not None for each in found)
    for column in rest():
        is_label = "label" in names.words(column) and not names.kinds(column) & {Word.TRUTH, Word.DERIVED}
        is_label = is_label and not is_by_tool and class_share(table.profile(column), classes) > 0.9
        is_prediction = names.is_prediction(column) and not (is_by_tool and is_only_a_score(column))
        if (is_label or is_prediction) and not table.profile(column).is_nested:
            why = phrase("its name says that it predicts")
            model = model_key(column, target)
            found.append(Assignment(number, column, Role.PREDICTION, why, Basis.NAME, model))
    return found


def is_only_a_score(column: str) -> bool:
    """`credit_score` and `risk_label` are as often features."""
    return bool(names.stem(column)) and not names.kinds(column) & {Word.PREDICTION, Word.PROBABILITY}


def _with_copy(number: int, table: Table, copy: str, found: list[Assignment]) -> list[Assignment]:
    """A column named as the truth file's is a submission's prediction, or else a copy of the true values."""
    models = [each for each in found if each.model is not None]
    why = phrase("it is named as the true values are")
    if any(each.column == copy for each in models):
        return found
    if all(each.basis == Basis.NAME and not each.class_name and is_only_a_score(each.column) for each in models):
        return [Assignment(number, copy, Role.PREDICTION, why, Basis.NAME, "")]
    own = table.sample(copy)
    scores = [table.sample(each.column) for each in models]
    is_their_label = all(each.is_fractional for each in scores) and len(own.labels) >= 20
    if (
        is_their_label
        and not names.is_actual(copy)
        and (is_cut(own, scores[0]) or is_recoding(own, largest_of(scores)))
    ):
        return [*found, Assignment(number, copy, Role.PREDICTION, why, Basis.NAME, models[0].model)]
    return [*found, Assignment(number, copy, Role.ACTUAL, why)]


def unnamed_columns(plan: Plan, sources: list[Source], number: int) -> list[Assignment]:
    """Text is left out unless it could be the classes, under their own names or others."""
    table, truth = sources[number].table, sources[plan.actual.source].table
    columns = [
        column
        for column in plan.free(number, table)
        if not (names.is_bookkeeping(column) or names.is_actual(column) or names.is_derived(column))
        and not names.is_count(column)
    ]
    if not sources[plan.actual.source].predicts:  # features that were copied from the truth file
        columns = [column for column in columns if not truth.find(column)] or columns
    check_model_count(len(columns) // 2)
    why = phrase("no name marks the predictions, and its values could be some")
    return [
        Assignment(number, column, Role.PREDICTION, why, Basis.VALUES, column)
        for column, profile in zip(columns, table.profiles(columns), strict=True)
        if profile.is_numeric
        or class_share(profile, plan.classes)
        or 1 < len(profile.counts or ()) <= len(plan.classes)
    ]


def class_share(profile: Profile, classes: Classes) -> float:
    """The share of a column's filled cells that are classes."""
    if profile.is_fractional and len(profile.counts or ()) > len(classes) + 20:
        return 0.0  # scores, which are not worth looking up one by one
    counts = [(classes.code(text) is not None, text, rows) for text, rows in (profile.counts or {}).items()]
    filled = sum(rows for is_class, text, rows in counts if is_class or not is_missing(text))
    return sum(rows for is_class, _, rows in counts if is_class) / max(filled, 1)


def predicted_answer(plan: Plan, source: int) -> Answer:
    """The --predicted options that give a source's models as they now stand."""
    specs = []
    for model in plan.models(source):
        columns = ",".join(dict.fromkeys(packed_name(each.column) for each in model))
        name = model[0].model
        specs.append(f"{name}={columns}" if name and name != columns else columns)
    return all_of("--predicted", specs)
