"""Metrics of predicted probabilities."""

import math

import numpy as np

from reporter.metrics.declaration import HIGHEST, LOWEST, metrics_of
from reporter.summaries.batch import Array
from reporter.summaries.sums import Calibration, Losses
from reporter.wording import phrase

loss = metrics_of("losses", best=LOWEST, bounds=(0, math.inf), is_loss=True)
calibration = metrics_of("calibration")


@loss(
    phrase("Log loss"),
    "−mean(ln p(actual))",
    phrase("Punishes a low probability for the actual class, and a confident miss most of all."),
    tested_as="log_loss",
)
def log_loss(s: Losses) -> Array:
    return s.log_loss / s.weight


@loss(
    phrase("Brier score"),
    "mean((p − y)²)",
    phrase("The mean squared error of the probabilities, summed over the classes where there are more than two."),
    bounds=(0, 2),
    binary_bounds=(0, 1),
    tested_as="brier",
)
def brier(s: Losses) -> Array:
    return s.brier / s.weight


@calibration(
    phrase("Calibration slope"),
    "b: logit P(y) = a + b logit p",
    phrase("Below 1 the probabilities are too extreme, and above 1 too timid."),
    best=1,
    undefined="no finite fit exists: the classes do not overlap, the score is constant, or it is certain and wrong",
)
def calibration_slope(c: Calibration) -> Array:
    return c.slope.at(c.weight)[:, 0]


@calibration(
    phrase("Calibration intercept"),
    "a: logit P(y) = a + logit p",
    phrase("Below 0 the probabilities are too high on the whole, and above 0 too low."),
    best=0,
    undefined="no finite fit exists: only one class occurs, or the model is certain and wrong",
)
def calibration_intercept(c: Calibration) -> Array:
    return c.intercept.at(c.weight)[:, 0]


# An isotonic fit follows the noise, so both parts are biased upwards and no resampled interval is valid.
@calibration(
    phrase("Miscalibration"),
    "Brier − Brier(isotonic)",
    phrase("The part of the Brier score that recalibrating the model would remove."),
    best=LOWEST,
    bounds=(0, 1),
    has_interval=False,
)
def miscalibration(c: Calibration) -> Array:
    return np.full(len(c.weight), c.miscalibration)


@calibration(
    phrase("Discrimination"),
    "Brier(baseline) − Brier(isotonic)",
    phrase("How far the recalibrated model's Brier score is below the baseline's."),
    best=HIGHEST,
    bounds=(0, 1),
    has_interval=False,
)
def discrimination(c: Calibration) -> Array:
    return np.full(len(c.weight), c.discrimination)
