"""A metric's values for one model."""

from dataclasses import replace

import numpy as np

from reporter.metrics import METRICS, Metric
from reporter.metrics.labels import macro
from reporter.summaries.batch import Array, Model, Setup
from reporter.summaries.census import Census
from reporter.summaries.sums import Counts, ModelSums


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
            overall = metric.over_classes(sums.counts) if metric.over_classes else macro(values, sums.counts)
        else:
            overall = np.nansum(values, axis=1) / (~np.isnan(values)).sum(axis=1)
        return np.column_stack([overall, values])


def trials(metric: Metric, counts: Counts | None, census: Census, setup: Setup) -> Array:
    """For each of `evaluate`'s columns, the number of equal rows that it is a share of; NaN where it is no share."""
    if metric.trials is None or counts is None:
        return np.array([np.nan])
    if metric.is_by_actual:
        rows = metric.trials(replace(counts, actual=census.effective_class_rows[None]))[0]
    else:  # a row of the heaviest class could be the next miss
        rows = np.atleast_1d(metric.trials(counts)[0]) / census.row_weights.max()
    if not metric.per_class:
        return rows
    return np.append(rows[setup.positive] if setup.task == "binary" else np.nan, rows)
