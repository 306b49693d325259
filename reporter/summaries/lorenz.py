"""Amounts in the order of their predictions.

With each row a negative, and a positive by its amount, the ROC curve is the Lorenz curve turned round. So the ranking
of scores gives it, and the Gini is 2 AUC - 1.
"""

import numpy as np

from reporter.summaries.batch import Array
from reporter.summaries.bins import edges_passed
from reporter.summaries.ranking import Ranking, ScoreColumn, placements


def amount_column(model: int, weight: float, mean: float) -> ScoreColumn:
    return ScoreColumn(model, 0, 1, np.array([weight, weight]), is_binary=False, mean_amount=mean)


def gini_influence(ranking: Ranking, column: ScoreColumn, actual: Array, predicted: Array) -> Array:
    """2 (y/ȳ (V₁ − AUC) + V₀ − AUC), with V the row's placements as a positive and as a negative."""
    coarse = ranking.coarse
    beats, loses_to = placements(coarse, np.cumsum(coarse.weights[0]), np.cumsum(coarse.weights[1]), column)
    cells = len(coarse) - edges_passed(coarse.score[::-1], predicted)
    return 2 * (actual / (column.mean_amount or 1) * (beats[cells] - ranking.auc) + loses_to[cells] - ranking.auc)
