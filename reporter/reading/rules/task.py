"""Whether the true values are amounts or classes, and whether some of them stand for an unknown outcome."""

import re

import numpy as np
from msgspec.structs import replace

from reporter import limits
from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import Classes, is_missing, loose, opposite, renamings, spellings_of
from reporter.reading.names import Word
from reporter.reading.plan import Assignment, Basis, Plan, Role, each_of
from reporter.reading.rules.join import truth_beside
from reporter.reading.rules.models import class_share, is_only_a_score
from reporter.reading.sources import Source
from reporter.reading.table.cells import looks_like_number
from reporter.reading.table.profile import Profile
from reporter.reading.table.sample import Sample, skill
from reporter.wording import enumeration, phrase

_UNKNOWN = re.compile(r"unknown|unlabell?ed|missing|pending|tbd|indeterminate|不明")
_CODE = re.compile(r"-(1|2|9+|10+)|9+8?")


def actual_profile(plan: Plan, sources: list[Source]) -> Profile:
    return Profile.merged([sources[each.source].kept.profile(each.column) for each in plan.having(Role.ACTUAL)])


def true_classes(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """The classes as the true values alone show them; none where these can only be amounts."""
    actual = actual_profile(plan, sources)
    table = sources[plan.actual.source].table
    place = f"{table.name}: column {quoted(plan.actual.column)}"
    if actual.is_nested:
        raise InputError(f"{place} holds a list in each cell. Save a row for each record, with one true value in it.")
    if actual.is_empty and not set(actual.counts or ()) - {""}:
        raise InputError(f"{place} holds no true values. Name the right column with --actual.")
    texts = [text for text in actual.counts or () if not is_missing(text)]
    if not options.task and texts and actual.others and not table.origin.decimal and all(map(looks_like_number, texts)):
        text = phrase(
            "{column} holds numbers such as 1.234, whose decimal mark is unclear.", column=quoted(plan.actual.column)
        )
        plan = plan.ask(text, *each_of("--decimal", ["point", "comma"]), (("--task", "multiclass"),))
        return replace(plan, task="regression")
    is_told = options.series or options.origin or options.history
    are_forecasts = (is_told and len(texts) > 2) or names.are_forecasts(table.columns)
    are_amounts = actual.is_numeric and (are_forecasts or not (actual.counts and actual.is_whole))
    if options.task == "regression" or (not options.task and are_amounts):
        return replace(plan, task="regression")
    if actual.counts is None or len(texts) > limits.CLASSES:
        raise InputError(
            f"{place} has more than {limits.CLASSES:,} different values, which is the limit for classes. If it is "
            "an id, name the true values with --actual; if it holds numbers, give --task regression and --decimal."
        )
    renamed, renamed_actuals = renamings(options.map_class, actual.counts)
    found = set(spellings_of(actual.counts, renamed_actuals).values())
    found = {name for name in found if not is_missing(name)} if actual.is_numeric else found
    known = [name for name in found if not is_missing(name)]
    found |= {other} if len(known) == 1 and (other := opposite(known[0])) else set()
    return replace(plan, task="classification", classes=Classes(found, renamed))


def amounts_or_classes(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Whole numbers may be either. The predictions show which, or else where their errors fall does."""
    actual = actual_profile(plan, sources)
    own = plan.having(Role.PREDICTION)
    values = [name for name in plan.classes.names if not _CODE.fullmatch(name)]
    is_open = not options.task and actual.is_numeric and len(values) > 2 + actual.others
    if not is_open or sum(each.class_name is not None for each in plan.assignments) > 1:
        return plan
    as_amounts = replace(
        plan.change(plan.having(Role.SCORE), role=Role.PREDICTION, class_name=None),
        task="regression",
        classes=Classes([], {}),
    )
    own = [each for each in own if not is_only_a_score(each.column)] or own
    own = [each for each in own if sources[each.source].table.profile(each.column).is_numeric]
    labels = [each for each in own if not sources[each.source].table.profile(each.column).is_fractional]
    amounts = [each for each in own if each not in labels and Word.PROBABILITY not in names.kinds(each.column)]
    amounts = [
        each for each in amounts if not (labels and sources[each.source].table.profile(each.column).is_probability)
    ]
    unseen = {
        text
        for each in labels
        for text in sources[each.source].table.sample(each.column).levels
        if plan.classes.code(text) is None
    }
    if any(
        each.basis == Basis.VALUES and class_share(sources[each.source].table.profile(each.column), plan.classes) > 0.9
        for each in labels
    ):
        amounts = [each for each in amounts if _predicts_amounts(plan, sources, each)]  # the rest are features
    is_distinct = len(values) > max(5, 0.8 * actual.numbers / len(plan.having(Role.ACTUAL)))
    is_forecast = any("forecast" in names.words(each.column) for each in own)
    if is_distinct or is_forecast or amounts:
        return as_amounts
    if len(values) + len(unseen) < 6 or not labels:
        return plan
    is_near = _errors_are_near(
        truth_beside(plan, sources, labels[0].source), sources[labels[0].source].table.sample(labels[0].column)
    )
    if is_near and (len(values) > 20 or len(unseen) >= 3):
        return as_amounts
    has_time = options.time or names.time_columns(sources[plan.actual.source].table.columns)
    if is_near or (len(values) > 10 and has_time):
        text = phrase(
            "{column} and its predictions are all whole numbers. Are they amounts or classes?",
            column=quoted(plan.actual.column),
        )
        return as_amounts.ask(text, *each_of("--task", ["regression", "multiclass"]))
    return plan


def _predicts_amounts(plan: Plan, sources: list[Source], own: Assignment) -> bool:
    return skill(truth_beside(plan, sources, own.source), sources[own.source].table.sample(own.column)) > 0


def _errors_are_near(actual: Sample, predicted: Sample) -> bool:
    """Numbered classes are mistaken for any other, and rounded amounts for their neighbours."""
    is_wrong = np.abs(actual.numbers - predicted.numbers) > 0
    if is_wrong.sum() < 5:
        return False
    y, p = actual.numbers[is_wrong], predicted.numbers[is_wrong]
    by_chance = np.abs(y[:300, None] - p[:300])
    return bool(np.abs(y - p).mean() < 0.7 * by_chance[by_chance > 0].mean() or np.mean(np.abs(y - p) <= 1) > 0.75)


def unknown_outcomes(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """A code such as -1 or 999 among the true values, which no model predicts."""
    actual, column = actual_profile(plan, sources), plan.actual.column
    if plan.task == "regression":
        codes = [] if options.task else _codes_among_amounts(plan, sources, actual)
        otherwise = [(("--task", "regression"),)]
    else:
        predicted = {plan.classes.code(text, in_column_name=True) for text in predicted_texts(plan, sources)}
        known = [name for name in plan.classes.names if not is_missing(name)]
        unpredicted = [name for name in known if plan.classes.code(name, rename=False) not in predicted]
        codes = [name for name in unpredicted if _is_code(name, known)]
        has_only_scores = any(
            not any(each.role == Role.LABEL or each.class_name for each in model) for model in plan.models()
        )
        if has_only_scores and len({loose(name) for name in known if name not in codes}) > 2:
            raise InputError(
                f"A model gives a single score, but {quoted(column)} has {len(known)} classes: {listed(known)}. "
                f'Keep two with --where "{column}=A,B", join some with --map-class FROM=TO, or give --task regression.'
            )
        codes = codes if len(known) - len(codes) >= 2 and options.task != "multiclass" else []
        otherwise = [] if has_only_scores else [(("--task", "multiclass"),)]
    if not codes:
        return plan
    text = phrase(
        "{column} holds {codes}, which no model predicts. Does that stand for an unknown outcome?",
        column=quoted(column),
        codes=enumeration([quoted(code) for code in codes]),
    )
    rest = Classes([name for name in plan.classes.names if name not in codes], plan.classes.renamed)
    return replace(plan, classes=rest).ask(text, (("--where", f"{column}!={','.join(codes)}"),), *otherwise)


def predicted_texts(plan: Plan, sources: list[Source]) -> set[str]:
    labels = [sources[each.source].table.profile(each.column).counts or {} for each in plan.having(Role.LABEL)]
    return {each.class_name for each in plan.assignments if each.class_name}.union(*labels)


def _is_code(name: str, classes: list[str]) -> bool:
    numbers = [float(each) for each in classes if each != name and each.isdecimal()]
    stands_apart = name.startswith("-") or not numbers or float(name if name.isdecimal() else 0) > max(numbers) + 2
    return bool(_UNKNOWN.fullmatch(loose(name)) or (_CODE.fullmatch(name) and stands_apart))


def _codes_among_amounts(plan: Plan, sources: list[Source], actual: Profile) -> list[str]:
    """An extreme value of that look, far from the other values and from every prediction."""
    values = sources[plan.actual.source].kept.sample(plan.actual.column).numbers
    first = plan.having(Role.PREDICTION)[0]
    codes = []
    for end in {actual.extent.low, actual.extent.high}:
        rest = np.append(values[values != end], sources[first.source].table.sample(first.column).numbers)
        if _CODE.fullmatch(f"{end:g}") and len(rest := rest[~np.isnan(rest)]) >= 20:
            gap = max(rest.min() - end, end - rest.max())
            is_apart = gap > np.ptp(rest) or (end < 0 <= rest.min() and np.sum(values == end) > 1)
            if is_apart:
                codes.append(f"{end:g}")
    return codes


def failure_codes(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """A model that writes -1 or -999 where it has no answer would be judged on that number."""
    for each in plan.having(Role.PREDICTION, Role.SCORE) if options.task != "regression" else ():
        table = sources[each.source].kept
        if not _CODE.fullmatch(code := f"{table.profile(each.column).extent.low:g}") or not code.startswith("-"):
            continue
        values = table.sample(each.column).numbers
        rest = values[values > float(code)]
        is_apart = len(rest) >= 20 and rest.min() - float(code) >= np.ptp(rest) > 0
        if is_apart and table.sample(each.column).is_fractional:
            text = phrase(
                "{column} holds {code}, far from its other values. Does that mark rows with no prediction?",
                column=quoted(each.column),
                code=code,
            )
            as_it_is = [(("--task", "regression"),)] if plan.task == "regression" else []
            plan = plan.ask(text, (("--where", f"{each.column}!={code}"),), *as_it_is)
    return plan
