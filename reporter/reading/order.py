"""The signs that files which share no id cannot be matched row by row."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.cells import Column
from reporter.reading.table.keys import key_codes
from reporter.reading.table.local import LocalTable
from reporter.reading.table.times import any_time_format

MOST_COMPARED = 20  # shared columns whose order is checked
IF_IN_STEP = "If the rows are in the same order after all, give --row-order."


def shared_columns(sources: Sequence[Source], predictions: Sequence[set[str]]) -> list[str]:
    """By their names in the first source."""
    others = [
        {names.squashed(c) for c in s.table.columns if c not in own}
        for s, own in zip(sources, predictions, strict=True)
    ]
    return [column for column in sources[0].table.columns if all(names.squashed(column) in each for each in others)]


def check_row_order(sources: list[Source], predictions: Sequence[set[str]], options: Options) -> None:
    first = sources[0].table
    for source in sources[1:]:
        if source.table.rows != first.rows:
            header = " If a file has no header, give --no-header." if abs(source.table.rows - first.rows) == 1 else ""
            raise InputError(
                f"{first.name} has {first.rows:,} rows and {source.table.name} has {source.table.rows:,}, and they "
                f"share no id, so their rows cannot be matched. Add an id column to each and name it with --id.{header}"
            )
    if options.row_order:
        return
    # The first two sources cover a truth file and the first file of predictions.
    for at in range(min(2, len(sources) - 1)):
        for other in range(at + 1, len(sources)):
            shared = shared_columns([sources[at], sources[other]], [predictions[at], predictions[other]])
            _check_pair(sources[at], sources[other], shared, options)


def _check_pair(first: Source, second: Source, shared: list[str], options: Options) -> None:
    both, times = f"{first.table.name} and {second.table.name}", names.time_columns(shared)
    times += filter(None, [first.table.find(options.time or "")])
    compared = sorted(shared, key=lambda name: not names.is_bookkeeping(name))[:MOST_COMPARED]
    moved = [
        name
        for name in compared
        if name != first.actual
        and (is_reordered(first, name, second, name) or (name in times and _is_shifted(first, second, name)))
    ]
    if named := [name for name in moved if not names.is_index(name)]:
        raise InputError(
            f"{both} list their rows in different orders, as {listed(named, 3)} shows. Name each column that is needed "
            f"to identify a row, as in --id {quoted(named[0])}. {IF_IN_STEP}"
        )
    if moved:
        raise InputError(
            f"{both} have unnamed row labels (a pandas index) in different orders. If one was only numbered afresh, "
            f"and the rows are in the same order, give --row-order. "
            f"If the labels identify rows, give --id {quoted(moved[0])}."
        )
    for ours, theirs in product(*(filter(names.is_id, source.table.columns) for source in (first, second))):
        if is_reordered(first, ours, second, theirs):
            raise InputError(
                f"{both} list their rows in different orders, if {quoted(ours)} and {quoted(theirs)} are the same id. "
                f"If so, give --id {quoted(ours)} --id {quoted(theirs)}. {IF_IN_STEP}"
            )


def _column(source: Source, name: str) -> Column | None:
    """None on Spark, whose rows have no order."""
    table, column = source.table, source.table.find(name) or name
    return table.load([column])[column] if isinstance(table, LocalTable) else None


def is_reordered(first: Source, name: str, second: Source, other_name: str) -> bool:
    """Whether the two columns hold the same values in different orders."""
    ours, theirs = _column(first, name), _column(second, other_name)
    if ours is None or theirs is None or len(ours) != len(theirs) or cells.vector_width(ours):
        return False
    if cells.single(ours).equals(cells.single(theirs)):
        return False
    ours, theirs = key_codes([[ours], [theirs]])
    return bool((ours != theirs).any() and (np.sort(ours) == np.sort(theirs)).all())


def _is_shifted(first: Source, second: Source, name: str) -> bool:
    """Whether some of the same times are on other rows. Times that have nothing in common may be those of scoring."""
    times = []
    for source in (first, second):
        column, values = source.table.find(name) or name, _column(source, name)
        if (
            values is None
            or source.table.profile(column).is_fractional
            or not (clock := any_time_format(source.table, column))
        ):
            return False
        times.append(clock.read(values))
    return bool((np.isin(times[0], times[1]) & (times[0] != times[1])).any())
