"""The document as a Word file, with real headings and tables."""

import base64
import io
import zipfile
from collections.abc import Sequence
from functools import singledispatchmethod
from itertools import islice
from typing import Any

import docx
from docx.shared import Pt

from reporter.comparison import Comparison
from reporter.output import document as blocks
from reporter.output.charts.spec import PAGE, Chart
from reporter.output.drawing.layout import Layout, layouts_of
from reporter.output.drawing.standalone import Key, figure_of, image_of, key_of
from reporter.output.escaping import printable
from reporter.output.formats.word import commentary, styles, tables
from reporter.output.formats.word.styles import paragraph, run
from reporter.output.tables.table import Table
from reporter.output.theme import MUTED, Theme
from reporter.version import VERSION

DOTS_PER_INCH = 300
PICTURE_SCALE = 0.96  # leaves room for the margins of a cell
TABLE_ROOM = 0.88 * PAGE  # a reader may have a wider font than ours


class WordFile:
    def __init__(self, document: blocks.Document, result: Comparison, theme: Theme) -> None:
        self.result, self.theme, self.file = result, theme, docx.Document()
        styles.set_up(self.file, document.title, result, theme)
        if theme.logo and "svg" not in theme.logo.partition(";")[0]:  # python-docx cannot place an SVG
            self.file.add_picture(io.BytesIO(base64.b64decode(theme.logo.partition(",")[2])), height=Pt(27))
        paragraph(self.file, document.title, "Title")
        facts = paragraph(self.file)
        for label, text in document.facts:
            run(facts, label.replace(" ", "\xa0") + "\xa0", MUTED)
            run(facts, f"{text}     ")
        for block in document.summary.blocks:
            self.add(block)
        if document.omitted:
            paragraph(self.file, document.omitted, "Caption")
        for number, section in enumerate(document.sections, 1):
            heading = paragraph(self.file, f"{number}  {section.title}", "Heading 1")
            heading.paragraph_format.page_break_before = number == 1 or None
            for block in section.blocks:
                self.add(block)

    def content(self) -> bytes:
        """With no time of saving in it, so that the same result gives the same bytes."""
        about = self.file.core_properties
        about.created = about.modified = self.result.created
        about.author, about.comments, about.language = "", f"reporter {VERSION}", self.result.lang
        stamped, plain = io.BytesIO(), io.BytesIO()
        self.file.save(stamped)
        with zipfile.ZipFile(stamped) as source, zipfile.ZipFile(plain, "w") as target:
            for name in source.namelist():
                target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
        return plain.getvalue()

    @singledispatchmethod
    def add(self, block: blocks.Block) -> None:
        raise NotImplementedError(type(block))

    @add.register
    def _explorer(self, block: blocks.Explorer) -> None:
        """Only a browser can show it."""

    @add.register
    def _text(self, block: blocks.Text) -> None:
        paragraph(self.file, block.text, "Caption" if block.is_aside else None)

    @add.register
    def _verdict(self, block: blocks.Verdict) -> None:
        paragraph(self.file, block.title, "Heading 2")
        paragraph(self.file, block.text, styles.VERDICT)
        for is_met, text in block.gates:
            run(paragraph(self.file), text, styles.TONES["better" if is_met else "worse"], is_bold=True)

    @add.register
    def _findings(self, block: blocks.Findings) -> None:
        paragraph(self.file, block.title, "Heading 2")
        for text in block.items or [block.otherwise]:
            paragraph(self.file, text, "List Number" if block.items else None)

    @add.register
    def _points(self, block: blocks.Points) -> None:
        paragraph(self.file, block.title, "Heading 2")
        for text in block.items:
            paragraph(self.file, text, "List Bullet")

    @add.register
    def _terms(self, block: blocks.Terms) -> None:
        if block.title:
            paragraph(self.file, block.title, "Heading 2")
        tables.add_form(self.file, [list(pair) for pair in block.pairs])

    @add.register
    def _commentary(self, block: blocks.Commentary) -> None:
        commentary.add_markdown(self.file, block.markdown)

    @add.register
    def _decision(self, block: blocks.Decision) -> None:
        choices = "      ".join(f"☐ {choice}" for choice in block.choices)
        tables.add_form(self.file, [[block.title, choices], [block.conditions, None], ["", None]], stays_with_next=True)

    @add.register
    def _signatures(self, block: blocks.Signatures) -> None:
        blanks: list[str | None] = [None] * len(block.columns)
        rows: list[list[str | None]] = [["", *block.columns], *([role, *blanks] for role in block.roles)]
        tables.add_form(self.file, rows, stays_with_next=True)

    def _heading(self, title: str, caption: str) -> None:
        paragraph(self.file, title, "Heading 2")
        paragraph(self.file, caption, "Caption").paragraph_format.keep_with_next = True

    @add.register
    def _table(self, table: Table) -> None:
        if table.is_titled:
            self._heading(table.title, table.caption)
        else:
            styles.gap(self.file)
        for part in table.in_parts(TABLE_ROOM):
            tables.add_table(self.file, part, PAGE)
        if notes := table.notes if table.is_titled else [table.caption, *table.notes]:
            paragraph(self.file, " ".join(notes), "Caption")

    @add.register
    def _table_set(self, block: blocks.TableSet) -> None:
        self._heading(block.title, block.caption)
        width, each = PAGE / block.across, iter(block.tables)
        while line := list(islice(each, block.across)):
            for cell, table in zip(tables.add_columns(self.file, [width] * block.across), line, strict=False):
                styles.restyle(cell.paragraphs[0], table.title, "Heading 3")
                tables.add_table(cell, table, width - 12)

    @add.register
    def _chart(self, chart: Chart) -> None:
        self._heading(chart.title, " ".join([chart.caption, *chart.notes]))
        self._key(key_of(chart.models(), chart.guides(), chart.shades, self.result.models, self.theme), True)
        each = iter(layouts_of(chart))
        while line := list(islice(each, chart.across)):
            description = " ".join(chart.description(layout.panel) for layout in line)
            self._picture(paragraph(self.file), line, [], description)

    @add.register
    def _beside(self, block: blocks.Beside) -> None:
        cells = tables.add_columns(self.file, [chart.panels[0].width + 6 for chart in block.charts])
        for cell, chart in zip(cells, block.charts, strict=True):
            styles.restyle(cell.paragraphs[0], chart.title, "Heading 3")
            self._picture(paragraph(cell), layouts_of(chart), [], chart.description(chart.panels[0]))
            paragraph(cell, chart.caption, "Caption")
        keyed = blocks.Beside(block.charts)  # Word's tables do not show the models' lines
        self._key(key_of(keyed.models(), keyed.guides(), (), self.result.models, self.theme), False)

    def _key(self, key: Key, stays_with_next: bool) -> None:
        if key:
            place = paragraph(self.file)
            place.paragraph_format.keep_with_next = stays_with_next
            self._picture(place, [], key, ", ".join(label for label, _ in key))

    def _picture(self, place: Any, layouts: Sequence[Layout], key: Key, description: str) -> None:
        figure = figure_of(layouts, self.theme, key=key)
        image = io.BytesIO(image_of(figure, "png", DOTS_PER_INCH))
        picture = place.add_run().add_picture(image, width=Pt(PICTURE_SCALE * 72 * figure.get_figwidth()))
        picture._inline.docPr.set("descr", printable(description))
        place.paragraph_format.space_after = Pt(0)
