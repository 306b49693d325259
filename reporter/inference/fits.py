"""A difference between models that were fitted several times: in folds, or with several seeds."""

from collections.abc import Mapping

import numpy as np

from reporter.metrics import Metric
from reporter.metrics.evaluation import evaluate
from reporter.summaries.batch import Array, Scope, Setup
from reporter.summaries.summary import Summary

Variance = tuple[float, float]  # with its degrees of freedom
ALL_ROWS = 0.9  # from this share of the records in each fit, the fits differ by their seed alone


class FoldResults:
    def __init__(self, summaries: Mapping[Scope, Summary], setup: Setup) -> None:
        assert setup.resamples
        self.setup = setup
        self.design = setup.resamples
        last = len(setup.splits) - 1
        own = {s[1]: each for s, each in summaries.items() if s and s[0] == last and self.design.has_split}
        self.names = [setup.splits[last].levels[code] for code in sorted(own)]
        self._summaries = [own[code] for code in sorted(own)]
        self._runs = np.array(sorted(own), int) // self.design.folds
        self._weights = np.array([each.row_counts.weight for each in self._summaries])
        self.count = len(own) or self.design.fits
        self._values: dict[tuple[str, int], Array] = {}

    def values(self, metric: Metric, model: int) -> Array:
        """The metric in each fit."""

        def value(summary: Summary) -> float:
            return float(evaluate(metric, summary.total(summary.models[model]), self.setup)[0, 0])

        if (metric.key, model) not in self._values:
            self._values[metric.key, model] = np.array([value(each) for each in self._summaries])
        return self._values[metric.key, model]

    def _gaps(self, metric: Metric, pair: tuple[int, int]) -> tuple[Array, Array] | None:
        """Each fit's difference, and which fits have one. None where too many lack a class, or the like."""
        gaps = self.values(metric, pair[0]) - self.values(metric, pair[1])
        known = ~np.isnan(gaps)
        return (gaps[known], known) if known.sum() >= max(2, 0.8 * len(gaps)) else None

    def difference(self, metric: Metric, pair: tuple[int, int]) -> float | None:
        """The mean of the fits' differences. For a mean of row losses, that is the pooled rows' difference."""
        found = self._gaps(metric, pair)
        return float(np.average(found[0], weights=self._weights[found[1]])) if found else None

    def variance(self, metric: Metric, pair: tuple[int, int], of_rows: Variance) -> Variance:
        """Nadeau and Bengio (2003): (1/J + h/(1 − h)) s², and at least the rows' own.

        Nadeau and Bengio's (2003), and never less than the rows alone give.
        """
        share = self.design.repeats / self.count  # of the records, in one fit's rows
        if (found := self._gaps(metric, pair)) is None:  # the spread that the rows alone would give the fits
            ratio = share / (1 - share) if share < ALL_ROWS else 1
            return of_rows[0] * max((1 / self.count + ratio) / min(share, 1), 1), of_rows[1]
        gaps, runs = found[0], self._runs[found[1]]
        spread, fits = float(gaps.var(ddof=1)), len(gaps)
        if share >= ALL_ROWS:
            return _sum((spread / fits, fits - 1), of_rows)
        candidates = [(max((1 / fits + share / (1 - share)) * spread, of_rows[0]), fits - 1.0)]
        means = np.array([gaps[runs == run].mean() for run in np.unique(runs)])
        if 1 < len(means) < fits:  # a seed may move all folds of its run alike
            candidates.append(_sum((float(means.var(ddof=1)) / len(means), len(means) - 1), of_rows))
        variance, df = max(candidates)
        return variance, min(df, fits - 1)


def _sum(*parts: Variance) -> Variance:
    """Σ v, with Satterthwaite's df = (Σ v)² / Σ (v²/df).

    With Satterthwaite's degrees of freedom.
    """
    total = sum(variance for variance, _ in parts)
    noise = sum((variance / total) ** 2 / df for variance, df in parts) if total > 0 else 0
    return total, 1 / noise if noise else np.inf
