"""Metrics of predicted classes."""

import numpy as np

from reporter.metrics.declaration import HIGHEST, Metric, metrics_of
from reporter.summaries.batch import Array
from reporter.summaries.sums import Counts
from reporter.wording import phrase

metric = metrics_of("counts", best=HIGHEST, bounds=(0, 1))


def macro(values: Array, c: Counts) -> Array:
    """The mean over the classes among the actuals."""
    present = c.actual > 0
    return np.where(present, values, 0).sum(axis=-1) / present.sum(axis=-1)


def macro_precision(c: Counts) -> Array:
    """A class that is never predicted counts as 0."""
    return macro(np.nan_to_num(precision(c)), c)


@metric(
    phrase("Accuracy"),
    "(TP + TN) / n",
    phrase("The share of rows whose class is predicted correctly."),
    trials=lambda c: c.total[..., 0],
    tested_as="accuracy",
)
def accuracy(c: Counts) -> Array:
    return c.tp.sum(axis=-1) / c.total[..., 0]


@metric(
    phrase("Balanced accuracy"),
    phrase("mean(TP / (TP + FN))"),
    phrase("The mean recall of the classes, so that a rare class counts as much as a common one."),
)
def balanced_accuracy(c: Counts) -> Array:
    return macro(recall(c), c)


@metric(
    phrase("Precision"),
    "TP / (TP + FP)",
    phrase("The share of predicted positives that are positive."),
    per_class=True,
    over_classes=macro_precision,
    trials=lambda c: c.predicted,
    undefined=phrase("the class is never predicted"),
)
def precision(c: Counts) -> Array:
    return c.tp / c.predicted


@metric(
    phrase("Recall"),
    "TP / (TP + FN)",
    phrase("The share of actual positives that are found; also called sensitivity."),
    per_class=True,
    trials=lambda c: c.actual,
    is_by_actual=True,
    undefined=phrase("there are no actual positives"),
)
def recall(c: Counts) -> Array:
    return c.tp / c.actual


@metric(
    phrase("Specificity"),
    "TN / (TN + FP)",
    phrase("The share of actual negatives that are called negative."),
    per_class=True,
    trials=lambda c: c.other_actual,
    is_by_actual=True,
    undefined=phrase("there are no actual negatives"),
)
def specificity(c: Counts) -> Array:
    return c.tn / c.other_actual


@metric(
    phrase("NPV"),
    "TN / (TN + FN)",
    phrase("Negative predictive value: the share of predicted negatives that are negative."),
    per_class=True,
    trials=lambda c: c.other_predicted,
    undefined=phrase("no row is predicted negative"),
)
def npv(c: Counts) -> Array:
    return c.tn / c.other_predicted


@metric(
    phrase("F1"),
    "2 TP / (2 TP + FP + FN)",
    phrase("The harmonic mean of precision and recall."),
    per_class=True,
    undefined=phrase("the class neither occurs nor is predicted"),
)
def f1(c: Counts) -> Array:
    return 2 * c.tp / (c.actual + c.predicted)


@metric(
    phrase("Weighted F1"),
    phrase("Σ share × F1"),
    phrase("The mean F1 of the classes, weighted by their share of the rows."),
    needs="multiclass",
)
def f1_weighted(c: Counts) -> Array:
    return (np.nan_to_num(f1(c)) * c.actual).sum(axis=-1) / c.total[..., 0]


@metric(
    phrase("F1 of macro means"),
    "2 P R / (P + R)",
    phrase("The harmonic mean of macro precision and macro recall: the F1 that Alteryx documents."),
    needs="multiclass",
)
def f1_of_macro(c: Counts) -> Array:
    mean_precision = macro_precision(c)
    mean_recall = balanced_accuracy(c)
    return np.nan_to_num(2 * mean_precision * mean_recall / (mean_precision + mean_recall))


def _agreement_beyond_chance(c: Counts) -> Array:
    return c.tp.sum(axis=-1) * c.total[..., 0] - (c.actual * c.predicted).sum(axis=-1)


@metric(
    phrase("MCC"),
    phrase("cov(y, p) / √(var(y) var(p))"),
    phrase("Matthews' correlation between the predicted and the actual class; 0 is chance."),
    bounds=(-1, 1),
    undefined=phrase("only one class occurs or is predicted"),
)
def mcc(c: Counts) -> Array:
    spreads = (c.actual * c.other_actual).sum(axis=-1) * (c.predicted * c.other_predicted).sum(axis=-1)
    return _agreement_beyond_chance(c) / np.sqrt(spreads)


@metric(
    phrase("Kappa"),
    phrase("(accuracy − chance) / (1 − chance)"),
    phrase("Cohen's agreement beyond what the class shares alone would give; 0 is chance."),
    bounds=(-1, 1),
    undefined=phrase("one class is all that occurs and is predicted"),
)
def kappa(c: Counts) -> Array:
    return _agreement_beyond_chance(c) / (c.actual * c.other_predicted).sum(axis=-1)


# Not in METRICS, since it says nothing of a model's merit. The fairness table uses it.
SELECTION_RATE = Metric(
    "selection_rate",
    "counts",
    lambda c: c.predicted / c.total,
    phrase("Selection rate"),
    "(TP + FP) / n",
    phrase("The share of rows that are predicted positive."),
    HIGHEST,
    (0, 1),
    per_class=True,
    trials=lambda c: np.broadcast_to(c.total, c.predicted.shape),
)
