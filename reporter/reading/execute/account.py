"""The account of the input: what was read, what was used, and what was left out and why."""

from reporter import figures
from reporter.comparison import Input, Notice, Role
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading.execute.decode import Attrition, Decoder
from reporter.reading.sources import Source
from reporter.wording import Phrase, enumeration, phrase, rows_phrase

MOST_LOST = 0.05
MOST_IGNORED = 40  # names listed


def _reasons(no_truth: int, lacking: int, weightless: int) -> list[Phrase]:
    reasons = [
        (no_truth, phrase("{rows} with no true value", rows=rows_phrase(no_truth))),
        (lacking, phrase("{rows} that some model lacks", rows=rows_phrase(lacking))),
        (weightless, phrase("{rows} of weight 0", rows=rows_phrase(weightless))),
    ]
    return [words for count, words in reasons if count]


def check_attrition(attrition: Attrition, decoder: Decoder, options: Options) -> list[Notice]:
    used, no_truth, lacking, weightless = attrition.rows.tolist()
    lacked = [
        (plan, count) for plan, count in zip(decoder.models, attrition.lacked_by_model.tolist(), strict=True) if count
    ]
    with_truth = used + lacking + weightless
    if not with_truth:
        raise InputError(f"No row of {decoder.sources[0].name} has a true value. Check --actual.")
    if lacking == with_truth or (lacking > MOST_LOST * with_truth and not options.common_rows):
        who = ", ".join(f"{quoted(p.model.name)} ({decoder.sources[p.source].name}) lacks {n:,}" for p, n in lacked[:5])
        ids = " Ids are matched as text, so 007 is not 7." * decoder.is_joined_by_id
        way_out = (
            "Add them, or give --common-rows to compare on the rest." if lacking < with_truth else "No row is left."
        )
        raise InputError(
            f"{lacking:,} of {with_truth:,} rows ({figures.percent(lacking / with_truth)}) have no prediction from "
            f"some model: {who}.{ids} {way_out}"
        )
    if not used:
        raise InputError(
            f"Every weight in column {quoted(options.weight)} is 0, so there is nothing to measure. Check --weight."
        )
    notices = []
    if lacking:
        who_lacks = [phrase("{model} lacks {number}", model=plan.model.name, number=f"{n:,}") for plan, n in lacked]
        words = phrase(
            "Left out for all models: {rows} ({who}).", rows=rows_phrase(lacking), who=enumeration(who_lacks)
        )
        notices.append(Notice.of("rows_lacking", words))
    if reasons := _reasons(no_truth, 0, weightless):
        notices.append(Notice.of("rows_left_out", phrase("Left out: {reasons}.", reasons=enumeration(reasons))))
    return notices


def account_of(source: Source, counts: list[int], is_truth: bool) -> Input:
    origin, columns = source.table.origin, source.table.columns
    roles = source.roles | ({source.actual: phrase("true value")} if source.actual else {})
    ignored = [column for column in columns if column not in roles]
    if len(ignored) > MOST_IGNORED:
        ignored = [*ignored[:MOST_IGNORED], f"… (+{len(ignored) - MOST_IGNORED:,})"]
    return Input(
        name=source.file or origin.name,
        part=source.part,
        given_as=source.given_as,
        is_truth=is_truth,
        sha256=origin.sha256(),
        form=origin.form,
        rows_read=sum(counts),
        rows_used=counts[0],
        left_out=[*_reasons(*counts[1:]), *(phrase("not read: {what}", what=each) for each in origin.skipped)],
        roles=[Role(column, roles[column]) for column in columns if column in roles],
        ignored=ignored,
    )
