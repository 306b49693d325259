"""How many rows there are, and what they weigh."""

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array, Batch, Setup


class RowCounts(Struct, frozen=True):
    rows: int
    weight: float
    squared_weight: float
    class_rows: Array
    class_weights: Array
    class_squared_weights: Array

    @classmethod
    def of(cls, batch: Batch, setup: Setup) -> "RowCounts":
        size = len(batch) if batch.count is None else int(batch.count.sum())
        classes = len(setup.classes)
        rows = np.bincount(batch.actual, batch.count, classes).astype(int) if classes else np.zeros(0)
        if batch.weight is None:
            return cls(size, size, size, rows, rows.astype(float), rows.astype(float))
        powers = batch.weight, batch.doubly_weighted(np.ones(len(batch)))
        weights, squared = (np.bincount(batch.actual, each, classes) if classes else rows for each in powers)
        return cls(size, float(powers[0].sum()), float(powers[1].sum()), rows, weights, squared)

    @property
    def effective_rows(self) -> float:
        """Kish's effective sample size, (Σ w)² / Σ w²."""
        return self.weight**2 / self.squared_weight

    @property
    def row_weights(self) -> Array:
        """Per class, the weight of one of those rows; 0 for a class with none."""
        return self.class_squared_weights / np.where(self.class_rows > 0, self.class_weights, 1)

    @property
    def effective_class_rows(self) -> Array:
        return self.class_weights / np.where(self.class_rows > 0, self.row_weights, 1)

    @property
    def rarest_class_rows(self) -> int:
        return int(self.class_rows[self.class_rows > 0].min(initial=self.rows))
