"""JSON and JSON Lines."""

import json
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from reporter import limits
from reporter.errors import InputError, listed
from reporter.nesting import check_nesting
from reporter.reading import names
from reporter.reading.formats.content import Content
from reporter.reading.formats.encoding import encoding_of, remarks_on_guess
from reporter.reading.formats.grid import Hints
from reporter.reading.formats.objects import ARRAY_COLUMN, column_of, table_of
from reporter.reading.table.base import Origin
from reporter.reading.table.local import LocalTable
from reporter.wording import phrase

Columns = dict[str, list[Any]]
LONG_BYTES = 1 << 17
_ARROW_TYPES = {
    frozenset([str]): pa.string(),
    frozenset([bool]): pa.bool_(),
    frozenset([int]): pa.int64(),
    frozenset([float]): pa.float64(),
    frozenset([int, float]): pa.float64(),
}


def read_json(content: Content, hints: Hints) -> LocalTable:
    origin = Origin(content.name, "JSON", content.sha256, unit="record")
    if hints.encoding is None and (table := _flat_lines(content)):
        return table_of(origin, table.column_names, table.columns, hints.decimal)
    data = content.read()
    encoding = encoding_of(data, hints.encoding, content.name)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
        check_nesting(text.encode(), content.name)
        columns = _flattened(_columns(_parsed(text), hints, origin))
    except InputError:
        raise
    except (ValueError, TypeError) as error:
        raise InputError(f"{content.name} is not valid JSON or JSON Lines ({error}). Save it again.") from None
    if not columns:
        raise InputError(f"{content.name} holds no table. Give a list of records, or an equally long list per column.")
    origin.remarks += [] if hints.encoding else remarks_on_guess(encoding, text, content.name)
    return table_of(origin, list(columns), [column_of(column) for column in columns.values()], hints.decimal)


def _flat_lines(content: Content) -> pa.Table | None:
    """A long file whose lines all keep to the plain values of the first ones. Arrow reads it in a tenth of the time."""
    import pyarrow.json

    *lines, _ = (head := content.read(LONG_BYTES)).split(b"\n")
    try:
        records = [json.loads(line) for line in lines] if len(head) == LONG_BYTES else []
        kinds = {key: frozenset(type(each.get(key)) for each in records) - {type(None)} for key in _keys(records)}
        if len(records) < 2 or not kinds or not all(kind in _ARROW_TYPES for kind in kinds.values()):
            return None
        schema = pa.schema({key: _ARROW_TYPES[kind] for key, kind in kinds.items()})
        strictly = pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error")
        table = pyarrow.json.read_json(content.open(), parse_options=strictly)
        table.validate(full=True)  # that the text is UTF-8
    except (ValueError, AttributeError, RecursionError):  # a line is no such record
        return None
    return table


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    return json.loads("[" + ",\n".join(filter(str.strip, text.split("\n"))) + "]")


def _keys(objects: Any) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(each for each in objects if isinstance(each, dict))))


def _flattened(columns: Columns) -> Columns:
    """A column of objects as a column per key, named with dots. One with endless keys, such as words, stays whole."""
    flat: Columns = {}
    for name, column in columns.items():
        if set(map(type, column)) - {type(None)} == {dict} and len(keys := _keys(column)) <= limits.CLASSES:
            flat |= _flattened({f"{name}.{key}": [(cell or {}).get(key) for cell in column] for key in keys})
        else:
            flat[name] = column
    return flat


def _columns(data: Any, hints: Hints, origin: Origin) -> Columns:
    if isinstance(data, list):
        if all(isinstance(record, dict) for record in data):
            return {name: [record.get(name) for record in data] for name in _keys(data)}
        return {ARRAY_COLUMN: data}
    if not isinstance(data, dict):
        return {}
    if isinstance(data.get("columns"), list) and isinstance(data.get("data"), list):  # pandas' "split"
        return dict(zip(map(str, data["columns"]), map(list, zip(*data["data"], strict=True)), strict=True))
    values = list(data.values())
    lists = {
        name: cell for name, (cell,) in _flattened({k: [v] for k, v in data.items()}).items() if type(cell) is list
    }
    are_objects = all(isinstance(value, dict) for value in values)
    # Objects that share keys are the rows or the columns of one table, unless they only hold its long lists.
    is_grid = are_objects and len(_keys(values)) < sum(map(len, values))
    longest = max(map(len, lists.values()), default=0)
    if is_grid and (longest <= len(data) or not all(type(cell) is list for cell in values[0].values())):
        if not _are_records(data, hints):
            labels = _keys(values)
            return {"": labels} | {name: [value.get(label) for label in labels] for name, value in data.items()}
    elif longest > len(data) or (lists and hints.known_names(list(data)) and len(data) < 200):
        return _from_lists(lists, hints, origin)
    elif objects := [value for value in values if isinstance(value, dict)]:  # the table beside its metadata
        return _columns(max(objects, key=len), hints, origin)
    columns = _columns(values, hints, origin)
    return {"" if "id" in map(names.folded, columns) else "id": list(data)} | columns


def _are_records(data: dict[str, dict[str, Any]], hints: Hints) -> bool:
    """Whether the outer keys are ids. A column holds one kind of value, and a table is longer than it is wide."""
    outer, inner = list(islice(data.values(), 100)), _keys(data.values())
    kinds = [[float if type(cell) is int else type(cell) for cell in map(each.get, inner[:100])] for each in outer]
    within, across = (
        sum(len(set(line) - {type(None)}) > 1 for line in lines) / len(lines)
        for lines in (kinds, list(zip(*kinds, strict=True)))
    )
    if max(within, across) == 1 and within != across:
        return within > across
    return len(data) > len(inner) and not (inner[0].isdigit() and 0 < hints.known_names(list(data)) < len(outer) / 2)


def _from_lists(lists: Columns, hints: Hints, origin: Origin) -> Columns:
    """The list of records, or the lists of one length, that has the most usual names. The rest is metadata."""
    tables: dict[str | int, Columns] = {}
    for name, values in lists.items():
        if values and isinstance(values[0], dict) and len(values) not in tables:
            tables[name] = _columns(values, hints, origin)
        elif values:
            tables.setdefault(len(values), {})[name] = values
    sizes = {key: key if isinstance(key, int) else len(lists[key]) for key in tables}
    known = {key: hints.known_names([part for name in tables[key] for part in name.split(".")]) for key in tables}
    best = max(tables, key=lambda key: (known[key] > 0, sizes[key]), default=0)
    rivals = [
        key
        for key in tables
        if key != best and known[key] >= min(known[best], 1) and sizes[key] > min(9, sizes[best] / 2)
    ]
    if left := [name for key in rivals for name in (tables[key] if isinstance(key, int) else [key])]:
        if any(known[key] for key in rivals):
            every = listed([*(tables[best] if isinstance(best, int) else [best]), *left])
            raise InputError(f"{origin.name} holds lists that are not one table: {every}. Save each table by itself.")
        origin.remarks.append(phrase("Left out of {file}: {what}.", file=origin.name, what=listed(left)))
    return tables.get(best, {})
