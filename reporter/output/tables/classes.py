"""Tables of a classification: confusion matrices, gains, score bands and thresholds."""

import heapq
import math

from reporter import figures
from reporter.comparison import ConfusionCell
from reporter.output.document import Explorer, TableSet
from reporter.output.tables.table import Cell, Column, Row, Table, numbers, text
from reporter.output.view import View

MOST_MATRIX_CLASSES = 12
AT_THRESHOLD = ("accuracy", "precision", "recall", "specificity", "f1")


def confusion_shades(view: View, cells: list[ConfusionCell]) -> dict[tuple[str, str], int]:
    """From 1 to 6 by the share of the actual class, for each predicted and actual class that occur together."""
    totals = dict(zip(view.result.classes, view.result.class_counts, strict=True))
    return {
        (c.predicted, c.actual): min(math.ceil(6 * math.sqrt(c.count / totals[c.actual])), 6) for c in cells if c.count
    }


def is_numbered(view: View) -> bool:
    """Whether the classes' names are too long to head a matrix's columns."""
    return len(view.result.classes) > 2 and max(map(len, view.result.classes)) > 10


def confusion_matrices(view: View) -> TableSet | None:
    """Rows are predicted and columns actual, as in Alteryx."""
    _, classes = view._, view.result.classes
    if len(classes) > MOST_MATRIX_CLASSES:
        return None
    heads = [f"({number})" if is_numbered(view) else name for number, name in enumerate(classes, 1)]
    tables = []
    for model, cells in view.by_model(view.result.confusion).items():
        counts, shades = {(c.predicted, c.actual): c.count for c in cells}, confusion_shades(view, cells)
        rows = [
            Row(
                [text(f"{head}\xa0{predicted}" if is_numbered(view) else predicted)]
                + [
                    Cell(figures.count(counts[predicted, actual]), shade=shades.get((predicted, actual), 0))
                    for actual in classes
                ]
            )
            for head, predicted in zip(heads, classes, strict=True)
        ]
        columns = [Column(_("Predicted")), *(Column(head, _("Actual")) for head in heads)]
        tables.append(Table(model, columns, rows, model=view.number_of[model], kind="matrix"))
    caption = _("Rows are the predicted class and columns the actual one. Darker cells hold more of the actual class.")
    return TableSet(_("Confusion matrices"), caption, tables, matrices_across(view))


def matrices_across(view: View) -> int:
    """How many matrices fit side by side."""
    widest = max(len(figures.count(count)) for count in view.result.class_counts)
    longest = max(map(len, view.result.classes))
    needed = (len(view.result.classes) + 1) * max(widest + 2, min(longest, 14) + 1, 8)
    if len(view.result.models) == 4 and needed <= 58:
        return 4 if needed <= 27 else 2
    return 3 if needed <= 36 else 2 if needed <= 58 else 1


def commonest_confusions(view: View) -> Table | None:
    _, rows = view._, []
    if len(view.result.classes) <= MOST_MATRIX_CLASSES:
        return None
    for model, cells in view.by_model(view.result.confusion).items():
        number, wrong = view.number_of[model], (cell for cell in cells if cell.actual != cell.predicted and cell.count)
        for cell in heapq.nlargest(5, wrong, key=lambda cell: cell.count):
            count = Cell(figures.count(cell.count), cell.count)
            rows.append(Row([text(model, number), text(cell.actual), text(cell.predicted), count], number))
    caption = _("Each model's five most frequent mistakes. The workbook and the JSON hold every cell.")
    return Table(_("Commonest confusions"), [_("Model"), _("Actual"), _("Predicted"), _("Rows")], rows, caption, 3)


def gains(view: View) -> Table | None:
    _, rows = view._, []
    for model, deciles in view.by_model(view.result.gains).items():
        number = view.number_of[model]
        lines = {
            _("Positive rate"): [Cell(figures.percent(each.rate), each.rate) for each in deciles],
            _("Captured"): [Cell(figures.percent(each.captured), each.captured) for each in deciles],
            _("Lift"): [Cell(figures.number(each.lift, 2), each.lift) for each in deciles],
        }
        for place, (name, cells) in enumerate(lines.items()):
            rows.append(
                Row([text("") if place else text(model, number), text(name), *cells], number, starts_group=not place)
            )
    caption = _(
        "Decile 1 has the highest scores. The rate is the decile's own; captured positives and lift are cumulative."
    )
    columns = [_("Model"), _("Decile"), *map(str, range(1, 11))]
    return Table(_("Gains by decile"), columns, rows, caption, 2, kind="grouped", most_columns=10)


def score_bands(view: View) -> TableSet:
    _, tables = view._, []
    for model, bands in view.by_model(view.result.bands if view.result.classes else []).items():
        rows = [
            Row(
                [
                    text(f"{figures.number(band.start, 3)}–{figures.number(band.end, 3)}"),
                    Cell(figures.count(band.count)),
                    Cell(figures.percent(band.predicted)),
                    Cell(figures.percent(band.observed), tone=None if is_inside else "notable"),
                    Cell(f"{figures.percent(band.low).rstrip('%')}–{figures.percent(band.high)}"),
                ]
            )
            for band in bands
            for is_inside in [(band.low or 0) <= band.predicted <= (band.high or 1)]
        ]
        columns = [_("Score"), _("Rows"), _("Predicted"), _("Observed"), _("Interval")]
        tables.append(Table(model, columns, rows, model=view.number_of[model], kind="bands"))
    caption = _(
        "The observed rate is bold where its {level} Jeffreys interval misses the predicted rate.", level=view.level
    )
    return TableSet(_("Predicted and observed rates by score band"), caption, tables, 2)


def best_thresholds(view: View) -> Table | None:
    _, best = view._, view.result.best_thresholds
    if not best:
        return None
    cost = str(view.result.options.get("cost"))
    aims = {
        "f1": _("Highest F1"),
        "youden": _("Highest Youden's J"),
        "cost": _("Lowest cost per row at {cost}", cost=cost),
    }
    columns = [numbers([getattr(each.at, key) for each in best]) for key in ("precision", "recall", "specificity")]
    rows = []
    for each, *cells in zip(best, *columns, strict=True):
        number, own = view.number_of[each.at.model], [*numbers([each.at.threshold]), *numbers([each.reached])]
        rows.append(Row([text(each.at.model, number), text(aims[each.aim]), *own, *cells], number))
    heads = [_("Model"), _("Aim"), _("Threshold"), _("Reached"), _("Precision"), _("Recall"), _("Specificity")]
    caption = _("These thresholds were chosen on this data, so they will do somewhat worse on new rows.")
    return Table(_("Best thresholds"), heads, rows, caption, 2)


def explorer(view: View) -> Explorer:
    _, models = view._, [view.number_of[model] for model in view.with_probabilities]
    caption = _("Move the slider at the top to try a threshold. The signed figures elsewhere do not change.")
    return Explorer(_("At the slider's threshold"), caption, models, max(matrices_across(view), 2))


def slider_steps(view: View) -> dict[int, list[list[float | None]]]:
    """For the page's script, per model and threshold: the four counts, the metrics, and the net benefit."""
    return {
        view.number_of[model]: [
            [row.tp, row.fp, row.fn, row.tn, *(_short(getattr(row, key)) for key in (*AT_THRESHOLD, "net_benefit"))]
            for row in rows
        ]
        for model, rows in view.by_model(view.result.thresholds).items()
        if model in view.with_probabilities
    }


def _short(value: float | None) -> float | None:
    return value and (round(value, 4) or float(f"{value:.2g}"))
