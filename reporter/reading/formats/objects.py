"""Data frames, Arrow tables and arrays."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from reporter.errors import InputError
from reporter.reading.formats.grid import HEAD_ROWS
from reporter.reading.table import cells
from reporter.reading.table.base import Origin
from reporter.reading.table.cells import Column
from reporter.reading.table.local import LocalTable

ARRAY_COLUMN = "prediction"
MATRIX_COLUMN = "predict_proba"  # a column per class in sorted order, as scikit-learn gives them


def column_of(values: Any, decimal: str | None = None) -> Column:
    """Cells of mixed types, or integers too large for Arrow, become text."""
    if hasattr(values, "__arrow_c_stream__") and not hasattr(values, "iloc"):
        return pa.chunked_array(values)
    if "interval[" in repr(getattr(values, "dtype", "")):  # bands from pandas.cut
        values = values.map(str, na_action="ignore")
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        is_missing = values.isna() if hasattr(values, "isna") else [cell is None or cell != cell for cell in values]
        mark = "," if decimal == "comma" else "."
        texts = (str(cell).replace(".", mark) if isinstance(cell, float) else str(cell) for cell in values)
        return pa.array([None if missing else text for text, missing in zip(texts, is_missing, strict=True)])


def table_of(origin: Origin, header: Sequence[str], columns: Sequence[Column], decimal: str | None) -> LocalTable:
    named = dict(zip(origin.name_columns(header), columns, strict=True))
    origin.decimal = decimal or text_decimal(columns)
    return LocalTable.of(origin, named)


def text_decimal(columns: Iterable[Column]) -> str | None:
    """The decimal mark of numbers that were stored as text."""
    texts = [column for column in columns if cells.is_text(column)]
    return cells.decimal_mark(cell for column in texts[:50] for cell in column.slice(0, 200).drop_null().to_pylist())


def is_frame(data: Any) -> bool:
    return hasattr(data, "columns") or hasattr(data, "column_names")


def read_frame(data: Any, name: str, decimal: str | None) -> LocalTable:
    origin = Origin(name, f"{type(data).__module__.partition('.')[0]} {type(data).__name__}")
    if not hasattr(data, "iloc"):
        table = pa.table(data)
        return table_of(origin, table.column_names, table.columns, decimal)
    index = _index_columns(data)
    header = [*index, *(" ".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in data.columns)]
    names = origin.name_columns(header)
    places = {column: place - len(index) for place, column in enumerate(names)}

    def loader(wanted: list[str], rows: slice = slice(None)) -> dict[str, Column]:
        at = [places[column] for column in wanted]
        found = [column_of(data.iloc[rows, n] if n >= 0 else list(index.values())[n][rows]) for n in at]
        return dict(zip(wanted, found, strict=True))

    texts = [column for column, kind in zip(names[len(index) :], data.dtypes, strict=True) if kind.kind == "O"]
    origin.decimal = decimal or text_decimal(column_of(data.iloc[:200, places[column]]) for column in texts[:50])
    return LocalTable(origin, names, loader, len(data), lambda: loader(names, slice(HEAD_ROWS)))


def _index_columns(data: Any) -> dict[str, Any]:
    """A pandas index as columns, so that it can join frames or show that their orders differ."""
    if not hasattr(data, "iloc"):
        return {}
    index, taken = data.index, set(getattr(data, "columns", ()))
    levels = {str(name or f"Unnamed: {n}"): index.get_level_values(n) for n, name in enumerate(index.names)}
    return {name: level for name, level in levels.items() if name not in taken}


def read_arrays(arrays: Mapping[str, Any], name: str, decimal: str | None) -> LocalTable:
    """Arrays of equal length as the columns of one table, with the first index. A matrix is a vector per row."""
    index = next(filter(None, map(_index_columns, arrays.values())), {})
    columns = {key: column_of(level) for key, level in index.items()}
    for key, values in arrays.items():
        if isinstance(values, str | bytes | Mapping) or not hasattr(values, "__len__"):
            raise InputError(f"{name} is a {type(values).__name__}. Give a path, a data frame or an array.")
        if isinstance(values, list | tuple) and values and np.ndim(values[0]) == 1:
            values = np.asarray(values) if len({len(row) for row in values}) == 1 else values
        if (dimensions := getattr(values, "ndim", 1)) > 2:
            raise InputError(
                f"{name} has {dimensions} dimensions. Give a value, or a probability per class, for each row."
            )
        if dimensions == 2 and (matrix := np.asarray(values)).shape[1] > 1:
            if key != ARRAY_COLUMN:
                raise InputError(f"{key} has {matrix.shape[1]} columns. Give one value for each row.")
            columns[MATRIX_COLUMN] = pa.FixedSizeListArray.from_arrays(column_of(matrix.ravel()), matrix.shape[1])
        else:
            columns[key] = column_of(np.asarray(values).ravel() if dimensions == 2 else values)
    if len(lengths := {len(column) for column in columns.values()}) > 1:
        raise InputError(f"The arrays {', '.join(arrays)} differ in length ({min(lengths):,} and {max(lengths):,}).")
    return table_of(Origin(name, "array"), list(columns), list(columns.values()), decimal)
