"""Where the data show that a test's assumptions fail, the verdict rests on a wider interval, and says why."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.inference import variance
from reporter.inference.distributions import Test, TTest
from reporter.inference.paired import Pair, at_horizon
from reporter.inference.resampling import Resampling
from reporter.metrics import Metric
from reporter.summaries.batch import ENOUGH_CLUSTERS, Array
from reporter.wording import Phrase, phrase

ENOUGH_OF_A_CLASS = 20
# These two were set by simulation. The mean of 400 exponential values has a skewness of 0.1.
HARMLESS_SKEWNESS, PER_SKEWNESS = 0.1, 6
PER_NEGATIVE = 0.3
OF_PRECISION = ("average_precision", "precision", "precision_at_top", "f1", "mcc", "kappa")
DOMINANT = 0.5  # one cluster's share of the weight


class GuardInput(Struct, frozen=True, dict=True):
    resampling: Resampling
    metric: Metric  # the one that is tested
    pair: Pair
    gaps: Array  # the difference, and then without each group

    @cached_property
    def skewness(self) -> float:
        """Rows of label metrics are bounded, and so are those of the AUC where no weight or cluster lets one rule."""
        groups = self.resampling.groups
        left_out = self.left_out(max(groups, key=lambda way: len(groups[way])))
        is_bounded = self.metric.family == "counts" or (self.metric.key == "auc" and self.resampling.is_plain)
        is_shown = not is_bounded and len(left_out) >= ENOUGH_CLUSTERS
        return float(variance.skewness(left_out)[0]) if is_shown else 0.0

    def left_out(self, way: str) -> Array:
        return self.resampling.by_way(self.gaps[:, None])[way]


def few_of_a_class(test: TTest, case: GuardInput) -> TTest | None:
    """DeLong's test takes each class's variance as known."""
    rows = case.resampling.summary.row_counts.rarest_class_rows / case.resampling.repeats
    if case.metric.family != "ranks" or rows >= ENOUGH_OF_A_CLASS:
        return None
    return replace(test, df=min(test.df, max(rows - 1, 1)))


def heavy_negatives(test: TTest, case: GuardInput) -> TTest | None:
    """Precision hangs on the few negatives with high scores, and the sample may hold none of them."""
    row_counts, setup = case.resampling.summary.row_counts, case.resampling.setup
    if (
        case.metric.key.partition("@")[0] not in OF_PRECISION
        or setup.task != "binary"
        or not row_counts.class_rows.all()
    ):
        return None
    negative, positive = row_counts.row_weights[[1 - setup.positive, setup.positive]]
    share = negative / row_counts.class_weights[setup.positive]
    if negative < 2 * positive or share < 1 / (5 * ENOUGH_OF_A_CLASS):
        return None
    return replace(test, standard_error=float(np.hypot(test.standard_error, PER_NEGATIVE * min(share, 1))))


def few_rows_decide(test: TTest, case: GuardInput) -> TTest | None:
    """Where a few rows weigh against the difference, a sample that holds fewer of them than usual shows both a
    larger difference and a smaller variance."""
    return _for_skewness(test, -np.sign(case.gaps[0]) * case.skewness)


def _for_skewness(test: TTest, skewness: float) -> TTest | None:
    widening = 1 + PER_SKEWNESS * (skewness - HARMLESS_SKEWNESS)
    return replace(test, standard_error=test.standard_error * widening) if widening > 1.25 else None


def few_clusters(test: TTest, case: GuardInput) -> TTest | None:
    """The jackknife has few degrees of freedom then, so only the reason is added."""
    resampling = case.resampling
    weights = [resampling.summary.group_weight[resampling.groups[way]] for way in resampling.ways if way != "time"]
    is_few = any(len(each) < ENOUGH_CLUSTERS or each.max() > DOMINANT * each.sum() for each in weights)
    return test if is_few else None


def long_memory(test: TTest, case: GuardInput) -> TTest | None:
    """The cosines are never fewer than four, though a short series that drifts would need that."""
    if not case.resampling.is_serial or at_horizon(case.resampling, case.metric, case.pair):
        return None  # a horizon is the user's word on the memory
    left_out = case.left_out("time")
    wanted = float(variance.cosines_wanted(left_out)[0])
    is_shown = variance.autocorrelation(left_out)[0] * np.sqrt(len(left_out)) > 2
    return replace(test, df=min(test.df, 2)) if wanted < 2 and is_shown else None


GUARDS: list[tuple[Callable[[TTest, GuardInput], TTest | None], Phrase]] = [
    (few_of_a_class, phrase("a class has under 20 rows")),
    (long_memory, phrase("the series is short for its memory, or drifts")),
    (heavy_negatives, phrase("one negative row weighs as much as many positive ones")),
    (few_rows_decide, phrase("a few rows weigh heavily against the difference")),
    (few_clusters, phrase("the clusters are few, or one holds most rows")),
]


class Guarded(Struct, frozen=True):
    against_zero: Test
    against_margin: Test  # rare large losses also hide how far the difference could go in its own direction
    reason: Phrase | None = None


def guarded(resampling: Resampling, metric: Metric, pair: Pair, test: Test) -> Guarded:
    if not isinstance(test, TTest) or not test.difference:
        return Guarded(test, test)
    tested, reasons = metric.tested, []
    case = GuardInput(resampling, tested, pair, resampling.gap(tested, pair))
    for guard, reason in GUARDS:
        if wider := guard(test, case):
            test = wider
            reasons.append(reason)
    return Guarded(test, _for_skewness(test, np.sign(case.gaps[0]) * case.skewness) or test, next(iter(reasons), None))
