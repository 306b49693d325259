"""What a reviewer should know beyond the verdict. Each check gives at most one finding, with its evidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from reporter import figures
from reporter.analysis.standings import Overall, leader_on
from reporter.comparison import Comparison, Estimate, Notice
from reporter.errors import quoted
from reporter.inference.resampling import Resampling
from reporter.metrics import METRICS
from reporter.wording import Phrase, enumeration, phrase, rows_phrase

FEW_OF_A_CLASS = 30
LARGE_SHIFT = 0.25


@dataclass(frozen=True)
class Facts:
    result: Comparison
    overall: Overall
    resampling: Resampling

    def where(self, key: str, holds: Callable[[float, float, float], bool]) -> list[Estimate]:
        """The models' estimates of a metric whose value, lower and upper end meet a condition."""
        rows = [self.overall[model, key] for model in self.result.models if (model, key) in self.overall]
        return [
            r
            for r in rows
            if r.value is not None and r.low is not None and r.high is not None and holds(r.value, r.low, r.high)
        ]


def _short(value: float | None) -> str:
    return figures.number(value, figures.decimals_for([value], 3))


def _with_values(rows: Sequence[Estimate]) -> str | Phrase:
    return enumeration([phrase("{model} ({value})", model=row.model, value=_short(row.value)) for row in rows], 3)


def backwards_models(overall: Overall, resampling: Resampling) -> list[Estimate]:
    """Pooled over folds, even a constant per fold has an AUC under 0.5."""
    fits, names = resampling.fits, [model.name for model in resampling.setup.models]
    rows = [row for (_, key), row in overall.items() if key == "auc" and row.high is not None and row.high < 0.5]
    if fits is None or not fits.names:
        return rows
    return [
        row
        for row in rows
        if not np.nan_to_num(fits.values(METRICS["auc"], names.index(row.model)), nan=0.5).mean() >= 0.5
    ]


def backwards(facts: Facts) -> Phrase | None:
    if not (rows := backwards_models(facts.overall, facts.resampling)):
        return None
    return phrase(
        "AUC is clearly under 0.5 for {models}. Is the class the wrong way round? See --score-for.",
        models=_with_values(rows),
    )


def training_rows(facts: Facts) -> Phrase | None:
    samples = facts.result.samples
    levels = [level for level in samples.levels if level.is_judged and level.kind == "training"] if samples else []
    if not samples or not levels:
        return None
    return phrase(
        "{column} marks {rows} of those judged as training data, which flatters a model that overfits.",
        column=quoted(samples.column),
        rows=rows_phrase(sum(level.rows for level in levels)),
    )


def too_perfect(facts: Facts) -> Phrase | None:
    for key in ("auc", "accuracy", "r2"):
        rows = facts.where(key, lambda value, _low, _high: value >= 0.999)
        if rows and facts.result.rows >= 30 and (facts.result.baseline.get(key) or 0) < 0.99:
            return phrase(
                "{metric} is all but perfect for {models}. Check that the answer has not leaked into the inputs.",
                metric=METRICS[key].title,
                models=_with_values(rows),
            )
    return None


def no_skill(facts: Facts) -> Phrase | None:
    """R² compares a regression with the baseline on the same rows, which its RMSE's interval would not."""
    metric = METRICS["r2" if facts.result.task == "regression" else facts.result.verdict.metric]
    if (baseline := facts.result.baseline.get(metric.key)) is None:
        return None
    rows = facts.where(metric.key, lambda _, low, high: min(map(metric.merit, (low, high))) <= metric.merit(baseline))
    reversed_ones = {row.model for row in backwards_models(facts.overall, facts.resampling)}
    if not (rows := [row for row in rows if row.model not in reversed_ones]):
        return None
    return phrase(
        "Not shown to beat the no-skill baseline, whose {metric} is {baseline}: {models}.",
        metric=metric.title,
        baseline=_short(round(baseline, 12)),
        models=_with_values(rows),
    )


def identical(facts: Facts) -> Phrase | None:
    """Equal metrics could come from different rows, so the row losses must be equal too."""
    models, losses = facts.result.models, [each.products for each in facts.resampling.summary.row_losses.values()]
    losses = [each for each in losses if np.isfinite(each).all()]
    first_with: dict[tuple, int] = {}
    for b, model in enumerate(models):
        values = tuple((key, row.value) for (name, key), row in facts.overall.items() if name == model)
        a = first_with.setdefault(values, b)
        if a != b and all(each[a, a] + each[b, b] - 2 * each[a, b] <= 1e-12 * each[a, a] for each in losses):
            return phrase("{first} and {second} are identical on every row.", first=models[a], second=model)
    return None


def few_of_a_class(facts: Facts) -> Phrase | None:
    counts = [
        (int(rows), name)
        for rows, name in zip(facts.resampling.summary.census.class_rows, facts.result.classes, strict=True)
        if rows
    ]
    if not counts or min(counts)[0] >= FEW_OF_A_CLASS:
        return None
    return phrase(
        "The class {name} has only {rows}, so figures that depend on it are rough.",
        name=min(counts)[1],
        rows=rows_phrase(min(counts)[0]),
    )


def worse_in_a_segment(facts: Facts) -> Phrase | None:
    result = facts.result
    metric = METRICS[result.verdict.metric]
    lead = {
        r.model: metric.direction * (r.difference or 0)
        for r in result.differences
        if not r.segment and r.metric == metric.key
    }
    upsets = [
        row
        for row in result.differences
        if row.segment and row.outcome == ("worse" if lead.get(row.model, 0) > 0 else "better")
    ]
    if not upsets:
        return None
    row = min(upsets, key=lambda each: each.p_value or 0)
    ahead, behind = (row.model, row.reference) if row.outcome == "worse" else (row.reference, row.model)
    return phrase(
        "{ahead} is ahead of {behind} overall, but worse where {column} is {level}: by {size} in {metric}.",
        ahead=ahead,
        behind=behind,
        column=row.segment or "",
        level=row.level or "",
        size=_short(abs(row.difference or 0)),
        metric=metric.title,
    )


def miscalibrated(facts: Facts) -> Phrase | None:
    """Only where the interval shows a fault that is large enough to matter."""
    slopes = facts.where("calibration_slope", lambda _, low, high: high < 0.9 or low > 1.1)
    intercepts = facts.where("calibration_intercept", lambda _, low, high: high < -0.1 or low > 0.1)
    faults = [phrase("{model} (slope {value})", model=row.model, value=figures.number(row.value, 2)) for row in slopes]
    faults += [
        phrase("{model} (intercept {value})", model=row.model, value=figures.number(row.value, 2))
        for row in intercepts
        if all(row.model != other.model for other in slopes)
    ]
    if not faults:
        return None
    return phrase(
        "Miscalibrated: {models}. Recalibrate before reading the scores as probabilities.",
        models=enumeration(faults, 3),
    )


def biased(facts: Facts) -> Phrase | None:
    rows = facts.where("mean_error", lambda _, low, high: low > 0 or high < 0)
    rows = [row for row in rows if abs(row.value or 0) > 0.1 * (facts.overall[row.model, "rmse"].value or 0)]
    if not rows:
        return None
    return phrase(
        "The mean error is clearly not 0 for {models}. Above 0, predictions are too low.", models=_with_values(rows)
    )


def ranking_changes(facts: Facts) -> Phrase | None:
    result, leader = facts.result, facts.result.verdict.leader
    for key in result.headline[1:]:
        other = leader_on(METRICS[key], result.models, facts.overall)
        own = facts.overall.get((leader or "", key))
        if leader and other and own and own.value is not None and own.value != facts.overall[other, key].value:
            return phrase(
                "The leader depends on the metric: on {metric} it is {other} ({value}), not {leader} ({own}).",
                metric=METRICS[key].title,
                other=other,
                value=figures.number(facts.overall[other, key].value),
                leader=leader,
                own=figures.number(own.value),
            )
    return None


def shifted(facts: Facts) -> Phrase | None:
    shifts = [
        (psi, model, segment, level)
        for segment in facts.result.segments
        for level in segment.levels
        for model, psi in zip(facts.result.models, level.psi, strict=True)
        if psi and psi > LARGE_SHIFT and min(level.rows, segment.levels[0].rows) >= 200
    ]
    if not shifts:
        return None
    psi, model, segment, level = max(shifts, key=lambda shift: shift[0])
    return phrase(
        "The predictions of {model} have shifted between {first} and {level} of {column} (PSI {value}).",
        model=model,
        first=segment.levels[0].name,
        level=level.name,
        column=segment.column,
        value=figures.number(psi, 2),
    )


GRAVEST_FIRST = (
    backwards,
    training_rows,
    too_perfect,
    no_skill,
    identical,
    few_of_a_class,
    worse_in_a_segment,
    miscalibrated,
    biased,
    shifted,
    ranking_changes,
)


def findings(facts: Facts) -> list[Notice]:
    return [Notice.of(check.__name__, words) for check in GRAVEST_FIRST if (words := check(facts))]
