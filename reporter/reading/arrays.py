"""Arrays that are given in place of columns' names, and the columns of `X` that options name."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from reporter.errors import InputError, quoted
from reporter.options import DECLARED, flag
from reporter.reading import names
from reporter.reading.formats.objects import is_frame
from reporter.reading.sources import Source

MOST_NAMES = {"segment": float("inf"), "fairness": float("inf"), "cluster": 2}  # a longer list is an array


def named_arrays(values: Mapping[str, Any], X: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arrays by name, and the options with those names in their place."""
    arrays: dict[str, Any] = {}

    def keep(name: str, array: Any) -> str:
        if name in arrays and getattr(array, "equals", None) and array.equals(arrays[name]):
            return name
        while names.squashed(name) in map(names.squashed, arrays):
            name += " 2"
        arrays[name] = array
        return name

    named = dict(values)
    arrays |= _wanted_features(X, values)  # first, since options name them as they are
    for option in (each for each in values if each in DECLARED and DECLARED[each].metadata.get("arrays")):
        if option in MOST_NAMES:
            given = _several(option, values[option])
            named[option] = [keep(name, each) if _is_array(each) else each for name, each in given]
        elif _is_array(values[option]):
            named[option] = keep(option, values[option])
    if not values.get("row_order"):
        _check_one_order(arrays)
    return dict(sorted(arrays.items(), key=lambda item: item[0] != named.get("actual"))), named


def _check_one_order(arrays: Mapping[str, Any]) -> None:
    """They become the columns of one table, position by position."""
    indexes = {name: array.index for name, array in arrays.items() if hasattr(array, "iloc")}
    distinct: dict[str, Any] = {}
    for name, index in indexes.items():
        if any(index.equals(other) for other in distinct.values()):
            continue
        for other_name, other in distinct.items():
            if len(index) == len(other) and index.isin(other).all() and other.isin(index).all():
                raise InputError(
                    f"The indexes of {quoted(other_name)} and {quoted(name)} are in different orders. Put them in one "
                    "order with reindex, or give row_order=True if their rows match as they stand."
                )
        distinct[name] = index


def _is_array(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _several(option: str, value: Any) -> list[tuple[str, Any]]:
    """Each column's name or array. A segment keeps its own name if it has one, as a Series does."""
    if isinstance(value, Mapping):
        return [(str(name), each) for name, each in value.items()]
    if is_frame(value):
        return list(_columns_of(value).items())
    is_list = isinstance(value, list | tuple) and (len(value) <= MOST_NAMES[option] or all(map(_is_array, value)))
    given = value if is_list else [value]
    if option == "cluster":
        return [(option, each) for each in given]
    return [(str(getattr(each, "name", None) or option), each) for each in given]


def _columns_of(data: Any) -> dict[str, Any]:
    if is_frame(data):
        return {str(name): data[name] for name in getattr(data, "column_names", None) or data.columns}
    if getattr(data, "ndim", None) != 2 or hasattr(data, "toarray"):
        raise InputError(f"{flag('explore')} needs X as a data frame or a dense matrix, not a {type(data).__name__}.")
    return {f"x{place}": column for place, column in enumerate(data.T)}


def _wanted_features(X: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Only those, so that no other feature is taken for an id, a weight or a time."""
    if X is None or not (is_frame(X) or values.get("explore")):
        return {}

    def texts(option: str) -> list[str]:
        given = values.get(option)
        return [each for each in (given if isinstance(given, list | tuple) else [given]) if isinstance(each, str)]

    columns = _columns_of(X)
    roles = [option for option, spec in DECLARED.items() if spec.metadata.get("arrays")]
    named = {names.squashed(text) for option in roles for text in texts(option)[:500]}
    patterns = [names.folded(part) for part in names.parts_of(texts("explore"), list(columns))]
    patterns += [names.folded(name) for name in columns if any(text.startswith(name) for text in texts("where"))]

    def is_wanted(name: str) -> bool:
        folded = names.folded(name)
        return names.squashed(name) in named or any(folded == each or fnmatchcase(folded, each) for each in patterns)

    return {name: column for name, column in columns.items() if is_wanted(name)}


def clashes(segments: Iterable[str], sources: Sequence[Source]) -> dict[str, str]:
    """New names for arrays that are called as some column is, but hold other values, as `pandas.qcut` leaves them."""
    arrays = next((each.table for each in sources if not each.predicts and not each.holds_truth), None)
    return {
        name: f"{name} (segment)"
        for name in segments
        for other in sources
        if arrays and name in arrays.columns and (column := other.table.find(name))
        if not np.array_equal(arrays.sample(name).texts, other.table.sample(column).texts)
    }
