"""What changed, fairness and the backtest, against figures worked out from the rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import beta
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import reporter
from tests.data import SAMPLES, TASKS, close, codes, predictions, with_design


@pytest.mark.parametrize("weight", [None, "w"])
def test_fixed_and_broken_rows(weight):
    table = with_design(predictions("binary", 500))
    changes = reporter.compare(table, champion="a", segment="region", weight=weight).changes
    old, new = ((table[f"{model}_prob"] > 0.5) == table.actual for model in "ab")
    weights = table.w if weight else np.ones(len(table))
    assert len(changes) == 4
    for row in changes.itertuples():
        own = weights * (pd.isna(row.level) or table.region == row.level)
        expected = [own[kind].sum() for kind in (old & new, ~old & new, old & ~new, ~old & ~new)]
        assert [row.both_right, row.fixed, row.broken, row.both_wrong] == close(expected)


@pytest.mark.parametrize("rows", [300, 150_000])
def test_swap_sets_at_the_references_share(rows):
    table = predictions("binary", rows)
    (swap,) = reporter.compare(table, champion="a", threshold=0.7).comparison.swaps
    old = table.a_prob >= 0.7
    new = table.b_prob.rank(ascending=False) <= old.sum()
    expected = [old.mean(), (new & ~old).sum(), table.actual[new & ~old].mean(), table.actual[old & ~new].mean()]
    assert [swap.share, swap.swapped, swap.rate_in, swap.rate_out] == close(expected)


def test_a_tie_at_the_cut_is_shared_and_equal_rankings_swap_nothing():
    actual, old = [1, 1, 0, 0, 1, 0], np.array([0.9, 0.8, 0.4, 0.3, 0.2, 0.1])
    models = {"old": old, "tied": [0.9, 0.6, 0.6, 0.3, 0.2, 0.1], "halved": old / 2}
    tied, halved = reporter.compare(models, actual=actual, champion="old").comparison.swaps
    assert (tied.swapped, tied.rate_in, tied.rate_out, halved.swapped) == (0.5, 0, 1, 0)


def test_a_regressions_closer_rows_and_the_part_of_the_few():
    table = predictions("regression", 1000)
    table.loc[:2, "a_pred"] += 40
    result = reporter.compare(table, champion="a").comparison
    old, new = (np.square(table.actual - table[f"{model}_pred"]) for model in "ab")
    (change,), (part,) = result.changes, result.concentrations
    assert (change.fixed, change.broken, change.both_right) == ((new < old).sum(), (new > old).sum(), None)
    largest = (new - old).abs().nlargest(part.rows).index
    assert 10 <= part.rows <= 12
    assert [part.difference, part.from_them] == close([(new - old).mean(), (new - old)[largest].sum() / 1000])


@pytest.mark.parametrize("task", TASKS)
def test_changes_out_lists_those_rows_with_their_ids(task):
    table = predictions(task, 200).assign(customer_id=[f"{n:04}" for n in range(199)] + ["=1+1"])
    table.assign(sample=["train"] * 50 + ["test"] * 150).to_csv("d.csv", index=False)
    (change, _) = reporter.compare("d.csv", champion="a", changes_out="c.csv").comparison.changes
    listed = pd.read_csv("c.csv", dtype={"customer_id": str})
    gain, loss = ("closer", "further") if task == "regression" else ("fixed", "broken")
    assert listed.change.value_counts().to_dict() == {gain: change.fixed, loss: change.broken}
    source = table.iloc[listed["line in d.csv"] - 2]
    assert listed.customer_id.tolist() == source.customer_id.replace("=1+1", "'=1+1").tolist()
    assert listed.actual.tolist() == pytest.approx(source.actual.tolist())


def test_the_frames_have_their_columns_when_empty():
    result = reporter.compare(predictions("binary", 50, "a"))
    assert {"fixed", "broken"} <= set(result.changes) and "selection_ratio" in result.fairness
    assert list(result.slices) == [
        "model",
        "reference",
        "columns",
        "text",
        "rows",
        "difference",
        "low",
        "high",
        "p_adjusted",
    ]


def test_fairness_rates_and_their_intervals():
    table = with_design(predictions("binary", 2000))
    table.loc[table.region == "west", "b_prob"] *= 0.8
    rows = reporter.compare(table, fairness="region").fairness.query("model == 'b'")
    selected = table.b_prob > 0.5
    top = selected[table.region == selected.groupby(table.region).mean().idxmax()]
    for row in rows.itertuples():
        own, is_positive = selected[table.region == row.level], table.actual == 1
        for name, part in {
            "selection": own,
            "true_positive": own[is_positive],
            "false_positive": own[~is_positive],
        }.items():
            found = [getattr(row, f"{name}_rate{end}") for end in ("", "_low", "_high")]
            assert found == close([part.mean(), *proportion_confint(part.sum(), len(part), method="wilson")])
        assert row.selection_ratio == close(own.mean() / top.mean())
        if row.selection_ratio < 1:
            ends = confint_proportions_2indep(own.sum(), len(own), top.sum(), len(top), "score", "ratio")
            assert [row.selection_ratio_low, row.selection_ratio_high] == pytest.approx(ends, abs=0.003)


def test_fairness_of_amounts_is_the_mean_error_and_of_many_classes_is_refused():
    table = with_design(predictions("regression", 300, "a"))
    rows = reporter.compare(table, fairness="region").fairness
    assert rows.mean_error.tolist() == close((table.actual - table.a_pred).groupby(table.region).mean().tolist())
    with pytest.raises(reporter.InputError, match="--segment"):
        reporter.compare(with_design(predictions("multiclass")), fairness="region")


def graded():
    random = np.random.default_rng(0)
    signal = random.normal(-2, 1.2, 30_000)
    table = pd.DataFrame({"actual": 1 * (random.random(len(signal)) < expit(signal))})
    table = table.assign(new_prob=expit(signal + random.normal(0, 0.5, len(signal))))
    table = table.assign(old_prob=expit(signal + random.normal(0, 0.6, len(signal))))
    return table.assign(grade=pd.qcut(table.new_prob, 6, labels=list("ABCDEF")).astype(str))


def test_the_backtest_of_grades_is_the_jeffreys_test():
    table = graded()
    for row in reporter.compare(table, segment="grade").backtests.itertuples():
        own = table[table.grade == row.level]
        events, predicted = own.actual.sum(), own[f"{row.model}_prob"].mean()
        p = beta.cdf(predicted, events + 0.5, len(own) - events + 0.5)
        assert [row.events, row.observed, row.predicted, row.p_value] == close(
            [events, own.actual.mean(), predicted, p]
        )


def test_grades_cut_from_a_score_are_no_loss_for_it():
    result = reporter.compare(graded(), segment="grade", explore="grade", champion="old")
    within = result.differences.dropna(subset="level")
    assert within.p_adjusted.min() < 0.05 and set(within.outcome) == {"undecided"}
    assert (result.comparison.segments[0].cut_from, result.comparison.search.skipped) == ("new", ["grade"])
    assert "worse_in_a_segment" not in codes(result.findings)
    assert reporter.compare(SAMPLES / "churn.csv", segment="international_plan").comparison.segments[0].cut_from is None
