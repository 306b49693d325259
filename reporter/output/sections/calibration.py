"""Whether the predictions can be taken at face value, and what other thresholds would give."""

from reporter.output.charts import curves, regression, thresholds
from reporter.output.document import Block, Section, section
from reporter.output.tables import measures, scores
from reporter.output.view import View


def calibration(view: View) -> Section:
    _ = view._
    if view.result.task == "regression":
        charts = [regression.residuals(view), regression.errors(view)]
        charts += [] if view.result.lorenz else [regression.bias(view)]  # else the deciles have shown it
        return section(_("Residuals and bias"), charts)
    if view.result.task == "multiclass":
        return section(_("Calibration"), [curves.reliability(view)])
    blocks: list[Block | None] = [
        curves.reliability_by_model(view),
        measures.calibration(view),
        scores.score_bands(view),
        thresholds.distributions(view),
        thresholds.metrics(view),
        thresholds.metrics_of_scores(view),
        thresholds.decisions(view),
        scores.explorer(view),
        scores.best_thresholds(view),
    ]
    return section(_("Calibration and thresholds"), blocks)
