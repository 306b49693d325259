"""Paired tests of the difference between two models. An interval excludes 0 exactly when its test is significant."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv, ndtri, stdtr, stdtrit

from reporter.inference.resampling import Resampling
from reporter.metrics import METRICS, Metric
from reporter.summaries.batch import Array
from reporter.summaries.groups import RowLosses
from reporter.wording import Phrase, phrase

POWER = 0.8
Pair = tuple[int, int]  # a model and its reference


@dataclass(frozen=True)
class TTest:
    name: Phrase
    difference: float
    error: float
    freedom: float

    @property
    def p_value(self) -> float:
        if self.difference == 0:
            return 1.0
        return float(2 * stdtr(self.freedom, -abs(self.difference) / self.error)) if self.error else 0.0

    def interval(self, alpha: float) -> tuple[float, float]:
        reach = -float(stdtrit(self.freedom, alpha / 2)) * self.error
        return self.difference - reach, self.difference + reach

    def detectable(self, alpha: float) -> float:
        """The smallest true difference that this test would find four times in five."""
        return float(ndtri(POWER) - stdtrit(self.freedom, alpha / 2)) * self.error


@dataclass(frozen=True)
class McNemar:
    """Exact. `wins` and `losses` count the rows where only the model, or only the reference, is right."""

    wins: int
    losses: int
    rows: int
    name: Phrase = phrase("exact McNemar")  # noqa: RUF009

    @property
    def difference(self) -> float:
        return (self.wins - self.losses) / self.rows

    @property
    def p_value(self) -> float:
        fewer, more = sorted([self.wins, self.losses])
        return 1.0 if more - fewer < 2 else min(1.0, float(2 * betainc(more, fewer + 1, 0.5)))

    def interval(self, alpha: float) -> tuple[float, float]:
        """The difference is a product: the share of rows that disagree, and the lean among them.

        The ends combine each factor's exact interval, by recovering variances from them (MOVER).
        """
        disagree = self.wins + self.losses
        share, shares = disagree / self.rows, _clopper_pearson(disagree, self.rows, alpha)
        ends = []
        for side, won in zip((-1, 1), _clopper_pearson(self.wins, disagree, alpha), strict=True):
            lean = 2 * won - 1
            far_share = shares[side * lean > 0]
            reach = np.hypot(self.difference - share * lean, lean * (far_share - share))
            ends.append(float(np.clip(self.difference + side * reach, -1, 1)))
        return ends[0], ends[1]

    def detectable(self, alpha: float) -> float:
        low, high = self.interval(alpha)
        return min(1.0, (high - low) / 2 * float(1 - ndtri(POWER) / ndtri(alpha / 2)))


Test = TTest | McNemar


def _clopper_pearson(events: int, trials: int, alpha: float) -> tuple[float, float]:
    low = betaincinv(events, trials - events + 1, alpha / 2) if events else 0
    high = betaincinv(events + 1, trials - events, 1 - alpha / 2) if events < trials else 1
    return float(low), float(high)


def paired_tests(resampling: Resampling, metric: Metric, pairs: Sequence[Pair]) -> list[Test | None]:
    """None where there is no test: the metric is undefined or has none, or the rows are too few."""
    if not pairs or not metric.has_interval:
        return [None] * len(pairs)
    tested = METRICS[metric.tested_as or metric.key]
    shown, gaps = (_gaps(resampling, each, pairs) for each in (metric, tested))
    row_losses = resampling.summary.row_losses.get(tested.key)
    if row_losses and resampling.is_independent:
        tests = [_by_rows(resampling, tested, row_losses, *each) for each in zip(pairs, gaps[0], strict=True)]
    elif not row_losses and resampling.can_bootstrap:
        tests = _by_bootstrap(resampling, tested, pairs, gaps)
    else:
        tests = _by_groups(resampling, tested, pairs, gaps, row_losses)
    return [_in_units(resampling, metric, *each) for each in zip(tests, pairs, shown[0], strict=True)]


def _gaps(resampling: Resampling, metric: Metric, pairs: Sequence[Pair]) -> Array:
    first, second = (np.column_stack([resampling.overall(metric, pair[side]) for pair in pairs]) for side in (0, 1))
    gaps = first - second
    gaps[np.abs(gaps) <= 1e-14 * np.abs(first)] = 0  # rounding is no difference
    return gaps


def _in_units(resampling: Resampling, metric: Metric, test: Test, pair: Pair, difference: float) -> Test | None:
    """RMSE is tested as MSE and Gini as AUC, so their errors are brought back to their own scale."""
    if isinstance(test, McNemar):
        return test
    scale = 2.0 if metric.key == "gini" else 1.0
    if metric.key == "rmse":
        scale = 1 / (sum(resampling.overall(metric, model)[0] for model in pair) or 1)
    if np.isnan(test.error + difference):
        return None
    error = test.error * scale
    if metric.family == "counts":
        # Where two models seldom disagree, the rows show too little variance, or none. As in Agresti and Min's
        # interval, one more disagreement is added.
        error = np.hypot(error, max(resampling.one_row(metric, model) for model in pair))
    return TTest(test.name, float(difference) if test.difference else 0.0, float(error), test.freedom)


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
        freedom = np.inf if resampling.is_plain else freedom
        # With no variance, as when one model ranks a few rows perfectly and the other is constant, nothing is known.
        squares = np.nan if gap and squares < 1e-12 * census.squared_weight / census.rows**2 else squares
    else:
        name = phrase("paired t") if resampling.is_plain else phrase("weighted paired t")
        squares += gap * gap * census.squared_weight - 2 * gap * (losses.sums[a] - losses.sums[b])
        squares *= census.rows / (census.rows - 1) if census.rows > 1 else np.nan
    return TTest(name, gap, np.sqrt(np.maximum(squares, 1e-15 * both)) / census.weight, freedom)


def _by_bootstrap(resampling: Resampling, metric: Metric, pairs: Sequence[Pair], gaps: Array) -> list[Test]:
    drawn = resampling.bootstrapped(metric, sorted({model for pair in pairs for model in pair}))
    freedom = resampling.spread(np.nan_to_num(gaps)).freedom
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
    if resampling.is_serial:
        name = phrase("Diebold-Mariano by cluster") if resampling.is_clustered else phrase("Diebold-Mariano")
    elif resampling.is_clustered:
        name = phrase("cluster jackknife")
    spread, horizon = resampling.spread(gaps), resampling.setup.horizon
    tests: list[Test] = []
    for pair, gap, variance, freedom in zip(pairs, gaps[0], spread.variance, spread.freedom, strict=True):
        if horizon and losses and losses.by_step and resampling.is_serial and not resampling.is_clustered:
            weight, first, second = losses.by_step.sums[[0, 1 + pair[0], 1 + pair[1]]]
            at_horizon = _diebold_mariano(first - second, weight, horizon)
            if at_horizon > 0:  # its truncated sum can be negative; then the lag is chosen from the data
                variance, freedom = at_horizon, len(weight) - 1
        tests.append(TTest(name, gap, np.sqrt(variance), freedom))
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
