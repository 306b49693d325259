"""Whether a time column that the user did not name shows that the errors depend on time."""

from itertools import combinations

import numpy as np
from scipy.special import fdtrc, ndtr

from reporter.inference import variance
from reporter.inference.resampling import Resampling
from reporter.metrics import Metric
from reporter.summaries.batch import Array, Setup
from reporter.summaries.summary import Summary

LEVEL = 0.05


def is_serially_correlated(summary: Summary, setup: Setup, metric: Metric, models: list[int]) -> bool:
    """Tests each pair's difference, or a lone model's metric, in two ways, and adjusts for all those tests.

    One asks whether neighbouring times resemble each other, and one whether times differ more than rows explain.
    """
    as_series, as_rows = Resampling(summary, setup, serial=True), Resampling(summary, setup, serial=False)
    if not as_series.is_serial or not models:
        return False

    def series(resampling: Resampling) -> Array:
        values = [resampling.overall(metric, model) for model in models]
        return np.column_stack([first - second for first, second in combinations(values, 2)] or values)

    with_time = series(as_series)
    by_time = as_series.by_way(with_time)["time"]
    steps = len(by_time)
    neighbours = ndtr(-(variance.autocorrelation(by_time) + 1 / steps) * np.sqrt(steps))
    across, within = as_series.spread(with_time), as_rows.spread(series(as_rows))
    with np.errstate(all="ignore"):
        inflated = fdtrc(across.freedom, within.freedom, across.variance / within.variance)
    p_values = np.concatenate([neighbours, inflated])[np.tile(within.variance > 0, 2)]
    return bool((p_values < LEVEL / max(len(p_values), 1)).any())
