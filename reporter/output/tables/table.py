"""A table of formatted cells, and the columns that most tables are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

from reporter import figures
from reporter.comparison import Difference, Estimate, Outcome
from reporter.metrics import METRICS

Tone = Literal["best", "notable"] | Outcome


@dataclass(frozen=True)
class Cell:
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


@dataclass(frozen=True)
class Row:
    cells: list[Cell]
    model: int | None = None
    is_muted: bool = False
    starts_group: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    group: str = ""  # a heading that it shares with its neighbours
    model: int | None = None  # the one model that it is about


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str | Column]
    rows: list[Row]
    caption: str = ""
    labels: int = 1  # leading columns that say what a row is about
    model: int | None = None  # the one model that the whole table is about
    notes: list[str] = field(default_factory=list)
    # A list's rows may come in any order.
    kind: Literal["list", "headline", "samples", "grouped", "pairs", "matrix", "bands", "glossary"] = "list"
    most_columns: int = 6  # that fit a page beside the labels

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

    def in_parts(self) -> list["Table"]:
        """Narrow enough for a page: each part repeats the label columns."""
        size = len(self.columns) - self.labels
        parts = -(-size // self.most_columns) or 1
        width = -(-size // parts) or 1

        def part(cells: Sequence, start: int) -> list:
            return [*cells[: self.labels], *cells[self.labels + start : self.labels + start + width]]

        return [
            replace(self, columns=part(self.columns, at), rows=[replace(r, cells=part(r.cells, at)) for r in self.rows])
            for at in range(0, max(size, 1), width)
        ]


def text(words: str, model: int | None = None) -> Cell:
    return Cell(words, kind="text", model=model)


def numbers(values: Sequence[float | None], digits: int = 4) -> list[Cell]:
    decimals = figures.decimals_for(values, digits)
    return [Cell(figures.number(value, decimals), value) for value in values]


def span(low: float | None, high: float | None, decimals: int) -> str:
    if low is None or high is None:
        return ""
    return (
        f"[{figures.number(low, decimals)}{'; ' if max(-low, high) >= 1000 else ', '}{figures.number(high, decimals)}]"
    )


def estimate_cells(
    rows: Sequence[Estimate | None], extra: Sequence[float | None] = (), digits: int = 4, intervals: bool = True
) -> list[Cell]:
    """One metric for several models with the best marked, then `extra` values such as the baseline's."""
    values = [row.value if row else None for row in rows]
    metric = next((METRICS[row.metric] for row in rows if row), None)
    # One wild model must not take the decimals from the rest.
    sizes = sorted(abs(value) for value in values if value)
    decimals = figures.decimals_for(sizes[(len(sizes) - 1) // 2 :][:1] or extra, digits)
    if metric and metric.bounds[1] <= 2 and (metric.direction > 0 or not sizes or sizes[-1] > 1e-3):
        decimals = digits
    merits = [metric.merit(value) if metric and value is not None else None for value in values]
    rivals = [merit for merit in merits if merit is not None]
    best = max(rivals) if len(set(rivals)) > 1 else None
    cells = [
        Cell(
            figures.number(value, decimals),
            value,
            span(row.low, row.high, decimals) if row and intervals else "",
            "best" if best is not None and merit == best else None,
        )
        for row, value, merit in zip(rows, values, merits, strict=True)
    ]
    return cells + [Cell(figures.number(value, decimals), value) for value in extra]


def difference_cells(rows: Sequence[Difference | None]) -> list[Cell]:
    decimals = figures.decimals_for([end for row in rows if row for end in (row.difference, row.low, row.high)], 3)
    decimals = max(decimals, 4) if decimals == 3 else decimals
    return [
        Cell(figures.number(row.difference, decimals, sign=True), row.difference, span(row.low, row.high, decimals))
        if row
        else Cell("")
        for row in rows
    ]
