"""The paired tests."""

from reporter.output.charts.differences import by_fit
from reporter.output.document import Section, section
from reporter.output.tables.differences import differences, pairs
from reporter.output.view import View


def tests(view: View) -> Section:
    return section(view._("Which differences count"), [differences(view), by_fit(view), pairs(view)])
