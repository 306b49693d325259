import json
from pathlib import Path

import matplotlib
import numpy as np
import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import reporter
from reporter import formatting
from tests.data import TASKS, close, predictions
from tests.output.shapes import HOSTILE, named, shape

# Alteryx's published credit example: the rows of each class that a model gets right, then Accuracy, each class's, F1.
CREDIT = {
    "Forest": ((102, 18), [0.8000, 0.9714, 0.4000, 0.8718]),
    "Logistic": ((92, 22), [0.7600, 0.8762, 0.4889, 0.8364]),
    "Boosted": ((101, 17), [0.7867, 0.9619, 0.3778, 0.8632]),
    "Tree": ((83, 17), [0.6667, 0.7905, 0.3778, 0.7685]),
}


def alteryx_tables(data, **options):
    reporter.compare(data, errors_out="e.csv", predictions_out="p.csv", **options)
    return pd.read_csv("e.csv", index_col="Model"), pd.read_csv("p.csv")


def test_the_credit_example():
    good, bad = "Creditworthy", "Non-Creditworthy"
    table = pd.DataFrame({"Actual": [good] * 105 + [bad] * 45})
    for model, ((goods, bads), _) in CREDIT.items():
        table[model] = [good] * goods + [bad] * (105 - goods + bads) + [good] * (45 - bads)
    errors, rows = alteryx_tables(table, positive=good)
    assert list(errors) == ["Accuracy", f"Accuracy_{good}", f"Accuracy_{bad}", "F1", "AUC"]
    assert errors.iloc[:, :4].round(4).T.to_dict("list") == {model: printed for model, (_, printed) in CREDIT.items()}
    assert rows.equals(table)


def test_multiclass_f1_is_the_documented_one():
    predicted, actual = np.divmod(np.repeat(np.arange(9), [4, 0, 0, 2, 5, 0, 2, 0, 4]), 3)
    errors, _ = alteryx_tables({"m": predicted}, actual=actual)
    assert list(errors) == ["Accuracy", "Accuracy_0", "Accuracy_1", "Accuracy_2", "F1"]
    assert round(errors.F1["m"], 4) == 0.8130


@pytest.mark.parametrize(("first", "mpe", "mape"), [(1, -50 / 3, 100 / 3), (0.0005, -99.95 / 6.0005, 299.95 / 6.0005)])
def test_regression_switches_to_weighted_percentages_near_zero(first, mpe, mape):
    errors, rows = alteryx_tables({"m": [1.5, 2.5, 3.0]}, actual=[first, 2, 4], task="regression")
    assert list(errors) == ["Correlation", "RMSE", "MAE", "MPE", "MAPE"]
    assert [errors.MPE["m"], errors.MAPE["m"]] == close([mpe, mape])
    assert list(rows) == ["Actual", "m"]


def test_names_stay_text_in_spreadsheets_and_markdown():
    shape("hostile").save("r.xlsx", "r.csv", "r.md")
    book = openpyxl.load_workbook("r.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n", "b"}
    assert [cell.value for cell in book["Headline metrics"]["A"][1:6]] == HOSTILE
    assert pd.read_csv("r.csv").model.unique().tolist() == [HOSTILE[0], "'=1+1", *HOSTILE[2:]]
    html = MarkdownIt().enable("table").render(Path("r.md").read_text("utf-8"))
    for name in ["&lt;script&gt;alert(1)&lt;/script&gt;", *HOSTILE[1:]]:
        assert f'<td style="text-align:left">{name}</td>' in html


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in repr(named("binary", ["a\x1b[2J", "b"]))


def test_the_workbook_and_the_csv_hold_the_results_figures():
    result = shape("churn")
    result.save("r.xlsx", "r.csv")
    for table in (pd.read_excel("r.xlsx", "Metrics", engine="openpyxl"), pd.read_csv("r.csv")):
        assert table.value.tolist() == pytest.approx(result.metrics.value.tolist(), nan_ok=True)


def test_markdown_fits_a_pull_request_comment():
    named("regression", [f"{'x' * 57}{n}" for n in range(100)], 60).save("r.md")
    assert len(Path("r.md").read_text("utf-8")) < 65_536


@pytest.mark.parametrize(("task", "rows"), [*((task, 50_000) for task in TASKS), ("regression", 1000)])
def test_html_for_five_models_is_under_600_kb(task, rows):
    reporter.compare(predictions(task, rows, "abcde")).save("r.html")
    assert Path("r.html").stat().st_size < 600_000


@pytest.mark.parametrize("task", TASKS)
def test_the_json_is_strict_and_holds_no_id(task):
    reporter.compare(predictions(task).assign(id=lambda t: "secret" + t.index.astype(str))).save("r.json")
    text = Path("r.json").read_text()
    assert json.loads(text, parse_constant=pytest.fail)["format"] == 1
    assert "secret" not in text


@pytest.mark.parametrize(("kind", "start"), [("svg", b"<?xml"), ("png", b"\x89PNG")])
def test_charts_as_files(kind, start):
    result = reporter.compare(predictions("binary"), charts="charts", chart_format=kind)
    assert {"roc", "precision-recall", "gain", "lift", "forest"} <= set(result.charts)
    assert all(Path(f"charts/{name}.{kind}").read_bytes().startswith(start) for name in result.charts)


def test_a_chart_as_a_figure_and_as_data_leaves_the_hosts_settings():
    result, before = shape("hostile"), dict(matplotlib.rcParams)
    figure, data = result.figure("roc"), result.chart_data("roc")
    assert [text.get_text() for text in figure.legends[0].texts][:5] == HOSTILE
    assert data.query("series == '_a'").y.tolist() == result.comparison.curves[3].recall
    assert dict(matplotlib.rcParams) == before


@pytest.mark.parametrize(
    ("value", "text"), [(0.0, "0.0000"), (2e-7, "2.0e−7"), (-3e-5, "−3.0e−5"), (0.5, "0.5000"), (None, "–")]
)
def test_only_zero_shows_as_zero(value, text):
    assert formatting.number(value, 4) == text


def test_a_theme_changes_only_what_it_names():
    shape("themed").save("r.html")
    page = Path("r.html").read_text("utf-8")
    assert [
        words for words in ("For internal use", 'class="logo"', 'stroke="#e08214"', "Sign-off") if words not in page
    ] == []
