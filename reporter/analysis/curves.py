"""Confusion cells, ROC, precision-recall, gain and lift curves, and the gains table."""

from collections.abc import Iterator

import numpy as np

from reporter.analysis.json_values import count, drawn, figure
from reporter.comparison import ConfusionCell, Curve, Figures, Gain
from reporter.summaries.batch import Array, Model, Setup
from reporter.summaries.classification import ClassSummary
from reporter.summaries.ranking import Ranking

MOST_POINTS = 100
MOST_CHARTED_CLASSES = 9
DENSE_CLASSES = 20  # up to here, empty confusion cells are listed too


def confusion(summary: ClassSummary, setup: Setup) -> list[ConfusionCell]:
    size, rows = len(setup.classes), []
    for model, totals in zip(setup.models, summary.totals, strict=True):
        if totals.labels:
            cells = dict.fromkeys(range(size * size if size <= DENSE_CLASSES else 0), 0.0)
            cells |= zip(totals.labels.confusion.keys.tolist(), totals.labels.confusion.sums[0].tolist(), strict=True)
            for key, weight in cells.items():
                rows.append(
                    ConfusionCell(model.name, setup.classes[key // size], setup.classes[key % size], count(weight))
                )
    return rows


def charted(summary: ClassSummary, setup: Setup) -> Iterator[tuple[int, int, Ranking]]:
    """The model, class and ranking of each curve: for the commonest classes, where both sides occur."""
    commonest = np.argsort(-summary.row_counts.class_weights, kind="stable")[:MOST_CHARTED_CLASSES]
    for number, rankings in enumerate(summary.rankings):
        for code, ranking in zip(setup.scored_classes, rankings, strict=False):
            if code in commonest and not np.isnan(ranking.auc):
                yield number, code, ranking


def _reached(ranking: Ranking) -> tuple[Array, Array]:
    """The positive and the negative weight above each cell's lower end, starting from none."""
    positive, negative = ranking.coarse.weights[:2]
    return np.append(0, np.cumsum(positive)), np.append(0, np.cumsum(negative))


def curves(summary: ClassSummary, setup: Setup) -> list[Curve]:
    found = []
    for number, code, ranking in charted(summary, setup):
        tp, fp = _reached(ranking)
        along = tp / tp[-1] + fp / fp[-1]
        # Real corners, evenly along the ROC curve. A long run of ties is straight there but bent in the other
        # charts, so it gets its two ends and points in between.
        even = np.linspace(0, 2, MOST_POINTS)
        corners = np.searchsorted(along, even).clip(0, len(along) - 1)
        is_long = np.append(False, np.diff(along) > 4 / MOST_POINTS)
        places = np.unique(np.concatenate([along[corners], along[:-1][is_long[1:]], even[is_long[corners]]]))
        tp, fp = np.interp(places, along, tp), np.interp(places, along, fp)
        precision = tp[1:] / (tp[1:] + fp[1:])
        precision = np.append(precision[0], precision)
        total = tp[-1] + fp[-1]
        model = setup.models[number]
        curve = Curve(
            model.name,
            setup.classes[code],
            flagged=drawn((tp + fp) / total),
            recall=drawn(tp / tp[-1]),
            false_positive_rate=drawn(fp / fp[-1]),
            precision=drawn(precision),
            lift=drawn(precision * total / tp[-1]),
            threshold=_scores_at(places, along, ranking, model),
        )
        found.append(curve)
    return found


def _scores_at(places: Array, along: Array, ranking: Ranking, model: Model) -> Figures:
    """The last score that each point of a curve takes in, to four significant digits."""
    corners = np.searchsorted(along, places)
    scores = model.as_given(np.append(np.nan, ranking.coarse.score))[corners]
    return [figure(float(f"{score:.4g}")) for score in np.where(along[corners] == places, scores, np.nan).tolist()]


def gains(summary: ClassSummary, setup: Setup) -> list[Gain]:
    """Rows that tie across a decile's edge are shared out in proportion."""
    rows = []
    for number, _, ranking in charted(summary, setup):
        tp, fp = _reached(ranking)
        total, shares = tp[-1] + fp[-1], np.arange(11) / 10
        found = np.interp(shares * total, tp + fp, tp)
        for decile in range(1, 11):
            rate = (found[decile] - found[decile - 1]) / (total / 10)
            captured = found[decile] / tp[-1]
            rows.append(
                Gain(setup.models[number].name, decile, float(rate), float(captured), float(captured / shares[decile]))
            )
    return rows
