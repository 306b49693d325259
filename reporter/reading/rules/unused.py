"""Columns whose names do not mark them as models, although their values do."""

import numpy as np

from reporter.errors import quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.names import Word
from reporter.reading.plan import OF_A_MODEL, Basis, Plan, Role, all_of
from reporter.reading.rules.join import truth_beside
from reporter.reading.rules.models import class_share, is_only_a_score, predicted_answer
from reporter.reading.sources import Source
from reporter.reading.table.profile import Profile
from reporter.reading.table.sample import Sample, is_derived, skill
from reporter.wording import enumeration, phrase

MOST_CELLS = 1 << 22  # a larger table's unused columns are taken to be features, and are not read


def passed_over(plan: Plan, sources: list[Source], _: Options) -> Plan:
    """A notice where the names say which columns are the models, and a question where they hardly do."""
    for number, source in enumerate(sources):
        table, own = source.table, plan.having(*OF_A_MODEL, source=number)
        if (
            not own
            or any(each.basis > Basis.NAME for each in own)
            or not (columns := _like_models(plan, sources, number))
        ):
            continue
        truth = truth_beside(plan, sources, number)
        models = [table.sample(each.column) for each in own[:20]]
        skills = np.nan_to_num([skill(truth, each) for each in models], nan=1)
        rivals = {c: skill(truth, table.sample(c)) for c in columns if _is_like_a_model(table.sample(c), truth, models)}
        # Forecasts often do no better than the mean, so among amounts it is enough to be as close as the models.
        least = min(skills) / 2 if plan.task != "regression" or min(skills) > 0.3 else min(np.median(skills), 0.15)
        found = [c for c, fit in rivals.items() if max(_least_skill(plan, table.sample(c)), least) < fit < 1]
        if not found:
            continue
        about = {"file": table.name, "columns": enumeration([quoted(column) for column in found])}
        is_hardly_named = all(
            each.basis == Basis.VALUES or (is_only_a_score(each.column) and each.role != Role.LABEL) for each in own
        )
        are_siblings = all(any(names.holds_name(c, each.model) for each in own if each.model) for c in found)
        if is_hardly_named or are_siblings or (max(skills) < 0.2 and max(map(rivals.__getitem__, found)) > 0.5):
            text = phrase("In {file}, {columns} could be predictions too. Are they models?", **about)
            plan = plan.ask(
                text, predicted_answer(plan, number) + all_of("--predicted", found), all_of("--ignore", found)
            )
        else:
            words = phrase(
                "In {file}, {columns} could be predictions too, but went unused. To compare them, use --predicted.",
                **about,
            )
            plan = plan.note("unused_columns", words)
    return plan


def _least_skill(plan: Plan, values: Sample) -> float:
    if not values.is_fractional:
        return 0.4
    return -np.inf if plan.task == "regression" else 0.15


def _like_models(plan: Plan, sources: list[Source], number: int) -> list[str]:
    """The unused columns that hold what a model's would."""
    table, truth = sources[number].table, sources[plan.actual.source].table
    free = [
        c for c in plan.free(number, table) if not names.kinds(c) & {Word.DERIVED, Word.MEASURE, Word.TRUTH, Word.LABEL}
    ]
    free = [c for c in free if not (names.is_id(c) or names.is_index(c) or names.is_exposure(c))]
    free = [c for c in free if truth is table or not truth.find(c)]
    free = free if len(free) <= 10 or len(free) * table.rows <= MOST_CELLS else []
    scores = [a.column for a in plan.having(Role.UNUSED, source=number) if a.basis == Basis.NAME]

    def is_like(column: str, profile: Profile) -> bool:
        if plan.task == "regression":
            return profile.is_numeric
        is_score = plan.task == "binary" and (profile.is_probability or Word.SCORE in names.kinds(column))
        return is_score or class_share(profile, plan.classes) > 0.9

    columns = [*free[:100], *filter(is_only_a_score, scores[:10])]
    return [
        column for column, profile in zip(columns, table.profiles(columns), strict=True) if is_like(column, profile)
    ]


def _is_like_a_model(values: Sample, truth: Sample, models: list[Sample]) -> bool:
    """A feature that lies in 0 to 1 may rank the rows well, but has another mean than the probabilities."""
    if any(is_derived(values, truth, model) for model in models):
        return False
    means = [np.nanmean(each.numbers) for each in models if each.is_fractional and np.nanmax(each.numbers) <= 1]
    if not (
        means
        and len(truth.levels) == 2
        and values.is_fractional
        and 0 <= np.nanmin(values.numbers) < np.nanmax(values.numbers) <= 1
    ):
        return True
    return bool(np.isclose(np.nanmean(values.numbers), means, rtol=0.5, atol=0).any())
