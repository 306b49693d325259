"""One comparison in each of its formats. A format's libraries load only when it is asked for."""

from functools import cached_property
from typing import TYPE_CHECKING

from reporter.comparison import Comparison
from reporter.output.charts.spec import Chart
from reporter.output.document import Document
from reporter.output.formats.markdown import markdown
from reporter.output.formats.spreadsheets import metrics_csv, workbook
from reporter.output.sections import document_of
from reporter.output.shortlist import for_paper
from reporter.output.theme import read_theme
from reporter.output.view import View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from reporter.output.formats.page import Page


class Report:
    def __init__(self, result: Comparison, theme: str | None) -> None:
        self.view, self.theme = View(result), read_theme(theme)

    @cached_property
    def document(self) -> Document:
        return document_of(self.view)

    @cached_property
    def charts(self) -> dict[str, Chart]:
        return {chart.name: chart for chart in self.document.charts()}

    @cached_property
    def _page(self) -> "Page":
        from reporter.output.formats.page import Page

        return Page(self.document, self.view, self.theme)

    @cached_property
    def _on_paper(self) -> Document:
        return for_paper(self.document, self.view)

    def drawn(self, suffix: str) -> bytes:
        """The file's content or, for a PDF, the page that it is made from."""
        if suffix == ".pdf" and self._on_paper is not self.document:
            from reporter.output.formats.page import Page

            return Page(self._on_paper, self.view, self.theme).html(for_print=True).encode()
        if suffix in (".html", ".pdf"):
            return self._page.html(for_print=suffix == ".pdf").encode()
        if suffix == ".docx":
            from reporter.output.formats.word import WordFile

            return WordFile(self._on_paper, self.view.result, self.theme).content()
        if suffix == ".md":
            return markdown(self.document, self.view)
        return {".csv": metrics_csv, ".xlsx": workbook}[suffix](self.view)

    def figure(self, chart: Chart) -> "Figure":
        from reporter.output.drawing.standalone import chart_figure

        return chart_figure(chart, self.view.result.models, self.theme)

    def image(self, chart: Chart, kind: str) -> bytes:
        from reporter.output.drawing.standalone import image_of

        return image_of(self.figure(chart), kind)
