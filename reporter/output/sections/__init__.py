"""A section is a function from the result to blocks. It is left out where it has none."""

from collections.abc import Iterable

from msgspec.structs import replace

from reporter.errors import InputError, listed
from reporter.output.document import Document
from reporter.output.sections import (
    account,
    amounts,
    calibration,
    changes,
    fairness,
    fit,
    forecasts,
    methods,
    segments,
    sign_off,
    slices,
    summary,
    tests,
)
from reporter.output.view import View
from reporter.wording import enumeration

PAGE_ONE = "summary"
SECTIONS = {
    "commentary": summary.commentary,
    "fit": fit.fit,
    "lift": amounts.lift,
    "forecasts": forecasts.forecasts,
    "tests": tests.tests,
    "changes": changes.changes,
    "slices": slices.slices,
    "calibration": calibration.calibration,
    "segments": segments.segments,
    "fairness": fairness.fairness,
    "input": account.account,
    "methods": methods.methods,
    "sign-off": sign_off.sign_off,
}


def check_sections(names: Iterable[str]) -> None:
    if unknown := [name for name in names if name not in (PAGE_ONE, *SECTIONS)]:
        raise InputError(f"--sections names {listed(unknown)}. The sections are: {PAGE_ONE}, {', '.join(SECTIONS)}.")


def document_of(view: View) -> Document:
    every = [replace(each, name=name) for name, make in SECTIONS.items() if (each := make(view)).blocks]
    shown, omitted = ([each for each in every if view.shows(each.name) == side] for side in (True, False))
    titles = [each.title for each in omitted]
    said = view._("Left out of this report: {sections}.", sections=enumeration(titles, 20)) if omitted else ""
    return Document(view.title, view.facts(), summary.summary(view), shown, said)
