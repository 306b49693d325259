"""The sums behind the search for slices: of the rows that are searched, and of those that are held back."""

from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.summaries.batch import Array, Batch, Condition, Setup
from reporter.summaries.groups import CLUSTER_WAYS, SEED
from reporter.summaries.merging import SparseSums
from reporter.summaries.percentiles import Percentiles
from reporter.summaries.sums import RowLoss

TIME_BLOCKS = 20
Pair = tuple[int, int]  # the model that is ahead overall, and the one behind


class Candidate(Struct, frozen=True):
    pair: Pair
    parts: tuple[tuple[int, Condition], ...]  # each with its feature

    def holds(self, batch: Batch) -> Array:
        bins = ((batch.features[feature], condition.bins) for feature, condition in self.parts)
        return reduce(np.logical_and, ((codes >= wanted.start) & (codes < wanted.stop) for codes, wanted in bins))


class SampleSplit(Struct, frozen=True):
    """Which rows are searched. Whole clusters, or else whole stretches of time, go to one side."""

    share: float
    way: str | None
    steps: int

    def _draws(self, batch: Batch) -> Array:
        """Uniform in 0 to 1. Units are spread evenly, by the golden ratio's multiples, since they may be few."""
        if self.way in CLUSTER_WAYS:
            return batch.clusters[CLUSTER_WAYS.index(self.way)] * 0.6180339887 % 1
        if self.way == "time" and batch.step is not None:
            return batch.step.astype(np.int64) * min(TIME_BLOCKS, self.steps) // self.steps * 0.6180339887 % 1
        return np.random.default_rng([SEED, 1, batch.seed]).random(len(batch), np.float32)

    def _counted(self, batch: Batch, is_searched: bool) -> Batch:
        """A row's cases go to either side one by one."""
        assert batch.count is not None and batch.weight is not None
        searched = np.random.default_rng([SEED, 1, batch.seed]).binomial(batch.count, self.share)
        count = searched if is_searched else batch.count - searched
        part = replace(batch, count=count, weight=batch.weight / batch.count * count)
        return part.pick(np.flatnonzero(count), batch.seed)

    def searched(self, batch: Batch) -> Batch:
        batch = replace(batch, levels=[], is_judged=None)
        if batch.count is not None and self.way is None:
            return self._counted(batch, True)
        return batch.pick(np.flatnonzero(self._draws(batch) < self.share), batch.seed)

    def held_back(self, candidates: Sequence[tuple[Candidate, float]], batch: Batch) -> Batch:
        """Each candidate's unsearched rows, or the given share of all its rows, as a level. A row may be in several."""
        batch = replace(batch, placements=[None] * len(batch.scores), levels=[], is_judged=None)
        if batch.count is not None and self.way is None:
            batch = self._counted(batch, False)
            rows = [np.flatnonzero(candidate.holds(batch)) for candidate, _ in candidates]
        else:
            draws = self._draws(batch) - self.share
            rows = [np.flatnonzero(each.holds(batch) & (draws >= 0) & (draws < most)) for each, most in candidates]
        level = np.repeat(np.arange(len(rows), dtype=np.int16), list(map(len, rows)))
        return replace(batch.pick(np.concatenate(rows), batch.seed), levels=[level])


class RowScore(Struct, frozen=True):
    """What a model earns on a row. It only steers the search, so it need not be the primary metric itself."""

    setup: Setup
    loss: RowLoss | None
    percentiles: Mapping[int, Percentiles]  # for a rank metric: positives should gain more places than negatives
    class_scale: Array | None  # for a metric of classes that are not all alike

    @property
    def sides(self) -> int:
        return 2 if self.percentiles else 1

    def side(self, batch: Batch) -> Array:
        return (batch.actual == self.setup.positive if self.percentiles else np.zeros(len(batch))).astype(np.intp)

    direction: int = -1  # of the loss; a user's own may be better where it is higher

    @np.errstate(all="ignore")
    def __call__(self, batch: Batch, model: int) -> Array:
        setup, scores = self.setup, batch.scores[model]
        if self.percentiles:
            return self.percentiles[model](scores[0])
        if self.loss and setup.task == "regression":
            return self.direction * self.loss(batch.actual, scores[0])
        if self.loss:
            is_class = [batch.actual == code for code in setup.scored_classes]
            return self.direction * self.loss(is_class, [setup.models[model].scaled(each) for each in scores])
        is_right = (batch.predicted_class(setup, model) == batch.actual).astype(float)
        return is_right if self.class_scale is None else is_right * self.class_scale[batch.actual]

    def quantities(self, batch: Batch, pair: Pair, kept: Array | float = 1.0) -> list[Array]:
        """Per row: its cases, w, w d and w² d², where d is the lead of the model that is ahead."""
        lead = (self(batch, pair[0]) - self(batch, pair[1])) * kept
        ones = np.ones(len(batch)) * kept
        cases = ones if batch.count is None else ones * batch.count
        return [cases, batch.weighted(ones), batch.weighted(lead), batch.doubly_weighted(lead * lead)]


def lead_sums(
    score: RowScore, pairs: Sequence[Pair], cells: Sequence[tuple[int, ...]], found: Sequence[Candidate], batch: Batch
) -> dict[tuple[Pair, tuple[int, ...]], Array]:
    """For each pair of models and each feature or two: the quantities by side and bin, without the rows of `found`."""
    quantities = {}
    for pair in pairs:
        taken = [each.holds(batch) for each in found if each.pair == pair]
        quantities[pair] = score.quantities(batch, pair, ~np.logical_or.reduce(taken) if taken else 1.0)
    features, side, sums = score.setup.features, score.side(batch), {}
    for own in cells:
        shape = (score.sides, *(features[each].bins for each in own))
        slot = side
        for each in own:
            slot = slot * features[each].bins + batch.features[each]
        for pair, (cases, *rest) in quantities.items():
            totals = [np.bincount(slot, each, int(np.prod(shape))) for each in rest]
            totals.insert(0, totals[0] if batch.weight is None else np.bincount(slot, cases, len(totals[0])))
            sums[pair, own] = np.reshape(totals, (4, *shape))
    return sums


def percentile_sums(score: RowScore, batch: Batch) -> list[Array]:
    """For each feature, by bin: the weight, and then each model's sum of percentiles."""
    values = [batch.weight, *(batch.weighted(score(batch, model)) for model in score.percentiles)]
    features = zip(score.setup.features, batch.features, strict=True)
    return [np.array([np.bincount(codes, each, feature.bins) for each in values], float) for feature, codes in features]


def sizes(candidates: Sequence[Candidate], batch: Batch) -> Array:
    return np.array([np.sum(each.holds(batch) * (1 if batch.count is None else batch.count)) for each in candidates])


def overlap_sums(score: RowScore, pair: Pair, candidates: Sequence[Candidate], batch: Batch) -> SparseSums:
    """The quantities by the candidates that a row is in, as bits, with its side as the lowest."""
    keys = score.side(batch) + sum(each.holds(batch).astype(np.intp) << bit for bit, each in enumerate(candidates, 1))
    return SparseSums.of(keys, score.quantities(batch, pair))
