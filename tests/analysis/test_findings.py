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
    assert "a is ahead of b overall, but worse where region is west" in result.findings[0].text


def test_the_ranking_changes_with_the_metric():
    table = predictions("regression", 500)
    table.loc[0, "a_pred"] += 40
    assert "ranking_changes" in codes(reporter.compare(table).findings)
