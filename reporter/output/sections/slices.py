"""The slices that a search confirmed, or how large a loss it would have seen."""

from msgspec.structs import replace

from reporter import formatting
from reporter.comparison import Difference, Search
from reporter.output.charts.differences import range_of, value_axis, zero_and_margin
from reporter.output.charts.spec import PAGE, Chart, Panel, rows_of
from reporter.output.document import Block, Section, Text, section
from reporter.output.tables.table import Cell, Row, Table, difference_cells, text
from reporter.output.view import View
from reporter.wording import enumeration, rows_phrase


def slices(view: View) -> Section:
    _, search = view._, view.result.search
    blocks: list[Block] = []
    if search:
        blocks = [Text(_outcome(view, search)), _table(view), _chart(view), Text(_account(view, search), is_aside=True)]
    return section(_("Slices"), blocks)


def _outcome(view: View, search: Search) -> str:
    _ = view._
    if view.result.slices:
        return _("In these groups of rows, the model that is ahead overall is behind.")
    if search.detectable is None:
        return _("No search was possible: it needs two models that differ, a usable feature and 200 rows.")
    return _(
        "No slice was confirmed in which the model that is ahead overall is behind. In a slice of {rows}, a loss of "
        "about {size} in {metric} would usually have been found; a smaller one may be there.",
        rows=rows_phrase(search.example_rows),
        size=formatting.about(search.detectable),
        metric=view.name(view.primary),
    )


def _account(view: View, search: Search) -> str:
    _, said = view._, []
    if search.columns and search.models:
        said.append(
            _(
                "{models} against {reference}, with one or two conditions on {columns}. About {share} of the rows were "
                "searched. Candidates tested on the others, with Holm's adjustment: {number}.",
                models=enumeration(search.models),
                reference=view.result.reference or "",
                columns=enumeration(search.columns, 12),
                share=formatting.percent(search.searched_share, 0),
                number=str(search.candidates),
            )
        )
    if search.skipped:
        said.append(
            _(
                "Skipped as ids, free text, or columns that follow from the truth or a score: {columns}.",
                columns=enumeration(search.skipped, 12),
            )
        )
    return " ".join(said)


def _differences(view: View) -> list[Difference]:
    rows = []
    for each in view.result.slices:
        row = Difference(
            each.model, each.reference, view.primary, None, each.text, each.difference, each.low, each.high
        )
        rows.append(
            replace(row, outcome="better" if each.difference * view.metric(view.primary).direction > 0 else "worse")
        )
    return rows


def _table(view: View) -> Table:
    _, rows = view._, []
    for each, cell in zip(view.result.slices, difference_cells(_differences(view)), strict=True):
        number = view.number_of[each.model]
        p = Cell(formatting.p_value(each.p_adjusted), each.p_adjusted)
        rows.append(
            Row([text(each.text), text(each.model, number), Cell(f"{each.rows:,}", each.rows), cell, p], number)
        )
    columns = [
        _("Slice"),
        _("Model"),
        _("Rows"),
        _("Difference in {metric}", metric=view.name(view.primary)),
        _("Adjusted p"),
    ]
    caption = _(
        "The model minus {reference}, with a {level} interval, on the rows that the search did not see.",
        reference=view.result.reference or "",
        level=view.level,
    )
    return Table(_("Confirmed slices"), columns, rows, caption, 2)


def _chart(view: View) -> Chart:
    _, found = view._, _differences(view)
    overall = [row for row in view.differences(view.primary) if any(row.model == each.model for each in found)]
    rows = [*overall, *found]
    marks = [mark for at, row in enumerate(rows) for mark in range_of(view, row, -at)]
    names = [(row.level or _("All rows")) + (f" ({row.model})" if len(overall) > 1 else "") for row in rows]
    y = rows_of(names)
    panel = Panel(value_axis(view, marks, True), y, [*zero_and_margin(view, y), *marks], PAGE, 15 * len(rows))
    caption = _("Each model minus {reference}, on all rows and in each slice.", reference=view.result.reference or "")
    return Chart("slices", _("Slices beside all rows"), caption, [panel] if found else [])
