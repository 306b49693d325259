import numpy as np
import pytest

import reporter
from tests.data import codes, difference, predictions

NOISE = np.random.default_rng(5).random(3000)


def test_a_sound_model_has_none():
    assert reporter.compare(predictions("binary", 3000, "a")).findings == []


@pytest.mark.parametrize(
    ("task", "change", "code"),
    [
        ("binary", lambda t: 1 - t.a_prob, "backwards"),
        ("binary", lambda t: 0.1 + 0.8 * t.actual, "too_perfect"),
        ("binary", lambda t: NOISE, "no_skill"),
        ("binary", lambda t: t.a_prob**3, "miscalibrated"),
        ("regression", lambda t: t.a_pred + 0.5, "biased"),
    ],
)
def test_the_gravest_comes_first(task, change, code):
    table = predictions(task, 3000, "a")
    assert codes(reporter.compare(table.assign(**{table.columns[1]: change})).findings)[0] == code


def test_few_positives():
    table = predictions("binary", 600, "a")
    table = table[(table.actual == 0) | (table.actual.cumsum() <= 12)]
    assert "The class 1 has only 12 rows" in " ".join(finding.text for finding in reporter.compare(table).findings)


def test_a_winner_that_loses_in_a_segment_and_a_level_too_small_to_judge():
    table = predictions("regression", 3000).assign(region=["tiny"] * 8 + ["west"] * 292 + ["east"] * 2700)
    table.loc[:299, "a_pred"] += 2
    result = reporter.compare(table, segment="region")
    assert [difference(result, "rmse", level=each).outcome for each in (None, "west", "tiny")] == [
        "worse",
        "better",
        "undecided",
    ]
    assert [level.name for level in result.comparison.segments[0].levels if level.too_small] == ["tiny"]
    assert "a is ahead of b overall, but worse in RMSE where region is west" in result.findings[0].text


def test_the_ranking_changes_only_where_another_lead_is_significant():
    table = predictions("regression", 3000)
    table.loc[0, "a_pred"] += 80
    assert "ranking_changes" in codes(reporter.compare(table).findings)
    twins = [predictions("binary", 500, "a", seed) for seed in range(8)]
    twins = [t.assign(b_prob=(t.a_prob + NOISE[:500] / 50 - 0.01).clip(0.01, 0.99)) for t in twins]
    assert not any("ranking_changes" in codes(reporter.compare(each).findings) for each in twins)


def finding(result, code):
    return next((each.text for each in result.findings if each.code == code), "")


def test_overfitting_and_a_decline_out_of_time():
    table = predictions("binary", 3000).assign(part=["train", "test", "oot"] * 1000)
    assert not {"overfitting", "declines"} & set(codes(reporter.compare(table).findings))
    table.loc[::3, "a_prob"] = (table.a_prob + table.actual) / 2
    table.loc[2::3, "b_prob"] = (table.b_prob + 3 * NOISE) / 4
    result = reporter.compare(table)
    assert ("for a (1.0" in finding(result, "overfitting"), "b (" in finding(result, "overfitting")) == (
        True,
        False,
    )
    assert ("for b (" in finding(result, "declines"), "a (" in finding(result, "declines")) == (True, False)


def test_a_total_that_is_far_off_beside_large_claims():
    random = np.random.default_rng(0)
    actual = (random.random(100_000) < 0.05) * random.lognormal(7, 1, 100_000)
    assert finding(
        reporter.compare({"a": np.full(100_000, 0.7 * actual.mean())}, actual=actual, task="regression"), "biased"
    )


def test_rounding_does_not_hide_miscalibration():
    table = predictions("binary", 3000, "a")
    sharp = (table.a_prob**4 / (table.a_prob**4 + (1 - table.a_prob) ** 4)).round(2)
    assert "occur" in finding(reporter.compare(table.assign(a_prob=sharp)), "miscalibrated")


def test_a_threshold_that_flags_nobody():
    table = predictions("binary")
    assert "by b," in finding(reporter.compare(table.assign(b_prob=table.b_prob / 2)), "flags_nobody")


def test_skill_on_rare_events_is_seen():
    random = np.random.default_rng(0)
    chance = 1 / (1 + np.exp(5.5 - 1.4 * random.normal(size=5000)))
    result = reporter.compare({"a": chance}, actual=1 * (random.random(5000) < chance), metric="log_loss")
    assert not finding(result, "no_skill")


def test_every_losing_level_is_named_or_counted():
    table = predictions("regression", 6000).assign(shop=np.arange(6000) % 30)
    table.loc[table.shop < 6, "b_pred"] = table.actual
    text = finding(reporter.compare(table, segment="shop"), "worse_in_a_segment")
    assert (text.count("shop is"), text.endswith("and 3 more.")) == (3, True)


def test_no_finding_is_no_approval(tmp_path):
    reporter.compare(predictions("binary", 3000, "a")).save(tmp_path / "r.html")
    made, not_made = (
        (tmp_path / "r.html").read_text("utf-8").split("Looked for and not found:")[1].split("cannot show")[:2]
    )
    assert ("miscalibration" in made, "overfitting" in made, "overfitting" in not_made[:200]) == (True, False, True)
