"""A family of paired tests, adjusted together by Holm's method and each given its outcome."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reporter.comparison import Difference, Outcome
from reporter.inference.distributions import Test
from reporter.inference.guards import Guarded, guarded
from reporter.inference.paired import Pair, paired_tests
from reporter.inference.resampling import Resampling
from reporter.metrics import Metric


class TestOutcome(Struct, frozen=True):
    row: Difference  # without the test's figures
    test: Test | None  # as its authors have it
    deciding: Guarded | None  # the same, or wider
    can_decide: bool = True


def run_tests(
    resampling: Resampling, metric: Metric, pairs: Sequence[Pair], segment: str | None = None, level: str | None = None
) -> list[TestOutcome]:
    names, tested = [model.name for model in resampling.setup.models], []
    for (a, b), test in zip(pairs, paired_tests(resampling, metric, pairs), strict=True):
        pooled = float(resampling.gap(metric, (a, b))[0])
        gap = test.difference if test else pooled
        deciding = guarded(resampling, metric, (a, b), test) if test else None
        row = Difference(names[a], names[b], metric.key, segment, level, None if np.isnan(gap) else gap)
        row = replace(row, caution=deciding.reason.template if deciding and deciding.reason else None)
        tested.append(
            TestOutcome(row, test, deciding, can_decide=not gap * pooled < 0)
        )  # folds may order them otherwise
    return tested


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm (1979): the running maximum of (m − i + 1) p(i) over the rising p-values, not capped at 1.

    Holm's adjusted p-values, not yet capped at 1.
    """
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return adjusted.tolist()


def adjust(family: Sequence[TestOutcome], metric: Metric, confidence: float, margin: float | None) -> list[Difference]:
    alpha = 1 - confidence
    rows = [each.row for each in family]
    widest = metric.bounds[1] - metric.bounds[0]
    tests = {place: (each.test, each.deciding) for place, each in enumerate(family) if each.test and each.deciding}

    def interval(test: Test, alpha: float) -> tuple[float, float]:
        low, high = test.interval(alpha)
        return min(max(low, -widest), widest), min(max(high, -widest), widest)

    p_values = [deciding.against_zero.p_value for _, deciding in tests.values()]
    for (place, (test, deciding)), p, adjusted in zip(tests.items(), p_values, holm(p_values), strict=True):
        low, high = interval(test, alpha)
        wide = interval(deciding.against_zero, alpha * p / adjusted if p > 1e-300 else alpha / len(tests))
        # Holm's steps relax only for differences from 0. Against a margin, every comparison counts.
        joint = interval(deciding.against_margin, alpha / len(tests)) if margin is not None else None
        outcome: Outcome = "undecided"
        if margin is not None and joint and -margin < joint[0] and joint[1] < margin:
            outcome = "equivalent"
        elif adjusted < alpha:
            outcome = "better" if test.difference * metric.direction > 0 else "worse"
        joint = joint if family[place].can_decide else None
        rows[place] = replace(
            rows[place],
            low=low,
            high=high,
            p_value=test.p_value,
            p_adjusted=min(adjusted, 1.0),
            test=test.name.template,
            outcome=outcome if family[place].can_decide else "undecided",
            low_adjusted=wide[0],
            high_adjusted=wide[1],
            detectable=min(deciding.against_zero.detectable(alpha / len(tests)), widest),
            low_joint=joint[0] if joint else None,
            high_joint=joint[1] if joint else None,
        )
    return rows


def worst_case(row: Difference, metric: Metric) -> float | None:
    """The end of the joint interval at which the model does worst."""
    return row.low_joint if metric.direction > 0 else row.high_joint


def is_not_worse(row: Difference, metric: Metric, margin: float | None) -> bool:
    """Whether the model is shown not to be worse than its reference by more than the margin."""
    worst = worst_case(row, metric)
    if not margin:
        return False
    return row.outcome == "better" or (worst is not None and worst * metric.direction > -margin)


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
        low_joint=minus(row.high_joint),
        high_joint=minus(row.low_joint),
        outcome=opposite.get(row.outcome, row.outcome),
    )
