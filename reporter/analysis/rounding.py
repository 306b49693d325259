"""Positions on a score's axis as round numbers, so that with --no-points none of them is a row's own value."""

import math
from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from reporter.comparison import Band, Comparison, Curve, Estimate, Reliability
from reporter.summaries.bins import round_step

FEWEST_ROWS = 3  # of a level; the figures of fewer give their values away
TOO_FEW = "--no-points withholds the figures of so few rows"


def round_between(low: float, high: float) -> float:
    """The number with the fewest digits strictly between two others."""
    middle = (low + high) / 2
    first = -math.ceil(math.log10(high - low or 1))
    return next((each + 0.0 for n in range(first, first + 18) if low < (each := round(middle, n)) < high), high)


def _rounded(value: float, step: float, to_whole: Callable[[float], int] = round) -> float:
    return float(f"{to_whole(round(value / step, 6)) * step:.15g}")


def without_row_values(result: Comparison) -> Comparison:
    """Bands and the steps of a reliability diagram start and end on rows' scores. A band of one row is that row."""
    steps = {}
    for model in {band.model for band in result.bands}:
        own = [band for band in result.bands if band.model == model]
        steps[model] = round_step(own[0].start, own[-1].end)

    def band(each: Band) -> Band:
        step = steps[each.model]
        rounded = replace(each, start=_rounded(each.start, step, math.floor), end=_rounded(each.end, step, math.ceil))
        return replace(rounded, predicted=_rounded(each.predicted, step)) if each.start == each.end else rounded

    def diagram(each: Reliability) -> Reliability:
        step = round_step(min(each.predicted), max(each.predicted))
        noise = [(_rounded(at, step), low, high) for at, low, high in each.band]
        return replace(each, predicted=[_rounded(value, step) for value in each.predicted], band=noise)

    def curve(each: Curve) -> Curve:
        known = [value for value in each.threshold if value is not None]
        step = round_step(min(known), max(known))
        return replace(each, threshold=[value and _rounded(value, step) for value in each.threshold])

    lone = {(each.column, level.name) for each in result.segments for level in each.levels if level.rows < FEWEST_ROWS}

    def estimate(each: Estimate) -> Estimate:
        is_lone = (each.segment, each.level) in lone
        return replace(each, value=None, low=None, high=None, reason=TOO_FEW) if is_lone else each

    def of_larger_levels(rows: list[Any]) -> list[Any]:
        return [each for each in rows if (each.segment, each.level) not in lone]

    return replace(
        result,
        metrics=list(map(estimate, result.metrics)),
        differences=of_larger_levels(result.differences),
        backtests=of_larger_levels(result.backtests),
        fairness=of_larger_levels(result.fairness),
        bands=list(map(band, result.bands)),
        reliability=list(map(diagram, result.reliability)),
        curves=list(map(curve, result.curves)),
    )
