"""The rules in the order in which they run."""

from collections.abc import Callable

from reporter.errors import InputError
from reporter.options import Options
from reporter.reading.plan import Plan
from reporter.reading.rules import (
    classes,
    clusters,
    features,
    folds,
    forecasts,
    join,
    long,
    models,
    naming,
    options,
    pairs,
    rows,
    samples,
    scores,
    task,
    truth,
    unfit,
    unused,
)
from reporter.reading.sources import Source, by_model

Rule = Callable[[Plan, list[Source], Options], Plan]

RULES: tuple[Rule, ...] = (
    options.named_columns,
    features.reserve,
    truth.find_truth,
    task.true_classes,
    samples.samples,
    models.find_models,
    long.long_table,
    join.find_keys,
    unfit.other_targets,
    unfit.derived_columns,
    task.amounts_or_classes,
    unfit.unfit_columns,
    pairs.labels_and_scores,
    pairs.one_model_in_two_columns,
    naming.name_models,
    task.unknown_outcomes,
    task.failure_codes,
    classes.settle_classes,
    classes.label_classes,
    classes.score_classes,
    classes.predicted_classes,
    scores.confidence_or_score,
    scores.positive_class,
    scores.readings,
    forecasts.origin,
    forecasts.series,
    forecasts.bounds,
    unused.passed_over,
    rows.weights,
    rows.counts,
    folds.folds_and_runs,
    clusters.clusters,
    rows.time,
    rows.segments,
    features.features,
    rows.ids_to_list,
    options.filters,
    options.repeated_names,
)


def plan_for(sources: list[Source], given: Options) -> tuple[Plan, list[Source]]:
    """The sources come back split by model, where one turns out to be a long table."""
    plan = make_plan(sources, given)
    while plan.model_columns:
        sources = by_model(sources, plan.model_columns)
        plan = make_plan(sources, given)
    return plan, sources


def make_plan(sources: list[Source], given: Options, rules: tuple[Rule, ...] = RULES) -> Plan:
    plan = Plan()
    for rule in rules:
        try:
            plan = rule(plan, sources, given)
        except InputError:
            if not plan.questions:
                raise
            break  # another answer may mend it
        if plan.model_columns:
            break
    return plan
