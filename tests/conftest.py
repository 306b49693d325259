import os
import shutil

import pytest

from reporter.cli import main
from reporter.errors import InputError
from reporter.output.formats.pdf import load_weasyprint


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)


@pytest.fixture
def command(capsys):
    """Runs the command, and returns its status, standard output and standard error."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def lacking():
    """Skips a test whose tool is missing, but not in CI, which must run them all."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture
def pango(lacking):
    try:
        return load_weasyprint()
    except InputError as error:
        lacking(str(error))


@pytest.fixture(scope="module")
def browser(lacking):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        lacking("The browser tests need chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
