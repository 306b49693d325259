"""Metrics of skewed amounts, such as claims. The deviances are scikit-learn's, and undefined outside their domain."""

import math
from functools import partial

import numpy as np

from reporter import formatting
from reporter.metrics.declaration import (
    HIGHEST,
    LOWEST,
    Metric,
    loss_metric,
    mean_loss,
    metrics_of,
    parameterised,
    row_losses_of,
)
from reporter.summaries.batch import Array
from reporter.summaries.sums import Errors
from reporter.wording import Phrase, phrase

metric = metrics_of("errors", on_request=True)
row_loss = row_losses_of("errors", on_request=True)
NOT_POSITIVE = phrase("an actual value or a prediction is not above 0")
NEGATIVE_OR_NO_MEAN = phrase("an actual value is under 0, or a prediction is not above 0")
NO_LOGARITHM = phrase("an actual value or a prediction is −1 or less")


def _deviance(power: float, y: Array, p: Array) -> Array:
    """The Tweedie unit deviance, with the limits at the powers 0, 1 and 2."""
    if power == 0:
        return np.square(y - p)
    if power == 1:
        half = y * np.log(np.where(y > 0, y / p, 1)) - y + p
    elif power == 2:
        half = np.log(p / y) + y / p - 1
    else:
        one, two = 1 - power, 2 - power
        half = np.maximum(y, 0) ** two / (one * two) - y * p**one / one + p**two / two
    is_valid = p > 0
    if power >= 1:
        is_valid &= y > 0 if power >= 2 else y >= 0
    return np.where(is_valid, 2 * np.maximum(half, 0), np.nan)


def _domain(power: float) -> Phrase:
    return NOT_POSITIVE if power >= 2 else NEGATIVE_OR_NO_MEAN if power >= 1 else phrase("a prediction is not above 0")


@row_loss(
    phrase("Poisson deviance"),
    phrase("2 mean(y ln(y / p) − y + p)"),
    phrase("For counts and frequencies. It is least for the true mean, however many rows are 0."),
    undefined=NEGATIVE_OR_NO_MEAN,
)
def poisson_deviance(actual: Array, predicted: Array) -> Array:
    return _deviance(1, actual, predicted)


@row_loss(
    phrase("Gamma deviance"),
    phrase("2 mean(ln(p / y) + y / p − 1)"),
    phrase("For positive amounts, such as the size of a claim. It weighs relative errors."),
    undefined=NOT_POSITIVE,
)
def gamma_deviance(actual: Array, predicted: Array) -> Array:
    return _deviance(2, actual, predicted)


@parameterised(1.5, lambda power: -10 <= power <= 0 or 1 <= power <= 10, "from 1 to 10, or from −10 to 0,")
def tweedie_deviance(key: str, power: float) -> Metric:
    return loss_metric(
        key,
        "errors",
        partial(_deviance, power),
        phrase("Tweedie deviance ({power})", power=formatting.plain(power)),
        "2 ∫ (y − t) / t^P dt, p → y",
        phrase("At a power P between 1 and 2, for amounts with many zeros. It is least for the true mean."),
        undefined=_domain(power),
    )


@metric(
    phrase("RMSLE"),
    phrase("√mean((ln(1 + y) − ln(1 + p))²)"),
    phrase("Root mean squared logarithmic error. It weighs relative errors, and favours predictions under the mean."),
    best=LOWEST,
    bounds=(0, math.inf),
    is_loss=True,
    undefined=NO_LOGARITHM,
    tested_as="msle",
    slope=lambda first, second, _msle: 1 / (first + second or 1),
)
def rmsle(s: Errors) -> Array:
    return np.sqrt(mean_loss("msle", s).clip(0))


@row_loss(phrase("MSLE"), "RMSLE²", phrase("Mean squared logarithmic error."), undefined=NO_LOGARITHM)
def msle(actual: Array, predicted: Array) -> Array:
    return np.square(np.log1p(actual) - np.log1p(predicted))


def _pinball(quantile: float, actual: Array, predicted: Array) -> Array:
    error = actual - predicted
    return np.maximum(quantile * error, (quantile - 1) * error)


@parameterised(0.9)
def pinball(key: str, quantile: float) -> Metric:
    title = phrase("Pinball loss ({quantile})", quantile=formatting.plain(quantile))
    about = phrase("For predictions of the quantile Q. It is least for the true one.")
    return loss_metric(key, "errors", partial(_pinball, quantile), title, phrase("mean(max(Q e, (Q − 1) e))"), about)


@metric(
    phrase("Lorenz Gini"),
    phrase("1 − 2 × area under the Lorenz curve"),
    phrase("How well the predictions sort small amounts from large ones; 0 is chance. It does not see bias."),
    best=HIGHEST,
    bounds=(-1, 1),
    undefined=phrase("an actual value is under 0, or all are 0"),
)
def lorenz_gini(s: Errors) -> Array:
    return s.lorenz_gini.at(s.weight)[:, 0] if s.lorenz_gini else np.full(len(s.weight), np.nan)
