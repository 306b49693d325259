"""Metrics of how scores rank the rows. Their exact values come from `summaries.ranking`."""

from reporter.metrics.declaration import HIGHEST, metrics_of
from reporter.summaries.batch import Array
from reporter.summaries.sums import Ranks
from reporter.wording import phrase

metric = metrics_of(
    "ranks", best=HIGHEST, bounds=(0, 1), per_class=True, undefined=phrase("it needs positives and negatives")
)


@metric(
    phrase("AUC"),
    phrase("P(positive > negative) + P(tie) / 2"),
    phrase("The area under the ROC curve: how often a positive scores higher than a negative."),
    tested_as="auc",
)
def auc(r: Ranks) -> Array:
    return r.of(r.auc)


@metric(
    phrase("Gini"),
    "2 AUC − 1",
    phrase("AUC on a scale where chance is 0."),
    bounds=(-1, 1),
    tested_as="auc",
    slope=lambda _first, _second, _auc: 2,
)
def gini(r: Ranks) -> Array:
    return 2 * auc(r) - 1


@metric(
    phrase("KS"),
    phrase("max |TPR − FPR|"),
    phrase("Kolmogorov-Smirnov: the widest gap between the score distributions of positives and negatives."),
)
def ks(r: Ranks) -> Array:
    return r.of(r.ks)


@metric(
    phrase("Average precision"),
    phrase("Σ precision × Δ recall"),
    phrase("The area under the precision-recall curve, in steps; chance is the share of positives."),
)
def average_precision(r: Ranks) -> Array:
    return r.of(r.average_precision)


@metric(
    phrase("Hand-Till AUC"),
    phrase("mean(AUC(i | j))"),
    phrase("The mean AUC over all pairs of classes, which does not depend on the class shares."),
    per_class=False,
    needs="multiclass",
)
def auc_hand_till(r: Ranks) -> Array:
    assert r.auc_balanced is not None
    return r.auc_balanced.at(r.weight)[:, 0]
