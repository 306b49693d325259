"""Many series, their origins and their prediction intervals."""

import numpy as np
import pandas as pd
import pytest

import reporter
from benchmarks import measures
from tests.data import SAMPLES, close, codes, estimate, values

VISITS = SAMPLES / "visits"


@pytest.fixture
def table():
    return pd.read_csv(VISITS / "forecasts.csv")


def by_series(table, model):
    return (table.y - table[model]).abs().groupby(table.unique_id).mean()


def test_the_samples_figures(table):
    history = pd.read_csv(VISITS / "history.csv")
    result = reporter.compare(table, history=history.sample(frac=1, random_state=0), season=4, champion="Naive")
    size, naive = table.groupby("unique_id").y, history.groupby("unique_id").y.agg(lambda y: y.diff(4).abs().mean())
    low, high, mae = table["ETS-lo-80"], table["ETS-hi-80"], by_series(table, "ETS")
    expected = {
        "scaled_mae": (mae / size.mean()).mean(),
        "mase": (mae / naive).mean(),
        "r2": 1 - ((table.y - table.ETS) ** 2).sum() / ((table.y - size.transform("mean")) ** 2).sum(),
        "correlation": table.y.corr(table.ETS),
        "coverage@0.8": table.y.between(low, high).mean(),
        "interval_width@0.8": (high - low).mean(),
        "interval_score@0.8": (high - low + 10 * ((low - table.y).clip(0) + (table.y - high).clip(0))).mean(),
    }
    assert {key: estimate(result, "ETS", key).value for key in expected} == close(expected)
    assert (result.verdict.metric, result.comparison.baseline["r2"]) == ("scaled_mae", close(0))
    found = result.comparison.forecasting
    assert (found.series, found.origins, found.records[0].won) == (20, 6, (mae < by_series(table, "Naive")).sum())
    step = table.groupby(["unique_id", "cutoff"]).cumcount()
    errors = (table.y - table.ETS).abs() / size.transform("mean")
    assert [row.scaled_mae for row in found.steps[:4]] == close(errors.groupby(step).mean().tolist())


def test_a_file_per_model_a_long_table_and_other_names_give_the_same(table):
    keys, table = ["unique_id", "ds", "cutoff", "y"], table.drop(columns=["SeasonalNaive", "ETS-lo-80", "ETS-hi-80"])
    expected = reporter.compare(table)
    files = {model: table[[*keys, model]].sample(frac=1, random_state=len(model)) for model in ("ETS", "Naive")}
    long = table.melt(keys, var_name="model", value_name="yhat")
    renamed = table.rename(columns={"unique_id": "region", "cutoff": "made"})
    for result in (
        reporter.compare(files),
        reporter.compare(long),
        reporter.compare(renamed, series="region", origin="made"),
    ):
        assert values(result) == close(values(expected)) and result.verdict.text == expected.verdict.text


def test_a_series_of_zeros_is_left_out_and_one_with_no_history_is_named(table):
    table.loc[table.unique_id == "NSWMetro", "y"] = 0
    result = reporter.compare(table, history=pd.read_csv(VISITS / "history.csv").query("unique_id != 'VICMetro'"))
    rest = table[table.unique_id != "NSWMetro"]
    assert estimate(result, "ETS", "scaled_mae").value == close(
        (by_series(rest, "ETS") / rest.groupby("unique_id").y.mean()).mean()
    )
    assert "no_history" in codes(result.notices)


def test_the_verdict_says_when_it_rests_on_one_origin_or_on_overlapping_ones(table):
    assert "holds for that" not in reporter.compare(table).verdict.text
    assert (
        "one origin, so this holds for that one" in reporter.compare(table[table.cutoff == "2010-10-01"]).verdict.text
    )
    assert "no_origin" in codes(reporter.compare(table.drop(columns="cutoff")).notices)
    close_together = measures.forecasts(np.random.default_rng(0), 900, 3).assign(ds=lambda t: t.ds - t.cutoff * 4 // 5)
    result = reporter.compare(close_together.assign(cutoff=close_together.cutoff // 5))
    assert "their horizons overlap" in result.verdict.text


def prophet():
    random = np.random.default_rng(0)
    days = [(cutoff, cutoff + step) for cutoff in range(0, 300, 15) for step in range(1, 31)]
    cutoff, due = np.transpose(days)
    y, yhat = (100 + 5 * random.normal(size=400))[due], 100 + random.normal(size=len(due))
    dates = {
        name: pd.Timestamp("2024") + pd.to_timedelta(each, "D") for name, each in (("ds", due), ("cutoff", cutoff))
    }
    return pd.DataFrame(dates).assign(yhat=yhat, yhat_lower=yhat - 3, yhat_upper=yhat + 3, y=y)


def test_prophets_table_works_as_it_is_and_asks_for_its_level():
    table = prophet()
    plain, given = reporter.compare(table), reporter.compare(table, interval_level=0.8)
    assert "interval_level" in codes(plain.notices) and plain.verdict.metric == "rmse"
    assert len(plain.comparison.forecasting.steps) == 30
    (model,) = given.comparison.models
    assert estimate(given, model, "coverage@0.8").value == close(
        table.y.between(table.yhat_lower, table.yhat_upper).mean()
    )
    assert "narrow_intervals" in codes(given.findings)
    assert "narrow_intervals" not in codes(reporter.compare(table, interval_level=0.4).findings)


def test_look_alikes_are_no_forecasts():
    table = prophet().drop(columns=["cutoff", "yhat_lower", "yhat_upper"])
    result = reporter.compare(table.assign(origin="JFK", Low=table.y - 9, High=table.y + 9, unique_id=table.index))
    assert result.comparison.forecasting is None and "interval_level" not in codes(result.notices)


def test_a_report_with_a_history_verifies_and_no_points_drops_the_paths(command):
    files = VISITS / "forecasts.csv", VISITS / "history.csv"
    assert command("compare", files[0], "--history", files[1], "--no-points", "-o", "r.json")[0] == 0
    assert command("verify", "r.json", *files)[1].endswith("The report matches its files.\n")
    assert reporter.load("r.json").comparison.forecasting.paths == []


def test_a_history_is_cut_at_each_series_first_forecast(table):
    history = pd.read_csv(VISITS / "history.csv")
    late = (table.unique_id == table.unique_id[0]) & (table.cutoff == table.cutoff.min())
    whole = pd.concat([history, table[history.columns]])
    own = pd.concat([history, table.loc[late, history.columns]])
    found, expected = (reporter.compare(table[~late], history=each, season=4) for each in (whole, own))
    assert estimate(found, "ETS", "mase").value == close(estimate(expected, "ETS", "mase").value)
    naive = own.groupby("unique_id").y.agg(lambda y: y.diff(4).abs().mean())
    assert estimate(found, "ETS", "mase").value == close((by_series(table[~late], "ETS") / naive).mean())


def test_no_change_is_taken_across_a_gap_in_the_history(table):
    history = pd.read_csv(VISITS / "history.csv")
    blanked = history.assign(y=history.y.mask(history.index % 11 == 5))
    result = reporter.compare(table, history=blanked.dropna())
    naive = blanked.groupby("unique_id").y.agg(lambda y: y.diff().abs().mean())
    assert estimate(result, "ETS", "mase").value == close((by_series(table, "ETS") / naive).mean())
    assert "20 series has gaps" in result.notices[0].text


def test_intermittent_demand_is_a_regression_with_all_its_models(table):
    random = np.random.default_rng(0)
    demand = random.poisson(0.3, len(table)) * (table.unique_id != table.unique_id[0])
    sparse = table[["unique_id", "ds", "cutoff"]].assign(y=demand, Naive=np.roll(demand, 1), ZeroModel=0)
    result = reporter.compare(sparse.assign(Croston=random.uniform(0.2, 0.4, len(table))))
    assert (result.comparison.task, result.comparison.models) == ("regression", ["Naive", "ZeroModel", "Croston"])
    assert {"zero_series", "mostly_zeros"} <= {each.code for each in result.notices}


def test_from_one_origin_the_series_decide(table):
    last = table[table.cutoff == table.cutoff.max()]
    assert reporter.compare(last, predicted=["ETS", "Naive"]).verdict.winner == "ETS"


@pytest.mark.parametrize("seed", range(5))
def test_no_model_is_lost_among_amounts_of_very_different_sizes(seed):
    random = np.random.default_rng(seed)
    size = np.exp(2.5 * random.normal(size=500))
    table = pd.DataFrame({name: size * (20 + random.normal(size=500)) for name in ("y", "A", "B")})
    assert reporter.compare(table).comparison.models == ["A", "B"]


@pytest.mark.parametrize("typed", ["NSWMETRO", "nswmetro", "NSWMetro.", "ＮＳＷMetro"])
def test_a_series_typed_another_way_is_the_same_series(table, typed):
    history = pd.read_csv(VISITS / "history.csv")
    expected = reporter.compare(table, history=history, season=4)
    table.loc[[0, 5], "unique_id"] = history.loc[10, "unique_id"] = typed
    result = reporter.compare(table, history=history, season=4)
    pd.testing.assert_frame_equal(result.metrics, expected.metrics)
    assert result.comparison.forecasting == expected.comparison.forecasting


def test_ids_that_differ_in_case_and_share_their_times_are_two_series(table):
    expected = reporter.compare(table)
    result = reporter.compare(table.replace({"unique_id": {"NSWNthCo": "nswmetro"}}))
    assert (result.comparison.forecasting.series, values(result)) == (20, close(values(expected)))
