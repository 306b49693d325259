"""The two passes over a regression's rows: find the means and ranges, then gather the sums around them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from reporter.progress import stage
from reporter.summaries.batch import Array, Batch, Scope, Setup
from reporter.summaries.bins import round_range
from reporter.summaries.census import Census
from reporter.summaries.groups import Dealing, Groups, RowLosses
from reporter.summaries.median import MedianSearch, histogram, quantiles
from reporter.summaries.merging import Extent, Keyed
from reporter.summaries.pictures import STRIPS, Frame, Picture, Strips, picture
from reporter.summaries.rows import Rows
from reporter.summaries.summary import Summary, every_scope
from reporter.summaries.sums import Errors, Linearised, ModelSums, RowLoss, centred
from reporter.summaries.tally import Tally

MOST_POINTS = 1_000
SKEWED = 12  # the largest true value over their mean size, from which even axes would leave most rows in a speck


@dataclass(frozen=True)
class _Column:
    total: float
    extent: Extent

    @classmethod
    def of(cls, values: Array, batch: Batch) -> "_Column":
        return cls(float(batch.weighted(values).sum()), Extent.of(values))

    def centre(self, census: Census) -> float:
        """The mean; exactly the value where all are the same, so that no variation comes from rounding."""
        return float(np.clip(self.total / census.weight, self.extent.low, self.extent.high))


@dataclass(frozen=True)
class _Outline:
    census: Census
    actual: _Column
    absolute_actual: _Column
    predicted: list[_Column]
    absolute_errors: list[Extent]
    histograms: list[Keyed]


@dataclass(frozen=True)
class _Sums:
    errors: list[dict[str, Any]]  # the arrays of `Errors`, per model and then for the baseline
    below_median: list[Array]
    near_median: list[Tally]
    row_losses: dict[str, RowLosses]
    shapes: list[Array]
    pictures: list[Picture]


@dataclass(frozen=True)
class NumberSummary(Summary):
    frame: Frame
    strips: Strips
    pictures: list[Picture]
    smallest_actual: float  # in absolute value


def summarise_numbers(
    rows: Rows, setup: Setup, losses: Mapping[str, RowLoss], features: Sequence[int | None], points: bool
) -> dict[Scope, NumberSummary]:
    stage("finding ranges")
    outlines: dict[Scope, _Outline] = rows.total(dict.fromkeys(every_scope(setup), partial(_outline, setup)))
    whole = outlines[None]
    frame = _frame(whole, points)
    least_error = min(float(quantiles(bins, np.array([0.5]))[0]) for bins in whole.histograms)
    unit = max(least_error, 1e-9 * (frame.high - frame.low))
    strips = Strips(Extent.merged([each.extent for each in whole.predicted]), unit)

    stage("summing errors")
    dealings = {scope: Dealing.of(setup, each.census.rows, scope is None) for scope, each in outlines.items()}
    searches = {
        scope: [MedianSearch.of(bins, each.census.effective_rows) for bins in each.histograms]
        for scope, each in outlines.items()
    }
    jobs = {
        scope: partial(
            _sums,
            setup,
            losses,
            replace(outline, histograms=[]),
            dealings[scope],
            searches[scope],
            frame,
            strips,
            not scope,
        )
        for scope, outline in outlines.items()
    }
    summaries = {}
    for scope, sums in rows.total(jobs).items():
        outline, weight = outlines[scope], sums.errors[0]["weight"]
        models, bound = [], 0.0
        for number, search in enumerate(searches[scope]):
            median, off = search.finish(sums.near_median[number])
            slope = search.slope(sums.near_median[number], median)
            errors = Errors(
                **sums.errors[number],
                largest=outline.absolute_errors[number].high,
                median=Linearised((median,), centred(-slope * sums.below_median[number], weight)),
                rows=outline.census.rows,
                features=features[number],
            )
            models.append(ModelSums(errors=errors))
            bound = max(bound, off)
        summaries[scope] = NumberSummary(
            census=outline.census,
            dealing=dealings[scope],
            group_weight=weight,
            models=models,
            baseline=None if scope else ModelSums(errors=Errors(**sums.errors[-1])),
            row_losses=sums.row_losses,
            shapes=sums.shapes,
            error_bound=bound,
            frame=frame,
            strips=strips,
            pictures=sums.pictures,
            smallest_actual=outline.absolute_actual.extent.low,
        )
    return summaries


def _frame(whole: _Outline, points: bool) -> Frame:
    as_points, predicted = points and whole.census.rows <= MOST_POINTS, [each.extent for each in whole.predicted]
    median_error, large_error = np.max([quantiles(bins, np.array([0.5, 0.995])) for bins in whole.histograms], axis=0)
    largest_error, actual = max(each.high for each in whole.absolute_errors), whole.actual.extent
    mean_size = whole.absolute_actual.centre(whole.census)
    if actual.magnitude > SKEWED * mean_size > 1e-200:
        typical = float(np.clip(10 * median_error, 1e-4 * mean_size, mean_size)) / (10 if actual.low >= 0 else 1)
        return Frame.skewed(Extent.merged([actual, *predicted]), largest_error, typical, float(median_error), as_points)
    reach = min(largest_error, (1.5 if as_points else 1) * float(large_error) or np.inf)
    frame = Frame.of(actual, predicted, reach, as_points)
    if points:
        return frame
    return Frame(*round_range(frame.low, frame.high), round_range(0, frame.error_reach)[1], as_points)


def _outline(setup: Setup, batch: Batch) -> _Outline:
    sizes = [np.abs(batch.actual - predicted) for (predicted,) in batch.scores]
    return _Outline(
        Census.of(batch, setup),
        _Column.of(batch.actual, batch),
        _Column.of(np.abs(batch.actual), batch),
        [_Column.of(predicted, batch) for (predicted,) in batch.scores],
        [Extent.of(each) for each in sizes],
        [histogram(each, batch.weight) for each in sizes],
    )


def _sums(
    setup: Setup,
    losses: Mapping[str, RowLoss],
    outline: _Outline,
    dealing: Dealing,
    searches: list[MedianSearch],
    frame: Frame,
    strips: Strips,
    is_whole: bool,
    batch: Batch,
) -> _Sums:
    groups = Groups(batch, dealing)
    batch, actual = groups.batch, groups.batch.actual
    y = actual - outline.actual.centre(outline.census)
    with np.errstate(over="ignore"):
        inverse = 1 / actual if outline.absolute_actual.extent.low > 1e-200 else np.full(len(batch), np.nan)
    shared = {"actual": actual, "absolute_actual": np.abs(actual), "y": y, "yy": y * y}
    shared = {name: groups.sum(values) for name, values in shared.items()} | {"weight": groups.weight}
    by_row: dict[str, dict[int, Array]] = {key: {} for key in losses}

    @np.errstate(all="ignore")
    def error_sums(number: int, predicted: Array, error: Array, p: Array) -> dict[str, Any]:
        for key, loss in losses.items():
            by_row[key][number] = loss(actual, predicted)
        rows = {"p": p, "pp": p * p, "yp": y * p, "ee": np.square(y - p), "error": error, "relative": error * inverse}
        totals = {key: groups.sum(each[number]) for key, each in by_row.items()}
        # A loss is undefined outside its domain, and its squares must stay finite.
        totals = {key: np.where(each < 1e150, each, np.nan) for key, each in totals.items()}
        return shared | {name: groups.sum(values) for name, values in rows.items()} | {"losses": totals}

    sums = _Sums([], [], [], {}, [], [])
    actual_cell = frame.cell(actual)
    for number, ((predicted,), search) in enumerate(zip(batch.scores, searches, strict=True)):
        error, strip = actual - predicted, strips.of(predicted)
        centre = outline.predicted[number].centre(outline.census)
        sums.errors.append(error_sums(number, predicted, error, predicted - centre))
        sums.below_median.append(groups.sum(by_row["mae"][number] <= search.rough))
        sums.near_median.append(search.candidates(by_row["mae"][number], batch.weight))
        sums.shapes.append(np.bincount(strip, batch.weight, STRIPS).astype(float))
        if is_whole:
            sums.pictures.append(picture(frame, batch, predicted, error, actual_cell, strip, sums.shapes[-1]))
    with np.errstate(all="ignore"):
        sums.row_losses.update({key: RowLosses.of(each, batch, setup) for key, each in by_row.items()})
    if is_whole:
        baseline = error_sums(-1, np.full(len(batch), outline.actual.centre(outline.census)), y, np.zeros(len(batch)))
        sums.errors.append(baseline | {"error": 0 * baseline["error"]})  # the mean has no bias but for rounding
    return sums
