"""The curves of a classification's scores: ROC, precision and recall, gain, lift and reliability."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from reporter.comparison import Curve, Reliability
from reporter.output.charts.spec import (
    GUIDE,
    HALF,
    Area,
    Chart,
    Line,
    Mark,
    Panel,
    Range,
    Values,
    from_zero,
    scale,
    small_width_for,
)
from reporter.output.tables.measures import shown_classes
from reporter.output.view import View
from reporter.wording import enumeration

LOW = 105  # the height of a plot that need not be square
CUT_ALONG = {
    "recall_at_fpr": "false_positive_rate",
    "partial_auc": "false_positive_rate",
    "precision_at_top": "flagged",
}
OfAClass = TypeVar("OfAClass", Curve, Reliability)


def _by_class(
    view: View,
    name: str,
    title: str,
    caption: str,
    rows: Sequence[OfAClass],
    panel_of: Callable[[list[OfAClass]], Panel],
) -> Chart:
    """One panel for a binary task, and otherwise a panel per class."""
    classes = view.result.classes
    groups = {each: own for each in classes if (own := [row for row in rows if row.class_name == each])}
    if view.result.positive is not None:
        return _marked(view, Chart(name, title, caption, [panel_of(own) for own in groups.values()]))
    width = small_width_for(max(len(groups), 3))
    panels = [replace(panel_of(own), width=width, title=each, follows="") for each, own in groups.items()]
    notes = [shown_classes(view, len(panels))] if len(panels) < len(classes) else []
    return Chart(name, view._("{chart}: each class against the rest", chart=title), caption, panels, notes=notes)


def _line(view: View, curve: Curve, x: Values, y: Values) -> Line:
    along = (view._("Threshold"), curve.threshold) if curve.threshold else None
    return Line(x, y, view.number_of[curve.model], along=along)


def _chosen_points(view: View, curves: list[Curve], x: str, y: str) -> list[Mark]:
    """Where the first operating-point metric, or the signed threshold behind a primary cost, lies on the curves."""
    marks: list[Mark] = []
    keys = [key for key in view.result.headline if key.partition("@")[0] in CUT_ALONG or key == view.primary == "cost"]
    for key, curve in product(keys[:1] if view.result.positive is not None else (), curves):
        name, _at, parameter = key.partition("@")
        if name in CUT_ALONG:
            along, at = getattr(curve, CUT_ALONG[name]), float(parameter)
        elif recall := view.estimate(curve.model, "recall"):
            along, at = curve.recall, recall.value or 0
        else:
            continue
        across, up = (float(np.interp(at, along, getattr(curve, side))) for side in (x, y))
        marks.append(Range(up, across, (None, None), view.number_of[curve.model], is_open=True, tip=view.name(key)))
    return marks


def _marked(view: View, chart: Chart) -> Chart:
    tips = [mark.tip for panel in chart.panels for mark in panel.marks if isinstance(mark, Range)]
    rings = view._("Rings: {metrics}.", metrics=enumeration(list(dict.fromkeys(tips)))) if tips else ""
    return replace(chart, caption=f"{chart.caption} {rings}".strip())


def _diagonal(label: str) -> Line:
    return Line([0, 1], [0, 1], label=label, dashes=GUIDE)


def roc(view: View) -> Chart:
    _ = view._

    def panel(curves: list[Curve]) -> Panel:
        marks: list[Mark] = [_line(view, each, each.false_positive_rate, each.recall) for each in curves]
        marks += _chosen_points(view, curves, "false_positive_rate", "recall")
        x = from_zero(_("False positive rate"))
        y = from_zero(_("True positive rate"))
        return Panel(x, y, [_diagonal(_("chance")), *marks], follows="fpr recall")

    return _by_class(view, "roc", _("ROC curve"), _("Closer to the top left is better."), view.result.curves, panel)


def precision_recall(view: View) -> Chart:
    _ = view._

    def panel(curves: list[Curve]) -> Panel:
        marks: list[Mark] = [_line(view, each, each.recall, each.precision) for each in curves]
        marks += _chosen_points(view, curves, "recall", "precision")
        share = curves[0].precision[-1]
        # The first few rows can reach 1 by luck, and would flatten all the rest.
        top = max(p for each in curves for p, recall in zip(each.precision, each.recall, strict=True) if recall >= 0.05)
        x = from_zero(_("Recall"))
        y = from_zero(_("Precision"), 1 if top > 0.4 else 1.25 * top)
        chance = Line([0, 1], [share, share], label=_("chance"), dashes=GUIDE)
        return Panel(x, y, [chance, *marks], follows="recall precision")

    title = _("Precision and recall")
    caption = _("Closer to the top right is better.")
    return _by_class(view, "precision-recall", title, caption, view.result.curves, panel)


def gain(view: View) -> Chart:
    _ = view._

    def panel(curves: list[Curve]) -> Panel:
        marks: list[Mark] = [_line(view, each, each.flagged, each.recall) for each in curves]
        marks += _chosen_points(view, curves, "flagged", "recall")
        x = from_zero(_("Share of rows predicted positive"), is_percent=True)
        y = from_zero(_("Share of positives captured"), is_percent=True)
        return Panel(x, y, [_diagonal(_("chance")), *marks], HALF, LOW, follows="flagged recall")

    caption = _("How many positives the top-scored rows hold. Higher is better.")
    return _by_class(view, "gain", _("Gain chart"), caption, view.result.curves, panel)


def lift(view: View) -> Chart:
    _ = view._

    def panel(curves: list[Curve]) -> Panel:
        marks: list[Mark] = [_line(view, each, each.flagged, each.lift) for each in curves]
        top = max(
            lift for each in curves for lift, recall in zip(each.lift, each.recall, strict=True) if recall >= 0.05
        )
        x = from_zero(_("Share of rows predicted positive"), is_percent=True)
        y = scale(_("Lift"), 0, 1.15 * top)
        chance = Line([0, 1], [1, 1], label=_("chance"), dashes=GUIDE)
        return Panel(x, y, [chance, *marks], HALF, LOW, follows="flagged lift")

    caption = _("How many times richer in positives the top-scored rows are.")
    return _by_class(view, "lift", _("Lift chart"), caption, view.result.curves, panel)


def _reliability_panel(view: View, diagrams: list[Reliability]) -> Panel:
    _, bands, lines = view._, [], []
    for each in diagrams:
        number = view.number_of[each.model]
        lines.append(Line(each.predicted, each.observed, number, has_dots=len(each.predicted) < 5))
        if each.band:
            at, low, high = zip(*each.band, strict=True)
            bands.append(Area(at, low, high, number, _("{level} range if calibrated", level=view.level)))
    ends = [min(1.1 * max(each.predicted), view.reach(each.model)) for each in diagrams]
    # A model that runs low must not leave the plot.
    rates = [y for each in diagrams for x, y in zip(each.predicted, each.observed, strict=True) if x <= max(ends) / 2]
    top = max(*ends, *(1.1 * rate for rate in rates))
    top = top if 0 < top < 0.7 else 1
    x = from_zero(_("Predicted probability"), top)
    y = from_zero(_("Observed rate"), top)
    return Panel(x, y, [*bands, _diagonal(_("calibrated")), *lines])


def reliability(view: View) -> Chart:
    """All models together."""
    _, diagrams = view._, view.result.reliability
    caption = _("A calibrated model would keep close to the diagonal.")
    if any(each.band for each in diagrams):
        caption = _("A calibrated model would mostly keep to the grey band.")
    return _by_class(
        view, "reliability", _("Reliability"), caption, diagrams, lambda own: _reliability_panel(view, own)
    )


def reliability_by_model(view: View) -> Chart:
    """Each model against its own band, which is as wide as its own scores are sparse."""
    _, diagrams = view._, view.result.reliability
    width = small_width_for(max(len(diagrams), 3))
    panels = [
        replace(_reliability_panel(view, [each]), width=width, title=each.model, model=view.number_of[each.model])
        for each in diagrams
    ]
    caption = _("A line above the diagonal would mean probabilities that are too low, and one below it too high.")
    return Chart("reliability", _("Reliability"), caption, panels, False)
