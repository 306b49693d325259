"""The whole analysis, from the rows to the `Comparison`."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from reporter.analysis import calibration, curves, notices, residuals, thresholds
from reporter.analysis.alteryx import errors_table
from reporter.analysis.changes import changes
from reporter.analysis.fairness import check_fairness
from reporter.analysis.findings import findings
from reporter.analysis.findings.context import CheckContext
from reporter.analysis.findings.models import backwards_models
from reporter.analysis.forecasts import forecasting
from reporter.analysis.json_values import count
from reporter.analysis.request import headline, request_of
from reporter.analysis.rounding import without_row_values
from reporter.analysis.segments import segment_results
from reporter.analysis.slices import explore
from reporter.analysis.standings import PairwiseTests, baseline_values, estimates, fit_values, leader_on
from reporter.analysis.summarise import summarise
from reporter.comparison import Comparison
from reporter.config import report_date
from reporter.inference.dependence import dependent_ways, outlasts_horizon
from reporter.inference.fits import FoldResults
from reporter.inference.resampling import Resampling
from reporter.inference.skill import beats_baseline, skill_metric
from reporter.inference.verdict import Evidence, verdict
from reporter.metrics.own import Loss
from reporter.options import Options
from reporter.progress import stage
from reporter.reading.execute.run import Predictions
from reporter.summaries.changes import ChangeJob
from reporter.summaries.classification import ClassSummary
from reporter.summaries.regression import NumberSummary
from reporter.summaries.summary import Summary
from reporter.version import VERSION
from reporter.wording import phrase


def analyse(
    predictions: Predictions, options: Options, notes: str | None, losses: Sequence[Loss] = ()
) -> tuple[Comparison, ChangeJob | None]:
    """Also gives what it takes to list the rows that change."""
    setup = predictions.setup
    own = [each.metric(setup.task) for each in losses]
    request = request_of(options, setup, own)
    if options.fairness:
        check_fairness(setup)
    summaries = summarise(predictions.rows, setup, request, points=not options.no_points)

    stage(phrase("testing"))
    whole = summaries[None]
    names = [model.name for model in setup.models]
    if setup.task == "binary":
        request = request_of(options, setup, own, whole.row_counts.class_weights.min() / whole.row_counts.weight)
    elif isinstance(whole, NumberSummary) and whole.rankings:
        request = request_of(options, setup, own, has_lorenz=True)
    primary = request.primary
    ways = dependent_ways(whole, setup, primary, request.having(primary))
    fits = FoldResults(summaries, setup) if setup.resamples else None
    resampling = Resampling(whole, setup, ways, fits)
    metrics = estimates(resampling, request, options.confidence)
    overall = {(row.model, row.metric): row for row in metrics if row.class_name is None}
    leader = leader_on(primary, names, overall)
    champion = None if request.champion is None else names[request.champion]
    pairwise_tests = PairwiseTests(request, setup, options, champion or leader)
    shown = headline(request, setup, isinstance(whole, NumberSummary) and overall[names[0], "mape"].value is None)
    with_named_test = [metric for metric in request.catalogue.values() if metric.tested_as == metric.key]
    tested = {metric.key: metric for metric in [*shown, *with_named_test]}.values()
    differences = [row for metric in tested for row in pairwise_tests.differences(resampling, metric)]
    pairs = pairwise_tests.every_pair(resampling, differences)
    skill = {
        names[model]: beats_baseline(resampling, skill_metric(primary), model, options.confidence)
        for model in request.having(primary)
    }
    evidence = Evidence(
        metric=primary,
        estimates={name: overall[name, primary.key] for name in names if (name, primary.key) in overall},
        pairs=pairs,
        leader=leader,
        champion=champion,
        backwards=[row.model for row in backwards_models(overall, resampling)],
        unskilled=[name for name, beats in skill.items() if beats is False],
        is_horizon_short=any(outlasts_horizon(resampling, primary, pair) for pair in pairwise_tests.family(primary)),
        models=len(names),
        rows=round(whole.row_counts.rows / resampling.repeats),
        confidence=options.confidence,
        margin=options.margin,
        caveat=notices.origin_caveat(setup),
    )
    by_segment = segment_results(summaries, resampling, pairwise_tests)
    changed = changes(predictions.rows, setup, whole, pairwise_tests.reference, primary)
    search, slices = (
        explore(predictions.rows, resampling, pairwise_tests, differences) if options.explore else (None, [])
    )

    result = Comparison(
        version=VERSION,
        date=report_date(),
        title=options.title,
        lang="en",
        paper="letter" if options.paper == "letter" else "a4",
        options=options.on_record(),
        notes=notes,
        fields=options.record(),
        sections=options.section_names(),
        task=setup.task,  # type: ignore[arg-type]
        actual=predictions.actual,
        rows=whole.row_counts.rows,
        weight=float(whole.row_counts.weight) if setup.weight else None,
        classes=setup.classes,
        class_counts=list(map(count, whole.row_counts.class_weights.tolist())),
        positive=setup.classes[setup.positive] if setup.task == "binary" else None,
        models=names,
        rules=predictions.rules,
        confidence=options.confidence,
        margin=options.margin,
        champion=champion,
        reference=pairwise_tests.reference,
        dependence=notices.dependence(resampling),
        headline=[metric.key for metric in shown],
        own_metrics={each.key: each.higher_is_better for each in losses},
        verdict=verdict(evidence),
        findings=[],
        notices=[*predictions.notices, *notices.notices(summaries, resampling, request)],
        requirements=[gate.check(evidence, overall) for gate in request.gates],
        inputs=predictions.inputs(),
        metrics=metrics + by_segment.metrics,
        baseline=baseline_values(resampling, request),
        alteryx=errors_table(metrics, whole, setup),
        differences=differences + by_segment.differences,
        pairs=pairs,
        segments=by_segment.segments,
        backtests=by_segment.backtests,
        changes=changed.flips,
        swaps=changed.swaps,
        concentrations=changed.concentrations,
        fairness=by_segment.fairness,
        double_lifts=changed.double_lifts,
        forecasting=forecasting(predictions.rows, whole, pairwise_tests.reference, setup, not options.no_points),
        search=search,
        slices=slices,
        fits=fit_values(fits, request) if fits else [],
        **_panels(whole, resampling, options),
    )
    if options.no_points:
        result = without_row_values(result)
    found, checks = findings(
        CheckContext(result, request.catalogue | {primary.key: primary}, overall, resampling, skill)
    )
    return replace(result, findings=found, checks=checks).in_language(options.lang), changed.change_job


def _panels(whole: Summary, resampling: Resampling, options: Options) -> dict[str, Any]:
    setup = resampling.setup
    if isinstance(whole, NumberSummary):
        return {
            "lorenz": residuals.lorenz_curves(whole, setup),
            "scatters": residuals.scatters(whole, setup),
            "distributions": residuals.error_distributions(whole, setup),
            "bands": residuals.bias(whole, resampling, options.confidence),
        }
    assert isinstance(whole, ClassSummary)
    panels = {
        "confusion": curves.confusion(whole, setup),
        "curves": curves.curves(whole, setup),
        "reliability": calibration.reliability(whole, resampling, options.confidence),
    }
    if setup.task == "multiclass":
        return panels
    return panels | {
        "gains": curves.gains(whole, setup),
        "thresholds": thresholds.thresholds(whole, setup, options.no_points),
        "fine_thresholds": thresholds.fine_thresholds(whole, setup),
        "treat_all": thresholds.treat_all(whole, setup),
        "best_thresholds": thresholds.best_thresholds(whole, setup, options.costs(), options.no_points),
        "bands": calibration.bands(whole, resampling, options.confidence),
        "distributions": calibration.score_distributions(whole, setup),
    }
