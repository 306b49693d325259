"""What a metric declares about itself."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from reporter.wording import Phrase

if TYPE_CHECKING:
    from reporter.summaries.batch import Array
    from reporter.summaries.sums import RowLoss

HIGHEST, LOWEST = math.inf, -math.inf
Family = Literal["counts", "ranks", "losses", "calibration", "errors"]
Formula = Callable[[Any], "Array"]


@dataclass(frozen=True)
class Metric:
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
    multiclass_only: bool = False
    trials: Formula | None = None  # its denominator, where it is a share of rows
    is_by_actual: bool = False  # that denominator depends on the true classes alone
    has_interval: bool = True
    tested_as: str | None = None  # the row loss that its named paired test compares
    # How far the metric moves per unit of that loss, from two models' values and the first one's mean loss.
    slope: Callable[[float, float, float], float] | None = None
    row_loss: "RowLoss | None" = None  # where the metric is this loss's mean
    is_loss: bool = False  # a mean of skewed row losses
    is_percent: bool = False

    @property
    def direction(self) -> int:
        """1 where higher is better, -1 where lower is, and 0 where the ideal lies in between."""
        return {HIGHEST: 1, LOWEST: -1}.get(self.best, 0)

    @property
    def tested(self) -> "Metric":
        """The metric whose paired test it shares, or else itself."""
        return METRICS[self.tested_as or self.key]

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


def row_losses_of(family: Family) -> Callable[..., Callable[["RowLoss"], "RowLoss"]]:
    """A decorator that declares a row's loss. The metric is its mean, and gets its sums and its paired test from it."""

    def metric(title: Phrase, formula: str | Phrase, about: Phrase, **more: Any) -> Callable[["RowLoss"], "RowLoss"]:
        def declare(row_loss: "RowLoss") -> "RowLoss":
            key = row_loss.__name__
            usual: dict[str, Any] = {
                "best": LOWEST,
                "bounds": (0, math.inf),
                "is_loss": True,
                "tested_as": key,
                "row_loss": row_loss,
            }
            METRICS[key] = Metric(key, family, partial(mean_loss, key), title, formula, about, **(usual | more))
            return row_loss

        return declare

    return metric


def mean_loss(key: str, sums: Any) -> "Array":
    return sums.losses[key].clip(0) / sums.weight


def row_losses(family: Family) -> dict[str, "RowLoss"]:
    return {key: each.row_loss for key, each in METRICS.items() if each.row_loss and each.family == family}
