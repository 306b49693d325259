import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import reporter
from tests.data import SAMPLES, predictions, values

REPORTER = [sys.executable, "-m", "reporter"]


@pytest.fixture
def data():
    predictions("binary", 1000).to_csv("data.csv", index=False)
    return "data.csv"


def test_by_default_it_prints_the_table_and_writes_report_html(command, data):
    status, printed, said = command("compare", data)
    result = reporter.compare(data)
    assert (status, said, sorted(os.listdir())) == (0, "", ["data.csv", "report.html"])
    assert result.verdict.text in printed
    assert f"{values(result)['a', 'auc', None, None]:.3f}*" in printed


@pytest.mark.parametrize(("rule", "status"), [("a:auc>=0.7", 0), ("a:auc>=0.99", 3), ("b:brier.high<0.01", 3)])
def test_a_requirement_sets_the_status_and_the_report_is_still_written(command, data, rule, status):
    assert command("compare", data, "--require", rule, "-o", "r.json")[0] == status
    assert reporter.load("r.json").passed == (status == 0)


@pytest.mark.parametrize(
    "arguments",
    [
        ["absent.csv"],
        ["-o", "data.csv"],
        ["-o", "link.csv"],
        ["-o", "r.pptx"],
        ["-o", "data.csv/r.md"],
        ["--margin", "x"],
        ["--nope"],
    ],
)
def test_bad_input_exits_2_with_one_message_and_touches_nothing(command, data, arguments):
    os.link(data, "link.csv")
    Path("r.json").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, printed, said = command("compare", data, "-o", "r.json", *arguments)
    assert (status, printed, said.count("\n")) == (2, "", 1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_outputs_are_written_all_or_none(data):
    Path("blocked").touch()
    with pytest.raises(reporter.InputError, match="cannot be written"):
        reporter.compare(data).save("r.json", "blocked/r.md")
    assert sorted(os.listdir()) == ["blocked", "data.csv"]


def test_a_locked_output_leaves_the_others_as_they_were(command, data, monkeypatch):
    def replace_unless_locked(draft, target):
        if target.name == "open.xlsx":
            raise PermissionError(13, "Permission denied")
        os.replace(draft, target)

    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    for name in ("old.json", "open.xlsx"):
        Path(name).write_text("old")
    status, _, said = command("compare", data, "-o", "old.json", "-o", "new/r.md", "-o", "open.xlsx")
    assert (status, "open.xlsx cannot be written" in said) == (2, True)
    assert (sorted(os.listdir()), Path("old.json").read_text()) == (["data.csv", "old.json", "open.xlsx"], "old")


@pytest.mark.parametrize("is_redirected", [True, False])
def test_a_piped_input_is_not_overwritten(data, is_redirected):
    before = Path(data).read_bytes()
    with open(data, "rb") as file:
        how = {"stdin": file} if is_redirected else {"input": before}
        run = subprocess.run([*REPORTER, "compare", "-", "-o", data], capture_output=True, **how)
    assert (run.returncode, Path(data).read_bytes()) == (2, before)


def test_a_config_file_is_the_same_as_its_options_and_the_command_line_wins(command):
    command("compare", "--config", SAMPLES / "churn.toml", "--champion", "tree", "-o", "a.json")
    options = ["--title", "Customer churn: model review", "--segment", "international_plan", "--cost", "1:5"]
    command(
        "compare",
        SAMPLES / "churn.csv",
        *options,
        "--notes",
        SAMPLES / "churn.md",
        "--champion",
        "tree",
        "-o",
        "b.json",
    )
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()


def imported(*arguments):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "reporter", *arguments], capture_output=True, check=True
    )
    return set(re.findall(r"\| +(\w+)$", run.stderr.decode(), re.M))


def test_libraries_load_only_when_needed(data):
    assert {"argparse", "numpy", "pyarrow"} & imported("--help") == {"argparse"}
    assert {"matplotlib", "weasyprint", "pyspark"} & imported("compare", data) == {"matplotlib"}


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_and_ctrl_c_leaves_no_file():
    terminal, its_end = os.openpty()
    arguments = [sys.executable, "-m", "reporter", "compare", "-"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stderr=its_end, start_new_session=True) as process:
        assert b"reporter: " in os.read(terminal, 100)  # it waits for its input
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
    assert os.listdir() == []
