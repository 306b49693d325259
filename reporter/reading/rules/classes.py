"""The classes, and which of them each true value, label and column of scores stands for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from msgspec.structs import replace

from reporter import limits
from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import (
    FALSE,
    TRUE,
    Classes,
    in_order,
    is_missing,
    loose,
    opposite,
    renamings,
    settled,
    spellings_of,
    true_class,
    weka_index,
)
from reporter.reading.formats.objects import MATRIX_COLUMN
from reporter.reading.names import Word
from reporter.reading.plan import Assignment, Basis, Plan, Role, all_of
from reporter.reading.rules.join import truth_beside
from reporter.reading.rules.task import actual_profile, predicted_texts
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.reading.table.nested import packed_name
from reporter.reading.table.sample import Sample, is_cut, is_recoding
from reporter.summaries.batch import Array
from reporter.wording import enumeration, phrase


def settle_classes(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """NA is a class, and `a` another than `A`, only where the models say so too."""
    if plan.task == "regression":
        return plan
    counts = actual_profile(plan, sources).counts or {}
    spellings = spellings_of(counts, renamings(options.map_class, counts)[1])
    spellings = {text: name for text, name in spellings.items() if name in plan.classes.names}
    final = settled(spellings, counts, predicted_texts(plan, sources) | set(plan.classes.renamed.values()))
    if merged := sorted({quoted(spellings[text]) for text, name in final.items() if name != spellings[text]}):
        words = phrase(
            "Among the true values, {texts} was read as another spelling of its class.", texts=enumeration(merged)
        )
        plan = plan.note("spellings", words)
    classes = Classes(set(final.values()), plan.classes.renamed)
    if len(classes) == 1 and (other := opposite(classes.names[0]) or options.positive):
        classes = classes.including([other])
    for text in spellings.keys() - final.keys():
        is_common_word = text.isalpha() and counts[text] >= max(5, 0.05 * sum(counts.values()))
        if is_common_word and loose(text) in ("none", "na") and not {*map(loose, classes.names)} <= TRUE | FALSE:
            question = phrase(
                "No model predicts {text}, which many rows have as their true value. Is it a class?", text=quoted(text)
            )
            plan = plan.ask(
                question, (("--map-class", f"{text}={text}"),), (("--where", f"{plan.actual.column}!={text}"),)
            )
    class_of = {}
    for each in plan.having(Role.ACTUAL):  # a copy of the truth may spell the classes in its own way
        class_of[each.source, each.column] = _by_spelling(sources[each.source].table, each.column, classes) | final
    return replace(plan, classes=classes, class_of=class_of)


def _by_spelling(table: Table, column: str, classes: Classes) -> dict[str, str]:
    codes = {text: classes.code(text) for text in table.profile(column).counts or ()}
    return {text: classes.names[code] for text, code in codes.items() if code is not None}


def _class_numbers(plan: Plan, sources: list[Source], number: int) -> dict[str, str]:
    """The class of each number, where the file has the true values by number too, as Spark's `indexedLabel` does."""
    table = sources[number].table
    for actual in plan.having(Role.ACTUAL, source=number):
        truth = table.sample(actual.column)
        class_of = plan.class_of[number, actual.column]
        if numbered := {str(weka_index(text)): name for text, name in class_of.items() if weka_index(text)}:
            return numbered
        for column in plan.free(number, table):
            is_named_alike = names.kinds(column) & {Word.TRUTH, Word.LABEL} or names.holds_name(column, actual.column)
            if is_named_alike and table.sample(column).is_numeric and is_recoding(table.sample(column), truth):
                pairs = zip(table.sample(column).labels, truth.texts, strict=True)
                return {code: class_of[text] for code, text in pairs if code and text in class_of}
    return {}


def label_classes(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """By their spelling, or by the file's own numbering where that makes more of them right. 1 is yes."""
    for label in plan.having(Role.LABEL):
        table = sources[label.source].table
        own = table.sample(label.column)
        texts = table.profile(label.column).counts or {}
        class_of = _by_spelling(table, label.column, plan.classes)
        if own.is_numeric and (numbers := _class_numbers(plan, sources, label.source)):
            by_number = {text: numbers[loose(text)] for text in texts if loose(text) in numbers}
            pairs = list(zip(own.texts, _true_classes(plan, sources, label.source), strict=True))
            class_of = max(class_of, by_number, key=lambda way: sum(way.get(text) == true for text, true in pairs))
        strays = [text for text in texts if text not in class_of and not is_missing(text)]
        if len(strays) == 2 and true_class(strays) is not None and (yes := true_class(plan.classes.names)) is not None:
            class_of = {text: plan.classes.names[yes if loose(text) in TRUE else 1 - yes] for text in strays}
        elif strays and (unpredicted := [name for name in plan.classes.names if name not in class_of.values()]):
            is_common = sum(texts[text] for text in strays) > 0.05 * sum(texts.values())
            if len(strays) <= len(unpredicted) and is_common and (not class_of or options.task != "multiclass"):
                if own.is_numeric and len(plan.classes) == len(own.levels) == 2:  # beside -1, a 1 may be either class
                    strays = [text for text in texts if not is_missing(text)]
                    unpredicted = plan.classes.names
                weights = {text: own.texts == text for text in strays}
                plan, likeliest = _ask_which(plan, sources, label, weights, unpredicted)
                class_of |= likeliest
            elif not class_of:
                raise InputError(
                    f"{table.name}: column {quoted(label.column)} holds {listed(strays, 5)}, and the true values are "
                    f"{listed(plan.classes.names, 5)}: they share no class. Check --actual, or use --map-class."
                )
        elif not texts:
            raise InputError(
                f"{table.name}: column {quoted(label.column)} holds thousands of texts, which are no classes."
            )
        plan = replace(plan, class_of={**plan.class_of, (label.source, label.column): class_of})
    return plan


def _true_classes(plan: Plan, sources: list[Source], number: int) -> Array:
    class_of = {
        text: name
        for each in plan.having(Role.ACTUAL)
        for text, name in plan.class_of[each.source, each.column].items()
    }
    return np.array([class_of.get(text, "") for text in truth_beside(plan, sources, number).texts], object)


def _matched(weights: Mapping[str, Array], labels: Array, classes: Sequence[str]) -> dict[str, str]:
    """Each text's class: the one on whose rows its weight is highest. The surest pairs are taken first."""
    rows = {name: labels == name for name in classes[:100]}
    gains = [
        (-np.sum(np.nan_to_num(weight)[own] - np.nan_to_num(weight).mean()), text, name)
        for text, weight in weights.items()
        for name, own in rows.items()
    ]
    matched: dict[str, str] = {}
    for _, text, name in sorted(gains):
        if text not in matched and name not in matched.values():
            matched[text] = name
    return {text: matched[text] for text in weights if text in matched}


def _ask_which(
    plan: Plan, sources: list[Source], own: Assignment, weights: Mapping[str, Array], classes: Sequence[str]
) -> tuple[Plan, dict[str, str]]:
    likeliest = _matched(weights, _true_classes(plan, sources, own.source), classes)
    ways = [likeliest]
    if len(likeliest) == 2:
        ways.append(dict(zip(likeliest, reversed(likeliest.values()), strict=True)))
    text = phrase(
        "In {file}, {model} has {texts} where the true values have {classes}. Which is which?",
        file=sources[own.source].table.name,
        model=quoted(own.model),
        texts=enumeration([quoted(each) for each in weights]),
        classes=enumeration([quoted(name) for name in classes]),
    )
    answers = [all_of("--map-class", map("=".join, way.items())) for way in ways]
    as_they_are = [(("--task", "multiclass"),)] if len(classes) < len(plan.classes) else []
    return plan.ask(text, *answers, *as_they_are), likeliest


def score_classes(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """By name. Where the names are only numbers, or no classes, the model's own labels say which is which."""
    for model in plan.models():
        if not (columns := {each.class_name: each for each in model if each.class_name is not None}):
            continue
        number, table = model[0].source, sources[model[0].source].table
        scores = {text: table.sample(each.column) for text, each in columns.items()}
        codes = {text: plan.classes.code(text, in_column_name=True) for text in columns}
        class_of = {text: plan.classes.names[code] for text, code in codes.items() if code is not None}
        is_numbered = len(columns) > 1 and all(text.isdecimal() for text in columns)
        if packed_name(model[0].column) == MATRIX_COLUMN and len(columns) == len(plan.classes):
            class_of = dict(zip(in_order(columns), _as_fitted(plan, sources), strict=False))
        elif is_numbered and not options.map_class and (numbers := _class_numbers(plan, sources, number)):
            is_other_code = len(class_of) < len(columns) or packed_name(model[0].column) != model[0].column
            class_of = (
                {text: numbers[text] for text in columns if text in numbers}
                if is_other_code or model[0].basis == Basis.LAYOUT
                else class_of
            )
        unscored = [name for name in plan.classes.names if name not in class_of.values()]
        is_open = len(class_of) < len(columns) and bool(unscored)
        for label in (each for each in model if each.role == Role.LABEL and (is_numbered or is_open)):
            labels = np.array(
                [plan.class_of[number, label.column].get(t, "") for t in table.sample(label.column).texts]
            )
            if shown := _as_labels_show(scores, labels, plan.classes.names, class_of):
                class_of, is_open = shown, False
        if is_open and options.task != "multiclass":
            unknown = {t: each.numbers for t, each in scores.items() if is_numbered or t not in class_of}
            plan, likeliest = _ask_which(
                plan, sources, model[0], unknown, plan.classes.names if is_numbered else unscored
            )
            class_of |= likeliest
        by_column = {each.column: replace(each, class_name=class_of.get(text, text)) for text, each in columns.items()}
        changed = (
            by_column.get(a.column, a) if (a.source, a.model) == (number, model[0].model) else a
            for a in plan.assignments
        )
        plan = replace(plan, assignments=tuple(changed))
    return plan


def _as_labels_show(
    scores: Mapping[str, Sample], labels: Array, classes: list[str], by_name: dict[str, str]
) -> dict[str, str] | None:
    """None unless the labels follow from the scores in just one order, and that is not the order by name."""
    predicted = set(labels) - {""}
    if len(scores) != len(classes) or len(predicted) < max(2, len(classes) - 1):
        return None
    shown = _matched({text: each.numbers for text, each in scores.items()}, labels, classes)
    if len(scores) == 2:
        follows = is_cut(Sample(pa.array(labels), None), next(iter(scores.values())))
    else:
        largest = np.nan_to_num([each.numbers for each in scores.values()]).argmax(axis=0)
        follows = (
            len(shown) == len(scores)
            and np.mean((np.array(list(shown.values()))[largest] == labels)[labels != ""]) > 0.95
        )
    return shown if follows and shown != by_name else None


def _as_fitted(plan: Plan, sources: list[Source]) -> list[str]:
    """The classes in scikit-learn's order: before any renaming, and as text where that is their type."""
    table = sources[plan.actual.source].table
    class_of = plan.class_of[plan.actual.source, plan.actual.column]
    is_typed_text = table.profile(plan.actual.column).is_text and table.origin.unit != "line"
    order = list(dict.fromkeys(class_of[text] for text in (sorted if is_typed_text else in_order)(class_of)))
    return order if len(order) == len(plan.classes) else plan.classes.names


def predicted_classes(plan: Plan, sources: list[Source], options: Options) -> Plan:
    """Adds the classes that only the models know, and with that settles the task."""
    if plan.task == "regression":
        return plan
    known = plan.classes
    unseen: dict[str, list[str]] = defaultdict(list)
    for each in plan.having(Role.LABEL, Role.SCORE):
        table = sources[each.source].table
        new = [each.class_name] if each.class_name and each.class_name not in known.names else []
        if each.role == Role.LABEL:
            texts = sorted(set(table.profile(each.column).counts or ()) - set(plan.class_of[each.source, each.column]))
            new = [text for text in texts if not is_missing(text)]
            has_many_scores = sum(other.model == each.model for other in plan.having(Role.SCORE)) > 2
            if new and len(known) == 2 and not has_many_scores and options.task != "multiclass":
                text = phrase(
                    "In {file}, {column} predicts {texts}, and the true values are only {classes}. What is meant?",
                    file=table.name,
                    column=quoted(each.column),
                    texts=enumeration([quoted(text) for text in new]),
                    classes=enumeration([quoted(name) for name in known.names]),
                )
                as_class = [all_of("--map-class", (f"{text}={name}" for text in new)) for name in known.names]
                plan = plan.ask(text, (("--task", "multiclass"),), *as_class)
        unseen[each.model or ""] += new
    classes = known.including(text for texts in unseen.values() for text in texts)
    if len(classes) < 2:
        raise InputError(
            f"The only class is {listed(classes.names)}. Name the other with --positive, or check --actual."
        )
    if len(classes) > limits.CLASSES or (options.task == "binary" and len(classes) > 2):
        raise InputError(
            f"There are {len(classes):,} classes, too many for this task: {listed(classes.names)}. "
            "Join classes with --map-class FROM=TO, or check --actual and --task."
        )
    if models := [model for model, texts in unseen.items() if texts]:
        added = [quoted(name) for name in classes.names if name not in known.names]
        words = phrase(
            "No row has {classes} as its true class. It is known only to {models}.",
            classes=enumeration(added),
            models=enumeration(models),
        )
        plan = plan.note("unseen_classes", words)
    class_of = dict(plan.class_of)
    for each in plan.having(Role.LABEL):
        place = each.source, each.column
        class_of[place] = _by_spelling(sources[each.source].table, each.column, classes) | dict(class_of[place])
    has_lone_score = any(sum(each.role != Role.LABEL for each in model) == 1 for model in plan.models())
    is_binary = len(classes) == 2 and (options.task != "multiclass" or has_lone_score)
    return replace(plan, classes=classes, class_of=class_of, task="binary" if is_binary else "multiclass")
