"""How much one row moves each rank metric: its influence, scaled so that the metric's error is the rows' mean."""

import numpy as np
from msgspec import Struct

from reporter.summaries.batch import Array
from reporter.summaries.bins import edges_passed
from reporter.summaries.ranking import CumulativeCounts, Ranking, ScoreColumn, placements
from reporter.summaries.row_counts import RowCounts


class Influence(Struct, frozen=True):
    """Look-up tables by slot: a coarse cell, counted from the lowest score up, times 2, plus 1 for a positive."""

    edges: Array
    auc: Array
    average_precision: Array
    ks: Array
    balanced: Array  # for a negative, its placement, which the caller centres within its class
    statistics: dict[str, Array]
    exact_auc: float
    class_scale: Array  # for a negative and for a positive

    @classmethod
    def of(cls, ranking: Ranking, column: ScoreColumn, row_counts: RowCounts) -> "Influence":
        coarse = ranking.coarse
        positive, negative = coarse.weights[:2]
        tp, fp = np.cumsum(positive), np.cumsum(negative)
        totals = np.array([column.negatives, column.positives])
        rows = np.array([row_counts.rows - row_counts.class_rows[column.code], row_counts.class_rows[column.code]])
        # The root gives each class's variance DeLong's divisor, n - 1.
        scale = row_counts.weight / np.where(totals > 0, totals, np.inf) * np.sqrt(rows / np.maximum(rows - 1, 1))

        def table(for_positive: Array, for_negative: Array) -> Array:
            return np.nan_to_num(np.column_stack([for_negative, for_positive])[::-1] * scale).ravel()

        beats, loses_to = placements(coarse, tp, fp, column)
        precision = tp / (tp + fp)
        raises = np.cumsum((positive * (1 - precision) / (tp + fp))[::-1])[::-1]
        lowers = np.cumsum((positive * precision / (tp + fp))[::-1])[::-1] * totals[0] / (totals[1] or 1)
        recall, fallout = tp / (totals[1] or 1), fp / (totals[0] or 1)
        widest = np.argmax(np.abs(recall - fallout))
        side = np.sign(recall - fallout)[widest]
        is_above = np.arange(len(coarse)) <= widest
        balanced = np.zeros(0)
        if not column.is_binary:
            beats_balanced = 1 - np.cumsum(coarse.weights[2]) + coarse.weights[2] / 2
            balanced = np.column_stack([loses_to, beats_balanced])[::-1].ravel()
        statistics = {
            key: table(*each.influence(CumulativeCounts.whole(positive, negative)))
            if totals.all()
            else np.zeros(2 * len(coarse))
            for key, each in column.statistics.items()
        }
        return cls(
            edges=coarse.score[::-1].copy(),
            auc=table(beats - ranking.auc, loses_to - ranking.auc),
            average_precision=table(precision - ranking.average_precision + raises, -lowers),
            ks=table(side * (is_above - recall[widest]), side * (fallout[widest] - is_above)),
            balanced=balanced,
            statistics=statistics,
            exact_auc=float(np.nan_to_num(ranking.auc)),
            class_scale=scale,
        )

    def slots(self, score: Array, is_positive: Array) -> Array:
        return 2 * edges_passed(self.edges, score) - 2 + is_positive
