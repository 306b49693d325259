"""The charts of a regression."""

from reporter import figures
from reporter.comparison import Scatter
from reporter.output.charts.spec import (
    GUIDE,
    THIRD,
    THIRTY,
    Cells,
    Chart,
    Dots,
    Line,
    Mark,
    Note,
    Panel,
    Range,
    around,
    for_page_one,
    histogram,
    page_one_height,
    scale,
    shortened,
    width_for,
)
from reporter.output.view import View


def on_page_one(view: View) -> list[Chart]:
    _, result = view._, view.result
    fits, leader = fit(view), view.number_of[result.verdict.leader or result.models[0]]
    best = for_page_one(view, fits.panels[leader])
    title = _("Fit of {model}", model=shortened(result.models[leader], 12))
    first = Chart("summary-1", title, _("Closer to the dashed line is better."), [best], False)
    return [first, bias_summary(view)]


def _scatter(view: View, scatter: Scatter, x: str, y: str, more: list[Mark]) -> Panel:
    number = view.number_of[scatter.model]
    rows: Mark = Cells(scatter.shade, number) if scatter.shade else Dots(scatter.x, scatter.y, number)
    width = width_for(len(view.result.models))
    ticks, height = (4, 116) if width == THIRD else (6, 150)
    axes = scale(x, *scatter.x_range, ticks), scale(y, *scatter.y_range, ticks + 1)
    return Panel(*axes, [rows, *more], width, height, scatter.model, number)


def _density_note(view: View) -> list[str]:
    _ = view._
    shading = [_("Darker cells hold more rows, on a logarithmic scale.")] if view.result.scatters[0].shade else []
    return [*shading, _("Any rows beyond the axes are drawn at the edge.")]


def fit(view: View) -> Chart:
    _, panels = view._, []
    for scatter in view.result.scatters:
        if scatter.kind == "fit":
            (low, high), row = scatter.y_range, view.estimate(scatter.model, "correlation")
            marks: list[Mark] = [
                Line(scatter.x_range, scatter.x_range, label=_("predicted = actual"), dashes=GUIDE),
                Note(f"r = {figures.number(row.value if row else None, 4)}", 0.04, high - 0.07 * (high - low)),
            ]
            panels.append(_scatter(view, scatter, _("Actual"), _("Predicted"), marks))
    caption = _("Closer to the dashed line is better; r is the correlation.")
    return Chart("actual-predicted", _("Actual against predicted"), caption, panels, False, _density_note(view))


def residuals(view: View) -> Chart:
    _ = view._
    panels = [
        _scatter(view, scatter, _("Predicted"), _("Error"), [Line(scatter.x_range, [0, 0], dashes=GUIDE)])
        for scatter in view.result.scatters
        if scatter.kind == "residuals"
    ]
    caption = _("An even band around 0 is good. A bend shows bias, and a funnel shows errors that grow with the value.")
    return Chart("residuals", _("Residuals against predicted"), caption, panels, False, _density_note(view))


def errors(view: View) -> Chart:
    _, every = view._, view.result.distributions
    x = scale(_("Error"), every[0].edges[0], every[0].edges[-1], 4)
    y = scale(_("Share of rows"), 0, 1.05 * max(max(each.shares) for each in every), 5, percent=True)
    panels = []
    for number, each in enumerate(every):
        marks: list[Mark] = [
            Line(*histogram(each), number, dashes=(), is_filled=True),
            Line([0, 0], [0, y.high], dashes=GUIDE),
        ]
        panels.append(Panel(x, y, marks, width_for(len(every)), 78, each.model, number))
    caption = _("Narrow and centred on 0 is good. The outermost bars hold all errors beyond them.")
    return Chart("errors", _("Distribution of the errors"), caption, panels, False)


def bias(view: View) -> Chart:
    _, bands, panels = view._, view.result.bands, []
    x = around(_("Predicted"), [band.predicted for band in bands], 4)
    y = around(_("Mean error"), [0, *(value for band in bands for value in (band.observed, band.low, band.high))], 5)
    for model, own in view.by_model(bands).items():
        number = view.number_of[model]
        marks: list[Mark] = [
            Range(
                band.predicted,
                band.observed,
                (band.low, band.high),
                number,
                is_upright=True,
                tip=figures.number(band.observed),
            )
            for band in own
        ]
        panels.append(
            Panel(
                x,
                y,
                [Line([x.low, x.high], [0, 0], dashes=GUIDE), *marks],
                width_for(len(view.result.models)),
                90,
                model,
                number,
            )
        )
    caption = _(
        "The mean error in each band of predictions, with its {level} interval. Above 0 they are too low.",
        level=view.level,
    )
    return Chart("bias", _("Bias along the predicted value"), caption, panels, False)


def bias_summary(view: View) -> Chart:
    _, bands = view._, view.result.bands
    x = around(_("Predicted"), [band.predicted for band in bands], 4)
    y = around(_("Mean error"), [0, *(band.observed for band in bands)], 5)
    marks: list[Mark] = [
        Line(
            [band.predicted for band in own],
            [band.observed for band in own],
            view.number_of[model],
            has_dots=len(own) < 3,
        )
        for model, own in view.by_model(bands).items()
    ]
    panel = Panel(x, y, [Line([x.low, x.high], [0, 0], dashes=GUIDE), *marks], THIRTY, page_one_height(view))
    return Chart("summary-2", _("Bias"), _("Above 0, the predictions are too low."), [panel])
