"""Metrics of a binary model where it will be cut. Each gives its exact sum over the scores, and its rows' influence."""

import math
from functools import partial

import numpy as np
from msgspec.structs import replace

from reporter import formatting
from reporter.metrics.declaration import HIGHEST, LOWEST, METRICS, Formula, Metric, metrics_of, parameterised
from reporter.summaries.batch import Array
from reporter.summaries.ranking import CumulativeCounts, RankStatistic
from reporter.summaries.sums import Counts, Ranks
from reporter.wording import Phrase, phrase


def _ranked(key: str, statistic: RankStatistic, title: Phrase, formula: str | Phrase, about: Phrase) -> Metric:
    return Metric(
        key,
        "ranks",
        partial(_value, key),
        title,
        formula,
        about,
        HIGHEST,
        (0, 1),
        undefined=phrase("it needs positives and negatives"),
        needs="binary",
        rank_statistic=statistic,
    )


def _value(key: str, r: Ranks) -> Array:
    return r.of(r.statistics[key])[:, 0]


def _within(limit: float, reached: Array, own: Array) -> Array:
    """The share of each cell that a running total takes in before it passes the limit."""
    return np.where(own > 0, (limit - reached + own) / np.where(own > 0, own, 1), reached <= limit).clip(0, 1)


def _recall_on_curve(c: CumulativeCounts, fpr: Array | float) -> Array:
    return np.interp(fpr, np.append(0, c.fp) / c.negatives, np.append(0, c.tp) / c.positives)


def _recall_at(fpr: float, c: CumulativeCounts) -> float:
    return float(c.positive[c.fp <= fpr * c.negatives * (1 + 1e-12)].sum() / c.positives)


def _recall_influence(fpr: float, c: CumulativeCounts) -> tuple[Array, Array]:
    """A negative above the cut pushes it up, by the ROC curve's slope.

    The slope is that of a straight line on normal scales, from a third of the odds to three times them.
    """
    from scipy.special import ndtri

    above = _within(fpr * c.negatives, c.fp, c.negative)
    odds = fpr / (1 - fpr) * np.array([1 / 3, 1, 3])
    recalls = _recall_on_curve(c, odds / (1 + odds))
    x = ndtri(odds / (1 + odds))
    y = ndtri(recalls.clip(1e-3 * fpr, 1 - 1e-3))
    slope = (y[2] - y[0]) / (x[2] - x[0]) * np.exp((x[1] ** 2 - y[1] ** 2) / 2)
    return above - recalls[1], slope * (fpr - above)


@parameterised(0.01)
def recall_at_fpr(key: str, fpr: float) -> Metric:
    return _ranked(
        key,
        RankStatistic(partial(_recall_at, fpr), partial(_recall_influence, fpr)),
        phrase("Recall at {share} FPR", share=formatting.level(fpr)),
        phrase("max TPR, FPR ≤ F"),
        phrase("The share of positives that is found where at most this share of the negatives is flagged."),
    )


def _precision_in(share: float, c: CumulativeCounts) -> float:
    top = share * (c.positives + c.negatives)
    return float((c.positive * _within(top, c.tp + c.fp, c.positive + c.negative)).sum() / top)


def _precision_influence(share: float, c: CumulativeCounts) -> tuple[Array, Array]:
    """A row that enters the top pushes out one from the cut, where the rate is that of a window around it."""
    total, reach = c.positives + c.negatives, min(share, 1 - share) / 2
    above = _within(share * total, c.tp + c.fp, c.positive + c.negative)
    found = np.interp([share - reach, share + reach], np.append(0, c.tp + c.fp) / total, np.append(0, c.tp))
    at_cut = (found[1] - found[0]) / (2 * reach * total)
    rest = at_cut - _precision_in(share, c)
    of_positive = rest + above * (1 - at_cut) / share
    of_negative = rest - above * at_cut / share
    return of_positive * c.positives / total, of_negative * c.negatives / total


@parameterised(0.05)
def precision_at_top(key: str, share: float) -> Metric:
    return _ranked(
        key,
        RankStatistic(partial(_precision_in, share), partial(_precision_influence, share)),
        phrase("Precision in the top {share}", share=formatting.level(share)),
        "TP / (S n)",
        phrase("The share of positives among the rows with the highest scores. A tie at the cut counts pro rata."),
    )


def _mcclish_slope(fpr: float) -> float:
    """McClish's scale takes the diagonal's area to 0.5, and the whole strip to 1."""
    return 0.5 / (fpr - fpr**2 / 2)


def _area_to(fpr: float, c: CumulativeCounts) -> float:
    """These cells' part of McClish's (1989) ½ (1 + (A − F²/2) / (F − F²/2)), with A the ROC area up to FPR F."""
    inside = _within(fpr * c.negatives, c.fp, c.negative)
    width = c.negative * inside / c.negatives
    recall = (c.tp - c.positive * (1 - inside / 2)) / c.positives
    return float((width * (_mcclish_slope(fpr) * (recall - fpr / 2) + 0.5 / fpr)).sum())


def _area_influence(fpr: float, c: CumulativeCounts) -> tuple[Array, Array]:
    of_positive = np.maximum(fpr - (c.fp - c.negative / 2) / c.negatives, 0)
    recall = (c.tp - c.positive / 2) / c.positives
    of_negative = _within(fpr * c.negatives, c.fp, c.negative) * (recall - _recall_on_curve(c, fpr))
    centred = of_positive - c.positive @ of_positive / c.positives, of_negative - c.negative @ of_negative / c.negatives
    return _mcclish_slope(fpr) * centred[0], _mcclish_slope(fpr) * centred[1]


@parameterised(0.1, lambda fpr: 0 < fpr <= 1)
def partial_auc(key: str, fpr: float) -> Metric:
    return _ranked(
        key,
        RankStatistic(partial(_area_to, fpr), partial(_area_influence, fpr)),
        phrase("Partial AUC to {share} FPR", share=formatting.level(fpr)),
        "∫ TPR dFPR, FPR ≤ F",
        phrase("The area under the first part of the ROC curve, on McClish's scale, where chance is 0.5."),
    )


@metrics_of("counts", best=LOWEST, bounds=(0, math.inf), is_loss=True, needs="costs")(
    phrase("Cost per row"), "(a FP + b FN) / n", phrase("The mean cost of the errors, at the costs a:b of --cost.")
)
def cost(c: Counts, by_class: tuple[float, ...] = (1, 1)) -> Array:
    return ((c.actual - c.tp) * by_class).sum(axis=-1) / c.total[..., 0]


def cost_at(costs: tuple[float, float], positive: int) -> Metric:
    compute: Formula = partial(cost, by_class=costs if positive else costs[::-1])  # type: ignore[call-arg]
    return replace(METRICS["cost"], compute=compute)
