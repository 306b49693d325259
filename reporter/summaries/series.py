"""Each series' own size, mean and errors."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array, Batch, Forecasts
from reporter.summaries.groups import GroupedBatch
from reporter.summaries.merging import SparseSums


def series_totals(batch: Batch) -> SparseSums | None:
    """By series: Σ w, Σ w y and Σ w |y|."""
    if batch.series is None:
        return None
    return SparseSums.of(
        batch.series, [batch.weight, batch.weighted(batch.actual), batch.weighted(np.abs(batch.actual))]
    )


class SeriesScales(Struct, frozen=True):
    """A mean over series is a sum over rows, each divided by a total of its own series."""

    totals: SparseSums
    forecasts: Forecasts

    def _of_rows(self, values: Array, batch: Batch) -> Array:
        assert batch.series is not None
        is_whole = len(self.totals.keys) == len(self.forecasts.names)
        return values.take(batch.series if is_whole else np.searchsorted(self.totals.keys, batch.series))

    def weights(self, batch: Batch) -> Array:
        return self._of_rows(self.totals.sums[0], batch)

    def means(self, batch: Batch) -> Array:
        weight, total, _ = self.totals.sums
        return self._of_rows(total / weight, batch)

    def factors(self, batch: Batch) -> dict[str, tuple[Array, Array]]:
        """Per metric and row: what its absolute error is multiplied by, and its share of its series."""
        weight, _, size = self.totals.sums
        per_size = self._of_rows(_inverse(size), batch)
        factors = {"scaled_mae": (per_size, np.abs(batch.actual) * per_size)}
        if self.forecasts.naive_errors is not None:
            per_error = _inverse(self.forecasts.naive_errors[self.totals.keys] * weight)
            factors["mase"] = self._of_rows(per_error, batch), self._of_rows((per_error > 0) / weight, batch)
        return factors


def scaled_sums(factors: dict[str, tuple[Array, Array]], groups: GroupedBatch, sizes: Array) -> dict[str, Array]:
    return {key: np.column_stack([groups.sum(sizes * per), groups.sum(share)]) for key, (per, share) in factors.items()}


def _inverse(totals: Array) -> Array:
    """0 leaves out a series that has no scale."""
    return np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 1e-200)


def error_sums(scales: SeriesScales, batch: Batch) -> list[SparseSums | None]:
    """By series and by step ahead: the rows' shares of their series, and then each model's scaled absolute errors."""
    assert batch.series is not None
    per_size, _ = scales.factors(batch)["scaled_mae"]
    share = (per_size > 0) / scales.weights(batch)
    errors = [batch.weighted(np.abs(batch.actual - predicted) * per_size) for (predicted,) in batch.scores]
    quantities = [batch.weighted(share), *errors]
    return [None if keys is None else SparseSums.of(keys, quantities) for keys in (batch.series, batch.ahead)]


class Paths(Struct, frozen=True):
    """The latest forecast of each time, for a few series. A row is: series, moment, ahead, actual, and each model's."""

    rows: Array

    @classmethod
    def of(cls, series: Sequence[int], batch: Batch) -> "Paths":
        assert batch.series is not None and batch.moment is not None
        own = batch.pick(np.flatnonzero(np.isin(batch.series, series)))
        ahead = np.zeros(len(own)) if own.ahead is None else own.ahead
        columns = [own.series, own.moment, ahead, own.actual, *(predicted for (predicted,) in own.scores)]
        return cls.merged([cls(np.column_stack(columns))])  # type: ignore[arg-type]

    @classmethod
    def merged(cls, parts: Sequence["Paths"]) -> "Paths":
        rows = np.concatenate([part.rows for part in parts])
        series, moment, ahead = rows[:, :3].T
        rows = rows[np.lexsort((ahead, moment, series))]
        return cls(rows[(np.diff(rows[:, :2], axis=0, prepend=-1) != 0).any(axis=1)])
