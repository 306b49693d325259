"""A section is a function from the result to blocks. It is left out where it has none."""

from reporter.output.document import Document
from reporter.output.sections import account, calibration, fit, methods, segments, sign_off, summary, tests
from reporter.output.view import View

IN_ORDER = (
    summary.commentary,
    fit.fit,
    tests.tests,
    calibration.calibration,
    segments.segments,
    account.account,
    methods.methods,
    sign_off.sign_off,
)


def document_of(view: View) -> Document:
    sections = [make(view) for make in IN_ORDER]
    return Document(view.title, view.facts(), summary.summary(view), [each for each in sections if each.blocks])
