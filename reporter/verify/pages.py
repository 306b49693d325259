"""What a report shows against the result that it carries. Someone may have edited the one and not the other."""

import html
import io
import json
import re
from decimal import Decimal
from itertools import zip_longest

from pypdf import PdfReader

from reporter.comparison import Comparison
from reporter.options import Options
from reporter.output.escaping import printable
from reporter.result import Result
from reporter.verify.check import Check, Outcome
from reporter.version import VERSION


def check_json(saved: Comparison, content: bytes) -> list[Check]:
    if saved.version == VERSION and json.loads(content) != json.loads(saved.to_json()):
        return [Check(Outcome.CHANGED, "The file has fields added to or taken from those that reporter writes.")]
    return []


def check_pages(saved: Comparison, content: bytes, suffix: str, name: str, theme: str | None) -> list[Check]:
    (drawn,) = Result(saved, theme, saved_as=name).files([f"report{suffix}"], Options()).values()
    if drawn == content:
        return [Check(Outcome.OK, "The whole file is what its result gives, byte for byte.")]
    theirs, ours = (_generator(each, suffix) for each in (content, drawn))
    shown, expected = (_words(each, suffix) for each in (content, drawn))
    difference = _difference(shown, expected)
    if theirs[:1] == ours[:1] and (difference or theirs == ours):
        text = difference or "The text is right, but something else was changed: a chart, style, script or annotation."
        if theme is None:
            text += " If it was made with a theme, give the same --theme."
        return [Check(Outcome.CHANGED, text)]

    unchecked = "the charts, styles, scripts and annotations"
    checked = Check(Outcome.OK, "The pages' text is what their result gives.")
    if difference:  # another release has other words
        checked = _check_headline(saved, shown)
        unchecked = f"the rest of the text, and {unchecked}"
    there, here = ([part for part in a if part not in b] for a, b in ((theirs, ours), (ours, theirs)))
    here = here if theirs[:1] == ours[:1] else here[:1]
    why = f"The file says that it was drawn with {', '.join(there) or 'other versions'}; here is {', '.join(here)}."
    return [checked, Check(Outcome.SKIPPED, f"Not checked: {unchecked}. {why}")]


def _generator(content: bytes, suffix: str) -> list[str]:
    """The versions that drew the file, reporter's first."""
    if suffix == ".pdf":
        metadata = PdfReader(io.BytesIO(content)).metadata
        return metadata.creator.split("; ") if metadata and metadata.creator else []
    found = re.search(r'<meta name="generator" content="([^"]*)"', content.decode(errors="replace"))
    return html.unescape(found[1]).split("; ") if found else []


def _words(content: bytes, suffix: str) -> list[str]:
    if suffix == ".pdf":
        return (
            " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).replace("\u200b", "").split()
        )
    page = content.decode(errors="replace").replace("<wbr>", "")
    text = re.sub(r"(?s)<(script|style)\b.*?</\1>|<[^>]*>", " ", page)
    return html.unescape(text).split()


def _difference(shown: list[str], expected: list[str]) -> str | None:
    at = next((n for n, (first, second) in enumerate(zip_longest(shown, expected)) if first != second), None)
    if at is None:
        return None
    found, wanted = (" ".join(words[max(at - 3, 0) : at + 3]) for words in (shown, expected))
    return f'The pages read "{found}" where the result gives "{wanted}".'


def _check_headline(saved: Comparison, shown: list[str]) -> Check:
    """The verdict word for word, and each model's row of headline values, to the digits that are printed."""
    if "".join(printable(saved.verdict.text).split()) not in "".join(shown):
        return Check(Outcome.CHANGED, f'The pages lack the verdict "{saved.verdict.text}"')
    overall = {(r.model, r.metric): r.value for r in saved.metrics if r.segment is None and r.class_name is None}
    without_intervals = re.sub(r"\[[-\d\s.,;e]*\]", " ", " ".join(shown).replace("−", "-"))
    numbers = [
        Decimal(text.replace(",", "")) for text in re.findall(r"-?\d[\d,]*(?:\.\d+)?(?:e-?\d{1,3})?", without_intervals)
    ]
    for model in saved.models:
        row = [value for key in saved.headline if (value := overall.get((model, key))) is not None]
        if not any(all(map(_is_rounding, numbers[at : at + len(row)], row)) for at in range(len(numbers) - len(row))):
            return Check(Outcome.CHANGED, f"The pages lack the headline values of {model}.")
    return Check(Outcome.OK, "The verdict and the headline values stand in the pages as the result has them.")


def _is_rounding(printed: Decimal, value: float) -> bool:
    last_digit = Decimal(10) ** int(printed.as_tuple().exponent)
    return abs(printed - Decimal(value)) <= last_digit * Decimal("0.501")
