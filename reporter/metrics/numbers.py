"""Metrics of predicted numbers. An error is actual minus predicted."""

import math

import numpy as np

from reporter.metrics.declaration import HIGHEST, LOWEST, mean_loss, metrics_of, row_losses_of
from reporter.summaries.batch import Array
from reporter.summaries.sums import Errors
from reporter.wording import phrase

loss = metrics_of("errors", best=LOWEST, bounds=(0, math.inf), is_loss=True)
fit = metrics_of("errors", best=HIGHEST, bounds=(-math.inf, 1), undefined=phrase("the actual values are all the same"))
row_loss = row_losses_of("errors")
bias = metrics_of("errors", best=0)


def _variation(squares: Array, total: Array, s: Errors) -> Array:
    """Σ (x - mean)², or NaN where only rounding keeps it from 0."""
    variation = squares - total * total / s.weight
    return np.where(variation > 1e-12 * squares, variation, np.nan)


def _baseline_squares(s: Errors) -> Array:
    """Around the mean or, with several series, around each one's own."""
    if s.within_series is None:
        return _variation(s.yy, s.y, s)
    return np.where(s.within_series > 1e-20 * s.yy, s.within_series, np.nan)


@fit(
    phrase("Correlation"),
    phrase("cov(y, p) / √(var(y) var(p))"),
    phrase("Pearson's correlation of the actual and the predicted values. It does not see bias or a wrong scale."),
    bounds=(-1, 1),
    undefined=phrase("the actual or the predicted values are all the same"),
)
def correlation(s: Errors) -> Array:
    return (s.yp - s.y * s.p / s.weight) / np.sqrt(_variation(s.yy, s.y, s)) / np.sqrt(_variation(s.pp, s.p, s))


@loss(
    phrase("RMSE"),
    phrase("√mean(e²)"),
    phrase("Root mean squared error, in the actuals' unit. Large errors weigh most."),
    tested_as="mse",
    slope=lambda first, second, _mse: 1 / (first + second or 1),
)
def rmse(s: Errors) -> Array:
    return np.sqrt(mean_loss("mse", s).clip(0))


@row_loss(phrase("MSE"), phrase("mean(e²)"), phrase("Mean squared error."))
def mse(actual: Array, predicted: Array) -> Array:
    return np.square(actual - predicted)


@row_loss(phrase("MAE"), phrase("mean(|e|)"), phrase("Mean absolute error, in the actuals' unit."))
def mae(actual: Array, predicted: Array) -> Array:
    return np.abs(actual - predicted)


@bias(
    phrase("MPE"),
    phrase("100 mean(e / y)"),
    phrase("Mean percentage error. Above 0 the predictions are too low."),
    undefined=phrase("an actual value is 0"),
    is_percent=True,
)
def mpe(s: Errors) -> Array:
    return 100 * s.relative / s.weight


@row_loss(
    phrase("MAPE"),
    phrase("100 mean(|e / y|)"),
    phrase("Mean absolute percentage error. Rows with a small actual value weigh most."),
    undefined=phrase("an actual value is 0"),
    is_percent=True,
)
def mape(actual: Array, predicted: Array) -> Array:
    return 100 * np.abs((actual - predicted) / actual)


@bias(
    phrase("WPE"),
    "100 Σe / Σy",
    phrase("Weighted percentage error: by how much the predicted total falls short."),
    undefined=phrase("the actual values sum to 0"),
    is_percent=True,
)
def wpe(s: Errors) -> Array:
    return 100 * s.error / np.where(np.abs(s.actual) > 1e-12 * s.absolute_actual, s.actual, np.nan)


@loss(
    phrase("WAPE"),
    "100 Σ|e| / Σ|y|",
    phrase("Weighted absolute percentage error, which stands in for MAPE where an actual value is 0."),
    undefined=phrase("every actual value is 0"),
    tested_as="mae",
    slope=lambda first, _second, mae: first / (mae or 1),
    is_percent=True,
)
def wape(s: Errors) -> Array:
    return 100 * s.losses["mae"] / s.absolute_actual


@fit(
    phrase("R²"),
    phrase("1 − Σe² / Σ(y − mean(y))²"),
    phrase("The share of the actuals' variation that the model accounts for; 0 is the baseline."),
    tested_as="mse",
    slope=lambda first, _second, mse: (first - 1) / (mse or 1),
)
def r2(s: Errors) -> Array:
    return 1 - s.losses["mse"] / _baseline_squares(s)


@fit(
    phrase("Adjusted R²"),
    "1 − (1 − R²)(n − 1) / (n − k − 1)",
    phrase("R² with a penalty for the model's k predictors."),
    undefined=phrase("the actual values are all the same, or there are too few rows for the predictors"),
    needs="features",
)
def adjusted_r2(s: Errors) -> Array:
    df = s.rows - (s.features or 0) - 1
    return 1 - (1 - r2(s)) * ((s.rows - 1) / df if df > 0 else np.nan)


@fit(phrase("Explained variance"), phrase("1 − var(e) / var(y)"), phrase("R² with the mean error forgiven."))
def explained_variance(s: Errors) -> Array:
    return 1 - np.nan_to_num(_variation(s.ee, s.y - s.p, s)) / _baseline_squares(s)


# New rows can always hold a larger error, so no interval is valid.
@loss(phrase("Largest error"), phrase("max |e|"), phrase("The largest absolute error of any row."), has_interval=False)
def max_error(s: Errors) -> Array:
    return np.full(len(s.weight), s.largest)


@loss(
    phrase("Median error"),
    phrase("median(|e|)"),
    phrase("Half of the rows have a smaller absolute error."),
    is_loss=False,
)
def median_ae(s: Errors) -> Array:
    return s.median.at(s.weight)[:, 0] if s.median else np.full(len(s.weight), np.nan)


@bias(phrase("Mean error"), phrase("mean(e)"), phrase("The bias. Above 0 the predictions are too low."))
def mean_error(s: Errors) -> Array:
    return s.error / s.weight
