"""Whether a model beats the baseline that has no skill, on the same rows."""

import numpy as np
from scipy.special import stdtr

from reporter.inference.resampling import Resampling
from reporter.metrics import METRICS, Metric
from reporter.metrics.evaluation import evaluate
from reporter.summaries.sums import map_arrays


def skill_metric(primary: Metric) -> Metric:
    """A constant can be best on a metric of one class, such as recall."""
    if primary.family == "counts":
        return METRICS["balanced_accuracy"] if primary.per_class or primary.is_loss else primary
    if primary.rank_statistic or primary.family == "intervals":
        return METRICS["auc" if primary.rank_statistic else "mse"]
    return METRICS["brier"] if primary.family == "calibration" else primary


def beats_baseline(resampling: Resampling, metric: Metric, model: int, confidence: float) -> bool | None:
    """A one-sided paired test; None where none is possible.

    Losses on rare events are too skewed for it to have power. So a model whose loss is lower than the baseline's also
    passes where it clearly ranks the rows, or goes with the true values.
    """
    if resampling.setup.has_many_series:  # each series' mean is known only in hindsight, so it is no rival
        return None
    lead, p = _lead(resampling, metric.tested, model)
    if np.isnan(lead + p):
        return None
    if lead > 0 and p >= 1 - confidence and metric.family in ("losses", "errors"):
        p = _lead(resampling, METRICS["auc" if metric.family == "losses" else "correlation"], model)[1]
    return bool(lead > 0 and p < 1 - confidence)


def _lead(resampling: Resampling, metric: Metric, model: int) -> tuple[float, float]:
    baseline = map_arrays(resampling.leave_one_out, resampling.summary.baseline)
    constant = 0 if metric.key == "correlation" else evaluate(metric, baseline, resampling.setup)[:, 0]
    leads = metric.direction * (resampling.overall(metric, model) - constant)
    spread = resampling.spread(leads[:, None])
    with np.errstate(all="ignore"):
        t = leads[0] / np.sqrt(spread.variance[0]) if leads[0] else 0
    return float(leads[0]), float(stdtr(spread.df[0], -t))
