"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from typing import Any
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from reporter.errors import InputError, listed, quoted
from reporter.reading.formats.content import Content
from reporter.reading.formats.grid import MOST_TITLE_ROWS, Grid, Hints, find_header, head_of, only, record_rows
from reporter.reading.formats.objects import column_of
from reporter.reading.names import folded
from reporter.reading.plan import Plan, all_of, each_of
from reporter.reading.table.base import Origin
from reporter.reading.table.cells import Column, decimal_mark
from reporter.reading.table.local import LocalTable
from reporter.wording import phrase

# openpyxl saves a formula with no value, and XlsxWriter with 0.
_FORMULA = re.compile(rb'<c r="([A-Z]+)(\d+)"([^>]*)><f[^>]*?(?:/>|>([^<]*)</f>)(?:<v>([^<]*)</v>)?')


def read_workbook(content: Content, hints: Hints) -> LocalTable:
    data = content.read()
    try:
        sheet = _sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), hints, content.name)
        formulas = _uncalculated(data, sheet.name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError, RuntimeError) as error:
        raise InputError(f"{content.name} cannot be read as a workbook ({error}). Save it again, or as CSV.") from None
    origin = Origin(content.name, f"workbook ({sheet.name})", content.sha256)
    header, before = find_header(_head(sheet), hints, origin)
    rows = sheet.to_python(skip_empty_area=False)[before:]
    if not rows:
        raise (
            _never_calculated(content.name, formulas[0][2])
            if formulas
            else InputError(f"{content.name} has a header but no rows. Save it again with its rows.")
        )
    grid = np.array(rows, dtype=object)
    grid[grid == ""] = None
    formulas = [(row - before, at, a1, total) for row, at, a1, total in formulas if row >= before and at < len(header)]
    for row, at, *_ in formulas:
        grid[row : row + 1, at] = None
    origin.decimal = hints.decimal or decimal_mark(cell for cell in grid[:200, :200].flat if isinstance(cell, str))
    columns = {name: column_of(grid[:, at], origin.decimal) for at, name in enumerate(origin.name_columns(header))}
    keep, names = record_rows(columns, origin), list(columns)
    kept = set(range(len(grid)) if keep is None else keep.tolist())
    columns = only(columns, keep, origin)
    blocked = {names[at]: cell for row, at, cell, is_total in reversed(formulas) if row in kept or not is_total}
    if not kept and blocked:
        raise _never_calculated(content.name, min(blocked.values()))

    def loader(wanted: list[str]) -> dict[str, Column]:
        if unusable := [blocked[name] for name in wanted if name in blocked]:
            raise _never_calculated(content.name, unusable[0])
        return {name: column for name, column in columns.items() if name not in blocked}

    return LocalTable(origin, names, loader, len(kept), lambda: head_of(columns)).holding(loader([]))


def _never_calculated(name: str, cell: str) -> InputError:
    return InputError(
        f"{name}, cell {cell}, has a formula that was never calculated, so the file holds no value for it. Open the "
        "workbook in Excel and save it (in LibreOffice, press Ctrl+Shift+F9 first), or write values, not formulas."
    )


def _uncalculated(data: bytes, title: str) -> list[tuple[int, int, str, bool]]:
    """Each such formula's row, column and cell name, and whether it sums up its own column."""
    if not data.startswith(b"PK") or "xl/workbook.xml" not in (archive := zipfile.ZipFile(io.BytesIO(data))).namelist():
        return []
    book, links = (ElementTree.fromstring(archive.read(f"xl/{n}")) for n in ("workbook.xml", "_rels/workbook.xml.rels"))
    ids = [each.attrib.values() for each in book.iterfind(".//{*}sheet") if each.get("name") == title]
    paths = [link.get("Target", "") for link in links if ids and link.get("Id") in ids[0]]
    xml = b"".join(archive.read("xl/" + path.removeprefix("/xl/")) for path in paths)
    formulas = _FORMULA.findall(xml) if b"<f" in xml else []
    # A workbook that asks to be calculated on opening may hold real values, and then a 0 among them is one too.
    is_stale = book.find(".//{*}calcPr[@fullCalcOnLoad='1']") is not None
    calculated = {letters for letters, *_, value in formulas if not is_stale or value not in (b"", b"0")}
    return [
        (
            int(row) - 1,
            sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1,
            (letters + row).decode(),
            bool(re.match(rb"[A-Z.]+\((\d+,)?\$?%s[$\d]+:\$?%s[$\d]+\)$" % (letters, letters), formula)),
        )
        for letters, row, kind, formula, value in formulas
        if (not value and b't="str"' not in kind) or (value in (b"", b"0") and letters not in calculated)
    ]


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
    if not tables:
        raise InputError(f"{name} has no visible sheet. Name one with --sheet.")
    if len(tables) > 1:
        titles = [table.name for table in tables]
        text = phrase(
            "{file} has tables on the sheets {sheets}. Which are to be compared?", file=name, sheets=listed(titles)
        )
        Plan().ask(text, all_of("--sheet", titles), *each_of("--sheet", titles)).check_answered()
    return tables[0]
