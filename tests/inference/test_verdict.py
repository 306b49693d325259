from pathlib import Path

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
    assert f"a true gap of about {expected:.2g} or more" in result.verdict.text
    assert f"It leads b by {-gaps.mean():.2g} (95% interval" in result.verdict.text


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


@pytest.mark.parametrize(("champion", "other"), [(None, "b"), ("c", "c"), ("a", "b")])
def test_the_quoted_difference_and_its_adjusted_interval(champion, other):
    table = predictions("regression", 400, "abc")
    verdict = reporter.compare(table, metric="mae", champion=champion).verdict
    first, second = absolute_errors(table, ["a", other])
    plain = stats.ttest_rel(first, second).confidence_interval()
    assert verdict.difference == close((first - second).mean())
    assert verdict.low <= plain.low + 1e-12
    assert f"{-verdict.high:.3f} to {-verdict.low:.3f}" in verdict.text


def test_equivalence_allows_for_all_challengers():
    table = predictions("regression", 500, "a")
    noise = np.random.default_rng(0).normal(0, 0.05, (10, 500))
    table = table.assign(**{f"c{n}_pred": table.a_pred + each for n, each in enumerate(noise)})
    row = difference(reporter.compare(table, metric="mae", champion="a", margin=1), "mae", "c0")
    expected = stats.ttest_rel(*absolute_errors(table, ["c0", "a"])).confidence_interval(1 - 0.05 / 10)
    assert (row.low_joint, row.high_joint) == close(tuple(expected))


def test_gates_against_the_champion(command):
    table = predictions("regression", 300, "abc")
    table.assign(twin_pred=table.b_pred + np.resize([0.2, -0.2], 300)).to_csv("t.csv", index=False)
    gates = {"a:better": 0, "a:not-worse": 0, "twin:better": 3, "twin:not-worse": 0, "c:not-worse": 3}
    for gate, status in gates.items():
        assert (
            command("compare", "t.csv", "--champion", "b", "--margin", "0.1", "--require", gate, "-o", "r.md")[0]
            == status
        )
        assert Path("r.md").read_text("utf-8").startswith("**FAIL" if status else "**PASS")
    for options, advice in [({"champion": "b"}, "--margin"), ({"margin": 1}, "--champion")]:
        with pytest.raises(reporter.InputError, match=advice):
            reporter.compare(table, require="a:not-worse", **options)


def test_not_worse_is_said_where_it_is_shown(near_twins):
    row = difference(reporter.compare(near_twins, metric="mae"), "mae")
    near, far = sorted([abs(row.low), abs(row.high)])
    assert (
        "not worse than b by more than"
        in reporter.compare(near_twins, metric="mae", margin=(near + far) / 2).verdict.text
    )
    assert "not worse" not in reporter.compare(near_twins, metric="mae", margin=near / 2).verdict.text


def test_the_better_of_two_useless_models_is_no_winner():
    table = predictions("regression", 500).assign(actual=lambda t: t.actual.to_numpy()[::-1])
    result = reporter.compare(table)
    assert (difference(result, "rmse").outcome, result.verdict.winner) == ("worse", None)
    assert "no-skill baseline" in result.verdict.text


def test_a_rule_does_not_switch_rare_events_to_accuracy():
    table = predictions("binary", 2000)
    rare = table[(table.actual == 0) | (table.index % 20 == 0)].assign(rule_pred=lambda t: 1 * (t.index % 9 == 0))
    assert reporter.compare(rare).verdict.metric == "auc"
    assert reporter.compare(rare, champion="rule").verdict.metric == "balanced_accuracy"


def test_a_certain_but_tiny_lead_points_to_the_margin():
    table = predictions("regression", 2000, "a")
    table = table.assign(b_pred=table.actual + 1.001 * (table.a_pred - table.actual))
    assert "--margin" in reporter.compare(table).verdict.text
    assert "--margin" not in reporter.compare(predictions("regression", 2000)).verdict.text


def test_no_gate_is_passed_against_a_champion_that_is_backwards():
    table = predictions("binary", 1000)
    assert not reporter.compare(table.assign(a_prob=1 - table.a_prob), champion="a", require="b:better").passed


def test_rare_large_errors_do_not_pass_for_not_worse():
    passed = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        actual, error = random.normal(100, 30, 1000), np.abs(random.normal(size=1000))
        models = {"old": actual + error, "new": actual + error + 0.1 * random.lognormal(-2, 2, 1000)}
        options = {"metric": "mae", "champion": "old", "margin": 0.1, "require": "new:not-worse"}
        passed += reporter.compare(models, actual=actual, **options).passed
    assert passed <= 2
