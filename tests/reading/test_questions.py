"""Whatever surrounds known models, the result is the known one or a question. And the answers work."""

import shlex
import uuid
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import reporter
from tests.data import TASKS, close, predictions, values

TRUTHS = ["actual", "y_true", "Label", "target", "Outcome", "churn", "sales", "observed value", "Real", "grade"]
FORMS = ["{}_pred", "pred_{}", "{} Prediction", "y_hat_{}", "{}", "{}Forecast"]
FEATURES = ["age", "credit_score", "class", "actual_weight", "y", "risk", "region", "is_new", "month", "x1", "p_value"]


def surrounded(task, random):
    """A table, and the clean one that it must be read as."""
    clean = predictions(task, 200, ["rf", "gbm"], random.integers(1000), decimals=4)
    if task == "multiclass":
        labels = {f"{m}_pred": clean.filter(like=m).idxmax(axis=1).str.rpartition("_")[2] for m in ("rf", "gbm")}
        clean = pd.DataFrame({"actual": clean.actual, **labels})
    form, other = random.choice(FORMS), predictions(task, 200, "a", 1000 + random.integers(1000))
    actual, first = clean.iloc[:, 0], clean.iloc[:, 1]
    table = {random.choice(TRUTHS): actual, form.format("rf"): first, form.format("gbm"): clean.iloc[:, 2]}
    label = (first > 0.5).astype(int) if task == "binary" else first
    extras = [
        {name: random.choice([random.normal(50, 10, 200), random.integers(0, 2, 200), random.integers(0, 9, 200)])}
        for name in random.choice(FEATURES, 3)
    ]
    extras += [
        {"town": random.choice(["Oslo", "Lima", "Pune", "Cork"], 200)},
        {"note": [f"remark {n}" for n in range(200)]},
        {"Stock": other.actual, "pred_Stock": other.iloc[:, 1] if task != "multiclass" else other.actual},
        {random.choice(["resid", "gap"]): actual - first} if task == "regression" else {"ok": 1 * (actual == label)},
        {form.format("rf") + "_copy": label},
    ]
    if form == "{}":  # where only the other target has a named prediction, a person would take that one too
        extras = [extra for extra in extras if "Stock" not in extra or "actual" in table]
    for extra in extras:
        if random.random() < 0.3 and table.keys().isdisjoint(extra):
            table |= extra
    return pd.DataFrame(table).sample(frac=1, axis=1, random_state=random).sample(frac=1, random_state=random), clean


def primary_values(result):
    rows = result.metrics.query("metric == @result.verdict.metric and `class`.isna()")
    return sorted(rows.value)


@pytest.mark.parametrize("task", TASKS)
def test_the_known_result_or_a_question(task):
    ends = Counter()
    for seed in range(150):
        table, clean = surrounded(task, np.random.default_rng(seed))
        try:
            found = primary_values(result := reporter.compare(table))
        except reporter.InputError as error:
            ends["asked" if error.questions else f"{seed} {error}"] += 1
        else:
            is_known = found == close(primary_values(reporter.compare(clean)))
            ends[
                "read" if is_known else f"{seed} {result.comparison.actual} {result.comparison.models} {list(table)}"
            ] += 1

    assert list(ends.keys() - {"read", "asked"}) == []
    assert ends["read"] > 75


def test_the_command_prints_all_questions_and_a_line_that_answers_them(command):
    table = predictions("binary").rename(columns={"actual": "left early"})
    table = table.assign(sample_weight=np.arange(300) % 3, is_male=np.arange(300) % 2)
    table.to_csv("my data.csv", index=False)
    status, _, said = command("compare", "my data.csv", "-o", "r.json")
    line = said.splitlines()[-1].strip()
    assert (status, line) == (
        2,
        "reporter compare 'my data.csv' -o r.json --actual 'left early' --weight sample_weight",
    )
    status, printed, _ = command(*shlex.split(line)[1:])
    assert (status, printed.split()[:8]) == (
        0,
        ["True", "values:", "left", "early", "(my", "data.csv)", "a:", "a_prob"],
    )
    assert reporter.load("r.json").comparison.actual == "left early"


def test_an_answer_may_start_with_a_minus(command):
    pd.DataFrame({"actual": ["cat", "dog"] * 9, "pred": [-1, 1] * 9}).to_csv("t.csv", index=False)
    line = command("compare", "t.csv", "-o", "r.json")[2].splitlines()[-1]
    assert command(*shlex.split(line)[1:])[0] == 0


def test_inspect_gives_every_column_a_role_and_a_reason_before_it_asks(command):
    predictions("binary").assign(age=31, sample_weight=range(300)).to_csv("t.csv", index=False)
    status, printed, said = command("inspect", "t.csv")
    lines = [" ".join(line.split()) for line in printed.splitlines()]
    assert {"actual true value its name says so", "age unused nothing gives it a role"} <= set(lines)
    assert (status, "--weight sample_weight" in said) == (2, True)


@pytest.fixture
def dated():
    table = predictions("binary").reset_index(names="id")
    return table.assign(region=["North", "South", "West"] * 100, opened=pd.date_range("2025", periods=300, freq="13h"))


@pytest.mark.parametrize(
    ("where", "query"),
    [
        (["region=north,West"], "region != 'South'"),
        (["region!=South", "id>=100"], "region != 'South' and id >= 100"),
        (["opened<=2025-03-31"], "opened < '2025-04-01'"),
        (["opened>2025-03-31 00:00:00"], "opened > '2025-03-31'"),
        (["id<99.5"], "id < 100"),
    ],
)
@pytest.mark.parametrize("ids", [["id"], []], ids=["by id", "by order"])
def test_where_keeps_the_joined_rows_and_counts_the_others(dated, where, query, ids):
    dated.drop(columns=["a_prob", "b_prob"]).to_csv("truth.csv", index=False)
    files = {m: dated[[*ids, f"{m}_prob"]][:: -1 if ids else 1] for m in "ab"}
    result, kept = reporter.compare(files, truth="truth.csv", where=where), dated.query(query)
    assert values(result) == close(values(reporter.compare(kept))) == values(reporter.compare(dated, where=where))
    assert f"{300 - len(kept)} rows that --where does not keep" in " ".join(each.text for each in result.notices)
    assert [(each.rows_read, each.rows_used) for each in result.comparison.inputs] == [(300, len(kept))] * 3


@pytest.mark.parametrize(
    ("where", "words"),
    [("region=east", '"North"'), ("town=x", "no column"), ("id>a", "not a number"), ("id>999", "no row")],
)
def test_a_condition_that_cannot_be_meant_is_refused(dated, where, words):
    with pytest.raises(reporter.InputError, match=words):
        reporter.compare(dated, where=where)


def test_several_columns_name_a_model():
    wide = predictions("regression", models="abcd").reset_index(names="id")
    settings = {"a": (4, 1), "b": (4, 2), "c": (8, 1), "d": (8, 2)}
    long = pd.concat(
        wide[["id", "actual"]].assign(pred=wide[f"{m}_pred"], window=w, lag=n) for m, (w, n) in settings.items()
    )
    with pytest.raises(reporter.InputError) as refusal:
        reporter.compare(long)
    assert refusal.value.questions[0].choices == ["window, lag"]
    result = reporter.compare(long, model_column=["window", "lag"])
    assert result.comparison.models[1] == "window=4 lag=2"
    assert list(values(result).values()) == close(list(values(reporter.compare(wide)).values()))


def test_a_column_called_model_is_enough():
    wide = predictions("regression").reset_index(names="id").rename(columns={"a_pred": "a", "b_pred": "b"})
    long = wide.melt(["id", "actual"], var_name="model", value_name="prediction").sample(frac=1, random_state=0)
    assert values(reporter.compare(long)) == close(values(reporter.compare(wide)))


def test_a_folder_holds_a_file_per_model_or_one_table_in_parts(command):
    table = predictions("binary").reset_index(names="id")
    for folder in ("models", "parts"):
        Path(folder).mkdir()
    for number, model in enumerate("ab", 1):
        table[["id", "actual", f"{model}_prob"]].to_csv(f"models/run{number}.csv", index=False)
        table[number - 1 :: 2].to_csv(f"parts/batch{number}.csv", index=False)
    assert values(reporter.compare("parts")) == close(values(reporter.compare(table)))
    assert command("compare", "models", "-o", "r.json")[0] == command("verify", "r.json", "models")[0] == 0
    assert reporter.load("r.json").comparison.models == ["run1", "run2"]


@pytest.mark.parametrize(
    "typed",
    [
        lambda n: uuid.UUID(int=n * 7919),
        lambda n: Decimal(f"{n}.00"),
        lambda n: float(n),
        lambda n: date(2024, 1, 1) + timedelta(n),
        lambda n: datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=n),
    ],
    ids=["uuid", "decimal", "float", "date", "time"],
)
def test_typed_ids_in_parquet_match_their_text(typed):
    table = predictions("regression", 50)
    ids = [typed(n) for n in range(50)]
    stored = pa.array([each.bytes for each in ids], pa.binary(16)) if isinstance(ids[0], uuid.UUID) else pa.array(ids)
    pyarrow.parquet.write_table(pa.table({"id": stored, "actual": table.actual, "pred": table.a_pred}), "a.parquet")
    pd.DataFrame({"id": [str(each).removesuffix(".00") for each in ids], "pred": table.b_pred})[::-1].to_csv(
        "b.csv", index=False
    )
    assert values(reporter.compare(["a.parquet", "b.csv"])) == close(values(reporter.compare(table)))


def test_a_prediction_before_it_is_scaled_back_is_no_second_model():
    table = predictions("regression", 100, "a")
    assert reporter.compare(table.assign(scaled_pred=table.a_pred / 1000)).comparison.models == ["a"]


def test_unmarked_forecasts_as_close_as_the_marked_ones_are_asked_about():
    random = np.random.default_rng(0)
    actual = 60 + random.normal(0, 1, 80)
    table = pd.DataFrame({"actual": actual, "price_pred": actual + random.normal(0, 2, 80)})
    with pytest.raises(reporter.InputError, match="price_xgb"):
        reporter.compare(table.assign(price_xgb=actual + random.normal(0, 1.3, 80)))


def test_two_series_as_pandas_saves_them():
    pd.Series([0.0, 1.0, 1.0, 0.0] * 10).to_csv("y_test.csv")
    pd.Series([0, 1, 0, 0] * 10).to_csv("y_pred.csv")
    metrics = reporter.compare("y_pred.csv", truth="y_test.csv").metrics
    assert metrics.query("metric == 'accuracy' and `class`.isna()").value.iloc[0] == 0.75


def test_probabilities_of_0_and_1_belong_to_the_label_beside_them():
    table = pd.DataFrame({"y_true": [0, 1, 1, 0, 1] * 2, "y_pred": [0, 1, 0, 0, 1] * 2})
    assert len(reporter.compare(table.assign(proba_multi=table.y_pred * 1.0)).comparison.models) == 1


def test_a_prediction_of_a_target_that_the_file_lacks_is_asked_about():
    random, pick = np.random.default_rng(0), np.arange(60) + 1
    table = {"Actual Pick": pick, "Predicted Pick": pick + random.normal(0, 9, 60)}
    with pytest.raises(reporter.InputError, match="Predicted Wins"):
        reporter.compare(pd.DataFrame(table | {"Predicted Wins": 30 - pick / 2 + random.normal(0, 3, 60)}))


@pytest.mark.parametrize("column", ["a_prob", "a_prob_bad"])
@pytest.mark.parametrize("spelling", ["GOOD", "good.", "ｇｏｏｄ"])
def test_another_spelling_beside_a_lone_score(column, spelling):
    table = predictions("binary", 200, "a").rename(columns={"a_prob": column})
    clean = table.assign(actual=np.where(table.actual, "bad", "good"))
    typed = clean.assign(actual=clean.actual.mask(clean.index == table.actual.idxmin(), spelling))
    assert values(reporter.compare(typed, positive="bad")) == close(values(reporter.compare(clean, positive="bad")))


def test_an_id_never_names_the_models():
    table = predictions("regression", 60).round({"actual": 0}).assign(Patient_ID=[f"p{n // 2}" for n in range(60)])
    long = table.melt(["Patient_ID", "actual"], var_name="Model_Type", value_name="pred")
    assert len(reporter.compare(long).comparison.models) == 2


def test_a_file_of_true_values_among_the_others_is_offered_first():
    table = predictions("binary", 200).assign(id=range(200), Gender=np.tile(["M", "F"], 100))
    for model in "ab":
        table[["id", "Gender"]].assign(Age=table.index % 50, Score_Yes=table[f"{model}_prob"]).to_csv(
            f"{model}.csv", index=False
        )
    table[["id"]].assign(Gone=np.where(table.actual, "Yes", "No")).to_csv("answers.csv", index=False)
    with pytest.raises(reporter.InputError) as error:
        reporter.compare(["a.csv", "b.csv", "answers.csv"])
    assert error.value.questions[0].choices[0] == "Gone"
    assert reporter.compare(["a.csv", "b.csv", "answers.csv"], actual="Gone").comparison.models == ["a", "b"]
