"""When to guess and when to ask."""

import hashlib
from pathlib import Path

import numpy as np
import pytest

import reporter
from tests.data import close, codes, estimate, predictions, values


def files(**contents):
    for name, content in contents.items():
        Path(f"{name}.csv").write_text(content.replace(" / ", "\n") + "\n")
    return [f"{name}.csv" for name in contents]


GOOD = "id,actual,score / 1,0,0.2 / 2,1,0.7 / 3,1,0.4"


@pytest.mark.parametrize(
    ("contents", "options", "words"),
    [
        ([GOOD], {"actual": "churn"}, ["a.csv", '"churn"', '"score"']),
        ([GOOD + " / 4,0,high"], {}, ["a.csv, line 5", '"score"', '"high" is not a number']),
        ([GOOD + " / 4,0,inf"], {}, ["line 5", "infinite"]),
        ([GOOD + " / 4,0,0.1,9 / 5,1,0.3"], {}, ["line 5", "4 field(s)"]),
        ([GOOD, GOOD + " / 2,1,0.1"], {}, ["b.csv has 2 rows", "lines 3, 5", "--id"]),
        ([GOOD, GOOD.replace("3,1", "3,0")], {}, ["disagree", "a.csv, line 4", "b.csv, line 4"]),
        ([GOOD, "id,score / 1,0.3 / 2,0.6"], {}, ["1 of 3 rows", "--common-rows"]),
        ([GOOD, "score / 0.3 / 0.6"], {}, ["has 3 rows", "has 2", "--id"]),
        (
            ["actual,town,score / 0,x,0.2 / 1,y,0.7 / 1,y,0.6", "town,score / y,0.7 / x,0.2 / y,0.6"],
            {},
            ["different orders", '"town"'],
        ),
        (["actual,predicted / cat,0 / dog,1"], {}, ['--map-class "0=cat" --map-class "1=dog"']),
        (["actual,score / churn,0.2 / stay,0.7"], {}, ["--positive"]),
        (["actual,tree,age / 0,0.2,31 / 1,0.7,45"], {}, ['"age"', "--predicted"]),
        (["actual,target,score / 0,1,0.2 / 1,0,0.7"], {}, ["several columns", "--actual"]),
        (["actual,score,score / 0,0.1,0.2 / 1,0.9,0.7"], {}, ['two columns called "score"']),
        (["actual,score,w / 0,0.2,1 / 1,0.7,-1"], {"weight": "w"}, ["line 3", "no weight"]),
        (["actual,pred,day / 1.5,2,01/02/2024 / 2.5,2,02/01/2024"], {"time": "day"}, ["day first", "--time-format"]),
        (["actual,a_prob,b_no,b_yes / no,0.2,0.9,0.1 pp / yes,0.7,0.4,0.6 pp"], {}, ['"b_yes"', "not a number"]),
        (["actual,p_a,p_b,p_see / a,0.5,0.3,0.2 / b,0.1,0.8,0.1 / c,0.1,0.2,0.7"], {}, ['"see"', '"c"', "--map-class"]),
        (["actual,score"], {}, ["no rows"]),
        ([""], {}, ["empty"]),
        ([GOOD], {"champion": "x"}, ['"x"', "not a model"]),
        ([GOOD], {"metric": "rmse"}, ["needs a regression"]),
        ([GOOD], {"colour": "red"}, ['no option "colour"']),
    ],
)
def test_a_refusal_names_the_place_the_cause_and_the_way_out(contents, options, words):
    with pytest.raises(reporter.InputError) as refusal:
        reporter.compare(files(**dict(zip("ab", contents, strict=False))), **options)
    assert [each for each in words if each not in str(refusal.value)] == []


@pytest.mark.parametrize("ids", [("007", "7"), (2**53, 2**53 + 1), (10**30, 10**30 + 1), ("a", "A")])
def test_ids_are_text(ids):
    first, second = ids
    names = files(a=f"id,actual,pred / {first},1.5,1.5 / {second},9.5,9.5", b=f"id,pred / {second},9.5 / {first},1.5")
    assert estimate(reporter.compare(names), "b", "mae").value == 0


def test_a_key_of_two_columns():
    table = predictions("regression", 40).assign(shop=np.arange(40) // 4, week=np.arange(40) % 4)
    parts = {"a": table.drop(columns="b_pred"), "b": table.drop(columns="a_pred")[::-1]}
    assert values(reporter.compare(parts, id=["shop", "week"])) == close(values(reporter.compare(table.iloc[:, :3])))


@pytest.mark.parametrize(
    ("content", "classes", "rows", "accuracy"),
    [
        ("actual,predicted / NA,NA / EU,NA / AS,AS / EU,EU", ["AS", "EU", "NA"], 4, 0.75),
        ("actual,predicted / NA,EU / EU,AS / AS,AS / EU,EU", ["AS", "EU"], 3, 2 / 3),
        ("actual,predicted / 1,True / 0,0.0 / 1.0,FALSE", ["0", "1"], 3, 2 / 3),
        ("actual,predicted / Yes,YES / No,no / Yes,yes", ["No", "Yes"], 3, 1),
        ("actual,predicted / a,a / A,a / A,A / b,b", ["A", "a", "b"], 4, 0.75),
        ("actual,predicted / 2,2 / 10,10 / 1,2 / 2,2", ["1", "2", "10"], 4, 0.75),
    ],
)
def test_classes(content, classes, rows, accuracy):
    result = reporter.compare(files(a=content))
    assert (result.comparison.classes, result.comparison.rows) == (classes, rows)
    assert estimate(result, "predicted", "accuracy").value == close(accuracy)


def test_mapped_classes_and_a_file_with_no_header():
    names = files(a="1 / 0 / 1", truth="actual / Yes / No / No")
    result = reporter.compare(names[0], truth=names[1], map_class={1: "Yes", 0: "No"}, no_header=True)
    assert estimate(result, "a", "accuracy").value == close(2 / 3)
    assert "row_order" in codes(result.notices)


def test_whole_numbers_with_fractional_predictions_are_a_regression():
    assert reporter.compare({"m": [1.2, 2.1, 2.6] * 9}, actual=[1, 2, 3] * 9).comparison.task == "regression"
    assert reporter.compare({"m": [1, 2, 2] * 9}, actual=[1, 2, 3] * 9).comparison.task == "multiclass"


def test_scores_outside_0_to_1_only_rank():
    data = {"m": [350, 720, 510, 640]}
    assert set(reporter.compare(data, actual=[0, 1, 1, 0]).metrics.metric) == {"auc", "gini", "ks", "average_precision"}
    assert estimate(reporter.compare(data, actual=[0, 1, 1, 0], threshold=510), "m", "recall").value == 1


def test_a_column_named_like_a_prediction_is_not_dropped_in_silence():
    result = reporter.compare(predictions("binary").assign(c_prob=None))
    assert (result.comparison.models, codes(result.notices)) == (["a", "b"], ["unfit_columns"])


def test_the_account_adds_up(command):
    table = predictions("binary", 100).reset_index(names="id").assign(note="x")
    table.assign(actual=table.actual.mask(table.id < 2)).drop(columns="b_prob").to_csv("a.csv", index=False)
    table[["id", "b_prob"]][:97].to_csv("b.csv", index=False)
    result = reporter.compare(["a.csv", "b.csv"]).comparison
    assert result.rows == 95
    assert [(each.rows_read, each.rows_used, each.ignored) for each in result.inputs] == [
        (100, 95, ["note"]),
        (97, 95, []),
    ]
    status, printed, _ = command("inspect", "a.csv", "b.csv")
    digest = hashlib.sha256(Path("a.csv").read_bytes()).hexdigest()
    for words in [
        digest,
        "2 rows with no true value",
        "3 rows that some model lacks",
        "b_prob  score of b for 1  its name says that it predicts",
    ]:
        assert words in printed
    assert (status, Path("report.html").exists()) == (0, False)


def test_a_delta_table_is_not_read_as_its_files():
    Path("t/_delta_log").mkdir(parents=True)
    predictions("binary").to_parquet("t/part-0.parquet")
    with pytest.raises(reporter.InputError, match="Delta"):
        reporter.compare("t")
