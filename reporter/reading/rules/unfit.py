"""Columns that look like models and are none, and those that do not look so and may be."""

from collections import Counter, defaultdict

import numpy as np

from reporter.errors import quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import Classes
from reporter.reading.names import Word
from reporter.reading.plan import OF_A_MODEL, Assignment, Basis, Plan, Role, all_of, each_of
from reporter.reading.rules.join import truth_beside
from reporter.reading.rules.models import (
    class_share,
    is_only_a_score,
    no_predictions,
    predicted_answer,
    unnamed_columns,
)
from reporter.reading.rules.options import filter_columns
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.profile import Profile
from reporter.reading.table.sample import Sample, is_derived, is_function_of, is_recoding, is_rescaling, skill
from reporter.wording import enumeration, phrase


def other_targets(plan: Plan, sources: list[Source], _: Options) -> Plan:
    """A prediction whose name holds another column's is of that column, if it fits that better than the truth."""
    # Where one name holds the truth's, the names carry their targets. Otherwise `pred_no_age` is just a model.
    is_carried = any(names.holds_name(each.column, plan.actual.column) for each in plan.having(*OF_A_MODEL))
    by_first_word = defaultdict(list)
    for place, source in enumerate(sources):
        for column in plan.free(place, source.table):
            by_first_word["".join(names.words(names.stem(column))[:1])].append((place, column))
    for model in plan.models():
        number, key = model[0].source, model[0].model or ""
        if model[0].basis != Basis.NAME or not key or names.holds_name(key, plan.actual.column):
            continue
        places = [
            each
            for word in set(names.words(key))
            for each in by_first_word[word]
            if each[0] in (number, plan.actual.source)
        ]
        for place, column in sorted(places):
            is_exact = names.words(key) == names.words(names.stem(column))
            is_held = (is_carried or names.may_be_actual(column)) and names.holds_name(key, column)
            if (is_exact or is_held) and _is_target(plan, sources, model, place, column):
                plan = plan.set_aside(model, phrase("it predicts {column}", column=quoted(column)))
                plan = plan.assign([Assignment(place, column, Role.UNUSED, phrase("it is another target"))])
                break
        if not plan.models(number):
            plan = plan.assign(unnamed_columns(plan, sources, number))
        if not plan.models(number):
            raise no_predictions(sources[number].table)
    return plan


def _is_target(plan: Plan, sources: list[Source], model: list[Assignment], place: int, column: str) -> bool:
    number, table = model[0].source, sources[model[0].source].table
    own = [table.sample(each.column) for each in model]
    truth = truth_beside(plan, sources, number)
    other = table.sample(column) if place == number else truth_beside(plan, sources, number, column)
    fit, true_fit = (max(np.nan_to_num([skill(target, each) for each in own], nan=-1)) for target in (other, truth))
    is_its_label = fit > 0.95 and all(each.is_fractional for each in own) and not other.is_fractional
    return fit > max(true_fit, 0) and not is_its_label and not is_recoding(other, truth)


def derived_columns(plan: Plan, sources: list[Source], _: Options) -> Plan:
    """An error, a mark for a right answer, or a label in another code is no model, whatever it is called."""
    for actual in plan.having(Role.ACTUAL):
        table = sources[actual.source].table
        truth = table.sample(actual.column)
        own = plan.having(Role.PREDICTION, source=actual.source)
        fits = {each.column: np.nan_to_num(skill(truth, table.sample(each.column)), nan=-np.inf) for each in own}
        kept: list[Assignment] = []
        # Of two columns that follow from each other, the better named or the better fitting is the model.
        for each in sorted(own, key=lambda each: (_doubts_about_name(each.column), -fits[each.column])):
            values = table.sample(each.column)
            follows = (other for other in kept[:20] if _follows(each, values, other, table.sample(other.column), truth))
            if each.basis < Basis.OPTION and len(values.labels) >= 20 and (other := next(follows, None)):
                plan = plan.set_aside([each], phrase("it follows from {column}", column=quoted(other.column)))
            else:
                kept.append(each)
    return plan


def _doubts_about_name(column: str) -> tuple[bool, bool]:
    return "copy" in names.words(column), is_only_a_score(column) or Word.MEASURE in names.kinds(column)


def _follows(own: Assignment, values: Sample, other: Assignment, theirs: Sample, truth: Sample) -> bool:
    if (values.labels == theirs.labels).all():  # two models may be identical, but `pred` and `pred_copy` are one
        return own.model == other.model or "copy" in names.words(own.column)
    if Word.MEASURE in names.kinds(own.column):
        return is_derived(values, truth, theirs)
    if len(truth.levels) > 20 and truth.is_numeric and is_rescaling(values, theirs):
        return True
    if (
        not values.is_fractional
        and is_recoding(values, theirs)
        and (values.levels != theirs.levels or own.model == other.model)
    ):
        return True
    is_surely_model = own.basis > Basis.VALUES and not is_only_a_score(own.column)
    return not is_surely_model and is_function_of(values, truth, theirs)


def unfit_columns(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Where a name says that a column predicts and its values say not, or where nothing says either, ask."""
    for number, source in enumerate(sources):
        table, own = source.table, plan.having(*OF_A_MODEL, source=number)
        guesses = [each for each in own if each.role == Role.PREDICTION and each.basis <= Basis.NAME]
        unfit = [each for each in guesses if not _fits(plan, sources, each)]
        fitting = {each.model for each in own if each not in unfit}
        filtered = {table.find(name) for name in filter_columns(sources, options)}
        doubtful = []
        for each in unfit:
            profile = table.profile(each.column)
            if profile.is_empty:
                words = phrase(
                    "In {file}, {column} is empty, so it is no model.", file=table.name, column=quoted(each.column)
                )
                plan = plan.set_aside([each], phrase("it is empty")).note("unfit_columns", words)
            elif each.basis == Basis.NAME and _stands(each, profile, plan.classes, fitting):
                continue  # later rules say what is wrong with it, if anything is
            elif _is_worth_asking(each, profile, plan.classes, fitting) and each.column not in filtered:
                doubtful.append(each)
            else:
                plan = plan.set_aside([each], phrase("its values cannot be predictions of the true values"))
        doubtful += _useless_scores(plan, sources, [each for each in own if each not in unfit])
        plan = _ask_about(plan, table, doubtful, number) if doubtful else plan
        if own and not plan.models(number):
            raise no_predictions(table)
    return plan


def _could_predict(profile: Profile, classes: Classes) -> bool:
    return profile.is_numeric or 1 < len(profile.counts or ()) <= len(classes) + 1


def _stands(own: Assignment, profile: Profile, classes: Classes, fitting: set[str | None]) -> bool:
    """Where nothing fits, the names are all that there is to go by."""
    if not fitting:
        return not own.model or _could_predict(profile, classes)
    return _is_a_score(own, profile, classes, fitting)


def _is_worth_asking(own: Assignment, profile: Profile, classes: Classes, fitting: set[str | None]) -> bool:
    kinds = names.kinds(own.column)
    if fitting and kinds & {Word.CONFIDENCE, Word.MEASURE}:
        return False
    return _could_predict(profile, classes) and (Word.PREDICTION in kinds or own.basis == Basis.VALUES)


def _useless_scores(plan: Plan, sources: list[Source], fitting: list[Assignment]) -> list[Assignment]:
    """Beside other models, a `risk_score` that predicts nothing may be a feature."""
    uses = Counter(each.model for each in fitting)
    scores = [a for a in fitting if a.basis == Basis.NAME and uses[a.model] == 1 and is_only_a_score(a.column)]
    if not scores or len(fitting) == 1:
        return []
    truth = truth_beside(plan, sources, scores[0].source)
    table = sources[scores[0].source].table
    useless = [each for each in scores if skill(truth, table.sample(each.column)) < 0.15]
    # Names of one pattern, such as `old_score` and `new_score`, are all models or all none.
    patterns = {names.words(each.column.replace(each.model or "", "")) for each in fitting}
    is_odd = len(patterns) > 1 or not all(each.model and each.model != each.column for each in fitting)
    return useless if is_odd and len(useless) < len(fitting) else []


def _is_a_score(own: Assignment, profile: Profile, classes: Classes, fitting: set[str | None]) -> bool:
    """A score may lie outside 0 to 1. But beside other models, `credit_score` is more likely a feature."""
    is_of_a_model = not own.model or own.model in fitting or Word.PROBABILITY in names.kinds(own.column)
    return len(classes) > 0 and profile.is_numeric and (is_of_a_model or profile.is_probability)


def _ask_about(plan: Plan, table: Table, doubtful: list[Assignment], number: int) -> Plan:
    columns = [each.column for each in doubtful]
    text = phrase(
        "Which columns of {file} are models? The values of {columns} do not look like predictions of {actual}.",
        file=table.name,
        columns=enumeration([quoted(column) for column in columns]),
        actual=quoted(plan.actual.column),
    )
    without = plan.set_aside(doubtful, phrase("the likeliest answer"))
    if not without.models(number):
        every = [predicted_answer(plan, number)] if len(columns) > 1 else []
        return plan.ask(text, *every, *each_of("--predicted", columns))
    return without.ask(
        text, predicted_answer(without, number), predicted_answer(plan, number), all_of("--ignore", columns)
    )


def _fits(plan: Plan, sources: list[Source], each: Assignment) -> bool:
    table = sources[each.source].table
    profile = table.profile(each.column)
    is_sure = Word.PREDICTION in names.kinds(each.column)
    if len(plan.classes):
        return class_share(profile, plan.classes) > (0.5 if is_sure else 0.9) or (
            plan.classes.are_two and profile.is_probability
        )
    if not profile.is_numeric or Word.PROBABILITY in names.kinds(each.column):
        return False
    if names.are_forecasts(table.columns):  # those of intermittent demand show no skill
        return True
    truth = sources[plan.actual.source].table
    actual = truth.sample(plan.actual.column)
    predicted = table.sample(each.column)
    # Beside `Predicted Pick`, `Predicted Wins` may be of a target that the file lacks.
    carries = [names.holds_name(a.column, plan.actual.column) for a in (each, *plan.having(Role.PREDICTION))]
    if (
        (not is_sure or (any(carries) and not carries[0]))
        and len(predicted.numbers) >= 20
        and skill(truth_beside(plan, sources, each.source), predicted) < -0.5
    ):
        return False
    # Wild values are pulled in, so that one of them does not disqualify a model.
    extent, true_mean = truth.profile(plan.actual.column).extent, truth.profile(plan.actual.column).mean
    span = max(extent.high - extent.low, abs(true_mean))
    mean = np.nanmean(np.append(predicted.numbers.clip(extent.low - span, extent.high + span), true_mean))
    if extent.low >= 0 and not is_sure and not true_mean / 4 <= mean <= true_mean * 4:
        return False
    spread = np.nanstd(np.append(actual.numbers, true_mean))
    return bool(abs(mean - true_mean) <= max(0.25 * abs(true_mean), spread * (3 if is_sure else 1)))
