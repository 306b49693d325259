"""Choosing and running the paired test of the difference between two models."""

from collections.abc import Sequence

import numpy as np

from reporter.inference.distributions import McNemar, Test, TTest
from reporter.inference.resampling import Resampling
from reporter.metrics import METRICS, Metric
from reporter.metrics.evaluation import evaluate
from reporter.summaries.batch import Array
from reporter.summaries.groups import RowLosses
from reporter.summaries.sums import ModelSums, map_arrays
from reporter.wording import phrase

FEWEST_FOR_DELONG = 5  # rows of a class; it takes the class's variance as known

Pair = tuple[int, int]  # a model and its reference


@np.errstate(over="ignore", invalid="ignore")
def paired_tests(resampling: Resampling, metric: Metric, pairs: Sequence[Pair]) -> list[Test | None]:
    """None where there is no test: the metric is undefined or has none, or the rows are too few."""
    if not pairs or not metric.has_interval:
        return [None] * len(pairs)
    tested = METRICS[metric.tested_as or metric.key]
    shown, gaps = (_gaps(resampling, each, pairs) for each in (metric, tested))
    row_losses = resampling.summary.row_losses.get(tested.key)
    is_too_rare = tested.family == "ranks" and resampling.summary.census.rarest_class_rows < FEWEST_FOR_DELONG
    if row_losses and resampling.is_independent and not is_too_rare:
        tests = [_by_rows(resampling, tested, row_losses, *each) for each in zip(pairs, gaps[0], strict=True)]
    elif not row_losses and resampling.can_bootstrap:
        tests = _by_bootstrap(resampling, tested, pairs, gaps)
    else:
        tests = _by_groups(resampling, tested, pairs, gaps, None if tested.family == "ranks" else row_losses)
    one_row = {model: _one_row(resampling, metric, model) for model in {model for pair in pairs for model in pair}}
    return [
        _finished(resampling, metric, test, pair, difference, max(one_row[model] for model in pair))
        for test, pair, difference in zip(tests, pairs, shown[0], strict=True)
    ]


def _gaps(resampling: Resampling, metric: Metric, pairs: Sequence[Pair]) -> Array:
    first, second = (np.column_stack([resampling.overall(metric, pair[side]) for pair in pairs]) for side in (0, 1))
    gaps = first - second
    gaps[np.abs(gaps) <= 1e-14 * np.abs(first)] = 0  # rounding is no difference
    return gaps


def _finished(
    resampling: Resampling, metric: Metric, test: Test, pair: Pair, difference: float, one_row: float
) -> Test | None:
    """On the metric's own scale, and no surer than single rows allow."""
    if isinstance(test, McNemar):
        return test
    if not np.isfinite(test.error + difference):
        return None
    first, second = (resampling.overall(metric, model)[0] for model in pair)
    error = test.error * (
        abs(metric.slope(first, second, resampling.overall(METRICS[metric.tested_as or ""], pair[0])[0]))
        if metric.slope
        else 1
    )
    if metric.family == "counts":
        # Where two models seldom disagree, the rows show too little variance, or none. As in Agresti and Min's
        # interval, one more disagreement is added.
        error = np.hypot(error, one_row)
    elif metric.family == "ranks" and error < 1e-6 * one_row and (test.difference or first in metric.bounds):
        error = one_row  # a perfect ranking shows no variance at all
    return TTest(test.name, float(difference) if test.difference else 0.0, float(error), test.freedom)


def _one_row(resampling: Resampling, metric: Metric, model: int) -> float:
    """How far a metric of classes or ranks moves if one row of the rarest class is predicted otherwise."""
    census, size = resampling.summary.census, resampling.summary.dealing.size
    if metric.family != "counts":
        return 1 / census.rarest_class_rows
    both = map_arrays(lambda sums: np.tile(sums[:size].sum(axis=0), (2, 1)), resampling.summary.models[model].counts)
    rare = np.argmin(np.where(census.class_weights > 0, census.class_weights, np.inf))
    other = np.argmax(np.where(np.arange(len(census.class_weights)) == rare, -1, both.predicted[0]))
    right, wrong = both.tp[0, rare], both.actual[0, rare] - both.tp[0, rare]
    step = min(census.row_weights[rare], max(right, wrong)) * (1 if wrong > right else -1)
    both.tp[1, rare] += step
    both.predicted[1, [rare, other]] += step, -step
    before, after = evaluate(metric, ModelSums(both), resampling.setup)[:, 0]
    return float(np.nan_to_num(abs(after - before)))


def _by_rows(resampling: Resampling, metric: Metric, losses: RowLosses, pair: Pair, gap: float) -> Test:
    census, (a, b) = resampling.summary.census, pair
    both = losses.products[a, a] + losses.products[b, b]
    squares = both - 2 * losses.products[a, b]
    if metric.key == "accuracy" and resampling.is_plain:
        disagree, lead = round(squares * census.rows / census.squared_weight), round(gap * census.rows)
        return McNemar((disagree + lead) // 2, (disagree - lead) // 2, census.rows)
    freedom = max(census.effective_rows - 1, 1)
    if metric.key == "auc":  # its row values are centred already, and carry DeLong's divisors
        name = phrase("DeLong") if resampling.is_plain else phrase("weighted DeLong")
        freedom = np.inf if resampling.is_plain else min(freedom, census.rarest_class_rows - 1)
    else:
        name = phrase("paired t") if resampling.is_plain else phrase("weighted paired t")
        squares += gap * gap * census.squared_weight - 2 * gap * (losses.sums[a] - losses.sums[b])
        squares *= census.rows / (census.rows - 1) if census.rows > 1 else np.nan
    return TTest(name, gap, np.sqrt(np.maximum(squares, 1e-15 * both)) / census.weight, freedom)


def _by_bootstrap(resampling: Resampling, metric: Metric, pairs: Sequence[Pair], gaps: Array) -> list[Test]:
    drawn = resampling.bootstrapped(metric, sorted({model for pair in pairs for model in pair}))
    freedom = np.minimum(resampling.spread(np.nan_to_num(gaps)).freedom, resampling.most_freedom(metric))
    tests: list[Test] = []
    for (a, b), gap, each in zip(pairs, gaps[0], freedom, strict=True):
        defined = (drawn[a] - drawn[b])[~np.isnan(drawn[a] - drawn[b])]
        error = defined.std(ddof=1) if len(defined) > 0.9 * len(drawn[a]) else np.nan
        tests.append(TTest(phrase("paired bootstrap"), gap, error, each))
    return tests


def _by_groups(
    resampling: Resampling, metric: Metric, pairs: Sequence[Pair], gaps: Array, losses: RowLosses | None
) -> list[Test]:
    name = phrase("paired jackknife")
    if resampling.is_serial and losses:
        name = phrase("Diebold-Mariano by cluster") if resampling.is_clustered else phrase("Diebold-Mariano")
    elif resampling.is_serial:
        name = phrase("time-series jackknife")
    elif resampling.is_clustered:
        name = phrase("cluster jackknife")
    spread, horizon = resampling.spread(gaps), resampling.setup.horizon
    most_freedom = resampling.most_freedom(metric)
    tests: list[Test] = []
    for pair, gap, variance, freedom in zip(pairs, gaps[0], spread.variance, spread.freedom, strict=True):
        if horizon and losses and losses.by_step and resampling.is_serial and not resampling.is_clustered:
            weight, first, second = losses.by_step.sums[[0, 1 + pair[0], 1 + pair[1]]]
            at_horizon = _diebold_mariano(first - second, weight, horizon)
            if at_horizon > 0:  # its truncated sum can be negative; then the lag is chosen from the data
                variance, freedom = at_horizon, len(weight) - 1
        tests.append(TTest(name, gap, np.sqrt(variance), min(freedom, most_freedom)))
    return tests


def _diebold_mariano(gaps: Array, weight: Array, horizon: int) -> float:
    """The variance of the mean difference, with the correction of Harvey, Leybourne and Newbold (1997)."""
    steps = len(weight)
    if horizon >= steps:
        return np.nan
    centred = (gaps - weight * gaps.sum() / weight.sum()) / weight.sum()
    running = np.concatenate([[0], np.cumsum(centred)])
    earlier = running[:-1] - running[np.maximum(np.arange(steps) - horizon + 1, 0)]
    return float(
        (centred * (centred + 2 * earlier)).sum() * steps / (steps + 1 - 2 * horizon + horizon * (horizon - 1) / steps)
    )
