"""A path as a table, by what its first bytes say that it is."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from reporter.errors import InputError, listed
from reporter.parallel import in_threads
from reporter.reading.formats.content import Content
from reporter.reading.formats.delimited import read_delimited
from reporter.reading.formats.foreign import read_foreign
from reporter.reading.formats.grid import HEAD_ROWS, Hints, head_of
from reporter.reading.formats.records import read_json
from reporter.reading.names import name_samples, sample_kind, words
from reporter.reading.table import cells
from reporter.reading.table.base import Origin
from reporter.reading.table.cells import Column
from reporter.reading.table.local import LocalTable


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"{name} does not exist. Check the name and the folder.") from None
    except (OSError, pa.ArrowException, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name} cannot be read ({cause}). Check that it is whole, or save it again.") from None


def read_path(path: Path, hints: Hints) -> LocalTable:
    with _reading(str(path)):
        if path.is_dir():
            return _read_folder(path, hints)
        content = Content(path)
        start = content.read(64)
        if start.startswith(b"PAR1"):
            return _read_parquet(content, hints)
        if table := read_foreign(content, hints.decimal):
            return table
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            from reporter.reading.formats.workbook import read_workbook

            return read_workbook(content, hints)
        looks_like_json = re.match(rb"(\xef\xbb\xbf)?\s*(\{|\[\s*\{)", start) and ".csv" not in content.suffixes
        if looks_like_json or {".json", ".jsonl", ".ndjson"} & set(content.suffixes):
            return read_json(content, hints)
        return read_delimited(content, hints)


def _read_parquet(content: Content, hints: Hints) -> LocalTable:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(content.open())
    origin = Origin(content.name, "Parquet", content.sha256, hints.decimal)
    stored = dict(zip(origin.name_columns(file.schema_arrow.names), file.schema_arrow.names, strict=True))

    def column(name: str) -> Column:
        with _reading(content.name):
            part = ParquetFile(content.open(), metadata=file.metadata, pre_buffer=False, buffer_size=1 << 20)
            # One batch of all rows is decoded straight into one array, with no copy.
            batches = part.iter_batches(max(file.metadata.num_rows, 1), columns=[stored[name]], use_threads=False)
            return pa.chunked_array([batch.column(0) for batch in batches])

    def loader(wanted: list[str]) -> dict[str, Column]:
        return dict(zip(wanted, in_threads(column, wanted), strict=True))

    def head() -> dict[str, Column]:
        with _reading(content.name):
            part = ParquetFile(content.open(), metadata=file.metadata, pre_buffer=False, buffer_size=1 << 16)
            first = next(part.iter_batches(HEAD_ROWS), file.schema_arrow.empty_table())
            return dict(zip(stored, first.columns, strict=True))

    return LocalTable(origin, list(stored), loader, file.metadata.num_rows, head)


def data_files(folder: Path) -> list[Path]:
    inside = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file() and path.stat().st_size]
    return [path for path in inside if not any(step.startswith(("_", ".")) for step in path.parts)]


def _of_parts(hashes: Iterable[str | None]) -> str:
    return hashlib.sha256("".join(map(str, hashes)).encode()).hexdigest()


def fingerprint(path: Path) -> str:
    """A file's SHA-256; for a folder, that of its parts' hashes in the order of their names."""
    with _reading(str(path)):
        return (
            _of_parts(fingerprint(path / part) for part in data_files(path))
            if path.is_dir()
            else Content(path).sha256()
        )


def refuse_delta_table(folder: str | Path) -> None:
    if Path(folder, "_delta_log").is_dir():
        raise InputError(
            f"{folder} is a Delta table, whose files also hold rows that were since changed or deleted. "
            "Load it with Spark and pass the data frame, or save it as plain Parquet."
        )


def _read_folder(folder: Path, hints: Hints) -> LocalTable:
    """Parts as Spark writes them. A subfolder named `column=value` gives its parts that column."""
    refuse_delta_table(folder)
    paths = data_files(folder)
    if not paths or len({path.suffix for path in paths}) > 1:
        raise InputError(
            f"{folder} is not a folder of parts of one table; it holds {listed(paths) or 'no data'}. "
            "To compare several files, name each of them."
        )
    parts = [read_path(folder / path, hints) for path in paths]
    fixed = [dict(unquote(step).split("=", 1) for step in path.parts[:-1] if "=" in step) for path in paths]
    if name_samples([path.stem for path in paths]) and "sample" not in parts[0].columns:
        for path, values in zip(paths, fixed, strict=True):
            values["sample"] = next(filter(sample_kind, words(path.stem)))
    for part, values in zip(parts, fixed, strict=True):
        if {*part.columns, *values} != {*parts[0].columns, *fixed[0]}:
            raise InputError(f"In {folder}, {part.name} and {parts[0].name} have different columns. Save them alike.")

    def loader(wanted: list[str]) -> dict[str, Column]:
        pieces = [
            {name: pa.repeat(value, part.rows) for name, value in values.items()}
            | part.take_out(set(wanted) - set(values))
            for part, values in zip(parts, fixed, strict=True)
            if part.rows
        ]
        return {name: _stacked([piece.pop(name) for piece in pieces], origin.decimal) for name in wanted}

    first, in_path = next((each for each in zip(parts, fixed, strict=True) if each[0].rows), (parts[0], fixed[0]))
    held = {} if first._head else head_of(first.load(first.columns))  # now, since the loader takes them out

    def head() -> dict[str, Column]:
        own = first._head() if first._head else held
        return {name: pa.repeat(value, len(own[first.columns[0]])) for name, value in in_path.items()} | own

    def sha256() -> str:
        return _of_parts(part.origin.sha256() for part in parts)

    marks = {part.origin.decimal for part in parts} - {None}
    form = f"{len(parts)} × {parts[0].origin.form}"
    origin = Origin(folder.resolve().name, form, sha256, marks.pop() if len(marks) == 1 else None)
    origin.has_header = parts[0].origin.has_header
    origin.remarks = [remark for part in parts for remark in part.origin.remarks][:3]
    origin.skipped = [skipped for part in parts for skipped in part.origin.skipped]
    columns = list(dict.fromkeys([*parts[0].columns, *fixed[0]]))
    return LocalTable(origin, columns, loader, sum(part.rows for part in parts), head)


def _stacked(pieces: list[Column], decimal: str | None) -> Column:
    if len({piece.type for piece in pieces}) > 1:
        pieces = [cells.as_written(piece, decimal) for piece in pieces]
    return pa.chunked_array([cells.single(piece) for piece in pieces])
