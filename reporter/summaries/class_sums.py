"""The sums of one batch of classified rows."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array, Batch, Setup
from reporter.summaries.bins import edges_passed
from reporter.summaries.calibration import EPSILON, CalibrationFit, NewtonSums, newton_sums
from reporter.summaries.groups import GroupedBatch, JackknifeGroups, RowLosses
from reporter.summaries.influence import Influence
from reporter.summaries.merging import SparseSums
from reporter.summaries.row_counts import RowCounts
from reporter.summaries.sums import RowLoss


class LabelTotals(Struct, frozen=True):
    predicted: Array
    tp: Array
    confusion: SparseSums  # by actual × classes + predicted


class RankTotals(Struct, frozen=True):
    """Influence per group and scored class; `balanced` is per group and actual class."""

    auc: Array
    average_precision: Array
    ks: Array
    balanced: Array | None
    statistics: dict[str, Array]  # of a binary task


class LossTotals(Struct, frozen=True):
    sums: dict[str, Array]  # of each declared row loss, per group
    certain_and_wrong: int
    by_threshold: Array | None  # the negative and the positive weight from each threshold up to the next


class ModelTotals(Struct, frozen=True):
    labels: LabelTotals | None
    ranks: RankTotals | None
    losses: LossTotals | None
    shape: Array


class ClassSums(Struct, frozen=True):
    weight: Array
    actual: Array
    models: list[ModelTotals]
    row_losses: dict[str, RowLosses]
    calibration: dict[int, NewtonSums]


def class_sums(
    setup: Setup,
    row_losses: Mapping[str, RowLoss],
    row_counts: RowCounts,
    jackknife_groups: JackknifeGroups,
    influences: list[list[Influence]],
    fits: Mapping[int, CalibrationFit],
    shared_edges: list[Array | None] | None,
    thresholds: Array | None,
    batch: Batch,
) -> ClassSums:
    """`shared_edges` are the whole data's score bins, given for a segment's level; `thresholds` only for the whole."""
    rows = _SharedSums(setup, row_counts, GroupedBatch(batch, jackknife_groups))
    batch, models = rows.batch, []
    for number, model in enumerate(setup.models):
        labels = rows.labels(number) if model.has_labels else None
        ranks = rows.ranks(number, influences[number]) if model.has_scores else None
        losses = rows.losses(number, row_losses, thresholds) if model.has_probabilities else None
        edges = shared_edges[number] if shared_edges else None
        shape: Array
        if edges is not None:
            shape = np.bincount(edges_passed(edges, batch.scores[number][0]), batch.weight, len(edges) + 1)
        else:
            shape = labels.predicted[: jackknife_groups.size].sum(axis=0) if labels else np.zeros(0)
        models.append(ModelTotals(labels, ranks, losses, shape))
    paired = {key: RowLosses.of(losses, batch, setup) for key, losses in rows.row_losses.items() if losses}
    by_class = rows.groups.count(rows.actual, len(setup.classes))
    return ClassSums(rows.groups.weight, by_class, models, paired, newton_sums(setup, fits, rows.groups))


class _SharedSums:
    """A batch with what its models share. It collects the row losses that the paired tests compare."""

    def __init__(self, setup: Setup, row_counts: RowCounts, groups: GroupedBatch) -> None:
        self.setup, self.row_counts, self.groups, self.batch = setup, row_counts, groups, groups.batch
        self.actual = self.batch.actual.astype(np.intp)
        self.row_losses: dict[str, dict[int, Array]] = defaultdict(dict)

    def labels(self, number: int) -> LabelTotals:
        classes = len(self.setup.classes)
        predicted = self.batch.predicted_class(self.setup, number)
        is_right = self.row_losses["accuracy"][number] = predicted == self.batch.actual
        counts = self.groups.count(2 * predicted.astype(np.intp) + is_right, 2 * classes)
        confusion = SparseSums.of(self.actual * classes + predicted, [self.batch.weight])
        return LabelTotals(counts[:, ::2] + counts[:, 1::2], counts[:, 1::2], confusion)

    def ranks(self, number: int, influences: list[Influence]) -> RankTotals:
        batch = self.batch
        groups = self.groups
        placed = self.batch.placements[number]
        auc, average_precision, ks = (np.zeros((len(groups.weight), len(influences))) for _ in range(3))
        mean_auc, balanced = np.zeros(len(batch)), np.zeros(len(batch))
        class_weights = self.row_counts.class_weights
        present = int(np.count_nonzero(class_weights))
        statistics = {key: np.zeros(len(groups.weight)) for key in influences[0].statistics}
        for column, (code, influence) in enumerate(zip(self.setup.scored_classes, influences, strict=True)):
            if not class_weights[code]:
                continue
            is_positive = batch.actual == code
            slots = influence.slots(batch.scores[number][column], is_positive)
            if placed is None:
                on_auc = influence.auc.take(slots)
                # A positive is in a pair with each other class, and a negative in one.
                balanced += influence.balanced.take(slots) * (1 + is_positive * float(present - 2))
            else:
                on_auc = (placed.astype(float) - influence.exact_auc) * influence.class_scale.take(slots & 1)
            mean_auc += on_auc
            auc[:, column] = groups.sum(on_auc)
            average_precision[:, column] = groups.sum(influence.average_precision.take(slots))
            ks[:, column] = groups.sum(influence.ks.take(slots))
            statistics |= {key: groups.sum(each.take(slots)) for key, each in influence.statistics.items()}
        if placed is not None:
            self.row_losses["auc"][number] = mean_auc
            return RankTotals(auc, average_precision, ks, None, statistics)
        self.row_losses["auc"][number] = mean_auc / present
        per_class = (
            self.row_counts.weight / np.where(class_weights > 0, class_weights, 1) / max(present * (present - 1), 1)
        )
        by_class = groups.count(self.actual, len(class_weights), balanced) * per_class
        return RankTotals(auc, average_precision, ks, by_class, statistics)

    def losses(self, number: int, row_losses: Mapping[str, RowLoss], thresholds: Array | None) -> LossTotals:
        batch, by_threshold = self.batch, None
        is_class = [batch.actual == code for code in self.setup.scored_classes]
        probabilities = [self.setup.models[number].scaled(score) for score in batch.scores[number]]
        if self.setup.task == "binary" and thresholds is not None:
            slots = 2 * edges_passed(thresholds, probabilities[0]) - 2 + is_class[0]
            by_threshold = np.bincount(slots, batch.weight, 2 * len(thresholds)).reshape(-1, 2)
        for key, loss in row_losses.items():
            self.row_losses[key][number] = loss(is_class, probabilities)
        is_certain = self.row_losses["log_loss"][number] >= -np.log(EPSILON)
        certain_and_wrong = int(np.count_nonzero(is_certain) if batch.count is None else batch.count[is_certain].sum())
        sums = {key: self.groups.sum(self.row_losses[key][number]) for key in row_losses}
        return LossTotals(sums, certain_and_wrong, by_threshold)
