"""A row that sums up the others is left out wherever it stands, and a record never is."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reporter.reading.formats import summary_rows
from reporter.reading.formats.files import read_path
from reporter.reading.formats.grid import Hints
from reporter.reading.table import cells
from reporter.wording import Language
from tests.data import predictions

TABLE = predictions("regression", 60).round(1)
TABLE.insert(0, "store", [f"S{n}" for n in range(60)])
GROUPS = [TABLE[:20], TABLE[20:21], TABLE[21:45], TABLE[45:]]


def row(label, statistic="sum", of=TABLE):
    return of.drop(columns="store").agg([statistic]).round(2).assign(store=label)[list(of)]


def subtotalled(label, statistic="sum", step=1):
    return [part for n, each in enumerate(GROUPS) for part in [each, row(label(n), statistic, each)][::step]]


def read(parts, suffix="csv", ending=""):
    frame, path = pd.concat(parts), Path(f"t.{suffix}")
    frame.to_excel(path, index=False) if suffix == "xlsx" else path.write_text(
        frame.to_csv(index=False) + ending, "utf-8"
    )
    return read_path(path, Hints())


def said(phrases):
    return [Language("en").tell(each) for each in phrases]


def stores(table):
    return cells.texts(table.load(["store"])["store"]).to_pylist()


LAYOUTS = {
    "first": [row("Total"), TABLE],
    "last": [TABLE, row("合計")],
    "sorted among the stores": [TABLE[:30], row("Total"), TABLE[30:]],
    "mean": [TABLE, row("Mittelwert", "mean")],
    "several": [TABLE, *(row(name, name) for name in ("sum", "mean", "min", "max", "count", "std"))],
    "several first": [row("Average", "mean"), row("Total"), TABLE],
    "least and greatest": [TABLE, row("Min", "min"), row("Max", "max")],
    "describe": [TABLE, TABLE.describe().reset_index(names="store")],
    "unlabelled first": [row(None), TABLE],
    "unlabelled sum and mean": [TABLE, row(None), row(None, "mean")],
    "an unknown word": [TABLE, row("Yhteensä"), row("Keskiarvo", "mean")],
    "subtotals": [*subtotalled("Region {} Total".format), row("Grand Total")],
    "subtotals alone": subtotalled(lambda _: "Subtotal"),
    "subtotals and total alike": [*subtotalled(lambda _: "Total"), row("Total")],
    "subtotals above": [row("Total"), *subtotalled("Total {}".format, step=-1)],
    "means of groups": subtotalled(lambda _: "Average", "mean"),
    "unlabelled subtotals": [*subtotalled(lambda _: None), row(None)],
    "out of date": [TABLE, row("Total", of=TABLE[:50])],
}


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_summaries_are_left_out_and_counted(layout, suffix):
    table = read(LAYOUTS[layout], suffix)
    assert stores(table) == list(TABLE.store)
    (reason,) = said(table.origin.skipped)
    assert reason.startswith(f"{sum(map(len, LAYOUTS[layout])) - 60} row") and "totals" in reason


@pytest.mark.parametrize("name", ["Total", "Total Wine", "Average", "Max"])
@pytest.mark.parametrize("place", [0, 30, 59])
@pytest.mark.parametrize("total", [[], [row("Total")]])
def test_a_store_may_be_called_total(name, place, total):
    records = TABLE.replace({f"S{place}": name})
    assert stores(read([records, *total])) == list(records.store)


@pytest.mark.parametrize("seed", range(20))
def test_a_class_may_be_called_average(seed):
    random, size = np.random.default_rng(seed), [6, 15, 40, 400][seed % 4]
    codes = random.integers(0, 3, (2, size))
    actual, pred = np.array(["mean", "average", "good"])[np.sort(codes) if seed % 5 == 0 else codes]
    table = pd.DataFrame({"actual": actual, "pred": pred, "code": codes[0], "p": random.random(size).round(2)})
    for columns in (["actual", "pred"], ["actual", "pred", "p"], list(table)):
        assert read([table[columns]]).rows == size


@pytest.mark.parametrize("has_total", [False, True])
def test_a_segment_may_be_called_average(has_total):
    random = np.random.default_rng(0)
    for _ in range(40):
        table = pd.DataFrame(random.integers(0, 2, (30, 3)), columns=["actual", "a", "b"])
        table.insert(0, "store", random.choice(["poor", "average", "good"], 30))
        assert read([table, *[row("Total", of=table)][:has_total]]).rows == 30


@pytest.mark.parametrize("name", ["Max", "Min", "Total", None])
def test_zeros_and_ones_are_no_statistics(name):
    for place in (0, 1, 20, 39):
        for value in (0, 1):
            table = pd.DataFrame(
                {"who": [f"p{n}" for n in range(40)], "actual": [0, 1] * 20, "pred": [0, 1, 1, 1] * 10}
            )
            table.loc[place] = [name, value, value]
            assert read([table]).rows == 40


@pytest.mark.parametrize(
    "note", ["Source: model team,,,", "Source: team, 2024", '"* rounded, all"', "\nConfidential,,,"]
)
def test_a_note_under_the_table(note):
    table = read([TABLE, row("Total")], ending=f"{note}\n")
    assert stores(table) == list(TABLE.store)
    assert said(table.origin.skipped)[-2:] == ["1 row of totals or other statistics", "1 row of notes under the table"]


def test_a_last_record_with_only_its_text_is_no_note():
    assert read([pd.DataFrame({"text": [f"it is item {n}" for n in range(9)], "actual": [*"ab" * 4, None]})]).rows == 9


def test_a_long_table_is_searched_at_its_ends(monkeypatch):
    monkeypatch.setattr(summary_rows, "SHEET_ROWS", 2000)
    long = pd.concat([TABLE] * 50)
    assert read([row("Total", of=long), long, row("Average", "mean", long)]).rows == 3000
