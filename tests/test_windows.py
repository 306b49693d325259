"""What Windows' shells and users need. These parts run on any system."""

import shutil
from pathlib import Path

import pytest

from reporter import shell
from tests.data import SAMPLES


def test_globs_are_expanded_and_files_alone_mean_compare(command):
    shutil.copytree(SAMPLES / "jobs", "jobs [1]")
    Path("jobs [1]/~$forest.csv").write_text("Excel's lock")
    status, output, _ = command("jobs [1]/*.csv", "-o", "r.json")
    assert status == 0 and all(f"({name}.csv)" in output for name in ("truth", "forest", "boosted", "logistic"))
    assert "*.xlsx does not exist" in command("*.xlsx")[2]
    assert "invalid choice" in command("compair", "a.csv")[2]


@pytest.mark.parametrize("path", ["C:\\Users\\a.csv", "data\\a.csv", "data\\new.csv"])
def test_a_backslash_in_toml_gets_a_hint(command, path):
    Path("r.toml").write_text(f'files = ["{path}"]')
    assert "between single quotes" in command("compare", "--config", "r.toml")[2]


def test_quoting_for_cmd():
    words = ["C:\\a\\予測.csv", "a:auc>=0.8", "x|y", 'say "a"', "b c\\"]
    quoted = ["C:\\a\\予測.csv", '"a:auc>=0.8"', '"x|y"', '"say ""a"""', '"b c\\\\"']
    assert list(map(shell._quoted_for_windows, words)) == quoted
