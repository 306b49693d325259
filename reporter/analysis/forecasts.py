"""Forecasts by series and by step ahead."""

from functools import partial

import numpy as np

from reporter import formatting
from reporter.analysis.json_values import figure
from reporter.comparison import Forecasting, SeriesPath, SeriesRecord, StepError
from reporter.summaries.batch import Array, Forecasts, Setup
from reporter.summaries.merging import SparseSums
from reporter.summaries.regression import NumberSummary
from reporter.summaries.rows import Rows
from reporter.summaries.series import Paths, error_sums
from reporter.summaries.summary import Summary

MOST_STEPS, MOST_PATHS, MOST_TIMES = 400, 4, 120


def forecasting(rows: Rows, whole: Summary, reference: str | None, setup: Setup, points: bool) -> Forecasting | None:
    if not (isinstance(whole, NumberSummary) and whole.series and setup.forecasts):
        return None
    names = [model.name for model in setup.models]
    by_series, by_step = rows.total({None: partial(error_sums, whole.series)})[None]
    has_size = by_series.sums[0] > 0
    own = names.index(reference or names[0])
    errors = by_series.sums[1:, has_size]
    gaps = np.where(np.isclose(errors, errors[own], rtol=1e-9, atol=0), 0, errors - errors[own])
    records = [
        SeriesRecord(name, names[own], int((gap < 0).sum()), int((gap > 0).sum()), int((gap == 0).sum()))
        for name, gap in zip(names, gaps, strict=True)
        if name != names[own] and setup.has_many_series
    ]
    chosen = by_series.keys[has_size][_differing_most(errors, own)].tolist()
    paths = _paths(rows, chosen, setup.forecasts, names) if points and chosen and len(setup.forecasts.times) else []
    return Forecasting(len(by_series.keys), setup.forecasts.origins, records, _steps(by_step, names), paths)


def _steps(by_step: SparseSums | None, names: list[str]) -> list[StepError]:
    if by_step is None or len(by_step.keys) < 2:
        return []
    steps, (share, *errors) = by_step.keys[:MOST_STEPS].tolist(), by_step.sums[:, :MOST_STEPS].tolist()
    return [
        StepError(name, step, figure(error / part) if part else None)
        for name, own in zip(names, errors, strict=True)
        for step, error, part in zip(steps, own, share, strict=True)
    ]


def _differing_most(errors: Array, reference: int) -> Array:
    """Where the nearest rival is furthest ahead, and furthest behind. A lone model shows its best and worst."""
    others = [model for model in np.argsort(errors.sum(axis=1)).tolist() if model != reference]
    order = np.argsort(errors[others[0]] - errors[reference] if others else errors[reference])
    return order if len(order) <= MOST_PATHS else np.concatenate([order[: MOST_PATHS // 2], order[-MOST_PATHS // 2 :]])


def _paths(rows: Rows, chosen: list[int], forecasts: Forecasts, models: list[str]) -> list[SeriesPath]:
    found = rows.total({None: partial(Paths.of, chosen)})[None].rows
    paths = []
    for series in chosen:
        _, moments, _, actual, *predicted = found[found[:, 0] == series][-MOST_TIMES:].T
        times = _written(forecasts.times[moments.astype(int)], forecasts.are_dates)
        by_model = {model: each.tolist() for model, each in zip(models, predicted, strict=True)}
        paths.append(SeriesPath(forecasts.names[series], times, actual.tolist(), by_model))
    return paths


def _written(times: Array, are_dates: bool) -> list[str]:
    if not are_dates:
        return [formatting.plain(time) for time in times.tolist()]
    moments = times.astype("datetime64[s]")
    unit = next(each for each in ("M", "D", "m", "s") if (moments.astype(f"datetime64[{each}]") == moments).all())
    return [str(moment).replace("T", " ") for moment in moments.astype(f"datetime64[{unit}]")]
