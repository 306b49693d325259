"""Choosing and running the paired test of the difference between two models."""

from collections.abc import Callable, Sequence

import numpy as np

from reporter.inference.distributions import McNemar, Test, TTest
from reporter.inference.resampling import Resampling
from reporter.metrics import Metric
from reporter.metrics.evaluation import evaluate
from reporter.summaries.batch import Array
from reporter.summaries.groups import RowLosses
from reporter.summaries.sums import ModelSums, map_arrays
from reporter.wording import Phrase, phrase

FEWEST_FOR_DELONG = 5  # rows of a class; it takes the class's variance as known

Pair = tuple[int, int]  # a model and its reference
Method = Callable[[Phrase, Resampling, Metric, Sequence[Pair], Array], list[Test]]


@np.errstate(over="ignore", invalid="ignore")
def paired_tests(resampling: Resampling, metric: Metric, pairs: Sequence[Pair]) -> list[Test | None]:
    """None where there is no test: the metric is undefined or has none, or the rows are too few."""
    if not pairs or not metric.has_interval:
        return [None] * len(pairs)
    tested = metric.tested
    shown, gaps = (_gaps(resampling, each, pairs) for each in (metric, tested))
    name, method = _choose(resampling, tested)
    tests = method(name, resampling, tested, pairs, gaps)
    if resampling.fits:
        tests = [_across_fits(resampling, tested, *each) for each in zip(tests, pairs, strict=True)]
    one_row = {model: _one_row(resampling, metric, model) for model in {model for pair in pairs for model in pair}}
    return [
        _finished(resampling, metric, test, pair, difference, max(one_row[model] for model in pair))
        for test, pair, difference in zip(tests, pairs, shown[0], strict=True)
    ]


def _choose(resampling: Resampling, metric: Metric) -> tuple[Phrase, Method]:
    kind = metric.key if metric.key in ("accuracy", "auc") else "loss" if metric.row_loss else "other"
    name, method = TESTS.get((kind, resampling.design)) or TESTS["any", resampling.design]
    is_too_rare = kind == "auc" and resampling.summary.row_counts.rarest_class_rows < FEWEST_FOR_DELONG
    if (method is _delong and is_too_rare) or (method is _bootstrap and not resampling.can_bootstrap):
        return TESTS["any", resampling.design]
    return name, method


def _gaps(resampling: Resampling, metric: Metric, pairs: Sequence[Pair]) -> Array:
    first, second = (np.array([resampling.overall(metric, pair[side]) for pair in pairs]).T for side in (0, 1))
    gaps = first - second
    gaps[np.abs(gaps) <= 1e-14 * np.abs(first)] = 0  # rounding is no difference
    return gaps


def _across_fits(resampling: Resampling, metric: Metric, test: Test, pair: Pair) -> Test:
    """A level of a segment has no figures per fit, so its test is widened as much as that of all rows."""
    fits = resampling.fits
    whole = resampling.whole
    name = phrase("corrected resampled t")
    assert fits and isinstance(test, TTest)
    if whole is None:
        variance, df = fits.variance(metric, pair, (test.standard_error**2, test.df))
        within = fits.difference(metric, pair)
        return TTest(name, test.difference if within is None else within, np.sqrt(variance), df)
    of_rows = whole.spread(_gaps(whole, metric, [pair]))
    variance, df = fits.variance(metric, pair, (of_rows.variance[0], of_rows.df[0]))
    widening = np.sqrt(variance / of_rows.variance[0]) if of_rows.variance[0] > 0 else 1
    return TTest(name, test.difference, test.standard_error * widening, min(test.df, df))


def _finished(
    resampling: Resampling, metric: Metric, test: Test, pair: Pair, difference: float, one_row: float
) -> Test | None:
    """On the metric's own scale, and no surer than single rows allow."""
    if isinstance(test, McNemar):
        return test
    if not np.isfinite(test.standard_error + difference):
        return None
    first, second = (resampling.overall(metric, model)[0] for model in pair)
    slope = 1.0
    if metric.slope:
        slope = metric.slope(first, second, resampling.overall(metric.tested, pair[0])[0])
    error = test.standard_error * abs(slope)
    if resampling.fits:
        difference = test.difference * slope if abs(test.difference) > 1e-14 * abs(first / (slope or 1)) else 0.0
    if metric.family == "counts":
        # Where two models seldom disagree, the rows show too little variance, or none. As in Agresti and Min's
        # interval, one more disagreement is added.
        error = np.hypot(error, one_row)
    elif metric.family == "ranks" and error < 1e-6 * one_row and (test.difference or first in metric.bounds):
        error = one_row  # a perfect ranking shows no variance at all
    return TTest(test.name, float(difference) if test.difference else 0.0, float(error), test.df)


def _one_row(resampling: Resampling, metric: Metric, model: int) -> float:
    """How far a metric of classes or ranks moves if one row of the rarest class is predicted otherwise."""
    row_counts, size = resampling.summary.row_counts, resampling.summary.jackknife_groups.size
    if metric.family != "counts":
        return 1 / row_counts.rarest_class_rows
    both = map_arrays(lambda sums: np.tile(sums[:size].sum(axis=0), (2, 1)), resampling.summary.models[model].counts)
    rare = np.argmin(np.where(row_counts.class_weights > 0, row_counts.class_weights, np.inf))
    other = np.argmax(np.where(np.arange(len(row_counts.class_weights)) == rare, -1, both.predicted[0]))
    right = both.tp[0, rare]
    wrong = both.actual[0, rare] - both.tp[0, rare]
    step = min(row_counts.row_weights[rare], max(right, wrong)) * (1 if wrong > right else -1)
    both.tp[1, rare] += step
    both.predicted[1, [rare, other]] += step, -step
    before, after = evaluate(metric, ModelSums(both), resampling.setup)[:, 0]
    return float(np.nan_to_num(abs(after - before)))


def _squares(losses: RowLosses, pair: Pair) -> tuple[float, float]:
    """Σ w² (d − d')², and the least that rounding leaves of it."""
    both = losses.products[pair[0], pair[0]] + losses.products[pair[1], pair[1]]
    return both - 2 * losses.products[pair], 1e-15 * both


def _mcnemar(name: Phrase, resampling: Resampling, metric: Metric, pairs: Sequence[Pair], gaps: Array) -> list[Test]:
    row_counts = resampling.summary.row_counts
    losses = resampling.summary.row_losses[metric.key]
    tests: list[Test] = []
    for pair, gap in zip(pairs, gaps[0], strict=True):
        disagree = round(_squares(losses, pair)[0] * row_counts.rows / row_counts.squared_weight)
        lead = round(gap * row_counts.rows)
        tests.append(McNemar(name, (disagree + lead) // 2, (disagree - lead) // 2, row_counts.rows))
    return tests


def _delong(name: Phrase, resampling: Resampling, metric: Metric, pairs: Sequence[Pair], gaps: Array) -> list[Test]:
    """DeLong and others (1988): SE = √Σ w² (V − V′)² / Σ w, with V the centred placements, scaled per class.

    The rows' values are centred already, and carry DeLong's divisors.
    """
    row_counts = resampling.summary.row_counts
    losses = resampling.summary.row_losses[metric.key]
    df = np.inf if resampling.is_plain else min(max(row_counts.effective_rows - 1, 1), row_counts.rarest_class_rows - 1)
    errors = [np.sqrt(np.maximum(*_squares(losses, pair))) / row_counts.weight for pair in pairs]
    return [TTest(name, gap, error, df) for gap, error in zip(gaps[0], errors, strict=True)]


def _paired_t(name: Phrase, resampling: Resampling, metric: Metric, pairs: Sequence[Pair], gaps: Array) -> list[Test]:
    """SE² = n/(n − 1) × Σ w² (d − mean)² / (Σ w)², on Kish's effective n − 1 degrees of freedom."""
    row_counts = resampling.summary.row_counts
    losses = resampling.summary.row_losses[metric.key]
    tests: list[Test] = []
    for (a, b), gap in zip(pairs, gaps[0], strict=True):
        squares, least = _squares(losses, (a, b))
        squares += gap * gap * row_counts.squared_weight - 2 * gap * (losses.sums[a] - losses.sums[b])
        squares *= row_counts.rows / (row_counts.rows - 1) if row_counts.rows > 1 else np.nan
        error = np.sqrt(np.maximum(squares, least)) / row_counts.weight
        tests.append(TTest(name, gap, error, max(row_counts.effective_rows - 1, 1)))
    return tests


def _bootstrap(name: Phrase, resampling: Resampling, metric: Metric, pairs: Sequence[Pair], gaps: Array) -> list[Test]:
    """SE is the standard deviation of the difference over resamples of the groups, with the jackknife's df."""
    drawn = resampling.bootstrapped(metric, sorted({model for pair in pairs for model in pair}))
    df = np.minimum(resampling.spread(np.nan_to_num(gaps)).df, resampling.max_df(metric))
    tests: list[Test] = []
    for (a, b), gap, each in zip(pairs, gaps[0], df, strict=True):
        defined = (drawn[a] - drawn[b])[~np.isnan(drawn[a] - drawn[b])]
        error = defined.std(ddof=1) if len(defined) > 0.9 * len(drawn[a]) else np.nan
        tests.append(TTest(name, gap, error, each))
    return tests


def _jackknife(name: Phrase, resampling: Resampling, metric: Metric, pairs: Sequence[Pair], gaps: Array) -> list[Test]:
    spread, max_df = resampling.spread(gaps), resampling.max_df(metric)
    tests: list[Test] = []
    for pair, gap, variance, df in zip(pairs, gaps[0], spread.variance, spread.df, strict=True):
        variance, df = at_horizon(resampling, metric, pair) or (variance, df)
        tests.append(TTest(name, gap, np.sqrt(variance), min(df, max_df)))
    return tests


def at_horizon(resampling: Resampling, metric: Metric, pair: Pair) -> tuple[float, int] | None:
    """The variance and its degrees of freedom where --horizon applies. Its truncated sum can be negative."""
    losses = resampling.summary.row_losses.get(metric.tested_as or "")
    horizon = resampling.setup.horizon
    if not (horizon and losses and losses.by_step) or resampling.design != "series" or metric.family == "ranks":
        return None
    weight, first, second = losses.by_step.sums[[0, 1 + pair[0], 1 + pair[1]]]
    variance = _diebold_mariano(first - second, weight, horizon)
    return (variance, len(weight) - 1) if variance > 0 else None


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


# By the kind of metric and the rows' design. "any" serves where a kind has no entry, or its test needs more rows.
TESTS: dict[tuple[str, str], tuple[Phrase, Method]] = {
    ("accuracy", "plain"): (phrase("exact McNemar"), _mcnemar),
    ("auc", "plain"): (phrase("DeLong"), _delong),
    ("loss", "plain"): (phrase("paired t"), _paired_t),
    ("other", "plain"): (phrase("paired bootstrap"), _bootstrap),
    ("any", "plain"): (phrase("paired jackknife"), _jackknife),
    ("accuracy", "weighted"): (phrase("weighted paired t"), _paired_t),
    ("auc", "weighted"): (phrase("weighted DeLong"), _delong),
    ("loss", "weighted"): (phrase("weighted paired t"), _paired_t),
    ("other", "weighted"): (phrase("paired bootstrap"), _bootstrap),
    ("any", "weighted"): (phrase("paired jackknife"), _jackknife),
    ("any", "resampled"): (phrase("paired jackknife"), _jackknife),
    ("other", "clusters"): (phrase("paired bootstrap"), _bootstrap),
    ("any", "clusters"): (phrase("cluster jackknife"), _jackknife),
    ("accuracy", "series"): (phrase("Diebold-Mariano"), _jackknife),
    ("loss", "series"): (phrase("Diebold-Mariano"), _jackknife),
    ("any", "series"): (phrase("time-series jackknife"), _jackknife),
    ("accuracy", "panel"): (phrase("Diebold-Mariano by cluster"), _jackknife),
    ("loss", "panel"): (phrase("Diebold-Mariano by cluster"), _jackknife),
    ("any", "panel"): (phrase("time-series jackknife"), _jackknife),
}
