"""Past a stated limit, input is refused before it costs much."""

import gzip
import json
import os
from pathlib import Path

import pandas as pd
import pytest

import reporter
from reporter import limits
from reporter.reading.formats.content import Content
from tests.data import predictions

CLASSES = [f"c{n}" for n in range(3000)]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ({"actual": CLASSES, "predicted": "c1"}, {}),
        ({"actual": [0, 1] * 300, "score": 0.5, "town": range(600)}, {"segment": "town"}),
        ({"actual": [0, 1]} | {f"m{n}_prob": [0.2, 0.7] for n in range(101)}, {}),
        ({"actual": [0, 1]} | dict.fromkeys(map(str, range(20_000)), 0.5), {}),
        ({"actual": [0, 1], "a_" * 10_000 + "prob": [0.2, 0.7]}, {}),
        ({"actual": CLASSES[:2000], "predicted": CLASSES[:2000], "town": [*range(500)] * 4}, {"segment": "town"}),
    ],
)
def test_tables(table, options):
    with pytest.raises(reporter.InputError, match="limit"):
        reporter.compare(pd.DataFrame(table), **options)


def test_a_packed_file_may_be_large_or_repetitive_but_not_both(monkeypatch):
    Path("same.csv.gz").write_bytes(gzip.compress(b"actual,pred\n" + b"0,0\n1,1\n" * 50_000))
    predictions("binary", 10_000).to_csv("real.csv.gz", index=False)
    pd.DataFrame({"actual": [0, 1], "pred": [0, 1]}).to_excel("t.xlsx")
    assert reporter.compare("same.csv.gz").comparison.rows == 100_000
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    assert reporter.compare("real.csv.gz").comparison.rows == 10_000
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 1)
    for name in ("same.csv.gz", "t.xlsx"):
        with pytest.raises(reporter.InputError, match="unpacks to more than"):
            reporter.compare(name)


def test_deep_json_is_refused_but_brackets_in_text_are_no_nesting():
    records = [{"actual": n % 2, "pred": 1, "note": '\\"' + "[" * 900 + "\\"} for n in range(4)]
    Path("t.json").write_text(json.dumps(records))
    assert reporter.compare("t.json").comparison.rows == 4
    Path("t.json").write_text('[{"actual": 1, "pred": 1, "note": ' + "[" * 900 + "]" * 900 + "}]")
    with pytest.raises(reporter.InputError, match="902 deep"):
        reporter.compare("t.json")


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("moment", ["read", "sha256"])
def test_a_file_that_is_replaced_while_it_is_read_is_refused(suffix, moment, monkeypatch):
    for name, seed in (("t", 0), ("newer", 1)):
        getattr(predictions("binary", seed=seed), f"to_{suffix}")(f"{name}.{suffix}")
    step = getattr(Content, moment)

    def after_replacing(*arguments):
        if os.path.exists(f"newer.{suffix}"):
            os.replace(f"newer.{suffix}", f"t.{suffix}")
        return step(*arguments)

    monkeypatch.setattr(Content, moment, after_replacing)
    with pytest.raises(reporter.InputError, match="changed while it was being read"):
        reporter.compare(f"t.{suffix}")
