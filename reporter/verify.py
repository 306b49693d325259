"""Recomputing a report from its files, and checking what it shows against the result that it carries."""

import base64
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from reporter.api import compare
from reporter.comparison import Comparison, Input
from reporter.errors import InputError, listed
from reporter.options import Options
from reporter.output.files import read_bytes
from reporter.output.pdf import ATTACHMENT
from reporter.reading.formats.files import fingerprint
from reporter.result import Result
from reporter.saved import from_json
from reporter.version import VERSION

NOT_RECOMPUTED = ("version", "date", "lang", "paper", "options", "notes")
OF_THE_FILE = ("name", "sha256")  # checked on their own


@dataclass(frozen=True)
class Check:
    holds: bool
    text: str


def verify_report(report: Path, files: list[Path], theme: str | None) -> list[Check]:
    content = read_bytes(report)
    suffix = ".pdf" if content.startswith(b"%PDF") else ".html" if content.lstrip().startswith(b"<") else ".json"
    saved = from_json(_carried(content, suffix, report.name), report.name)
    # A long table is listed once per model.
    inputs = list({(each.name, each.sha256) if each.part else n: each for n, each in enumerate(saved.inputs)}.values())
    if any(each.sha256 is None for each in inputs):
        raise InputError(
            f"{report.name} was made on Spark, or from data frames or arrays, so it has no file hashes to check."
        )
    hashes = {file: fingerprint(file) for file in files}
    matched = _matched(inputs, hashes)
    checks = [
        Check(True, f"{file.name} is the file that the report was made from.")
        if hashes[file] == each.sha256
        else Check(False, f"{file.name} is not the {each.name} of the report: its SHA-256 differs.")
        for each, file in zip(inputs, matched, strict=True)
    ]
    checks.append(_figures(saved, inputs, matched))
    if suffix != ".json":
        checks.append(_pages(saved, content, suffix, theme))
    return checks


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


def _figures(saved: Comparison, inputs: list[Input], files: list[Path]) -> Check:
    options = {name: value for name, value in saved.options.items() if name not in ("truth", "notes")}
    pairs = list(zip(inputs, files, strict=True))
    truth = next((file for each, file in pairs if each.is_truth), None)
    data = [(each.given_as, file) for each, file in pairs if not each.is_truth]
    try:
        again = compare(data, truth=truth, lang=saved.lang, **options).comparison
    except InputError as error:
        return Check(False, f"The figures cannot be recomputed: {error}")
    was, now = (
        {k: v for k, v in msgspec.to_builtins(each).items() if k not in NOT_RECOMPUTED} for each in (saved, again)
    )
    for side in (was, now):
        side["inputs"] = [{k: v for k, v in each.items() if k not in OF_THE_FILE} for each in side["inputs"]]
    changes = list(_changes(was, now, ""))
    if not changes:
        return Check(True, f"All figures are reproduced by reporter {VERSION}.")
    return Check(False, f"{len(changes):,} figure(s) differ, among them: {'; '.join(changes[:3])}.")


def _changes(was: Any, now: Any, place: str) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        label = " ".join(str(was[key]) for key in ("model", "metric", "class", "level") if was.get(key))
        for key in was | now:
            yield from _changes(was.get(key), now.get(key), " ".join(filter(None, [place, label, key])))
    elif isinstance(was, list | tuple) and isinstance(now, list | tuple):
        if len(was) != len(now):
            yield f"{place} has {len(was)} entries, and {len(now)} recomputed"
        else:
            for first, second in zip(was, now, strict=True):
                yield from _changes(first, second, place)
    elif was != now and not (
        isinstance(was, float) and isinstance(now, float) and math.isclose(was, now, rel_tol=1e-9)
    ):
        yield f"{place} is {was!r}, and {now!r} recomputed"


def _pages(saved: Comparison, content: bytes, suffix: str, theme: str | None) -> Check:
    """Someone may have edited the pages and left the result alone."""
    (drawn,) = Result(saved, theme).files([f"report{suffix}"], Options()).values()
    shown, expected = ([] if drawn == content else _words(each, suffix) for each in (content, drawn))
    if shown == expected:
        return Check(True, "The pages show the result that the report carries.")
    at = next((n for n, pair in enumerate(zip(shown, expected, strict=False)) if pair[0] != pair[1]), len(expected))
    found, wanted = (" ".join(words[max(at - 3, 0) : at + 3]) for words in (shown, expected))
    text = f'The pages read "{found}" where the result gives "{wanted}".'
    if saved.version != VERSION:
        text += f" They were drawn by reporter {saved.version}; check them with that version."
    return Check(False, text + " If the report was made with a theme, give the same --theme." * (theme is None))


def _words(content: bytes, suffix: str) -> list[str]:
    if suffix == ".pdf":
        from pypdf import PdfReader

        return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).split()
    return re.sub(r"(?s)<(script|style)\b.*?</\1>|<[^>]*>", " ", content.decode(errors="replace")).split()
