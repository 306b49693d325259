import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace
from pypdf import PdfWriter
from pypdf.annotations import FreeText

import reporter
from reporter.metrics import METRICS
from tests.data import SAMPLES, estimate, predictions

FORMATS = ["html", "pdf", "json", "xlsx", "csv", "md"]


@pytest.fixture
def data(pango):
    predictions("binary", 200).assign(region=["東", "西"] * 100).to_csv("data.csv", index=False)
    return "data.csv"


def outputs(stem):
    return [part for suffix in FORMATS for part in ("-o", f"{stem}.{suffix}")]


def test_two_runs_and_a_render_give_the_same_bytes(data, tmp_path):
    def run(seed, *arguments):
        settings = {"PYTHONHASHSEED": seed} | ({"SOURCE_DATE_EPOCH": "1700000000"} if "compare" in arguments else {})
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


def edit(path, change):
    Path(path).write_text(change(Path(path).read_text("utf-8")), "utf-8")


def edit_result(change):
    saved = json.loads(Path("r.json").read_bytes())
    change(saved)
    Path("r.json").write_text(json.dumps(saved))


def test_verify_writes_nothing_whatever_the_report_says(data, command):
    command("compare", data, "-o", "r.json")
    Path("mine.csv").write_text("mine")
    Path("c.toml").write_text("out = 'from_config.json'")
    places = {"errors_out": "mine.csv", "predictions_out": "rows.csv", "charts": "charts", "config": "c.toml"}
    edit_result(lambda saved: saved["options"].update(places, spark="local[1]", notes="absent.md", theme="absent"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "All figures are reproduced" in command("verify", "r.json", data)[1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    "change",
    [
        lambda page: re.sub(r' d="[^"]*"', ' d="M0 0H99"', page),
        lambda page: page.replace("</head>", '<style>.best::after { content: "0.99" }</style></head>'),
        lambda page: page.replace(
            "</body>", "<script>document.querySelector('.best').innerText = 0.99</script></body>"
        ),
    ],
)
def test_verify_catches_a_page_whose_text_is_untouched(data, command, change):
    command("compare", data, "-o", "r.html")
    edit("r.html", change)
    status, printed, _ = command("verify", "r.html", data)
    assert (status, "something else was changed" in printed) == (1, True)


def test_verify_catches_an_annotation(data, command):
    command("compare", data, "-o", "r.pdf")
    pdf = PdfWriter(clone_from="r.pdf")
    pdf.add_annotation(0, FreeText(text="AUC 0.99", rect=(0, 400, 600, 800)))
    pdf.write("r.pdf")
    status, printed, _ = command("verify", "r.pdf", data)
    assert (status, "something else was changed" in printed) == (1, True)


def test_verify_catches_an_added_field(data, command):
    command("compare", data, "-o", "r.json")
    edit_result(lambda saved: saved.update(auc=0.99))
    assert command("verify", "r.json", data)[0] == 1


def test_with_other_libraries_verify_says_what_it_left_out(data, command):
    command("compare", data, "-o", "r.html")
    edit("r.html", lambda page: re.sub("matplotlib [^;]*", "matplotlib 3.0", page, count=1))
    status, printed, _ = command("verify", "r.html", data)
    assert (status, "matches" in printed) == (0, False)
    assert re.search("text is what.*\nskipped Not checked: the charts, .* drawn with matplotlib 3.0;", printed)
    edit("r.html", lambda page: page.replace("Verdict", "Approved"))
    assert command("verify", "r.html", data)[0] == 1


@pytest.mark.parametrize("report", ["r.json", "r.html"])
def test_a_new_metric_does_not_fail_an_older_report(data, command, monkeypatch, report):
    command("compare", data, "-o", report)
    monkeypatch.setitem(METRICS, "newer", replace(METRICS["brier"], key="newer", tested_as=None, row_loss=None))
    assert "newer" in set(reporter.compare(data).metrics.metric)
    assert command("verify", report, data)[0] == 0


def test_a_report_of_an_earlier_release_passes_on_its_point_values(data, command):
    command("compare", data, "-o", "r.json")
    edit_result(lambda saved: saved.update(version="0.1.0") or saved["differences"][0].update(p_value=0.5))
    command("render", "r.json", "-o", "r.html")
    edit("r.html", lambda page: re.sub('"reporter [^"]*"', '"reporter 0.1.0"', page).replace("Verdict", "Answer"))
    status, printed, _ = command("verify", "r.html", data)
    assert (status, "matches" in printed) == (0, False)
    assert "Not confirmed: the rest of differences. The report is from reporter 0.1.0" in printed
    assert "Not checked: the rest of the text" in printed

    auc = estimate(reporter.load("r.json"), "b", "auc").value
    edit("r.html", lambda page: page.replace(f">{auc:.3f}<", ">0.999<", 1))
    edit_result(lambda saved: saved["metrics"][0].update(value=0.99))
    for report, words in [("r.html", "headline values of b"), ("r.json", "a accuracy is 0.99")]:
        status, printed, _ = command("verify", report, data)
        assert (status, words in printed) == (1, True)
