"""Models that were fitted several times."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import reporter
from tests.data import codes, difference, estimate, predictions


def cross_validated(runs=3, folds=5, rows=200, seed=0):
    """Each fit of `a` has an error of its own."""
    random, parts = np.random.default_rng(seed), []
    table = predictions("regression", rows, seed=seed).assign(id=range(rows))
    for run in range(runs):
        fold = random.permutation(rows) % folds
        parts.append(table.assign(repeat=run, fold=fold, a_pred=table.a_pred + random.normal(0, 0.8, folds)[fold]))
    return pd.concat(parts, ignore_index=True)


def corrected_p(gaps, ratio):
    t = gaps.mean() / np.sqrt((1 / len(gaps) + ratio) * gaps.var(ddof=1))
    return 2 * stats.t.sf(abs(t), len(gaps) - 1)


def mae_gaps(table, *by):
    return (
        ((table.a_pred - table.actual).abs() - (table.b_pred - table.actual).abs())
        .groupby([table[c] for c in by])
        .mean()
    )


SPELLINGS = {
    "with an id": lambda t: t,
    "with none": lambda t: t.drop(columns="id"),
    "caret": lambda t: t.assign(Resample=[f"Fold{f}.Rep{r}" for f, r in zip(t.fold, t.repeat, strict=True)]).drop(
        columns=["fold", "repeat", "id"]
    ),
    "tidymodels": lambda t: (
        t.rename(columns={"id": ".row"})
        .assign(id="Repeat" + t.repeat.astype(str), id2="Fold" + t.fold.astype(str))
        .drop(columns=["fold", "repeat"])
    ),
    "numbered through": lambda t: t.assign(fold=5 * t.repeat + t.fold).drop(columns="repeat"),
    "a file each": lambda t: {"a": t.drop(columns="b_pred"), "b": t.drop(columns="a_pred")[::-1]},
    "long": lambda t: t.melt(["id", "repeat", "fold", "actual"], var_name="model", value_name="pred"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_nadeau_and_bengios_test(spelling):
    table = cross_validated()
    row = difference(reporter.compare(SPELLINGS[spelling](table)), "mae")
    assert row.p_value == pytest.approx(corrected_p(mae_gaps(table, "repeat", "fold"), 1 / 4))


def test_named_columns_and_independent():
    table = cross_validated(runs=1).drop(columns="repeat")
    named = reporter.compare(table.rename(columns={"fold": "part"}), fold="part", independent=True)
    assert difference(named, "mae").p_value == pytest.approx(corrected_p(mae_gaps(table, "fold"), 1 / 4))
    assert difference(reporter.compare(table, independent=True), "mae").test == "paired t"


def test_bootstraps_hold_out_more_than_a_fold_does():
    random, table = np.random.default_rng(0), predictions("regression", 300).assign(rowIndex=range(300))
    draws = [table.sample(110, random_state=n).assign(Resample=f"Resample{n:02}") for n in range(25)]
    drawn = pd.concat(each.assign(a_pred=each.a_pred + random.normal(0, 0.8)) for each in draws)
    expected = corrected_p(mae_gaps(drawn, "Resample"), 110 / 190)
    assert difference(reporter.compare(drawn), "mae").p_value == pytest.approx(expected)


def test_seeds_add_their_spread_to_that_of_the_rows():
    table = cross_validated(runs=6, folds=1, rows=2000).drop(columns="fold").rename(columns={"repeat": "seed"})
    by_seed, by_row = mae_gaps(table, "seed"), mae_gaps(table, "id")
    row = difference(reporter.compare(table), "mae")
    error = np.sqrt(by_seed.var() / 6 + by_row.var() / 2000)
    assert row.p_value == pytest.approx(2 * stats.t.sf(abs(by_seed.mean()) / error, 5), rel=0.1)


def test_repeats_do_not_narrow_a_models_interval():
    once, thrice = (reporter.compare(cross_validated(runs).drop(columns="id")) for runs in (1, 3))
    first, second = (estimate(each, "b", "mae") for each in (once, thrice))
    assert second.high - second.low == pytest.approx(first.high - first.low, rel=0.03)


def test_no_winner_where_the_folds_order_the_models_otherwise():
    random = np.random.default_rng(0)
    y, fold, shared = random.integers(0, 2, 5000), np.arange(5000) % 5, random.normal(size=5000)
    table = pd.DataFrame({"fold": fold, "actual": y, "a_score": y + shared, "b_score": 1.2 * y + shared + 2 * fold})
    result = reporter.compare(table)
    assert (result.verdict.leader, result.verdict.winner, difference(result, "auc").outcome) == ("a", None, "undecided")
    assert "b leads within the folds" in result.verdict.text
    own = [roc_auc_score(part.actual, part.b_score) for _, part in table.groupby("fold")]
    assert [each.value for each in result.comparison.fits if each.model == "b"] == pytest.approx(own)
    assert "folds" in result.charts


def test_a_constant_per_fold_is_not_backwards():
    table = predictions("binary", 1000, "a").assign(fold=np.arange(1000) % 50)
    prior = [table.actual[table.fold != fold].mean() for fold in range(50)]
    result = reporter.compare(table.assign(dummy_prob=np.take(prior, table.fold)))
    assert (result.verdict.winner, "backwards" in codes(result.findings)) == ("a", False)


def test_leaving_one_out_doubles_the_variance():
    table = predictions("regression", 150)
    plain, loo = (difference(reporter.compare(each), "mae") for each in (table, table.assign(fold=range(150))))
    assert loo.high - loo.low == pytest.approx(np.sqrt(2) * (plain.high - plain.low), rel=0.02)


def test_runs_with_names_may_be_models():
    table = predictions("regression").assign(id=range(300)).melt(["id", "actual"], var_name="run", value_name="pred")
    with pytest.raises(reporter.InputError, match="--model-column"):
        reporter.compare(table)


def test_a_short_seed_is_a_run_and_a_feature_called_run_is_none():
    seeds = cross_validated(folds=1).drop(columns=["fold", "id"]).rename(columns={"repeat": "seed"})[:-70]
    assert "folds" in codes(reporter.compare(seeds).notices)
    assert codes(reporter.compare(predictions("regression").assign(run=1 * (np.arange(300) < 148))).notices) == []
