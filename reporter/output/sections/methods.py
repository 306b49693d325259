"""How the figures were reached, and what they mean."""

from reporter.output.document import Section, Terms, section
from reporter.output.tables import measures
from reporter.output.view import View


def methods(view: View) -> Section:
    _, result = view._, view.result
    adjustment = _("Holm's method, within each metric, over all pairs of models, because the data picked the leader.")
    if result.champion:
        adjustment = _("Holm's method, within each metric, over the challengers.")
    caution = _("It is wider still where the data break a test's assumptions.")
    baseline = _("A model with no skill, which predicts the mean for every row.")
    if result.classes:
        baseline = _("A model with no skill, which gives every row the class shares.")
    if view.has_many_series:
        baseline = _("Each series' own mean over these rows. It is known only in hindsight, so no model need beat it.")
    intervals = _(
        "They show how far a model's figure could move on other rows from the same source, not after retraining or "
        "drift. They come from a jackknife over groups of rows, on a scale that keeps them in range; shares get "
        "Wilson's interval."
    )
    tests = _(
        "Two-sided and paired: DeLong for AUC, exact McNemar for accuracy, t for mean losses, Diebold-Mariano for "
        "time series, Nadeau and Bengio's corrected t for folds and runs, and a bootstrap or jackknife for the rest "
        "and for clusters."
    )
    outcomes = _(
        "Better or worse: the adjusted p-value is significant. Equivalent: an interval that holds for all comparisons "
        "at once lies within the margin. Undecided: neither, which does not show that the models are equal. A "
        "difference could reliably be shown if the test would find it four times in five."
    )
    same_rows = _("All models are judged on the same rows, and none is sampled.")
    terms = [
        (_("Rows"), f"{same_rows} {_.tell(result.dependence)}"),
        (_("Intervals"), intervals),
        (_("Tests"), tests),
        (_("Adjustment"), f"{adjustment} {caution}"),
        (_("Outcomes"), outcomes),
        (_("Baseline"), baseline),
    ]
    if result.findings:  # else page one says it
        terms.append((_("Checks"), view.checks_made()))
    if result.reliability:
        corp = _(
            "The CORP method: an isotonic regression of the outcome on the probability, with no bins to choose. A band "
            "shows, point by point, where the line falls if outcomes are drawn with the model's own probabilities."
        )
        terms.append((_("Reliability"), corp))
    if result.task == "binary" and view.with_probabilities:
        benefit = _("True positives less false positives, the latter weighted by the odds of the threshold, per row.")
        terms.append((_("Net benefit"), benefit))
    return section(_("Methods and glossary"), [Terms(terms), measures.glossary(view)])
