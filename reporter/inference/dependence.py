"""In which ways the rows depend on each other. A date or a coarse id that the user did not name is tested first."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.special import fdtrc, ndtr

from reporter.inference import variance
from reporter.inference.paired import Pair, at_horizon
from reporter.inference.resampling import Resampling
from reporter.metrics import METRICS, Metric
from reporter.summaries.batch import Array, Setup
from reporter.summaries.groups import CLUSTER_WAYS
from reporter.summaries.summary import Summary

LEVEL = 0.05


def dependent_ways(summary: Summary, setup: Setup, metric: Metric, models: Sequence[int]) -> list[str]:
    is_sure = {
        way: not (each.is_guessed and each.is_few) for way, each in zip(CLUSTER_WAYS, setup.clusters, strict=False)
    }
    is_sure |= {"time": not setup.time_is_guessed} if setup.time else {}
    return [way for way in is_sure if is_sure[way] or _shows(way, summary, setup, metric, models)]


def _shows(way: str, summary: Summary, setup: Setup, metric: Metric, models: Sequence[int]) -> bool:
    """Tests each pair's difference and each model's own errors, and adjusts for all those tests.

    It asks whether the groups differ more than their rows explain, and whether neighbouring times are alike.
    """
    grouped = Resampling(summary, setup, [way])
    as_rows = Resampling(summary, setup, [])
    if not grouped.ways or not models:
        return False

    def figures(resampling: Resampling) -> Array:
        own = [resampling.overall(metric, model) for model in models]
        biases = [resampling.overall(METRICS["mean_error"], model) for model in models if setup.task == "regression"]
        return np.column_stack([*(first - second for first, second in combinations(own, 2)), *own, *biases])

    left_out = grouped.by_way(figures(grouped))[way]
    within = as_rows.spread(figures(as_rows))
    if (count := len(left_out)) < 2:
        return False
    across = variance.serial(left_out) if way == "time" else variance.independent(left_out)
    with np.errstate(all="ignore"):
        p_values = [fdtrc(across.df if way == "time" else count - 1, within.df, across.variance / within.variance)]
    if way == "time":
        p_values.append(ndtr(-(variance.autocorrelation(left_out) + 1 / count) * np.sqrt(count)))
    valid = np.array(p_values)[:, within.variance > 0]
    return bool((valid < LEVEL / max(valid.size, 1)).any())


def outlasts_horizon(resampling: Resampling, metric: Metric, pair: Pair) -> bool:
    """Whether a lag that is chosen from the data gives a clearly larger variance than --horizon does."""
    tested = metric.tested
    if not (found := at_horizon(resampling, tested, pair)):
        return False
    spread = resampling.spread(resampling.gap(tested, pair)[:, None])
    ratio = spread.variance[0] / found[0]
    return bool(ratio > 1.5 and fdtrc(spread.df[0], found[1], ratio) < LEVEL)
