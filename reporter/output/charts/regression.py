"""The charts of a regression."""

from msgspec.structs import replace

from reporter import formatting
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
    scale,
    small_width_for,
    width_for,
)
from reporter.output.tables.table import span, supported_decimals
from reporter.output.view import SHORT_NAME, View


def leaders_fit(view: View) -> Chart:
    _ = view._
    leader = view.result.verdict.leader or view.result.models[0]
    title = _("Fit of {model}", model=leader) if len(leader) <= SHORT_NAME else _("Fit of the leader")
    panel = for_page_one(fit(view).panels[view.number_of[leader]])
    caption = _("Closer to the dashed line is better. Black: the mean actual by band of prediction.")
    caption += " " + _("Logarithmic axes.") if panel.x.unit else ""
    return Chart("summary-1", title, caption, [panel], False)


def _scatter(view: View, scatter: Scatter, x: str, y: str, more: list[Mark], width: int) -> Panel:
    number = view.number_of[scatter.model]
    rows: Mark = Cells(scatter.shade, number) if scatter.shade else Dots(scatter.x, scatter.y, number)
    axes = scale(x, *scatter.x_range, unit=scatter.units[0]), scale(y, *scatter.y_range, unit=scatter.units[1])
    return Panel(*axes, [rows, *more], width, None, scatter.model, number)


def _scale_notes(view: View) -> list[str]:
    _, first = view._, view.result.scatters[0]
    notes = [_("Darker cells hold more rows, on a logarithmic scale.")] if first.shade else []
    if first.units[0]:
        return [*notes, _("The axes are logarithmic, except close to 0.")]
    return [*notes, _("Any rows beyond the axes are drawn at the edge.")]


def fit(view: View) -> Chart:
    _, panels, bands = view._, [], view.by_model(view.result.bands)
    for scatter in (each for each in view.result.scatters if each.kind == "fit"):
        row = view.estimate(scatter.model, "correlation")
        own = bands[scatter.model]
        means = [band.predicted + band.observed for band in own], [band.predicted for band in own]
        marks: list[Mark] = [
            Line(scatter.x_range, scatter.x_range, label=_("predicted = actual"), dashes=GUIDE),
            Line(*means, label=_("mean actual by band of prediction"), dashes=(), has_dots=True, is_strong=True),
            Note(f"r = {formatting.number(row.value if row else None, 3)}"),
        ]
        panels.append(_scatter(view, scatter, _("Actual"), _("Predicted"), marks, width_for(len(view.result.models))))
    caption = _("Closer to the dashed line is better; r is the correlation.")
    return Chart("actual-predicted", _("Actual against predicted"), caption, panels, False, _scale_notes(view))


def residuals(view: View) -> Chart:
    _ = view._
    width = min(small_width_for(len(view.result.models)), THIRD)
    panels = [
        _scatter(view, scatter, _("Predicted"), _("Error"), [Line(scatter.x_range, [0, 0], dashes=GUIDE)], width)
        for scatter in view.result.scatters
        if scatter.kind == "residuals"
    ]
    caption = _("An even band around 0 is good. A bend would show bias, and a funnel errors that grow with the value.")
    return Chart("residuals", _("Residuals against predicted"), caption, panels, False, _scale_notes(view))


def errors(view: View) -> Chart:
    _, every = view._, view.result.distributions
    x = scale(_("Error"), every[0].edges[0], every[0].edges[-1], unit=every[0].unit)
    y = scale(_("Share of rows"), 0, 1.05 * max(max(each.shares) for each in every), is_percent=True)
    panels = []
    for number, each in enumerate(every):
        marks: list[Mark] = [
            Line(*histogram(each), number, dashes=(), is_filled=True),
            Line([0, 0], [0, y.high], dashes=GUIDE),
        ]
        panels.append(Panel(x, y, marks, min(small_width_for(len(every)), THIRD), 65, each.model, number))
    caption = _("Narrow and centred on 0 is good. The outermost bars hold all errors beyond them.")
    if x.unit:
        caption = _("Narrow and centred on 0 is good. Away from 0, the axis is logarithmic and the bars are wider.")
    return Chart("errors", _("Distribution of the errors"), caption, panels, False)


def _bias_frame(view: View, with_intervals: bool) -> Panel:
    _, bands = view._, view.result.bands
    ends = [end for band in bands for end in (band.low, band.high) if with_intervals]
    x = around(_("Predicted"), [band.predicted for band in bands])
    y = around(_("Mean error"), [0, *(band.observed for band in bands), *ends])
    return Panel(x, y, [Line([x.low, x.high], [0, 0], dashes=GUIDE)])


def bias(view: View) -> Chart:
    _, frame, panels = view._, _bias_frame(view, with_intervals=True), []
    width = min(small_width_for(len(view.result.models)), THIRD)
    for model, bands in view.by_model(view.result.bands).items():
        number, marks = view.number_of[model], list(frame.marks)
        for band in bands:
            decimals = supported_decimals([(band.low, band.high)], formatting.decimals_for([band.observed]))
            tip = f"{frame.y.label}: {formatting.number(band.observed, decimals)} {span(band.low, band.high, decimals)}"
            marks.append(Range(band.predicted, band.observed, (band.low, band.high), number, is_upright=True, tip=tip))
        panels.append(replace(frame, marks=marks, width=width, height=80, title=model, model=number))
    caption = _(
        "The mean error in each band of predictions, with its {level} interval. Above 0 would mean too low.",
        level=view.level,
    )
    return Chart("bias", _("Bias along the predicted value"), caption, panels, False)


def bias_summary(view: View) -> Chart:
    _, frame = view._, _bias_frame(view, with_intervals=False)
    lines = [
        Line([b.predicted for b in own], [b.observed for b in own], view.number_of[model], has_dots=len(own) < 3)
        for model, own in view.by_model(view.result.bands).items()
    ]
    panel = replace(frame, marks=[*frame.marks, *lines], width=THIRTY)
    return Chart("summary-2", _("Bias"), _("A line above 0 would mean predictions that are too low."), [panel])
