"""A family of paired tests, adjusted together by Holm's method and each given its outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from reporter.comparison import Difference, Outcome
from reporter.inference.distributions import Test
from reporter.inference.paired import Pair, paired_tests
from reporter.inference.resampling import Resampling
from reporter.metrics import Metric


@dataclass(frozen=True)
class Tested:
    row: Difference  # without the test's figures
    test: Test | None
    can_decide: bool = True


def run_tests(
    resampling: Resampling, metric: Metric, pairs: Sequence[Pair], segment: str | None = None, level: str | None = None
) -> list[Tested]:
    names, tested = [model.name for model in resampling.setup.models], []
    for (a, b), test in zip(pairs, paired_tests(resampling, metric, pairs), strict=True):
        pooled = float(resampling.overall(metric, a)[0] - resampling.overall(metric, b)[0])
        gap = test.difference if test else pooled
        row = Difference(names[a], names[b], metric.key, segment, level, None if np.isnan(gap) else gap)
        tested.append(Tested(row, test, can_decide=not gap * pooled < 0))  # folds may order them otherwise
    return tested


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's adjusted p-values, not yet capped at 1."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return adjusted.tolist()


def adjust(family: Sequence[Tested], metric: Metric, confidence: float, margin: float | None) -> list[Difference]:
    alpha, rows = 1 - confidence, [each.row for each in family]
    tests = {place: each.test for place, each in enumerate(family) if each.test}
    p_values, widest = [test.p_value for test in tests.values()], metric.bounds[1] - metric.bounds[0]
    for (place, test), p, adjusted in zip(tests.items(), p_values, holm(p_values), strict=True):
        own_alpha = alpha * p / adjusted if p > 1e-300 else alpha / len(tests)
        low, high, wide_low, wide_high = (
            min(max(end, -widest), widest) for end in (*test.interval(alpha), *test.interval(own_alpha))
        )
        outcome: Outcome = "undecided"
        if margin is not None and -margin < wide_low and wide_high < margin:
            outcome = "equivalent"
        elif adjusted < alpha:
            outcome = "better" if test.difference * metric.direction > 0 else "worse"
        rows[place] = replace(
            rows[place],
            low=low,
            high=high,
            p_value=p,
            p_adjusted=min(adjusted, 1.0),
            test=test.name.template,
            outcome=outcome if family[place].can_decide else "undecided",
            low_adjusted=wide_low,
            high_adjusted=wide_high,
            detectable=min(test.detectable(alpha / len(tests)), widest),
        )
    return rows


def mirrored(row: Difference) -> Difference:
    """The same comparison, seen from the other model."""

    def minus(value: float | None) -> float | None:
        return None if value is None else 0.0 - value

    opposite: dict[Outcome, Outcome] = {"better": "worse", "worse": "better"}
    return replace(
        row,
        model=row.reference,
        reference=row.model,
        difference=minus(row.difference),
        low=minus(row.high),
        high=minus(row.low),
        low_adjusted=minus(row.high_adjusted),
        high_adjusted=minus(row.low_adjusted),
        outcome=opposite.get(row.outcome, row.outcome),
    )
