"""Tables of the paired differences."""

from msgspec.structs import replace

from reporter import formatting
from reporter.comparison import Difference
from reporter.output.tables.table import Cell, Column, Row, Table, difference_cells, text
from reporter.output.view import View
from reporter.wording import enumeration, phrase

MOST_IN_MATRIX = 25
SIGNS = {"better": "▲", "worse": "▼", "equivalent": "=", "undecided": "·"}


def _outcome(view: View, row: Difference) -> Cell:
    return Cell(view.outcome(row), tone=row.outcome, kind="text")


def differences(view: View) -> Table | None:
    _, rows = view._, []
    for key in view.result.headline:
        tested = view.differences(key)
        for row, cell in zip(tested, difference_cells(tested), strict=True):
            number = view.number_of[row.model]
            p_values = [Cell(formatting.p_value(p), p) for p in (row.p_value, row.p_adjusted)]
            gap = [replace(cell, under=""), Cell(cell.under or formatting.MISSING, row.low)]
            star = "\xa0*" if row.caution else ""
            test = text(_(row.test) + star if row.test else formatting.MISSING)
            rows.append(
                Row([text(view.name(key)), text(row.model, number), *gap, *p_values, test, _outcome(view, row)], number)
            )
    if not rows:
        return None
    columns = [_("Metric"), _("Model"), _("Difference"), _("Interval"), "p", _("Adjusted p"), _("Test"), _("Outcome")]
    caption = _(
        "Each model minus {reference}, with a {level} interval. The outcome follows the adjusted p-value, so it can be "
        "undecided though the interval clears 0.",
        reference=view.result.reference or "",
        level=view.level,
    )
    cautions = {row.caution: None for key in view.result.headline for row in view.differences(key) if row.caution}
    reasons = [phrase(each) for each in cautions]
    notes = [_("* The outcome is a cautious one, because {reason}.", reason=enumeration(reasons, 5))] if reasons else []
    return Table(_("Paired differences"), columns, rows, caption, 2, notes=notes)


def pairs(view: View) -> Table | None:
    _ = view._
    found = {(row.model, row.reference): row for row in view.result.pairs}
    models = list(dict.fromkeys(model for model, _other in found))[:MOST_IN_MATRIX]
    if len(models) < 3:
        return None
    has_figures, rows = len(models) <= 8, []
    cells = dict(zip(found, difference_cells(list(found.values())), strict=True))
    for place, model in enumerate(models, 1):
        line = [text(f"({place})\xa0{model}", view.number_of[model])]
        for other in models:
            if (row := found.get((model, other))) is None:
                line.append(Cell(""))
            elif has_figures:
                under = f"{SIGNS[row.outcome]} p {formatting.p_value(row.p_adjusted)}".removeprefix("· ")
                line.append(replace(cells[model, other], under=under, tone=row.outcome))
            else:
                line.append(Cell(SIGNS[row.outcome], row.difference, tone=row.outcome, kind="sign"))
        rows.append(Row(line, view.number_of[model]))
    caption = _(
        "The row's model minus the column's on {metric}, with the adjusted p-value: ▲ better, ▼ worse, = equivalent.",
        metric=view.name(view.primary),
    )
    if not has_figures:
        caption = _(
            "The row's model against the column's on {metric}: ▲ better, ▼ worse, = equivalent.",
            metric=view.name(view.primary),
        )
    heads = [
        Column(f"({place})" if has_figures else str(place), model=view.number_of[model])
        for place, model in enumerate(models, 1)
    ]
    return Table(_("All pairs"), [_("Model"), *heads], rows, caption, kind="pairs")
