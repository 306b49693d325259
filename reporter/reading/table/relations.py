"""How a table's columns relate on all of its rows. Each answer takes one pass, and merges."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells
from reporter.summaries.merging import Extent


def are_probabilities(table: Table, columns: Sequence[str]) -> bool:
    """Whether every row lies in 0 to 1 and adds up to 1, give or take rounding to two decimals."""
    profiles = table.profiles(columns)
    slack = max(0.02, 0.005 * min(len(columns), 10)) + 1e-9
    if not all(each.is_probability for each in profiles) or abs(sum(each.mean for each in profiles) - 1) > 0.2:
        return False
    totals = table.total(columns, partial(_row_totals, table.origin.decimal))
    return totals.within(1 - slack, 1 + slack) and totals != Extent()


def _row_totals(decimal: str | None, columns: Cells) -> Extent:
    return Extent.of(sum((cells.numbers(column, decimal).values for column in columns.values()), np.zeros(1)))


def ranges_by_label(table: Table, label: str, score: str) -> dict[str, Extent]:
    """The range of the score beside each of the first few labels."""
    ranges = table.total([label, score], partial(_ranges, label, score, table.origin.decimal))
    return {text: extent for text, extent in ranges.items() if extent != Extent()}


def _ranges(label: str, score: str, decimal: str | None, columns: Cells) -> dict[str, Extent]:
    distinct, places = cells.coded(columns[label])
    values = cells.numbers(columns[score], decimal).values
    texts = np.array(distinct.to_pylist(), object)
    return {text: Extent.of(values[(texts == text)[places]]) for text in dict.fromkeys(texts[:20])}
