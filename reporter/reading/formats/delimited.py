"""CSV and its kin. The first lines settle the dialect, and Arrow reads the rest."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reporter.errors import InputError, quoted
from reporter.reading.formats.content import Content, encoding_of
from reporter.reading.formats.dialect import HEAD_BYTES, MISSING_NUMBER, SEPARATORS, Dialect, dialect_of
from reporter.reading.formats.grid import Hints, only, record_rows
from reporter.reading.table import cells
from reporter.reading.table.base import Origin
from reporter.reading.table.cells import Column
from reporter.reading.table.local import LocalTable

NARROW = 64  # columns; a wider file is read again for the few that matter


class _NotClean(Exception):
    """The file is not as its first lines promised."""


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
        self.dialect = dialect_of(head.removeprefix("\ufeff"), is_whole, hints, self.origin)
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
                        f"{self.content.name}, line {row + self.origin.first_line}, has a quote in column "
                        f"{quoted(name)} that is not closed on that line, so the following rows would be lost. Remove "
                        "or close the quote."
                    )


def _tidied(text: str, dialect: Dialect) -> str:
    """Without what Arrow cannot take: lines of spaces, a Markdown fence, spaces before a quote. No line moves."""
    text = re.sub(r"(?m)^(?:[ \t]+|```\w*|\x1a)(?=\r?$)", "", text)
    if dialect.separator != " " and f'{dialect.separator} "' in text:
        text = re.sub(
            f'({re.escape(dialect.separator)}) +"(?=[^"]*"(?:{re.escape(dialect.separator)}|\r|\n|$))', r'\1"', text
        )
    return text + "\n"
