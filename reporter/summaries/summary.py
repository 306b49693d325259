"""What is known of one scope, the whole data or one level of a segment, once its rows have been read."""

from dataclasses import dataclass

import numpy as np

from reporter.summaries.batch import Array, Batch, Scope, Setup
from reporter.summaries.groups import Dealing, RowLosses
from reporter.summaries.sums import ModelSums


@dataclass(frozen=True)
class Census:
    rows: int
    weight: float
    squared_weight: float
    class_rows: Array
    class_weights: Array

    @classmethod
    def of(cls, batch: Batch, setup: Setup) -> "Census":
        weight, size = batch.weight, len(batch)
        total, squared = (size, size) if weight is None else (float(weight.sum()), float(np.square(weight).sum()))
        if not setup.classes:
            return cls(size, total, squared, np.zeros(0), np.zeros(0))
        rows = np.bincount(batch.actual, minlength=len(setup.classes))
        weights = rows.astype(float) if weight is None else np.bincount(batch.actual, weight, len(rows))
        return cls(size, total, squared, rows, weights)

    @property
    def effective_rows(self) -> float:
        """Kish's number of equally weighted rows that would be as informative."""
        return self.weight**2 / self.squared_weight


@dataclass(frozen=True)
class Summary:
    census: Census
    dealing: Dealing
    group_weight: Array
    models: list[ModelSums]
    baseline: ModelSums | None
    row_losses: dict[str, RowLosses]  # by metric key
    shapes: list[Array]  # per model: a histogram of its predictions, on bins that all scopes share
    error_bound: float  # how far coarsening may have moved the AUC or the median; 0 where they are exact


def every_scope(setup: Setup) -> list[Scope]:
    levels = [(number, level) for number, split in enumerate(setup.splits) for level in range(len(split.levels))]
    return [None, *levels]
