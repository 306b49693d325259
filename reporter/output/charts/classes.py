"""The charts of predicted classes."""

from reporter import formatting
from reporter.output.charts.spec import HALF, PAGE, WIDE, Axis, Cells, Chart, Mark, Panel, Range, rows_of, scale
from reporter.output.tables.classes import MOST_MATRIX_CLASSES, SHADE_STARTS, confusion_shades
from reporter.output.tables.measures import shown_classes
from reporter.output.view import View

MOST_HEATMAP_CLASSES = 60


def heatmaps(view: View) -> Chart:
    _ = view._
    classes = view.notable_classes(MOST_HEATMAP_CLASSES)
    panels = []
    size = len(classes)
    totals = dict(zip(view.result.classes, view.result.class_counts, strict=True))
    across = {name: at + 0.5 for at, name in enumerate(classes)}
    x = Axis(_("Actual"), 0, size, names={at: name for name, at in across.items()})
    y = Axis(_("Predicted"), 0, size, names={size - at: name for name, at in across.items()})
    width = HALF if size <= 30 else WIDE if size <= 50 else PAGE
    for model, cells in view.by_model(view.result.confusion if size > MOST_MATRIX_CLASSES else []).items():
        shades, number = confusion_shades(view, cells), view.number_of[model]
        grid = ["".join(str(shades.get((row, column), 0)) for column in classes) for row in reversed(classes)]
        tips = {
            (across[cell.actual], size - across[cell.predicted]): (
                f"{formatting.count(cell.count)} ({formatting.percent(cell.count / totals[cell.actual])})"
            )
            for cell in cells
            if cell.count and cell.actual in across and cell.predicted in across
        }
        panels.append(Panel(x, y, [Cells(grid, number, tips)], width, None, model, number, has_grid=False))
    caption = _("Each cell's share of the actual class. A good model would be dark on the diagonal alone.")
    notes = [shown_classes(view, size, True)] if size < len(totals) else []
    ranges = [
        f"{100 * start:g}–{100 * end:g}%" for start, end in zip(SHADE_STARTS, [*SHADE_STARTS[1:], 1], strict=True)
    ]
    return Chart("confusion", _("Confusion matrices"), caption, panels, False, notes, ranges)


def by_class(view: View, key: str) -> Chart:
    _ = view._
    models = view.result.models
    classes = view.notable_classes(8)
    marks: list[Mark] = []
    for place, name in enumerate(classes):
        for number, model in enumerate(models):
            if (row := view.estimate(model, key, name)) and row.value is not None:
                at = -place - 0.6 * ((number + 0.5) / len(models) - 0.5)
                ends = (row.low, row.high) if len(models) * len(classes) <= 20 else (None, None)
                marks.append(Range(at, row.value, (None, None), number, ends, tip=f"{name}: {row.value:.3f}"))
    caption = _("Further right is better.")
    if len(classes) < len(view.result.classes):
        caption = _("The commonest and the most mistaken classes. Further right is better.")
    panel = Panel(scale(view.name(key), -0.04, 1.04), rows_of(classes), marks, height=110)
    return Chart(f"{key}-by-class", _("{metric} by class", metric=view.name(key)), caption, [panel])
