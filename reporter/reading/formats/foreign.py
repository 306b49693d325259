"""Formats that a library reads whole, and the names of those that are not read."""

import io
import re
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

import pyarrow as pa

from reporter.errors import InputError
from reporter.reading.formats.content import Content
from reporter.reading.formats.objects import column_of, table_of
from reporter.reading.table.base import Origin
from reporter.reading.table.local import LocalTable

REFUSED = {
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a NumPy file": rb"\x93NUMPY|PK\x03\x04.{26}[\w .-]+\.npy",
    "an HDF5 file": rb"\x89HDF",
    "a MATLAB file": rb"MATLAB \d\.\d MAT",
    "an R file (RDS or RData)": rb"(RD[XB]\d\n)?[XB]\n\0\0\0",
    "a PDF": rb"%PDF-",
    "a Word document": rb"PK\x03\x04.*word/(_rels/)?document|\{\\rtf",
    "an SQLite database": rb"SQLite format 3",
    "an Avro file": rb"Obj\x01",
    "a 7z archive": rb"7z\xbc\xaf",
    "a rar archive": rb"Rar!\x1a",
    "a tar archive": rb".{257}ustar(\0| {2})",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP",
    "HTML or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|\?xml|html|table|div|svg)[\s>]",
    "an ARFF file": rb"(?i)(%[^\n]*\n|\s)*@relation\s",
}


def _extra(module: str, extra: str, content: Content) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{content.name} needs the {extra} extra. Install it with: pip install 'model-reporter[{extra}]'"
        ) from None


def _statistical(content: Content, kind: str) -> Any:
    """Values stay codes, since the predictions seldom carry the true values' labels."""
    frame, _ = getattr(_extra("pyreadstat", "stats", content), f"read_{kind}")(io.BytesIO(content.read()))
    return pa.table({name: column_of(frame[name]) for name in frame})


def _yxdb(content: Content) -> Any:
    with tempfile.TemporaryDirectory() as folder:  # sigilyx takes only a path
        (path := Path(folder, "t.yxdb")).write_bytes(content.read())
        table = _extra("sigilyx", "yxdb", content).read_yxdb_arrow(path)
    # It takes Alteryx's Latin-1 for UTF-8. The slow reader gets that right, but knows only the original engine's files.
    for place, field in enumerate(table.schema):
        if "string" in str(field.type) and "\ufffd" in "".join(table[place].unique().drop_null().to_pylist()):
            if not content.read(21).startswith(b"Alteryx Database File"):
                raise ValueError(f"the text of {field.name} is garbled; make it a V_WString")
            reader = _extra("yxdb.yxdb_reader", "yxdb", content).YxdbReader(stream=io.BytesIO(content.read()))
            texts = [reader.read_index(place) for _ in iter(reader.next, False)]
            table = table.set_column(place, field.name, pa.array(texts))
    return table


READERS = {
    "Feather": (rb"ARROW1\0|FEA1\0", lambda content: import_module("pyarrow.feather").read_table(content.open())),
    "Arrow stream": (rb"\xff{4}", lambda content: pa.ipc.open_stream(content.open()).read_all()),
    "ORC": (rb"ORC.{0,16}[\0-\x08]", lambda content: import_module("pyarrow.orc").read_table(content.open())),
    "SAS": (rb"\0{12}\xc2\xea\x81\x60", lambda content: _statistical(content, "sas7bdat")),
    "SAS transport": (rb"HEADER RECORD\*{7}LIB", lambda content: _statistical(content, "xport")),
    "SPSS": (rb"\$FL[23]", lambda content: _statistical(content, "sav")),
    "Stata": (rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0", lambda content: _statistical(content, "dta")),
    "Alteryx yxdb": (rb"Alteryx (e2 )?Database [Ff]ile", _yxdb),
}


def read_foreign(content: Content, decimal: str | None) -> LocalTable | None:
    """None where the file is in none of these formats."""
    start = content.read(1 << 14)
    for form, magic in REFUSED.items():
        if re.match(magic, start, re.DOTALL):
            raise InputError(f"{content.name} is {form}, which reporter does not read. Save the table as CSV.")
    for form, (magic, read) in READERS.items():
        if re.match(magic, start, re.DOTALL):
            try:
                table = read(content)
            except InputError:
                raise
            except Exception as error:  # the libraries' errors share no base
                raise InputError(f"{content.name} cannot be read as {form} ({error}). Save it as CSV.") from None
            return table_of(Origin(content.name, form, content.sha256), table.column_names, table.columns, decimal)
    return None
