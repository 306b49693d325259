import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

import reporter
from benchmarks.simulation import textbook_p
from reporter.inference.distributions import McNemar
from tests.data import TASKS, close, codes, difference, predictions, with_design


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("task", "key", "name"),
    [("binary", "auc", "DeLong"), ("multiclass", "accuracy", "exact McNemar"), ("regression", "rmse", "paired t")],
)
def test_the_named_tests_are_the_textbooks(task, key, name, seed):
    table = predictions(task, 150, ["m0", "m1"], seed, decimals=2)
    row = difference(reporter.compare(table), key)
    table["actual"] = np.unique(table.actual, return_inverse=True)[1] if task == "multiclass" else table.actual
    assert row.test == name
    assert row.p_value == pytest.approx(textbook_p(task, {c: table[c].to_numpy() for c in table}), rel=1e-5)


def test_the_t_interval_is_scipys():
    table = predictions("regression", 80)
    expected = stats.ttest_rel((table.actual - table.b_pred).abs(), (table.actual - table.a_pred).abs())
    row = difference(reporter.compare(table, champion="a", confidence=0.9), "mae")
    assert [row.low, row.high] == close(list(expected.confidence_interval(0.9)))


@pytest.mark.parametrize("horizon", [1, 4])
def test_diebold_mariano_follows_harvey_leybourne_and_newbold(horizon):
    table = predictions("regression", 120).assign(tick=range(120))
    gap, n = ((table.actual - table.b_pred) ** 2 - (table.actual - table.a_pred) ** 2).to_numpy(), 120
    covariances = sm.tsa.acovf(gap, nlag=horizon - 1)
    statistic = gap.mean() / np.sqrt((2 * covariances.sum() - covariances[0]) / n)
    statistic *= np.sqrt((n + 1 - 2 * horizon + horizon * (horizon - 1) / n) / n)
    result = reporter.compare(table.sample(frac=1, random_state=1), time="tick", horizon=horizon)
    assert difference(result, "mse").p_value == close(2 * stats.t.sf(abs(statistic), n - 1))


def test_the_cluster_error_is_a_little_above_the_sandwich():
    table = with_design(predictions("regression", 600)).drop(columns=["w", "region", "tick"])
    table["b_pred"] += np.random.default_rng(1).normal(size=60)[table.shop]
    gap = (table.actual - table.b_pred).abs() - (table.actual - table.a_pred).abs()
    fit = sm.OLS(gap, np.ones(600)).fit(cov_type="cluster", cov_kwds={"groups": table.shop}, use_t=True)
    row = difference(reporter.compare(table, cluster="shop"), "mae")
    assert 1 < (row.high - row.low) / np.ptp(fit.conf_int().to_numpy()) < 1.1


def error_of_mae(table, **options):
    """The standard error that the interval of b minus a implies, where the degrees of freedom are many."""
    row = difference(reporter.compare(table, champion="a", **options), "mae")
    return (row.high - row.low) / (2 * stats.norm.ppf(0.975))


def with_gap(gap, **columns):
    """b's absolute error is a's plus the gap."""
    actual = np.random.default_rng(9).normal(500, 100, len(gap))
    return pd.DataFrame({"actual": actual, "a_pred": actual + 20, "b_pred": actual + 20 + gap, **columns})


def sandwich(gap, groups):
    return sm.OLS(gap, np.ones(len(gap))).fit(cov_type="cluster", cov_kwds={"groups": groups}).bse[0]


@pytest.mark.parametrize("spelling", ["{}", "customer-{:06}"])
def test_thousands_of_clusters_stay_apart(spelling):
    random, shop = np.random.default_rng(0), np.arange(20_000) % 5000  # too many to list, so they are hashed
    gap = random.normal(size=5000)[shop] + random.normal(0, 0.3, 20_000)
    table = with_gap(gap, shop=[spelling.format(each) for each in shop])
    assert sandwich(gap, shop) > 1.8 * stats.sem(gap)
    assert error_of_mae(table, cluster="shop") == pytest.approx(sandwich(gap, shop), rel=0.08)


@pytest.mark.parametrize(("of_shop", "of_tick"), [(1, 0), (0, 1), (1, 1)])
def test_the_two_way_error_is_near_the_two_way_sandwich(of_shop, of_tick):
    ratios = []
    for seed in range(5):  # one estimate of a series' variance is noisy
        random = np.random.default_rng(seed)
        shop, tick = random.integers(0, 400, (2, 8000))
        gap = of_shop * random.normal(size=400)[shop] + of_tick * random.normal(size=400)[tick]
        gap += random.normal(size=8000)
        error = error_of_mae(with_gap(gap, shop=shop, tick=tick), cluster="shop", time="tick")
        ratios.append(error / sandwich(gap, np.column_stack([shop, tick])))
    assert np.mean(ratios) == pytest.approx(1, abs=0.12)


def test_the_two_way_error_is_never_under_the_clusters_own():
    random = np.random.default_rng(0)
    shop, tick = random.integers(0, 400, (2, 8000))
    gap = random.normal(0, 0.2, 400)[shop] + random.normal(size=8000)
    # With the same mean at every time, time less rows is a negative variance.
    gap -= pd.Series(gap).groupby(tick).transform("mean").to_numpy()
    error = error_of_mae(with_gap(gap, shop=shop, tick=tick), cluster="shop", time="tick")
    assert error == pytest.approx(sandwich(gap, shop), rel=0.05)


def test_holm_is_over_the_challengers_or_over_all_pairs():
    table = predictions("binary", 120, "abcd")
    challengers = reporter.compare(table, champion="c").differences.query("metric == 'auc'")
    pairs = reporter.compare(table).pairs.query("model < reference")
    for rows, count in [(challengers, 3), (pairs, 6)]:
        assert len(rows) == count
        assert rows.p_adjusted.tolist() == close(multipletests(rows.p_value, method="holm")[1].tolist())


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("cluster", [None, "shop"])
def test_rescaling_the_weights_changes_no_p_value(task, cluster):
    table = predictions(task)
    design = with_design(table)
    options = {"cluster": design[cluster]} if cluster else {}
    small, large = (reporter.compare(table, weight=design.w * scale, **options) for scale in (1e-3, 250))
    assert small.differences.p_value.tolist() == pytest.approx(large.differences.p_value.tolist(), rel=1e-6)
    assert small.metrics.low.tolist() == pytest.approx(large.metrics.low.tolist(), rel=1e-6, nan_ok=True)


@pytest.mark.parametrize("task", TASKS)
def test_the_forest_plots_interval_never_contradicts_the_outcome(task):
    rows = [
        row for seed in range(15) for row in reporter.compare(predictions(task, 70, "abc", seed)).comparison.differences
    ]
    assert {row.outcome for row in rows} >= {"worse", "undecided"}
    for row in rows:
        assert (row.low_adjusted > 0 or row.high_adjusted < 0) == (row.outcome != "undecided")


def test_mcnemars_interval_agrees_with_its_test():
    for wins in range(25):
        for losses in range(25):
            test = McNemar(None, wins, losses, 60)
            low, high = test.interval(0.05)
            assert low < high
            assert (low > 0 or high < 0) == (test.p_value < 0.05)


@pytest.mark.parametrize("task", TASKS)
def test_identical_models_get_p_1(task):
    table = predictions(task, models="a")
    result = reporter.compare(table.join(table.drop(columns="actual").rename(columns=lambda name: "b" + name[1:])))
    assert set(result.differences.p_value) == {1}
    assert "identical" in codes(result.findings)


def test_a_difference_does_not_collapse_where_neither_model_finds_a_positive():
    result = reporter.compare({"a": np.linspace(0, 0.4, 200), "b": np.full(200, 0.1)}, actual=np.arange(200) % 10 == 0)
    row = difference(result, "f1")
    assert (row.difference, row.p_value) == (0, 1)
    assert row.high > 2 / 21  # the F1 of a model that finds one


def test_repeated_ids_buy_no_confidence():
    table = predictions("regression", 40).reset_index(names="customer_id")
    once, often = reporter.compare(table), reporter.compare(pd.concat([table] * 30, ignore_index=True))
    assert codes(often.notices) == ["clusters"]
    assert difference(often, "mae").p_value >= 0.99 * difference(once, "mae").p_value


def test_a_date_column_is_heeded_only_where_errors_depend_on_it():
    table = predictions("regression", 400).assign(date=pd.date_range("2020-01-01", periods=400))
    drifting = table.assign(b_pred=table.a_pred + np.sin(np.arange(400) / 25))
    assert difference(reporter.compare(table), "mse").test == "paired t"
    assert difference(reporter.compare(drifting), "mse").test == "Diebold-Mariano"
    assert difference(reporter.compare(drifting, independent=True), "mse").test == "paired t"


def test_metrics_that_rank_alike_share_one_test():
    rows = reporter.compare(predictions("regression", 60).assign(actual=lambda t: t.actual.mask(t.index == 0, 0)))
    p_values = rows.differences.set_index("metric").p_value
    assert [p_values["r2"], p_values["rmse"], p_values["wape"]] == close([p_values["mse"]] * 2 + [p_values["mae"]])


def test_a_declared_row_loss_gets_the_paired_t_test():
    table = predictions("regression", 80)
    first, second = ((table[name] / table.actual - 1).abs() for name in ("a_pred", "b_pred"))
    assert difference(reporter.compare(table), "mape").p_value == close(stats.ttest_rel(first, second).pvalue)
