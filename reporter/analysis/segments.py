"""Results for each level of a segment, and how far its predictions have shifted from the first level's."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.analysis.backtest import backtests
from reporter.analysis.fairness import fairness
from reporter.analysis.standings import PairwiseTests, estimates
from reporter.comparison import Backtest, Difference, Estimate, Fairness, Level, Segment
from reporter.inference.differences import TestOutcome, run_tests
from reporter.inference.resampling import Resampling
from reporter.summaries.batch import Array, Scope, Setup, Split
from reporter.summaries.bins import equal_weight_starts
from reporter.summaries.percentiles import are_score_bands
from reporter.summaries.summary import Summary

FEWEST_ROWS = 20
FEWEST_OF_A_CLASS = 5


class SegmentResults(Struct, frozen=True):
    segments: list[Segment]
    metrics: list[Estimate]
    differences: list[Difference]
    backtests: list[Backtest]
    fairness: list[Fairness]


def segment_results(
    summaries: Mapping[Scope, Summary], whole: Resampling, pairwise_tests: PairwiseTests
) -> SegmentResults:
    setup = whole.setup
    results = SegmentResults([], [], [], [], [])
    primary = pairwise_tests.request.primary
    for number, split in enumerate(setup.segments):
        present = {name: summaries[number, at] for at, name in enumerate(split.levels) if (number, at) in summaries}
        first = next(iter(present.values()))
        levels: list[Level] = []
        tested: list[TestOutcome] = []
        banded = _banded_models(list(present.values()), setup)
        # Within its own bands a score has little left to rank by, which is no fault of the model.
        handicapped = set(banded) if primary.family == "ranks" else set()
        groups: dict[str, Resampling] = {}
        for name, summary in present.items():
            resampling = _resampling(summary, split, whole)
            too_small = is_too_small(summary, setup)
            results.backtests.extend(backtests(resampling, split.column, name))
            groups |= {name: resampling} if split.is_protected else {}
            results.metrics.extend(
                estimates(resampling, pairwise_tests.request, pairwise_tests.options.confidence, split.column, name)
            )
            # Predictions should differ between regions or grades, so there a shift would be noise.
            shifts = [
                _shift(first, summary, model, setup) if split.over_time or split.judged else None
                for model in range(len(setup.models))
            ]
            code = split.levels.index(name)
            kind, is_judged = (split.kinds[code], code in split.judged) if split.judged else (None, True)
            if is_judged:
                tests = run_tests(resampling, primary, pairwise_tests.family(primary), split.column, name)
                for each in tests:
                    is_void = too_small or bool(handicapped & {each.row.model, each.row.reference})
                    tested.append(replace(each, can_decide=each.can_decide and not is_void))
            levels.append(Level(name, summary.row_counts.rows, too_small, shifts, kind, is_judged))
        results.segments.append(
            Segment(split.column, split.over_time, levels, bool(split.judged), next(iter(banded), None))
        )
        if groups:
            results.fairness.extend(fairness(split.column, groups, pairwise_tests.options.confidence))
        results.differences.extend(pairwise_tests.against_reference(pairwise_tests.adjusted(tested, primary)))
    return results


def _resampling(summary: Summary, split: Split, whole: Resampling) -> Resampling:
    """One run has each record once. A fold or a run is no sample of fits, so its tests are those of its rows."""
    setup, design = whole.setup, whole.setup.resamples
    if design and (split.column == design.run or (split.column == design.fold and not design.run)):
        return Resampling(summary, replace(setup, resamples=None), whole.ways)
    return Resampling(summary, setup, whole.ways, whole.fits, whole)


def _banded_models(levels: list[Summary], setup: Setup) -> list[str]:
    """The models of whose score the levels are bands."""
    found = []
    for number, model in enumerate(setup.models):
        if setup.task == "binary" and model.has_scores:
            weights = np.array([level.shapes[number] for level in levels])
            every = weights.sum(axis=0)
            if are_score_bands(weights.sum(axis=1), weights @ (np.cumsum(every) - every / 2) / every.sum()):
                found.append(model.name)
    return found


def is_too_small(summary: Summary, setup: Setup) -> bool:
    row_counts = summary.row_counts
    return row_counts.rows < FEWEST_ROWS or (
        setup.task == "binary" and bool(row_counts.class_rows.min() < FEWEST_OF_A_CLASS)
    )


def _shift(first: Summary, summary: Summary, model: int, setup: Setup) -> float | None:
    """PSI = Σ (q − p) ln(q/p), over the first level's score deciles or over the predicted classes."""
    expected, observed = first.shapes[model], summary.shapes[model]
    if summary is first or not len(expected):
        return None
    if setup.task == "regression" or (setup.task == "binary" and setup.models[model].has_scores):
        starts = equal_weight_starts(expected, 10)
        if len(starts) == 1:  # a constant: below it, it, and above it
            starts = np.unique([0, np.argmax(expected), min(np.argmax(expected) + 1, len(expected) - 1)])
        expected = np.add.reduceat(expected, starts)
        observed = np.add.reduceat(observed, starts)
    occurs = expected + observed > 0
    before = _shares(expected[occurs], first.row_counts.rows)
    after = _shares(observed[occurs], summary.row_counts.rows)
    return float(((after - before) * np.log(after / before)).sum())


def _shares(weights: Array, rows: int) -> Array:
    """An empty bin counts as half a row, or the index would be infinite."""
    return np.where(weights > 0, weights / weights.sum(), 0.5 / rows)
