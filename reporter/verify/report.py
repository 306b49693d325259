"""The checks of one report: its files, its figures and its pages."""

import base64
import gzip
import io
import re
import zlib
from pathlib import Path

from reporter.comparison import Input
from reporter.errors import InputError, listed
from reporter.output.files import read_bytes
from reporter.output.formats.pdf import ATTACHMENT
from reporter.reading.folders import model_files
from reporter.reading.formats.files import fingerprint
from reporter.reading.formats.grid import Hints
from reporter.saved import from_json
from reporter.verify.check import Check, Outcome
from reporter.verify.figures import check_figures, recompute
from reporter.verify.pages import check_json, check_pages


def verify_report(report: Path, files: list[Path], theme: str | None) -> list[Check]:
    content = read_bytes(report)
    if content.startswith(b"PK"):
        raise InputError(f"{report.name} is made to be edited, so it carries no result. Verify the PDF, HTML or JSON.")
    suffix = ".pdf" if content.startswith(b"%PDF") else ".html" if content.lstrip().startswith(b"<") else ".json"
    saved = from_json(_carried(content, suffix, report.name), report.name)
    # A long table is listed once per model.
    inputs = list({(each.name, each.sha256) if each.part else n: each for n, each in enumerate(saved.inputs)}.values())
    if any(each.sha256 is None for each in inputs):
        raise InputError(
            f"{report.name} was made on Spark, or from data frames or arrays, so it has no file hashes to check."
        )
    if saved.own_metrics:
        raise InputError(f"{report.name} was made with a loss function of its author's, so it cannot be recomputed.")
    if len(files) < len(inputs):  # a folder with a file per model
        files = [each for file in files for each in (model_files(file, Hints()) if file.is_dir() else []) or [file]]
    hashes = {file: fingerprint(file) for file in files}
    matched = list(zip(inputs, _matched(inputs, hashes), strict=True))
    checks = [
        Check(Outcome.OK, f"{file.name} is the file that the report was made from.")
        if hashes[file] == each.sha256
        else Check(Outcome.CHANGED, f"{file.name} is not the {each.name} of the report: its SHA-256 differs.")
        for each, file in matched
    ]
    try:
        again = recompute(saved, matched)
    except InputError as error:
        checks.append(Check(Outcome.CHANGED, f"The figures of reporter {saved.version} cannot be recomputed: {error}"))
    else:
        if {each.sha256 for each in again.inputs} != set(hashes.values()):
            raise InputError("A file changed while it was being checked. Run again once it has been written.")
        checks += check_figures(saved, again)
    if suffix == ".json":
        return checks + check_json(saved, content)
    return checks + check_pages(saved, content, suffix, report.name, theme)


def _carried(content: bytes, suffix: str, name: str) -> bytes:
    from pypdf import PdfReader
    from pypdf.errors import PyPdfError

    try:
        if suffix == ".pdf":
            return PdfReader(io.BytesIO(content)).attachments[ATTACHMENT][0]
        if suffix == ".html":
            return gzip.decompress(base64.b64decode(re.findall(rb'id="result">([^<]*)<', content)[0]))
    except (PyPdfError, LookupError, ValueError, OSError, EOFError, zlib.error):
        raise InputError(f"{name} carries no readable result. Give a report just as reporter wrote it.") from None
    return content


def _matched(inputs: list[Input], hashes: dict[Path, str]) -> list[Path]:
    """The file for each input: by content, else by name, else the one that is left."""
    if len(hashes) != len(inputs):
        raise InputError(f"The report was made from {listed(each.name for each in inputs)}. Give just those files.")
    free, found = list(hashes), {}
    for by_hash, by_name in ((True, True), (True, False), (False, True), (False, False)):
        for place, each in enumerate(inputs):
            fitting = [
                f for f in free if (not by_hash or hashes[f] == each.sha256) and (not by_name or f.name == each.name)
            ]
            if fitting and place not in found:
                found[place] = free.pop(free.index(fitting[0]))
    return [found[place] for place in range(len(inputs))]
