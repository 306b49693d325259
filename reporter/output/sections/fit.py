"""All that Alteryx's Model Comparison tool shows, and the further metrics."""

from reporter.output.charts import classification, regression
from reporter.output.document import Block, Section, Terms, Text, beside, section
from reporter.output.tables import classes, measures
from reporter.output.view import View


def fit(view: View) -> Section:
    blocks: list[Block | None] = [
        measures.fit_and_error(view),
        Terms(measures.definitions(view)),
        measures.further(view),
    ]
    blocks += _of_classes(view) if view.result.classes else [regression.fit(view)]
    return section("fit", view._("Fit and error"), blocks)


def _of_classes(view: View) -> list[Block | None]:
    roc, precision_recall = classification.roc(view), classification.precision_recall(view)
    curves: list[Block] = [roc, precision_recall]
    if view.result.task == "binary":
        curves = [beside(classification.lift(view), classification.gain(view)), beside(precision_recall, roc)]
    return [
        measures.per_class(view),
        classes.confusion_matrices(view),
        classification.heatmaps(view),
        classes.commonest_confusions(view),
        Terms(view.rules(), view._("How each model predicts")),
        *curves,
        Text(measures.auc_reading(view)) if view.result.curves else None,
        classes.gains(view),
    ]
