"""Finding the table in a grid of cells: the header below any title, and the rows that hold no record."""

import re
from collections.abc import Collection, Sequence
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reporter.errors import InputError, quoted
from reporter.reading import names
from reporter.reading.formats.summary_rows import note_rows, summary_rows
from reporter.reading.table import cells
from reporter.reading.table.base import LINE, Origin
from reporter.reading.table.cells import Column, looks_like_number
from reporter.summaries.batch import Array
from reporter.wording import phrase, rows_phrase

MOST_TITLE_ROWS = 50
HEAD_ROWS = 300
# Under the names, Orange writes a row of types and a row of roles.
_ORANGE_TYPE = re.compile(r"continuous|discrete|string|text|time|[cdst]?|.* .*")
_ORANGE_ROLE = re.compile(r"((class|meta|weight|ignore|[cmwi]|\S+=\S+)( |$))*")
Grid = Sequence[Sequence[str]]


class Hints(Struct, frozen=True):
    """What the options say about how to read a file."""

    named: Collection[str] = ()  # the columns that options name, folded
    as_text: Collection[str] = ()  # those of them whose cells are names, however much they look like numbers
    no_header: bool = False
    encoding: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    delimiter: str | None = None
    explore: Collection[str] = ()

    def known_names(self, row: Sequence[str]) -> int:
        texts = [cell for cell in row[:200] if cell.strip() and not looks_like_number(cell)]
        return sum(names.is_known(cell) or names.folded(cell) in self.named for cell in texts)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def find_header(grid: Grid, hints: Hints, origin: Origin) -> tuple[list[str], int]:
    """The header's cells and the number of grid rows before the first record. Notes both in `origin`."""
    rows = [(place, row) for place, row in enumerate(grid[:200]) if _filled(row)]
    if not rows:
        raise InputError(f"{origin.name} is empty. Save it again with a header and its rows.")
    if _is_orange(grid):
        origin.first_line = 4
        origin.skipped.append(phrase("{rows} of column types and roles", rows=rows_phrase(2)))
        return list(grid[0]), 3
    usual = median_high(_filled(row) for _, row in rows)
    # A header may leave the cell above the row labels empty.
    widths = [_filled(row) + (len(row) == usual and not row[0].strip()) for _, row in rows]
    rows_wide_enough = [each for each, width in zip(rows, widths, strict=True) if 2 * width > usual or width > 2]
    candidates = [(place, row) for place, row in rows_wide_enough if not row[0].startswith("# ")] or rows
    place, header = candidates[0]
    # Names that we know mark the header, under export details or a row of group names.
    for at, row in candidates[:MOST_TITLE_ROWS]:
        # A known name that comes again below, as `actual` does in a melted table, is a value.
        is_value = any(
            hints.known_names([cell]) and cell in each[n : n + 1]
            for n, cell in enumerate(row[:50])
            for each in grid[at + 1 : at + 9]
        )
        if hints.known_names(row) and not (is_value and at > place) and not _is_record(row, grid[at + 1 :]):
            if hints.known_names(row) > hints.known_names(header) or _filled(row) > _filled(header):
                place, header = at, row
        elif at > place and hints.known_names(header):
            break
    if not hints.known_names(header) and (hints.no_header or _is_record(header, grid[place + 1 :])):
        origin.has_header, origin.first_line = False, place + 1
        origin.remarks.append(
            phrase("{file} has no header, so its columns are called 1, 2 and so on.", file=origin.name)
        )
        header = [str(number + 1) for number in range(len(header))]
    else:
        origin.first_line = place + 2
    if above := sum(at < place for at, _ in rows):
        origin.skipped.append(phrase("{rows} above the header", rows=rows_phrase(above)))
    if any(re.match(r"[cm][CDST]#", cell) for cell in header):  # Orange's type and role, before the name
        header = [re.sub(r"^[cmi]?[CDST]?#", "", cell) for cell in header]
    return list(header), origin.first_line - 1


def _is_orange(grid: Grid) -> bool:
    if len(grid) < 4 or len(grid[1]) < 2 or not {"continuous", "discrete", "class", "meta"} & {*grid[1], *grid[2]}:
        return False
    return all(map(_ORANGE_TYPE.fullmatch, grid[1])) and all(map(_ORANGE_ROLE.fullmatch, grid[2]))


def _is_record(row: Sequence[str], below: Grid) -> bool:
    """Whether each cell is like the cells under it. Whole numbers above fractions are names of classes."""
    filled = [(place, cell.strip()) for place, cell in enumerate(row[:50]) if cell.strip()]
    under = {place: {each[place].strip() for each in below[:200] if place < len(each)} for place, _ in filled}
    if not row[0].strip() and below and all(each and each[0].strip() for each in below[:200]):
        return False  # pandas leaves its index without a name, and may call the next column 0
    if all(cell.lstrip("-").isdigit() for _, cell in filled) and len({cell for _, cell in filled}) == len(filled):
        fractions = [sum(not each.lstrip("-").isdigit() for each in under[place]) for place, _ in filled]
        if all(count > len(under[place]) / 2 for count, (place, _) in zip(fractions, filled, strict=True)):
            return False
    return all(looks_like_number(cell) or cell in under[place] for place, cell in filled)


def record_rows(columns: dict[str, Column], origin: Origin) -> Array | None:
    """The numbers of the rows that hold a record, or None for all. Notes in `origin` what it leaves out.

    In a table of one column, an empty row between others is a missing value, and it keeps its place.
    """
    size = len(next(iter(columns.values())))
    empty = np.arange(size)
    for column in sorted(columns.values(), key=cells.is_text):
        if len(empty):
            part = column if len(empty) == size else column.take(empty)
            is_empty = pc.equal(cells.texts(part), "") if cells.is_text(part) else part.is_null()
            empty = empty[is_empty.to_numpy(zero_copy_only=False)]
    if len(columns) == 1:
        empty = empty[empty == np.arange(size - len(empty), size)]
    if len(empty):
        origin.skipped.append(phrase("{rows} with nothing in them", rows=rows_phrase(len(empty))))
    keep = np.delete(np.arange(size), empty) if len(empty) else np.arange(size)
    if len(columns) > 1 and len(keep) > 2:
        notes = note_rows(columns, keep)
        keep = keep[: len(keep) - notes]
        totals, doubtful = summary_rows(columns, keep, origin.decimal)
        keep = np.setdiff1d(keep, totals, assume_unique=True) if len(totals) else keep
        left_out = (
            [phrase("{rows} of totals or other statistics", rows=rows_phrase(len(totals)))] if len(totals) else []
        )
        left_out += [phrase("{rows} of notes under the table", rows=rows_phrase(notes))] if notes else []
        origin.skipped += left_out
        origin.remarks += [phrase("Left out of {file}: {what}.", file=origin.name, what=what) for what in left_out]
        origin.remarks += [
            phrase(
                "The row {label} of {file} does not sum up the others, so it counts as a record.",
                label=quoted(label),
                file=origin.name,
            )
            for label in doubtful
        ]
    return None if len(keep) == size else keep


def head_of(columns: dict[str, Column]) -> dict[str, Column]:
    """A copy of the first rows, which does not keep the rest in memory."""
    return {name: pa.concat_arrays([cells.single(each[:HEAD_ROWS])]) for name, each in columns.items() if name != LINE}


def only(columns: dict[str, Column], keep: Array | None, origin: Origin) -> dict[str, Column]:
    """The kept rows, with their line numbers."""
    if keep is None:
        return columns
    kept = {name: column.take(keep) for name, column in columns.items()}
    return kept | {LINE: pa.array(keep + origin.first_line)}
