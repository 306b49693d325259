"""Confusion matrices and, where the classes are too many for them, the commonest confusions."""

import heapq
from bisect import bisect_left
from collections import Counter

from reporter import formatting
from reporter.comparison import ConfusionCell
from reporter.output.document import TableSet
from reporter.output.tables.table import Cell, Column, Row, Table, text
from reporter.output.view import View

MOST_MATRIX_CLASSES = 12
SHADE_STARTS = (0, 0.02, 0.1, 0.25, 0.5, 0.75)
FEW_ROWS = 5


def confusion_shades(view: View, cells: list[ConfusionCell]) -> dict[tuple[str, str], int]:
    """From 1 to 6 by the share of the actual class, for each predicted and actual class that occur together."""
    totals = dict(zip(view.result.classes, view.result.class_counts, strict=True))
    return {(c.predicted, c.actual): bisect_left(SHADE_STARTS, c.count / totals[c.actual]) for c in cells if c.count}


def is_numbered(view: View) -> bool:
    """Whether the classes' names are too long to head a matrix's columns."""
    return len(view.result.classes) > 2 and max(map(len, view.result.classes)) > 10


def confusion_matrices(view: View) -> TableSet | None:
    """Rows are predicted and columns actual, as in Alteryx."""
    _, classes = view._, view.result.classes
    if len(classes) > MOST_MATRIX_CLASSES or not view.result.confusion:
        return None
    heads = [f"({number})" if is_numbered(view) else name for number, name in enumerate(classes, 1)]
    tables = []
    for model, cells in view.by_model(view.result.confusion).items():
        counts = {(c.predicted, c.actual): c.count for c in cells}
        shades = confusion_shades(view, cells)
        rows = [
            Row(
                [text(f"{head}\xa0{predicted}" if is_numbered(view) else predicted)]
                + [
                    Cell(formatting.count(counts[predicted, actual]), shade=shades.get((predicted, actual), 0))
                    for actual in classes
                ]
            )
            for head, predicted in zip(heads, classes, strict=True)
        ]
        columns = [Column(_("Predicted")), *(Column(head, _("Actual")) for head in heads)]
        tables.append(Table(model, columns, rows, model=view.number_of[model], kind="matrix"))
    caption = _("Rows are the predicted class and columns the actual one. Darker cells hold more of the actual class.")
    if view.result.options.get("weight"):
        caption += " " + _("The figures are sums of weights.")
    return TableSet(_("Confusion matrices"), caption, tables, matrices_across(view))


def matrices_across(view: View) -> int:
    """How many matrices fit side by side."""
    widest = max(len(formatting.count(cell.count)) for cell in view.result.confusion)
    longest = max(map(len, view.result.classes))
    needed = (len(view.result.classes) + 1) * max(widest + 2, min(longest, 14) + 1, 8)
    if len(view.result.models) == 4 and needed <= 58:
        return 4 if needed <= 27 else 2
    return 3 if needed <= 36 else 2 if needed <= 58 else 1


def commonest_confusions(view: View) -> Table | None:
    _, rows = view._, []
    if len(view.result.classes) <= MOST_MATRIX_CLASSES:
        return None
    totals = dict(zip(view.result.classes, view.result.class_counts, strict=True))
    few = FEW_ROWS * sum(totals.values()) / view.result.rows  # so that one miss of one row is not the worst
    for model, cells in view.by_model(view.result.confusion).items():
        wrong = sorted((c for c in cells if c.actual != c.predicted and c.count), key=lambda cell: -cell.count)
        missed: Counter[str] = Counter()
        for cell in wrong:
            missed.update({cell.actual: cell.count})
        worst = heapq.nlargest(3, missed, key=lambda name: missed[name] / (totals[name] + few))
        shown = [*wrong[:3], *(next(cell for cell in wrong if cell.actual == name) for name in worst)]
        for cell in dict.fromkeys(shown):
            share = missed[cell.actual] / totals[cell.actual]
            number = view.number_of[model]
            of_class = _(
                "{part} of {whole}",
                part=formatting.count(missed[cell.actual]),
                whole=formatting.count(totals[cell.actual]),
            )
            counts = (
                Cell(formatting.count(cell.count), cell.count),
                Cell(f"{of_class} ({formatting.percent(share, 0)})", share),
            )
            rows.append(Row([text(model, number), text(cell.actual), text(cell.predicted), *counts], number))
    caption = _(
        "Each model's three most frequent mistakes, and the commonest one of each of its three weakest classes. "
        "The workbook and the JSON hold every cell."
    )
    columns = [_("Model"), _("Actual"), _("Predicted"), view.count_heading, _("All misses of the class")]
    return Table(_("Commonest confusions"), columns, rows, caption, 3)
