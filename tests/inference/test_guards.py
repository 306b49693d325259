"""Where a test's assumptions fail, its own p-value stands, but the verdict rests on a wider interval."""

import numpy as np
import pytest

import reporter
from benchmarks import designs
from tests.data import predictions


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("100 claims in 2,000 rows", "a few rows weigh heavily"),
        ("average precision, negatives of weight 50", "one negative row weighs"),
        ("10 positives", "a class has under 20 rows"),
    ],
)
def test_the_verdict_is_wider_and_says_why(setting, reason):
    drawn = [designs.SETTINGS[setting](np.random.default_rng(seed), False) for seed in range(30)]
    results = [reporter.compare(table, **options) for table, options in drawn]
    guarded = [(each, row) for each in results if reason in ((row := each.comparison.pairs[0]).caution or "")]
    assert len(guarded) >= 10
    assert all(reason in each.verdict.text and row.high_adjusted > row.high for each, row in guarded)
    assert sum(each.comparison.pairs[0].outcome != "undecided" for each in results) <= 4


def test_a_drift_and_few_clusters_are_named():
    table = predictions("regression", 120).assign(tick=range(120), shop=np.arange(120) % 6)
    drifting = table.assign(b_pred=table.actual + table.tick / 40)
    assert "drifts" in reporter.compare(drifting, time="tick").verdict.text
    assert "clusters are few" in reporter.compare(table, cluster="shop").verdict.text


@pytest.mark.parametrize("task", ["binary", "regression"])
def test_ordinary_rows_need_no_guard(task):
    assert not any(reporter.compare(predictions(task, 1000, seed=seed)).pairs.caution.any() for seed in range(5))


@pytest.mark.parametrize(("horizon", "is_short"), [(1, True), (20, False)])
def test_a_horizon_is_obeyed_but_doubted(horizon, is_short):
    table, options = designs.long_memory(np.random.default_rng(0), False, horizon)
    assert ("Do not rely on this" in reporter.compare(table, **options).verdict.text) == is_short
