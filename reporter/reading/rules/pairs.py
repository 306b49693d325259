"""Which of the models' columns are labels and which scores, and which of them are one model."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import Classes, is_missing
from reporter.reading.names import Word
from reporter.reading.plan import Assignment, Basis, Plan, Role, all_of
from reporter.reading.rules.models import class_share, predicted_answer
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.sample import is_confidence_in, is_cut, largest_of, skill
from reporter.wording import enumeration, phrase


def labels_and_scores(plan: Plan, sources: list[Source], _: Options) -> Plan:
    """A model has one label and one score, or a score per class. `prediction` beside `forecast` is two models."""
    if plan.task == "regression":
        plan = plan.set_aside(plan.having(Role.CONFIDENCE), phrase("it follows from the prediction"))
    else:
        own = plan.having(Role.PREDICTION)
        labels = [each for each in own if _holds_labels(each.column, sources[each.source].table, plan.classes)]
        plan = plan.change(labels, role=Role.LABEL).change(own, role=Role.SCORE)
    for model in plan.models():
        table = sources[model[0].source].table
        lone = [each for each in model if each.role in (Role.SCORE, Role.CONFIDENCE) and not each.class_name]
        labels = [each for each in model if each.role in (Role.LABEL, Role.PREDICTION)]
        spare = lone if sum(each.class_name is not None for each in model) > 1 else _spare(table, lone, labels)
        plan = plan.set_aside(spare, phrase("it follows from the prediction"))
        scores = [each for each in model if each not in labels and each not in spare]
        if plan.task == "regression" and scores:
            labels, scores = model, []
        for columns in (labels, [each for each in scores if not each.class_name or len(lone) > len(spare)]):
            if len(columns) > 1 and model[0].basis == Basis.OPTION:
                raise InputError(
                    f"{table.name}: {listed(a.column for a in columns)} cannot all be one model's prediction. "
                    "Give --predicted for each model; if they are classes under other names, add --map-class FROM=TO."
                )
            for each in columns if len(columns) > 1 else ():
                plan = plan.change([each], model=each.column)
    return plan


def _holds_labels(column: str, table: Table, classes: Classes) -> bool:
    profile = table.profile(column)
    if not profile.is_numeric:
        return True
    if (share := class_share(profile, classes)) == 1:
        is_called_label = Word.PREDICTION in names.kinds(column) or {"class", "label", "labels"} & {
            *names.words(column)
        }
        is_called_score = names.kinds(column) & names.PREDICTS and not is_called_label
        return not (is_called_score and classes.are_two and profile.is_probability)
    distinct = [text for text in profile.counts or () if not is_missing(text)]
    return (
        profile.is_whole and profile.counts is not None and (not classes.are_two or len(distinct) <= 2 or share > 0.9)
    )


def _spare(table: Table, lone: list[Assignment], labels: list[Assignment]) -> list[Assignment]:
    """A logit beside its probability, or the confidence in a label beside the probability that it is cut from."""
    samples = {each.column: table.sample(each.column) for each in lone}
    best = max(
        lone,
        default=None,
        key=lambda each: (
            any(is_cut(table.sample(a.column), samples[each.column]) for a in labels),
            table.profile(each.column).is_probability,
        ),
    )
    if best is None:
        return []

    def follows(each: Assignment) -> bool:
        ours, theirs = samples[best.column].numbers, samples[each.column].numbers
        is_logit = (
            not table.profile(each.column).is_probability and not (np.diff(theirs[np.argsort(ours)]) < -0.1).any()
        )
        return is_logit or any(
            np.allclose(theirs, other, atol=0.011, equal_nan=True) for other in (1 - ours, np.maximum(ours, 1 - ours))
        )

    return [each for each in lone if each is not best and follows(each)]


def one_model_in_two_columns(plan: Plan, sources: list[Source], _: Options) -> Plan:
    """A label that follows from a score is of the same model, and must not be compared with it."""
    for number, source in enumerate(sources if plan.task != "regression" else []):
        table = source.table
        models = [model for model in plan.models(number) if model[0].basis < Basis.OPTION]
        labels = [model[0] for model in models if [each.role for each in model] == [Role.LABEL]]
        scored = [model for model in models if all(each.role == Role.SCORE for each in model)]
        for model in scored:
            cuts = [each for each in labels if _is_label_of(table, each.column, model, plan.classes, not each.model)]
            if len(cuts) > 1:
                plan = _ask_about_cuts(plan, cuts, model[0])
                labels = [each for each in labels if each not in cuts]
            elif label := next(iter(cuts), None):
                labels.remove(label)
                # In `Probability_Cracked` the rest of the name is a class.
                keeps_name = not label.model and not model[0].column.startswith(model[0].model or "")
                plan = plan.change([label, *model], model="" if keeps_name else model[0].model)
            elif column := next(
                (
                    c
                    for c in _beside(plan, table, model[0])
                    if class_share(table.profile(c), plan.classes) > 0.9
                    and _is_label_of(table, c, model, plan.classes, True)
                ),
                None,
            ):
                why = phrase("it follows from {column}", column=quoted(model[0].column))
                plan = plan.assign([replace(model[0], column=column, role=Role.LABEL, why=why, class_name=None)])
        for label in labels:
            for column in _beside(plan, table, label):
                score = replace(
                    label,
                    column=column,
                    role=Role.SCORE,
                    why=phrase("{column} follows from it", column=quoted(label.column)),
                )
                if _is_label_of(table, label.column, [score], plan.classes, True):
                    plan = plan.assign([score])
                    break
        plan = _ask_about_flags(plan, table, number)
    return plan


def _ask_about_cuts(plan: Plan, cuts: list[Assignment], score: Assignment) -> Plan:
    columns = [each.column for each in cuts]
    text = phrase(
        "{columns} are all cuts of {score}. Which is its predicted class?",
        columns=enumeration([quoted(each) for each in columns]),
        score=quoted(score.column),
    )
    keeping_one = [all_of("--ignore", [other for other in columns if other != kept]) for kept in columns]
    return plan.set_aside(cuts, phrase("the likeliest answer")).ask(text, all_of("--ignore", columns), *keeping_one)


def _beside(plan: Plan, table: Table, own: Assignment) -> list[str]:
    """Unused columns whose names could be the same model's: `forest`, `forest_class`, `p_forest` or `confidence`."""
    free = [
        c
        for c in plan.free(own.source, table)
        if not (names.is_bookkeeping(c) or names.kinds(c) & {Word.DERIVED, Word.TRUTH})
    ]
    alike = [column for column in free if names.stem(column) == own.model]
    return alike + [column for column in free if names.kinds(column) & {Word.CONFIDENCE, Word.LABEL} and not own.model]


def _is_label_of(table: Table, column: str, model: list[Assignment], classes: Classes, is_named_alike: bool) -> bool:
    label = table.sample(column)
    scores = [table.sample(each.column) for each in model]
    if len(label.labels) < 20 and not is_named_alike:
        return False
    if len(scores) > 2:
        pairs = Counter(pair for pair in zip(largest_of(scores).labels, label.labels, strict=True) if pair[0])
        return sum({place: rows for (place, _), rows in reversed(pairs.most_common())}.values()) > 0.99 * pairs.total()
    if is_named_alike and (label.labels == scores[0].labels).all():
        return True  # a tree's probabilities may all be 0 or 1
    if not is_named_alike or not scores[0].is_fractional:
        return is_cut(label, scores[0])
    is_confidence = any(is_confidence_in(label, scores[0], certain) for certain in (1, 100))
    is_confidence |= not classes.are_two and table.profile(model[0].column).is_probability
    return is_confidence or (len(label.levels) == 2 and skill(label, scores[0]) > 0.98)


def _ask_about_flags(plan: Plan, table: Table, number: int) -> Plan:
    """Beside unnamed columns of probabilities, one of 0 and 1 is as likely a feature."""
    models = [model for model in plan.models(number) if model[0].basis == Basis.VALUES]
    flags = [model[0] for model in models if [each.role for each in model] == [Role.LABEL]]
    if not flags or len(flags) == len(models):
        return plan
    columns = [each.column for each in flags]
    text = phrase(
        "In {file}, {columns} could be predictions too. Are they models?",
        file=table.name,
        columns=enumeration([quoted(each) for each in columns]),
    )
    without = plan.set_aside(flags, phrase("the likeliest answer"))
    return without.ask(text, all_of("--ignore", columns), predicted_answer(plan, number))
