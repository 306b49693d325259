"""The passes over a classification's rows: count the classes, rank the scores, then gather the sums."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from reporter.progress import stage
from reporter.summaries.batch import Array, Scope, Setup
from reporter.summaries.calibration import brier_parts, first_fit, fit_exactly
from reporter.summaries.class_sums import ClassSums, ModelTotals, class_sums
from reporter.summaries.groups import JackknifeGroups
from reporter.summaries.influence import Influence
from reporter.summaries.ranking import CumulativeCounts, Ranking, RankStatistic, ScoreColumn
from reporter.summaries.row_counts import RowCounts
from reporter.summaries.rows import Rows
from reporter.summaries.summary import Summary, every_scope
from reporter.summaries.sums import Calibration, Counts, Linearised, Losses, ModelSums, Ranks, RowLoss, centred
from reporter.summaries.thresholds import reach_of, thresholds_for
from reporter.wording import phrase


class ClassSummary(Summary, frozen=True):
    totals: list[ModelTotals]
    rankings: list[list[Ranking]]  # per model and scored class
    reaches: dict[int, float]  # of the binary models that give probabilities
    thresholds: Array


def summarise_classes(
    rows: Rows, setup: Setup, losses: Mapping[str, RowLoss], statistics: Mapping[str, RankStatistic]
) -> dict[Scope, ClassSummary]:
    counts_by_scope = rows.total(dict.fromkeys(every_scope(setup), partial(RowCounts.of, setup=setup)))
    groups_by_scope = {
        scope: JackknifeGroups.of(setup, row_counts.rows, scope is None)
        for scope, row_counts in counts_by_scope.items()
    }

    stage(phrase("ranking scores"))
    columns = [
        (scope, ScoreColumn(number, column, code, row_counts.class_weights, setup.task == "binary", statistics))
        for scope, row_counts in counts_by_scope.items()
        for number, model in enumerate(setup.models)
        if model.has_scores
        for column, code in enumerate(setup.scored_classes)
    ]
    rankings: dict[Scope, list[list[Ranking]]] = {scope: [[] for _ in setup.models] for scope in counts_by_scope}
    influences: dict[Scope, list[list[Influence]]] = {scope: [[] for _ in setup.models] for scope in counts_by_scope}
    for (scope, column), ranking in zip(columns, rows.rank(columns), strict=True):
        rankings[scope][column.model].append(ranking)
        influences[scope][column.model].append(Influence.of(ranking, column, counts_by_scope[scope]))

    stage(phrase("summing losses"))
    shared_edges = [each[0].edges if each and setup.task == "binary" else None for each in influences[None]]

    calibrated = [n for n, model in enumerate(setup.models) if model.has_probabilities and setup.task == "binary"]
    reaches = {n: reach_of(setup.models[n], rankings[None][n][0]) for n in calibrated}
    thresholds = thresholds_for(reaches.values())
    starts = {
        scope: {n: first_fit(rankings[scope][n][0], setup.models[n]) for n in calibrated} for scope in counts_by_scope
    }

    def job(scope: Scope) -> partial[ClassSums]:
        edges = (shared_edges, None) if scope else (None, thresholds)
        return partial(
            class_sums,
            setup,
            losses,
            counts_by_scope[scope],
            groups_by_scope[scope],
            influences[scope],
            starts[scope],
            *edges,
        )

    sums: dict[Scope, ClassSums] = rows.total({scope: job(scope) for scope in counts_by_scope})

    stage(phrase("fitting calibration"))
    lines = fit_exactly(rows, setup, groups_by_scope, starts, {scope: each.calibration for scope, each in sums.items()})

    return {
        scope: ClassSummary(
            row_counts=row_counts,
            jackknife_groups=groups_by_scope[scope],
            group_weight=sums[scope].weight,
            models=[
                _model_sums(setup, sums[scope], number, rankings[scope][number], lines.get((scope, number)))
                for number in range(len(setup.models))
            ],
            baseline=None if scope else _baseline(setup, losses, statistics, row_counts, sums[scope]),
            row_losses=sums[scope].row_losses,
            shapes=[totals.shape for totals in sums[scope].models],
            error_bound=max((ranking.auc_error for model in rankings[scope] for ranking in model), default=0.0),
            totals=sums[scope].models,
            rankings=rankings[scope],
            reaches=reaches,
            thresholds=thresholds,
        )
        for scope, row_counts in counts_by_scope.items()
    }


def _model_sums(
    setup: Setup, sums: ClassSums, number: int, rankings: list[Ranking], line: tuple[Linearised, Linearised] | None
) -> ModelSums:
    totals, weight = sums.models[number], sums.weight
    counts = ranks = losses = calibration = None
    if totals.labels is not None:
        counts = Counts(sums.actual, totals.labels.predicted, totals.labels.tp)
    if totals.ranks is not None:

        def linearised(name: str, influence: Array) -> Linearised:
            return Linearised(tuple(getattr(ranking, name) for ranking in rankings), centred(influence, weight))

        balanced = None
        if totals.ranks.balanced is not None:
            # Within a class, only how a row differs from the class's mean moves Hand and Till's measure.
            class_weight = sums.actual.sum(axis=0)
            class_mean = totals.ranks.balanced.sum(axis=0) / np.where(class_weight > 0, class_weight, 1)
            influence = totals.ranks.balanced.sum(axis=1) - sums.actual @ class_mean
            present = [ranking.auc_balanced for ranking in rankings if not np.isnan(ranking.auc_balanced)]
            balanced = Linearised((float(np.mean(present or np.nan)),), centred(influence, weight))
        ranks = Ranks(
            weight,
            *_sides(sums.actual, setup),
            linearised("auc", totals.ranks.auc),
            linearised("average_precision", totals.ranks.average_precision),
            linearised("ks", totals.ranks.ks),
            balanced,
            {
                key: Linearised((rankings[0].statistics[key],), centred(influence, weight))
                for key, influence in totals.ranks.statistics.items()
            },
        )
    if totals.losses is not None:
        losses = Losses(weight, totals.losses.sums)
        if line:
            calibration = Calibration(
                weight, *line, *brier_parts(rankings[0], losses.losses["brier"].sum() / weight.sum())
            )
    return ModelSums(counts, ranks, losses, calibration)


def _sides(actual: Array, setup: Setup) -> tuple[Array, Array]:
    """The weight of the positives and of the negatives, for each scored class."""
    positives = actual[:, setup.scored_classes]
    return positives, actual.sum(axis=1, keepdims=True) - positives


def _baseline(
    setup: Setup,
    losses: Mapping[str, RowLoss],
    statistics: Mapping[str, RankStatistic],
    row_counts: RowCounts,
    sums: ClassSums,
) -> ModelSums:
    """The model with no skill, which gives every row the class shares. Its sums are by group, so that it pairs."""
    shares = row_counts.class_weights / row_counts.weight
    actual = sums.actual
    weight = sums.weight
    is_majority = np.arange(len(shares)) == np.argmax(shares)
    scored = shares[setup.scored_classes]
    has_pairs = np.count_nonzero(shares) > 1
    positives, negatives = _sides(actual, setup)

    def flat(values: Array | float, influence: Array) -> Linearised:
        return Linearised(tuple(np.where((scored > 0) & has_pairs, values, np.nan)), influence)

    none = np.zeros(positives.shape)
    share = flat(scored, centred(positives, weight))
    balanced = None if setup.task == "binary" else Linearised((0.5 if has_pairs else np.nan,), none[:, :1])
    one_tie = CumulativeCounts.whole(scored[:1], 1 - scored[:1])
    tied = {key: flat(each.total(one_tie) if has_pairs else np.nan, none) for key, each in statistics.items()}
    # One row of each class stands for all of that class.
    is_class = [np.arange(len(shares)) == code for code in setup.scored_classes]
    probabilities = [np.full(len(shares), each) for each in scored]
    return ModelSums(
        Counts(actual, weight[:, None] * is_majority, actual * is_majority),
        Ranks(weight, positives, negatives, flat(0.5, none), share, flat(0, none), balanced, tied),
        Losses(weight, {key: actual @ loss(is_class, probabilities) for key, loss in losses.items()}),
    )
