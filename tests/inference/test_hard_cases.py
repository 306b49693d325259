"""Data on which a plain variance estimate is too small, too large or absent."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

import reporter
from tests.data import codes, difference, estimate, predictions, with_design


def test_a_wild_model_does_not_disturb_the_test_between_others():
    table = predictions("regression", 500, "abc")
    table.loc[0, "a_pred"] = 1e10
    expected = stats.ttest_rel((table.actual - table.b_pred) ** 2, (table.actual - table.c_pred) ** 2).pvalue
    assert difference(reporter.compare(table), "rmse", "c").p_value == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize(("positives", "cluster_rows"), [(1, 1), (2, 1), (3, 1), (10, 10), (20, 10)])
def test_a_class_in_few_rows_or_clusters_crowns_no_noise(positives, cluster_rows):
    wins = covered = 0
    for seed in range(40):
        random, shop = np.random.default_rng(seed), np.arange(300) // cluster_rows
        scores = {name: random.normal(size=300)[shop] + 0.1 * random.normal(size=300) for name in "ab"}
        result = reporter.compare(scores, actual=np.arange(300) < positives, cluster=shop if cluster_rows > 1 else None)
        auc = estimate(result, "a", "auc")
        wins += difference(result, "auc").outcome != "undecided"
        covered += auc.low <= 0.5 <= auc.high
    assert wins <= 5
    assert covered >= 34


@pytest.mark.parametrize("metric", ["auc", "ks"])
def test_four_rows_prove_nothing(metric):
    result = reporter.compare({"a": [0.1, 0.2, 0.8, 0.9], "b": [0.5] * 4}, actual=[0, 0, 1, 1], metric=metric)
    assert result.verdict.winner is None


def test_perfect_rankers_of_a_few_rows_are_not_shown_to_be_equivalent():
    scores = np.arange(1, 11) / 11
    result = reporter.compare({"a": scores, "b": scores**2}, actual=scores > 0.5, margin=0.001, champion="b")
    assert (difference(result, "auc").outcome, difference(result, "auc").p_value) == ("undecided", 1)
    assert "is level" in result.verdict.text


@pytest.mark.parametrize("weights", [(1, 50), (50, 1)])
def test_another_class_s_weight_does_not_change_an_edge_interval(weights):
    actual = np.arange(200) < 20
    result = reporter.compare({"a": np.arange(200) < 30}, actual=actual, weight=np.where(actual, *weights))
    assert estimate(result, "a", "recall").low == pytest.approx(proportion_confint(20, 20, method="wilson")[0])


def test_a_median_on_a_large_tie_has_no_interval_and_no_test():
    random = np.random.default_rng(0)
    actual = random.normal(50, 10, 1000)
    errors = {"a": random.integers(0, 4, 1000), "b": random.normal(size=1000)}
    result = reporter.compare({name: actual + each for name, each in errors.items()}, actual=actual, metric="median_ae")
    tied, smooth = (estimate(result, name, "median_ae") for name in "ab")
    assert (tied.value, tied.low) == (pytest.approx(np.median(errors["a"])), None)
    assert smooth.low < stats.norm.ppf(0.75) < smooth.high
    assert difference(result, "median_ae").p_value is None


@pytest.mark.parametrize("flaw", [None, 1])
def test_a_flaw_in_the_row_id_does_not_hide_the_clusters(flaw):
    table = predictions("binary", 3000).assign(id=pd.array(range(3000)), customer_id=np.arange(3000) % 40)
    table.loc[0, "id"] = flaw
    (notice,) = reporter.compare(table).notices
    assert '"customer_id"' in notice.text


def test_a_horizon_that_cannot_be_used_is_announced():
    table = with_design(predictions("regression"))
    assert "horizon_unused" in codes(reporter.compare(table, time="tick", horizon=2, cluster="shop").notices)
    assert "horizon_unused" not in codes(reporter.compare(table, time="tick", horizon=2).notices)


def test_one_huge_value_moves_neither_the_shift_nor_the_bands():
    table = predictions("regression", 4000, "a").assign(part=np.arange(4000) // 2000)
    table.loc[2000:, "a_pred"] += 1
    table.loc[0, ["actual", "a_pred"]] = 1e7
    edges = np.quantile(table.a_pred[:2000], np.arange(1, 10) / 10)
    first, second = (np.bincount(np.digitize(each, edges)) / 2000 for _, each in table.groupby("part").a_pred)
    result = reporter.compare(table, sample="part", judge_on=[0, 1]).comparison
    assert result.segments[0].levels[1].psi == [pytest.approx(((second - first) * np.log(second / first)).sum(), 0.05)]
    assert len(result.bands) == 10
    for band in result.bands[1:-1]:
        assert band.count == table.a_pred.between(band.start, band.end, inclusive="left").sum()


def test_a_scorecard_s_best_threshold_can_be_given_back():
    table = predictions("binary", 1000, "a")
    data, options = {"card": (700 - 20 * table.a_prob).round()}, {"actual": table.actual, "score_for": 0}
    for best in reporter.compare(data, **options).comparison.best_thresholds:
        again = reporter.compare(data, threshold=best.at.threshold, **options)
        assert estimate(again, "card", "recall").value == pytest.approx(best.at.recall)


@pytest.mark.parametrize("size", [1e-100, 1e-200, 1e-310])
def test_tiny_numbers_give_a_report_and_no_warning(size):
    table = with_design(predictions("binary", 200))
    scores = {"a": size * table.a_prob, "raw": size * (table.a_prob - 0.5)}
    result = reporter.compare(scores, actual=table.actual, weight=table.w / 3)
    result.save("r.html")
    expected = estimate(reporter.compare(table, weight="w"), "a", "auc").value
    assert (estimate(result, "a", "auc").value, estimate(result, "a", "calibration_slope").value) == (
        pytest.approx(expected),
        None,
    )
    regression = reporter.compare({"a": table.a_prob, "b": table.b_prob}, actual=size * table.a_prob)
    assert estimate(regression, "a", "mae").value == pytest.approx(table.a_prob.mean())
