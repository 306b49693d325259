"""Forecasts by series and by step ahead, and their prediction intervals."""

from reporter import formatting
from reporter.comparison import Forecasting
from reporter.output.charts.spec import HALF, WIDE, Axis, Chart, Line, Mark, Panel, around, from_zero
from reporter.output.document import Block, Section, section
from reporter.output.tables.measures import prediction_intervals
from reporter.output.tables.table import Cell, Row, Table, text
from reporter.output.view import View


def forecasts(view: View) -> Section:
    _, found = view._, view.result.forecasting
    blocks: list[Block] = [_won_and_lost(view, found), by_step(view, found), _paths(view, found)] if found else []
    return section(_("Forecasts") if found else _("Prediction intervals"), [*blocks, prediction_intervals(view)])


def _won_and_lost(view: View, found: Forecasting) -> Table:
    _, rows = view._, []
    for each in found.records:
        share = each.won / (each.won + each.lost + each.tied or 1)
        number = view.number_of[each.model]
        counts = [Cell(f"{count:,}", count) for count in (each.won, each.lost, each.tied)]
        rows.append(Row([text(each.model, number), *counts, Cell(formatting.percent(share, 0), share)], number))
    caption = _(
        "By each series' MAE, against {reference}. A series whose actuals are all 0 is left out.",
        reference=view.result.reference or "",
    )
    return Table(_("Series won and lost"), [_("Model"), _("Won"), _("Lost"), _("Tied"), _("Share won")], rows, caption)


def by_step(view: View, found: Forecasting) -> Chart:
    _, steps = view._, sorted({row.step for row in found.steps})
    marks: list[Mark] = [
        Line([r.step for r in own], [r.scaled_mae for r in own], view.number_of[model], has_dots=len(steps) <= 30)
        for model, own in view.by_model(found.steps).items()
    ]
    panels = []
    if steps:
        names = {float(step): str(step) for step in steps}
        x = Axis(_("Steps ahead"), steps[0] - 0.3, steps[-1] + 0.3, names=names, is_sequence=True)
        y = from_zero(view.name("scaled_mae"), 1.05 * max(row.scaled_mae or 0 for row in found.steps))
        panels.append(Panel(x, y, marks, WIDE, 105))
    return Chart("steps", _("Error by step ahead"), _("Lower is better. Errors usually grow with the horizon."), panels)


def _paths(view: View, found: Forecasting) -> Chart:
    _, panels = view._, []
    for path in found.paths:
        places = list(range(len(path.times)))
        marks: list[Mark] = [Line(places, own, view.number_of[model]) for model, own in path.predicted.items()]
        marks.append(Line(places, path.actual, None, _("Actual"), (), has_dots=len(places) <= 40, is_strong=True))
        x = Axis(
            "", -0.5, len(places) - 0.5, names=dict(zip(map(float, places), path.times, strict=True)), is_sequence=True
        )
        y = around("", [*path.actual, *(value for own in path.predicted.values() for value in own)])
        panels.append(Panel(x, y, marks, HALF if len(found.paths) > 1 else WIDE, 85, path.series))
    caption = _("The latest forecast of each time.")
    if found.series > len(found.paths):
        caption += " " + _("These are the series in which the errors differ most, one way and the other.")
    return Chart("series", _("Actual against forecast"), caption, panels)
