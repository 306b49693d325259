"""The charts of a binary task along the score."""

from reporter.output.charts.spec import (
    GUIDE,
    QUARTER,
    THIRD,
    WIDE,
    Chart,
    Line,
    Mark,
    Panel,
    around,
    from_zero,
    histogram,
    scale,
    small_width_for,
)
from reporter.output.view import View

AT_THRESHOLD = {"precision": (), "recall": (5, 1.4), "specificity": (1.2, 1.2), "f1": (5, 1.2, 1.2, 1.2)}


def distributions(view: View) -> Chart:
    _, result, panels = view._, view.result, []
    top = max((max(each.shares) for each in result.distributions), default=1)
    y = scale(_("Share of the class"), 0, 1.05 * top, True)
    by_model = view.by_model(result.distributions)
    for model, own in by_model.items():
        number = view.number_of[model]
        marks: list[Mark] = [
            Line(*histogram(each), number, dashes=(), is_filled=True)
            if each.class_name == result.positive
            else Line(*histogram(each), label=each.class_name or "", dashes=())
            for each in own
        ]
        width = small_width_for(max(len(by_model), 3))
        panels.append(Panel(around(_("Score"), own[0].edges), y, marks, width, 58, model, number))
    caption = _(
        "The coloured area is the class {name}. The less the two overlap, the better.", name=result.positive or ""
    )
    is_cut = any(view.reach(model) < 1 for model in by_model)
    notes = [_("The last bar holds all higher scores.")] if is_cut else []
    return Chart("distributions", _("Scores by class"), caption, panels, False, notes)


def _along_probabilities(view: View, key: str, top: float) -> list[Line]:
    rows = {model: [r for r in view.thresholds[model] if r.threshold <= top] for model in view.with_probabilities}
    return [
        Line([row.threshold for row in own], [getattr(row, key) for row in own], view.number_of[model])
        for model, own in rows.items()
    ]


def metrics(view: View) -> Chart:
    _ = view._
    panels = []
    top = max(map(view.reach, view.with_probabilities), default=1)
    for key in AT_THRESHOLD if view.with_probabilities else ():
        lines = _along_probabilities(view, key, top)
        highest = max((value or 0 for line in lines for value in line.y), default=1)
        x = from_zero(_("Threshold"), top)
        y = from_zero(view.name(key), 1.1 * highest if 0 < highest < 0.5 else 1)
        panels.append(Panel(x, y, [*lines], QUARTER, 75, follows=f"threshold {key}"))
    caption = _("A higher threshold usually trades recall for precision and specificity.")
    return Chart("thresholds", _("Metrics against the threshold"), caption, panels)


def metrics_of_scores(view: View) -> Chart:
    """Scores that are no probabilities share no axis, so each model has a panel."""
    _, panels = view._, []
    for model, own in view.thresholds.items():
        if model not in view.with_probabilities:
            at, number = [row.threshold for row in own], view.number_of[model]
            marks: list[Mark] = [
                Line(at, [getattr(row, key) for row in own], label=view.name(key), dashes=dashes)
                for key, dashes in AT_THRESHOLD.items()
            ]
            panels.append(Panel(around(_("Threshold"), at), from_zero(""), marks, THIRD, 90, model, number))
    caption = _("What each cut-off on a model's own score would give.")
    return Chart("score-thresholds", _("Metrics against the cut-off"), caption, panels, False)


def decisions(view: View) -> Chart:
    _ = view._
    result = view.result
    top = max(map(view.reach, view.with_probabilities), default=1)
    everyone = {step / 100: benefit for step, benefit in enumerate(result.treat_all)}
    everyone |= dict(result.fine_thresholds.treat_all) if result.fine_thresholds else {}
    at = sorted(step for step in everyone if step <= top)
    highest = 1.05 * everyone[0] if everyone[0] else 0.05
    marks: list[Mark] = [
        Line(at, [everyone[step] for step in at], label=_("act on all"), dashes=GUIDE),
        Line([0, top], [0, 0], label=_("act on none"), dashes=()),
        *_along_probabilities(view, "net_benefit", top),
    ]
    x = from_zero(_("Threshold"), top)
    y = scale(_("Net benefit"), -highest / 4, highest)
    panels = [Panel(x, y, marks, WIDE, 80, follows="threshold net_benefit")] if view.with_probabilities else []
    return Chart("decision", _("Decision curve"), _("At your threshold, the highest line is the best policy."), panels)
