"""Metrics of predicted probabilities."""

from collections.abc import Sequence

import numpy as np

from reporter.metrics.declaration import HIGHEST, LOWEST, metrics_of, row_losses_of
from reporter.summaries.batch import Array
from reporter.summaries.calibration import EPSILON
from reporter.summaries.sums import Calibration
from reporter.wording import phrase

# A row loss takes a column per scored class: whether the row is of it, and its probability. A binary task has one.
row_loss = row_losses_of("losses")
calibration = metrics_of("calibration")


@row_loss(
    phrase("Log loss"),
    phrase("−mean(ln p(actual))"),
    phrase("Punishes a low probability for the actual class, and a confident miss most of all."),
)
def log_loss(is_class: Sequence[Array], probabilities: Sequence[Array]) -> Array:
    if len(probabilities) == 1:
        of_actual = np.abs(~is_class[0] - probabilities[0])  # p or 1 - p; faster than `where`
    else:
        of_actual = sum(y * p for y, p in zip(is_class, probabilities, strict=True))
    return -np.log(np.clip(of_actual, EPSILON, 1 - EPSILON))


@row_loss(
    phrase("Brier score"),
    phrase("mean((p − y)²)"),
    phrase("The mean squared error of the probabilities, summed over the classes where there are more than two."),
    bounds=(0, 2),
    binary_bounds=(0, 1),
)
def brier(is_class: Sequence[Array], probabilities: Sequence[Array]) -> Array:
    return sum((np.square(p - y) for y, p in zip(is_class, probabilities, strict=True)), np.zeros(1))


@calibration(
    phrase("Calibration slope"),
    "b: logit P(y) = a + b logit p",
    phrase("Below 1 the probabilities are too extreme, and above 1 too timid."),
    best=1,
    undefined=phrase(
        "no finite fit exists: the classes do not overlap, the score is constant, or it is certain and wrong"
    ),
)
def calibration_slope(c: Calibration) -> Array:
    return c.slope.at(c.weight)[:, 0]


@calibration(
    phrase("Calibration intercept"),
    "a: logit P(y) = a + logit p",
    phrase("Below 0 the probabilities are too high on the whole, and above 0 too low."),
    best=0,
    undefined=phrase("no finite fit exists: only one class occurs, or the model is certain and wrong"),
)
def calibration_intercept(c: Calibration) -> Array:
    return c.intercept.at(c.weight)[:, 0]


# An isotonic fit follows the noise, so both parts are biased upwards and no resampled interval is valid.
@calibration(
    phrase("Miscalibration"),
    phrase("Brier − Brier(isotonic)"),
    phrase("The part of the Brier score that recalibrating the model would remove."),
    best=LOWEST,
    bounds=(0, 1),
    has_interval=False,
)
def miscalibration(c: Calibration) -> Array:
    return np.full(len(c.weight), c.miscalibration)


@calibration(
    phrase("Discrimination"),
    phrase("Brier(baseline) − Brier(isotonic)"),
    phrase("How far the recalibrated model's Brier score is below the baseline's."),
    best=HIGHEST,
    bounds=(0, 1),
    has_interval=False,
)
def discrimination(c: Calibration) -> Array:
    return np.full(len(c.weight), c.discrimination)
