"""Cells that hold a probability per class, as a column per class: `probability[0]`, or `scores[yes]`."""

import ast
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reporter import limits
from reporter.reading import names
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.cells import Cells, Column


def unpacked(table: Table) -> Table:
    head = {name: column for name, column in table.head().items() if cells.is_nested(column)}
    parsed = {name: [cell for cell in map(_parsed, column.to_pylist()) if cell] for name, column in head.items()}
    for name, values in parsed.items():
        if not values or not (
            names.is_prediction(name) or _adds_up(values[0]) or _adds_up(dict(_entries("", values[0])))
        ):
            continue
        # SageMaker and Vertex AI state the order of the probabilities in a list beside them.
        orders = [other for other in parsed if _is_vector(values[0]) and _is_order(other, parsed[other], values[0])]
        if _is_vector(values[0]) and not orders:
            parts = [f"{name}[{place}]" for place in range(len(values[0]))] if len(values[0]) > 1 else [name]
            table = table.unpack([name], parts, partial(_by_place, name, parts))
        elif parts := list(dict.fromkeys(key for row in _rows([name, *orders[:1]], head) for key in row)):
            table = table.unpack([name, *orders[:1]], parts, partial(_by_key, [name, *orders[:1]], parts))
            parsed[(orders or [name])[0]] = []
    return table


def _parsed(cell: Any) -> Any:
    """JSON, Python's or numpy's way of writing a list or an object, as that list or object."""
    if not isinstance(cell, str):
        return cell
    for parse in (json.loads, ast.literal_eval, lambda text: list(map(float, text.strip("[] ").split()))):
        try:
            return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _is_vector(cell: Any) -> bool:
    is_numbers = isinstance(cell, list) and all(isinstance(each, int | float) for each in cell)
    return is_numbers and len(cell) <= limits.CLASSES and (float in map(type, cell) or sum(cell) == 1)


def _adds_up(cell: Any) -> bool:
    values = list(cell.values()) if isinstance(cell, dict) else cell
    return _is_vector(values) and min(values) >= 0 and abs(sum(values) - 1) < 0.02


def _is_order(name: str, values: list[Any], vector: list[float]) -> bool:
    fits = all(isinstance(each, list) and len(each) == len({*map(str, each)}) == len(vector) for each in values)
    return bool(values) and fits and names.Word.LABEL in names.kinds(name) and float not in map(type, values[0])


def _entries(name: str, cell: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(cell, list) and all(isinstance(each, dict | tuple) and len(each) == 2 for each in cell):
        # BigQuery's list of a label and its probability, or an Arrow map.
        pairs = [list(each.values() if isinstance(each, dict) else each) for each in cell]
        cell = {str(a): b for a, b in (sorted(pair, key=lambda each: isinstance(each, float)) for pair in pairs)}
    if isinstance(cell, dict):
        is_by_class = all(isinstance(each, int | float) for each in cell.values())
        for key, each in cell.items():
            yield from _entries(f"{name}[{key}]" if is_by_class else f"{name}.{key}", each)
    elif cell is not None and not isinstance(cell, list):
        yield name, cell


def _rows(packed: list[str], columns: Cells) -> Iterator[dict[str, Any]]:
    for values, *order in zip(*(map(_parsed, columns[name].to_pylist()) for name in packed), strict=True):
        if order:
            is_whole = isinstance(values, list) and isinstance(order[0], list) and len(values) == len(order[0])
            values = dict(zip(map(str, order[0]), values, strict=True)) if is_whole else None
        yield dict(_entries(packed[0], values))


def _by_key(packed: list[str], parts: list[str], columns: Cells) -> Cells:
    rows = list(_rows(packed, columns))
    return {part: _typed(pa.array([str(row.get(part, "")) for row in rows], pa.string())) for part in parts}


def _typed(column: Column) -> Column:
    """Numbers inside a cell have a decimal point, whatever the file's other cells have."""
    read = cells.numbers(column, "point")
    return column if len(read.unreadable) else pa.array(read.values, from_pandas=True)


def _by_place(name: str, parts: list[str], columns: Cells) -> Cells:
    """A vector of another length counts as missing."""
    column = columns[name]
    if cells.is_text(column):
        column = pc.split_pattern_regex(pc.utf8_trim(column, "[] \t\n"), r"[,\s]+")
    column = cells.single(column)
    is_whole = pc.equal(pc.list_value_length(column), len(parts)).fill_null(False).to_numpy(zero_copy_only=False)
    flat = column.filter(is_whole).flatten()
    starts = (np.cumsum(is_whole) - 1) * len(parts)
    return {part: _typed(flat.take(pa.array(starts + place, mask=~is_whole))) for place, part in enumerate(parts)}


def packed_name(column: str) -> str:
    """`probability`, for `probability[0]`."""
    return re.sub(r"\[.*\]$", "", column)
