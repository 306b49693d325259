"""A column's values as ordered levels, for segments, samples and folds."""

import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pyarrow as pa

from reporter.comparison import NO_LEVEL
from reporter.errors import InputError
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import in_order, loose, merged_spellings, spelling
from reporter.reading.ordering import natural_order
from reporter.reading.plan import Assignment, Levels
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.times import time_format_of
from reporter.summaries.batch import Split


def levels_of(table: Table, own: Assignment, counts: Mapping[str, int], options: Options) -> Levels:
    named = merged_spellings({text: _level_name(text) for text in counts}, counts, level_key)
    ordered = in_order(set(named.values()) - {NO_LEVEL})
    if not table.profile(own.column).is_numeric:
        ordered = natural_order(ordered)
    over_time = False
    if names.time_columns([own.column]) or table.find(options.time or "") == own.column:
        with suppress(InputError):  # names such as "before" and "after" are ordinary levels
            times = time_format_of(table, own.column, options.time_format).read(pa.array(ordered, pa.string()))
            ordered = [ordered[at] for at in np.argsort(times, kind="stable")]
            over_time = True
    if NO_LEVEL in named.values():
        ordered.append(NO_LEVEL)
    codes = {name: code for code, name in enumerate(ordered)}
    return Levels(Split(own.column, ordered, over_time), own, {text: codes[name] for text, name in named.items()})


def _level_name(text: str) -> str:
    """5.000 may be five thousand."""
    return text if re.fullmatch(cells.EITHER_WAY, text) else spelling(text) or NO_LEVEL


def level_key(name: str) -> str:
    """Letter case makes no other level, but 1.10 is not 1.1 and 007 is not 7."""
    return name if cells.looks_like_number(name) else loose(name)
