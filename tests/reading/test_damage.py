"""A damaged file ends in a report or an InputError, and no row is lost unannounced."""

import gzip
import io
import random
import re
from collections import Counter
from pathlib import Path

import pytest

import reporter
from tests.data import TASKS, predictions

ODD = [b'"', b",", b"\n", b"\r", b"\0", b"\xff", b"\x81", b";", b"\t", b" ", b"\x1a", b'""', b"\xef\xbb\xbf", b"e9"]


def damaged(content, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(content) + 1)
        inserted, removed = chance.choice(
            [(chance.choice(ODD), 0), (chance.choice(ODD), 1), (b"", 3), (b"", len(content))]
        )
        content = content[:at] + inserted + content[at + removed :]
    return content


def outcome(name):
    try:
        return reporter.compare(name).comparison
    except reporter.InputError:
        return None


@pytest.mark.parametrize("task", TASKS)
def test_text(task):
    table = predictions(task, 40, decimals=2).round(3)
    table.insert(0, "id", [f"row{n}x" for n in range(40)])
    content, chance, ends = table.to_csv(index=False).encode(), random.Random(task), Counter()
    for _ in range(300):
        Path("t.csv").write_bytes(bad := damaged(content, chance))
        result = outcome("t.csv")
        ends[result is None] += 1
        if result and result.rows < len(re.findall(rb"[\r\n]row\d+x", bad)):
            (account,) = result.inputs
            assert account.rows_used == result.rows and account.left_out and result.notices, bad
    assert min(ends[True], ends[False]) > 10


@pytest.mark.parametrize("suffix", ["parquet", "xlsx", "json", "csv.gz"])
def test_other_formats(suffix):
    table, whole, chance = predictions("binary", 40, decimals=2), io.BytesIO(), random.Random(suffix)
    {
        "parquet": table.to_parquet,
        "xlsx": table.to_excel,
        "json": lambda file: table.to_json(file, orient="records"),
        "csv.gz": lambda file: file.write(gzip.compress(table.to_csv().encode(), mtime=0)),
    }[suffix](whole)
    for _ in range(150):
        Path(f"t.{suffix}").write_bytes(damaged(whole.getvalue(), chance))
        if result := outcome(f"t.{suffix}"):
            assert result.rows == 40 or (result.inputs[0].left_out and result.notices)
