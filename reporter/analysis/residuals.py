"""A regression's scatter plots, error distributions and bias along the predicted value."""

import numpy as np
from scipy.special import stdtrit

from reporter.analysis.json_values import count, drawn, figure, shades
from reporter.comparison import Band, Distribution, Lorenz, Scatter
from reporter.inference.resampling import Resampling
from reporter.summaries.batch import Array, Setup
from reporter.summaries.bins import equal_weight_starts
from reporter.summaries.densities import PREDICTION_BINS
from reporter.summaries.regression import NumberSummary


def scatters(summary: NumberSummary, setup: Setup) -> list[Scatter]:
    frame, found = summary.frame, []
    values = (frame.low, frame.high)
    errors = (-frame.error_reach, frame.error_reach)
    lightest = summary.row_counts.weight / summary.row_counts.rows
    heaviest = max(max(densities_of.fit.max(), densities_of.residuals.max()) for densities_of in summary.densities)

    def shade(weights: Array) -> list[str]:
        """On one scale for all models."""
        return [] if frame.as_points else shades(weights, lightest, heaviest)

    for model, densities_of in zip(setup.models, summary.densities, strict=True):
        # Sorted, so that the report does not show the rows' order.
        actual, predicted = np.array(sorted(densities_of.points)).reshape(-1, 2).T
        x, y = (drawn(each.clip(*values), frame.unit or frame.high - frame.low) for each in (actual, predicted))
        found.append(
            Scatter(model.name, "fit", values, values, x, y, shade(densities_of.fit), (frame.unit, frame.unit))
        )
        residual = drawn((actual - predicted).clip(*errors), frame.unit or frame.error_reach)
        units = frame.unit, frame.error_unit
        found.append(
            Scatter(model.name, "residuals", values, errors, y, residual, shade(densities_of.residuals), units)
        )
    return found


def error_distributions(summary: NumberSummary, setup: Setup) -> list[Distribution]:
    frame = summary.frame
    edges = drawn(frame.error_edges(), frame.unit or frame.error_reach)
    return [
        Distribution(
            model.name,
            None,
            edges,
            drawn(densities_of.residuals.sum(axis=1) / summary.row_counts.weight),
            frame.error_unit,
        )
        for model, densities_of in zip(setup.models, summary.densities, strict=True)
    ]


def bias(summary: NumberSummary, resampling: Resampling, confidence: float) -> list[Band]:
    """The mean error in up to ten bands of the predicted value."""
    edges, rows = summary.prediction_bins.edges(), []
    for number, (model, densities_of) in enumerate(zip(resampling.setup.models, summary.densities, strict=True)):
        errors, shape = summary.models[number].errors, summary.shapes[number]
        assert errors is not None
        inflation = resampling.design_effect(errors.error, errors.ee.sum() / errors.weight.sum())
        starts = equal_weight_starts(shape, int(np.clip(summary.row_counts.rows // 10, 1, 10)))
        weight, (predicted, error, w2, w2e, w2ee) = (
            np.add.reduceat(shape, starts),
            np.add.reduceat(densities_of.bias, starts, 1),
        )
        mean, effective = error / weight, weight**2 / w2
        with np.errstate(all="ignore"):
            variance = np.maximum(w2ee - 2 * mean * w2e + mean**2 * w2, 0) / weight**2 * effective / (effective - 1)
            variance = _no_surer_than_all(variance, effective, predicted / weight) if summary.frame.unit else variance
            reach = stdtrit(effective - 1, (1 + confidence) / 2) * np.sqrt(variance * inflation)
        ends = edges[starts], edges[np.append(starts[1:], PREDICTION_BINS)]
        for start, end, size, centre, value, half in np.column_stack(
            [*ends, weight, predicted / weight, mean, reach]
        ).tolist():
            rows.append(
                Band(model.name, start, end, count(size), centre, value, figure(value - half), figure(value + half))
            )
    return rows


def _no_surer_than_all(variance: Array, rows: Array, predicted: Array) -> Array:
    """A band of skewed amounts that holds no large one looks far too sure.

    So each gets at least its part of all bands' variance, in proportion to the size of its predictions.
    """
    size = np.abs(predicted) / (np.abs(predicted).mean() or 1)
    return np.maximum(variance, np.nan_to_num(variance * rows).mean() * size / rows)


def lorenz_curves(summary: NumberSummary, setup: Setup) -> list[Lorenz]:
    shares, curves = np.linspace(0, 1, 101), []
    for model, ranking in zip(setup.models, summary.rankings, strict=False):
        actual, weight = (np.append(0, np.cumsum(each[::-1]) / each.sum()) for each in ranking.coarse.weights[:2])
        curves.append(Lorenz(model.name, drawn(shares), drawn(np.interp(shares, weight, actual))))
    return curves
