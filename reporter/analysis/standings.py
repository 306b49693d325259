"""The metrics of every model in every scope, and the tests between the models."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from reporter.analysis.json_values import figure
from reporter.analysis.request import Request
from reporter.comparison import Difference, Estimate, FitValue
from reporter.inference.differences import TestOutcome, adjust, mirrored, run_tests
from reporter.inference.fits import FoldResults
from reporter.inference.intervals import measure
from reporter.inference.paired import Pair
from reporter.inference.resampling import Resampling
from reporter.metrics import Metric
from reporter.metrics.evaluation import evaluate
from reporter.options import Options
from reporter.summaries.batch import Setup
from reporter.wording import phrase

TOO_FEW = phrase("there are too few rows")

Overall = Mapping[tuple[str, str], Estimate]  # on the whole data, by model and metric


def estimates(
    resampling: Resampling, request: Request, confidence: float, segment: str | None = None, level: str | None = None
) -> list[Estimate]:
    setup, rows = resampling.setup, []
    for number, model in enumerate(setup.models):
        for each in measure(resampling, number, request.metrics[number], confidence, per_class=segment is None):
            value = figure(each.value)
            class_name = None if each.code is None else setup.classes[each.code]
            reason = None if value is not None else (each.metric.undefined or TOO_FEW).template
            low, high = figure(each.low), figure(each.high)
            rows.append(Estimate(model.name, each.metric.key, class_name, segment, level, value, low, high, reason))
    return rows


def baseline_values(resampling: Resampling, request: Request) -> dict[str, float | None]:
    summary = resampling.summary
    sums = summary.total(summary.baseline)
    metrics = {metric.key: metric for own in request.metrics for metric in own if getattr(sums, metric.family)}
    return {key: figure(evaluate(metric, sums, resampling.setup)[0, 0]) for key, metric in metrics.items()}


def fit_values(fits: FoldResults, request: Request) -> list[FitValue]:
    return [
        FitValue(fits.setup.models[model].name, name, figure(value))
        for model in request.having(request.primary)
        for name, value in zip(fits.names, fits.values(request.primary, model).tolist(), strict=True)
    ]


def leader_on(metric: Metric, models: Sequence[str], overall: Overall) -> str | None:
    """The best model, or the first of them."""
    values = {model: overall[model, metric.key].value for model in models if (model, metric.key) in overall}
    merits = {model: metric.merit(value) for model, value in values.items() if value is not None}
    return max(merits, key=merits.__getitem__, default=None)


class PairwiseTests:
    """Which pairs are tested together, and from whose side they are shown."""

    def __init__(self, request: Request, setup: Setup, options: Options, reference: str | None) -> None:
        self.request, self.options, self.reference = request, options, reference
        self.names = [model.name for model in setup.models]

    def family(self, metric: Metric) -> list[Pair]:
        """The challengers against the champion; with no champion all pairs, since the data picked the leader."""
        models, champion = self.request.having(metric), self.request.champion
        if champion is None:
            return list(combinations(models, 2))
        return [(model, champion) for model in models if model != champion and champion in models]

    def adjusted(self, tested: Sequence[TestOutcome], metric: Metric) -> list[Difference]:
        margin = self.options.margin if metric is self.request.primary else None
        return adjust(tested, metric, self.options.confidence, margin)

    def against_reference(self, rows: Sequence[Difference]) -> list[Difference]:
        return [
            row if row.reference == self.reference else mirrored(row)
            for row in rows
            if self.reference in (row.model, row.reference)
        ]

    def differences(self, resampling: Resampling, metric: Metric) -> list[Difference]:
        if not metric.direction:  # neither side of 0 is the better one
            return []
        return self.against_reference(self.adjusted(run_tests(resampling, metric, self.family(metric)), metric))

    def every_pair(self, resampling: Resampling, differences: Sequence[Difference]) -> list[Difference]:
        """On the primary metric, from both sides. A pair with the reference is as `differences` has it."""
        metric = self.request.primary
        pairs = list(combinations(self.request.having(metric), 2))
        rows = self.adjusted(run_tests(resampling, metric, pairs), metric)
        rows = [row for row in rows if self.reference not in (row.model, row.reference)]
        rows += [row for row in differences if row.metric == metric.key]
        both = [*rows, *map(mirrored, rows)]
        return sorted(both, key=lambda row: (self.names.index(row.model), self.names.index(row.reference)))
