"""Each challenger against the reference, row by row."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array, Batch, Setup
from reporter.summaries.merging import SparseSums
from reporter.summaries.percentiles import Cut, Percentiles
from reporter.summaries.sums import RowLoss

BOTH_WRONG, BROKEN, FIXED, BOTH_RIGHT = range(4)  # the last is the sum of the two before
RANK_CELLS = 20
RATIO_BINS = 1_000  # to a factor of e
_SHIFT = 46  # leaves 6 bits of a float's mantissa: bins 1.6% wide, at any scale


class SwapSums(Struct, frozen=True):
    weights: Array  # of the rows that come in, of their positives, and of the positives that go out
    ranks: Array  # weights by the model's and the reference's cell


class ChangeSums(Struct, frozen=True):
    flips: dict[int, Array]  # per challenger, the weight of each kind of row
    swaps: dict[int, SwapSums]
    losses: dict[int, SparseSums]  # by the size of the change in loss: the cases, and the sum of the changes
    ratios: dict[
        int, SparseSums
    ]  # by the ratio of the predictions: Σ w, Σ w y, and Σ w p of the model and the reference


class ChangeJob(Struct, frozen=True):
    """A job that gives a batch's `ChangeSums`. A segment's level needs only the setup and the reference."""

    setup: Setup
    reference: int
    scales: Mapping[int, tuple[Cut, Percentiles]]  # of the models with scores, where the reference has them
    loss: RowLoss | None
    has_double_lift: bool = False

    def flips(self, batch: Batch) -> dict[int, Array]:
        """Per challenger, each row's kind. In a regression, a row that stays as far off counts as both wrong."""
        models = self.setup.models
        others = [n for n in range(len(self.setup.models)) if n != self.reference]
        if self.setup.task == "regression":
            old = np.abs(batch.actual - batch.scores[self.reference][0])
            errors = ((model, np.abs(batch.actual - batch.scores[model][0])) for model in others)
            return {model: np.int8(FIXED) * (new < old) + (new > old) for model, new in errors}
        if not models[self.reference].has_labels:
            return {}
        was_right = batch.predicted_class(self.setup, self.reference) == batch.actual
        return {
            model: np.int8(FIXED) * (batch.predicted_class(self.setup, model) == batch.actual) + was_right
            for model in others
            if models[model].has_labels
        }

    def swaps(self, batch: Batch) -> dict[int, Array]:
        """Per challenger: 1 for a row that comes in, -1 for one that goes out, and a part of that in a tie."""
        flagged = {model: cut.flagged(batch.scores[model][0]) for model, (cut, _) in self.scales.items()}
        return {model: each - flagged[self.reference] for model, each in flagged.items() if model != self.reference}

    def __call__(self, batch: Batch) -> ChangeSums:
        flips = {model: np.bincount(kinds, batch.weight, 4) for model, kinds in self.flips(batch).items()}
        return ChangeSums(flips, self._swap_sums(batch), self._loss_sums(batch), self._ratio_sums(batch))

    def _swap_sums(self, batch: Batch) -> dict[int, SwapSums]:
        cells = {n: (RANK_CELLS * rank(batch.scores[n][0])).astype(np.intp) for n, (_, rank) in self.scales.items()}
        sums = {}
        for model, moves in self.swaps(batch).items():
            rows = np.flatnonzero(moves)
            moved = batch.weighted(moves)[rows]
            is_positive = batch.actual[rows] == self.setup.positive
            weights = [moved.clip(0).sum(), moved[is_positive].clip(0).sum(), (-moved[is_positive]).clip(0).sum()]
            ranks = np.bincount(cells[model] * RANK_CELLS + cells[self.reference], batch.weight, RANK_CELLS**2)
            sums[model] = SwapSums(np.array(weights), ranks.reshape(RANK_CELLS, -1))
        return sums

    @np.errstate(all="ignore")
    def _loss_sums(self, batch: Batch) -> dict[int, SparseSums]:
        if self.loss is None:
            return {}
        old = self.loss(batch.actual, batch.scores[self.reference][0])
        sums = {}
        for model, (predicted,) in enumerate(batch.scores):
            if model != self.reference:
                change = batch.weighted(self.loss(batch.actual, predicted) - old)
                size = np.abs(change if batch.count is None else change / batch.count)
                sums[model] = SparseSums.of(size.view(np.int64) >> _SHIFT, [batch.count, change])
        return sums

    def _ratio_sums(self, batch: Batch) -> dict[int, SparseSums]:
        if not self.has_double_lift:
            return {}
        old, sums = batch.scores[self.reference][0], {}
        for model, (new,) in enumerate(batch.scores):
            if model != self.reference:
                ratio = np.log(np.maximum(new, 1e-300)) - np.log(np.maximum(old, 1e-300))
                keys = np.floor(ratio.clip(-10, 10) * RATIO_BINS).astype(np.intp)
                sums[model] = SparseSums.of(keys, [batch.weight, *map(batch.weighted, (batch.actual, new, old))])
        return sums
