"""The passes over the rows that a task calls for."""

from collections.abc import Mapping

from reporter.analysis.request import Request
from reporter.metrics.declaration import row_losses
from reporter.summaries.batch import Scope, Setup
from reporter.summaries.classification import summarise_classes
from reporter.summaries.regression import summarise_numbers
from reporter.summaries.rows import Rows
from reporter.summaries.summary import Summary


def summarise(rows: Rows, setup: Setup, request: Request, points: bool) -> Mapping[Scope, Summary]:
    if setup.task == "regression":
        return summarise_numbers(rows, setup, row_losses("errors"), request.features, points)
    return summarise_classes(rows, setup, row_losses("losses"))
