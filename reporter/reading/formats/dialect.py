"""What the first lines of a text file say about it: its separator, header and decimal mark."""

import csv
import io
import re
from collections import Counter
from itertools import islice, pairwise

from msgspec import Struct

from reporter.errors import InputError
from reporter.reading import names
from reporter.reading.formats.grid import HEAD_ROWS, Grid, Hints, find_header
from reporter.reading.table import cells
from reporter.reading.table.base import Origin

HEAD_BYTES = 1 << 16
ALIGNED = "  "  # stands for any run of spaces
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces", ALIGNED: "spaces"}
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
UNIT = "\x1f"  # takes the place of a separator that is not one ASCII character, which is all that Arrow splits on
MISSING_NUMBER = ["", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A"]


class Dialect(Struct, frozen=True):
    separator: str
    columns: list[str]
    skip: int  # physical lines
    fractional: set[str]


def unified(text: str, separator: str) -> tuple[str, str]:
    """The text with one character between its fields, and that character."""
    if separator == ALIGNED:
        return _split_at_spaces(text), UNIT
    if len(separator.encode()) > 1:
        return re.sub(f'("[^"]*")|{re.escape(separator)}', lambda found: found[1] or UNIT, text), UNIT
    return text, separator


def _split_at_spaces(text: str) -> str:
    """R and pandas print each cell flush right under its name, which shows the columns even where cells hold spaces."""
    lines = re.split(r"\r\n?|\n", text)
    printed = [line for line in lines if len(line) == len(lines[0])]
    if '"' in lines[0] or len(printed) < max(len(lines) - 4, 2) or lines[0].endswith(" "):
        return "\n".join(UNIT.join(re.findall(r'"(?:[^"]|"")*"|[^ \t]+', line)) for line in lines)
    gaps = [at for at in range(1, len(lines[0])) if all(line[at] == " " for line in printed)]
    row_names = [at for at in gaps[:1] if not lines[0][:at].strip() and all(line[0] != " " for line in printed[1:])]
    cuts = [0, *row_names, *(at for at in gaps if lines[0][at - 1] != " "), None]
    return "\n".join(
        UNIT.join(line[start:end].strip() for start, end in pairwise(cuts)) if len(line) == len(lines[0]) else line
        for line in lines
    )


def parsed(head: str, separator: str, most: int = HEAD_ROWS) -> tuple[Grid, list[int]]:
    """The first rows, and the physical line on which each ends."""
    head, separator = unified(head, separator)
    csv.field_size_limit(max(csv.field_size_limit(), len(head) + 1))
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=separator != " ")
    rows = [(row, reader.line_num) for row in islice(reader, most)]
    return [row for row, _ in rows], [end for _, end in rows]


def _usual_width(grid: Grid) -> tuple[int, int]:
    """The commonest number of fields, and how many rows have it."""
    widths = Counter(len(row) for row in grid if any(row))
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def _separator(head: str, hints: Hints) -> str:
    """The one that splits a row of names, and the most rows, into the same number of fields."""

    def merit(separator: str) -> tuple[bool, float, int, int, bool]:
        grid = parsed(head, separator)[0]
        width, rows = _usual_width(grid)
        full = [row for row in grid if len(row) in (width, width - 1) and len(row) > 1] or [[]]
        has_names = not all(map(cells.looks_like_number, full[0][:20]))
        # Decimal commas in a single column split its rows, but not its header.
        is_plausible = width > 1 and (has_names or all(len(row) > 1 for row in grid[:3] if any(row)))
        if separator.isspace() and separator != "\t":
            # A single column of sentences, of "Class 1" or of "1 234" has spaces too.
            is_one = width == 2 and (
                len({row[0] for row in full[1:]}) == 1
                or all(re.fullmatch(r"\d{1,3} \d{3}([.,]\d+)?", " ".join(row)) for row in full[1:])
            )
            is_header = full[0] in grid[:1] or hints.known_names(full[0]) > 1
            is_padded = separator == " " and not all(full[0][1:])
            is_plausible &= rows > 0.9 * len(grid) - 3 and is_header and not is_one and not is_padded
        return is_plausible, round(rows / max(len(grid), 1), 1), hints.known_names(full[0]), rows, separator != ","

    for choices in ([",", ";", "\t", "|"], [" ", ALIGNED]):
        merits = {separator: merit(separator) for separator in choices}
        if any(each[0] for each in merits.values()):
            return max(merits, key=merits.__getitem__)
    return "\t"


def dialect_of(head: str, is_whole: bool, hints: Hints, origin: Origin) -> Dialect:
    stated = re.match(r'"?sep=([,;\t|])"?(?=[\r\n])', head)
    head = head[stated.end() :] if stated else re.sub(r"(?m)^```\w*(?=\r?$)", "", head)
    separator = _SPELLED.get(hints.delimiter or "", hints.delimiter) or (
        stated[1] if stated else _separator(head, hints)
    )
    if re.search(r'["\r\n\0]', separator):
        raise InputError("--delimiter cannot hold a quote or a line end. Give a text such as ; or tab.")
    if hints.delimiter and separator == " " and re.search(r"^ |  ", head.partition("\n")[0]):
        separator = ALIGNED
    grid, ends = parsed(head, separator)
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
        and not (
            names.is_id(name)
            or "version" in names.words(name)
            or names.is_index(name)
            or names.folded(name) in hints.as_text
        )
    }
    return Dialect(separator, columns, ends[before - 1] if before else 0, fractional)
