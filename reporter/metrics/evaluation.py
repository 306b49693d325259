"""A metric's values for one model."""

import numpy as np

from reporter.metrics import METRICS, Metric
from reporter.metrics.labels import macro, macro_precision
from reporter.summaries.batch import Array, Model, Setup
from reporter.summaries.sums import ModelSums


def metrics_for(model: Model, setup: Setup, has_features: bool) -> list[Metric]:
    has = {
        "counts": model.has_labels,
        "ranks": model.has_scores,
        "losses": model.has_probabilities,
        "calibration": model.has_probabilities and setup.task == "binary",
        "errors": setup.task == "regression",
    }
    return [
        metric
        for metric in METRICS.values()
        if has[metric.family]
        and (setup.task == "multiclass" or not metric.multiclass_only)
        and (has_features or metric.key != "adjusted_r2")
    ]


def evaluate(metric: Metric, sums: ModelSums, setup: Setup) -> Array:
    """Along the sums' leading axis: the overall value in column 0, then any values per class. Undefined is NaN."""
    with np.errstate(all="ignore"):
        values = metric.compute(getattr(sums, metric.family))
        values = np.where(np.isfinite(values), values, np.nan)
        if not metric.per_class:
            return values[:, None]
        if setup.task == "binary":
            return values if metric.family == "ranks" else np.column_stack([values[:, setup.positive], values])
        if sums.counts is not None and metric.family == "counts":
            overall = macro_precision(sums.counts) if metric.key == "precision" else macro(values, sums.counts)
        else:
            present = ~np.isnan(values[0])
            overall = values[:, present].sum(axis=1) / present.sum()
        return np.column_stack([overall, values])


def trials(metric: Metric, sums: ModelSums, setup: Setup) -> Array:
    """For each of `evaluate`'s columns, the weight of the rows that it is a share of; NaN where it is no share."""
    if metric.trials is None:
        return np.array([np.nan])
    weights = np.atleast_1d(metric.trials(sums.counts)[0])
    if not metric.per_class:
        return weights
    return np.append(weights[setup.positive] if setup.task == "binary" else np.nan, weights)
