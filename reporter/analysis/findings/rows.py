"""Findings about the rows: their classes, samples and segments."""

import numpy as np
from scipy.special import ndtri

from reporter import formatting
from reporter.analysis.findings.context import CheckContext, short
from reporter.comparison import Level, level_words
from reporter.errors import quoted
from reporter.wording import Phrase, enumeration, phrase, rows_phrase, sentences

FEW_OF_A_CLASS = 30
LARGE_SHIFT = 0.25
LARGE_FALL = 0.1  # of a loss, or of a score's lead over the baseline


def training_rows(context: CheckContext) -> Phrase | None:
    samples = context.result.samples
    levels = [level for level in samples.levels if level.is_judged and level.kind == "training"] if samples else []
    if not samples or not levels:
        return None
    return phrase(
        "{column} marks {rows} of those judged as training data, which flatters a model that overfits.",
        column=quoted(samples.column),
        rows=rows_phrase(sum(level.rows for level in levels)),
    )


def few_of_a_class(context: CheckContext) -> Phrase | None:
    counts = [
        (round(rows / context.resampling.repeats), name)
        for rows, name in zip(context.resampling.summary.row_counts.class_rows, context.result.classes, strict=True)
        if rows
    ]
    if not counts or min(counts)[0] >= FEW_OF_A_CLASS:
        return None
    return phrase(
        "The class {name} has only {rows}, so figures that depend on it are rough.",
        name=min(counts)[1],
        rows=rows_phrase(min(counts)[0]),
    )


def overfitting(context: CheckContext) -> Phrase | None:
    if not (falls := _falls(context, *fitted_and_unseen(context))):
        return None
    return phrase("Overfitted: {metric} is clearly worse on unseen rows than on training rows for {models}.", **falls)


def declines(context: CheckContext) -> Phrase | None:
    if not (falls := _falls(context, *tested_and_later(context))):
        return None
    return phrase("{metric} is clearly worse out of time than on the test rows for {models}.", **falls)


def _of_kind(context: CheckContext, *kinds: str) -> Level | None:
    """The largest sample of the first of these kinds that there is."""
    levels = context.result.samples.levels if context.result.samples else []
    found = [level for level in levels if level.kind in kinds and not level.too_small]
    return min(found, key=lambda level: (kinds.index(level.kind or ""), -level.rows), default=None)


def fitted_and_unseen(context: CheckContext) -> tuple[Level | None, Level | None]:
    return _of_kind(context, "training"), _of_kind(context, "test", "tuning", "later")


def tested_and_later(context: CheckContext) -> tuple[Level | None, Level | None]:
    return _of_kind(context, "test", "tuning"), _of_kind(context, "later")


def _falls(context: CheckContext, first: Level | None, second: Level | None) -> dict[str, str | Phrase]:
    """The samples share no rows, so a fall's interval combines those of its ends (Zou and Donner 2008)."""
    result, metric, found = context.result, context.primary, []
    if first is None or second is None or result.samples is None:
        return {}
    own = {
        (r.model, r.level): r for r in result.metrics if (r.segment, r.metric) == (result.samples.column, metric.key)
    }
    widening = ndtri((1 - result.confidence) / 2 / len(result.models)) / ndtri((1 - result.confidence) / 2)
    for model in (each for each in result.models if (each, first.name) in own):
        before, after = own[model, first.name], own[model, second.name]
        was, now = (
            np.sort(metric.direction * np.array([row.low, row.value, row.high], float)) for row in (before, after)
        )
        fall = was[1] - now[1]
        reach = np.hypot(was[1] - was[0], now[2] - now[1])
        scale = was[1] - (result.baseline.get(metric.key) or 0) if metric.direction > 0 else was[1]
        if fall > widening * reach and fall > LARGE_FALL * abs(scale):
            values = {"before": short(before.value), "after": short(after.value)}
            found.append(phrase("{model} ({before} to {after})", model=model, **values))
    return {"metric": metric.title, "models": enumeration(found, 3)} if found else {}


def worse_in_a_slice(context: CheckContext) -> Phrase | None:
    if not context.result.slices:
        return None
    gravest, metric = context.result.slices[0], context.primary
    ahead, behind = gravest.model, gravest.reference
    if gravest.difference * metric.direction > 0:
        ahead, behind = behind, ahead
    return phrase(
        "{ahead} is ahead of {behind} overall, but worse in {metric} by {size} where {slice}: {rows}.",
        ahead=ahead,
        behind=behind,
        metric=metric.title,
        size=short(abs(gravest.difference)),
        slice=gravest.phrase,
        rows=rows_phrase(gravest.rows),
    )


def worse_in_a_segment(context: CheckContext) -> Phrase | None:
    """It names every level in which one pair's order is turned round, and counts those of other pairs."""
    result, metric = context.result, context.primary
    overall = [row for row in result.differences if not row.segment and row.metric == metric.key]
    lead = {row.model: metric.direction * (row.difference or 0) for row in overall}
    upsets = [
        r for r in result.differences if r.segment and r.outcome == ("worse" if lead.get(r.model, 0) > 0 else "better")
    ]
    if not upsets:
        return None
    upsets.sort(key=lambda each: each.p_value or 0)
    first = upsets[0]
    own = [row for row in upsets if row.model == upsets[0].model]
    ahead, behind = (first.model, first.reference) if first.outcome == "worse" else (first.reference, first.model)
    places = [
        phrase(
            "{column} is {level} (by {size})",
            column=r.segment or "",
            level=level_words(r.level or ""),
            size=short(abs(r.difference or 0)),
        )
        for r in own
    ]
    words = phrase(
        "{ahead} is ahead of {behind} overall, but worse in {metric} where {places}.",
        ahead=ahead,
        behind=behind,
        metric=metric.title,
        places=enumeration(places),
    )
    others = phrase("Reversals between other models: {number}.", number=f"{len(upsets) - len(own):,}")
    return sentences(words, others if len(upsets) > len(own) else None)


def shifted(context: CheckContext) -> Phrase | None:
    shifts = [
        (psi, model, segment, level)
        for segment in context.result.segments
        for level in segment.levels
        for model, psi in zip(context.result.models, level.psi, strict=True)
        if psi and psi > LARGE_SHIFT and min(level.rows, segment.levels[0].rows) >= 200
    ]
    if not shifts:
        return None
    psi, model, segment, level = max(shifts, key=lambda shift: shift[0])
    return phrase(
        "The predictions of {model} have shifted between {first} and {level} of {column} (PSI {value}).",
        model=model,
        first=segment.levels[0].name,
        level=level_words(level.name),
        column=segment.column,
        value=formatting.number(psi, 2),
    )
