"""Slices in which the model that is ahead overall is behind: found on part of the rows, and confirmed on the rest."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from reporter.analysis.slices.confirm import confirmed
from reporter.analysis.slices.search import FEWEST_ROWS, Searcher
from reporter.analysis.standings import PairwiseTests
from reporter.comparison import Difference, Search, Slice
from reporter.errors import InputError
from reporter.inference.resampling import Resampling
from reporter.metrics import METRICS, Metric
from reporter.progress import stage
from reporter.summaries.classification import ClassSummary
from reporter.summaries.percentiles import Percentiles
from reporter.summaries.rows import Rows
from reporter.summaries.slices import Pair, RowScore, SampleSplit
from reporter.wording import phrase

MOST_RIVALS = 3
MOST_SEARCHED = 100_000  # rows; all others serve to confirm
EXAMPLE_SHARE = 0.05
# Standard errors of the searched rows at which a slice stands out from chance ones, and is then confirmed, four times
# in five. Set by simulation.
FOUND_AT = 4.3


def explore(
    rows: Rows, whole: Resampling, pairwise_tests: PairwiseTests, differences: Sequence[Difference]
) -> tuple[Search, list[Slice]]:
    stage(phrase("searching for slices"))
    setup, primary, cases = whole.setup, pairwise_tests.request.primary, whole.summary.row_counts.rows
    if whole.has_repeats and not whole.is_clustered:
        raise InputError(
            "--explore must keep each record on one side of its search, but these records come once per run and have "
            "no id. Name it with --cluster, or keep one run with --where."
        )
    rivals = [row for row in differences if row.metric == primary.key and row.difference and row.test]
    rivals = sorted(rivals, key=lambda row: -primary.direction * (row.difference or 0))[:MOST_RIVALS]
    pairs = [_ahead_and_behind(row, primary, pairwise_tests.names) for row in rivals]
    halves = SampleSplit(min(0.5, MOST_SEARCHED / cases), next(iter(whole.ways), None), setup.steps)
    if halves.way and whole.units < whole.summary.jackknife_groups.size / 2:  # a small share of few units could be none
        halves = SampleSplit(0.5, halves.way, setup.steps)
    searcher = Searcher(rows.derived(halves.searched), _row_score(whole, primary, pairs), pairs, halves.share)
    candidates = searcher.candidates()
    searched = [setup.features[number].column for number in searcher.features]
    skipped = [*setup.skipped_features, *(each.column for each in setup.features if each.column not in searched)]
    example = min(cases, max(2 * FEWEST_ROWS, round(EXAMPLE_SHARE * cases)))
    errors = [(row.high - row.low) / 2 for row in rivals if row.low is not None and row.high is not None]
    detectable = None
    if errors and searched and cases >= 4 * FEWEST_ROWS:
        error = max(errors) / ndtri((1 + pairwise_tests.options.confidence) / 2)
        detectable = float(FOUND_AT * error * np.sqrt(cases / example / halves.share))
    account = Search(
        searched, skipped, [row.model for row in rivals], halves.share, len(candidates), example, detectable
    )
    return account, confirmed(rows, whole, pairwise_tests, halves, searcher.score, candidates) if candidates else []


def _ahead_and_behind(row: Difference, metric: Metric, names: Sequence[str]) -> Pair:
    model, reference = names.index(row.model), names.index(row.reference)
    return (model, reference) if metric.direction * (row.difference or 0) > 0 else (reference, model)


def _row_score(whole: Resampling, primary: Metric, pairs: Sequence[Pair]) -> RowScore:
    setup, summary = whole.setup, whole.summary
    if primary.family == "ranks" and setup.task == "binary" and isinstance(summary, ClassSummary):
        percentiles = {model: Percentiles.of(summary.rankings[model][0]) for pair in pairs for model in pair}
        return RowScore(setup, None, percentiles, None)
    if loss := primary.tested.row_loss or (METRICS["mse"].row_loss if setup.task == "regression" else None):
        return RowScore(setup, loss, {}, None, primary.tested.direction if primary.tested.row_loss else -1)
    weights = summary.row_counts.class_weights
    return RowScore(setup, None, {}, None if primary.key == "accuracy" else 1 / np.where(weights > 0, weights, 1))
