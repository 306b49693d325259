"""Some rows of a column, and how the samples of two columns relate."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from reporter.reading.classes import is_missing, label_key
from reporter.reading.table import cells
from reporter.summaries.batch import Array

_PLAIN_FRACTION = re.compile(r"-?(0\.(?!0000)|[1-9]\d*\.)\d*[1-9]", re.ASCII)  # which has no other spelling


def _label(text: str) -> str:
    if _PLAIN_FRACTION.fullmatch(text):
        return text
    return "" if is_missing(text) else label_key(text[:200])


class Sample:
    def __init__(self, column: cells.Column, decimal: str | None) -> None:
        self.cells, self._decimal = column, decimal

    @cached_property
    def texts(self) -> Array:
        return np.array(cells.texts(self.cells).to_pylist(), object)

    @cached_property
    def labels(self) -> Array:
        """Spellings of one class are alike, and a missing cell is empty."""
        keys = {text: _label(text) for text in set(self.texts)}
        return np.array([keys[text] for text in self.texts], object)

    @cached_property
    def levels(self) -> set[str]:
        return set(self.labels) - {""}

    @cached_property
    def numbers(self) -> Array:
        """All NaN for a column that is mostly text."""
        read = cells.numbers(self.cells, self._decimal)
        is_number = np.abs(read.values) < 1e100
        return np.where(is_number & (is_number.sum() > len(read.unreadable)), read.values, np.nan)

    @cached_property
    def is_fractional(self) -> bool:
        return bool((self.numbers % 1 > 0).any())

    @property
    def is_numeric(self) -> bool:
        return not np.isnan(self.numbers).all()


def skill(actual: Sample, predicted: Sample) -> float:
    """How well a column predicts another: 1 at best, 0 by chance, and NaN where it is not of the right kind.

    That is Cohen's kappa for labels, |2 AUC - 1| for a score of two classes, and R² for numbers.
    """
    are_classes = not actual.is_fractional and len(actual.levels) >= 2
    if are_classes and not predicted.is_fractional and (not actual.is_numeric or len(actual.levels) <= 20):
        both = (actual.labels != "") & (predicted.labels != "")
        ours, theirs = actual.labels[both], predicted.labels[both]
        if both.any() and np.mean([text in actual.levels for text in theirs]) > (0.8 if actual.is_numeric else 0.3):
            codes = np.unique(np.concatenate([ours, theirs]), return_inverse=True)[1].reshape(2, -1)
            first, second = (np.bincount(each, minlength=codes.max() + 1) / len(each) for each in codes)
            return float((np.mean(ours == theirs) - first @ second) / (1 - first @ second or 1))
    if are_classes and len(actual.levels) == 2 and len(np.unique(predicted.numbers)) > 3:
        return abs(2 * auc(actual, predicted, max(actual.levels)) - 1)
    both = ~np.isnan(actual.numbers + predicted.numbers)
    if not both.any() or not np.var(actual.numbers[both]) > 0:
        return np.nan
    errors = np.square(actual.numbers[both] - predicted.numbers[both])
    tamed = np.minimum(errors, np.quantile(errors, 0.98))  # one wild prediction must not decide
    return max(1 - float(tamed.mean()) / float(np.var(actual.numbers[both])), -1e9)


def auc(actual: Sample, score: Sample, level: str) -> float:
    known = (actual.labels != "") & ~np.isnan(score.numbers)
    inside, outside = (np.sort(score.numbers[known & ((actual.labels == level) == side)]) for side in (True, False))
    if not (len(inside) and len(outside)):
        return np.nan
    return float(sum(np.searchsorted(outside, inside, side).mean() for side in ("left", "right"))) / 2 / len(outside)


def is_cut(label: Sample, score: Sample) -> bool:
    """Whether the label is the score cut at some threshold."""
    return len(label.levels) == 2 and score.is_fractional and abs(auc(label, score, max(label.levels)) - 0.5) > 0.4999


def is_confidence_in(label: Sample, score: Sample, certain: float) -> bool:
    """The probability of the likeliest class never falls under one over the number of classes."""
    known = score.numbers[~np.isnan(score.numbers)] / certain
    return (
        len(known) > 0 and 1 / max(len(label.levels), 2) <= known.min() < known.max() <= 1 and not is_cut(label, score)
    )


def largest_of(scores: Sequence[Sample]) -> Sample:
    """The place of each row's largest score; empty for a tie, which tools break in different ways."""
    values = np.array([each.numbers for each in scores])
    is_single = (values == values.max(axis=0)).sum(axis=0) == 1
    return Sample(pa.array(np.nan_to_num(values).argmax(axis=0), mask=~is_single), "point")


def is_recoding(first: Sample, second: Sample) -> bool:
    """Whether each value of one column goes with one value of the other, as a class's name and its number do."""
    pairs = {pair for pair in zip(first.labels, second.labels, strict=True) if all(pair)}
    return 1 < len(pairs) == len(first.levels) == len(second.levels) <= len(first.labels) / 2


def is_derived(column: Sample, actual: Sample, predicted: Sample) -> bool:
    """Whether the column is worked out from that prediction: an interval's end, an error, a cut or another code."""
    gaps = (column.numbers - predicted.numbers)[~np.isnan(column.numbers + predicted.numbers)]
    is_one_sided = len(gaps) > 0 and max(np.mean(gaps > 0), np.mean(gaps < 0)) > 0.98
    is_bound = is_one_sided and np.std(gaps) < np.nanstd(predicted.numbers) / 2
    return (
        (is_bound and not skill(actual, column) > skill(actual, predicted))  # a biased model has others on one side
        or is_function_of(column, actual, predicted)
        or is_cut(column, predicted)
        or is_recoding(column, predicted)
    )


def is_rescaling(column: Sample, other: Sample) -> bool:
    """Whether the column is the other in other units, as a prediction is before it is scaled back."""
    both = ~np.isnan(column.numbers + other.numbers)
    own, theirs = column.numbers[both], other.numbers[both]
    if len(own) < 20 or not own.std() * theirs.std() > 0:
        return False
    return bool(not 0.05 < own.std() / theirs.std() < 20 and np.corrcoef(own, theirs)[0, 1] > 0.99999)


def is_function_of(column: Sample, actual: Sample, predicted: Sample) -> bool:
    """Whether the column is an error of that prediction, or says whether it is right."""
    values, y, p = column.numbers, actual.numbers, predicted.numbers
    with np.errstate(all="ignore"):
        if column.levels == {"0", "1"}:
            is_right = actual.labels == predicted.labels
            return any(((column.labels == mark) == is_right).all() for mark in "01")
        error = np.abs(y - p)
        for derived in (error, error**2, error / np.abs(y), 100 * error / np.abs(y), np.abs(p / y)):
            gaps = np.abs(np.abs(values) - derived)[known := np.isfinite(values + derived)]
            if known.sum() < 5 or np.mean(gaps < 0.02 * np.std(derived[known])) < 0.9:
                continue
            # Where a few rows are huge, any column is near on the scale of the standard deviation.
            if np.quantile(gaps, 0.9) < 0.02 * np.quantile(derived[known], 0.9):
                return True
    return False
