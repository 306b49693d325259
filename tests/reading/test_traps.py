"""Ordinary files that a careless reading turns into a plausible wrong number."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import reporter
from tests.data import close, codes, estimate, predictions, values

TRUTH = pd.DataFrame({"customer_id": [1, 2, 3, 4], "actual": [10.5, 20.5, 30.5, 40.5]})


def test_an_id_joins_under_another_spelling():
    backwards = TRUTH[::-1].set_axis(["CustomerID", "pred"], axis=1)
    assert estimate(reporter.compare({"a": backwards}, truth=TRUTH), "a", "rmse").value == 0


def test_ids_of_different_names_join_when_both_are_named():
    backwards = TRUTH[::-1].set_axis(["id", "pred"], axis=1).reset_index(drop=True)
    with pytest.raises(reporter.InputError, match='--id "customer_id" --id "id"'):
        reporter.compare({"a": backwards}, truth=TRUTH)
    assert estimate(reporter.compare({"a": backwards}, truth=TRUTH, id=["customer_id", "id"]), "a", "rmse").value == 0


def test_dates_join_however_they_are_spelled():
    truth = pd.DataFrame({"date": pd.date_range("2024-01-20", periods=4), "actual": TRUTH.actual})
    forecast = pd.DataFrame({"date": truth.date.dt.strftime("%m/%d/%Y"), "pred": TRUTH.actual})
    assert estimate(reporter.compare({"a": forecast[::-1]}, truth=truth), "a", "rmse").value == 0
    with pytest.raises(reporter.InputError, match="1 of 4 rows"):
        reporter.compare(forecast, truth=truth.assign(date=truth.date + pd.Timedelta(days=1)))


def test_row_order_overrules_an_index_that_was_numbered_afresh():
    actual = TRUTH.actual[[2, 0, 3, 1]]
    data = {"a": actual.reset_index(drop=True)}
    with pytest.raises(reporter.InputError, match="--row-order"):
        reporter.compare(data, actual=actual)
    assert estimate(reporter.compare(data, actual=actual, row_order=True), "a", "rmse").value == 0


@pytest.mark.parametrize(
    ("classes", "renamed"), [(["1", "2", "10"], None), ([1, 2, 10], None), ([0, 1, 2], {0: "low", 1: "mid", 2: "high"})]
)
def test_a_matrix_is_in_scikit_learn_s_order(classes, renamed):
    random = np.random.default_rng(0)
    code = random.integers(0, 3, 300)
    inputs, actual = (code + random.normal(0, 0.4, 300))[:, None], np.array(classes)[code]
    model = LogisticRegression().fit(inputs, actual)
    result = reporter.compare({"m": model.predict_proba(inputs)}, actual=actual, map_class=renamed)
    assert estimate(result, "m", "accuracy").value == close(model.score(inputs, actual))


def test_five_thousand_is_not_five():
    table = pd.DataFrame(
        {"pred": ["5,000", "50", "5"], "actual": ["5", "50", "5,000"], "band": ["5", "5.000", "5,000"]}
    )
    result = reporter.compare({"m": table}, segment="band", task="multiclass")
    assert estimate(result, "m", "accuracy").value == close(1 / 3)
    assert len(result.comparison.segments[0].levels) == 3


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_the_least_rounded_copy_of_the_truth_counts(order):
    table = predictions("regression")
    files = {"a": table[["actual", "a_pred"]], "b": table[["actual", "b_pred"]].round({"actual": 0})}
    assert values(reporter.compare({name: files[name] for name in order})) == close(values(reporter.compare(table)))


@pytest.mark.parametrize("labels", [[None], ["Grand Total"], ["2023 Total", "Grand Total"]])
def test_rows_of_totals_are_left_out(labels):
    table = predictions("regression", 30).assign(name="x")
    totals = [table.drop(columns="name").sum().to_frame().T.assign(name=label) for label in labels]
    pd.concat([table[:10], *totals[:-1], table[10:], totals[-1]]).to_excel("t.xlsx", index=False)
    result = reporter.compare("t.xlsx")
    assert values(result) == close(values(reporter.compare(table)))
    assert codes(result.notices) == ["file"]


@pytest.mark.parametrize("columns", [["a_pred", "b_pred"], ["a", "b"]])
@pytest.mark.parametrize("extra", ["yhat_lower", "upr", "Forecast Accuracy %", "score_percentile"])
def test_what_is_derived_from_a_prediction_is_no_model(columns, extra):
    table = predictions("regression").set_axis(["actual", *columns], axis=1)
    assert reporter.compare(table.assign(**{extra: table.actual - 1})).comparison.models == ["a", "b"]


def test_probabilities_in_percent_still_rank():
    table = predictions("binary")
    result = reporter.compare(table.assign(a_prob=100 * table.a_prob))
    assert estimate(result, "a", "auc").value == close(estimate(reporter.compare(table), "a", "auc").value)
    with pytest.raises(reporter.InputError, match="MODEL=T"):
        reporter.compare(table.assign(a_prob=100 * table.a_prob), threshold=50)


def test_a_lone_column_0_names_no_class():
    table = predictions("binary")
    result = reporter.compare({"a": pd.DataFrame(table.a_prob.to_numpy())}, actual=table.actual)
    assert estimate(result, "a", "auc").value == close(estimate(reporter.compare(table), "a", "auc").value)


def test_a_tuning_grid_is_not_pooled():
    table = predictions("regression", models="a").set_axis(["obs", "pred"], axis=1).reset_index(names="rowIndex")
    with pytest.raises(reporter.InputError, match='--model-column "mtry"'):
        reporter.compare(pd.concat([table.assign(mtry=2), table.assign(mtry=5)], ignore_index=True))


def test_tidymodels_folds_are_neither_key_nor_clusters():
    table = predictions("regression").assign(id=[f"Fold{n % 5}" for n in range(300)], **{".row": range(300)})
    files = {m: table[["id", ".row", "actual"]].assign(**{".pred": table[f"{m}_pred"]}) for m in "ab"}
    result = reporter.compare(files | {"b": files["b"][::-1]})
    assert (values(result), codes(result.notices)) == (close(values(reporter.compare(table.iloc[:, :3]))), ["folds"])


def test_a_sheet_per_model(command):
    table = predictions("binary")
    with pd.ExcelWriter("t.xlsx") as book:
        for model in "ab":
            table[["actual", f"{model}_prob"]].to_excel(book, sheet_name=model, index=False)
    assert values(reporter.compare("t.xlsx", sheet=["a", "b"])) == close(values(reporter.compare(table)))
    reporter.compare("t.xlsx", sheet=["a", "b"]).save("r.json")
    assert command("verify", "r.json", "t.xlsx")[0] == 0


def test_bands_from_pandas_cut_are_levels():
    table = predictions("regression")
    table["band"] = pd.cut(table.actual, [0, 20, 100])
    for segment in ("band", table.band):
        levels = reporter.compare(table, segment=segment).comparison.segments[0].levels
        assert [level.name for level in levels] == ["(0, 20]", "(20, 100]"]
