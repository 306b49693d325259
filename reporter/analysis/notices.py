"""What the analysis assumed or could not do, in words."""

from collections.abc import Mapping
from itertools import combinations

from reporter.analysis.request import Request
from reporter.comparison import Notice
from reporter.errors import quoted
from reporter.inference.paired import at_horizon
from reporter.inference.resampling import Resampling
from reporter.metrics import METRICS, Metric
from reporter.summaries.batch import Cluster, Scope, Setup
from reporter.summaries.classification import ClassSummary
from reporter.summaries.groups import CLUSTER_WAYS
from reporter.summaries.regression import NumberSummary
from reporter.summaries.summary import Summary
from reporter.wording import Phrase, enumeration, phrase, rows_phrase, sentences

LEAST_AT_THE_MEDIAN = ("mae", "wape", "median_ae", "scaled_mae", "mase")


def _clusters(resampling: Resampling) -> list[Cluster]:
    return [each for way, each in zip(CLUSTER_WAYS, resampling.setup.clusters, strict=False) if way in resampling.ways]


def dependence(resampling: Resampling) -> Phrase:
    setup = resampling.setup
    cluster = enumeration([quoted(each.column) for each in _clusters(resampling)] or [""])
    time = quoted(setup.time)
    words = phrase("Rows are taken to be independent.")
    if resampling.is_clustered and resampling.is_serial:
        words = phrase("Rows are clustered by {cluster} and form a time series in {time}.", cluster=cluster, time=time)
    elif resampling.is_clustered:
        words = phrase("Rows are clustered by {cluster}.", cluster=cluster)
    elif resampling.is_serial:
        words = phrase("Rows form a time series in {time}.", time=time)
    if setup.forecasts and setup.time and setup.time == setup.forecasts.origin_column:
        shared = phrase("Errors may be common to one origin, and to origins whose horizons overlap.")
        words = sentences(words, shared)
    if setup.resamples:
        words = sentences(words, _fits(resampling)) if resampling.ways else _fits(resampling)
    return sentences(
        words, phrase("They are weighted by {weight}.", weight=quoted(setup.weight)) if setup.weight else None
    )


def origin_caveat(setup: Setup) -> Phrase | None:
    """Errors that all series share at one origin show only between origins."""
    if setup.forecasts is None or not setup.forecasts.origins or setup.forecasts.periods > 2 or setup.horizon:
        return None
    if setup.forecasts.origins == 1:
        return phrase("All forecasts were made at one origin, so this holds for that one.")
    if setup.forecasts.periods == setup.forecasts.origins:
        return None
    return phrase("The origins lie so close that their horizons overlap, so this holds for that stretch of time.")


def _fits(resampling: Resampling) -> Phrase:
    design = resampling.setup.resamples
    assert design and resampling.fits
    return phrase(
        "The rows are of {number} fits ({columns}), so tests compare within each and allow for their spread.",
        number=f"{resampling.fits.count:,}",
        columns=enumeration([quoted(column) for column in (design.run, design.fold) if column]),
    )


def notices(summaries: Mapping[Scope, Summary], resampling: Resampling, request: Request) -> list[Notice]:
    setup, whole, said = resampling.setup, resampling.summary, {}
    if guessed := [quoted(each.column) for each in _clusters(resampling) if each.is_guessed]:
        said["clusters"] = phrase(
            "Values of {column} repeat, so rows that share one count as a cluster in intervals and tests. "
            "If the rows are independent, give --independent.",
            column=enumeration(guessed),
        )
    if setup.resamples:
        way_out = phrase("If one fit made them all, give --independent.")
        said["folds"] = sentences(_fits(resampling), way_out if setup.resamples.is_guessed else None)
    if setup.time_is_guessed and resampling.is_serial:
        said["serial_correlation"] = phrase(
            "The errors depend on {time}, so intervals and tests treat the rows as a time series. "
            "If the rows are independent, give --independent.",
            time=quoted(setup.time),
        )
    if setup.has_many_series and setup.forecasts and not setup.forecasts.origins:
        said["no_origin"] = phrase(
            "No column says when the forecasts were made. If that was at one time, the verdict holds for that one. "
            "See --origin."
        )
    pairs = list(combinations(request.having(request.primary), 2))
    if setup.horizon and not (pairs and all(at_horizon(resampling, request.primary, pair) for pair in pairs)):
        said["horizon_unused"] = phrase(
            "--horizon could not be used for every test of {metric}, so the lag was chosen from the data. It needs two "
            "models, a mean of row losses, no clusters, more steps than the horizon, and a variance above 0.",
            metric=request.primary.title,
        )
    if lacking := [model.name for n, model in enumerate(setup.models) if n not in request.having(request.primary)]:
        said["no_primary_metric"] = phrase(
            "{metric} cannot be computed for {models}, so the verdict does not cover all models.",
            metric=request.primary.title,
            models=enumeration(lacking),
        )
    if isinstance(whole, ClassSummary):
        said |= _class_notices(whole, setup)
    if isinstance(whole, NumberSummary):
        said |= _amount_notices(whole, request.primary)
    if bound := max(summary.error_bound for summary in summaries.values()):
        metric = METRICS["median_ae" if setup.task == "regression" else "auc"].title
        said["coarsened"] = phrase(
            "Histograms were coarsened to stay small. That moved {metric} by at most {bound}.",
            metric=metric,
            bound=f"{bound:.1e}",
        )
    return [Notice.of(code, words) for code, words in said.items()]


def _amount_notices(whole: NumberSummary, primary: Metric) -> dict[str, Phrase]:
    said = {}
    if primary.key == "scaled_mae" and whole.series and (empty := int((whole.series.totals.sums[2] == 0).sum())):
        said["zero_series"] = phrase(
            "{metric} leaves out {number} series whose actual values are all 0.",
            metric=primary.title,
            number=f"{empty:,}",
        )
    if primary.key in LEAST_AT_THE_MEDIAN and whole.zeros > whole.row_counts.rows / 2:
        said["mostly_zeros"] = phrase(
            "Most actual values are 0, so {metric} favours a model that predicts nothing. RMSE does not.",
            metric=primary.title,
        )
    return said


def _class_notices(whole: ClassSummary, setup: Setup) -> dict[str, Phrase]:
    said = {}
    wrong = [
        phrase("{model} ({value})", model=model.name, value=rows_phrase(totals.losses.certain_and_wrong))
        for model, totals in zip(setup.models, whole.totals, strict=True)
        if totals.losses and totals.losses.certain_and_wrong
    ]
    if wrong:
        said["certain_and_wrong"] = phrase(
            "Certain and wrong: {models}. Log loss would be infinite, so each such row counts as about 36.",
            models=enumeration(wrong),
        )
    if raw := [model.name for model in setup.models if model.has_scores and not model.has_probabilities]:
        said["not_probabilities"] = phrase(
            "The scores of {models} are not probabilities, so they have no log loss, Brier score or calibration.",
            models=enumeration(raw),
        )
    return said
