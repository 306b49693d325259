"""What the first lines of a text file say about it: its separator, header and decimal mark."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from reporter.errors import InputError
from reporter.reading import names
from reporter.reading.formats.grid import Grid, Hints, find_header
from reporter.reading.table import cells
from reporter.reading.table.base import Origin

HEAD_BYTES = 1 << 16
HEAD_ROWS = 300
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
MISSING_NUMBER = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A"]


@dataclass(frozen=True)
class Dialect:
    separator: str
    columns: list[str]
    skip: int  # physical lines
    fractional: set[str]


def _parsed(head: str, separator: str) -> tuple[Grid, list[int]]:
    """The first rows, and the physical line on which each ends."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=separator != " ")
    rows, ends = [], []
    try:
        for row in islice(reader, HEAD_ROWS):
            rows.append(row)
            ends.append(reader.line_num)
    except csv.Error:
        pass  # a field too long for this reader; the rows before it are enough
    return rows, ends


def _usual_width(grid: Grid) -> tuple[int, int]:
    """The commonest number of fields, and how many rows have it."""
    widths = Counter(len(row) for row in grid if any(row))
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def _separator(head: str) -> str:
    """The one that splits a row of names, and the most rows, into the same number of fields."""

    def merit(separator: str) -> tuple[bool, float, bool]:
        grid = _parsed(head[: HEAD_BYTES * 8], separator)[0]
        width, rows = _usual_width(grid)
        full = [row for row in grid if len(row) in (width, width - 1) and len(row) > 1]
        has_names = any(not all(map(cells.looks_like_number, row[:20])) for row in full[:1])
        # Decimal commas in a single column split its rows, but not its header.
        is_plausible = width > 1 and (has_names or all(len(row) > 1 for row in grid[:3] if any(row)))
        if separator == " ":
            is_plausible = width > 1 and rows > 0.9 * len(grid) - 1 and has_names and '" "' in head[:1000]
        return is_plausible, round(rows / max(len(grid), 1), 1), separator != ","

    merits = {separator: merit(separator) for separator in SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][0] else "\t"


def dialect_of(head: str, is_whole: bool, hints: Hints, origin: Origin) -> Dialect:
    stated = re.match(r'"?sep=([,;\t|])"?(?=[\r\n])', head)
    head = head[stated.end() :] if stated else re.sub(r"(?m)^```\w*(?=\r?$)", "", head)
    separator = stated[1] if stated else _separator(head)
    grid, ends = _parsed(head, separator)
    grid = grid if is_whole or len(grid) < 3 else grid[:-1]
    header, before = find_header(grid, hints, origin)
    body = [row for row in grid[before:] if any(row)]
    if not body:
        raise InputError(f"{origin.name} has a header but no rows. Save it again with its rows.")
    width = _usual_width(body)[0]
    if width == len(header) + 1:
        # R's write.table gives the row names no header. Otherwise each row ends in a separator.
        header = ["", *header] if any(row[-1].strip() for row in body if len(row) == width) else [*header, ""]
    elif width < len(header) and not any(cell.strip() for cell in header[width:]):
        header = header[:width]
    columns = origin.name_columns(header)
    sample = [row for row in body[: max(10, 3_000 // len(columns))] if len(row) == len(columns)]
    origin.decimal = hints.decimal or cells.decimal_mark((cell for row in sample for cell in row), separator)
    mark = {"point": r"\.", "comma": ","}.get(origin.decimal or "", "(?!)")
    is_number = re.compile(rf"-?\d+({mark}\d+)?([eE][-+]?\d+)?").fullmatch
    fractional = {
        name
        for name, column in zip(columns, zip(*sample, strict=True), strict=False)
        if all(is_number(cell) or cell in MISSING_NUMBER for cell in column)
        and any(re.search(mark, cell) for cell in column)
        and not (names.is_id(name) or names.is_index(name) or names.folded(name) in hints.as_text)
    }
    return Dialect(separator, columns, ends[before - 1] if before else 0, fractional)
