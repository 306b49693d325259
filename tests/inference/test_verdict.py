import numpy as np
import pytest
from statsmodels.stats.power import TTestPower

import reporter
from tests.data import difference, predictions


def test_a_clear_winner():
    verdict = reporter.compare(predictions("binary", 2000, "abc")).verdict
    assert (verdict.metric, verdict.leader, verdict.winner) == ("auc", "a", "a")
    assert verdict.text.startswith("a is better than every other model on AUC. It leads the runner-up, b, by 0.0")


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
