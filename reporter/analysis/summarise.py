"""The passes over the rows that a task calls for."""

from collections.abc import Mapping

from reporter.analysis.request import Request
from reporter.summaries.batch import Scope, Setup
from reporter.summaries.classification import summarise_classes
from reporter.summaries.regression import Wanted, summarise_numbers
from reporter.summaries.rows import Rows
from reporter.summaries.summary import Summary


def summarise(rows: Rows, setup: Setup, request: Request, points: bool) -> Mapping[Scope, Summary]:
    metrics = request.catalogue
    losses = {key: each.row_loss for key, each in metrics.items() if each.row_loss}
    if setup.task == "regression":
        of_bounds = {key: (each.level or 0, each.bounds_loss) for key, each in metrics.items() if each.bounds_loss}
        return summarise_numbers(
            rows, setup, Wanted(losses, of_bounds, request.features, "lorenz_gini" in metrics, points)
        )
    statistics = {key: each.rank_statistic for key, each in metrics.items() if each.rank_statistic}
    return summarise_classes(rows, setup, losses, statistics)
