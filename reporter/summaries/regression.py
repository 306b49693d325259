"""The passes over a regression's rows: find the means and ranges, then gather the sums around them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.progress import stage
from reporter.summaries.batch import Array, Batch, Scope, Setup
from reporter.summaries.bins import round_range
from reporter.summaries.densities import PREDICTION_BINS, Densities, PlotLimits, PredictionBins, densities_of
from reporter.summaries.groups import GroupedBatch, JackknifeGroups, RowLosses
from reporter.summaries.histogram import ScoreHistogram
from reporter.summaries.lorenz import amount_column, gini_influence
from reporter.summaries.median import MedianSearch, quantiles, size_histogram
from reporter.summaries.merging import Extent, SparseSums
from reporter.summaries.ranking import Ranking, ScoreColumn
from reporter.summaries.row_counts import RowCounts
from reporter.summaries.rows import Rows
from reporter.summaries.series import SeriesScales, scaled_sums, series_totals
from reporter.summaries.summary import Summary, every_scope
from reporter.summaries.sums import BoundsLoss, Errors, Linearised, Losses, ModelSums, RowLoss, centred
from reporter.wording import phrase

MOST_POINTS = 1_000
SKEWED = 12  # the largest true value over their mean size, from which even axes would leave most rows in a speck


class _Column(Struct, frozen=True):
    total: float
    extent: Extent

    @classmethod
    def of(cls, values: Array, batch: Batch) -> "_Column":
        return cls(float(batch.weighted(values).sum()), Extent.of(values))

    def centre(self, row_counts: RowCounts) -> float:
        """The mean; exactly the value where all are the same, so that no variation comes from rounding."""
        return float(np.clip(self.total / row_counts.weight, self.extent.low, self.extent.high))


class _FirstPass(Struct, frozen=True):
    row_counts: RowCounts
    actual: _Column
    absolute_actual: _Column
    predicted: list[_Column]
    absolute_errors: list[Extent]
    histograms: list[SparseSums]
    series: SparseSums | None
    zeros: int
    squared_actual: float


class Wanted(Struct, frozen=True):
    """What the metrics and the options ask of the sums."""

    losses: Mapping[str, RowLoss]
    bounds_losses: Mapping[str, tuple[float, BoundsLoss]]  # each with its interval's level
    features: Sequence[int | None]
    lorenz: bool  # even where the amounts are not skewed
    points: bool


class _Sums(Struct, frozen=True):
    errors: list[dict[str, Any]]  # the arrays of `Errors`, per model and then for the baseline
    below_median: list[Array]
    near_median: list[ScoreHistogram]
    on_gini: list[Array]
    of_bounds: list[dict[str, Array]]
    row_losses: dict[str, RowLosses]
    shapes: list[Array]
    densities: list[Densities]


class NumberSummary(Summary, frozen=True):
    frame: PlotLimits
    prediction_bins: PredictionBins
    densities: list[Densities]
    smallest_actual: float  # in absolute value
    rankings: list[Ranking]  # per model, where there are Lorenz curves
    series: SeriesScales | None
    zeros: int  # among the actual values


def summarise_numbers(rows: Rows, setup: Setup, wanted: Wanted) -> dict[Scope, NumberSummary]:
    stage(phrase("finding ranges"))
    outlines: dict[Scope, _FirstPass] = rows.total(dict.fromkeys(every_scope(setup), partial(_outline, setup)))
    whole = outlines[None]
    frame = _frame(whole, wanted.points)
    least_error = min(float(quantiles(bins, np.array([0.5]))[0]) for bins in whole.histograms)
    unit = max(least_error, 1e-9 * (frame.high - frame.low))
    prediction_bins = PredictionBins(Extent.merged([each.extent for each in whole.predicted]), unit)
    # Among millions of rows some are always large, so the standard deviation must also exceed the mean.
    is_skewed = frame.unit is not None and whole.squared_actual * whole.row_counts.weight > 2 * whole.actual.total**2
    has_lorenz = wanted.lorenz or (is_skewed and not setup.has_many_series)
    ranked = _ranked(rows, setup, outlines if has_lorenz and whole.actual.extent.low >= 0 else {})

    stage(phrase("summing errors"))
    jobs = {
        scope: _Job(
            setup,
            wanted,
            replace(outline, histograms=[], series=None),
            JackknifeGroups.of(setup, outline.row_counts.rows, scope is None),
            [MedianSearch.of(bins, outline.row_counts.effective_rows) for bins in outline.histograms],
            ranked.get(scope, []),
            SeriesScales(outline.series, setup.forecasts) if outline.series and setup.forecasts else None,
            prediction_bins,
            None if scope else frame,
        )
        for scope, outline in outlines.items()
    }
    return {scope: _summary(jobs[scope], sums, frame) for scope, sums in rows.total(jobs).items()}


def _ranked(
    rows: Rows, setup: Setup, outlines: Mapping[Scope, _FirstPass]
) -> dict[Scope, list[tuple[Ranking, ScoreColumn]]]:
    columns = [
        (scope, amount_column(model, outline.row_counts.weight, mean))
        for scope, outline in outlines.items()
        if (mean := outline.actual.centre(outline.row_counts)) > 1e-200
        for model in range(len(setup.models))
    ]
    ranked = defaultdict(list)
    for (scope, column), ranking in zip(columns, rows.rank(columns) if columns else [], strict=True):
        ranked[scope].append((ranking, column))
    return ranked


def _summary(job: "_Job", sums: _Sums, frame: PlotLimits) -> NumberSummary:
    outline = job.outline
    weight = sums.errors[0]["weight"]
    models = []
    bound = 0.0
    for number, search in enumerate(job.searches):
        median, off = search.finish(sums.near_median[number])
        slope, gini = search.slope(sums.near_median[number], median), None
        if job.ranked:
            gini = Linearised((2 * job.ranked[number][0].auc - 1,), centred(sums.on_gini[number], weight))
        errors = Errors(
            **sums.errors[number],
            largest=outline.absolute_errors[number].high,
            median=Linearised((median,), centred(-slope * sums.below_median[number], weight)),
            rows=outline.row_counts.rows,
            features=job.wanted.features[number],
            lorenz_gini=gini,
        )
        intervals = Losses(weight, sums.of_bounds[number]) if sums.of_bounds[number] else None
        models.append(ModelSums(errors=errors, intervals=intervals))
        bound = max(bound, off)
    no_gini = Linearised((0.0,), np.zeros((len(weight), 1))) if job.ranked and not job.series else None
    return NumberSummary(
        row_counts=outline.row_counts,
        jackknife_groups=job.jackknife_groups,
        group_weight=weight,
        models=models,
        baseline=ModelSums(errors=Errors(**sums.errors[-1], lorenz_gini=no_gini)) if job.frame else None,
        row_losses=sums.row_losses,
        shapes=sums.shapes,
        error_bound=bound,
        frame=frame,
        prediction_bins=job.prediction_bins,
        densities=sums.densities,
        zeros=outline.zeros,
        smallest_actual=outline.absolute_actual.extent.low,
        rankings=[ranking for ranking, _ in job.ranked],
        series=job.series,
    )


def _frame(whole: _FirstPass, points: bool) -> PlotLimits:
    as_points = points and whole.row_counts.rows <= MOST_POINTS
    predicted = [each.extent for each in whole.predicted]
    median_error, large_error = np.max([quantiles(bins, np.array([0.5, 0.995])) for bins in whole.histograms], axis=0)
    largest_error = max(each.high for each in whole.absolute_errors)
    actual = whole.actual.extent
    mean_size = whole.absolute_actual.centre(whole.row_counts)
    if actual.magnitude > SKEWED * mean_size > 1e-200:
        typical = float(np.clip(10 * median_error, 1e-4 * mean_size, mean_size)) / (10 if actual.low >= 0 else 1)
        return PlotLimits.skewed(
            Extent.merged([actual, *predicted]), largest_error, typical, float(median_error), as_points
        )
    reach = min(largest_error, (1.5 if as_points else 1) * float(large_error) or np.inf)
    frame = PlotLimits.of(actual, predicted, reach, as_points)
    if points:
        return frame
    return PlotLimits(*round_range(frame.low, frame.high), round_range(0, frame.error_reach)[1], as_points)


def _outline(setup: Setup, batch: Batch) -> _FirstPass:
    sizes = [np.abs(batch.actual - predicted) for (predicted,) in batch.scores]
    return _FirstPass(
        RowCounts.of(batch, setup),
        _Column.of(batch.actual, batch),
        _Column.of(np.abs(batch.actual), batch),
        [_Column.of(predicted, batch) for (predicted,) in batch.scores],
        [Extent.of(each) for each in sizes],
        [size_histogram(each, batch.weight) for each in sizes],
        series_totals(batch),
        int(np.sum(batch.actual == 0 if batch.count is None else batch.count[batch.actual == 0])),
        float(np.einsum("i,i", batch.weighted(batch.actual), batch.actual)),
    )


class _Job(Struct, frozen=True):
    """The second pass over one scope's rows."""

    setup: Setup
    wanted: Wanted
    outline: _FirstPass
    jackknife_groups: JackknifeGroups
    searches: list[MedianSearch]
    ranked: list[tuple[Ranking, ScoreColumn]]
    series: SeriesScales | None
    prediction_bins: PredictionBins
    frame: PlotLimits | None  # only for the whole data, which has charts and a baseline

    @np.errstate(all="ignore")
    def __call__(self, batch: Batch) -> _Sums:
        groups = GroupedBatch(batch, self.jackknife_groups)
        outline = self.outline
        batch = groups.batch
        actual = groups.batch.actual
        mean = outline.actual.centre(outline.row_counts)
        y = actual - mean
        factors = self.series.factors(batch) if self.series else {}
        own_mean = self.series.means(batch) if self.series and self.setup.has_many_series else None
        inverse = 1 / actual if outline.absolute_actual.extent.low > 1e-200 else np.full(len(batch), np.nan)
        shared = {"actual": actual, "absolute_actual": np.abs(actual), "y": y, "yy": y * y}
        shared |= {} if own_mean is None else {"within_series": np.square(actual - own_mean)}
        shared = {name: groups.sum(values) for name, values in shared.items()} | {"weight": groups.weight}
        by_row: dict[str, dict[int, Array]] = {key: {} for key in self.wanted.losses}

        def error_sums(number: int, predicted: Array, error: Array, p: Array) -> dict[str, Any]:
            for key, loss in self.wanted.losses.items():
                by_row[key][number] = loss(actual, predicted)
            rows = {
                "p": p,
                "pp": p * p,
                "yp": y * p,
                "ee": np.square(y - p),
                "error": error,
                "relative": error * inverse,
            }
            totals = {key: _if_finite(groups.sum(each[number])) for key, each in by_row.items()}
            nested = {"losses": totals, "scaled": scaled_sums(factors, groups, by_row["mae"][number])}
            return shared | {name: groups.sum(values) for name, values in rows.items()} | nested

        sums = _Sums([], [], [], [], [], {}, [], [])
        actual_cell = self.frame.cell(actual) if self.frame else None
        for number, ((predicted,), search) in enumerate(zip(batch.scores, self.searches, strict=True)):
            error, strip = actual - predicted, self.prediction_bins.of(predicted)
            centre = outline.predicted[number].centre(outline.row_counts)
            sums.errors.append(error_sums(number, predicted, error, predicted - centre))
            sums.below_median.append(groups.sum(by_row["mae"][number] <= search.rough))
            sums.near_median.append(search.candidates(by_row["mae"][number], batch.weight))
            sums.of_bounds.append(self._bounds_sums(groups, number))
            sums.shapes.append(np.bincount(strip, batch.weight, PREDICTION_BINS).astype(float))
            if self.ranked:
                sums.on_gini.append(groups.sum(gini_influence(*self.ranked[number], actual, predicted)))
            if self.frame and actual_cell is not None:
                sums.densities.append(
                    densities_of(self.frame, batch, predicted, error, actual_cell, strip, sums.shapes[-1])
                )
        sums.row_losses.update({key: RowLosses.of(each, batch, self.setup) for key, each in by_row.items()})
        if self.frame:
            guess = np.full(len(batch), mean) if own_mean is None else own_mean
            baseline = error_sums(-1, guess, actual - guess, guess - mean)
            sums.errors.append(baseline | {"error": 0 * baseline["error"]})  # the mean has no bias but for rounding
        return sums

    def _bounds_sums(self, groups: GroupedBatch, number: int) -> dict[str, Array]:
        batch = groups.batch
        levels = self.setup.models[number].levels
        sums = {}
        for key, (level, loss) in self.wanted.bounds_losses.items():
            if level in levels:
                low, high = batch.bounds[number][2 * levels.index(level) :][:2]
                sums[key] = groups.sum(loss(batch.actual, low, high))
        return sums


def _if_finite(totals: Array) -> Array:
    """A loss is undefined outside its domain, and its squares must stay finite."""
    return np.where(np.abs(totals) < 1e150, totals, np.nan)
