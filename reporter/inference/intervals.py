"""An interval for every metric, on a scale that keeps it inside the metric's range."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from reporter.inference.resampling import Resampling
from reporter.metrics import Metric
from reporter.metrics.evaluation import trials
from reporter.summaries.batch import Array


@dataclass(frozen=True)
class Measured:
    metric: Metric
    code: int | None  # the class, or None for the overall value
    value: float
    low: float
    high: float


def wilson(share: Array, rows: Array, quantile: Array | float) -> Array:
    pull = quantile**2 / rows
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (share + pull / 2 + np.array([-half, half])) / (1 + pull)


def jeffreys(share: Array, rows: Array, confidence: float) -> tuple[Array, Array]:
    events, others, tail = share * rows + 0.5, (1 - share) * rows + 0.5, (1 - confidence) / 2
    low, high = betaincinv(events, others, tail), betaincinv(events, others, 1 - tail)
    return np.minimum(low, share), np.maximum(high, share)


def measure(
    resampling: Resampling, model: int, metrics: list[Metric], confidence: float, per_class: bool
) -> Iterator[Measured]:
    """Every metric of one model. All are handled as the columns of one array, since segments make this hot."""
    setup, sums = resampling.setup, resampling.jackknifed(model)
    names: list[tuple[Metric, int | None]] = []
    columns, shares_of = [], []
    for metric in metrics:
        values = resampling.evaluate(metric, model, sums)[:, : None if per_class else 1]
        names += [(metric, code) for code in [None, *range(values.shape[1] - 1)]]
        columns.append(values)
        shares_of.append(np.resize(trials(metric, sums, setup), values.shape[1]))
    with np.errstate(all="ignore"):
        ends = _intervals(resampling, names, np.hstack(columns), np.concatenate(shares_of), confidence)
    for (metric, code), figures in zip(names, ends.T.tolist(), strict=True):
        yield Measured(metric, code, *figures)


def _intervals(
    resampling: Resampling, names: list[tuple[Metric, int | None]], values: Array, share_of: Array, confidence: float
) -> Array:
    """Rows of the values, their lower and their upper ends."""
    census, upper_tail = resampling.summary.census, (1 + confidence) / 2
    floor, ceiling = np.array([metric.bounds for metric, _ in names]).T
    is_loss = np.array([metric.is_loss for metric, _ in names])
    value = np.clip(values[0], floor, ceiling)
    spread = resampling.spread(values)
    quantile = stdtrit(spread.freedom, upper_tail)
    reach = np.array([[-1], [1]]) * quantile * np.sqrt(spread.variance)

    # One bound: work on the log of the distance from it.
    bound = np.where(np.isfinite(floor), floor, ceiling)
    distance = value - bound
    one_bound = np.where(distance == 0, value, bound + distance * np.exp(reach / distance))

    # Two bounds: Wilson's interval for as many rows as would give this variance. Where there is no variance to go
    # by, as with 20 right out of 20, for the rows that the metric rests on.
    width = ceiling - floor
    share = (value - floor) / width
    present = census.class_weights[census.class_weights > 0]
    rarest = present.min() if len(present) else census.weight
    support = np.array([rarest if code is None else census.class_weights[code] or rarest for _, code in names])
    counted = np.where(np.isnan(share_of), support, share_of) * resampling.units / census.weight
    implied = share * (1 - share) * width**2 / spread.variance
    by_count = ~(spread.variance > 1e-24) | (share * (1 - share) < 1e-12) | (resampling.is_plain & ~np.isnan(share_of))
    rows, quantile = np.where(by_count, counted, implied), np.where(by_count, ndtri(upper_tail), quantile)
    two_bounds = floor + width * wilson(share, rows, quantile)

    ends = np.where(np.isfinite(width) & ~is_loss, two_bounds, np.where(np.isfinite(bound), one_bound, value + reach))
    ends = np.clip([np.minimum(ends[0], value), np.maximum(ends[1], value)], floor, ceiling)
    is_valid = np.isfinite(ends).all(axis=0) & [metric.has_interval for metric, _ in names]
    return np.vstack([value, np.where(is_valid, ends, np.nan)])
