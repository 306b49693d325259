"""CSV and its kin. The first lines settle the dialect, and Arrow reads the rest."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reporter.errors import InputError, quoted
from reporter.reading import cells, names
from reporter.reading.cells import Column
from reporter.reading.formats.content import Content, encoding_of
from reporter.reading.formats.grid import Grid, Hints, find_header, only, record_rows
from reporter.reading.local import LocalTable
from reporter.reading.table import Origin

HEAD_BYTES = 1 << 16
HEAD_ROWS = 300
NARROW = 64  # columns; a wider file is read again for the few that matter
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
MISSING_NUMBER = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A"]


class _NotClean(Exception):
    """The file is not as its first lines promised."""


@dataclass(frozen=True)
class _Dialect:
    separator: str
    columns: list[str]
    skip: int  # physical lines
    fractional: set[str]


def read_delimited(content: Content, hints: Hints) -> LocalTable:
    size = HEAD_BYTES
    while len(head := content.read(size)) == size and head.count(b"\n") + head.count(b"\r") < 12:
        size *= 8
    is_whole = len(head) < size
    # Cut at a line end, since half a character would mislead the detection.
    head = head if is_whole or b"\0" in head[:100] else head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1]
    try:
        encoding = encoding_of(head, hints.encoding, content.name)
        return _Reader(content, hints, encoding, head.decode(encoding, errors="replace"), is_whole).table()
    except (_NotClean, UnicodeError):
        whole = content.read()
        encoding = encoding_of(whole, hints.encoding, content.name)
    try:
        text = whole.decode(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(
            f"{content.name} is not {encoding} text ({error}). Name its encoding with --encoding."
        ) from None
    return _Reader(content, hints, encoding, text[:size], len(text) <= size, text).table()


class _Reader:
    """Without `text`, it streams the file and parses numbers at once. With it, it reads every cell as text."""

    def __init__(
        self, content: Content, hints: Hints, encoding: str, head: str, is_whole: bool, text: str | None = None
    ) -> None:
        self.content, self.encoding = content, "utf-8" if encoding == "ascii" else encoding
        self.origin = Origin(content.name, "", content.sha256, unit="line")
        self.dialect = _dialect(head.removeprefix("\ufeff"), is_whole, hints, self.origin)
        self.origin.form = f"CSV ({self.encoding}, {self.dialect.separator!r})"
        self.tidied = None if text is None else pa.py_buffer(_tidied(text, self.dialect).encode())

    def table(self) -> LocalTable:
        every = self.dialect.columns
        is_wide = len(every) > NARROW and self.tidied is None
        loaded = self._read(every[:8] + every[-8:] if is_wide else every)
        rows = len(loaded[every[0]])
        if not 0 <= self.dialect.skip + rows - self.content.line_feeds() <= 1:
            self._refuse_swallowed_rows(self._read(every, as_text=True) if is_wide else loaded)
        keep = record_rows(loaded, self.origin)

        def loader(wanted: list[str]) -> dict[str, Column]:
            try:
                return only(self._read(wanted), keep, self.origin)
            except _NotClean:
                return only(self._read(wanted, as_text=True), keep, self.origin)

        table = LocalTable(self.origin, every, loader, rows if keep is None else len(keep))
        return table.holding(only(loaded, keep, self.origin))

    def _read(self, wanted: list[str], as_text: bool = False) -> dict[str, Column]:
        dialect, ragged = self.dialect, []
        is_careful = as_text or self.tidied is not None

        def note_ragged(row: Any) -> str:
            ragged.append(row)
            return "error"

        types = {name: pa.string() if is_careful or name not in dialect.fractional else pa.float64() for name in wanted}
        try:
            table = pyarrow.csv.read_csv(
                self.content.open() if self.tidied is None else pa.BufferReader(self.tidied),
                pyarrow.csv.ReadOptions(
                    column_names=dialect.columns,
                    skip_rows=dialect.skip,
                    encoding=self.encoding if self.tidied is None else "utf-8",
                    use_threads=not is_careful,  # only then does Arrow know a bad row's number
                    block_size=max(1 << 20, 4096 * len(dialect.columns)) << (4 * is_careful),
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.separator,
                    ignore_empty_lines=False,
                    newlines_in_values=is_careful,
                    invalid_row_handler=note_ragged if self.tidied is not None else None,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=types,
                    include_columns=wanted,
                    null_values=MISSING_NUMBER,
                    decimal_point="," if self.origin.decimal == "comma" else ".",
                ),
            )
        except pa.ArrowInvalid as error:
            raise (self._refusal(ragged, error) if is_careful else _NotClean()) from None
        return dict(zip(wanted, table.columns, strict=True))

    def _refusal(self, ragged: list[Any], error: Exception) -> InputError:
        name = self.content.name
        if not ragged:
            return InputError(f"{name} cannot be read as a table ({error}). Check its quotes, and give its --encoding.")
        row = ragged[0]
        return InputError(
            f"{name}, line {row.number}, has {row.actual_columns} field(s) where the header has {row.expected_columns} "
            f"(separated by {SEPARATORS[self.dialect.separator]}): {quoted(row.text)}. "
            "Mend or remove that line; a stray quote, or a separator inside a value, is the usual cause."
        )

    def _refuse_swallowed_rows(self, columns: dict[str, Column]) -> None:
        """A quote that is never closed, or closed lines later, makes one cell of several rows."""
        separator = re.escape(self.dialect.separator).replace("\\\t", "\t").replace("\\ ", " ")
        width = len(self.dialect.columns)
        for name, column in columns.items():
            if cells.is_text(column):
                has_break = pc.match_substring_regex(column, r"[\r\n].")
                is_rows = pc.greater_equal(pc.count_substring_regex(column, separator), width - 1)
                if (row := pc.index(pc.and_(has_break, is_rows), True).as_py()) >= 0:
                    raise InputError(
                        f"{self.content.name}, line {row + self.origin.first_line}, has a quote in column {quoted(name)} "
                        "that is not closed on that line, so the following rows would be lost. Remove or close the quote."
                    )


def _tidied(text: str, dialect: _Dialect) -> str:
    """Without what Arrow cannot take: lines of spaces, a Markdown fence, spaces before a quote. No line moves."""
    text = re.sub(r"(?m)^(?:[ \t]+|```\w*|\x1a)(?=\r?$)", "", text)
    if dialect.separator != " " and f'{dialect.separator} "' in text:
        text = re.sub(
            f'({re.escape(dialect.separator)}) +"(?=[^"]*"(?:{re.escape(dialect.separator)}|\r|\n|$))', r'\1"', text
        )
    return text + "\n"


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


def _dialect(head: str, is_whole: bool, hints: Hints, origin: Origin) -> _Dialect:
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
    return _Dialect(separator, columns, ends[before - 1] if before else 0, fractional)
