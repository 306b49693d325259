"""The final classes, the positive one, and the rule by which each model's predictions are judged."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from reporter import figures, limits
from reporter.comparison import Notice, Rule
from reporter.errors import InputError, listed, quoted
from reporter.options import Options, per_model, to_number
from reporter.reading import names
from reporter.reading.candidates import model_names
from reporter.reading.classes import Classes, is_missing, loose, true_class
from reporter.reading.facts import Score
from reporter.reading.models import Columns, read_columns
from reporter.reading.search import Found
from reporter.reading.sources import Source
from reporter.summaries.batch import Model
from reporter.wording import Phrase, enumeration, phrase, sentences


@dataclass
class ModelPlan:
    """How to make one model's part of a batch."""

    model: Model
    source: int
    label: str | None = None
    label_codes: dict[str, int] = field(default_factory=dict)
    scores: list[Score | None] = field(default_factory=list)  # None for a class that the model gives no probability
    is_of_label: bool = False
    rival: Score | None = None  # the negative class's score, where the higher of two decides
    uses_label: bool = True


@dataclass
class Meaning:
    task: str
    classes: Classes
    positive: int
    plans: list[ModelPlan]
    rules: list[Rule]


def interpret(found: Found, sources: list[Source], options: Options, notices: list[Notice]) -> Meaning:
    called, owners = model_names(found.models), [source for source, _ in found.models]
    if found.is_regression:
        _refuse_binary_options(options, "regression")
        plans = []
        for name, (source, group) in zip(called, found.models, strict=True):
            if len(group.loose) != 1 or group.by_class or group.vector:
                raise InputError(
                    f"{source.table.name}: a regression model has one column of numbers, not {listed(group.columns)}. "
                    "Give --predicted for each model, or --task multiclass."
                )
            source.roles[group.loose[0]] = phrase("prediction of {model}", model=name)
            plans.append(ModelPlan(Model(name), sources.index(source), scores=[Score(group.loose[0])]))
        return Meaning("regression", found.classes, 0, plans, [])

    is_pair = len(found.classes) <= 2
    columns = [
        read_columns(source.table, group, found.classes, is_pair, found.as_fitted) for source, group in found.models
    ]
    classes = _all_classes(found, columns, options, notices)
    judge = _Judge(classes, called, columns, options)
    plans, rules = [], []
    for name, source, each in zip(called, owners, columns, strict=True):
        plan, words = judge.plan(name, source, sources.index(source), each)
        kind = "probabilities" if plan.model.has_probabilities else "scores" if plan.model.has_scores else None
        plans.append(plan)
        rules.append(Rule(name, kind, words))  # type: ignore[arg-type]
    return Meaning(judge.task, classes, judge.positive, plans, rules)


def _refuse_binary_options(options: Options, task: str) -> None:
    given = {"--positive": options.positive, "--threshold": options.threshold, "--score-for": options.score_for}
    if wrong := [flag for flag, value in (given | {"--cost": options.cost}).items() if value]:
        raise InputError(
            f"{wrong[0]} is for two classes, and this task is {task}. Leave it out, or check --actual and --task."
        )


def _all_classes(found: Found, columns: Sequence[Columns], options: Options, notices: list[Notice]) -> Classes:
    """The actuals' classes, and any that only the models know."""
    classes, unseen = found.classes, []
    for (source, _), each in zip(found.models, columns, strict=True):
        labels = source.table.profile(each.label).counts or {} if each.label else {}
        new = sorted(text for text in labels if classes.code(text) is None and not is_missing(text))
        strays = [name for name in each.by_class if classes.code(name) is None]
        unseen += [*new, *strays]
        if strays and len(each.by_class) - len(strays) < len(classes) and options.task != "multiclass":
            unscored = [name for name in classes.names if name not in each.by_class]
            raise InputError(
                f"{source.table.name} has scores for {listed(strays, 5)}, which no row has as its true class, and none "
                f"for {listed(unscored, 5)}. Match them with --map-class FROM=TO, or give --task multiclass."
            )
        if new and len(classes) == 2 and len(each.by_class) < 3 and options.task != "multiclass":
            raise InputError(
                f"{source.table.name}: column {quoted(each.label)} predicts {listed(new, 5)}, and the true values are "
                f"only {listed(classes.names)}. Say which is meant with --map-class FROM=TO, or give --task multiclass."
            )
    if len(classes) == 1 and options.positive:
        unseen.append(options.positive)
    every = classes.including(unseen)
    if len(every) < 2:
        raise InputError(f"The only class is {listed(every.names)}. Name the other with --positive, or check --actual.")
    if len(every) > limits.CLASSES or (options.task == "binary" and len(every) > 2):
        raise InputError(
            f"There are {len(every):,} classes, too many for this task: {listed(every.names)}. "
            "Join classes with --map-class FROM=TO, or check --actual and --task."
        )
    if added := [quoted(name) for name in every.names if name not in classes.names]:
        words = phrase("The models know {classes}, which no row has as its true class.", classes=enumeration(added))
        notices.append(Notice.of("unseen_classes", words))
    return every


class _Judge:
    def __init__(self, classes: Classes, called: list[str], columns: Sequence[Columns], options: Options) -> None:
        self.classes = classes
        self.task = (
            "binary"
            if len(classes) == 2 and not (options.task == "multiclass" and self._allows(columns))
            else "multiclass"
        )
        self.positive = 0
        if self.task == "multiclass":
            _refuse_binary_options(options, self.task)
        thresholds = per_model(options.threshold, called, "--threshold")
        self.thresholds = {model: to_number(text, "--threshold") for model, text in thresholds.items()}
        stated = per_model(options.score_for, called, "--score-for")
        self.stands_for = {model: self._code(text, "--score-for") for model, text in stated.items()}
        if options.threshold and not any(each.lone or each.by_class for each in columns):
            raise InputError("--threshold needs scores, and these models give only predicted classes. Leave it out.")
        if self.task == "binary":
            self.positive, self.is_positive_sure = self._positive(columns, options)

    @staticmethod
    def _allows(columns: Sequence[Columns]) -> bool:
        return not any(each.lone for each in columns)

    def _code(self, text: str, option: str) -> int:
        code = self.classes.code(text, rename=False)
        if code is None and (code := self.classes.code(text)) is None:
            raise InputError(f"{option} {quoted(text)} is not a class. The classes are {listed(self.classes.names)}.")
        return code

    def _positive(self, columns: Sequence[Columns], options: Options) -> tuple[int, bool]:
        """The positive class, and whether a score that names no class can be taken to stand for it."""
        if options.positive is not None:
            return self._code(options.positive, "--positive"), True
        if (true := true_class(self.classes.names)) is not None:
            return true, True
        named = {self.classes.code(each.lone_class, rename=False) for each in columns if each.lone_class}
        if len(named) == 1:
            return named.pop() or 0, False
        events = [code for code, name in enumerate(self.classes.names) if loose(name) in names.EVENTS | {"yes"}]
        return (events[0] if len(events) == 1 else 1), False

    def plan(self, name: str, source: Source, number: int, columns: Columns) -> tuple[ModelPlan, Phrase]:
        plan = ModelPlan(Model(name, has_labels=True), number, columns.label)
        if columns.label:
            texts = source.table.profile(columns.label).counts or {}
            plan.label_codes = {text: code for text in texts if (code := self.classes.code(text)) is not None}
            source.roles[columns.label] = phrase("predicted class of {model}", model=name)
        by_code = {self.classes.code(text, rename=False): score for text, score in columns.by_class.items()}
        for code, score in by_code.items():
            role = phrase("score of {model} for {name}", model=name, name=self.classes.names[code or 0])
            source.roles[score.column] = phrase("scores of {model}", model=name) if score.width else role
        own_labels = phrase("The predicted class is the input's own.")
        if not (columns.lone or by_code):
            if name in self.thresholds or name in self.stands_for:
                raise InputError(
                    f"{quoted(name)} gives only predicted classes, so --threshold and --score-for do not apply to it."
                )
            return plan, own_labels
        if self.task == "binary":
            return self._binary(plan, source, columns, by_code, own_labels)
        plan.scores = [by_code.get(code) for code in range(len(self.classes))]
        if columns.lone or (None in plan.scores and not columns.are_probabilities):
            lacking = [self.classes.names[code] for code, score in enumerate(plan.scores) if score is None]
            raise InputError(
                f"{source.table.name} has no score of {quoted(name)} for the classes {listed(lacking)}. "
                "Add their columns, or match the names with --map-class FROM=TO."
            )
        plan.model = Model(name, True, True, columns.are_probabilities)
        return plan, own_labels if columns.label else phrase("The predicted class is the one with the highest score.")

    def _binary(
        self, plan: ModelPlan, source: Source, columns: Columns, by_code: dict[int | None, Score], own_labels: Phrase
    ) -> tuple[ModelPlan, Phrase]:
        name, class_names, is_probability = plan.model.name, self.classes.names, columns.are_probabilities
        stands_for, note = self.positive, None
        if columns.lone is None:
            plan.scores, plan.rival = [by_code[self.positive]], None if is_probability else by_code[1 - self.positive]
            if self.stands_for.get(name, self.positive) != self.positive:
                raise InputError(f"{quoted(name)} has a column for each class, so --score-for does not apply to it.")
        elif columns.is_of_label and name not in self.stands_for:
            plan.scores, plan.is_of_label = [columns.lone], True
            source.roles[columns.lone.column] = phrase("probability of the class that {model} predicts", model=name)
        else:
            plan.scores, stands_for = [columns.lone], self._stands_for(name, source, columns)
            source.roles[columns.lone.column] = phrase(
                "score of {model} for {name}", model=name, name=class_names[stands_for]
            )
        is_negated, positive = stands_for != self.positive, class_names[self.positive]
        if is_negated:
            note = phrase("A high score in the input stands for {name}.", name=class_names[stands_for])
        cut = self.thresholds.get(name, self.thresholds.get(None))
        if cut is not None:
            if is_probability and not 0 <= cut <= 1:
                raise InputError(
                    f"--threshold is {cut:g}, but {quoted(name)} gives probabilities. Give a value from 0 to 1, "
                    "or one for each model as MODEL=T."
                )
            plan.uses_label, plan.rival, sign, shown = False, None, "≥", cut
            if is_negated and not is_probability:  # the cut-off is on the score as its owner knows it
                cut, sign = math.nextafter(-cut, math.inf), "<"
        elif is_probability and not columns.label:
            cut, sign, shown = (math.nextafter(0.5, 1), ">", 0.5) if self.positive else (0.5, "≥", 0.5)
        if cut is not None:
            values = {"name": positive, "sign": sign, "threshold": figures.plain(shown)}
            words = phrase("Predicts {name} where the score is {sign} {threshold}.", **values)
            if is_probability:
                words = phrase("Predicts {name} where its probability is {sign} {threshold}.", **values)
        elif columns.label or plan.rival:
            words = own_labels if columns.label else phrase("The predicted class is the one with the highest score.")
        else:
            words = phrase("The scores are not probabilities, so without --threshold no class is predicted.")
        has_labels = bool(cut is not None or columns.label or plan.rival)
        plan.model = Model(name, has_labels, True, is_probability, is_negated, cut)
        return plan, sentences(words, note)

    def _stands_for(self, name: str, source: Source, columns: Columns) -> int:
        shown = self.classes.code(columns.lone_class, rename=False) if columns.lone_class else None
        for code in (self.stands_for.get(name), self.stands_for.get(None), shown):
            if code is not None:
                return code
        if not self.is_positive_sure:
            assert columns.lone
            raise InputError(
                f"{source.table.name}: nothing says whether a high {quoted(columns.lone.column)} stands for "
                f"{' or '.join(map(quoted, self.classes.names))}. Name that class with --positive, "
                "or with --score-for if it is not the positive one."
            )
        return self.positive
