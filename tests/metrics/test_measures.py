"""Operating points, skewed amounts and a user's own loss, against scikit-learn and plain definitions."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ttest_rel
from sklearn import metrics

import reporter
from benchmarks import measures
from tests.data import CLASSES, close, difference, estimate, predictions


@pytest.mark.parametrize("decimals", [1, 6])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_operating_points(decimals, is_weighted):
    random = np.random.default_rng(decimals)
    table = measures.events(random, 3000, 0.1).round(decimals)
    y, p, w = table.actual, table.a, random.integers(1, 9, 3000) if is_weighted else np.ones(3000)
    keys = ["recall_at_fpr@2%", "precision_at_top@0.05", "PARTIAL_AUC@0.10", "partial_auc@1"]
    result = reporter.compare({"m": p}, actual=y, weight=w, metric=keys, threshold=0.1, cost="2:9")
    fpr, tpr, _ = metrics.roc_curve(y, p, sample_weight=w, drop_intermediate=False)
    share = np.average(y, weights=w)
    expected = {
        "recall_at_fpr@0.02": tpr[fpr <= 0.02].max(),
        "precision_at_top@0.05": np.interp(0.05, tpr * share + fpr * (1 - share), tpr * share) / 0.05,
        "partial_auc@0.1": metrics.roc_auc_score(y, p, sample_weight=w, max_fpr=0.1),
        "partial_auc@1": metrics.roc_auc_score(y, p, sample_weight=w),
        "cost": np.average(np.where(y, 9 * (p < 0.1), 2 * (p >= 0.1)), weights=w),
    }
    assert {key: estimate(result, "m", key).value for key in expected} == close(expected)
    assert result.comparison.headline[:4] == list(expected)[:4] and result.verdict.metric == "recall_at_fpr@0.02"
    whole, auc = (estimate(result, "m", key) for key in ("partial_auc@1", "auc"))
    assert whole.high - whole.low == pytest.approx(auc.high - auc.low, rel=0.02)


def test_the_cost_follows_the_positive_class():
    result = reporter.compare(
        {"m": ["bad", "bad", "good"]}, actual=["bad", "good", "good"], positive="bad", cost="3:30"
    )
    assert estimate(result, "m", "cost").value == close(1)


def test_the_chosen_point_is_marked_on_the_curves():
    result = reporter.compare(predictions("binary", 3000, "a"), metric="recall_at_fpr@0.1")
    (mark,) = result.chart_data("roc").dropna(subset="value").itertuples()
    ring = result.figure("roc").axes[0].lines[-1].get_xydata()[0]
    assert mark.value == close(0.1) and ring[1] == pytest.approx(
        estimate(result, "a", "recall_at_fpr@0.1").value, abs=0.01
    )


@pytest.mark.parametrize("share", [1, 0.1])
def test_amounts(share):
    table = measures.amounts(np.random.default_rng(0), 2000, share)
    keys = measures.KEYS[4 : 10 if share == 1 else 9]
    result = reporter.compare(table, predicted=["a", "b"], metric=[*keys, "tweedie_deviance@-1"], champion="a")
    for key in keys:
        assert estimate(result, "b", key).value == close(measures.ORACLES[key](table, "b"))
    assert estimate(result, "b", "tweedie_deviance@-1").value == close(
        metrics.mean_tweedie_deviance(table.actual, table.b, power=-1)
    )
    a, b = (np.square(np.log1p(table.actual) - np.log1p(table[model])) for model in "ab")
    assert difference(result, "rmsle").p_value == pytest.approx(ttest_rel(a, b).pvalue, rel=1e-6)


def test_one_model_outside_the_domain_leaves_the_others_their_test():
    table = measures.amounts(np.random.default_rng(0), 500, 0.5).assign(c=lambda t: t.a - 80)
    result = reporter.compare(table, predicted=list("abc"), metric="poisson_deviance", champion="a")
    assert "not above 0" in estimate(result, "c", "poisson_deviance").reason
    assert difference(result, "poisson_deviance", "b").p_value is not None
    result.save("r.html")


def test_lift_charts_appear_for_skewed_amounts_alone():
    table = measures.amounts(np.random.default_rng(0), 4000, 0.1)
    result = reporter.compare(table, predicted=["a", "b"], champion="a")
    assert {"lorenz", "actual-expected", "double-lift"} <= set(result.charts)
    assert "lorenz" not in reporter.compare(predictions("regression")).charts
    curve, ordered = result.comparison.lorenz[0], table.sort_values("a").actual
    assert curve.actual[50] == pytest.approx(ordered[:2000].sum() / ordered.sum(), abs=0.005)
    deciles = table.groupby((table.b / table.a).rank().sub(1) // 400).mean()
    (lift,) = result.comparison.double_lifts
    assert lift.predicted == pytest.approx(deciles.b.tolist(), rel=0.02)
    assert lift.reference_predicted == pytest.approx(deciles.a.tolist(), rel=0.02)
    assert lift.actual == pytest.approx(deciles.actual.tolist(), rel=0.15)


@pytest.mark.parametrize(
    ("task", "options", "said"),
    [
        ("binary", {"metric": "recall_at_fpr"}, "such as recall_at_fpr@0.01"),
        ("binary", {"metric": "precision_at_top@5"}, "between 0 and 1"),
        ("binary", {"metric": "cost"}, "--cost"),
        ("multiclass", {"metric": "partial_auc@0.1"}, "two classes"),
        ("regression", {"metric": "tweedie_deviance@0.5"}, "from 1 to 10"),
        ("regression", {"metric": "mase"}, "--history"),
        ("regression", {"metric": "coverage@0.8"}, "prediction interval"),
        ("regression", {"metric": lambda y, p: np.mean(y - p)}, "a number for each row"),
        ("regression", {"metric": reporter.Loss(np.subtract, "MAE")}, "another name"),
    ],
)
def test_a_metric_that_cannot_be_had_says_why(task, options, said):
    with pytest.raises(reporter.InputError, match=said):
        reporter.compare(predictions(task), **options)


def test_a_gate_takes_a_parameter():
    gates = ["a:recall_at_fpr@0.1.low>=0.05", "a:precision_at_top@10% > 0.999"]
    assert [each.met for each in reporter.compare(predictions("binary"), require=gates).comparison.requirements] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("task", "twin", "function"),
    [
        ("regression", "mae", lambda y, p: np.abs(y - p)),
        ("binary", "brier", lambda y, p: (y - p) ** 2),
        ("multiclass", "brier", lambda y, p: ((np.eye(len(CLASSES))[y] - p) ** 2).sum(axis=1)),
    ],
)
def test_an_own_loss_is_judged_as_its_built_in_twin_and_renders_without_its_function(task, twin, function, command):
    profit = reporter.Loss(lambda y, p: -function(y, p), "Profit, net", higher_is_better=True)
    own, usual = (reporter.compare(predictions(task), metric=each) for each in (profit, twin))
    assert estimate(own, "a", "Profit, net").value == close(-estimate(usual, "a", twin).value)
    assert difference(own, "Profit, net").p_value == pytest.approx(difference(usual, twin).p_value, rel=1e-6)
    assert (own.verdict.winner, own.verdict.low) == ("a", close(-usual.verdict.high))
    own.save("r.json", "first.html")
    assert command("render", "r.json", "-o", "again.html")[0] == 0
    assert Path("again.html").read_bytes() == Path("first.html").read_bytes()


def test_one_large_amount_among_many_even_ones_brings_no_lorenz_curves():
    table = predictions("regression", 5000) + 100
    table.loc[0, "actual"] = 2000
    assert not reporter.compare(table).comparison.lorenz
