import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import reporter
from reporter.output.pdf import load_weasyprint
from tests.data import SAMPLES, predictions

FORMATS = ["html", "pdf", "json", "xlsx", "csv", "md"]


@pytest.fixture
def data(lacking):
    try:
        load_weasyprint()
    except reporter.InputError as error:
        lacking(str(error))
    predictions("binary", 200).assign(region=["東", "西"] * 100).to_csv("data.csv", index=False)
    return "data.csv"


def outputs(stem):
    return [part for suffix in FORMATS for part in ("-o", f"{stem}.{suffix}")]


def test_two_runs_and_a_render_give_the_same_bytes(data, tmp_path):
    def run(seed, *arguments):
        settings = {"SOURCE_DATE_EPOCH": "1700000000", "PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-m", "reporter", *arguments], env=os.environ | settings, check=True)

    run("1", "compare", data, "--segment", "region", *outputs("first"))
    run("2", "compare", str(tmp_path / data), "--segment", "region", *outputs("second"))
    run("3", "render", "first.json", *outputs("third"))
    for suffix in FORMATS:
        assert len({Path(f"{stem}.{suffix}").read_bytes() for stem in ("first", "second", "third")}) == 1, suffix
    assert "2023-11-14" in Path("first.html").read_text("utf-8")


@pytest.mark.parametrize("report", ["r.pdf", "r.html", "r.json"])
def test_verify_catches_a_changed_input(data, command, report):
    command("compare", data, "--champion", "b", "--threshold", "0.3", "-o", report)
    assert command("verify", report, data)[0] == 0
    Path(data).write_bytes(Path(data).read_bytes().replace(b"\n0,", b"\n1,", 1))
    status, printed, _ = command("verify", report, data)
    assert (status, "SHA-256 differs" in printed, "figure(s) differ" in printed) == (1, True, True)


def test_verify_catches_a_changed_figure(data, command):
    command("compare", data, "-o", "r.json", "-o", "r.html")
    saved = json.loads(Path("r.json").read_bytes())
    row = next(row for row in saved["metrics"] if row["metric"] == "auc")
    Path("r.html").write_bytes(Path("r.html").read_bytes().replace(f">{row['value']:.4f}<".encode(), b">0.9999<", 1))
    row["value"] += 0.001
    Path("r.json").write_text(json.dumps(saved))
    command("render", "r.json", "-o", "r.pdf")
    for report, words in [("r.json", "a auc value is"), ("r.pdf", "a auc value is"), ("r.html", "0.9999")]:
        status, printed, _ = command("verify", report, data)
        assert (status, words in printed) == (1, True)


def test_verify_catches_a_changed_account(data, command):
    command("compare", data, "-o", "r.json")
    saved = json.loads(Path("r.json").read_bytes())
    saved["inputs"][0]["rows_read"] += 1
    del saved["baseline"]["auc"]
    Path("r.json").write_text(json.dumps(saved))
    status, printed, _ = command("verify", "r.json", data)
    assert (status, "rows_read is" in printed, "baseline auc is None" in printed) == (1, True, True)


def test_verify_takes_the_files_in_any_order(command):
    shutil.copytree(SAMPLES / "jobs", "jobs")
    command(
        "compare", "A=jobs/forest.csv", "jobs/boosted.csv", "--truth", "jobs/truth.csv", "--lang", "ja", "-o", "r.html"
    )
    assert command("verify", "r.html", "jobs/boosted.csv", "jobs/truth.csv", "jobs/forest.csv")[0] == 0
