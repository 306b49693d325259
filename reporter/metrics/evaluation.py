"""A metric's values for one model."""

from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from reporter.metrics.declaration import Metric, Need
from reporter.metrics.labels import macro
from reporter.summaries.batch import Array, Model, Setup
from reporter.summaries.row_counts import RowCounts
from reporter.summaries.sums import Counts, ModelSums


def lacking(metric: Metric, model: Model, setup: Setup, given: Collection[Need]) -> str | None:
    """What the metric needs and this model has not. `given` holds the needs that options meet."""
    probabilities = "probabilities, which lie in 0 to 1 and add up to 1"
    of_family = {
        "counts": (model.has_labels, "predicted classes or --threshold"),
        "ranks": (model.has_scores, "scores"),
        "losses": (model.has_probabilities, probabilities),
        "calibration": (model.has_probabilities and setup.task == "binary", f"two classes and {probabilities}"),
        "errors": (setup.task == "regression", "a regression"),
        "intervals": (metric.level in model.levels, "a prediction interval of that level"),
    }
    forecasts = setup.forecasts
    of_need = {
        None: (True, ""),
        "binary": (setup.task == "binary", "two classes"),
        "multiclass": (setup.task == "multiclass", "more than two classes"),
        "features": ("features" in given, "--features"),
        "costs": ("costs" in given and setup.task == "binary", "two classes and --cost"),
        "series": (setup.has_many_series, "several series; name their column with --series"),
        "history": (bool(forecasts and forecasts.naive_errors is not None), "--history"),
    }
    return next((words for is_met, words in (of_family[metric.family], of_need[metric.needs]) if not is_met), None)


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


def trials(metric: Metric, counts: Counts | None, row_counts: RowCounts, setup: Setup) -> Array:
    """For each of `evaluate`'s columns, the number of equal rows that it is a share of; NaN where it is no share."""
    if metric.trials is None or counts is None:
        return np.array([np.nan])
    if metric.is_by_actual:
        rows = metric.trials(replace(counts, actual=row_counts.effective_class_rows[None]))[0]
    else:  # a row of the heaviest class could be the next miss
        rows = np.atleast_1d(metric.trials(counts)[0]) / row_counts.row_weights.max()
    if not metric.per_class:
        return rows
    return np.append(rows[setup.positive] if setup.task == "binary" else np.nan, rows)
