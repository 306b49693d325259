"""Which class a lone score stands for, and which side of a threshold is positive."""

import html
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import reporter
from tests.data import close, estimate, predictions

EITHER_CLASS = pytest.mark.parametrize("positive", ["cat", "dog"])


@pytest.fixture
def pets():
    """The true class, and the probability of a dog."""
    table = predictions("binary", models="a", decimals=3)
    return np.where(table.actual, "dog", "cat"), table.a_prob.to_numpy()


def auc(table, **options):
    result = reporter.compare(pd.DataFrame(table), **options)
    return estimate(result, result.comparison.models[0], "auc").value


@EITHER_CLASS
@pytest.mark.parametrize("high", ["cat", "dog"])
@pytest.mark.parametrize("scale", [1, 800], ids=["probability", "points"])
def test_the_files_own_labels_show_the_class(pets, positive, high, scale):
    actual, dog = pets
    score = scale * (dog if high == "dog" else 1 - dog)
    table = {"actual": actual, "m_pred": np.where(dog > 0.5, "dog", "cat"), "m_score": score}
    assert auc(table, positive=positive) == close(roc_auc_score(actual == high, score))


def test_the_files_own_labels_outweigh_a_class_called_1():
    table = predictions("binary", models="a")
    flipped = {"actual": table.actual, "m_pred": (table.a_prob > 0.5).astype(int), "m_score": 1 - table.a_prob}
    assert auc(flipped) == close(roc_auc_score(table.actual, table.a_prob))


@EITHER_CLASS
def test_the_columns_name_shows_the_class(pets, positive):
    actual, dog = pets
    assert auc({"actual": actual, "prob_dog": dog}, positive=positive) == close(roc_auc_score(actual == "dog", dog))


@pytest.mark.parametrize("name", ["cat", "dog"])
def test_the_class_that_a_column_names_is_the_positive_one(pets, name):
    actual, dog = pets
    assert reporter.compare(pd.DataFrame({"actual": actual, f"prob_{name}": dog})).comparison.positive == name


@EITHER_CLASS
def test_a_score_that_names_no_class_is_the_positive_ones(pets, positive):
    actual, dog = pets
    assert auc({"actual": actual, "score": dog}, positive=positive) == close(roc_auc_score(actual == positive, dog))


@EITHER_CLASS
@pytest.mark.parametrize("high", ["cat", "dog"])
def test_score_for_outweighs_the_labels(pets, positive, high):
    actual, dog = pets
    table = {"actual": actual, "m_pred": np.where(dog > 0.5, "dog", "cat"), "m_score": dog}
    assert auc(table, positive=positive, score_for=high) == close(roc_auc_score(actual == high, dog))


def test_one_models_score_for_outweighs_the_general_one(pets):
    actual, dog = pets
    result = reporter.compare({"a": dog, "b": 1 - dog}, actual=actual, positive="dog", score_for=["dog", "b=cat"])
    assert [estimate(result, model, "auc").value for model in "ab"] == close([roc_auc_score(actual == "dog", dog)] * 2)


@EITHER_CLASS
def test_pycarets_score_is_the_predicted_labels(pets, positive):
    actual, dog = pets
    label, score = np.where(dog > 0.5, "dog", "cat"), np.maximum(dog, 1 - dog).round(3)
    table = {"actual": actual, "prediction_label": label, "prediction_score": score}
    assert auc(table, positive=positive) == close(roc_auc_score(actual == "dog", dog))


@pytest.fixture
def loans():
    """The true class, and a scorecard's points: high is good, and many rows lie exactly on 600."""
    random = np.random.default_rng(0)
    points = random.choice(np.arange(500.0, 701, 20), 400)
    return np.where(random.random(400) < expit((points - 590) / 40), "good", "bad"), points


def confusion(result):
    return {(cell.actual, cell.predicted): cell.count for cell in result.comparison.confusion}


def counted(actual, is_good):
    return pd.crosstab(actual, np.where(is_good, "good", "bad")).stack().to_dict()


@pytest.mark.parametrize("cut", [600, 610, 0, -20])
@pytest.mark.parametrize(
    ("positive", "rule"), [("good", "good where the score is ≥"), ("bad", "bad where the score is <")]
)
def test_a_scorecard_passes_the_points_from_its_cut_off_up(loans, positive, rule, cut):
    actual, points = loans
    points = points - 600 * (cut <= 0)
    result = reporter.compare({"card": points}, actual=actual, positive=positive, score_for="good", threshold=cut)
    assert confusion(result) == counted(actual, points >= cut)
    result.save("r.html")
    assert f"Predicts {rule} {cut}.".replace("-", "−") in html.unescape(Path("r.html").read_text("utf-8"))


@pytest.mark.parametrize("positive", ["good", "bad"])
def test_a_probabilitys_threshold_is_on_the_positive_class(loans, positive):
    actual, points = loans
    tenths = (points - 500) / 20
    result = reporter.compare({"m": tenths / 10}, actual=actual, positive=positive, score_for="good", threshold=0.3)
    assert confusion(result) == counted(actual, tenths >= 3 if positive == "good" else 10 - tenths < 3)


@pytest.mark.parametrize("positive", ["good", "bad"])
def test_each_listed_threshold_gives_the_counts_beside_it(loans, positive):
    actual, points = loans
    result = reporter.compare({"card": points}, actual=actual, positive=positive, score_for="good").comparison
    rows = [*result.thresholds, *(best.at for best in result.best_thresholds)]
    assert len(rows) == 11 + 2
    for row in rows:
        flagged = actual[(points >= row.threshold) == (positive == "good")]
        assert (row.tp, row.fp) == ((flagged == positive).sum(), (flagged != positive).sum())
