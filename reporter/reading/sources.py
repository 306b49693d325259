"""The user's data as a list of tables: one for each file, frame or array, and for each model of a long table."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeGuard

from msgspec import Struct
from msgspec.structs import replace

from reporter import limits
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.folders import model_files
from reporter.reading.formats.files import read_path
from reporter.reading.formats.grid import Hints
from reporter.reading.formats.objects import ARRAY_COLUMN, is_frame, read_arrays, read_frame
from reporter.reading.table.base import Table
from reporter.reading.table.conditions import Among, Condition, condition_of, split_condition
from reporter.reading.table.nested import unpacked

Item = tuple[str | None, Any]  # the name that was given, and a path, a frame or an array
Opener = Callable[[Any, str, Hints], Table]
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_EXTENSIONS = _WORKBOOKS | {
    *(".csv", ".tsv", ".txt", ".out", ".json", ".jsonl", ".parquet", ".feather", ".arrow", ".yxdb"),
    *(".gz", ".zip", ".bz2", ".xz", ".zst", ".sas7bdat", ".xpt", ".sav", ".dta"),
}


class Source(Struct, frozen=True):
    table: Table
    given_as: str | None = None
    path: tuple[str, ...] = ("data",)  # its folders, and then its name without the extension
    predicts: bool = True  # false for the truth file, and for arrays given as options
    holds_truth: bool = False
    part: str | None = None  # its model, where a long table or a workbook holds several
    file: str | None = None  # that table's name
    model_columns: tuple[str, ...] = ()
    filtered: int = 0  # the rows that --where has taken out
    conditions: tuple[Condition, ...] = ()  # those of --where that must wait for the join

    @property
    def kept(self) -> Table:
        """The table as far as its own conditions keep it."""
        table = self.table
        for condition in self.conditions:
            table = table.where([condition.column], condition)
        return table


def is_path(data: Any) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(data, str | os.PathLike)


def is_on_spark(data: Any) -> bool:
    return type(data).__module__.startswith("pyspark.sql")


def is_estimator(data: Any) -> bool:
    return callable(getattr(data, "predict", None))


def _is_item(data: Any) -> bool:
    return is_path(data) or is_frame(data) or is_estimator(data) or type(data) is tuple


def items_of(data: Any) -> list[Item]:
    if isinstance(data, Mapping):
        return [(str(name), each) for name, each in data.items()]
    if isinstance(data, list | tuple) and all(map(_is_item, data)):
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


def hints_of(options: Options) -> Hints:
    as_text = [
        *options.id,
        *options.segment,
        *options.fairness,
        *options.model_column,
        *options.cluster,
        options.sample,
        options.series,
    ]
    named = [*options.columns(), *(spec.rpartition("=")[2] for spec in options.predicted)]
    return Hints(
        named={names.folded(name) for name in named if name},
        as_text={names.folded(name) for name in as_text if name},
        no_header=options.no_header,
        encoding=options.encoding,
        decimal=options.decimal,
        sheet=options.sheet[0] if len(options.sheet) == 1 else None,
        delimiter=options.delimiter,
        explore=options.explore,
    )


def open_sources(
    items: list[Item], truth: Any, arrays: Mapping[str, Any], options: Options, opener: Opener = open_locally
) -> list[Source]:
    """The truth comes first. `arrays` are options, such as `weight`, that were given as arrays."""
    hints, sources = hints_of(options), []
    given = items
    items = [each for item in items for each in _in_folder(item, truth, hints)]
    in_folders = [each for each in items if not any(each is item for item in given)]
    if truth is None and len(found := [each for each in in_folders if names.is_actual(_path_of(each[1])[-1])]) == 1:
        truth = found[0][1]
        items = [each for each in items if each is not found[0]]
    if not items:
        raise InputError("There is nothing to compare. Name at least one file of predictions.")
    check_model_count(len(items))
    if all(is_path(data) and not name for name, data in items) and names.name_samples(
        [_path_of(d)[-1] for _, d in items]
    ):
        raise InputError(
            "The files are named as samples, but each file would be read as other models. Give only the test file, or "
            "put them in a folder of their own and give that. If they are models, name each: NAME=FILE."
        )
    if truth is not None:
        sources.append(Source(opener(truth, "truth", hints), predicts=False, holds_truth=True))
    if arrays:
        sources.append(
            Source(
                read_arrays(arrays, " and ".join(arrays) if len(arrays) < 6 else "arrays", hints.decimal),
                predicts=False,
            )
        )
    for number, (given_as, data) in enumerate(items, 1):
        path = _path_of(data) if is_path(data) else ("data" if len(items) == 1 else f"data {number}",)
        if len(options.sheet) > 1 and is_path(data) and Path(data).suffix.lower() in _WORKBOOKS:
            tables = {sheet: opener(data, path[-1], replace(hints, sheet=sheet)) for sheet in options.sheet}
            sources += _parts(Source(tables[options.sheet[0]], given_as, path), tables)
        else:
            sources.append(Source(opener(data, given_as or path[-1], hints), given_as, path))
    if empty := [source.table.name for source in sources if not source.table.rows]:
        raise InputError(f"{empty[0]} has no rows. Save it again with its rows.")
    if len({type(source.table) for source in sources}) > 1:
        raise InputError("Some of the data is on Spark and some is not. Give all of it as Spark data frames.")
    sources = [replace(source, table=unpacked(source.table)) for source in sources]
    for condition in options.where:
        sources = _filtered(sources, condition, options.time_format)
    return by_model(sources, options.model_column)


def _in_folder(item: Item, truth: Any, hints: Hints) -> list[Item]:
    files = model_files(Path(item[1]), hints) if is_path(item[1]) and os.path.isdir(item[1]) else []
    others = [file for file in files if not (is_path(truth) and os.path.exists(truth) and file.samefile(truth))]
    return [(item[0] and f"{item[0]} {_path_of(file)[-1]}", file) for file in others] or [item]


def _path_of(data: Any) -> tuple[str, ...]:
    path = Path(os.path.abspath(data))
    while path.suffix.lower() in _EXTENSIONS:
        path = path.with_suffix("")
    return path.parts[1:]


def _filtered(sources: list[Source], text: str, time_format: str | None) -> list[Source]:
    """Where every table has the column, the rows go at once. Otherwise the first with it decides, after the join."""
    name, sign, value = split_condition(text, [source.table for source in sources])
    holders = {number: column for number, source in enumerate(sources) if (column := source.table.find(name))}
    sources = list(sources)
    for number, column in holders.items():
        source = sources[number]
        condition = condition_of(source.table, column, sign, value, time_format)
        if not (kept := source.kept.where([column], condition)).rows:
            raise InputError(f"--where {quoted(text)} leaves no row of {source.table.name}.")
        if len(holders) < len(sources) or source.conditions:
            sources[number] = replace(source, conditions=(*source.conditions, condition))
            break
        sources[number] = replace(source, table=kept, filtered=source.filtered + source.table.rows - kept.rows)
    return sources


def check_model_count(count: int) -> None:
    if count > limits.MODELS:
        raise InputError(
            f"There are {count:,} models, and the limit is {limits.MODELS}. Pick the ones to compare with --predicted."
        )


def by_model(sources: list[Source], model_columns: Sequence[str]) -> list[Source]:
    """A long table, with a row per record and model, as a table per model."""
    for name in model_columns:
        if not any(source.predicts and source.table.find(name) for source in sources):
            raise sources[-1].table.lacks(name, "--model-column")
        sources = [part for source in sources for part in _by_level(source, name, len(model_columns) > 1)]
        check_model_count(sum(source.predicts for source in sources))
    return sources


def _by_level(source: Source, name: str, says_column: bool) -> list[Source]:
    table = source.table
    if not source.predicts or not (column := table.find(name)):
        return [source]
    counts = table.profile(column).counts
    if counts is None or len(counts) > limits.MODELS or ("" in counts and not says_column):
        cause = "is empty in some rows" if "" in (counts or ()) else f"has more than {limits.MODELS} different values"
        raise InputError(
            f"{table.name}: column {quoted(column)} {cause}, so it cannot name the models. Check --model-column."
        )
    prefix = f"{column}=" if says_column and table.profile(column).is_numeric else ""
    tables = {prefix + level: table.where([column], Among(column, [level])) for level in counts}
    return _parts(replace(source, model_columns=(*source.model_columns, column)), tables)


def _parts(whole: Source, tables: Mapping[str, Table]) -> list[Source]:
    file = whole.file or whole.table.name
    parts: list[Source] = []
    for level, table in tables.items():
        model = " ".join(filter(None, [whole.part, level]))
        table.origin.name = f"{file} ({model})"
        parts.append(replace(whole, table=table, part=model, file=file, filtered=0 if parts else whole.filtered))
    return parts
