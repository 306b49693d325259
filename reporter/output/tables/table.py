"""A table of formatted cells, and the columns that most tables are made of."""

import math
import statistics
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from reporter import formatting
from reporter.comparison import Difference, Estimate, Outcome
from reporter.metrics import Metric
from reporter.output.charts.spec import PAGE

Tone = Literal["best", "notable"] | Outcome
LETTER, SMALL_LETTER, SWATCH, WIDEST_TEXT = 4.2, 2.75, 22, 85  # points


class Cell(Struct, frozen=True):
    text: str
    value: float | None = None  # what it sorts by, and what a workbook holds
    under: str = ""  # a second, smaller line
    tone: Tone | None = None
    kind: Literal["number", "text", "formula", "sign"] = "number"
    model: int | None = None  # the model that it names
    shade: int | None = None  # from 0 to 6, in a confusion matrix

    @property
    def is_text(self) -> bool:
        return self.kind in ("text", "formula")

    @property
    def is_bold(self) -> bool:
        return self.tone in ("best", "notable")


class Row(Struct, frozen=True):
    cells: list[Cell]
    model: int | None = None
    is_muted: bool = False
    starts_group: bool = False


class Column(Struct, frozen=True):
    name: str
    group: str = ""  # a heading that it shares with its neighbours
    model: int | None = None  # the one model that it is about


class Table(Struct, frozen=True, dict=True):
    title: str
    columns: Sequence[str | Column]
    rows: list[Row]
    caption: str = ""
    labels: int = 1  # leading columns that say what a row is about
    model: int | None = None  # the one model that the whole table is about
    notes: list[str] = field(default_factory=list)
    # A list's rows may come in any order.
    kind: Literal["list", "alteryx", "headline", "samples", "grouped", "pairs", "matrix", "bands", "glossary"] = "list"

    @cached_property
    def heads(self) -> list[Column]:
        return [Column(each) if isinstance(each, str) else each for each in self.columns]

    @property
    def is_titled(self) -> bool:
        """Page one's tables explain themselves."""
        return self.kind not in ("headline", "samples")

    def groups(self) -> list[tuple[str, int]]:
        """Each shared heading with its number of columns; none where no column has one."""
        runs = [(name, len(list(run))) for name, run in groupby(self.heads, lambda head: head.group)]
        return runs if any(name for name, _ in runs) else []

    def is_text(self, column: int) -> bool:
        return any(row.cells[column].is_text for row in self.rows[:3])

    def widths(self) -> list[float]:
        """Roughly what each column needs on paper, in points. Text and headings wrap, and numbers do not."""

        def width(cell: Cell) -> float:
            if cell.is_text:
                return min(LETTER * _letters(cell.text), WIDEST_TEXT) + SWATCH * (cell.model is not None)
            return max(LETTER * len(cell.text), SMALL_LETTER * len(cell.under))

        def longest_word(name: str) -> int:
            return max((min(len(word), 12) for word in name.split(" ")), default=0)

        columns = zip(*(row.cells for row in self.rows), strict=True)
        padding = 1 if self.kind == "pairs" and len(self.columns) > 9 else 6
        return [
            max(LETTER * longest_word(head.name), *map(width, cells)) + padding
            for head, cells in zip(self.heads, columns, strict=True)
        ]

    def in_parts(self, page: float = PAGE) -> list["Table"]:
        """Narrow enough for a page: each part repeats the label columns."""
        if self.is_text(len(self.columns) - 1):  # a row is one statement, and its text can wrap
            return [self]
        widths, size = self.widths(), len(self.columns) - self.labels
        room, own = page - sum(widths[: self.labels]), widths[self.labels :]
        for parts in range(1, size + 1):
            width = math.ceil(size / parts)
            if all(sum(own[at : at + width]) <= room for at in range(0, size, width)):
                break

        def part(cells: Sequence, start: int) -> list:
            return [*cells[: self.labels], *cells[self.labels + start : self.labels + start + width]]

        return [
            replace(self, columns=part(self.columns, at), rows=[replace(r, cells=part(r.cells, at)) for r in self.rows])
            for at in range(0, size, width)
        ]


def _letters(text: str) -> int:
    """An East Asian character counts as two."""
    return (len(text) + len(text.encode(errors="replace"))) // 2


def text(words: str, model: int | None = None) -> Cell:
    return Cell(words, kind="text", model=model)


def numbers(values: Sequence[float | None], digits: int = 4) -> list[Cell]:
    decimals = formatting.decimals_for(values, digits)
    return [Cell(formatting.number(value, decimals), value) for value in values]


def span(low: float | None, high: float | None, decimals: int) -> str:
    if low is None or high is None:
        return ""
    between = "; " if max(-low, high) >= 1000 else ", "  # where the numbers hold commas themselves
    return f"[{formatting.number(low, decimals)}{between}{formatting.number(high, decimals)}]"


def supported_decimals(intervals: Iterable[tuple[float | None, float | None]], most: int) -> int:
    """Those that give the usual interval's half-width two digits. Further digits would be noise."""
    reaches = [(high - low) / 2 for low, high in intervals if low is not None and high is not None and high > low]
    if not reaches:
        return most
    return max(0, min(most, 1 - math.floor(math.log10(statistics.median_low(reaches)))))


def estimate_cells(
    metric: Metric,
    rows: Sequence[Estimate | None],
    extra: Sequence[float | None] = (),
    intervals: bool = True,
    all_digits: bool = False,
) -> list[Cell]:
    """One metric for several models with the best marked, then `extra` values such as the baseline's."""
    values = [row.value if row else None for row in rows]
    # One wild model must not take the decimals from the rest.
    sizes = sorted(abs(value) for value in values if value)
    decimals = formatting.decimals_for([statistics.median_low(sizes)] if sizes else extra)
    if metric.bounds[1] <= 2 and (metric.direction > 0 or not sizes or sizes[-1] > 1e-2):
        decimals = 4
    if not all_digits:
        decimals = supported_decimals([(row.low, row.high) for row in rows if row], decimals)
    merits = [metric.merit(value) if value is not None else None for value in values]
    rivals = [merit for merit in merits if merit is not None]
    best = max(rivals) if len(set(rivals)) > 1 else None
    cells = [
        Cell(
            formatting.number(value, decimals),
            value,
            span(row.low, row.high, decimals) if row and intervals else "",
            "best" if best is not None and merit == best else None,
        )
        for row, value, merit in zip(rows, values, merits, strict=True)
    ]
    slack = 1e-12 * max(sizes, default=0)  # a baseline's 0 may come with rounding
    return cells + [
        Cell(formatting.number(0 if value and abs(value) < slack else value, decimals), value) for value in extra
    ]


def difference_cells(rows: Sequence[Difference | None]) -> list[Cell]:
    decimals = formatting.decimals_for([end for row in rows if row for end in (row.difference, row.low, row.high)], 3)
    decimals = supported_decimals([(row.low, row.high) for row in rows if row], decimals + 1)
    return [
        Cell(formatting.number(row.difference, decimals, sign=True), row.difference, span(row.low, row.high, decimals))
        if row
        else Cell("")
        for row in rows
    ]
