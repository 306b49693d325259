"""All that Alteryx's Model Comparison tool shows, and the further metrics."""

from reporter.output.charts import curves, regression
from reporter.output.charts.classes import heatmaps
from reporter.output.document import Block, Section, Text, beside, section
from reporter.output.tables import classes, measures, scores
from reporter.output.view import View


def fit(view: View) -> Section:
    blocks: list[Block | None] = [measures.fit_and_error(view), measures.further(view)]
    blocks += _of_classes(view) if view.result.classes else [regression.fit(view)]
    return section(view._("Fit and error"), blocks)


def _of_classes(view: View) -> list[Block | None]:
    _ = view._
    roc = curves.roc(view)
    precision_recall = curves.precision_recall(view)
    charts: list[Block] = [roc, precision_recall]
    if view.result.task == "binary":
        charts = [beside(curves.lift(view), curves.gain(view)), beside(precision_recall, roc)]
    grades = _("As a rule of thumb, an AUC of 0.9 and up is high, 0.7 to 0.9 moderate and 0.5 to 0.7 low.")
    return [
        measures.per_class(view),
        classes.confusion_matrices(view),
        heatmaps(view),
        classes.commonest_confusions(view),
        *charts,
        Text(grades, is_aside=True) if view.result.curves else None,
        scores.gains(view),
    ]
