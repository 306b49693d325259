"""Reliability diagrams, the table by score band, and the score distributions."""

import numpy as np

from reporter.analysis.curves import charted
from reporter.analysis.json_values import count, drawn, figure
from reporter.comparison import Band, Distribution, Reliability
from reporter.inference.intervals import jeffreys
from reporter.inference.resampling import Resampling
from reporter.summaries.batch import Array, Setup
from reporter.summaries.bins import equal_weight_starts, even_bin, round_range
from reporter.summaries.classification import ClassSummary
from reporter.summaries.groups import SEED
from reporter.summaries.histogram import ScoreHistogram
from reporter.summaries.isotonic import rising_fits
from reporter.summaries.thresholds import LEAST_REACH

MOST_BLOCKS = 80
HISTOGRAM_BINS = 25
BAND_CELLS, BAND_DRAWS = 40, 200


def reliability(summary: ClassSummary, resampling: Resampling, confidence: float) -> list[Reliability]:
    setup, diagrams = resampling.setup, []
    for number, code, ranking in charted(summary, setup):
        model, blocks = setup.models[number], ranking.isotonic
        if model.has_probabilities:
            rate = blocks.weights[0] / (blocks.weights[0] + blocks.weights[1])
            kept = np.unique(np.linspace(0, len(blocks) - 1, MOST_BLOCKS).round().astype(int))[::-1]
            predicted = model.scaled(np.column_stack([blocks.score, blocks.top])[kept].ravel())
            span = max(float(predicted[-1]), LEAST_REACH)
            band = _consistency_band(ranking.coarse, number, code, resampling, confidence)
            noise = list(zip(*(drawn(each, span) for each in band), strict=True))
            steps = drawn(predicted, span), drawn(rate[kept].repeat(2), span)
            diagrams.append(Reliability(model.name, setup.classes[code], *steps, noise))
    return diagrams


def _consistency_band(
    coarse: ScoreHistogram, number: int, code: int, resampling: Resampling, confidence: float
) -> list[Array]:
    """Where the isotonic fit falls if outcomes are drawn with these probabilities (Dimitriadis and others 2021)."""
    model = resampling.setup.models[number]
    scores = model.scaled(coarse.score)
    # Cells of equal weight alone would lump the few high scores together.
    by_score = np.unique(even_bin(scores, scores[-1], scores[0], BAND_CELLS), return_index=True)[1]
    cells = coarse.pooled(np.union1d(by_score, equal_weight_starts(coarse.weights[0] + coarse.weights[1], BAND_CELLS)))
    weight = (cells.weights[0] + cells.weights[1])[::-1]
    predicted = model.scaled(cells.weights[-1][::-1] / weight).clip(0, 1)
    rows = np.clip(effective_rows(cells, number, code, resampling)[::-1].round(), 1, 1e15).astype(np.int64)
    rates = np.random.default_rng(SEED).binomial(rows, predicted, (BAND_DRAWS, len(rows))) / rows
    low, high = np.quantile(rising_fits(rates, weight), [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)
    return [predicted, low, high]


def effective_rows(cells: ScoreHistogram, number: int, code: int, resampling: Resampling) -> Array:
    """The number of equal, independent rows that would give each cell's rate its variance."""
    row_counts, counts = resampling.summary.row_counts, resampling.summary.models[number].counts
    assert counts
    share = row_counts.class_weights[code] / row_counts.weight
    others = np.arange(len(row_counts.class_weights)) != code
    of_negative = row_counts.class_squared_weights[others].sum() / (row_counts.class_weights[others].sum() or 1)
    positive, negative = cells.weights[:2]
    row_weight = (negative * row_counts.row_weights[code] + positive * of_negative) / (positive + negative)
    row_weight = np.where(row_weight > 0, row_weight, row_counts.row_weights.max())
    return (positive + negative) / row_weight / resampling.design_effect(counts.actual[:, code], share * (1 - share))


def bands(summary: ClassSummary, resampling: Resampling, confidence: float) -> list[Band]:
    """About ten bands of equal weight. Tied scores stay in one band."""
    setup, rows = resampling.setup, []
    for number, model in enumerate(setup.models):
        if not model.has_probabilities:
            continue
        coarse = summary.rankings[number][0].coarse
        band = coarse.pooled(equal_weight_starts(coarse.weights[0] + coarse.weights[1], 10))
        positive, negative, score_sum = band.weights
        weight = positive + negative
        low, high = jeffreys(positive / weight, effective_rows(band, number, setup.positive, resampling), confidence)
        ends = model.scaled(band.score), model.scaled(band.top)
        columns = np.column_stack([*ends, weight, model.scaled(score_sum / weight), positive / weight, low, high])
        for start, end, size, predicted, observed, lower, upper in columns[::-1].tolist():
            rows.append(Band(model.name, start, end, count(size), predicted, observed, figure(lower), figure(upper)))
    return rows


def score_distributions(summary: ClassSummary, setup: Setup) -> list[Distribution]:
    found = []
    for number, (model, rankings) in enumerate(zip(setup.models, summary.rankings, strict=True)):
        if not rankings:
            continue
        coarse = rankings[0].coarse
        low = -1.0 if model.is_negated else 0.0
        high = low + summary.reaches.get(number, 1)
        if not model.has_probabilities:
            low, high = round_range(coarse.score[-1], coarse.top[0])
        edges = np.linspace(low, high, HISTOGRAM_BINS + 1)
        for code, weights in zip((setup.positive, 1 - setup.positive), coarse.weights, strict=False):
            if weights.any():
                shares = np.diff([0, *coarse.share_below(weights, edges[1:-1] - 1e-12 * (high - low)), 1])
                shown = drawn(model.as_given(edges), high - low)
                found.append(Distribution(model.name, setup.classes[code], shown, drawn(shares)))
    return found
