"""The user's data as a list of tables, each with the name that it was given."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeGuard

from reporter import limits
from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.formats.files import read_path
from reporter.reading.formats.grid import Hints
from reporter.reading.formats.objects import ARRAY_COLUMN, is_frame, read_arrays, read_frame
from reporter.reading.table.base import Table
from reporter.wording import Phrase, phrase

Item = tuple[str | None, Any]  # the name that was given, and a path, a frame or an array
Opener = Callable[[Any, str, Hints], Table]
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_EXTENSIONS = _WORKBOOKS | {".csv", ".tsv", ".txt", ".gz", ".out", ".parquet", ".json", ".jsonl", ".yxdb"}


@dataclass(eq=False)
class Source:
    table: Table
    given_as: str | None = None
    stem: str = ""
    folder: str = ""
    predicts: bool = True  # false for the truth file, and for arrays given as options
    part: str | None = None  # its model, where a long table or a workbook holds several
    file: str | None = None  # that table's name
    actual: str | None = None
    ids: list[str] = field(default_factory=list)
    roles: dict[str, Phrase] = field(default_factory=dict)

    def mark_ids(self, columns: list[str]) -> None:
        self.ids = columns
        self.roles = dict.fromkeys(columns, phrase("id")) | self.roles


def is_path(data: Any) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(data, str | os.PathLike)


def is_on_spark(data: Any) -> bool:
    return type(data).__module__.startswith("pyspark.sql")


def items_of(data: Any) -> list[Item]:
    if isinstance(data, Mapping):
        return [(str(name), each) for name, each in data.items()]
    if isinstance(data, list | tuple) and all(is_path(each) or is_frame(each) or type(each) is tuple for each in data):
        return [each if type(each) is tuple and len(each) == 2 else (None, each) for each in data]
    return [(None, data)]


def open_locally(data: Any, name: str, hints: Hints) -> Table:
    if is_path(data) and "://" in os.fspath(data):
        raise InputError(f"{data} is an address, and reporter reads only files. Download it, or give --spark.")
    if is_path(data):
        return read_path(Path(data), hints)
    if is_frame(data):
        return read_frame(data, name, hints.decimal)
    return read_arrays({ARRAY_COLUMN: data}, name, hints.decimal)


def open_sources(
    items: list[Item], truth: Any, arrays: Mapping[str, Any], options: Options, opener: Opener
) -> list[Source]:
    """The truth comes first. `arrays` are options, such as `weight`, that were given as arrays."""
    if not items:
        raise InputError("There is nothing to compare. Name at least one file of predictions.")
    check_model_count(len(items))
    as_text = [*options.id, *options.segment, options.cluster, options.model_column]
    named = [
        *as_text,
        options.actual,
        options.weight,
        options.time,
        *(spec.rpartition("=")[2] for spec in options.predicted),
    ]
    hints = Hints(
        {names.folded(name) for name in named if name},
        {names.folded(name) for name in as_text if name},
        options.no_header,
        options.encoding,
        options.decimal,
        options.sheet[0] if len(options.sheet) == 1 else None,
        options.delimiter,
    )
    sources = []
    if truth is not None:
        sources.append(Source(opener(truth, "truth", hints), predicts=False))
    if arrays:
        sources.append(Source(read_arrays(arrays, " and ".join(arrays), hints.decimal), predicts=False))
    for number, (given_as, data) in enumerate(items, 1):
        stem, folder = "data" if len(items) == 1 else f"data {number}", ""
        if is_path(data):
            path = Path(os.path.abspath(data))
            while path.suffix.lower() in _EXTENSIONS:
                path = path.with_suffix("")
            stem, folder = path.name, path.parent.name
        if len(options.sheet) > 1 and is_path(data) and Path(data).suffix.lower() in _WORKBOOKS:
            tables = {sheet: opener(data, stem, replace(hints, sheet=sheet)) for sheet in options.sheet}
            sources += _parts(Source(tables[options.sheet[0]], given_as, stem, folder), tables)
        else:
            sources += _by_model(Source(opener(data, given_as or stem, hints), given_as, stem, folder), options)
    for source in sources:
        if not source.table.rows:
            raise InputError(f"{source.table.name} has no rows. Save it again with its rows.")
    if options.model_column and not any(source.part for source in sources):
        raise sources[-1].table.lacks(options.model_column, "--model-column")
    return sources


def check_model_count(count: int) -> None:
    if count > limits.MODELS:
        raise InputError(
            f"There are {count:,} models, and the limit is {limits.MODELS}. Pick the ones to compare with --predicted."
        )


def _by_model(source: Source, options: Options) -> list[Source]:
    """A long table, with a row per record and model, as a table per model."""
    table = source.table
    if not options.model_column or not (column := table.find(options.model_column)):
        return [source]
    counts = table.profile(column).counts if table.rows else {}
    if counts is None or len(counts) > limits.MODELS or "" in counts:
        cause = "is empty in some rows" if "" in (counts or ()) else f"has more than {limits.MODELS} different values"
        raise InputError(
            f"{table.name}: column {quoted(column)} {cause}, so it cannot name the models. Check --model-column."
        )
    return _parts(source, {model: table.where(column, model) for model in counts}) or [source]


def _parts(whole: Source, tables: Mapping[str, Table]) -> list[Source]:
    file = whole.table.name
    for model, table in tables.items():
        table.origin.name = f"{file} ({model})"
    return [Source(table, whole.given_as, whole.stem, whole.folder, part=m, file=file) for m, table in tables.items()]


def refuse_long_table(source: Source, settings: Sequence[str]) -> None:
    """Pooling the models of a long table would give one plausible, meaningless set of figures.

    `settings` are columns that may tell models apart although their names do not say so.
    """
    table = source.table
    for column in table.columns:
        if (names.names_a_model(column) or column in settings) and column not in source.roles:
            counts = table.profile(column).counts or {}
            if 1 < len(counts) <= limits.MODELS and max(counts.values()) <= 1.2 * min(counts.values()):
                raise InputError(
                    f"{table.name} seems to hold a row per record and model: column {quoted(column)} has "
                    f"{listed(counts)}. If so, give --model-column {quoted(column)}; if not, name the predictions with "
                    "--predicted."
                )
