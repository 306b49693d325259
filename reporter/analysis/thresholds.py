"""A binary model's counts, metrics and net benefit at each threshold, and the best thresholds."""

from itertools import compress
from typing import Literal

import numpy as np

from reporter.analysis.json_values import count, figure
from reporter.analysis.rounding import round_between
from reporter.comparison import BestThreshold, Figures, FineThresholds, Threshold
from reporter.metrics import labels
from reporter.summaries.batch import Array, Model, Setup
from reporter.summaries.bins import round_range
from reporter.summaries.classification import ClassSummary
from reporter.summaries.histogram import ScoreHistogram
from reporter.summaries.sums import Counts
from reporter.summaries.thresholds import HUNDREDTHS


def _net_benefit(tp: Array | float, fp: Array | float, total: float, threshold: Array) -> Array:
    """(TP − FP t/(1 − t)) / n (Vickers and Elkin 2006)."""
    with np.errstate(all="ignore"):
        return (tp - fp * threshold / (1 - threshold)) / total


def _rows(model: Model, threshold: Array, positive: Array, negative: Array) -> list[Threshold]:
    """`positive` and `negative` are the weights that each threshold adds, from the highest down to take in all."""
    tp, fp = np.cumsum(positive), np.cumsum(negative)
    fn, tn = tp[-1] - tp, fp[-1] - fp
    pairs = ((fp + tn, tp + fn), (fn + tn, tp + fp), (tn, tp))
    counts = Counts(*(np.column_stack(pair) for pair in pairs))
    benefit = _net_benefit(tp, fp, tp[-1] + fp[-1], threshold) if model.has_probabilities else tp * np.nan
    with np.errstate(all="ignore"):
        shares = [metric(counts)[:, 1] for metric in (labels.precision, labels.recall, labels.specificity, labels.f1)]
        figures = np.column_stack([benefit, labels.accuracy(counts), *shares]).tolist()
    cells = np.column_stack([tp, fp, fn, tn]).tolist()
    return [
        Threshold(model.name, at, *map(count, weights), *map(figure, values))
        for at, weights, values in zip(threshold.tolist(), cells, figures, strict=True)
    ]


def _cuts(model: Model, cells: ScoreHistogram, no_points: bool) -> Array:
    """The `--threshold` that takes in no cell, and then the one that takes in each cell from the highest down.

    Any number in the gap between two cells cuts alike, so each is the one that is shortest to write.
    """
    low, high = round_range(cells.score[-1], cells.top[0])
    above = model.as_given(np.append(high, cells.score))
    below = model.as_given(np.append(cells.top, low))
    cuts = []
    for lower, upper in map(sorted, zip(below.tolist(), above.tolist(), strict=True)):
        between = round_between(lower, upper)
        cuts.append(between if no_points else min(between, upper, key=_digits))
    return np.clip(cuts, 0, None) if model.has_probabilities else np.array(cuts)


def _digits(value: float) -> int:
    return len(np.format_float_positional(value, trim="-"))


def _of_probabilities(summary: ClassSummary, setup: Setup, number: int, steps: Array) -> list[Threshold]:
    losses = summary.totals[number].losses
    assert losses and losses.by_threshold is not None
    negative, positive = losses.by_threshold[::-1].T
    rows = _rows(setup.models[number], summary.thresholds[::-1], positive, negative)[::-1]
    return list(compress(rows, np.isin(summary.thresholds, steps)))


def thresholds(summary: ClassSummary, setup: Setup, no_points: bool) -> list[Threshold]:
    """Every 0.01 for probabilities; for other scores, about a hundred cuts between their own values."""
    rows = []
    for number, (model, rankings) in enumerate(zip(setup.models, summary.rankings, strict=True)):
        if model.has_probabilities:
            rows += _of_probabilities(summary, setup, number, HUNDREDTHS)
        elif rankings:
            coarse = rankings[0].coarse
            coarse = coarse.pooled(np.arange(0, len(coarse), len(coarse) // 100 + 1))
            rows += _rows(model, _cuts(model, coarse, no_points)[1:], *coarse.weights[:2])[::-1]
    return rows


def fine_thresholds(summary: ClassSummary, setup: Setup) -> FineThresholds | None:
    steps = np.setdiff1d(summary.thresholds, HUNDREDTHS)
    if not len(steps):
        return None
    return FineThresholds(
        {setup.models[number].name: reach for number, reach in summary.reaches.items() if reach < 1},
        [row for number in summary.reaches for row in _of_probabilities(summary, setup, number, steps)],
        list(zip(steps.tolist(), treat_all(summary, setup, steps), strict=True)),
    )


def treat_all(summary: ClassSummary, setup: Setup, steps: Array = HUNDREDTHS) -> Figures:
    positives = summary.row_counts.class_weights[setup.positive]
    total = summary.row_counts.weight
    return list(map(figure, _net_benefit(positives, total - positives, total, steps)))


def best_thresholds(
    summary: ClassSummary, setup: Setup, costs: tuple[float, float] | None, no_points: bool
) -> list[BestThreshold]:
    """Exact: each of these aims is best at a corner of the ROC curve's hull."""
    best = []
    for model, rankings in zip(setup.models, summary.rankings, strict=True):
        if not rankings or np.isnan(rankings[0].auc):
            continue
        hull = rankings[0].isotonic
        rows = _rows(model, _cuts(model, hull, no_points), *(np.append(0, each) for each in hull.weights))
        aims: dict[Literal["f1", "youden", "cost"], list[float]] = {
            "f1": [row.f1 or 0.0 for row in rows],
            "youden": [(row.recall or 0) + (row.specificity or 0) - 1 for row in rows],
        }
        if costs:
            aims["cost"] = [(costs[0] * row.fp + costs[1] * row.fn) / summary.row_counts.weight for row in rows]
        for aim, values in aims.items():
            at = int(np.argmin(values) if aim == "cost" else np.argmax(values))
            best.append(BestThreshold(aim, values[at], rows[at]))
    return best
