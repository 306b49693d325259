import numpy as np
import pandas as pd
import pytest

import reporter
from benchmarks.slices import METRICS, table_of
from tests.data import codes


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("is_clustered", [False, True])
def test_a_planted_slice_is_found_once_and_none_on_noise(metric, is_clustered):
    found, noise = (
        reporter.compare(table_of(metric, each, is_clustered, 0), metric=metric, explore="f*") for each in (True, False)
    )
    assert found.slices["columns"].tolist() == [["f1", "f7"]] and "worse_in_a_slice" in codes(found.findings)
    assert noise.slices.empty and noise.comparison.search.detectable > 0


def labelled(features, inside):
    random, rows = np.random.default_rng(0), len(inside)
    actual, errors = random.integers(0, 2, rows), {"old": 0.25, "new": np.where(inside, 0.6, 0.12)}
    models = {f"{name}_pred": np.where(random.random(rows) < each, 1 - actual, actual) for name, each in errors.items()}
    return pd.DataFrame({"actual": actual, **models, **features})


RANDOM = np.random.default_rng(1)
PLAN, TENURE = RANDOM.choice(["basic", "plus", "Pro"], 8000), RANDOM.integers(0, 30, 8000)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(0, 100, 8000), "D")
SETTINGS = {
    "plan is basic and tenure is under 6": ({"plan": PLAN, "tenure": TENURE}, (PLAN == "basic") & (TENURE < 6)),
    "income is missing": ({"income": np.where(TENURE < 3, np.nan, RANDOM.lognormal(10, 1, 8000))}, TENURE < 3),
    "joined is 2024-03-31 or later": ({"joined": DAYS.strftime("%d %b %Y")}, DAYS >= "2024-03-31"),
    "children is 2": ({"children": TENURE % 6}, TENURE % 6 == 2),
}


@pytest.mark.parametrize("text", SETTINGS)
def test_a_slice_is_said_in_plain_words_that_give_its_rows(text):
    features, inside = SETTINGS[text]
    table = labelled(features, inside)
    (found,) = reporter.compare(table, explore="*", champion="old").comparison.slices
    right = {model: table[f"{model}_pred"] == table.actual for model in ("old", "new")}
    assert (found.text, found.rows, found.model) == (text, inside.sum(), "new")
    assert found.low < right["new"][inside].mean() - right["old"][inside].mean() < found.high


def test_two_separate_slices_are_both_shown():
    table = labelled(
        {"plan": PLAN, "tenure": TENURE}, np.where(PLAN == "basic", TENURE < 6, TENURE >= 27) & (PLAN != "Pro")
    )
    texts = set(reporter.compare(table, explore="plan,tenure").slices.text)
    assert texts == {"plan is basic and tenure is under 6", "plan is plus and tenure is 27 or more"}


def test_features_in_the_truth_file_and_counted_rows():
    features, inside = SETTINGS["children is 2"]
    table = labelled(features, inside).rename_axis("id").reset_index()
    apart = reporter.compare(
        table[["id", "old_pred", "new_pred"]], truth=table[["id", "actual", "children"]], explore="children"
    )
    counted = table.drop(columns="id").value_counts().rename("n").reset_index()
    for result in (apart, reporter.compare(counted, count="n", explore="children")):
        assert result.slices[["text", "rows"]].to_numpy().tolist() == [["children is 2", inside.sum()]]


def test_ids_free_text_and_tiny_groups_are_never_shown():
    rows = np.arange(8000)
    features = {
        "customer_id": rows,
        "remark": [f"secret {n}" for n in rows],
        "town": np.where(rows < 30, "secret", PLAN),
    }
    result = reporter.compare(labelled(features, rows < 30), explore="*")
    assert result.slices.empty and set(result.comparison.search.skipped) >= {"customer_id", "remark"}
    assert b"secret" not in result.comparison.to_json()


def test_without_the_option_no_feature_is_in_the_result():
    features, inside = SETTINGS["plan is basic and tenure is under 6"]
    assert b"basic" not in reporter.compare(labelled(features, inside)).comparison.to_json()


def test_a_column_that_is_not_there_is_named():
    with pytest.raises(reporter.InputError, match='no column "pln", which --explore names'):
        reporter.compare(labelled({"plan": PLAN}, TENURE < 3), explore="plan,pln")
