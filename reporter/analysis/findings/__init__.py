"""What a reviewer should know beyond the verdict. Each check gives at most one finding, with its evidence."""

from reporter.analysis.findings import models, rows
from reporter.analysis.findings.context import CheckContext
from reporter.comparison import Notice


def findings(context: CheckContext) -> tuple[list[Notice], dict[str, bool]]:
    """The findings, and for each check that suits the task, whether these data allow it."""
    result = context.result
    keys = {key for (_, key), row in context.overall.items() if row.value is not None}
    is_binary = result.task == "binary"
    is_regression = result.task == "regression"
    has_rivals = len(result.models) > 1
    levels = [level for segment in result.segments for level in segment.levels]
    # The gravest first: the check, whether it suits the task, and whether it can be made.
    table = [
        (models.backwards, not is_regression, "auc" in keys),
        (rows.training_rows, True, result.samples is not None),
        (models.too_perfect, True, result.rows >= 30),
        (models.no_skill, True, None not in context.beats_baseline.values()),
        (rows.declines, True, all(rows.tested_and_later(context))),
        (rows.overfitting, True, all(rows.fitted_and_unseen(context))),
        (models.identical, has_rivals, True),
        (rows.few_of_a_class, not is_regression, True),
        (models.flags_nobody, is_binary, "recall" in keys),
        (models.misses_a_class, result.task == "multiclass", "recall" in keys),
        (rows.worse_in_a_slice, result.search is not None, bool(result.search and result.search.detectable)),
        (rows.worse_in_a_segment, has_rivals, any(row.segment and row.test for row in result.differences)),
        (models.miscalibrated, is_binary, "brier" in keys),
        (models.biased, is_regression, True),
        (models.narrow_intervals, any(key.startswith("coverage@") for key in keys), True),
        (rows.shifted, True, any(psi is not None for level in levels for psi in level.psi)),
        (models.ranking_changes, has_rivals, True),
    ]
    found = [Notice.of(check.__name__, words) for check, suits, _ in table if suits and (words := check(context))]
    return found, {check.__name__: is_possible for check, suits, is_possible in table if suits}
