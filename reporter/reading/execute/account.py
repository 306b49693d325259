"""The account of the input: what was read, what was used, and what was left out and why."""

from collections import defaultdict

from msgspec.structs import astuple, replace

from reporter import formatting
from reporter.comparison import ColumnRole, Input, Notice
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading.execute.decode import Attrition, RowAccount
from reporter.reading.plan import Assignment, Basis, Plan, Role
from reporter.reading.sources import Source
from reporter.wording import Phrase, enumeration, phrase, rows_phrase

MOST_LOST = 0.05
MOST_IGNORED = 40  # names listed


def _reasons(counts: RowAccount) -> list[Phrase]:
    reasons = [
        (counts.filtered, phrase("{rows} that --where does not keep", rows=rows_phrase(counts.filtered))),
        (counts.unjudged, phrase("{rows} of samples that are not judged", rows=rows_phrase(counts.unjudged))),
        (
            counts.contested,
            phrase(
                "{rows} that another column or file marks as training or tuning rows",
                rows=rows_phrase(counts.contested),
            ),
        ),
        (counts.no_truth, phrase("{rows} with no true value", rows=rows_phrase(counts.no_truth))),
        (counts.lacking, phrase("{rows} that some model lacks", rows=rows_phrase(counts.lacking))),
        (counts.weightless, phrase("{rows} of weight 0", rows=rows_phrase(counts.weightless))),
    ]
    return [words for count, words in reasons if count]


def check_attrition(attrition: Attrition, plan: Plan, sources: list[Source], options: Options) -> list[Notice]:
    used, lacking, weightless = attrition.rows.used, attrition.rows.lacking, attrition.rows.weightless
    lacked = [(each, count) for each, count in zip(plan.readings, attrition.lacked_by_model, strict=True) if count]
    with_truth = used + lacking + weightless
    if not with_truth and attrition.rows.contested:
        raise InputError("The columns that mark samples leave no row unseen by all models. Choose one with --sample.")
    if not with_truth and attrition.rows.unjudged:
        raise InputError("No row of the samples that are judged has a true value. Check --judge-on and any --where.")
    if not with_truth:
        raise InputError(f"No row of {sources[0].table.name} has a true value. Check --actual and any --where.")
    if lacking == with_truth or (lacking > MOST_LOST * with_truth and not options.common_rows):
        who = ", ".join(f"{quoted(p.model.name)} ({sources[p.source].table.name}) lacks {n:,}" for p, n in lacked[:5])
        ids = " Ids are matched as text, so 007 is not 7." if plan.keys else ""
        message = (
            f"{lacking:,} of {with_truth:,} rows ({formatting.percent(lacking / with_truth)}) have no prediction from "
            f"some model: {who}.{ids}"
        )
        if lacking == with_truth:
            raise InputError(f"{message} No row is left.")
        text = phrase("{problem} Compare on the rest?", problem=message)
        plan.ask(text, (("--common-rows", ""),)).check_answered()
    if not used:
        what, column = ("weight", options.weight) if options.weight else ("count", options.count)
        raise InputError(
            f"Every {what} in column {quoted(column)} is 0, so there is nothing to measure. Check --{what}."
        )
    notices = []
    if lacking:
        who_lacks = [phrase("{model} lacks {number}", model=each.model.name, number=f"{n:,}") for each, n in lacked]
        words = phrase(
            "Left out for all models: {rows} ({who}).", rows=rows_phrase(lacking), who=enumeration(who_lacks)
        )
        notices.append(Notice.of("rows_lacking", words))
    filtered = attrition.rows.filtered + max(source.filtered for source in sources)
    if reasons := _reasons(replace(attrition.rows, lacking=0, unjudged=0, filtered=filtered)):
        notices.append(Notice.of("rows_left_out", phrase("Left out: {reasons}.", reasons=enumeration(reasons))))
    return notices


def role_words(each: Assignment) -> Phrase:
    model = each.model or ""
    return {
        Role.ACTUAL: phrase("true value"),
        Role.PREDICTION: phrase("prediction of {model}", model=model),
        Role.LABEL: phrase("predicted class of {model}", model=model),
        Role.SCORE: phrase("score of {model} for {name}", model=model, name=each.class_name or "?"),
        Role.CONFIDENCE: phrase("probability of the class that {model} predicts", model=model),
        Role.ID: phrase("id"),
        Role.MODEL_NAME: phrase("name of the model"),
        Role.WEIGHT: phrase("weight"),
        Role.COUNT: phrase("number of cases"),
        Role.SEGMENT: phrase("segment"),
        Role.FEATURE: phrase("feature"),
        Role.SAMPLE: phrase("sample"),
        Role.FOLD: phrase("fold"),
        Role.RUN: phrase("run"),
        Role.CLUSTER: phrase("cluster"),
        Role.TIME: phrase("time") if each.basis == Basis.OPTION else phrase("time, checked for serial correlation"),
        Role.SERIES: phrase("series"),
        Role.ORIGIN: phrase("origin of the forecast"),
        Role.BOUND: phrase("end of a prediction interval"),
        Role.FILTER: phrase("filter"),
        Role.UNUSED: phrase("unused"),
    }[each.role]


def account_of(plan: Plan, number: int, source: Source, counts: RowAccount) -> Input:
    origin = source.table.origin
    counts = replace(counts, filtered=counts.filtered + source.filtered)
    roles = defaultdict(list)
    for each in plan.assignments:
        if each.source == number and each.role != Role.UNUSED:
            roles[each.column].append(ColumnRole(each.column, role_words(each), each.model))
    ignored = [column for column in source.table.columns if column not in roles]
    if len(ignored) > MOST_IGNORED:
        ignored = [*ignored[:MOST_IGNORED], f"… (+{len(ignored) - MOST_IGNORED:,})"]
    return Input(
        name=source.file or origin.name,
        part=source.part,
        given_as=source.given_as,
        is_truth=not source.predicts,
        sha256=origin.sha256(),
        form=origin.form,
        rows_read=sum(astuple(counts)),
        rows_used=counts.used,
        left_out=[*_reasons(counts), *(phrase("not read: {what}", what=each) for each in origin.skipped)],
        roles=[role for column in source.table.columns for role in roles.get(column, ())],
        ignored=ignored,
    )
