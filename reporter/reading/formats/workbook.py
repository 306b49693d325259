"""Excel and OpenDocument workbooks."""

import io
import zipfile
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from reporter.errors import InputError, listed, quoted
from reporter.reading.formats.content import Content
from reporter.reading.formats.grid import MOST_TITLE_ROWS, Grid, Hints, find_header, only, record_rows
from reporter.reading.formats.objects import column_of
from reporter.reading.names import folded
from reporter.reading.table.base import Origin
from reporter.reading.table.cells import decimal_mark
from reporter.reading.table.local import LocalTable


def read_workbook(content: Content, hints: Hints) -> LocalTable:
    file = io.BytesIO(content.read())
    try:
        if zipfile.is_zipfile(file):
            size = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
            content.check_unpacked_size(size, len(file.getvalue()))
        file.seek(0)
        sheet = _sheet(CalamineWorkbook.from_filelike(file), hints, content.name)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError) as error:
        raise InputError(f"{content.name} cannot be read as a workbook ({error}). Save it again, or as CSV.") from None
    origin = Origin(content.name, f"workbook ({sheet.name})", content.sha256)
    header, before = find_header(_head(sheet), hints, origin)
    rows = sheet.to_python(skip_empty_area=False)[before:]
    if not rows:
        raise InputError(f"{content.name} has a header but no rows. Save it again with its rows.")
    grid = np.array(rows, dtype=object)
    grid[grid == ""] = None
    origin.decimal = hints.decimal or decimal_mark(cell for cell in grid[:200, :200].flat if isinstance(cell, str))
    columns = {name: column_of(grid[:, at], origin.decimal) for at, name in enumerate(origin.name_columns(header))}
    return LocalTable.of(origin, only(columns, record_rows(columns, origin), origin))


def _head(sheet: Any) -> Grid:
    rows = sheet.to_python(skip_empty_area=False, nrows=200)
    return [[str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in row] for row in rows]


def _sheet(book: Any, hints: Hints, name: str) -> Any:
    """The sheet that is asked for, or else the only one that looks like predictions."""
    if hints.sheet is not None:
        if asked := [title for title in book.sheet_names if folded(title) == folded(hints.sheet)]:
            return book.get_sheet_by_name(asked[0])
        raise InputError(f"{name} has no sheet {quoted(hints.sheet)}. Give --sheet one of {listed(book.sheet_names)}.")
    visible = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    sheets = [book.get_sheet_by_name(title) for title in visible]
    tables = [sheet for sheet in sheets if sheet.height > 1] or sheets[:1]
    if len(tables) > 1:
        known = [sheet for sheet in tables if any(map(hints.known_names, _head(sheet)[:MOST_TITLE_ROWS]))]
        tables = known or [sheet for sheet in tables if sheet.width > 1] or tables
    if len(tables) != 1:
        raise InputError(
            f"{name} has tables on the sheets {listed(t.name for t in tables)}. Name each to compare with --sheet."
        )
    return tables[0]
