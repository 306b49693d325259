"""Selection and error rates by group. It reports, and does not rule on what is lawful."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from reporter.analysis.json_values import figure
from reporter.comparison import Fairness
from reporter.errors import InputError
from reporter.inference.intervals import measure
from reporter.inference.resampling import Resampling
from reporter.metrics import METRICS
from reporter.metrics.labels import SELECTION_RATE
from reporter.summaries.batch import Setup

Triple = tuple[float, float, float]  # a value and its interval


def check_fairness(setup: Setup) -> None:
    if setup.task == "multiclass":
        raise InputError("--fairness needs two classes, or amounts. For each group's accuracy, give --segment.")
    if setup.task == "binary" and not any(model.has_labels for model in setup.models):
        raise InputError("--fairness needs to know who is selected. Give the cut-off with --threshold.")


def fairness(column: str, levels: Mapping[str, Resampling], confidence: float) -> list[Fairness]:
    setup, found = next(iter(levels.values())).setup, []
    for number, model in enumerate(setup.models):
        if setup.task == "binary" and not model.has_labels:
            continue
        rates = {level: _rates(resampling, number, confidence) for level, resampling in levels.items()}
        if setup.task == "binary":
            highest = max(rates, key=lambda level: rates[level]["selection_rate"][0])
            for level, own in rates.items():
                ratio = _ratio(own["selection_rate"], rates[highest]["selection_rate"])
                own["selection_ratio"] = (ratio[0], math.nan, math.nan) if level == highest else ratio
        for level, own in rates.items():
            ends = ("", "_low", "_high")
            fields = {name + end: figure(value) for name in own for end, value in zip(ends, own[name], strict=True)}
            found.append(replace(Fairness(model.name, column, level, levels[level].summary.row_counts.rows), **fields))
    return found


def _rates(resampling: Resampling, model: int, confidence: float) -> dict[str, Triple]:
    is_binary = resampling.setup.task == "binary"
    metrics = [SELECTION_RATE, METRICS["recall"], METRICS["specificity"]] if is_binary else [METRICS["mean_error"]]
    found = [(each.value, each.low, each.high) for each in measure(resampling, model, metrics, confidence, False)]
    if not is_binary:
        return {"mean_error": found[0]}
    specificity, low, high = found[2]
    false_positives = (1 - specificity, 1 - high, 1 - low)
    return {"selection_rate": found[0], "true_positive_rate": found[1], "false_positive_rate": false_positives}


def _ratio(first: Triple, second: Triple) -> Triple:
    """The interval of a ratio from those of two independent rates (Donner and Zou 2012)."""
    (a, a_low, a_high), (b, b_low, b_high) = first, second
    if not b:
        return math.nan, math.nan, math.nan

    def end(top: float, bottom: float, side: int) -> float:
        above, below = top * (2 * a - top), bottom * (2 * b - bottom)
        root = math.sqrt(max((a * b) ** 2 - above * below, 0))
        # Two forms of one root of the quadratic; each is taken where it does not divide by 0.
        return (a * b + root) / (below or math.nan) if side > 0 else above / (a * b + root or 1)

    return a / b, end(a_low, b_high, -1), end(a_high, b_low, 1)
