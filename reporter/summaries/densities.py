"""The sums behind a regression's charts."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array, Batch
from reporter.summaries.bins import even_bin, round_up
from reporter.summaries.merging import Extent

CELLS = 48  # along each side of a density
PREDICTION_BINS = 4_096


class PredictionBins(Struct, frozen=True):
    """Narrow bins of the predicted value. They widen beyond `unit` from 0, so that no outlier rules them."""

    predicted: Extent
    unit: float

    def _squeezed(self, values: Array) -> Array:
        """A float's bits grow as its logarithm does, and are quicker to come by."""
        steps = (np.abs(values) + self.unit).view(np.int64) - np.float64(self.unit).view(np.int64)
        return np.copysign(steps, values)

    def _ends(self) -> list[float]:
        return self._squeezed(np.array([self.predicted.low, self.predicted.high])).tolist()

    def of(self, values: Array) -> Array:
        low, high = self._ends()
        return even_bin(self._squeezed(values), low, high, PREDICTION_BINS)

    def edges(self) -> Array:
        low, high = self._ends()
        steps = np.linspace(low, high, PREDICTION_BINS + 1)
        sizes = (np.abs(steps).astype(np.int64) + np.float64(self.unit).view(np.int64)).view(float) - self.unit
        return np.copysign(sizes, steps)


class PlotLimits(Struct, frozen=True):
    """The axes that all models share. Values beyond them are counted at the edge."""

    low: float
    high: float
    error_reach: float
    as_points: bool
    unit: float | None = None  # for skewed amounts: the axes are even in asinh(value / unit)
    error_unit: float | None = None  # wide enough that the usual errors keep their shape

    @classmethod
    def of(cls, actual: Extent, predicted: Sequence[Extent], error_reach: float, as_points: bool) -> "PlotLimits":
        span = actual.high - actual.low or actual.magnitude or 1
        every = Extent.merged([actual, *predicted])
        # One wild prediction must not squeeze all other rows into a corner.
        low = max(every.low, actual.low - span)
        high = min(every.high, actual.high + span)
        margin = 0.02 * (high - low or span)
        return cls(
            low - margin, high + margin, 1.04 * min(error_reach, 2 * span) if error_reach > 1e-300 else span, as_points
        )

    @classmethod
    def skewed(
        cls, values: Extent, largest_error: float, typical: float, usual_error: float, as_points: bool
    ) -> "PlotLimits":
        """It takes in every value. Its ends are round numbers."""
        unit = 10.0 ** math.floor(math.log10(typical))
        low, high = (round_up(max(1.05 * size, 0.4 * unit)) for size in (-values.low, values.high))
        return cls(
            -low, high, round_up(max(1.05 * largest_error, unit)), as_points, unit, round_up(max(2 * usual_error, unit))
        )

    def cell(self, values: Array) -> Array:
        return _cell(values, self.low, self.high, self.unit)

    def error_cell(self, errors: Array) -> Array:
        return _cell(errors, -self.error_reach, self.error_reach, self.error_unit)

    def error_edges(self) -> Array:
        even, unit = np.linspace(-1, 1, CELLS + 1), self.error_unit
        return unit * np.sinh(even * np.arcsinh(self.error_reach / unit)) if unit else even * self.error_reach


def _cell(values: Array, low: float, high: float, unit: float | None) -> Array:
    if unit:
        values = np.arcsinh(values / unit)
        low = math.asinh(low / unit)
        high = math.asinh(high / unit)
    return even_bin(values, low, high, CELLS)


class Densities(Struct, frozen=True):
    fit: Array  # weights by cell of the predicted and the actual value
    residuals: Array  # by cell of the error and the predicted value
    bias: Array  # per strip: Σ w p, Σ w e, Σ w², Σ w² e, Σ w² e²
    points: tuple[tuple[float, float], ...]  # actual and predicted


def densities_of(
    frame: PlotLimits,
    batch: Batch,
    predicted: Array,
    error: Array,
    actual_cell: Array,
    strip: Array,
    strip_weight: Array,
) -> Densities:
    def density(row: Array, column: Array) -> Array:
        return np.bincount(row * CELLS + column, batch.weight, CELLS * CELLS).reshape(CELLS, CELLS)

    def along(values: Array) -> Array:
        return np.bincount(strip, batch.weighted(values), PREDICTION_BINS)

    def doubly(values: Array) -> Array:
        return np.bincount(strip, batch.doubly_weighted(values), PREDICTION_BINS)

    predicted_cell, total = frame.cell(predicted), along(error)
    reweighted = (strip_weight, total) if batch.weight is None else (doubly(np.ones(len(batch))), doubly(error))
    return Densities(
        density(predicted_cell, actual_cell),
        density(frame.error_cell(error), predicted_cell),
        np.array([along(predicted), total, *reweighted, doubly(error * error)]),
        tuple(zip(batch.cases(batch.actual).tolist(), batch.cases(predicted).tolist(), strict=True))
        if frame.as_points
        else (),
    )
