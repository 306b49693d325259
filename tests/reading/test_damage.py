"""A damaged file ends in a report or an InputError, and no row is lost unannounced."""

import gzip
import io
import random
import re
from collections import Counter
from pathlib import Path

import pytest

import reporter
from tests.data import TASKS, close, predictions, values

ODD = [b'"', b",", b"\n", b"\r", b"\0", b"\xff", b"\x81", b";", b"\t", b" ", b"\x1a", b'""', b"\xef\xbb\xbf", b"e9"]


def damaged(content, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(content) + 1)
        inserted, removed = chance.choice(
            [(chance.choice(ODD), 0), (chance.choice(ODD), 1), (b"", 3), (b"", len(content))]
        )
        content = content[:at] + inserted + content[at + removed :]
    return content


def check_whole(name, content, table):
    """Refusing every file would be no way to pass."""
    Path(name).write_bytes(content)
    result = reporter.compare(name)
    assert result.comparison.rows == len(table)
    assert values(result) == close(values(reporter.compare(table)))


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
    check_whole("t.csv", content, table)
    for _ in range(300):
        Path("t.csv").write_bytes(bad := damaged(content, chance))
        result = outcome("t.csv")
        ends[result is None] += 1
        if result and result.rows < len(re.findall(rb"[\r\n]row\d+x", bad)):
            (account,) = result.inputs
            assert account.rows_used == result.rows and account.left_out and result.notices, bad
    assert min(ends[True], ends[False]) > 10


# Only a few in a hundred of these damages are harmless, and gzip's checksum lets next to none through.
@pytest.mark.parametrize(("suffix", "fewest"), [("parquet", 3), ("xlsx", 3), ("json", 10), ("csv.gz", 0)])
def test_other_formats(suffix, fewest):
    table, whole, chance = predictions("binary", 40, decimals=2), io.BytesIO(), random.Random(suffix)
    {
        "parquet": table.to_parquet,
        "xlsx": table.to_excel,
        "json": lambda file: table.to_json(file, orient="records"),
        "csv.gz": lambda file: file.write(gzip.compress(table.to_csv().encode(), mtime=0)),
    }[suffix](whole)
    check_whole(f"t.{suffix}", whole.getvalue(), table)
    reports = 0
    for _ in range(300):
        Path(f"t.{suffix}").write_bytes(damaged(whole.getvalue(), chance))
        if result := outcome(f"t.{suffix}"):
            reports += 1
            assert result.rows == 40 or (result.inputs[0].left_out and result.notices)
    assert reports >= fewest
