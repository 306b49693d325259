import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.power import TTestPower

import reporter
from tests.data import close, difference, predictions


def test_a_clear_winner():
    verdict = reporter.compare(predictions("binary", 2000, "abc")).verdict
    assert (verdict.metric, verdict.leader, verdict.winner) == ("auc", "a", "a")
    assert verdict.text.startswith("a is better than every other model on AUC. It leads the runner-up, b, by 0.0")


def absolute_errors(table, models):
    return [(table.actual - table[f"{model}_pred"]).abs() for model in models]


@pytest.mark.parametrize("champion", [None, "c"])
def test_a_leader_that_beats_only_one_of_two_models_is_no_winner(champion):
    table = predictions("regression", 500, "abc")
    table["b_pred"] = table.a_pred + np.random.default_rng(5).normal(0, 0.1, 500)
    a, b, c = absolute_errors(table, "abc")
    assert a.mean() < b.mean() and stats.ttest_rel(a, b).pvalue > 0.1 and stats.ttest_rel(a, c).pvalue < 1e-6
    verdict = reporter.compare(table, metric="mae", champion=champion).verdict
    assert (verdict.leader, verdict.winner) == ("a", None)
    assert verdict.text.startswith("a is better than") and "every other" not in verdict.text
    assert ("no clear lead over b." if champion else "cannot be told apart from b.") in verdict.text


@pytest.fixture
def near_twins():
    table = predictions("regression", 500)
    return table.assign(b_pred=table.a_pred + np.random.default_rng(3).normal(0, 0.02, 500))


def test_undecided_gives_the_smallest_difference_that_could_have_been_shown(near_twins):
    result = reporter.compare(near_twins, metric="mae")
    gaps = (near_twins.actual - near_twins.a_pred).abs() - (near_twins.actual - near_twins.b_pred).abs()
    expected = TTestPower().solve_power(nobs=500, alpha=0.05, power=0.8) * gaps.std()
    assert result.verdict.winner is None
    assert difference(result, "mae").detectable == pytest.approx(expected, rel=0.01)
    assert "cannot be told apart" in result.verdict.text
    assert result.verdict.text.endswith(f"about {expected:.2g}.")


@pytest.mark.parametrize(("margin", "outcome"), [(0.01, "equivalent"), (1e-4, "undecided")])
def test_equivalence_needs_the_whole_interval_inside_the_margin(near_twins, margin, outcome):
    result = reporter.compare(near_twins, margin=margin)
    assert difference(result, "rmse").outcome == outcome
    assert ("equivalent" in result.verdict.text) == (outcome == "equivalent")


@pytest.mark.parametrize("side", [-1, 1])
def test_equivalence_is_judged_on_the_adjusted_interval(side):
    table = predictions("regression", 500, "a")
    noise, other = (np.random.default_rng(seed).normal(0, 0.02, 500) for seed in (5, 2))
    table = table.assign(b_pred=table.a_pred - side * noise, c_pred=table.a_pred + other)
    a, b, c = absolute_errors(table, "abc")
    test = stats.ttest_rel(b, a)
    # b has the smaller of two p-values, so Holm's method halves its alpha.
    assert test.pvalue < stats.ttest_rel(c, a).pvalue
    assert np.sign(test.statistic) == side  # each end of the interval gets its turn to decide
    plain, adjusted = (np.abs(test.confidence_interval(level)).max() for level in (0.95, 0.975))
    for margin, outcome in [((plain + adjusted) / 2, "undecided"), (1.01 * adjusted, "equivalent")]:
        row = difference(reporter.compare(table, metric="mae", champion="a", margin=margin), "mae", "b")
        assert [row.low_adjusted, row.high_adjusted] == close(list(test.confidence_interval(0.975)))
        assert row.outcome == outcome


def test_the_champion_is_the_reference():
    result = reporter.compare(predictions("regression", 500, "abc"), champion="b")
    assert [difference(result, "rmse", model).outcome for model in "ac"] == ["better", "worse"]
    assert "better than the champion, b" in result.verdict.text


def test_a_backwards_model_stops_the_verdict_until_it_is_explained():
    table = predictions("binary", 2000)
    table["b_prob"] = 1 - table.b_prob
    assert reporter.compare(table).verdict.winner is None
    assert "--score-for" in reporter.compare(table).verdict.text
    assert reporter.compare(table, score_for={"b": 0}).verdict.winner == "a"


def test_one_model_wins_nothing():
    verdict = reporter.compare(predictions("binary", models="a")).verdict
    assert (verdict.leader, verdict.winner) == ("a", None)
