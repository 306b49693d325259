"""The sums that metrics are written over.

Every array has a leading axis. In a summary it runs over groups of rows; in a metric it runs over the whole data
(first) and its resamples, so a metric written once gives its value and its interval.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from reporter.summaries.batch import Array

RowLoss = Callable[[Any, Any], Array]  # from the true values and the predictions to each row's loss
BoundsLoss = Callable[[Array, Array, Array], Array]  # the same, from the true values and an interval's two ends


class Counts(Struct, frozen=True, dict=True):
    """Weights by class, on the last axis. Each class in turn is taken as the positive one."""

    actual: Array
    predicted: Array
    tp: Array

    @cached_property
    def total(self) -> Array:
        return self.actual.sum(axis=-1, keepdims=True)

    @cached_property
    def other_actual(self) -> Array:
        return self.total - self.actual

    @cached_property
    def other_predicted(self) -> Array:
        return self.predicted.sum(axis=-1, keepdims=True) - self.predicted

    @cached_property
    def tn(self) -> Array:
        return np.maximum(self.other_actual - (self.predicted - self.tp), 0)


class Linearised(Struct, frozen=True):
    """A statistic that is no function of sums: its exact values, and the sums of the rows' influence on them."""

    exact: tuple[float, ...]
    influence: Array

    def at(self, weight: Array) -> Array:
        moved = (self.influence - self.influence[0]) / weight[:, None]
        moved[0] = 0  # the value stands where the influence is unknown
        return np.array(self.exact) + moved


class Ranks(Struct, frozen=True):
    """A value per scored class."""

    weight: Array
    positives: Array
    negatives: Array
    auc: Linearised
    average_precision: Linearised
    ks: Linearised
    auc_balanced: Linearised | None  # against the other classes weighted equally
    statistics: dict[str, Linearised]  # those that were asked for, by key

    def of(self, statistic: Linearised) -> Array:
        """Undefined in a resample that lacks the positives or the negatives, as the exact statistic would be."""
        return np.where((self.positives > 0) & (self.negatives > 0), statistic.at(self.weight), np.nan)


class Losses(Struct, frozen=True):
    weight: Array
    losses: dict[str, Array]  # the sum of each declared row loss


class Calibration(Struct, frozen=True):
    weight: Array
    slope: Linearised
    intercept: Linearised
    miscalibration: float
    discrimination: float


class Errors(Struct, frozen=True):
    """`y`, `p` and `e` are the actual, the prediction and the error, each less its mean, which keeps squares exact."""

    weight: Array
    actual: Array
    absolute_actual: Array
    y: Array
    yy: Array
    p: Array
    pp: Array
    yp: Array
    ee: Array
    error: Array
    relative: Array
    losses: dict[str, Array]  # the sum of each declared row loss
    largest: float = np.nan
    median: Linearised | None = None
    rows: int = 0
    features: int | None = None
    lorenz_gini: Linearised | None = None
    # With series: per metric, a column of the scaled errors and one of the series' shares; and the squares around
    # each series' own mean.
    scaled: dict[str, Array] = field(default_factory=dict)
    within_series: Array | None = None


class ModelSums(Struct, frozen=True):
    counts: Counts | None = None
    ranks: Ranks | None = None
    losses: Losses | None = None
    calibration: Calibration | None = None
    errors: Errors | None = None
    intervals: Losses | None = None


def map_arrays(change: Callable[[Array], Array], sums: Any) -> Any:
    if isinstance(sums, np.ndarray):
        return change(sums)
    if isinstance(sums, dict):
        return {key: map_arrays(change, each) for key, each in sums.items()}
    if isinstance(sums, Struct):
        return replace(sums, **{name: map_arrays(change, getattr(sums, name)) for name in sums.__struct_fields__})
    return sums


def arrays_in(sums: Any) -> list[Array]:
    """In the order in which `map_arrays` meets them."""
    if isinstance(sums, np.ndarray):
        return [sums]
    if isinstance(sums, dict):
        return [each for part in sums.values() for each in arrays_in(part)]
    return [each for name in getattr(sums, "__struct_fields__", ()) for each in arrays_in(getattr(sums, name))]


def centred(influence: Array, weight: Array) -> Array:
    """Group sums of influence, as columns, shifted to a mean of 0: a coarse histogram leaves them slightly off."""
    influence = influence.reshape(len(weight), -1)
    return influence - weight[:, None] * (influence.sum(axis=0) / weight.sum())
