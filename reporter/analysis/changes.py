"""What would change if a challenger took the reference's place."""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.analysis.json_values import count, figure, shades
from reporter.comparison import Change, Concentration, DoubleLift, Swap
from reporter.metrics import METRICS, Metric
from reporter.summaries.batch import Scope, Setup
from reporter.summaries.bins import equal_weight_starts
from reporter.summaries.changes import ChangeJob, ChangeSums, SwapSums
from reporter.summaries.classification import ClassSummary
from reporter.summaries.merging import SparseSums
from reporter.summaries.percentiles import Percentiles, cuts_at
from reporter.summaries.regression import NumberSummary
from reporter.summaries.rows import Rows
from reporter.summaries.summary import Summary

FEW_ROWS = 0.01


class Changes(Struct, frozen=True):
    change_job: ChangeJob | None  # for listing the rows
    flips: list[Change]
    swaps: list[Swap]
    concentrations: list[Concentration]
    double_lifts: list[DoubleLift]


def changes(rows: Rows, setup: Setup, whole: Summary, reference: str | None, primary: Metric) -> Changes:
    names = [model.name for model in setup.models]
    if reference is None or len(names) < 2:
        return Changes(None, [], [], [], [])
    loss = primary.tested if primary.tested.row_loss else METRICS["mse"]
    change_job = ChangeJob(setup, names.index(reference), {}, None)
    share = 0.0
    levels: dict[Scope, tuple[str, str]] = {
        (number, code): (split.column, level)
        for number, split in enumerate(setup.segments)
        for code, level in enumerate(split.levels)
        if code in split.judged or not split.judged
    }
    jobs = dict.fromkeys(levels, change_job)
    if isinstance(whole, NumberSummary):
        change_job = replace(change_job, loss=loss.row_loss, has_double_lift=bool(whole.rankings))
    elif isinstance(whole, ClassSummary) and (share := _flagged_share(whole, setup, change_job.reference)):
        rankings = {number: own[0] for number, own in enumerate(whole.rankings) if own}
        cuts = cuts_at(rows, rankings, share * whole.row_counts.weight)
        change_job = replace(change_job, scales={n: (cuts[n], Percentiles.of(each)) for n, each in rankings.items()})
    sums: Mapping[Scope, ChangeSums] = rows.total({None: change_job, **jobs})

    flips = []
    for scope, own in sums.items():
        for model, weights in own.flips.items():
            both_wrong, broken, fixed, both_right = map(count, weights.tolist())
            column, level = levels.get(scope, (None, None))
            change = Change(names[model], reference, column, level, None, fixed, broken, None)
            flips.append(replace(change, both_right=both_right, both_wrong=both_wrong) if setup.classes else change)
    swaps = [_swap(names[model], reference, share, each, whole) for model, each in sums[None].swaps.items()]
    losses = {model: each for model, each in sums[None].losses.items() if np.isfinite(each.sums).all()}
    concentrations = [_concentration(names[model], reference, loss, each, whole) for model, each in losses.items()]
    lifts = [_double_lift(names[model], reference, each) for model, each in sums[None].ratios.items()]
    return Changes(change_job, flips, swaps, concentrations, lifts)


def _double_lift(model: str, reference: str, sums: SparseSums) -> DoubleLift:
    weight, *totals = np.add.reduceat(sums.sums, equal_weight_starts(sums.sums[0], 10), axis=1)
    return DoubleLift(model, reference, *((total / weight).tolist() for total in totals))


def _flagged_share(whole: ClassSummary, setup: Setup, reference: int) -> float:
    """What the reference flags or, if that is none or all, the share of positives. 0 where there are no swap sets."""
    if setup.task != "binary" or not whole.rankings[reference] or sum(map(bool, whole.rankings)) < 2:
        return 0.0
    counts = whole.total(whole.models[reference]).counts
    flagged = counts.predicted[0, setup.positive] / counts.predicted.sum() if counts else 0
    return float(
        flagged if 0 < flagged < 1 else whole.row_counts.class_weights[setup.positive] / whole.row_counts.weight
    )


def _swap(model: str, reference: str, share: float, sums: SwapSums, whole: Summary) -> Swap:
    swapped, come_in, go_out = (float(f"{each:.9g}") for each in sums.weights.tolist())
    rates = (figure(positives / swapped) if swapped else None for positives in (come_in, go_out))
    lightest = max(whole.row_counts.weight / whole.row_counts.rows, sums.ranks.max() / 1000)
    return Swap(
        model,
        reference,
        share,
        count(swapped),
        next(rates),
        next(rates),
        shades(sums.ranks, lightest, sums.ranks.max()),
    )


def _concentration(model: str, reference: str, loss: Metric, sums: SparseSums, whole: Summary) -> Concentration:
    """Whole bins from the largest change down, until they hold a hundredth of the rows."""
    cases, change = np.cumsum(sums.sums[:, ::-1], axis=1)
    last = np.searchsorted(cases, math.ceil(FEW_ROWS * cases[-1]))
    total, part = (change[[-1, last]] / whole.row_counts.weight).tolist()
    return Concentration(model, reference, loss.key, total, round(cases[last]), part)
