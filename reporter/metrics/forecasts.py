"""Metrics of many series, and of prediction intervals."""

import math
from functools import partial
from typing import Any

import numpy as np

from reporter import formatting
from reporter.metrics.declaration import LOWEST, Metric, mean_loss, metrics_of, parameterised
from reporter.summaries.batch import Array
from reporter.summaries.sums import Errors
from reporter.wording import phrase

per_series = metrics_of("errors", best=LOWEST, bounds=(0, math.inf), is_loss=True)


def _over_series(s: Errors, key: str) -> Array:
    errors, series = s.scaled[key].T
    return errors / series


@per_series(
    phrase("Scaled MAE"),
    phrase("mean over series(MAE / mean(|y|))"),
    phrase("Each series' error for its own size, so that a small series counts as much as a large one."),
    needs="series",
    undefined=phrase("every actual value is 0"),
)
def scaled_mae(s: Errors) -> Array:
    return _over_series(s, "scaled_mae")


@per_series(
    phrase("MASE"),
    phrase("mean over series(MAE / naive MAE)"),
    phrase("Each series' error against that of the naive forecast, one season ahead, in its history."),
    needs="history",
    undefined=phrase("no series changes in its history"),
)
def mase(s: Errors) -> Array:
    return _over_series(s, "mase")


def _of_interval(key: str, level: float, *words: Any, **more: Any) -> Metric:
    usual: dict[str, Any] = {"best": LOWEST, "level": level, "undefined": phrase("a row lacks an end of its interval")}
    return Metric(key, "intervals", partial(mean_loss, key), *words, **(usual | more))


def _is_covered(actual: Array, low: Array, high: Array) -> Array:
    return np.where(np.isnan(low + high), np.nan, (low <= actual) & (actual <= high))


def _winkler(level: float, actual: Array, low: Array, high: Array) -> Array:
    """Winkler (1972): the width, plus 2 / (1 − level) times the distance of y outside the interval."""
    return high - low + 2 / (1 - level) * (np.maximum(low - actual, 0) + np.maximum(actual - high, 0))


@parameterised(0.8)
def coverage(key: str, level: float) -> Metric:
    title = phrase("Coverage at {level}", level=formatting.level(level))
    about = phrase("The share of actual values that lie within the prediction interval.")
    formula = phrase("mean(low ≤ y ≤ high)")
    return _of_interval(key, level, title, formula, about, bounds_loss=_is_covered, best=level, bounds=(0, 1))


@parameterised(0.8)
def interval_width(key: str, level: float) -> Metric:
    title = phrase("Width at {level}", level=formatting.level(level))
    about = phrase("The mean width of the prediction interval. Narrow is good only where the coverage holds.")
    return _of_interval(
        key, level, title, phrase("mean(high − low)"), about, bounds_loss=lambda _, low, high: high - low
    )


@parameterised(0.8)
def interval_score(key: str, level: float) -> Metric:
    title = phrase("Interval score at {level}", level=formatting.level(level))
    formula = phrase("mean(width + 2 × miss / (1 − L))")
    about = phrase("Winkler's score: the width, plus a penalty for how far an actual value lies outside.")
    loss = partial(_winkler, level)
    return _of_interval(key, level, title, formula, about, bounds_loss=loss, bounds=(0, math.inf), is_loss=True)
