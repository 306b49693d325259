"""Word's tables: of figures, of lines to fill in, and of blocks side by side."""

from collections.abc import Sequence
from typing import Any

from docx.shared import Pt

from reporter.output.charts.spec import PAGE
from reporter.output.formats.word.styles import CELL, FIGURE, TONES, border, element, gap, restyle, run
from reporter.output.tables.table import Cell, Row, Table
from reporter.output.theme import INK, MUTED, RULE

LABEL_WIDTH, WRAPPED_TEXT = 80, 56  # points
MATRIX_SHADES = ("auto", "f4f7fa", "e9eff6", "dbe5f0", "cbd9e9", "b9cce1", "a5bed9")
GLOSSARY_WIDTHS = [16, 26, 8, 50]


def _new(holder: Any, rows: int, widths: Sequence[float], borders: str = "") -> list[Any]:
    """The rows of a table with fixed columns. None of them breaks across pages."""
    table = holder.add_table(rows, len(widths))
    table.autofit = False
    about = table._tbl.tblPr
    about.insert_element_before(element("tblBorders", borders), "w:tblLayout")
    margins = "".join(f'<w:{side} w:w="40" w:type="dxa"/>' for side in ("left", "right"))
    about.insert_element_before(element("tblCellMar", margins), "w:tblLook")
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)
    for row in table.rows:
        row._tr.get_or_add_trPr().append(element("cantSplit"))
        for cell, width in zip(row._tr.tc_lst, widths, strict=True):
            cell.width = Pt(width)
    return list(table.rows)


def add_columns(holder: Any, widths: Sequence[float]) -> list[Any]:
    (row,) = _new(holder, 1, widths)
    gap(holder)
    return list(row.cells)


def _widths(table: Table, width: float) -> list[float]:
    """Where room is short, it comes out of long texts, which can wrap."""
    needs = [1.1 * each + 2 for each in table.widths()]
    spare = [max(need - WRAPPED_TEXT, 0) * table.is_text(column) for column, need in enumerate(needs)]
    share = min(max(sum(needs) - width, 0) / (sum(spare) or 1), 1)
    return [need - share * own for need, own in zip(needs, spare, strict=True)]


def add_table(holder: Any, table: Table, width: float) -> None:
    needs = GLOSSARY_WIDTHS if table.kind == "glossary" else _widths(table, width)
    groups = table.groups()
    rules = border("top", INK, 6) + border("bottom", INK, 6)
    heads = 1 + bool(groups)
    rows = _new(holder, heads + len(table.rows), [width * each / sum(needs) for each in needs], rules)
    cells, start = rows[0].cells, 0
    for name, span in groups:
        shared = cells[start].merge(cells[start + span - 1]) if span > 1 else cells[start]
        run(restyle(shared.paragraphs[0], "", CELL), name, MUTED)
        shared.paragraphs[0].alignment, start = 1, start + span
    for column, (place, head) in enumerate(zip(rows[heads - 1].cells, table.heads, strict=True)):
        run(restyle(place.paragraphs[0], "", CELL if table.is_text(column) else FIGURE), head.name, is_bold=True)
        place._tc.get_or_add_tcPr().extend(
            [element("tcBorders", border("bottom", INK, 4)), element("vAlign", val="bottom")]
        )
    for row in rows[:heads]:
        row._tr.trPr.append(element("tblHeader"))
    for row, own in zip(rows[heads:], table.rows, strict=True):
        for place, cell in zip(row.cells, own.cells, strict=True):
            _fill(place, cell, own)
    for place, (row, below) in enumerate(zip(rows[heads - 1 :], table.rows, strict=False)):
        is_in_group = table.kind == "grouped" and not below.starts_group
        if place < 2 or len(table.rows) <= 12 or is_in_group or below.is_muted:
            row.cells[0].paragraphs[0].paragraph_format.keep_with_next = True
    if hasattr(holder, "sections"):  # a cell gets its closing paragraph from python-docx
        gap(holder)


def _fill(place: Any, cell: Cell, row: Row) -> None:
    line = restyle(place.paragraphs[0], "", CELL if cell.is_text else FIGURE)
    run(line, cell.text, MUTED if row.is_muted else TONES.get(cell.tone or ""), cell.is_bold)
    if cell.under:
        line.add_run().add_break()
        run(line, cell.under, MUTED).font.size = Pt(7)
    if row.is_muted or row.starts_group:
        place._tc.get_or_add_tcPr().append(element("tcBorders", border("top", RULE, 2)))
    if cell.shade:
        place._tc.get_or_add_tcPr().append(element("shd", val="clear", color="auto", fill=MATRIX_SHADES[cell.shade]))


def add_form(holder: Any, lines: Sequence[Sequence[str | None]], stays_with_next: bool = False) -> None:
    """Each line starts with its label. None is a blank to write on."""
    others = len(lines[0]) - 1
    rows = _new(holder, len(lines), [LABEL_WIDTH, *[(PAGE - LABEL_WIDTH) / others] * others])
    for row, line in zip(rows, lines, strict=True):
        for column, (place, text) in enumerate(zip(row.cells, line, strict=True)):
            run(restyle(place.paragraphs[0], "", CELL), text or "", None if column else MUTED)
            place.paragraphs[0].paragraph_format.keep_with_next = stays_with_next or None
            if None in line:
                place.paragraphs[0].paragraph_format.space_before = Pt(10)
            if text is None:
                place._tc.get_or_add_tcPr().append(element("tcBorders", border("bottom", RULE, 4)))
    gap(holder, stays_with_next)
