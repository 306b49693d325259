"""An Arrow column as text, as ids or as numbers, however its cells were typed."""

import re
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reporter.reading.names import MISSING
from reporter.summaries.batch import Array

Column = Any  # an Arrow array, chunked or not
Cells = Mapping[str, Column]

_EXPONENT = r"([eE][-+]?\d+)?"
_NUMBER = {
    "point": rf"[-+]?((\d+|[1-9]\d{{0,2}}(,\d{{2,3}})*,\d{{3}})(\.\d*)?|\.\d+){_EXPONENT}",
    "comma": rf"[-+]?((\d+|[1-9]\d{{0,2}}(\.\d{{3}})+)(,\d*)?|,\d+){_EXPONENT}",
}
EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_DECORATION = r"[$€£¥%*円]"  # Weka stars the chosen class's probability


def is_text(column: Column) -> bool:
    return any(test(column.type) for test in (pa.types.is_string, pa.types.is_large_string))


def is_number(column: Column) -> bool:
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean, pa.types.is_null)
    return any(test(column.type) for test in kinds)


def single(column: Column) -> Column:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def plain(column: Column) -> Column:
    """Without the storage forms that differ between libraries: dictionaries, views, extension types, structs."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        values = pa.array(single(column).dictionary.to_pylist()) if pa.types.is_string_view(kind.value_type) else None
        return column.cast(kind.value_type) if values is None else values.take(single(column).indices)
    if pa.types.is_struct(kind) and "values" in kind.names:  # a Spark ML vector, as Parquet holds it
        return pc.struct_field(column, "values")
    if pa.types.is_decimal(kind) and kind.bit_width < 128:  # few of Arrow's functions take the narrow ones
        return column.cast(pa.decimal128(kind.precision, kind.scale))
    if pa.types.is_string_view(kind):
        return column.cast(pa.large_string())
    if getattr(kind, "extension_name", "") == "arrow.uuid" or kind == pa.binary(16):
        stored = (column if kind == pa.binary(16) else single(column).storage).to_pylist()
        return pa.array([cell and str(uuid.UUID(bytes=cell)) for cell in stored], pa.string())
    if isinstance(kind, pa.BaseExtensionType):
        return plain(single(column).storage)
    if pa.types.is_binary(kind) or pa.types.is_fixed_size_binary(kind):
        return pa.array(
            [None if cell is None else cell.decode(errors="backslashreplace") for cell in column.to_pylist()]
        )
    return column.cast(pa.float32()) if pa.types.is_float16(kind) else column


def texts(column: Column) -> Column:
    """Trimmed text, in which a missing cell is empty."""
    if pa.types.is_nested(column.type):
        column = pa.array([None if cell is None else str(cell) for cell in column.to_pylist()], pa.string())
    elif pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    return pc.utf8_trim_whitespace(column if is_text(column) else column.cast(pa.string())).fill_null("")


def as_written(column: Column, decimal: str | None) -> Column:
    """Text that `numbers` reads back as the same numbers."""
    written = texts(column).cast(pa.large_string())
    return pc.replace_substring(written, ".", ",") if decimal == "comma" and is_number(column) else written


def coded(column: Column, as_text: Callable[[Column], Column] = texts) -> tuple[Column, Array]:
    """The distinct texts, and each row's place among them."""
    column = single(texts(column) if pa.types.is_nested(column.type) or pa.types.is_null(column.type) else column)
    encoded = column.dictionary_encode(null_encoding="encode")
    return as_text(encoded.dictionary), encoded.indices.to_numpy()


def ids(column: Column) -> Column:
    """Ids are text, so 007 is not 7. But 12.0 is 12, as a spreadsheet or a data frame may have saved it."""
    if pa.types.is_floating(column.type):
        values = numbers(column, None).values
        if ((values == np.round(values)) & (np.abs(values) < 2**63) | np.isnan(values)).all():
            column = pa.array(np.nan_to_num(values).astype(np.int64), mask=np.isnan(values))
    elif pa.types.is_decimal(column.type):
        column = pc.replace_substring_regex(texts(column), r"\.0*$|(\.\d*?[1-9])0+$", r"\1")
    elif pa.types.is_boolean(column.type):
        column = pc.utf8_capitalize(texts(column))
    column = texts(column)
    if pc.any(pc.ends_with(column, ".0")).as_py():
        column = pc.replace_substring_regex(column, r"^(\d+)\.0$", r"\1")
    return column if pc.all(pc.string_is_ascii(column)).as_py() else pc.utf8_normalize(column, "NFC")


def key_texts(columns: Sequence[Column]) -> Column:
    """One text per row for a key of several columns. It is empty where any part is."""
    parts = [ids(column).cast(pa.large_string()) for column in columns]
    if len(parts) == 1:
        return parts[0]
    parts = [pc.if_else(pc.equal(part, ""), None, pc.replace_substring(part, "|", "||")) for part in parts]
    return pc.binary_join_element_wise(*parts, pa.scalar(" | ", pa.large_string())).fill_null("")


def hashed(column: Column) -> Array:
    """A hash of each text that is the same on every machine."""
    column = single(column.cast(pa.large_string()))
    ends = np.frombuffer(column.buffers()[1], np.int64)[column.offset : column.offset + len(column) + 1]
    data = np.frombuffer(column.buffers()[2] or b"", np.uint8)[ends[0] : ends[-1]]
    ends = ends - ends[0]
    place = np.arange(len(data)) - np.repeat(ends[:-1], np.diff(ends))
    noise = np.random.default_rng(0).integers(0, 2**32, (64, 256), dtype=np.uint32)
    running = np.concatenate([np.zeros(1, np.uint32), np.cumsum(noise[place % 64, data], dtype=np.uint32)])
    return np.diff(running[ends])


class Numbers(Struct, frozen=True):
    values: Array  # NaN where a cell is missing or unreadable
    unreadable: Array  # row numbers


def numbers(column: Column, decimal: str | None) -> Numbers:
    """With no `decimal` mark, a cell is read only where it can be read in one way."""
    none = np.zeros(0, int)
    if is_number(column):
        # A decimal's text gives the nearest double, and a direct cast does not.
        column = column.cast(pa.string()) if pa.types.is_decimal(column.type) else column
        return Numbers(_doubles(column), none)
    if decimal == "point" and is_text(column):
        try:
            return Numbers(_doubles(column), none)
        except pa.ArrowInvalid:
            pass
    distinct, rows = coded(column)
    values, is_unreadable = _typed_numbers(distinct, decimal)
    return Numbers(values.take(rows), np.flatnonzero(is_unreadable.take(rows)))


def _doubles(column: Column) -> Array:
    return single(column.cast(pa.float64(), safe=False)).to_numpy(zero_copy_only=False)


def _matches(column: Column, pattern: str) -> Array:
    return pc.match_substring_regex(column, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def _bare(cells: Column) -> Column:
    """Without currency and percent signs, spaces or apostrophes between thousands, and accountants' brackets."""
    cells = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    cells = pc.utf8_trim_whitespace(pc.replace_substring_regex(cells, _DECORATION, ""))
    for _ in range(2):  # neighbouring groups share a digit, so one pass takes every other gap
        cells = pc.replace_substring_regex(cells, r"(\d)[ '’](\d{3})", r"\1\2")
    return pc.replace_substring_regex(cells, r"^\((.*)\)$", r"-\1")


def _typed_numbers(cells: Column, decimal: str | None) -> tuple[Array, Array]:
    bare, lower = _bare(cells), pc.utf8_lower(cells)
    values = np.full(len(cells), np.nan)
    for mark in [decimal] if decimal else _NUMBER:
        fits = _matches(bare, _NUMBER[mark]) & (bool(decimal) or ~_matches(bare, EITHER_WAY))
        digits = pc.replace_substring(bare.filter(fits), "," if mark == "point" else ".", "")
        values[fits] = _doubles(pc.replace_substring(digits, ",", "."))
    is_percent = _matches(cells, ".*[%％]") & (np.abs(values) < 1e15)
    values[is_percent] = np.round(values[is_percent] / 100, 15)
    values[_matches(lower, r"[-+]?inf(inity)?")] = np.inf
    is_missing = pc.is_in(lower, pa.array(sorted(MISSING))).to_numpy(zero_copy_only=False)
    return values, np.isnan(values) & ~is_missing


def decimal_mark(sample: Iterable[str], separator: str = "") -> str | None:
    """The mark that most cells show, or None where they leave it open."""
    cells = _bare(pa.array(list(sample), pa.string()))
    as_point = _matches(cells, _NUMBER["point"])
    as_comma = _matches(cells, _NUMBER["comma"])
    points = np.count_nonzero(as_point & ~as_comma)
    commas = np.count_nonzero(as_comma & ~as_point)
    if points or commas:
        return "point" if points > 10 * commas else "comma" if commas > 10 * points else None
    has_open_comma = (_matches(cells, EITHER_WAY) & _matches(cells, ".*,.*")).any()
    return None if separator == ";" or (has_open_comma and separator != ",") else "point"


def looks_like_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+−(*$€£¥]*[\d.,]*\d[\d.,' \xa0]*([eE][-+]?\d+)?[ %€)]*", text.strip()))


def is_nested(column: Column) -> bool:
    """Whether the cells are lists or objects, or texts such as "[0.2, 0.8]"."""
    if not is_text(column):
        return pa.types.is_nested(column.type)
    first = next((cell for cell in column.slice(0, 100).to_pylist() if cell), "")
    return bool(re.fullmatch(r"(?s)\s*(\[.*[,\s.].*\]|\{.*:.*\})\s*", first[:100] + first[100:][-10:]))
