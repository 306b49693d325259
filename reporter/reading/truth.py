"""Finding the column of true values."""

from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.facts import scores_by_label
from reporter.reading.sources import Source
from reporter.reading.table.base import Table
from reporter.summaries.merging import Extent


def find_actuals(sources: list[Source], options: Options) -> None:
    """Sets each source's `actual`. Beside a truth file, that is left until the prediction columns are known."""
    aside = [source for source in sources if not source.predicts]
    is_given_apart = options.truth is not None or any(source.table.find(options.actual or "") for source in aside)
    holders = aside if is_given_apart else [source for source in sources if source.predicts]
    for source in holders:
        source.actual = source.table.find(options.actual) if options.actual else _usual(source, sources, options)
    if any(source.actual for source in holders):
        return
    table = holders[0].table
    if options.actual:
        raise table.lacks(options.actual, "--actual")
    raise InputError(
        f"{table.name} has no column with a usual name for the true values; its columns are {listed(table.columns)}. "
        "Name the column with --actual" + ("." if is_given_apart else ", or the file that holds it with --truth.")
    )


def _usual(source: Source, sources: list[Source], options: Options) -> str | None:
    table = source.table
    predicted = {names.folded(spec.rpartition("=")[2]) for spec in options.predicted} if source.predicts else set()
    found = names.actual_candidates(column for column in table.columns if names.folded(column) not in predicted)
    if source.predicts:
        found = [column for column in found if not _is_pycaret_label(table, column)]
    elif not found:
        # A truth file's only column of substance, or the one that a submission is named after.
        found = [column for column in table.columns if not names.is_bookkeeping(column) and column not in options.id]
        if len(found) > 1:
            found = [column for column in found if all(other.table.find(column) for other in sources)]
            return found[0] if len(found) == 1 else None
    if len(found) > 1:
        raise InputError(
            f"{table.name} has several columns that could be the true values: {listed(found)}. "
            f"Choose one, as in --actual {quoted(found[0])}."
        )
    return found[0] if found else None


def _is_pycaret_label(table: Table, column: str) -> bool:
    """`Label` beside `Score` is the truth in most files. In PyCaret 2's it is the prediction, and follows the score."""
    others = [name for name in table.columns if not names.is_bookkeeping(name)]
    if names.folded(column) != "label" or not (score := table.find("score")) or len(others) < 3:
        return False
    if not table.profile(score).extent.within(0, 1) or table.profile(column).counts is None:
        return False
    ranges = sorted((each.extent for each in scores_by_label(table, column, score).values() if each.rows), key=_low)
    return len(ranges) != 2 or ranges[0].low >= 0.5 or ranges[0].high <= ranges[1].low


def _low(extent: Extent) -> float:
    return extent.low
