"""What each command does. Each returns its exit status."""

from collections.abc import Iterable
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from reporter import progress
from reporter.api import load
from reporter.comparison import Notice
from reporter.config import split_name
from reporter.options import options_from
from reporter.output.escaping import printable
from reporter.output.files import check_outputs, write_all
from reporter.output.formats import terminal
from reporter.reading.execute.account import role_words
from reporter.result import Result
from reporter.review import Review
from reporter.streams import say, warn
from reporter.verify.check import Outcome
from reporter.wording import Language, phrase

DONE, MISMATCH, NOT_MET = 0, 1, 3
DEFAULT_OUTPUT = ["report.html"]


def _review(files: list[str], config: str | None, options: dict[str, Any]) -> Review:
    return Review([split_name(file) for file in files] or None, config, options)


def _tell(notices: Iterable[Notice]) -> None:
    for notice in notices:
        warn(printable(notice.text))


def compare(
    files: list[str], config: str | None, out: list[str] | None, helper: Executor | None, **options: Any
) -> int:
    review = _review(files, config, options)
    with progress.shown():
        result = review.run(out or review.outputs or DEFAULT_OUTPUT, helper)
    say(terminal.summary(result.comparison))
    _tell(result.notices)
    return DONE if result.passed else NOT_MET


def inspect(files: list[str], config: str | None, **options: Any) -> int:
    """Where a question is open, it shows the plan that the likeliest answers give, and then asks."""
    review = _review(files, config, options)
    with progress.shown():
        plan, sources = review.plan()
    _ = Language(review.options.lang)
    for number, source in enumerate(sources):
        own = [(a.column, role_words(a), a.why) for a in plan.assignments if a.source == number]
        own += [(c, phrase("unused"), phrase("nothing gives it a role")) for c in plan.free(number, source.table)]
        place = {column: at for at, column in enumerate(source.table.columns)}
        say(terminal.column_roles(source.table.name, sorted(own, key=lambda row: place[row[0]]), _))
    with progress.shown():
        predictions = review.read((plan, sources))
    positive = plan.classes.names[plan.positive] if plan.task == "binary" else None
    say(terminal.account(predictions.inputs(), predictions.rules, plan.task, plan.classes.names, positive, _))
    _tell(predictions.notices)
    return DONE


def render(result: str, out: list[str] | None, **given: Any) -> int:
    from reporter.output.sections import check_sections

    options, saved = options_from(given), load(result)
    comparison = saved.comparison.in_language(options.lang) if given["lang"] else saved.comparison
    comparison = replace(comparison, paper=options.paper) if given["paper"] else comparison
    comparison = replace(comparison, sections=options.section_names()) if given["sections"] else comparison
    outputs = out or DEFAULT_OUTPUT
    check_sections(options.section_names())
    check_outputs(outputs, [options.errors_out], saved.inputs)
    retold = Result(comparison, options.theme, saved.inputs, saved.saved_as)
    summary = repr(retold)
    with progress.shown():
        write_all(retold.files(outputs, options), saved.inputs)
    say(summary)
    return DONE


def verify(report: str, files: list[str], theme: str | None) -> int:
    from reporter.verify.report import verify_report

    with progress.shown():
        checks = verify_report(Path(report), [Path(file) for file in files], theme)
    for check in checks:
        say(f"{check.outcome:<7} {printable(check.text)}")
    outcomes = {check.outcome for check in checks}
    if Outcome.CHANGED in outcomes:
        say("The report does NOT match.")
        return MISMATCH
    is_whole = Outcome.SKIPPED not in outcomes
    say("The report matches its files." if is_whole else "What could be checked holds, but that is not all of it.")
    return DONE
