"""Ids and dates that the user did not name."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import reporter
from tests.data import codes, difference, estimate, predictions


def crossed(seed, rows=3000):
    random = np.random.default_rng(seed)
    user, item = random.integers(0, 80, rows), random.integers(0, 120, rows)
    gap = 0.3 * random.normal(size=80)[user] + 0.5 * random.normal(size=120)[item] + random.normal(size=rows)
    actual = random.normal(100, 30, rows)
    table = {"user_id": user, "item_id": item, "actual": actual, "a_pred": actual + 10 + gap, "b_pred": actual + 10}
    return pd.DataFrame(table), gap


def error(result):
    row = difference(result, "mae")
    return (row.high - row.low) / 4


def test_crossed_ids_get_the_two_way_sandwich():
    table, gap = crossed(0)
    centred = pd.Series(gap - gap.mean())
    variance = sum(np.square(centred.groupby(table[way]).sum()).sum() for way in ("user_id", "item_id"))
    expected = np.sqrt(variance - np.square(centred).sum()) / len(gap)
    assert error(reporter.compare(table)) == pytest.approx(expected, rel=0.05)
    assert error(reporter.compare(table, cluster=["item_id", "user_id"])) == pytest.approx(expected, rel=0.05)


def test_a_finer_id_within_the_clusters_adds_nothing():
    table = crossed(1)[0].assign(item_id=lambda t: t.user_id * 10 + t.item_id % 3)
    assert error(reporter.compare(table)) == error(reporter.compare(table.drop(columns="item_id")))


def test_an_id_of_few_values_counts_only_where_the_errors_follow_it():
    table = predictions("regression", 2000).assign(gender_id=[1, 2] * 1000, site_id=np.arange(2000) % 5)
    assert "clusters" not in codes(reporter.compare(table).notices)
    (notice,) = reporter.compare(table.assign(a_pred=table.a_pred + table.site_id / 4)).notices
    assert ("site_id" in notice.text, "gender_id" in notice.text) == (True, False)


@pytest.mark.parametrize("name", ["IDpol", "row_ids", "Unnamed: 0"])
def test_rows_drawn_twice_count_once(name):
    table = predictions("regression", 300).assign(**{name: range(300)})
    assert error(reporter.compare(pd.concat([table] * 3))) == pytest.approx(error(reporter.compare(table)), rel=0.02)


def test_an_index_that_starts_again_marks_no_clusters():
    table = predictions("regression", 300).assign(**{"Unnamed: 0": np.arange(300) % 60})
    assert codes(reporter.compare(table).notices) == []


def test_one_file_or_several():
    table = crossed(2)[0].drop_duplicates(["user_id", "item_id"])
    apart = {m: table.drop(columns=f"{other}_pred").sample(frac=1, random_state=ord(m)) for m, other in ("ab", "ba")}
    long = table.melt(["user_id", "item_id", "actual"], var_name="model", value_name="pred")
    for data in (apart, long):
        assert error(reporter.compare(data)) == pytest.approx(error(reporter.compare(table)), rel=0.01)


def test_a_memory_that_the_models_share_widens_their_own_intervals():
    random = np.random.default_rng(0)
    mean, shared = random.normal(50, 10, 365), lfilter([0.44], [1, -0.9], random.normal(size=365))
    models = {f"{name}_pred": mean + 0.3 * random.normal(size=365) for name in "ab"}
    table = pd.DataFrame({"date": pd.date_range("2024", periods=365), "actual": mean + shared, **models})
    guessed, plain = (estimate(reporter.compare(table, independent=each), "a", "mean_error") for each in (False, True))
    assert guessed.high - guessed.low > 2.5 * (plain.high - plain.low)


def test_a_few_times_never_narrow_an_interval():
    table = predictions("regression", 1000).assign(year=2020 + np.arange(1000) % 5)
    for seed in range(5):
        shuffled = table.assign(year=table.year.sample(frac=1, random_state=seed).to_numpy())
        assert error(reporter.compare(shuffled, time="year")) > error(reporter.compare(table, independent=True))


@pytest.mark.parametrize(("metric", "is_said"), [("mape", False), ("r2", False), ("median_ae", True)])
def test_the_horizon_is_used_or_said_to_be_unused(metric, is_said):
    table = predictions("regression", 200).assign(tick=range(200))
    results = [reporter.compare(table, time="tick", horizon=each, metric=metric) for each in (1, 4)]
    assert ("horizon_unused" in codes(results[1].notices)) == is_said
    assert (difference(results[0], metric).low == difference(results[1], metric).low) == is_said
