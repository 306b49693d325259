"""Rows that a model was trained or tuned on stay out of all that judges it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import reporter
from tests.data import TASKS, close, codes, estimate, predictions, values


def overall(result):
    return {key: value for key, value in values(result).items() if key[3] is None}


def marked(column, levels, task="binary"):
    return predictions(task, 600).assign(**{column: np.resize(levels, 600)})


@pytest.mark.parametrize(
    ("column", "levels", "judged"),
    [
        ("split", ["train", "test"], ["test"]),
        ("type", ["Training set", "Hold-out"], ["Hold-out"]),
        ("Partition", ["1_Training", "2_Testing"], ["2_Testing"]),
        ("part", ["train", "valid"], ["valid"]),
        ("x", ["train", "validation", "test"], ["test"]),
        ("x", ["train", "dev", "test"], ["test"]),
        ("x", ["DEV", "holdout", "OOT"], ["holdout", "OOT"]),
        ("x", ["in-sample", "out-of-sample"], ["out-of-sample"]),
        ("区分", ["学習", "テスト"], ["テスト"]),
        ("is_train", [True, False], [False]),
        ("is_test", [0, 1], [1]),
        ("mode", ["train", "bus", "car"], ["train", "bus", "car"]),
        ("sample", ["s1", "s2"], ["s1", "s2"]),
    ],
)
def test_the_unseen_samples_are_judged(column, levels, judged):
    table = marked(column, levels)
    expected = reporter.compare(table[table[column].isin(judged)].drop(columns=column))
    assert overall(reporter.compare(table)) == close(overall(expected))


@pytest.mark.parametrize("task", TASKS)
def test_other_segments_are_of_the_judged_rows(task):
    table = marked("split", ["train", "train", "test"], task).assign(side=["n", "s"] * 300)
    found = values(reporter.compare(table, segment="side"))
    expected = values(reporter.compare(table[2::3].drop(columns="split"), segment="side"))
    assert {key: found[key] for key in expected} == close(expected)


def test_each_sample_has_its_figures_on_page_one():
    table = marked("split", ["train", "train", "test"])
    result, train = reporter.compare(table), table[table.split == "train"]
    value = roc_auc_score(train.actual, train.a_prob)
    assert estimate(result, "a", "auc", level="train").value == close(value)
    result.save("r.md")
    page = Path("r.md").read_text("utf-8")
    assert "Judged on: split = test" in page
    assert f"| train | no | 400 | {value:.3f} |" in page


@pytest.mark.parametrize(
    ("levels", "answer"), [(["train"], "train"), (["train", "test", "extra"], "test"), ([0, 0, 1], "1")]
)
def test_doubt_is_a_question(levels, answer):
    with pytest.raises(reporter.InputError) as error:
        reporter.compare(marked("split", levels))
    assert (error.value.questions[0].option, error.value.questions[0].choices[0]) == ("--judge-on", answer)


def test_judging_on_training_rows_is_a_finding():
    table = marked("split", ["train", "test"])
    assert "training_rows" not in codes(reporter.compare(table, independent=True).findings)
    assert reporter.compare(table, independent=True).comparison.rows == 300
    for options in ({"judge_on": "TRAIN"}, {"where": "split=train"}):
        assert "training_rows" in codes(reporter.compare(table, **options).findings)
    with pytest.raises(reporter.InputError, match="which is no sample"):
        reporter.compare(table, judge_on="oot")


def test_predictions_need_not_cover_the_training_rows():
    table = marked("split", ["train", "test"]).assign(id=range(600))
    scores = table[1::2][["id", "a_prob", "b_prob"]]
    result = reporter.compare(scores, truth=table[["id", "split", "actual"]])
    assert (result.comparison.rows, codes(result.notices)) == (300, [])


def test_a_model_that_lacks_judged_rows_is_still_missed():
    table = marked("split", ["train", "test"]).assign(id=range(600))
    with pytest.raises(reporter.InputError, match="lacks 200"):
        reporter.compare(table[:400].drop(columns="actual"), truth=pd.DataFrame(table[["id", "actual"]]))


def test_psi_is_only_between_samples_and_over_time():
    table = marked("split", ["train", "test"]).assign(grade=lambda t: np.where(t.a_prob > 0.5, "A", "B"))
    samples, grades = reporter.compare(table, segment="grade").comparison.segments
    assert (samples.levels[1].psi[0] > 0, grades.levels[1].psi) == (True, [None, None])


def test_a_row_that_any_model_trained_on_is_not_judged():
    table = predictions("binary", 600).assign(id=range(600))
    splits = {"a": ["train", "test"] * 300, "b": ["train", "test", "test"] * 200}
    files = {m: table[["id", "actual", f"{m}_prob"]].assign(set=splits[m]) for m in "ab"}
    expected = overall(reporter.compare(table[(table.id % 2 > 0) & (table.id % 3 > 0)]))
    for data in (files, dict(reversed(files.items())), table.assign(a_split=splits["a"], b_split=splits["b"])):
        result = reporter.compare(data)
        assert (overall(result), "marks as training" in result.notices[-1].text) == (close(expected), True)


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        ({"is_train": [1, 0, 0], "sample": ["in_time", "in_time", "oot"]}, 400),
        ({"is_test": [0, 1, 0], "is_oot": [0, 0, 1], "is_train": [1, 0, 0]}, 400),
        ({"is_train": [1, 0, 0], "is_valid": [0, 1, 0]}, 200),
        ({"is_train": [1, 0], "is_valid": [0, 1]}, 300),
        ({"in_sample": ["Y", "Y", "N"]}, 200),
        ({"used_for_training": ["yes", "no"]}, 300),
        ({"source": ["X_train", "X_test"]}, 300),
        ({"test": ["pos", "neg"]}, 600),
    ],
)
def test_other_markers(columns, rows):
    table = predictions("binary", 600).assign(**{name: np.resize(levels, 600) for name, levels in columns.items()})
    assert reporter.compare(table).comparison.rows == rows


def test_a_file_per_sample():
    table = predictions("binary", 600).assign(id=range(600))
    Path("scored").mkdir()
    table[:400].to_csv("scored/train.csv", index=False)
    table[400:].to_csv("scored/test.csv", index=False)
    assert overall(reporter.compare("scored")) == close(overall(reporter.compare(table[400:])))
    with pytest.raises(reporter.InputError, match="named as samples"):
        reporter.compare(["scored/train.csv", "scored/test.csv"])
