"""The charts of a classification."""

from collections.abc import Sequence
from dataclasses import replace

from reporter.comparison import Curve, Reliability
from reporter.output.charts.spec import (
    GUIDE,
    HALF,
    THIRD,
    Axis,
    Cells,
    Chart,
    Line,
    Mark,
    Panel,
    Range,
    around,
    for_page_one,
    histogram,
    scale,
    shortened,
    width_for,
)
from reporter.output.tables.classes import MOST_MATRIX_CLASSES, confusion_shades
from reporter.output.tables.measures import shown_classes
from reporter.output.view import View

MOST_HEATMAP_CLASSES = 60
AT_THRESHOLD = {"precision": (), "recall": (5, 1.4), "specificity": (1.2, 1.2), "f1": (5, 1.2, 1.2, 1.2)}


def on_page_one(view: View) -> list[Chart]:
    small = [roc(view), reliability(view), precision_recall(view)] if view.result.positive else []
    small = [chart for chart in small if chart.panels]
    small = small or [by_class(view, key) for key in ("recall", "precision") if key in view.keys]
    return [
        replace(chart, name=f"summary-{place}", panels=[for_page_one(view, chart.panels[0])], notes=[])
        for place, chart in enumerate(small[:2], 1)
    ]


def _unit(label: str) -> Axis:
    return scale(label, -0.015, 1.015)


def _per_class(view: View, rows: Sequence[Curve | Reliability], lines: Sequence[Line], panel: Panel) -> list[Panel]:
    """The lines in one panel for a binary task, and in a panel per class otherwise."""
    panels, width = [], width_for(len({row.class_name for row in rows}))
    for name in view.result.classes:
        own: list[Mark] = [line for row, line in zip(rows, lines, strict=True) if row.class_name == name]
        if own and view.result.positive is not None:
            panels.append(replace(panel, marks=panel.marks + own))
        elif own:
            panels.append(
                replace(
                    panel,
                    marks=panel.marks + own,
                    width=width,
                    height=112 if width == THIRD else 130,
                    title=name,
                    follows="",
                )
            )
    return panels


def _chart(view: View, name: str, title: str, caption: str, panels: list[Panel]) -> Chart:
    if view.result.positive is not None:
        return Chart(name, title, caption, panels)
    notes = [shown_classes(view, len(panels))] * (len(panels) < len(view.result.classes))
    return Chart(name, view._("{chart}: each class against the rest", chart=title), caption, panels, notes=notes)


def _diagonal(label: str) -> Line:
    return Line([0, 1], [0, 1], label=label, dashes=GUIDE)


def roc(view: View) -> Chart:
    _, curves = view._, view.result.curves
    lines = [Line(curve.false_positive_rate, curve.recall, view.number_of[curve.model]) for curve in curves]
    panel = Panel(
        _unit(_("False positive rate")), _unit(_("True positive rate")), [_diagonal(_("chance"))], follows="fpr recall"
    )
    caption = _("Closer to the top left is better.")
    return _chart(view, "roc", _("ROC curve"), caption, _per_class(view, curves, lines, panel))


def precision_recall(view: View) -> Chart:
    _, curves = view._, view.result.curves
    lines = [Line(curve.recall, curve.precision, view.number_of[curve.model]) for curve in curves]
    panel = Panel(_unit(_("Recall")), _unit(_("Precision")), [], follows="recall precision")
    panels = _per_class(view, curves, lines, panel)
    for each in panels:
        share = each.marks[0].y[-1] if isinstance(each.marks[0], Line) else None
        each.marks.insert(0, Line([0, 1], [share, share], label=_("chance"), dashes=GUIDE))
    return _chart(view, "precision-recall", _("Precision and recall"), _("Closer to the top right is better."), panels)


def reliability(view: View) -> Chart:
    _, diagrams = view._, view.result.reliability
    lines = [
        Line(each.predicted, each.observed, view.number_of[each.model], has_dots=len(each.predicted) < 5)
        for each in diagrams
    ]
    panel = Panel(_unit(_("Predicted probability")), _unit(_("Observed rate")), [_diagonal(_("calibrated"))])
    caption = _("Above the diagonal, the probabilities are too low.")
    return _chart(view, "reliability", _("Reliability"), caption, _per_class(view, diagrams, lines, panel))


def _flagged(view: View) -> Axis:
    return scale(view._("Share of rows predicted positive"), -0.015, 1.015, percent=True)


def gain(view: View) -> Chart:
    _, curves = view._, view.result.curves
    lines = [Line(curve.flagged, curve.recall, view.number_of[curve.model]) for curve in curves]
    y = scale(_("Share of positives captured"), -0.015, 1.015, percent=True)
    panels = _per_class(
        view, curves, lines, Panel(_flagged(view), y, [_diagonal(_("chance"))], follows="flagged recall")
    )
    return Chart("gain", _("Gain chart"), _("How many positives the top-scored rows hold. Higher is better."), panels)


def lift(view: View) -> Chart:
    _, curves = view._, view.result.curves
    lines = [Line(curve.flagged, curve.lift, view.number_of[curve.model]) for curve in curves]
    y = scale(_("Lift"), 0, 1.05 * max((value for curve in curves for value in curve.lift), default=1))
    guide = Line([0, 1], [1, 1], label=_("chance"), dashes=GUIDE)
    panels = _per_class(view, curves, lines, Panel(_flagged(view), y, [guide], follows="flagged lift"))
    return Chart("lift", _("Lift chart"), _("How many times richer in positives the top-scored rows are."), panels)


def distributions(view: View) -> Chart:
    _, result, panels = view._, view.result, []
    y = scale(
        _("Share of the class"), 0, 1.05 * max((max(each.shares) for each in result.distributions), default=1), 5, True
    )
    for model, own in view.by_model(result.distributions).items():
        number = view.number_of[model]
        marks: list[Mark] = [
            Line(*histogram(each), number, dashes=(), is_filled=True)
            if each.class_name == result.positive
            else Line(*histogram(each), label=each.class_name or "", dashes=())
            for each in own
        ]
        panels.append(
            Panel(around(_("Score"), own[0].edges, 4), y, marks, width_for(len(result.models)), 78, model, number)
        )
    caption = _(
        "The coloured area is the class {name}. The less the two overlap, the better.", name=result.positive or ""
    )
    return Chart("distributions", _("Scores by class"), caption, panels, False)


def thresholds(view: View) -> Chart:
    _, panels = view._, []
    rows = {
        model: own for model, own in view.by_model(view.result.thresholds).items() if model in view.with_probabilities
    }
    for key in AT_THRESHOLD if rows else ():
        marks: list[Mark] = [
            Line([row.threshold for row in own], [getattr(row, key) for row in own], view.number_of[model])
            for model, own in rows.items()
        ]
        panels.append(
            Panel(_unit(_("Threshold")), _unit(view.name(key)), marks, height=110, follows=f"threshold {key}")
        )
    caption = _("A higher threshold usually trades recall for precision and specificity.")
    return Chart("thresholds", _("Metrics against the threshold"), caption, panels)


def score_thresholds(view: View) -> Chart:
    """Scores that are no probabilities share no axis, so each model has a panel."""
    _, panels = view._, []
    for model, own in view.by_model(view.result.thresholds).items():
        if model not in view.with_probabilities:
            at, number = [row.threshold for row in own], view.number_of[model]
            marks: list[Mark] = [
                Line(at, [getattr(row, key) for row in own], label=view.name(key), dashes=dashes)
                for key, dashes in AT_THRESHOLD.items()
            ]
            panels.append(Panel(around(_("Threshold"), at, 4), _unit(""), marks, THIRD, 100, model, number))
    caption = _("What each cut-off on a model's own score would give.")
    return Chart("score-thresholds", _("Metrics against the threshold"), caption, panels, False)


def decisions(view: View) -> Chart:
    _, result, everyone = view._, view.result, view.result.treat_all
    at, top = [step / 100 for step in range(101)], (everyone[0] or 0) * 1.05 or 0.05
    lines: list[Mark] = [
        Line(at, [row.net_benefit for row in own], view.number_of[model])
        for model, own in view.by_model(result.thresholds).items()
        if model in view.with_probabilities
    ]
    guides: list[Mark] = [
        Line(at, everyone, label=_("act on all"), dashes=GUIDE),
        Line([0, 1], [0, 0], label=_("act on none"), dashes=()),
    ]
    panel = Panel(
        _unit(_("Threshold")), scale(_("Net benefit"), -top / 4, top), guides + lines, follows="threshold net_benefit"
    )
    caption = _("At your threshold, the highest line is the best policy.")
    return Chart("decision", _("Decision curve"), caption, [panel] if lines else [])


def heatmaps(view: View) -> Chart:
    _, classes, panels = view._, view.commonest_classes(MOST_HEATMAP_CLASSES), []
    marked = range(0, len(classes), -(-len(classes) // 15) or 1)
    x = Axis(_("Actual"), 0, len(classes), {at + 0.5: str(at + 1) for at in marked[::2]})
    y = Axis(
        _("Predicted"),
        0,
        len(classes),
        {len(classes) - at - 0.5: f"{shortened(classes[at], 6)} {at + 1}" for at in marked},
    )
    for model, cells in view.by_model(view.result.confusion if len(classes) > MOST_MATRIX_CLASSES else []).items():
        shades, number = confusion_shades(view, cells), view.number_of[model]
        grid = [
            "".join(str(shades.get((predicted, actual), 0)) for actual in classes) for predicted in reversed(classes)
        ]
        panels.append(Panel(x, y, [Cells(grid, number)], HALF, 160, model, number, has_grid=False))
    caption = _("Darker cells hold more of the actual class. A good model is dark on the diagonal alone.")
    notes = [shown_classes(view, len(classes))] * (len(classes) < len(view.result.classes))
    return Chart("confusion", _("Confusion matrices"), caption, panels, False, notes)


def by_class(view: View, key: str) -> Chart:
    _, models, classes = view._, view.result.models, view.commonest_classes(8)
    marks: list[Mark] = []
    for place, name in enumerate(classes):
        for number, model in enumerate(models):
            if (row := view.estimate(model, key, name)) and row.value is not None:
                at = -place - 0.6 * ((number + 0.5) / len(models) - 0.5)
                ends = (row.low, row.high) if len(models) * len(classes) <= 20 else (None, None)
                marks.append(Range(at, row.value, (None, None), number, ends, tip=f"{name}: {row.value:.4f}"))
    y = Axis("", 0.4 - len(classes), 0.6, {-place: shortened(name, 5.5) for place, name in enumerate(classes)})
    caption = _("Further right is better.")
    if len(classes) < len(view.result.classes):
        caption = _("The commonest classes. Further right is better.")
    panel = Panel(scale(view.name(key), -0.04, 1.04), y, marks)
    return Chart(f"{key}-by-class", _("{metric} by class", metric=view.name(key)), caption, [panel])
