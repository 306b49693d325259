"""An interval for every metric, on a scale that keeps it inside the metric's range."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from scipy.special import betaincinv, ndtri, stdtrit

from reporter.inference.resampling import Resampling
from reporter.metrics import Metric
from reporter.metrics.evaluation import trials
from reporter.summaries.batch import Array
from reporter.summaries.row_counts import RowCounts

NO_VARIANCE = 1e-24  # of a bounded metric: less than this is rounding
ON_A_BOUND = 1e-12


class IntervalEstimate(Struct, frozen=True):
    metric: Metric
    code: int | None  # the class, or None for the overall value
    value: float
    low: float
    high: float


def wilson(share: Array, rows: Array, quantile: Array | float) -> Array:
    """Wilson's (1927) interval: (p + z²/2n ± z √(p(1 − p)/n + z²/4n²)) / (1 + z²/n)."""
    pull = quantile**2 / rows
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (share + pull / 2 + np.array([-half, half])) / (1 + pull)


def jeffreys(share: Array, rows: Array, confidence: float) -> tuple[Array, Array]:
    """The equal-tailed interval of Beta(x + ½, n − x + ½), widened to hold x/n (Brown, Cai and DasGupta 2001)."""
    events = share * rows + 0.5
    others = (1 - share) * rows + 0.5
    tail = (1 - confidence) / 2
    low = betaincinv(events, others, tail)
    high = betaincinv(events, others, 1 - tail)
    return np.minimum(low, share), np.maximum(high, share)


def measure(
    resampling: Resampling, model: int, metrics: list[Metric], confidence: float, per_class: bool
) -> Iterator[IntervalEstimate]:
    """Every metric of one model. All are handled as the columns of one array, since segments make this hot."""
    setup, sums = resampling.setup, resampling.jackknifed(model)
    names: list[tuple[Metric, int | None]] = []
    columns, shares_of = [], []
    for metric in metrics:
        values = resampling.evaluate(metric, model, sums)[:, : None if per_class else 1]
        names += [(metric, code) for code in [None, *range(values.shape[1] - 1)]]
        columns.append(values)
        shares_of.append(np.resize(trials(metric, sums.counts, resampling.summary.row_counts, setup), values.shape[1]))
    with np.errstate(all="ignore"):
        ends = _intervals(resampling, names, np.hstack(columns), np.concatenate(shares_of), confidence)
    for (metric, code), figures in zip(names, ends.T.tolist(), strict=True):
        yield IntervalEstimate(metric, code, *figures)


def _intervals(
    resampling: Resampling, names: list[tuple[Metric, int | None]], values: Array, share_of: Array, confidence: float
) -> Array:
    """Rows of the values, their lower and their upper ends."""
    row_counts = resampling.summary.row_counts
    upper_tail = (1 + confidence) / 2
    floor, ceiling = np.array([metric.bounds_in(resampling.setup.task) for metric, _ in names]).T
    value, width = np.clip(values[0], floor, ceiling), ceiling - floor
    spread = resampling.spread(values)
    max_df = [resampling.max_df(metric) for metric, _ in names]
    quantile = stdtrit(np.minimum(spread.df, max_df), upper_tail)

    # With two bounds: Wilson's interval for as many rows as would give this variance. Where there is no variance to
    # go by, as with 20 right out of 20, for the rows that the metric rests on.
    share = (value - floor) / width
    counted = (
        np.where(np.isnan(share_of), _support(row_counts, names), share_of)
        * resampling.units
        / row_counts.effective_rows
    )
    implied = share * (1 - share) * width**2 / spread.variance
    by_count = ~(spread.variance > NO_VARIANCE) | (share * (1 - share) < ON_A_BOUND)
    by_count |= resampling.is_plain & ~np.isnan(share_of)
    as_share = wilson(share, np.where(by_count, counted, implied), np.where(by_count, ndtri(upper_tail), quantile))

    is_share = np.isfinite(width) & [not metric.is_loss for metric, _ in names]
    otherwise = _t_interval(value, quantile * np.sqrt(spread.variance), floor, ceiling)
    ends = np.where(is_share, floor + width * as_share, otherwise)
    ends = np.clip([np.minimum(ends[0], value), np.maximum(ends[1], value)], floor, ceiling)
    is_valid = np.isfinite(ends).all(axis=0) & [metric.has_interval for metric, _ in names]
    return np.vstack([value, np.where(is_valid, ends, np.nan)])


def _support(row_counts: RowCounts, names: list[tuple[Metric, int | None]]) -> Array:
    """The rows of each value's own class, or else of the rarest."""
    rows = row_counts.effective_class_rows
    rarest = rows[rows > 0].min() if len(rows) else row_counts.effective_rows
    return np.array([rarest if code is None else rows[code] or rarest for _, code in names])


def _t_interval(value: Array, half_width: Array, floor: Array, ceiling: Array) -> Array:
    """b + (v − b) exp(±h / (v − b)) for a bound b and half-width h; v ± h with no bound, or on it.

    On the log of the distance from the bound, where there is one.
    """
    bound = np.where(np.isfinite(floor), floor, ceiling)
    half_width = np.array([-half_width, half_width])
    distance = value - bound
    return np.where(
        np.isfinite(bound) & (distance != 0), bound + distance * np.exp(half_width / distance), value + half_width
    )
