"""JSON and JSON Lines."""

import json
from itertools import chain
from typing import Any

import pyarrow as pa

from reporter.errors import InputError
from reporter.nesting import check_nesting
from reporter.reading.formats.content import Content, encoding_of
from reporter.reading.formats.grid import Hints
from reporter.reading.formats.objects import ARRAY_COLUMN, column_of, table_of
from reporter.reading.table.base import Origin
from reporter.reading.table.local import LocalTable


def read_json(content: Content, hints: Hints) -> LocalTable:
    data = content.read()
    try:
        text = data.decode(encoding_of(data, hints.encoding, content.name)).removeprefix("\ufeff")
        check_nesting(text.encode(), content.name)
        columns = _columns(_parsed(text))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{content.name} is not valid JSON or JSON Lines ({error}). Save it again.") from None
    if not columns or len({len(column) for column in columns.values()}) != 1:
        raise InputError(f"{content.name} holds no table. Give a list of records, or an equally long list per column.")
    table = pa.table({name: column_of(column) for name, column in columns.items()}).flatten()
    origin = Origin(content.name, "JSON", content.sha256, unit="record")
    return table_of(origin, table.column_names, table.columns, hints.decimal)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    return json.loads("[" + ",\n".join(filter(str.strip, text.split("\n"))) + "]")


def _columns(data: Any) -> dict[str, list[Any]]:
    """From records, from lists or pandas' dicts per column, from pandas' "split", or from records under one key."""
    if isinstance(data, list):
        if all(isinstance(record, dict) for record in data):
            return {name: [record.get(name) for record in data] for name in dict.fromkeys(chain.from_iterable(data))}
        return {ARRAY_COLUMN: data}
    if not isinstance(data, dict):
        return {}
    if isinstance(data.get("columns"), list) and isinstance(data.get("data"), list):
        return dict(zip(map(str, data["columns"]), map(list, zip(*data["data"], strict=True)), strict=True))
    lists = [value for value in data.values() if isinstance(value, list)]
    if len(lists) == 1 and lists[0] and isinstance(lists[0][0], dict):
        return _columns(lists[0])
    if data and all(isinstance(value, dict) for value in data.values()):
        labels = list(dict.fromkeys(chain.from_iterable(data.values())))
        return {"": labels} | {name: [value.get(label) for label in labels] for name, value in data.items()}
    return data if len(lists) == len(data) else {}
