"""From a file's bytes to the cells of its table."""

import io
import json
import pickle
import sqlite3
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars
import pytest
import sigilyx
import xlsxwriter

import reporter
from reporter import InputError, limits
from reporter.reading.formats.files import read_path
from reporter.reading.formats.grid import Hints
from reporter.reading.formats.objects import read_frame
from reporter.reading.table import cells
from tests.data import close, predictions, values


def opened(content, name="t.csv", **hints):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_path(Path(name), Hints(**hints))


def texts(table):
    return {name: cells.texts(column).to_pylist() for name, column in table.load(table.columns).items()}


def made_by(write):
    write(file := io.BytesIO())
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_zip_file_holds_one_table():
    beside = {"README.txt": "", "__MACOSX/._a.csv": "", "out/": ""}
    assert texts(opened(zipped(beside | {"out/a.csv": "actual,pred\n1,0\n"}))) == {"actual": ["1"], "pred": ["0"]}
    with pytest.raises(InputError, match=r'"a\.csv", "b\.csv"'):
        opened(zipped({"a.csv": "", "b.csv": ""}))


@pytest.mark.parametrize("kind", ["zip", "bz2", "xz"])
def test_a_packed_file_that_is_cut_short_or_too_large(kind, monkeypatch):
    predictions("binary").to_csv(name := f"t.csv.{kind}")
    whole = Path(name).read_bytes()
    with pytest.raises(InputError, match="cannot be read"):
        opened(whole[:-40], name)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 1)
    with pytest.raises(InputError, match="unpacks to more than"):
        opened(whole, name)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (pickle.dumps([1]), "pickle"),
        (made_by(lambda file: np.save(file, [1])), "NumPy"),
        (made_by(lambda file: np.savez(file, a=[1], b=[2])), "NumPy"),
        (tarfile.TarInfo("t.csv").tobuf(), "tar"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
        (b"X\n\0\0\0\3\0\4", "RDS"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\n<!DOCTYPE html>\n<table>", "HTML"),
        (b"% made by Weka\n\n@RELATION iris\n", "ARFF"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_another_format_is_refused_by_its_name(content, name):
    with pytest.raises(InputError, match=f"{name}.*does not read"):
        opened(content)


def test_a_database_is_refused_by_its_name():
    sqlite3.connect("t.db").execute("create table t (a)").connection.close()
    with pytest.raises(InputError, match="SQLite"):
        read_path(Path("t.db"), Hints())


@pytest.mark.parametrize("name", ["ORCID", "BZh", "X", "<DATE>", "PK", "Obj", "% right", "FEA1"])
def test_a_header_is_no_magic_number(name):
    assert opened(f"{name},pred\n1,0\n").columns == [name, "pred"]


@pytest.mark.parametrize(
    ("given", "written"), [("tab", "\t"), ("\\t", "\t"), ("::", "::"), ("¦", "¦"), ("space", "  ")]
)
def test_a_given_delimiter(given, written):
    table = predictions("regression", 30).assign(note="a,b,c,d,e")
    Path("t.csv").write_text(table.to_csv(index=False, sep="\t").replace("\t", written), "utf-8")
    assert values(reporter.compare("t.csv", delimiter=given)) == close(values(reporter.compare(table)))


@pytest.mark.parametrize("header", ["actual,pred,recipe", "a,b,c"])
def test_bars_inside_a_field(header):
    assert opened(f"{header}\n" + "1.5,2.5,d=3|r=1|t=2|l=2\n" * 40).columns == header.split(",")


@pytest.mark.parametrize("index", [True, False])
def test_printed_cells_may_hold_spaces(index):
    table = {
        "y": ["not spam", "spam"],
        "at": ["2024-01-01 10:00", "2024-01-02 11:00"],
        "my guess": ["spam", "not spam"],
    }
    found = texts(opened(pd.DataFrame(table).to_string(index=index)))
    assert found == ({"Unnamed: 0": ["0", "1"]} if index else {}) | table


@pytest.mark.parametrize("column", [["Class 1", "Class 2"], ["1 234", "12 500"], ["spam", "not spam"]])
def test_one_column_is_not_split_at_its_spaces(column):
    for rows in (column, column * 20):
        assert texts(opened("\n".join(["Predicted label", *rows]))) == {"Predicted label": rows}


@pytest.mark.parametrize("cell", ["x" * 200_000, "some, words\n" * 20_000], ids=["line", "lines"])
def test_a_long_first_cell(cell):
    table = {"text": [cell.strip(), *"abc"], "actual": [*"0101"], "pred": [*"0111"]}
    assert texts(opened(pd.DataFrame(table).to_csv(index=False))) == table


@pytest.mark.parametrize("cell", [json.dumps({"a": [1, 2, 3], "b": "x, y"}, indent=1), "Dear all,\nfine, thanks, bye"])
@pytest.mark.parametrize("place", [0, 1, 2])
def test_line_breaks_in_a_quoted_cell_but_no_stray_quote(cell, place):
    table = pd.DataFrame({"actual": [*"0101"], "pred": [*"0111"]})
    table.insert(place, "text", [cell, "b", cell, "d"])
    assert texts(opened(table.to_csv(index=False))) == table.to_dict("list")
    for stray in (["a", "<b", "c<", "d"], ["<a", "b", "c", "d<"]):
        with pytest.raises(InputError, match="not closed"):
            opened(table.assign(text=stray).to_csv(index=False).replace("<", '"'))


@pytest.mark.parametrize("kind", ["V_String", "String"])
def test_latin_1_in_an_alteryx_database(kind):
    frame = polars.DataFrame({"actual": ["fidQle", None], "wide": ["犬", "é"]})
    sigilyx.write_yxdb_with_overrides("t.yxdb", frame, {"actual": {"type": kind, "size": 20}})
    table = opened(Path("t.yxdb").read_bytes().replace(b"dQl", "dèl".encode("latin-1")), "t.yxdb")
    assert texts(table) == {"actual": ["fidèle", ""], "wide": ["犬", "é"]}


def with_formulas(writer, rows):
    if writer == "openpyxl":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save("t.xlsx")
    else:
        with xlsxwriter.Workbook("t.xlsx") as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return read_path(Path("t.xlsx"), Hints())


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_formulas_that_were_never_calculated(writer):
    rows = [[f"s{n}", n + 0.5, n * 2.5, f"=B{n + 2}*2"] for n in range(5)]
    table = with_formulas(writer, [["store", "actual", "a", "b"], *rows, ["Total", "=SUM(B2:B6)", "=SUM(C2:C6)"]])
    assert table.load(["actual", "a"])["a"].to_pylist() == [0, 2.5, 5, 7.5, 10]
    assert table._head()["b"].to_pylist() == [None] * 5
    with pytest.raises(InputError, match=r"cell D2.*never calculated"):
        table.load(["b"])
    with pytest.raises(InputError, match="never calculated"):
        with_formulas(writer, [["actual", "a"], ["=1+1", "=2+2"]])


def test_a_calculated_formula_may_be_zero():
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["actual", 0, 1])
        sheet.write(0, 1, "pred")
        for row in (1, 2):
            sheet.write_formula(row, 1, f"=A{row + 1}", None, row - 1)
    assert texts(read_path(Path("t.xlsx"), Hints()))["pred"] == ["0", "1"]


TABLE = {"actual": [n % 3 for n in range(12)], "pred": [n / 4 for n in range(12)]}
RECORDS = pd.DataFrame(TABLE).to_dict("records")
IDS = [f"r{n}" for n in range(12)]
KEYED = dict(zip(IDS, RECORDS, strict=True))
WIDE = {f"x{n}": [n + 0.5] * 12 for n in range(20)} | TABLE


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (KEYED, {"id": IDS} | TABLE),
        ({"model": "m", "meta": {"seed": 1}, "results": KEYED}, {"id": IDS} | TABLE),
        ({"meta": {"seed": 1}, "results": KEYED}, {"id": IDS} | TABLE),
        (
            {"a": {"id": 7, "y": "u", "p": 1}, "b": {"id": 8, "y": "v", "p": 2}},
            {"Unnamed: 0": ["a", "b"], "id": [7, 8], "y": ["u", "v"], "p": [1, 2]},
        ),
        (dict(zip(IDS, TABLE["pred"], strict=True)), {"id": IDS, "prediction": TABLE["pred"]}),
        ({key: [0.25, 0.75] for key in IDS}, {"id": IDS, "prediction": [[0.25, 0.75]] * 12}),
        (pd.DataFrame(WIDE).to_dict(), {"Unnamed: 0": [*map(str, range(12))]} | WIDE),
        (TABLE | {"model": "m", "classes": [0, 1, 2], "metrics": {"auc": 0.5}}, TABLE),
        (TABLE | {"loss": [0.5] * 50}, TABLE),
        ({"run": {"rows": RECORDS, "seed": 1}, "layers": [{"size": 3}], "tags": ["a"]}, TABLE),
        ({"a": TABLE, "b": TABLE}, {f"{m}.{name}": column for m in "ab" for name, column in TABLE.items()}),
        (
            [{"p": {"of": {"a": 1}}, "v": [1]}, {"p": {"of": {"b": 2}}}, {"p": None}],
            {"p.of.a": [1, None, None], "p.of.b": [None, 2, None], "v": [[1], None, None]},
        ),
    ],
)
def test_json_layouts(data, expected):
    table = opened(json.dumps(data), "t.json")
    assert {name: column.to_pylist() for name, column in table.load(table.columns).items()} == expected


@pytest.mark.parametrize(
    "data",
    [{"train": RECORDS, "test": RECORDS}, TABLE | {"b_pred": TABLE["pred"][1:]}, {"actual": [1, 2, 3], "pred": [1, 2]}],
)
def test_no_table_in_a_json_file_is_passed_over(data):
    with pytest.raises(InputError, match="not one table"):
        opened(json.dumps(data), "t.json")


@pytest.mark.parametrize("kind", ["parquet", "csv", "frame", "parquet parts", "json parts"])
def test_the_head_has_every_column_and_loads_none(kind):
    frame = pd.DataFrame({f"x{n}": np.arange(1000) + n for n in range(100)})
    if kind == "frame":
        table = read_frame(frame, "t", None)
    elif kind == "csv":
        table = opened("A title\n" + frame.to_csv(index=False).replace("\n", "\n\n", 3))
    elif kind == "parquet":
        table = opened(frame.to_parquet())
    else:
        Path("t/fold=a").mkdir(parents=True)
        getattr(frame, f"to_{kind.split()[0]}")(f"t/fold=a/part-0.{kind.split()[0]}")
        table = read_path(Path("t"), Hints())
    table.load(["x0"])
    head = table._head()
    assert set(head) == set(table.columns) and "x50" not in table._loaded
    (size,) = {len(column) for column in head.values()}
    assert 290 < size <= 300 and cells.texts(head["x50"]).to_pylist() == [str(50 + n) for n in range(size)]
