"""What a lone score stands for, the positive class, and the rule by which each model predicts a class."""

import math

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from reporter import formatting
from reporter.errors import InputError, listed, quoted
from reporter.options import Options, per_model, to_number
from reporter.reading import names
from reporter.reading.classes import Classes, event_class, label_key, true_class
from reporter.reading.plan import Assignment, Plan, Reading, Role, each_of
from reporter.reading.rules.join import truth_beside
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.relations import are_probabilities, ranges_by_label
from reporter.reading.table.sample import Sample, auc
from reporter.summaries.batch import Model
from reporter.summaries.merging import Extent
from reporter.wording import phrase, sentences


def confidence_or_score(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """A model's own labels show whether its lone score is of one class, and which, or of whichever it predicts."""
    for model in plan.models() if plan.task != "regression" else ():
        table = sources[model[0].source].table
        label = _the(model, Role.LABEL)
        lone = [each for each in model if each.role != Role.LABEL]
        if len(lone) != 1 or (lone[0].class_name and plan.task == "binary"):
            continue
        if label is None:
            plan = plan.change(lone, role=Role.SCORE)
            continue
        if plan.task == "multiclass":
            plan = plan.set_aside(lone, phrase("one score says too little about more than two classes"))
            continue
        class_of = plan.class_of[label.source, label.column]
        ranges = ranges_by_label(table, label.column, lone[0].column)
        by_class = {
            name: Extent.merged([ranges[t] for t in ranges if class_of.get(t) == name])
            for name in {class_of[t] for t in ranges if t in class_of}
        }
        is_stated = any(entry.startswith(f"{label.model}=") for entry in options.score_for)
        if not is_stated and _is_confidence(lone[0], list(by_class.values())):
            plan = plan.change(lone, role=Role.CONFIDENCE, why=phrase("it is high beside either label"))
        elif len(by_class) == 2:
            sample = Sample(
                pa.array([class_of.get(text) for text in table.sample(label.column).texts], pa.string()), None
            )
            high = max(
                by_class,
                key=lambda name: (
                    np.nan_to_num(auc(sample, table.sample(lone[0].column), label_key(name))),
                    by_class[name].low,
                ),
            )
            plan = plan.change(lone, role=Role.SCORE, class_name=high)
        else:
            plan = plan.change(lone, role=Role.SCORE)
    return plan


def _the(model: list[Assignment], role: Role) -> Assignment | None:
    return next((each for each in model if each.role == role), None)


def _certain(highest: float) -> float:
    return 100 if highest > 1 else 1


def _is_confidence(score: Assignment, ranges: list[Extent]) -> bool:
    whole = Extent.merged(ranges or [Extent(-1, -1)])
    if not whole.within(0, certain := _certain(whole.high)):
        return False
    is_called_so = score.role == Role.CONFIDENCE or bool({"confidence", "conf"} & set(names.words(score.column)))
    overlap = len(ranges) == 1 or min(each.high for each in ranges) > max(each.low for each in ranges)
    # PyCaret with a threshold t gives one label scores from t up, and the other from 1 - t up.
    mirrors = overlap and ranges[0].low + ranges[-1].low >= certain
    return mirrors or score.role == Role.CONFIDENCE or (is_called_so and whole.low >= certain / 2)


def _code(classes: Classes, text: str, option: str) -> int:
    code = classes.code(text, rename=False)
    if code is None and (code := classes.code(text)) is None:
        raise InputError(f"{option} {quoted(text)} is not a class. The classes are {listed(classes.names)}.")
    return code


def positive_class(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Then each lone score that nothing has spoken for is the positive class's, if that class is beyond doubt."""
    if plan.task != "binary":
        given = {"--positive": options.positive, "--threshold": options.threshold, "--score-for": options.score_for}
        if wrong := [flag for flag, value in (given | {"--cost": options.cost}).items() if value]:
            raise InputError(
                f"{wrong[0]} is for two classes, and this task is {plan.task}. Leave it out, or check --task."
            )
        return plan
    classes = plan.classes
    models = {model[0].model or "": model for model in plan.models()}
    lone = {
        name: scores[0]
        for name, model in models.items()
        if len(scores := [a for a in model if a.role == Role.SCORE]) == 1
    }
    sure = true_class(classes.names) if options.positive is None else _code(classes, options.positive, "--positive")
    shown = {classes.code(each.class_name, rename=False) for each in lone.values() if each.class_name}
    guesses = [sure, shown.pop() if len(shown) == 1 else None, event_class(classes.names), 1]
    plan = replace(plan, positive=next(code for code in guesses if code is not None))
    stated = {
        model: classes.names[_code(classes, text, "--score-for")]
        for model, text in per_model(options.score_for, list(models), "--score-for").items()
    }
    for name in stated.keys() - lone.keys() - {None}:
        if stated[name] != classes.names[plan.positive] or len(models[name or ""]) == 1:
            raise InputError(f"{quoted(name)} has no single score, so --score-for does not apply to it.")
    for name, score in lone.items():
        stands_for = stated.get(name) or stated.get(None) or score.class_name
        if stands_for is None and sure is None:
            truth = truth_beside(plan, sources, score.source)
            values = sources[score.source].table.sample(score.column)
            ranked = sorted(classes.names, key=lambda each: -np.nan_to_num(auc(truth, values, label_key(each))))
            text = phrase(
                "Nothing says which class a high {column} stands for. If not the positive one, use --score-for.",
                column=quoted(score.column),
            )
            plan = (
                plan
                if any(each.option == "--positive" for each in plan.questions)
                else plan.ask(text, *each_of("--positive", ranked))
            )
        plan = plan.change([score], class_name=stands_for or classes.names[plan.positive])
    return plan


def readings(plan: Plan, sources: list[Source], options: Options) -> Plan:
    models = {model[0].model or "": model for model in plan.models()}
    cuts = {
        name: to_number(text, "--threshold")
        for name, text in per_model(options.threshold, list(models), "--threshold").items()
    }
    if cuts and not plan.having(Role.SCORE, Role.CONFIDENCE):
        raise InputError("--threshold needs scores, and these models give only predicted classes. Leave it out.")
    found = []
    for name, model in models.items():
        number = model[0].source
        table = sources[model[0].source].table
        label = _the(model, Role.LABEL)
        reading = Reading(
            Model(name, True),
            number,
            phrase("The predicted class is the input's own."),
            label=label.column if label else None,
        )
        scores = {
            plan.classes.code(each.class_name or "", rename=False): each.column
            for each in model
            if each.role == Role.SCORE
        }
        if plan.task == "regression":
            reading = Reading(Model(name), number, scores=[model[0].column])
        elif model == [label]:
            if name in cuts:
                raise InputError(f"{quoted(name)} gives only predicted classes, so --threshold does not apply to it.")
        elif plan.task == "multiclass":
            reading = _multiclass(reading, table, scores, plan.classes)
        else:
            reading = _binary(reading, table, scores, _the(model, Role.CONFIDENCE), plan)
            reading = _with_cut(reading, cuts.get(name, cuts.get(None)), plan)
        found.append(reading)
    return replace(plan, readings=tuple(found))


HIGHEST_SCORE = phrase("The predicted class is the one with the highest score.")


def _multiclass(reading: Reading, table: Table, scores: dict[int | None, str], classes: Classes) -> Reading:
    is_whole = are_probabilities(table, list(scores.values()))
    if (lacking := [name for code, name in enumerate(classes.names) if code not in scores]) and not is_whole:
        raise InputError(
            f"{table.name} has no score of {quoted(reading.model.name)} for the classes {listed(lacking)}. "
            "Add their columns, or match the names with --map-class FROM=TO."
        )
    model = Model(reading.model.name, True, True, is_whole)
    columns = [scores.get(code) for code in range(len(classes))]
    return replace(reading, model=model, scores=columns, rule=reading.rule if reading.label else HIGHEST_SCORE)


def _binary(
    reading: Reading, table: Table, scores: dict[int | None, str], confidence: Assignment | None, plan: Plan
) -> Reading:
    name = reading.model.name
    if confidence:
        certain = _certain(table.profile(confidence.column).extent.high)
        return replace(
            reading, model=Model(name, True, True, True), scores=[confidence.column], confidence_scale=certain
        )
    if len(scores) == 2:
        is_whole = are_probabilities(table, list(scores.values()))
        rival = None if is_whole else scores[1 - plan.positive]
        return replace(reading, model=Model(name, True, True, is_whole), scores=[scores[plan.positive]], rival=rival)
    ((code, column),) = scores.items()
    model = Model(name, True, True, table.profile(column).extent.within(0, 1), is_negated=code != plan.positive)
    return replace(reading, model=model, scores=[column])


def _with_cut(reading: Reading, threshold: float | None, plan: Plan) -> Reading:
    model, class_names, sign = reading.model, plan.classes.names, "≥"
    cut = threshold
    if threshold is not None:
        if model.has_probabilities and not 0 <= threshold <= 1:
            raise InputError(
                f"--threshold is {threshold:g}, but {quoted(model.name)} gives probabilities. Give a value from 0 "
                "to 1, or one for each model as MODEL=T."
            )
        reading = replace(reading, uses_label=False, rival=None)
        if model.is_negated and not model.has_probabilities:  # the cut-off is on the score as its owner knows it
            cut, sign = math.nextafter(-threshold, math.inf), "<"
    elif model.has_probabilities and not reading.label:  # a tie goes to the first class
        threshold, cut, sign = (0.5, math.nextafter(0.5, 1), ">") if plan.positive else (0.5, 0.5, "≥")
    if threshold is not None:
        values = {"name": class_names[plan.positive], "sign": sign, "threshold": formatting.plain(threshold)}
        reading = replace(reading, threshold=(threshold, sign))
        rule = phrase("Predicts {name} where the score is {sign} {threshold}.", **values)
        if model.has_probabilities:
            rule = phrase("Predicts {name} where its probability is {sign} {threshold}.", **values)
    elif reading.label or reading.rival:
        rule = reading.rule if reading.rule and reading.label else HIGHEST_SCORE
    else:
        rule = phrase("The scores are not probabilities, so without --threshold no class is predicted.")
    if model.is_negated:
        rule = sentences(
            rule, phrase("A high score in the input stands for {name}.", name=class_names[1 - plan.positive])
        )
    has_labels = bool(cut is not None or reading.label or reading.rival)
    return replace(reading, model=replace(model, has_labels=has_labels, cut=cut), rule=rule)
