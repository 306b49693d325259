"""A table of formatted cells, and the columns that most tables are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from reporter import figures
from reporter.comparison import Difference, Estimate
from reporter.metrics import METRICS


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # what it sorts by, and what a workbook holds
    under: str = ""  # a second, smaller line
    style: str = ""  # a CSS class: "best", "text", an outcome, or a shade
    model: int | None = None  # shows that model's line beside the text


@dataclass(frozen=True)
class Row:
    cells: list[Cell]
    model: int | None = None
    style: str = ""  # a CSS class: "baseline", or "group" for the first of a group of rows


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[Row]
    caption: str = ""
    labels: int = 1  # leading columns that say what a row is about
    model: int | None = None  # the one model that the whole table is about
    notes: list[str] = field(default_factory=list)

    def is_text(self, column: int) -> bool:
        return any(row.cells[column].style.startswith(("text", "formula")) for row in self.rows[:3])

    def in_parts(self, most: int) -> list["Table"]:
        """Narrow enough for a page: each part repeats the label columns."""
        size = len(self.columns) - self.labels
        parts = -(-size // most) or 1
        width = -(-size // parts) or 1

        def part(cells: Sequence, start: int) -> list:
            return [*cells[: self.labels], *cells[self.labels + start : self.labels + start + width]]

        return [
            replace(self, columns=part(self.columns, at), rows=[replace(r, cells=part(r.cells, at)) for r in self.rows])
            for at in range(0, max(size, 1), width)
        ]


def text(words: str, model: int | None = None) -> Cell:
    """Only a long name may break anywhere, or tables would split short words to save room."""
    return Cell(words, style="text long" if max(map(len, words.split()), default=0) > 16 else "text", model=model)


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
            "best" if best is not None and merit == best else "",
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
