"""What must hold for every metric."""

import numpy as np
import pandas as pd
import pytest

import reporter
from reporter.metrics import METRICS, metric_named
from reporter.metrics.declaration import PARAMETERISED
from reporter.summaries import histogram, rows
from tests.data import TASKS, close, estimate, predictions, values, with_design

ON_REQUEST = {
    "binary": {"metric": ["auc", "recall_at_fpr@0.1", "precision_at_top@0.2", "partial_auc@0.3"], "cost": "1:4"},
    "multiclass": {},
    "regression": {
        "metric": [
            "rmse",
            "poisson_deviance",
            "gamma_deviance",
            "tweedie_deviance@1.5",
            "rmsle",
            "pinball@0.9",
            "lorenz_gini",
        ],
        "series": "unique_id",
        "history": pd.DataFrame(
            {"unique_id": np.arange(60) % 6, "ds": np.arange(-60, 0), "actual": np.arange(60) ** 1.5}
        ),
    },
}


def with_all(task, rows=400):
    table = predictions(task, rows, decimals=2)
    if task != "regression":
        return table
    return table.assign(unique_id=np.arange(rows) % 6, a_lo_80=table.a_pred - 1, a_hi_80=table.a_pred + 1)


def compare(table, **options):
    """With every metric that the task can have."""
    task = "binary" if "a_prob" in table else "regression" if "a_pred" in table else "multiclass"
    return reporter.compare(table, **(ON_REQUEST[task] | options))


@pytest.fixture(params=TASKS)
def table(request):
    return with_all(request.param)


def test_these_tables_have_every_metric():
    results = [compare(with_all(task), features=2 if task == "regression" else None) for task in TASKS]
    assert {key.partition("@")[0] for result in results for key in result.metrics.metric} == {*METRICS, *PARAMETERISED}


def test_row_order(table):
    assert values(compare(table.sample(frac=1, random_state=0))) == close(values(compare(table)))


def test_a_weight_of_two_is_a_repeated_row(table):
    weight = np.arange(len(table)) % 4
    repeated = table.loc[table.index.repeat(weight)].reset_index(drop=True)
    assert values(compare(table, weight=weight)) == close(values(compare(repeated)))


def test_merged_batches_are_the_whole(table, monkeypatch):
    whole = compare(table)
    monkeypatch.setattr(rows, "BATCH_ROWS", 7)
    monkeypatch.setattr(histogram, "PIECE", 11)
    merged = compare(table)
    assert values(merged) == close(values(whole))
    assert merged.confusion.equals(whole.confusion)
    assert merged.thresholds.equals(whole.thresholds)


def test_a_level_is_its_rows_alone(table):
    region = with_design(table).region
    found = values(compare(table, segment=region))
    alone = values(compare(table[region == "west"]))
    in_level = {(*key[:3], None): value for key, value in found.items() if key[3] == "west"}
    assert in_level == close({key: value for key, value in alone.items() if key[2] is None})


def test_class_renaming():
    table, names = predictions("multiclass", 400), {"bus": "z", "car": "x", "walk": "y"}
    renamed = table.replace(names).rename(
        columns={f"{m}_{old}": f"{m}_{new}" for m in "ab" for old, new in names.items()}
    )
    expected = {(m, key, names.get(name), None): v for (m, key, name, _), v in values(reporter.compare(table)).items()}
    assert values(reporter.compare(renamed)) == close(expected)


def test_swapping_the_positive_class_swaps_only_what_names_it():
    table = predictions("binary", 400)
    usual, swapped = reporter.compare(table), reporter.compare(table, positive="0", score_for="1")
    pairs = {"recall": "specificity", "precision": "npv"} | {
        key: key for key in ("auc", "ks", "brier", "log_loss", "mcc")
    }
    for key, other in pairs.items():
        assert estimate(swapped, "a", key).value == close(estimate(usual, "a", other).value)


def test_intervals_hold_their_value_and_stay_in_range(table):
    table = with_design(table)
    for size, options in [(12, {}), (400, {"weight": "w", "cluster": "shop", "segment": "region", "time": "tick"})]:
        data = table[:size] if options else table[:size].drop(columns=["w", "shop", "region", "tick"])
        found = [row for row in compare(data, **options).comparison.metrics if row.low is not None]
        assert len(found) > 20
        for row in found:
            floor, ceiling = metric_named(row.metric).bounds
            ceiling = 1 if row.metric == "brier" and "a_prob" in data else ceiling
            assert floor <= row.low <= row.value <= row.high <= ceiling


@pytest.mark.parametrize(
    ("actual", "predicted", "key", "reason"),
    [
        ([0, 0, 0], [0.1, 0.4, 0.7], "auc", "positives and negatives"),
        ([0, 1, 1], [0.1, 0.2, 0.3], "precision", "never predicted"),
        ([0, 1, 1], [0.1, 0.7, 0.8], "calibration_slope", "do not overlap"),
        ([0.0, 1.5, 2.5], [0.1, 1.2, 2.7], "mape", "is 0"),
        ([0.1, 0.1, 0.1], [0.11, 0.12, 0.07], "r2", "all the same"),
        ([0.1, 0.2, 0.4], [0.3, 0.3, 0.3], "correlation", "all the same"),
    ],
)
def test_an_undefined_metric_says_why(actual, predicted, key, reason):
    row = estimate(reporter.compare({"m": predicted}, actual=actual), "m", key)
    assert (row.value, row.low, row.high) == (None, None, None)
    assert reason in row.reason


def test_a_large_offset_costs_no_precision():
    table = predictions("regression", decimals=2)
    far, near = (reporter.compare(table + offset) for offset in (1e9, 0))
    for key in ("r2", "correlation", "explained_variance", "rmse"):
        assert estimate(far, "a", key).value == pytest.approx(estimate(near, "a", key).value, rel=1e-6)
