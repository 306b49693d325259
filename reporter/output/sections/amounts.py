"""The gain and lift charts of skewed amounts."""

from reporter import formatting
from reporter.output.charts.spec import (
    GUIDE,
    Axis,
    Chart,
    Line,
    Mark,
    Panel,
    Range,
    around,
    from_zero,
    width_for,
)
from reporter.output.document import Section, section
from reporter.output.tables.table import span
from reporter.output.view import View


def lift(view: View) -> Section:
    charts = [lorenz(view), _by_decile(view), _double_lift(view)] if view.result.lorenz else []
    return section(view._("Gain and lift"), charts)


def lorenz(view: View) -> Chart:
    _ = view._
    share = (
        _("Share of the weight, by rising prediction")
        if view.result.weight
        else _("Share of rows, by rising prediction")
    )
    x = from_zero(share, is_percent=True)
    y = from_zero(_("Share of the actual total"), is_percent=True)
    lines: list[Mark] = [Line(each.weight, each.actual, view.number_of[each.model]) for each in view.result.lorenz]
    panel = Panel(x, y, [Line([0, 1], [0, 1], label=_("chance"), dashes=GUIDE), *lines])
    return Chart("lorenz", _("Lorenz curves"), _("Further under the diagonal is better."), [panel])


def _bands(label: str, count: int) -> Axis:
    return Axis(label, 0.5, count + 0.5, names={float(n): str(n) for n in range(1, count + 1)}, is_sequence=True)


def _by_decile(view: View) -> Chart:
    _, bands, panels = view._, view.result.bands, []
    tops = [band.predicted + max(band.high or band.observed, 0) for band in bands]
    y = from_zero(_("Mean"), 1.03 * max(tops))
    by_model = view.by_model(bands)
    for model, own in by_model.items():
        number, places = view.number_of[model], list(range(1, len(own) + 1))
        marks: list[Mark] = [Line(places, [band.predicted for band in own], None, _("expected"), (), is_strong=True)]
        for place, band in zip(places, own, strict=True):
            actual = band.predicted + band.observed
            low, high = (None if end is None else max(band.predicted + end, 0) for end in (band.low, band.high))
            decimals = formatting.decimals_for([actual], 3)
            tip = f"{_('Actual')}: {formatting.number(actual, decimals)} {span(low, high, decimals)}"
            marks.append(Range(place, actual, (low, high), number, is_upright=True, tip=tip))
        panels.append(Panel(_bands(_("Decile"), len(own)), y, marks, width_for(len(by_model)), 95, model, number))
    caption = _(
        "The mean actual by decile of the prediction, with its {level} interval. A good model would be steep, with "
        "the dots on the line.",
        level=view.level,
    )
    return Chart("actual-expected", _("Actual against expected"), caption, panels, False)


def _double_lift(view: View) -> Chart:
    _, lifts, panels = view._, view.result.double_lifts, []
    y = around(
        _("Mean"), [0, *(v for each in lifts for v in (*each.actual, *each.predicted, *each.reference_predicted))]
    )
    for each in lifts:
        number = view.number_of[each.model]
        places = list(range(1, len(each.actual) + 1))
        marks: list[Mark] = [
            Line(places, each.predicted, number),
            Line(places, each.reference_predicted, view.number_of[each.reference]),
            Line(places, each.actual, None, _("Actual"), (), has_dots=True, is_strong=True),
        ]
        x = _bands(_("Decile of the ratio"), len(places))
        width = width_for(len(lifts))
        panels.append(Panel(x, y, marks, width, 105, each.model, number))
    caption = _(
        "Rows in the order of the challenger's prediction over that of {reference}. The better model would follow "
        "the actual at both ends.",
        reference=view.result.reference or "",
    )
    return Chart("double-lift", _("Double lift"), caption, panels)
