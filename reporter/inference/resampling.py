"""One scope's metrics on the whole data and on its resamples. All models share the resamples, so they pair."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from reporter.inference import variance
from reporter.inference.fits import FoldResults
from reporter.inference.variance import VarianceEstimate
from reporter.metrics import Metric
from reporter.metrics.evaluation import evaluate
from reporter.summaries.batch import ENOUGH_CLUSTERS, Array, Setup
from reporter.summaries.groups import CLUSTER_WAYS, SEED
from reporter.summaries.summary import Summary
from reporter.summaries.sums import ModelSums, arrays_in, map_arrays

BOOTSTRAP_RESAMPLES = 2_000


class Resampling:
    def __init__(
        self,
        summary: Summary,
        setup: Setup,
        ways: Collection[str],
        fits: FoldResults | None = None,
        whole: "Resampling | None" = None,
    ) -> None:
        """`ways` are those in which the rows depend on each other. `whole` is given for a level of a segment."""
        self.summary, self.setup, self.fits, self.whole = summary, setup, fits, whole
        self.repeats = setup.resamples.repeats if setup.resamples else 1.0
        size = summary.jackknife_groups.size
        filled = {
            way: place * size + np.flatnonzero(summary.group_weight[place * size : (place + 1) * size])
            for place, way in enumerate(summary.jackknife_groups.ways)
        }
        # Rows of a single time, such as one month's level, are no series.
        self.ways = [way for way in filled if way in ways and (way != "time" or len(filled[way]) > 1)]
        self.is_serial, self.is_clustered = "time" in self.ways, bool(set(self.ways) & set(CLUSTER_WAYS))
        stands_alone = len(self.ways) == 1 and len(filled[self.ways[0]]) >= ENOUGH_CLUSTERS
        used = list(self.ways)
        if "rows" in filled and not stands_alone:
            used.append("rows")
        self.groups = {way: filled[way] for way in used}
        self._overall: dict[tuple[str, int], Array] = {}

    @property
    def has_repeats(self) -> bool:
        """Whether records come again, as in repeated folds."""
        return self.repeats >= 1.05

    @property
    def is_independent(self) -> bool:
        return not self.ways and not self.has_repeats

    @property
    def is_plain(self) -> bool:
        """Independent rows of equal weight, as the textbook tests assume."""
        row_counts = self.summary.row_counts
        return self.is_independent and row_counts.effective_rows > row_counts.rows * (1 - 1e-9)

    @property
    def design(self) -> str:
        if self.is_serial:
            return "panel" if self.is_clustered else "series"
        if self.is_clustered:
            return "clusters"
        return "resampled" if self.setup.resamples else "plain" if self.is_plain else "weighted"

    def leave_one_out(self, sums: Array) -> Array:
        """The total, then the total without each group in turn."""
        total = sums[: self.summary.jackknife_groups.size].sum(axis=0, keepdims=True)
        rest = total - sums[np.concatenate(list(self.groups.values()))]
        rest[np.abs(rest) < 1e-14 * np.abs(total)] = 0  # the group held all of it
        return np.concatenate([total, rest])

    def jackknifed(self, model: int) -> ModelSums:
        return map_arrays(self.leave_one_out, self.summary.models[model])

    def evaluate(self, metric: Metric, model: int, sums: ModelSums) -> Array:
        values = evaluate(metric, sums, self.setup)
        self._overall[metric.key, model] = values[:, 0].copy()
        return values

    def overall(self, metric: Metric, model: int) -> Array:
        """The metric's value, then its value without each group."""
        if (metric.key, model) not in self._overall:
            self.evaluate(metric, model, self.jackknifed(model))
        return self._overall[metric.key, model]

    def gap(self, metric: Metric, pair: tuple[int, int]) -> Array:
        """The first model's `overall` minus the second's."""
        return self.overall(metric, pair[0]) - self.overall(metric, pair[1])

    def by_way(self, values: Array) -> dict[str, Array]:
        ends = np.cumsum([len(groups) for groups in self.groups.values()])
        return dict(zip(self.groups, np.split(values[1:], ends[:-1]), strict=True))

    def spread(self, values: Array) -> VarianceEstimate:
        """Of each column of jackknifed values; NaN where there are too few groups."""
        left_out = self.by_way(values)
        if min(map(len, left_out.values())) < 2:
            return VarianceEstimate(np.full(values.shape[1], np.nan), np.ones(values.shape[1]))
        spreads = {
            way: variance.serial(each) if way == "time" else variance.independent(each)
            for way, each in left_out.items()
        }
        if "rows" in spreads:  # a record that comes again adds nothing
            spreads["rows"] = VarianceEstimate(spreads["rows"].variance * self.repeats, spreads["rows"].df)
        if len(spreads) == 1:
            return next(iter(spreads.values()))
        return variance.combined([spreads[way] for way in self.ways], spreads["rows"])

    @cached_property
    def units(self) -> float:
        """How many independent, equal rows the data is worth at the least: its clusters, where there are few."""
        few = [len(self.groups[way]) for way in self.ways]
        # Where nearly all groups are filled, there are more clusters than groups, and their number is not known.
        return min(
            [
                self.summary.row_counts.effective_rows / self.repeats,
                *(n for n in few if n < 0.95 * self.summary.jackknife_groups.size),
            ]
        )

    def max_df(self, metric: Metric) -> float:
        """A binary rank metric's variance has no more degrees of freedom than the rarer class has groups, less 1."""
        ranks = next((sums.ranks for sums in self.summary.models if sums.ranks), None)
        if ranks is None or metric.family != "ranks" or self.setup.task != "binary":
            return np.inf
        sides = (ranks.positives, ranks.negatives)
        held = [int(np.count_nonzero(side[groups])) for side in sides for groups in self.groups.values()]
        return max(1, min(held) - 1)

    def design_effect(self, sums: Array, row_variance: float) -> float:
        """How many times clusters and time inflate the variance of a mean, given its group sums."""
        if self.is_independent or not row_variance > 0:
            return 1.0
        with np.errstate(all="ignore"):
            means = self.leave_one_out(sums) / self.leave_one_out(self.summary.group_weight)
        effect = self.spread(means[:, None]).variance[0] / (row_variance / self.summary.row_counts.effective_rows)
        return float(np.fmax(effect, 1)) if np.isfinite(effect) else self.summary.row_counts.effective_rows

    @property
    def can_bootstrap(self) -> bool:
        """Resampling whole groups ignores their order, and understates the variance where they are few."""
        return not self.is_serial and len(self.groups) == 1 and len(next(iter(self.groups.values()))) >= 50

    @cached_property
    def _draws(self) -> Array:
        """How often each resample holds each group. The first row is the data itself."""
        groups = len(next(iter(self.groups.values())))
        random = np.random.default_rng(SEED)
        counts = np.ones((1 + BOOTSTRAP_RESAMPLES, groups))
        for block in np.split(counts[1:], BOOTSTRAP_RESAMPLES // 50):  # few at a time stay in the processor's cache
            drawn = random.integers(0, groups, block.shape) + groups * np.arange(len(block))[:, None]
            block[:] = np.bincount(drawn.ravel(), minlength=block.size).reshape(block.shape)
        return counts

    def bootstrapped(self, metric: Metric, models: list[int]) -> dict[int, Array]:
        """The metric in each bootstrap resample, per model."""
        groups = next(iter(self.groups.values()))
        families = [ModelSums(**{metric.family: getattr(self.summary.models[n], metric.family)}) for n in models]
        arrays = [sums[groups] for family in families for sums in arrays_in(family)]
        # One product for all arrays reads the large matrix of draws only once.
        drawn = self._draws @ np.column_stack(arrays)
        ends = np.cumsum([sums[0].size for sums in arrays])
        parts = iter(np.split(drawn, ends[:-1], axis=1))
        resampled = [map_arrays(lambda sums: next(parts).reshape(-1, *sums.shape[1:]), each) for each in families]
        return {n: evaluate(metric, sums, self.setup)[1:, 0] for n, sums in zip(models, resampled, strict=True)}
