"""Questions about how a table's columns relate, each answered by one pass over its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells
from reporter.reading.table.profile import Profile
from reporter.summaries.batch import Array
from reporter.summaries.merging import Extent


@dataclass(frozen=True)
class Score:
    """A column of numbers, or one place of the vectors in a column."""

    column: str
    place: int = 0
    width: int = 0


def score_columns(scores: Sequence[Score], columns: Cells) -> list[cells.Column]:
    widths = {score.column: score.width for score in scores if score.width}
    vectors = {name: cells.vector_elements(columns[name], width) for name, width in widths.items()}
    return [vectors[score.column][score.place] if score.width else columns[score.column] for score in scores]


def are_probabilities(table: Table, scores: Sequence[Score]) -> bool:
    """Whether every row lies in 0 to 1 and adds up to 1, give or take rounding to two decimals."""
    names = [score.column for score in scores]
    slack = max(0.02, 0.005 * min(len(scores), 10)) + 1e-9
    if not scores[0].width:
        profiles = table.profiles(names)
        if not all(each.extent.within(0, 1) for each in profiles) or abs(sum(each.mean for each in profiles) - 1) > 0.2:
            return False
    values, totals = table.total(names, partial(_row_totals, scores, table.origin.decimal))
    return values.within(0, 1) and totals.within(1 - slack, 1 + slack) and totals != Extent()


def _row_totals(scores: Sequence[Score], decimal: str | None, columns: Cells) -> list[Extent]:
    mark = "point" if scores[0].width else decimal
    values = [cells.numbers(column, mark).values for column in score_columns(scores, columns)]
    with np.errstate(all="ignore"):
        total = sum(values[1:], values[0])
    return [Extent.merged([Extent.of(each) for each in values if scores[0].width] or [Extent()]), Extent.of(total)]


@dataclass(frozen=True)
class Moments:
    rows: int
    total: float
    squares: float
    extent: Extent

    @classmethod
    def of(cls, values: Array) -> "Moments":
        values = values[np.isfinite(values)] if not np.isfinite(values).all() else values
        with np.errstate(over="ignore"):
            return cls(len(values), float(values.sum()), float(np.square(values).sum()), Extent.of(values))

    @property
    def mean(self) -> float:
        return self.total / max(self.rows, 1)


def scores_by_label(table: Table, label: str, score: str) -> dict[str, Moments]:
    return table.total([label, score], partial(_by_label, label, score, table.origin.decimal))


def _by_label(label: str, score: str, decimal: str | None, columns: Cells) -> dict[str, Moments]:
    distinct, places = cells.coded(columns[label])
    values, texts = cells.numbers(columns[score], decimal).values, np.array(distinct.to_pylist(), object)
    return {text: Moments.of(values[(texts == text)[places]]) for text in dict.fromkeys(texts[:20])}


class Scale:
    """The actuals' scale, to tell a regression's predictions from other numbers."""

    def __init__(self, table: Table, column: str) -> None:
        self._table, self._column, self._profile = table, column, table.profile(column)
        extent = self._profile.extent
        span = max(extent.high - extent.low, abs(self._profile.mean))
        self._reach = Extent(extent.low - span, extent.high + span)

    def holds(self, table: Table, column: str) -> bool:
        profile, actual = table.profile(column), self._profile
        if not profile.is_numeric:
            return False
        mean = (
            profile.mean
            if profile.extent.within(self._reach.low, self._reach.high)
            else self._tamed(table, column).mean
        )
        if abs(mean - actual.mean) <= 0.25 * abs(actual.mean):
            return True
        if actual.extent.low >= 0 and not actual.mean / 4 <= mean <= actual.mean * 4:
            return False
        own = self._tamed(self._table, self._column)
        return bool(abs(mean - actual.mean) <= np.sqrt(max(own.squares / max(own.rows, 1) - own.mean**2, 0)))

    def _tamed(self, table: Table, column: str) -> Moments:
        """With wild values pulled in, so that one of them does not disqualify a model."""
        return table.total([column], partial(_clipped, column, self._reach, table.origin.decimal))


def _clipped(column: str, reach: Extent, decimal: str | None, columns: Cells) -> Moments:
    return Moments.of(np.clip(cells.numbers(columns[column], decimal).values, reach.low, reach.high))


def is_probability(profile: Profile) -> bool:
    return profile.is_numeric and profile.extent.within(0, 1)
