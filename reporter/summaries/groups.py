"""Rows dealt into groups. Leaving out one group's sums at a time later gives every interval."""

from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.summaries.batch import Array, Batch, Setup
from reporter.summaries.merging import SparseSums

SEED = 20_270_102
MOST_GROUPS = 1_000
CLUSTER_WAYS = ("cluster", "second cluster")


class JackknifeGroups(Struct, frozen=True):
    """Rows are grouped in each way, such as by cluster, into `size` groups. Sums hold the ways in turn."""

    ways: tuple[str, ...]
    size: int
    steps: int

    @classmethod
    def of(cls, setup: Setup, rows: int, is_whole: bool) -> "JackknifeGroups":
        ways: tuple[str, ...] = CLUSTER_WAYS[: len(setup.clusters)]
        if setup.time:
            ways += ("time",)
        if ways != ("cluster",) or setup.clusters[0].is_few:
            ways = ("rows", *ways)
        size = min(MOST_GROUPS, max(100, 50_000 // max(len(setup.classes), 1)))  # sums are kept per group and class
        if ways == ("rows",):
            size = min(size, rows, size if is_whole else 250)
        return cls(ways, size, setup.steps)


def _deal(batch: Batch, way: str, jackknife_groups: JackknifeGroups) -> Array:
    if way in CLUSTER_WAYS:
        return batch.clusters[CLUSTER_WAYS.index(way)] % jackknife_groups.size
    if way == "time" and batch.step is not None:
        return batch.step.astype(np.intp) * min(jackknife_groups.size, jackknife_groups.steps) // jackknife_groups.steps
    if len(batch) == jackknife_groups.size:
        return np.arange(jackknife_groups.size)
    # At random and never by position: files often come sorted by class or by score.
    random = np.random.default_rng([SEED, batch.seed])
    if len(batch) < 10 * jackknife_groups.size:
        return random.permutation(max(len(batch), jackknife_groups.size))[: len(batch)] % jackknife_groups.size
    return random.integers(0, jackknife_groups.size, len(batch), dtype=np.int16)


def _in_pieces(batch: Batch, size: int) -> tuple[Batch, Array]:
    """Counted rows, ready to be dealt as their cases would be, and the groups of the first pieces.

    A row of more cases than there are groups is shared out among them. Any other becomes a row per case.
    """
    assert batch.count is not None and batch.weight is not None
    large = np.flatnonzero(batch.count > size)
    small = np.flatnonzero(batch.count <= size)
    shares = np.random.default_rng([SEED, batch.seed]).multinomial(batch.count[large], np.full(size, 1 / size))
    place, group = np.nonzero(shares)
    rows = np.concatenate([large[place], small.repeat(batch.count[small])])
    count = np.concatenate([shares[place, group], np.ones(len(rows) - len(place), int)])
    return replace(batch.pick(rows, batch.seed), count=count, weight=(batch.weight / batch.count)[rows] * count), group


def _by_group(group: Array) -> Array:
    return np.argsort(group.astype(np.int16), kind="stable")  # a radix sort


class GroupedBatch:
    """A batch's groups. `batch` has its rows group by group, and all values must follow that order.

    Adding up runs is several times faster than `bincount`, and lets other threads work meanwhile.
    """

    def __init__(self, batch: Batch, jackknife_groups: JackknifeGroups) -> None:
        shared_out = np.zeros(0, int)
        if batch.count is not None and "rows" in jackknife_groups.ways:
            batch, shared_out = _in_pieces(batch, jackknife_groups.size)
        dealt = [_deal(batch, way, jackknife_groups) for way in jackknife_groups.ways]
        dealt[0][: len(shared_out)] = shared_out
        order = _by_group(dealt[0])
        self.batch, self._size = batch.pick(order), jackknife_groups.size
        self._groups = [group.take(order).astype(np.intp) for group in dealt]
        self._orders = [None, *map(_by_group, self._groups[1:])]
        rows = np.array([np.bincount(group, minlength=jackknife_groups.size) for group in self._groups])
        self._filled = np.flatnonzero(rows)
        self._starts = [(np.cumsum(each) - each)[each > 0] for each in rows]
        self.weight = rows.ravel().astype(float) if batch.weight is None else self.sum(np.ones(len(batch)))

    def sum(self, values: Array) -> Array:
        """The weighted sum of the values in each group."""
        values = self.batch.weighted(values)
        sums = np.zeros(self._size * len(self._groups))
        ordered = [values if order is None else values.take(order) for order in self._orders]
        runs = [np.add.reduceat(each, starts, dtype=float) for each, starts in zip(ordered, self._starts, strict=True)]
        sums[self._filled] = np.concatenate(runs)
        return sums

    def count(self, codes: Array, width: int, values: Array | None = None) -> Array:
        """The weight of each code in each group, or the weighted sum of `values`."""
        weight = self.batch.weight if values is None else self.batch.weighted(values)
        counts = [np.bincount(group * width + codes, weight, self._size * width) for group in self._groups]
        return np.concatenate(counts, dtype=float).reshape(-1, width)


class RowLosses(Struct, frozen=True):
    """What the named paired tests need of one row loss, with d a model's loss minus the row's lowest."""

    products: Array  # Σ w² d d', models × models
    sums: Array  # Σ w² d
    by_step: SparseSums | None  # Σ w, then Σ w d per model, at each time step

    @classmethod
    def of(cls, losses: Mapping[int, Array], batch: Batch, setup: Setup) -> "RowLosses":
        # What is taken off cancels in every pair. A wild loss would drown the others' differences in rounding.
        lowest = reduce(np.fmin, losses.values())
        gaps = np.zeros((len(setup.models), len(batch)))
        for model, loss in losses.items():
            np.subtract(loss, lowest, out=gaps[model], dtype=float)
        gaps = batch.weighted(gaps)
        by_step = None
        if setup.horizon and batch.step is not None:
            quantities: Sequence[Array | None] = [batch.weight, *gaps]
            by_step = SparseSums.of(batch.step, quantities)
        per_case = gaps if batch.count is None else gaps / batch.count
        return cls(gaps @ per_case.T, batch.weighted(per_case).sum(axis=1), by_step)
