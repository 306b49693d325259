"""A level's observed rate or mean against each model's mean prediction."""

import numpy as np
from scipy.special import betainc

from reporter.analysis.calibration import effective_rows
from reporter.analysis.json_values import count
from reporter.comparison import Backtest
from reporter.inference.resampling import Resampling
from reporter.summaries.classification import ClassSummary


def backtests(resampling: Resampling, segment: str, level: str) -> list[Backtest]:
    """Jeffreys' p-value is the chance, after a Beta(½, ½) prior, that the true rate is under the predicted one."""
    setup, summary, found = resampling.setup, resampling.summary, []
    for number, model in enumerate(setup.models):
        if errors := summary.total(summary.models[number]).errors:
            observed, error = (float(each[0] / errors.weight[0]) for each in (errors.actual, errors.error))
            found.append(Backtest(model.name, segment, level, None, observed, observed - error, None))
        elif isinstance(summary, ClassSummary) and setup.task == "binary" and model.has_probabilities:
            cell = summary.rankings[number][0].coarse.pooled(np.array([0]))
            events, others, score_sum = (float(each[0]) for each in cell.weights)
            observed = events / (events + others)
            rows = effective_rows(cell, number, setup.positive, resampling)[0]
            predicted = float(np.clip(model.scaled(np.array(score_sum / (events + others))), 0, 1))
            p_value = float(betainc(observed * rows + 0.5, (1 - observed) * rows + 0.5, predicted))
            found.append(Backtest(model.name, segment, level, count(events), observed, predicted, p_value))
    return found
