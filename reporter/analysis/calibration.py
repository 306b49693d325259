"""Reliability diagrams, the table by score band, and the score distributions."""

import numpy as np

from reporter.analysis.curves import charted
from reporter.analysis.plain import count, drawn, figure
from reporter.comparison import Band, Distribution, Reliability
from reporter.inference.intervals import jeffreys
from reporter.inference.resampling import Resampling
from reporter.summaries.batch import Setup
from reporter.summaries.bins import equal_weight_starts, round_range
from reporter.summaries.classification import ClassSummary

MOST_BLOCKS = 80
HISTOGRAM_BINS = 25


def reliability(summary: ClassSummary, setup: Setup) -> list[Reliability]:
    diagrams = []
    for number, code, ranking in charted(summary, setup):
        model, blocks = setup.models[number], ranking.isotonic
        if model.has_probabilities:
            rate = blocks.weights[0] / (blocks.weights[0] + blocks.weights[1])
            kept = np.unique(np.linspace(0, len(blocks) - 1, MOST_BLOCKS).round().astype(int))[::-1]
            predicted = model.scaled(np.column_stack([blocks.score, blocks.top])[kept].ravel())
            diagrams.append(Reliability(model.name, setup.classes[code], drawn(predicted), drawn(rate[kept].repeat(2))))
    return diagrams


def bands(summary: ClassSummary, resampling: Resampling, confidence: float) -> list[Band]:
    """About ten bands of equal weight. Tied scores stay in one band."""
    setup, census, rows = resampling.setup, summary.census, []
    for model, sums, rankings in zip(setup.models, summary.models, summary.rankings, strict=True):
        if not (model.has_probabilities and sums.counts and sums.losses):
            continue
        share = census.class_weights[setup.positive] / census.weight
        inflation = resampling.design_effect(sums.counts.actual[:, setup.positive], share * (1 - share))
        coarse = rankings[0].coarse
        band = coarse.pooled(equal_weight_starts(coarse.weights[0] + coarse.weights[1], 10))
        positive, negative, score_sum = band.weights
        weight = positive + negative
        # The number of equal rows that would give the rate's variance, where the classes weigh differently.
        of_positive, of_negative = census.row_weights[[setup.positive, 1 - setup.positive]]
        row_weight = (negative * of_positive + positive * of_negative) / weight
        row_weight = np.where(row_weight > 0, row_weight, census.row_weights.max())
        low, high = jeffreys(positive / weight, weight / row_weight / inflation, confidence)
        ends = model.scaled(band.score), model.scaled(band.top)
        columns = np.column_stack([*ends, weight, model.scaled(score_sum / weight), positive / weight, low, high])
        for start, end, size, predicted, observed, lower, upper in columns[::-1].tolist():
            rows.append(Band(model.name, start, end, count(size), predicted, observed, figure(lower), figure(upper)))
    return rows


def score_distributions(summary: ClassSummary, setup: Setup) -> list[Distribution]:
    found = []
    for model, rankings in zip(setup.models, summary.rankings, strict=True):
        if not rankings:
            continue
        coarse = rankings[0].coarse
        low, high = (-1.0, 0.0) if model.is_negated else (0.0, 1.0)
        if not model.has_probabilities:
            low, high = round_range(coarse.score[-1], coarse.top[0])
        edges = np.linspace(low, high, HISTOGRAM_BINS + 1)
        for code, weights in zip((setup.positive, 1 - setup.positive), coarse.weights, strict=False):
            if weights.any():
                shares = np.diff([0, *coarse.share_below(weights, edges[1:-1] - 1e-12 * (high - low)), 1])
                shown = drawn(model.as_given(edges), high - low)
                found.append(Distribution(model.name, setup.classes[code], shown, drawn(shares)))
    return found
