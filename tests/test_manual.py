import re
import runpy
import shlex
import shutil

import pytest

from tests.data import SAMPLES

ROOT = SAMPLES.parent
PAGES = {page: page.read_text("utf-8") for page in [*ROOT.glob("*.md"), SAMPLES / "README.md", *ROOT.glob("docs/*.md")]}
COMMANDS = sorted(
    {
        c
        for text in PAGES.values()
        for c in re.findall(r"(?:^ {4}|`)(reporter compare [^`\n]*samples/[^`\n]*)", text, re.M)
    }
)


def test_what_follows_from_the_declarations_is_up_to_date():
    for path, text in runpy.run_path(str(ROOT / "docs/update.py"))["updated"]().items():
        assert path.read_text("utf-8") == text, "Run python docs/update.py"


@pytest.mark.parametrize("line", COMMANDS)
def test_the_commands_run_in_every_shell(line, command):
    # cmd.exe knows no single quotes, and PowerShell no braces.
    assert not re.search(r"['{}$]", line)
    shutil.copytree(SAMPLES, "samples")
    status, _, error = command(*[re.sub(r"\.pdf$", ".json", word) for word in shlex.split(line)[1:]], "-o", "own.json")
    assert status == 0, error


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
