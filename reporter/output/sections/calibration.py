"""Whether the predictions can be taken at face value, and what other thresholds would give."""

from reporter.output.charts import classification, regression
from reporter.output.document import Section, beside, section
from reporter.output.tables import classes, measures
from reporter.output.view import View


def calibration(view: View) -> Section:
    _ = view._
    if view.result.task == "regression":
        charts = [regression.residuals(view), regression.errors(view), regression.bias(view)]
        return section("calibration", _("Residuals and bias"), charts)
    if view.result.task == "multiclass":
        return section("calibration", _("Calibration"), [classification.reliability(view)])
    blocks = [
        beside(classification.reliability(view), classification.decisions(view)),
        measures.calibration(view),
        classification.distributions(view),
        classes.score_bands(view),
        classification.thresholds(view),
        classification.score_thresholds(view),
        classes.explorer(view),
        classes.best_thresholds(view),
    ]
    return section("calibration", _("Calibration and thresholds"), blocks)
