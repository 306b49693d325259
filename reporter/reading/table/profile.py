"""What a whole column holds, as a small summary that merges."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reporter import limits
from reporter.reading.table import cells
from reporter.summaries.merging import Extent

MOST_DISTINCT = limits.CLASSES + 10  # room for the spellings of a missing value


class Profile(Struct, frozen=True):
    counts: dict[str, int] | None  # of each text; None where there are too many
    numbers: int  # finite ones
    others: int  # cells that are neither a number nor missing
    total: float
    extent: Extent
    is_whole: bool
    is_nested: bool
    is_text: bool = False  # by its type, whatever the cells look like

    @classmethod
    def of(cls, column: cells.Column, decimal: str | None) -> "Profile":
        if pa.types.is_nested(column.type):
            return cls(None, 0, len(column), 0.0, Extent(), False, True)
        counts = _counts(column)
        if counts is None:
            read = cells.numbers(column, decimal)
            values, weights, others = read.values, None, len(read.unreadable)
        else:  # each distinct text is read once
            read = cells.numbers(pa.array(list(counts), pa.string()), "point" if cells.is_number(column) else decimal)
            values, weights = read.values, np.array(list(counts.values()))
            others = int(weights[read.unreadable].sum())
        with np.errstate(all="ignore"):
            if not np.isfinite(values.sum()):
                finite = np.isfinite(values)
                values = values[finite]
                weights = None if weights is None else weights[finite]
            size, total = (len(values), values.sum()) if weights is None else (weights.sum(), (values * weights).sum())
        is_whole = all((part == np.round(part)).all() for part in (values[:100], values))
        kinds = is_whole, cells.is_nested(column), cells.is_text(column)
        return cls(counts, int(size), others, float(total), Extent.of(values), *kinds)

    @classmethod
    def merged(cls, parts: Sequence["Profile"]) -> "Profile":
        counts: Counter[str] = Counter()
        for part in parts:
            counts.update(part.counts)
        is_few = len(counts) <= MOST_DISTINCT and all(part.counts is not None for part in parts)
        return cls(
            dict(counts) if is_few else None,
            sum(part.numbers for part in parts),
            sum(part.others for part in parts),
            sum(part.total for part in parts),
            Extent.merged([part.extent for part in parts]),
            all(part.is_whole for part in parts),
            parts[0].is_nested,
            parts[0].is_text,
        )

    @property
    def is_numeric(self) -> bool:
        """Mostly numbers. The odd text among them is refused later, where its line is known."""
        return self.numbers > self.others

    @property
    def is_fractional(self) -> bool:
        return self.is_numeric and not self.is_whole

    @property
    def is_probability(self) -> bool:
        return self.is_numeric and self.extent.within(0, 1)

    @property
    def is_empty(self) -> bool:
        return not (self.numbers or self.others)

    @property
    def mean(self) -> float:
        return self.total / max(self.numbers, 1)


def _counts(column: cells.Column) -> dict[str, int] | None:
    if pa.types.is_null(column.type):
        column = cells.texts(column)
    if len(pc.unique(column.slice(0, 2 * MOST_DISTINCT))) > MOST_DISTINCT:
        return None
    found = pc.value_counts(column)
    if len(found) > MOST_DISTINCT:
        return None
    counts: Counter[str] = Counter()
    for text, count in zip(cells.texts(found.field(0)).to_pylist(), found.field(1).to_pylist(), strict=True):
        counts[text] += count
    return dict(counts)
