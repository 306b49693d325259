"""What is known of one scope, the whole data or one level of a segment, once its rows have been read."""

from msgspec import Struct

from reporter.summaries.batch import Array, Scope, Setup
from reporter.summaries.groups import JackknifeGroups, RowLosses
from reporter.summaries.row_counts import RowCounts
from reporter.summaries.sums import ModelSums, map_arrays


class Summary(Struct, frozen=True):
    row_counts: RowCounts
    jackknife_groups: JackknifeGroups
    group_weight: Array
    models: list[ModelSums]
    baseline: ModelSums | None
    row_losses: dict[str, RowLosses]  # by metric key
    shapes: list[Array]  # per model: a histogram of its predictions, on bins that all scopes share
    error_bound: float  # how far coarsening may have moved the AUC or the median; 0 where they are exact

    def total(self, sums: ModelSums | None) -> ModelSums:
        """The groups' sums added up, as a single group."""
        return map_arrays(lambda each: each[: self.jackknife_groups.size].sum(axis=0, keepdims=True), sums)


def every_scope(setup: Setup) -> list[Scope]:
    levels = [(number, level) for number, split in enumerate(setup.splits) for level in range(len(split.levels))]
    return [None, *levels]
