"""CSV and its kin. The first lines settle the dialect, and Arrow reads the rest."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reporter.errors import InputError, quoted
from reporter.reading.formats.content import Content
from reporter.reading.formats.dialect import HEAD_BYTES, MISSING_NUMBER, SEPARATORS, dialect_of, parsed, unified
from reporter.reading.formats.encoding import encoding_of, remarks_on_guess
from reporter.reading.formats.grid import HEAD_ROWS, Hints, only, record_rows
from reporter.reading.formats.summary_rows import END_ROWS, NOTE
from reporter.reading.table import cells
from reporter.reading.table.base import Origin
from reporter.reading.table.cells import Column
from reporter.reading.table.local import LocalTable

NARROW = 64  # columns; a wider file is read again for the few that matter


class _NotClean(Exception):
    """The file is not as its first lines promised."""


def _start(content: Content, rows: int) -> tuple[bytes, bool]:
    """Enough bytes for this many rows, however long their cells are, and whether that is the whole file."""
    size = HEAD_BYTES
    while len(head := content.read(size)) == size:
        unquoted = re.sub(rb'"[^"]*"?', b"", head) if size < 1 << 24 else head
        if max(unquoted.count(b"\n"), unquoted.count(b"\r")) > rows:
            # Cut at a line end, since half a character would mislead the detection.
            return head if b"\0" in head[:100] else head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1], False
        size *= 8
    return head, True


def read_delimited(content: Content, hints: Hints) -> LocalTable:
    head, is_whole = _start(content, 12)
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
    return _Reader(content, hints, encoding, text[: len(head)], is_whole, text).table()


class _Reader:
    """Without `text`, it streams the file and parses numbers at once. With it, it reads every cell as text."""

    def __init__(
        self, content: Content, hints: Hints, encoding: str, head: str, is_whole: bool, text: str | None = None
    ) -> None:
        self.content, self.encoding = content, encoding
        self.origin = Origin(content.name, "", content.sha256, unit="line")
        self.dialect = dialect_of(head.removeprefix("\ufeff"), is_whole, hints, self.origin)
        self.origin.form = f"CSV ({self.encoding}, {self.dialect.separator!r})"
        self.origin.remarks += [] if hints.encoding else remarks_on_guess(encoding, text or head, content.name)
        unified_text, self.separator = unified(text or "", self.dialect.separator)
        if text is None and self.separator != self.dialect.separator:
            raise _NotClean
        self.tidied = text and pa.py_buffer(_tidied(unified_text, self.separator, len(self.dialect.columns)).encode())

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

        def head() -> dict[str, Column]:
            skip = self.dialect.skip
            text = _start(self.content, skip + HEAD_ROWS)[0].decode(self.encoding, errors="replace")
            lines = parsed(text.removeprefix("\ufeff"), self.separator, skip + HEAD_ROWS)
            body = [row for row, end in zip(*lines, strict=True) if end > skip][:HEAD_ROWS]
            body = body if keep is None else [body[at] for at in keep[keep < len(body)]]
            columns = zip(*(row for row in body if len(row) == len(every)), strict=True)
            return {name: pa.array(column) for name, column in zip(every, columns, strict=False)}

        table = LocalTable(self.origin, every, loader, rows if keep is None else len(keep), head if is_wide else None)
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
                    delimiter=self.separator,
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
        row, separator = ragged[0], self.dialect.separator
        text = row.text.replace(self.separator, separator)
        return InputError(
            f"{name}, line {row.number}, has {row.actual_columns} field(s) where the header has {row.expected_columns} "
            f"(separated by {SEPARATORS.get(separator, separator)}): {quoted(text)}. "
            "Mend or remove that line; a stray quote, or a separator inside a value, is the usual cause. "
            "If the separator is another, give --delimiter."
        )

    def _refuse_swallowed_rows(self, columns: dict[str, Column]) -> None:
        """A quote that is never closed, or closed lines later, makes one cell of several rows."""
        shapes = [set(map(_shape, cells.texts(column[:HEAD_ROWS]).to_pylist())) for column in columns.values()]
        for place, (name, column) in enumerate(columns.items()):
            if cells.is_text(column):
                has_break = pc.match_substring_regex(column, r"[\r\n].")
                has_fields = pc.greater_equal(pc.count_substring(column, self.separator), len(columns) - 1)
                for row in pc.indices_nonzero(cells.single(pc.and_(has_break, has_fields))).to_pylist():
                    if _holds_rows(column[row].as_py(), self.separator, place, shapes):
                        raise InputError(
                            f"{self.content.name}, line {row + self.origin.first_line}, has a quote in column "
                            f"{quoted(name)} that is not closed on that line, so the following rows would be lost. "
                            "Remove or close the quote."
                        )


def _shape(cell: str) -> str:
    return re.sub(r"[-+]?\d[\d.,]*", "9", cell.strip())


def _holds_rows(cell: str, separator: str, place: int, shapes: list[set[str]]) -> bool:
    """Whether the cell's lines split into fields like those of the other rows, as prose and JSON do not."""
    first, *others = (line.split(separator) for line in cell.splitlines()[:50] if line.strip())
    fields = list(enumerate(first, place)) if len(first) == len(shapes) - place else []
    rows = [line for line in others if len(line) == len(shapes) or (line is others[-1] and len(line) == place + 1)]
    fields += [field for line in rows for field in enumerate(line)]
    alike = [_shape(text) in shapes[at] for at, text in fields if at != place and text.strip()]
    return len(alike) >= len(shapes) - 1 and (2 * sum(alike) >= len(alike) or _shape(first[0]) in shapes[place])


def _tidied(text: str, separator: str, width: int) -> str:
    """Without what Arrow cannot take: lines of spaces, a Markdown fence, spaces before a quote. No line moves."""
    text = re.sub(r"(?m)^(?:[ \t]+|```\w*|\x1a)(?=\r?$)", "", text)
    if separator != " " and f'{separator} "' in text:
        text = re.sub(f'({re.escape(separator)}) +"(?=[^"]*"(?:{re.escape(separator)}|\r|\n|$))', r'\1"', text)
    # Nor a note under the table that is short of fields, so it gets them.
    lines = text.rsplit("\n", END_ROWS)
    for at in range(len(lines) - 1, 0, -1):
        line = re.sub(r'^"([^"]*)"$', r"\1", lines[at].strip())
        if '"' not in line and NOTE.match(line.split(separator)[0]) and line.count(separator) < width - 1:
            lines[at] = f'"{line}"' + separator * (width - 1)
        elif line.strip(separator):
            break
    return "\n".join(lines) + "\n"
