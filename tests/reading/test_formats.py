"""A table gives the same figures however it was saved."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import sigilyx

import reporter
from tests.data import TASKS, close, predictions, values


def text(table, name="t.csv", encoding="utf-8", edit=str, **how):
    Path(name).write_bytes(edit(table.to_csv(**{"index": False} | how)).encode(encoding))
    return name


def saved(method, name, **how):
    return lambda table: getattr(table, method)(name, **how) or name


def formatted(table, form):
    return table.map(lambda cell: form(cell) if isinstance(cell, float) else cell)


def workbook(table):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Scores")
    for row in [["Validation run"], [], list(table), *table.itertuples(index=False), [], ["Total", 1]]:
        sheet.append([None, *row])
    book.save("t.xlsx")
    return "t.xlsx"


def folder(table):
    Path("t").mkdir()
    Path("t/_SUCCESS").touch()
    for number, part in enumerate([table[:20], table[20:]]):
        part.to_parquet(f"t/part-0000{number}-3f9a.snappy.parquet", index=False)
    return "t"


def packed(table):
    Path("t.csv.gz").write_bytes(gzip.compress(table.to_csv(index=False).encode()))
    return "t.csv.gz"


def yxdb(table):
    sigilyx.write_yxdb("t.yxdb", polars.from_pandas(table))
    return "t.yxdb"


def statistical(kind, name):
    return lambda table: getattr(pyreadstat, f"write_{kind}")(table, name) or name


def written(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def arrow_stream(table):
    with pa.ipc.new_stream("t.arrow", pa.table(table).schema) as stream:
        stream.write(pa.table(table))
    return "t.arrow"


def orange(table, separator):
    header, _, rows = table.to_csv(index=False, sep=separator).partition("\n")
    types, roles = ["continuous"] * table.shape[1], ["meta", "class", *[""] * (table.shape[1] - 2)]
    return written("t.tab", "\n".join([header, separator.join(types), separator.join(roles), rows]))


WAYS = {
    "csv": text,
    "tsv": lambda t: text(t, "t.tsv", sep="\t"),
    "bars": lambda t: text(t, sep="|"),
    "semicolons and decimal commas": lambda t: text(t, sep=";", decimal=","),
    "quoted decimal commas": lambda t: text(t, decimal=","),
    "sep line": lambda t: text(t, sep=";", edit="sep=;\n".__add__),
    "percent signs": lambda t: text(formatted(t, "{:,.13%}".format)),
    "all quoted": lambda t: text(t, quoting=1),
    "bom": lambda t: text(t, encoding="utf-8-sig"),
    "utf-16": lambda t: text(t, encoding="utf-16", sep="\t"),
    "crlf": lambda t: text(t, lineterminator="\r\n"),
    "cr": lambda t: text(t, lineterminator="\r"),
    "title": lambda t: text(t, edit="Validation run, March\nExported by,analytics\n\n".__add__),
    "empty rows": lambda t: text(t, edit=lambda s: "\n" + s.replace("\n", "\n\n", 5) + " \n" + "," * (t.shape[1] - 1)),
    "empty columns": lambda t: text(t, edit=lambda s: s.replace("\n", ",,\n")),
    "index": lambda t: text(t, index=True),
    "index with no header cell": lambda t: text(t, index=True, index_label=False),
    "padding": lambda t: text(t, edit=lambda s: s.replace(",", " , ")),
    "header case": lambda t: text(t.rename(columns={"actual": "ACTUAL"})),
    "gzip": packed,
    **{kind: saved("to_csv", f"t.csv.{kind}", index=False) for kind in ("zip", "bz2", "xz")},
    "zstd": lambda t: written("t.csv.zst", pa.compress(t.to_csv(index=False).encode(), "zstd", asbytes=True)),
    "zipped json": saved("to_json", "t.json.zip", orient="records"),
    "spaces": lambda t: text(t, sep=" "),
    "spaces and quotes, as R writes": lambda t: text(t, sep=" ", quoting=2, index=True, index_label=False),
    "printed": lambda t: written("t.txt", t.to_string()),
    "printed without an index": lambda t: written("t.txt", t.to_string(index=False)),
    "uneven runs of spaces": lambda t: text(t, edit=lambda s: s.replace(",", "   ")),
    "long title": lambda t: text(t, edit=("word " * 40_000 + "\n").__add__),
    "orange": lambda t: orange(t, ","),
    "orange tab": lambda t: orange(t, "\t"),
    "orange names": lambda t: text(t.rename(columns={"id": "mS#id", "actual": "cD#actual"})),
    "feather": saved("to_feather", "t.feather"),
    "arrow stream": arrow_stream,
    "orc": saved("to_orc", "t.orc"),
    "sas transport": statistical("xport", "t.xpt"),
    "spss": statistical("sav", "t.sav"),
    "stata": statistical("dta", "t.dta"),
    "old stata": saved("to_stata", "t.dta", write_index=False),
    "workbook": workbook,
    "workbook with decimal commas typed among numbers": lambda t: workbook(
        formatted(t, lambda cell: cell if round(cell, 3) == cell else str(cell).replace(".", ","))
    ),
    "parquet": saved("to_parquet", "t.parquet"),
    "json lines": saved("to_json", "t.jsonl", orient="records", lines=True, double_precision=15),
    **{
        f"json {o}": saved("to_json", "t.json", orient=o, double_precision=15)
        for o in ("records", "columns", "index", "split", "table")
    },
    "folder": folder,
    "yxdb": yxdb,
    "polars": polars.from_pandas,
    "arrow": pa.table,
    "categories and nullable types": lambda t: t.convert_dtypes().astype({"actual": "category"}),
}


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("way", WAYS)
def test_the_clean_tables_result(task, way):
    table = predictions(task, 60).round(4).reset_index(names="id")
    result = reporter.compare(WAYS[way](table))
    assert values(result) == close(values(reporter.compare(table)))


@pytest.mark.parametrize(
    ("encoding", "classes"),
    [
        ("cp932", ["継続する", "解約した"]),
        ("cp1252", ["fidèle", "résilié"]),
        ("cp949", ["긍정", "부정", "중립"]),
        ("gbk", ["正面", "负面", "中性"]),
        ("cp1251", ["плохо", "средне", "хорошо"]),
        ("utf-8", ["да", "нет"]),
    ],
)
@pytest.mark.parametrize("plain_rows", [0, 20_000])
def test_encodings_are_detected_however_late_they_show(encoding, classes, plain_rows):
    labels = ["other"] * plain_rows + classes * 20
    result = reporter.compare(text(pd.DataFrame({"actual": labels, "predicted": labels}), encoding=encoding))
    assert set(result.comparison.classes) - {"other"} == set(classes)
    remarks = [notice.text for notice in result.notices if "--encoding" in notice.text]
    assert [classes[0] in remark for remark in remarks] == [True] * (encoding != "utf-8")


@pytest.mark.parametrize("name", ["é", "sí", "€", "élevé", "£", "犬"])
def test_utf_8_is_never_taken_for_another_encoding(name):
    table = predictions("binary", 500, "a").assign(actual=lambda t: t.actual.map({0: "x", 1: name}))
    assert reporter.compare(text(table), positive=name).comparison.positive == name


@pytest.mark.parametrize("form", ["{:,.2f}", "${:,.2f}", "{:_.2f}"])
def test_thousands_separators(form):
    table = (predictions("regression") * 1e5).round(2)
    written = formatted(table, lambda cell: form.format(cell).replace("_", " "))
    assert values(reporter.compare(text(written))) == close(values(reporter.compare(table)))


def test_a_number_that_reads_two_ways_is_asked_about():
    Path("t.csv").write_text("actual;pred\n" + "1.234;1.300\n2.500;2.450\n3.100;3.333\n" * 5)
    with pytest.raises(reporter.InputError, match="--decimal"):
        reporter.compare("t.csv")
    as_point, as_comma = (
        values(reporter.compare("t.csv", decimal=mark, task="regression")) for mark in ("point", "comma")
    )
    assert as_comma["pred", "mae", None, None] == close(1000 * as_point["pred", "mae", None, None])


def test_a_pipe():
    table = predictions("binary", 50)
    arguments = [sys.executable, "-m", "reporter", "compare", "-", "-o", "r.json"]
    subprocess.run(arguments, input=table.to_csv(index=False).encode(), check=True)
    assert values(reporter.load("r.json")) == close(values(reporter.compare(table)))


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%d-%b-%y", "%Y年%m月%d日"])
def test_date_spellings(form):
    table = predictions("regression", 120).assign(day=pd.date_range("2024-01-01", periods=120))
    result = reporter.compare(text(table.assign(day=table.day.dt.strftime(form))), time="day")
    expected = reporter.compare(table, time="day").differences.p_value.dropna()
    assert result.differences.p_value.dropna().tolist() == close(expected.tolist())


@pytest.mark.parametrize("kind", [kind for kind in ("decimal32", "decimal64", "decimal128") if hasattr(pa, kind)])
def test_decimal_columns(kind):
    table = predictions("regression", 60).round(3)
    decimals = {name: pa.array(table[name].astype(str)).cast(getattr(pa, kind)(8, 3)) for name in table}
    pyarrow.parquet.write_table(pa.table(decimals), "t.parquet")
    assert values(reporter.compare("t.parquet")) == close(values(reporter.compare(table)))


def test_windows_japanese_keeps_its_own_letters():
    table = predictions("regression", 90).assign(地域=np.tile(["髙知", "東京都", "北海道"], 30), 備考="解約の予測です")
    table.to_csv("t.csv", index=False, encoding="cp932")
    assert set(reporter.compare("t.csv", segment="地域", where="地域<>東京都").segments.level) == {"髙知", "北海道"}


@pytest.mark.parametrize(
    "last", [{}, {"id": 2**70}, {"id": "x7"}, {"a_pred": "1.5"}, {"a_pred": None}, {"note": {"deep": [1]}}]
)
def test_long_json_lines_read_as_a_list_of_records_does(last):
    records = predictions("regression", 3000).assign(id=range(3000), day="2024-01-31").to_dict("records")
    records[-1] |= last
    Path("lines.jsonl").write_text("\n".join(map(json.dumps, records)))
    Path("list.json").write_text(json.dumps(records))
    lines, listed = (reporter.compare(name, segment="day").metrics for name in ("lines.jsonl", "list.json"))
    assert lines.equals(listed)
