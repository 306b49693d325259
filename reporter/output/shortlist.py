"""With many models, a report on paper goes into detail only for the best. A hundred would fill seventy pages."""

from collections.abc import Collection

from msgspec.structs import replace

from reporter.output.charts.spec import Chart, Panel
from reporter.output.document import Beside, Block, Document, Section, TableSet, Text, section
from reporter.output.tables.table import Table
from reporter.output.view import View

MOST_MODELS, SHORTLIST = 25, 12


def for_paper(document: Document, view: View) -> Document:
    """Page one's table, and Alteryx's measures and matrices, keep every model."""
    if len(view.result.models) <= MOST_MODELS:
        return document
    kept = {view.number_of[name] for name in view.best(SHORTLIST)}
    note = view._(
        "Most of this section shows only the best {number} models and the reference. The HTML report, the workbook and "
        "the JSON have all.",
        number=str(SHORTLIST),
    )

    def shortened(whole: Section) -> Section:
        blocks = [_shortened(block, kept) for block in whole.blocks]
        if blocks == whole.blocks:
            return whole
        return replace(section(whole.title, [Text(note, is_aside=True), *blocks]), name=whole.name)

    return replace(document, sections=list(map(shortened, document.sections)))


def _shortened(block: Block, kept: Collection[int]) -> Block:
    def is_kept(model: int | None) -> bool:
        return model is None or model in kept

    def panel(whole: Panel) -> Panel:
        has_named_rows = whole.y.names is not None  # which would stay, with nothing beside them
        return replace(whole, marks=[mark for mark in whole.marks if has_named_rows or is_kept(mark.model)])

    def chart(whole: Chart) -> Chart:
        return replace(whole, panels=[panel(each) for each in whole.panels if is_kept(each.model)])

    match block:
        case Table(kind="list" | "grouped"):
            places = [place for place, head in enumerate(block.heads) if is_kept(head.model)]
            rows = [replace(row, cells=[row.cells[at] for at in places]) for row in block.rows if is_kept(row.model)]
            return replace(block, columns=[block.columns[at] for at in places], rows=rows)
        case TableSet():
            return replace(
                block, tables=[each for each in block.tables if each.kind == "matrix" or is_kept(each.model)]
            )
        case Chart():
            return chart(block)
        case Beside():
            return replace(block, charts=list(map(chart, block.charts)))
    return block
