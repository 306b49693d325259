"""Calibration slope and intercept: logistic regressions of the outcome on the logit of the probability."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.summaries.batch import Array, Batch, Model, Scope, Setup
from reporter.summaries.groups import GroupedBatch, JackknifeGroups
from reporter.summaries.merging import Extent
from reporter.summaries.ranking import Ranking
from reporter.summaries.rows import Rows
from reporter.summaries.sums import Linearised, centred

EPSILON = float(np.finfo(float).eps)
SETTLED = 1e-4  # Newton's method leaves about the square of its last step
MOST_PASSES = 8


class CalibrationFit(Struct, frozen=True):
    """`line` is the intercept and slope of the free fit, and `shift` the intercept at slope 1. NaN is no fit."""

    line: Array
    shift: float


class NewtonSums(Struct, frozen=True):
    gradient: Array  # per group: Σ r, Σ r x for the line, and Σ r for the shift
    curvature: Array  # Σ v, Σ v x, Σ v x² for the line, and Σ v for the shift
    weight: Array

    def step(self, gradient: Array) -> Array:
        v, vx, vxx, shift_v = self.curvature
        r, rx, shift_r = gradient.T
        with np.errstate(all="ignore"):
            determinant = v * vxx - vx * vx
            if not determinant > 1e-12 * v * vxx:  # all logits are the same, as where all are clipped
                determinant = np.nan
            step = np.array([(vxx * r - vx * rx) / determinant, (v * rx - vx * r) / determinant, shift_r / shift_v]).T
        return np.where(np.isfinite(step), step, np.nan)


def _terms(probability: Array, outcome: Array, fit: CalibrationFit, weight: Array | None) -> tuple[list[Array], Array]:
    """Each row's part in the gradient, and the weighted curvature."""
    clipped = np.clip(probability, EPSILON, 1 - EPSILON)
    against = (1 - clipped) / clipped
    logit = -np.log(against)
    with np.errstate(over="ignore"):
        fitted = 1 / (1 + np.exp(-fit.line[0] - fit.line[1] * logit))
        shifted = 1 / (1 + np.exp(-fit.shift) * against)
    residual = outcome - fitted
    spread = fitted - fitted * fitted
    shifted_spread = shifted - shifted * shifted
    if weight is not None:
        spread, shifted_spread = spread * weight, shifted_spread * weight
    moment = spread * logit
    curvature = np.array([spread.sum(), moment.sum(), np.einsum("i,i", moment, logit), shifted_spread.sum()])
    return [residual, residual * logit, outcome - shifted], curvature


def first_fit(ranking: Ranking, model: Model) -> CalibrationFit:
    """The fit to the coarse histogram, which is close enough that one pass over the rows usually finishes it."""
    positive, negative, score_sum = ranking.coarse.weights
    score = model.scaled(ranking.coarse.score)
    top = model.scaled(ranking.coarse.top)
    if not (positive.any() and negative.any()) or positive[top <= 0].any() or negative[score >= 1].any():
        return CalibrationFit(np.full(2, np.nan), np.nan)
    weight = positive + negative
    probability = model.scaled(score_sum / weight)
    outcome = positive / weight
    ones, zeros = (Extent(score[each > 0].min(), top[each > 0].max()) for each in (positive, negative))
    classes_overlap = ones.low < zeros.high and zeros.low < ones.high  # else the slope is infinite
    odds = np.log(positive.sum() / negative.sum())
    fit = CalibrationFit(np.array([odds, 0.0 if classes_overlap else np.nan]), 0.0)
    for iteration in range(100):
        gradient, curvature = _terms(probability, outcome, fit, weight)
        step = NewtonSums(np.zeros(0), curvature, weight).step(np.array(gradient) @ weight)
        reach = 8 / (8 + iteration)  # far from the answer, the shift's steps would overshoot for ever
        fit = CalibrationFit(fit.line + step[:2], fit.shift + np.clip(step[2], -2 * reach, 2 * reach))
        if not (np.abs(step) > 1e-6).any():
            break
    return fit


def newton_sums(setup: Setup, fits: Mapping[int, CalibrationFit], groups: GroupedBatch) -> dict[int, NewtonSums]:
    batch, slopes = groups.batch, {}
    outcome = (batch.actual == setup.positive).astype(float)
    for number, fit in fits.items():
        gradient, curvature = _terms(setup.models[number].scaled(batch.scores[number][0]), outcome, fit, batch.weight)
        slopes[number] = NewtonSums(np.column_stack([groups.sum(each) for each in gradient]), curvature, groups.weight)
    return slopes


def _another_pass(
    setup: Setup, jackknife_groups: JackknifeGroups, fits: Mapping[int, CalibrationFit], batch: Batch
) -> dict[int, NewtonSums]:
    return newton_sums(setup, fits, GroupedBatch(replace(batch, labels=[], placements=[]), jackknife_groups))


def fit_exactly(
    rows: Rows,
    setup: Setup,
    groups_by_scope: Mapping[Scope, JackknifeGroups],
    fits: dict[Scope, dict[int, CalibrationFit]],
    sums: Mapping[Scope, dict[int, NewtonSums]],
) -> dict[tuple[Scope, int], tuple[Linearised, Linearised]]:
    """The slope and the intercept of each scope's models, by Newton's method. `sums` are those at `fits`."""
    found = {}
    for _ in range(MOST_PASSES):
        unsettled: dict[Scope, dict[int, CalibrationFit]] = {scope: {} for scope in fits}
        for scope, by_model in sums.items():
            size = groups_by_scope[scope].size
            for number, slopes in by_model.items():
                step = slopes.step(slopes.gradient[:size].sum(axis=0))
                fit = CalibrationFit(fits[scope][number].line + step[:2], fits[scope][number].shift + step[2])
                influence = centred(slopes.step(slopes.gradient) * slopes.weight[:size].sum(), slopes.weight)
                moved = np.abs(step) > SETTLED
                slope = np.nan if moved[:2].any() else fit.line[1]
                shift = np.nan if moved[2] else fit.shift
                found[scope, number] = Linearised((slope,), influence[:, 1:2]), Linearised((shift,), influence[:, 2:])
                if moved.any():
                    unsettled[scope][number] = fit
        fits = {scope: each for scope, each in unsettled.items() if each}
        if not fits:
            break
        sums = rows.total(
            {scope: partial(_another_pass, setup, groups_by_scope[scope], each) for scope, each in fits.items()}
        )
    return found


def brier_parts(ranking: Ranking, brier: float) -> tuple[float, float]:
    """Miscalibration = Brier − Brier(isotonic), and discrimination = ȳ(1 − ȳ) − Brier(isotonic).

    Dimitriadis, Gneiting and Jordan (2021).
    """
    positive, negative = ranking.isotonic.weights
    total = positive.sum() + negative.sum()
    recalibrated = (positive * negative / (positive + negative)).sum() / total
    uncertainty = positive.sum() * negative.sum() / total / total
    miscalibration, discrimination = (
        part if part > 1e-15 else 0.0 for part in (brier - recalibrated, uncertainty - recalibrated)
    )
    return float(miscalibration), float(discrimination)
