"""Findings about the models on the judged rows as a whole."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reporter import formatting
from reporter.analysis.findings.context import CheckContext, short, with_values
from reporter.analysis.standings import Overall, leader_on
from reporter.comparison import Band, Estimate
from reporter.inference.differences import run_tests
from reporter.inference.resampling import Resampling
from reporter.inference.skill import skill_metric
from reporter.metrics import METRICS
from reporter.wording import Phrase, enumeration, phrase

LARGE_BIAS = 0.05  # of the true values' mean size
LOW_RECALL = 0.25
LARGE_MISS = 0.03  # of a band's probability, beyond its interval


def backwards_models(overall: Overall, resampling: Resampling) -> list[Estimate]:
    """In folds, a model with no skill learns the opposite of what is held out, so there it takes twice as much."""
    fits = resampling.fits
    names = [model.name for model in resampling.setup.models]
    found = []
    for (model, key), row in overall.items():
        if key == "auc" and row.value is not None and row.high is not None and row.high < 0.5:
            own = fits.values(METRICS[key], names.index(model)) if fits else np.zeros(0)
            within = np.nanmean(own) if np.isfinite(own).any() else row.value
            if fits is None or within + 2 * (row.high - row.value) < 0.5:
                found.append(row)
    return found


def backwards(context: CheckContext) -> Phrase | None:
    if not (rows := backwards_models(context.overall, context.resampling)):
        return None
    return phrase(
        "AUC is clearly under 0.5 for {models}. Is the class the wrong way round? See --score-for.",
        models=with_values(rows),
    )


def too_perfect(context: CheckContext) -> Phrase | None:
    for key in ("auc", "accuracy", "r2"):
        rows = context.where(key, lambda value, _low, _high: value >= 0.999)
        if rows and context.result.rows >= 30 and (context.result.baseline.get(key) or 0) < 0.99:
            return phrase(
                "{metric} is all but perfect for {models}. Check that the answer has not leaked into the inputs.",
                metric=METRICS[key].title,
                models=with_values(rows),
            )
    return None


def no_skill(context: CheckContext) -> Phrase | None:
    metric = skill_metric(context.primary)
    reversed_ones = {row.model for row in backwards_models(context.overall, context.resampling)}
    failing = [
        model for model, beats in context.beats_baseline.items() if beats is False and model not in reversed_ones
    ]
    rows = [context.overall[model, metric.key] for model in failing]
    baseline = context.result.baseline.get(metric.key)
    if not rows or baseline is None:
        return None
    return phrase(
        "Not shown to beat the no-skill baseline, whose {metric} is {baseline}: {models}.",
        metric=metric.title,
        baseline=short(round(baseline, 12)),
        models=with_values(rows),
    )


def identical(context: CheckContext) -> Phrase | None:
    """Equal metrics could come from different rows, so the row losses must be equal too."""
    models = context.result.models
    losses = [each.products for each in context.resampling.summary.row_losses.values()]
    losses = [each for each in losses if np.isfinite(each).all()]
    first_with: dict[tuple, int] = {}
    for b, model in enumerate(models):
        values = tuple((key, row.value) for (name, key), row in context.overall.items() if name == model)
        a = first_with.setdefault(values, b)
        if a != b and all(each[a, a] + each[b, b] - 2 * each[a, b] <= 1e-12 * each[a, a] for each in losses):
            return phrase("{first} and {second} are identical on every row.", first=models[a], second=model)
    return None


def miscalibrated(context: CheckContext) -> Phrase | None:
    """Only where the interval shows a fault that is large enough to matter."""
    slopes = context.where("calibration_slope", lambda _, low, high: high < 0.9 or low > 1.1)
    intercepts = context.where("calibration_intercept", lambda _, low, high: high < -0.1 or low > 0.1)
    faults = [
        phrase("{model} (slope {value})", model=row.model, value=formatting.number(row.value, 2)) for row in slopes
    ]
    faults += [
        phrase("{model} (intercept {value})", model=row.model, value=formatting.number(row.value, 2))
        for row in intercepts
        if all(row.model != other.model for other in slopes)
    ]
    no_slope = [
        row.model for (_, key), row in context.overall.items() if key == "calibration_slope" and row.low is None
    ]
    for model in (each for each in no_slope if all(each != row.model for row in intercepts)):
        if band := _worst_band([band for band in context.result.bands if band.model == model]):
            shares = {"predicted": formatting.percent(band.predicted), "observed": formatting.percent(band.observed)}
            faults.append(phrase("{model} (says {predicted} where {observed} occur)", model=model, **shares))
    if not faults:
        return None
    return phrase(
        "Miscalibrated: {models}. Recalibrate before reading the scores as probabilities.",
        models=enumeration(faults, 3),
    )


def _worst_band(bands: Sequence[Band]) -> Band | None:
    """Rounding to 0 or 1 leaves no slope, but the bands still show the fault."""

    def miss(band: Band) -> float:
        return (
            0 if band.low is None or band.high is None else max(band.low - band.predicted, band.predicted - band.high)
        )

    return max((band for band in bands if miss(band) > LARGE_MISS), key=miss, default=None)


def flags_nobody(context: CheckContext) -> Phrase | None:
    result = context.result
    flagging = {cell.model for cell in result.confusion if cell.predicted == result.positive and cell.count}
    silent = [model for model in result.models if (model, "recall") in context.overall and model not in flagging]
    if not silent or not result.class_counts[result.classes.index(result.positive or "")]:
        return None
    return phrase(
        "No row is predicted to be {positive} by {models}, so accuracy and F1 say nothing there. See --threshold.",
        positive=result.positive or "",
        models=enumeration(silent, 3),
    )


def misses_a_class(context: CheckContext) -> Phrase | None:
    result = context.result
    own = [r for r in result.metrics if (r.model, r.metric) == (result.verdict.leader, "recall") and r.class_name]
    missed = sorted((row for row in own if row.high and row.high < LOW_RECALL), key=lambda row: row.high or 0)
    if not missed:
        return None
    classes = [
        phrase("{model} ({value})", model=r.class_name or "", value=formatting.percent(r.value, 0)) for r in missed
    ]
    return phrase("{model} finds few of the rows of {classes}.", model=missed[0].model, classes=enumeration(classes, 3))


def biased(context: CheckContext) -> Phrase | None:
    """Beside a few large values, even a total that is far off is a small part of the RMSE."""
    sums = context.resampling.summary.models[0].errors
    assert sums
    size = sums.absolute_actual.sum() / sums.weight.sum()
    rows = [
        row
        for row in context.where("mean_error", lambda _, low, high: low > 0 or high < 0)
        if abs(row.value or 0) > min(0.1 * (context.overall[row.model, "rmse"].value or 0), LARGE_BIAS * size)
    ]
    if not rows:
        return None
    return phrase(
        "The mean error is clearly not 0 for {models}. Above 0, predictions are too low.", models=with_values(rows)
    )


def narrow_intervals(context: CheckContext) -> Phrase | None:
    faults = []
    for key in (each for each in context.metrics if each.startswith("coverage@")):
        promised = context.metrics[key].best
        for row in context.where(key, partial(_falls_short, promised)):
            shares = {"covered": formatting.percent(row.value, 0), "promised": formatting.level(promised)}
            faults.append(phrase("{model} ({covered} covered, {promised} promised)", model=row.model, **shares))
    if not faults:
        return None
    return phrase("The prediction intervals are too narrow for {models}.", models=enumeration(faults, 3))


def _falls_short(promised: float, value: float, _low: float, high: float) -> bool:
    """Clearly, and by missing a tenth more rows than it should."""
    return high < promised and 1 - value > 1.1 * (1 - promised)


def ranking_changes(context: CheckContext) -> Phrase | None:
    """Only where the other model's lead is significant, allowing for all the metrics and models that were tried."""
    result, leader = context.result, context.result.verdict.leader or ""
    alpha = (1 - result.confidence) / max(len(result.headline[1:]) * len(result.models[1:]), 1)
    for key in (each for each in result.headline[1:] if context.metrics[each].direction):
        other = leader_on(context.metrics[key], result.models, context.overall)
        own = context.overall.get((leader, key))
        if not other or other == leader or own is None or own.value is None:
            continue
        pair = result.models.index(other), result.models.index(leader)
        (tested,) = run_tests(context.resampling, context.metrics[key], [pair])
        if tested.can_decide and tested.deciding and tested.deciding.against_zero.p_value < alpha:
            return phrase(
                "The leader depends on the metric: on {metric} it is {other} ({value}), not {leader} ({own}).",
                metric=context.metrics[key].title,
                other=other,
                value=short(context.overall[other, key].value),
                leader=leader,
                own=short(own.value),
            )
    return None
