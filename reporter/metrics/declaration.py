"""What a metric declares about itself."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from msgspec import Struct

from reporter.errors import InputError, quoted
from reporter.wording import Phrase

if TYPE_CHECKING:
    from reporter.summaries.batch import Array
    from reporter.summaries.ranking import RankStatistic
    from reporter.summaries.sums import BoundsLoss, RowLoss

HIGHEST, LOWEST = math.inf, -math.inf
Family = Literal["counts", "ranks", "losses", "calibration", "errors", "intervals"]
Need = Literal["binary", "multiclass", "features", "costs", "series", "history"]
Formula = Callable[[Any], "Array"]


class Metric(Struct, frozen=True):
    key: str
    family: Family  # the field of `ModelSums` that it is written over
    compute: Formula
    title: Phrase
    formula: str | Phrase
    about: Phrase
    best: float  # HIGHEST, LOWEST or the ideal value
    bounds: tuple[float, float] = (-math.inf, math.inf)
    binary_bounds: tuple[float, float] | None = None
    undefined: Phrase | None = None
    per_class: bool = False  # it gives a value per class, which the positive class's or the macro mean sums up
    over_classes: Formula | None = None  # in place of the plain macro mean
    needs: Need | None = None
    on_request: bool = False  # it is computed only where an option or the data calls for it
    trials: Formula | None = None  # its denominator, where it is a share of rows
    is_by_actual: bool = False  # that denominator depends on the true classes alone
    has_interval: bool = True
    tested_as: str | None = None  # the row loss that its named paired test compares
    # How far the metric moves per unit of that loss, from two models' values and the first one's mean loss.
    slope: Callable[[float, float, float], float] | None = None
    row_loss: "RowLoss | None" = None  # where the metric is this loss's mean
    bounds_loss: "BoundsLoss | None" = None  # the same, of a prediction interval
    level: float | None = None  # of that interval
    rank_statistic: "RankStatistic | None" = None
    is_loss: bool = False  # a mean of skewed row losses
    is_percent: bool = False

    @property
    def direction(self) -> int:
        """1 where higher is better, -1 where lower is, and 0 where the ideal lies in between."""
        return {HIGHEST: 1, LOWEST: -1}.get(self.best, 0)

    @property
    def tested(self) -> "Metric":
        """The metric whose paired test it shares, or else itself."""
        return self if self.tested_as in (None, self.key) else METRICS[self.tested_as or ""]

    def bounds_in(self, task: str) -> tuple[float, float]:
        return self.binary_bounds if self.binary_bounds and task == "binary" else self.bounds

    def merit(self, value: float) -> float:
        return self.direction * value if self.direction else -abs(value - self.best)


METRICS: dict[str, Metric] = {}


def metrics_of(family: Family, **usual: Any) -> Callable[..., Callable[[Formula], Formula]]:
    """A decorator that declares a metric under its function's name."""

    def metric(title: Phrase, formula: str | Phrase, about: Phrase, **more: Any) -> Callable[[Formula], Formula]:
        def declare(compute: Formula) -> Formula:
            key = compute.__name__
            METRICS[key] = Metric(key, family, compute, title, formula, about, **(usual | more))
            return compute

        return declare

    return metric


def row_losses_of(family: Family, **usual: Any) -> Callable[..., Callable[["RowLoss"], "RowLoss"]]:
    """A decorator that declares a row's loss. The metric is its mean, and gets its sums and its paired test from it."""

    def metric(title: Phrase, formula: str | Phrase, about: Phrase, **more: Any) -> Callable[["RowLoss"], "RowLoss"]:
        def declare(row_loss: "RowLoss") -> "RowLoss":
            key = row_loss.__name__
            METRICS[key] = loss_metric(key, family, row_loss, title, formula, about, **(usual | more))
            return row_loss

        return declare

    return metric


def loss_metric(
    key: str, family: Family, loss: "RowLoss", title: Phrase, formula: str | Phrase, about: Phrase, **more: Any
) -> Metric:
    usual: dict[str, Any] = {"best": LOWEST, "bounds": (0, math.inf), "is_loss": True, "tested_as": key}
    return Metric(key, family, partial(mean_loss, key), title, formula, about, row_loss=loss, **(usual | more))


def mean_loss(key: str, sums: Any) -> "Array":
    return sums.losses[key] / sums.weight


class Parameterised(Struct, frozen=True):
    """Metrics whose key holds a number after @."""

    make: Callable[[str, float], Metric]  # from the whole key and its number
    example: float
    is_valid: Callable[[float], bool]
    valid: str  # in words


PARAMETERISED: dict[str, Parameterised] = {}


def parameterised(
    example: float, is_valid: Callable[[float], bool] = lambda value: 0 < value < 1, valid: str = "between 0 and 1"
) -> Callable[[Callable[[str, float], Metric]], None]:
    """A decorator that declares such metrics under its function's name."""
    return lambda make: PARAMETERISED.update({make.__name__: Parameterised(make, example, is_valid, valid)})


def metric_named(key: str) -> Metric:
    """In any letter case, and with the parameter as a number or a percentage."""
    name, has_parameter, text = (part.strip() for part in key.lower().partition("@"))
    if name in METRICS and not has_parameter:
        return METRICS[name]
    if name not in PARAMETERISED:
        known = [*METRICS, *(f"{each}@{kind.example:g}" for each, kind in PARAMETERISED.items())]
        raise InputError(f"There is no metric {quoted(key)}. The metrics are: {', '.join(known)}.")
    kind, value = PARAMETERISED[name], math.nan
    with suppress(ValueError):
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not (math.isfinite(value) and kind.is_valid(value)):
        raise InputError(f"{quoted(key)} needs a number {kind.valid} after @, such as {name}@{kind.example:g}.")
    return _with_parameter(name, float(f"{value:.10g}"))


@cache
def _with_parameter(name: str, value: float) -> Metric:
    return PARAMETERISED[name].make(f"{name}@{np.format_float_positional(value, trim='-')}", value)
