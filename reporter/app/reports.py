"""Making a report and its other formats. These run in a worker, in the folder of the uploads."""

from pathlib import Path

from msgspec import Struct

import reporter
from reporter.app.choices import Arguments, Choices
from reporter.app.models import request_of
from reporter.progress import stage
from reporter.wording import phrase


class FinishedReport(Struct, frozen=True):
    request: Arguments
    folder: Path


def make(choices: Choices, folder: Path) -> FinishedReport:
    request = request_of(choices)
    result = reporter.compare(request.files, **request.options)
    stage(phrase("drawing"))
    result.save(folder / "report.html", folder / "report.json")
    (folder / "report.toml").write_text(request.toml(), "utf-8")
    return FinishedReport(request, folder)


def render(saved: Path, path: Path) -> Path:
    stage(phrase("drawing"))
    if not path.exists():
        reporter.load(saved).save(path)
    return path
