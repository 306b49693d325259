"""Python as people call it: estimators, arrays with names, and DataFrames."""

import inspect

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import reporter
from reporter.options import DECLARED
from tests.data import close, estimate, predictions


def features(rows=600):
    random = np.random.default_rng(1)
    X = pd.DataFrame(random.normal(size=(rows, 3)), random.permutation(rows), ["age", "weight", "time"])
    return X, X.age + X.weight / 2 + random.normal(size=rows)


@pytest.mark.parametrize("classes", [["no", "yes"], [False, True], [-1, 1], [1.0, 2.0], ["class", "lower (b)"]])
def test_classifiers(classes):
    X, amount = features()
    y = pd.Series(np.array(classes)[1 * (amount > 0)], X.index)
    models = {
        "linear": make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y),
        "margin": LinearSVC().fit(X[["age"]], y),
        "cut": FixedThresholdClassifier(LogisticRegression(), threshold=0.8).fit(X, y),
    }
    result = reporter.compare(models, X=X, actual=y, positive=classes[1])
    for name, model in models.items():
        own = X[model.feature_names_in_]
        assert estimate(result, name, "auc").value == close(metrics.roc_auc_score(y, model.decision_function(own)))
        assert estimate(result, name, "accuracy").value == close(metrics.accuracy_score(y, model.predict(own)))


def test_whole_numbers_are_what_the_estimators_take_them_for():
    X, amount = features()
    X, y = X.to_numpy(), amount.round().clip(-2, 2).astype(int).to_numpy()
    classifiers = [LogisticRegression().fit(X, y), *(DecisionTreeClassifier(max_depth=n).fit(X, y) for n in (1, 2))]
    result = reporter.compare(classifiers, X=X, actual=y)
    assert result.comparison.models == ["LogisticRegression", "DecisionTreeClassifier 1", "DecisionTreeClassifier 2"]
    expected = metrics.log_loss(y, classifiers[0].predict_proba(X))
    assert estimate(result, "LogisticRegression", "log_loss").value == close(expected)
    assert reporter.compare(DecisionTreeRegressor().fit(X, y), X=X, actual=y).comparison.task == "regression"


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_x_may_be_the_whole_table(frame):
    X, y = features()
    model = LinearRegression().fit(X, y)
    table = frame(X.assign(price=y, old=1 * (X.age > 0)).to_dict("list"))
    result = reporter.compare({"line": model}, X=table, actual="price", segment="old")
    assert estimate(result, "line", "rmse").value == close(metrics.root_mean_squared_error(y, model.predict(X)))
    assert set(result.segments.level) == {"0", "1"}


@pytest.mark.parametrize(("as_array", "column"), [(False, "time"), (True, "x2")])
def test_x_serves_explore(as_array, column):
    X, y = features(6000)
    noise = np.random.default_rng(2).normal(size=(2, len(y)))
    models = {"old": y + noise[0], "new": y + noise[1] * np.where(X.time > 1.3, 2, 0.5)}
    result = reporter.compare(models, X=X.to_numpy() if as_array else X, actual=y, explore="*")
    assert result.slices["columns"][0] == [column]


def test_mistakes_with_estimators_are_named():
    X, y = features()
    model = LinearRegression().fit(X, y)
    with pytest.raises(reporter.InputError, match="with X="):
        reporter.compare(model, actual=y)
    with pytest.raises(reporter.InputError, match='"LinearRegression" cannot predict X'):
        reporter.compare(LinearRegression(), X=X, actual=y)
    with pytest.raises(reporter.InputError, match="order"):
        reporter.compare(model, X=X, actual=y.sort_index())


def test_segments_keep_their_names():
    table = predictions("regression", 300)
    kinds = pd.DataFrame({"size": np.tile(["S", "L"], 150), "shop": np.tile(["x", "y", "z"], 100)})
    by_name = reporter.compare(table.join(kinds), segment=["size", "shop"]).metrics
    for segment in (kinds, pl.DataFrame(kinds.to_dict("list")), kinds.to_dict("list"), [kinds["size"], kinds.shop]):
        assert reporter.compare(table, segment=segment).metrics.equals(by_name)
    unnamed = reporter.compare(table, segment=list(kinds.to_numpy().T))
    assert list(unnamed.segments.segment.unique()) == ["segment", "segment 2"]


@pytest.mark.parametrize("column", ["actual", "a_pred"])
def test_a_segment_that_was_cut_from_a_column_does_not_replace_it(column):
    table = predictions("regression", 300)
    result = reporter.compare(table, actual="actual", segment=pd.qcut(table[column], 3, labels=False))
    assert set(result.segments.segment) == {f"{column} (segment)"}
    assert estimate(result, "a", "rmse").value == close(metrics.root_mean_squared_error(table.actual, table.a_pred))


def test_every_option_is_a_keyword():
    assert set(DECLARED) < set(inspect.signature(reporter.compare).parameters)
    with pytest.raises(reporter.InputError, match='no option "champoin"'):
        reporter.compare(predictions("binary", 50), champoin="a")


def test_every_table_is_a_frame_with_its_columns():
    names = "metrics differences pairs fits confusion thresholds best_thresholds gains bands changes swaps segments"
    names += " concentrations backtests fairness slices series steps requirements errors"
    binary, regression = (reporter.compare(predictions(task, 200)) for task in ("binary", "regression"))
    for name in names.split():
        assert len(getattr(binary, name).columns) and len(getattr(regression, name).columns)
    assert list(binary.errors.Model) == ["a", "b"]
    assert list(binary.best_thresholds.aim) == ["f1", "youden"] * 2


def test_an_array_option_does_not_shadow_a_column_of_x():
    X, y = features()
    X = X.assign(weight=np.where(X.weight > 0, "heavy", "light"))
    result = reporter.compare({"m": y + X.age}, X=X, actual=y, weight=np.tile([1, 2, 3], 200), segment="weight")
    assert set(result.segments.level) == {"heavy", "light"}


def test_a_loss_that_is_better_where_higher_finds_the_same_slice():
    X, y = features(6000)
    noise = np.random.default_rng(2).normal(size=(2, len(y)))
    models = {"old": y + noise[0], "new": y + noise[1] * np.where(X.time > 1.3, 2, 0.5)}
    closeness = reporter.Loss(lambda y, p: -abs(y - p), "closeness", higher_is_better=True)
    assert reporter.compare(models, X=X, actual=y, explore="*", metric=closeness).slices["columns"][0] == ["time"]
    with pytest.raises(reporter.InputError, match="one name"):
        reporter.compare(models, actual=y, metric=[lambda y, p: y - p, lambda y, p: p - y])


@pytest.mark.parametrize("task", ["regression", "binary"])
def test_no_points_withholds_a_level_of_one_row(task):
    table = predictions(task, 200).assign(shop=["lone", *["a", "b"] * 99, "a"])
    result = reporter.compare(table, fairness="shop", no_points=True)
    result.save("r.json", "r.html", "r.docx", "r.xlsx")
    assert result.metrics.query("level == 'lone'").value.isna().all()
    assert "lone" not in {*result.backtests.level, *result.fairness.level, *result.differences.level}


@pytest.mark.parametrize("options", [{}, {"id": "Unnamed: 0"}])
@pytest.mark.parametrize("reordered", ["actual", "weight"])
def test_series_in_different_orders_are_refused_whatever_else_is_given(reordered, options):
    X, y = features()
    arrays = {"actual": y, "weight": X.age.abs()}
    arrays[reordered] = arrays[reordered].sort_index()
    with pytest.raises(reporter.InputError, match="different orders"):
        reporter.compare({"m": X.age}, **arrays, **options)
