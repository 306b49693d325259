"""Rows that sum up the records, and notes under them. A label proposes such a row, and its values decide."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pyarrow.compute as pc

from reporter import limits
from reporter.reading import names
from reporter.reading.table import cells
from reporter.reading.table.cells import Column, looks_like_number
from reporter.summaries.batch import Array

SHEET_ROWS = 1 << 20  # a longer table never was a spreadsheet, so only its ends are searched
END_ROWS = 12
_TOTALS = (
    "(grand |sub-?|sous-)?total(s|e|es|en)?|sum(me|a|ma)?|so(mme|ma)|(gesamt|zwischen)?(ergebnis|summe)|(ins)?gesamt"
    "|totaal|razem|toplam|итого?|всего|[合総小集总]計|[合总小]计|합계|총계|소계"
)
_MEANS = "average|avg|mean|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|среднее|平均[値值]?|평균"
_OTHERS = r"all|overall|median|(min|max)(imum)?|count|n|sd|std|st(d|andard)?[. ]*dev\w*|最[大小][値值]?|中央値|件数"
_LABEL = rf"(^|\s)({_TOTALS}|{_MEANS})([\s:.]|$)|[小集合][計计]$|^\s*({_OTHERS})[\s:.]*$"
NOTE = re.compile(r"\s*([*#†※©]|[(\[]\d+ rows|[^\W\d][^:：]{0,30}(: |：)|[^\W\d]+ \w+ \w)")


def is_total(cell: object) -> bool:
    return isinstance(cell, str) and bool(re.fullmatch(f"({_TOTALS}|{_MEANS}):?", names.folded(cell)))


def note_rows(columns: dict[str, Column], rows: Array) -> int:
    """How many of the last rows hold one cell of text, which is unlike the cells of its column."""
    for count, row in enumerate(rows[:1:-1][:END_ROWS]):
        texts = [(column, cells.texts(column.slice(row, 1))[0].as_py()) for column in columns.values()]
        (column, text), *others = [each for each in texts if each[1]] or texts
        is_note = NOTE.match(text) or (row - rows[-count - 2] > 1 and not looks_like_number(text))
        above = cells.texts(column.take(rows[: min(len(rows) // 2, 100)])).to_pylist()
        if others or not is_note or text in above or sum(bool(NOTE.match(each)) for each in above) > len(above) / 4:
            return count
    return min(len(rows) - 2, END_ROWS)


def summary_rows(columns: dict[str, Column], rows: Array, decimal: str | None) -> tuple[Array, list[str]]:
    """The summaries among `rows`, and the labels of first or last rows that are called totals but kept."""
    labels = dict(sorted((_labels(columns, rows) | _sums_at_ends(columns, rows, decimal)).items()))
    if not labels:
        return rows[:0], []
    values = _matrix(columns, rows, list(labels), decimal)
    last, uses = len(rows) - 1, Counter(labels.values())
    found = _subtotals(values, labels)
    found |= {last - at for at in _subtotals(values[::-1], {last - at: labels[at] for at in reversed(labels)})}
    # A label that many rows have is a class or a segment.
    rare = [at for at, label in labels.items() if at not in found and uses[label] < 3]
    rare += [at for at in (0, last) if at not in {*found, *rare} and re.fullmatch(_TOTALS, labels.get(at, ""), re.I)]
    ends = {at for at in {*found, *rare} if min(at, last - at) < min(END_ROWS, last / 2)}
    # The unlabelled rows among a block of statistics, such as the 25% of pandas' describe().
    block = {each for at in ends for each in (range(at) if at < last / 2 else range(at, last + 1))}
    for suspects in ({*rare, *block}, set(rare), *({at} for at in rare if at in ends)):
        records = np.delete(values, list(found | suspects), axis=0)
        if len(records) > 1 and suspects - found:
            matched = _statistics(values, suspects - found, records, labels, bool(found & ends))
            is_whole = suspects - found == matched or suspects <= set(rare)
            found |= matched if is_whole and _stand_out(values, matched | (found & ends)) else set()
    called_so = [at for at in rare if at in (0, last) and is_total(labels[at]) and at not in found]
    records = np.delete(values, [*found, *called_so], axis=0)
    largest = np.nan_to_num(np.abs(records)).max(0, initial=0)
    is_full = ~np.isnan(records).any(0)
    for at in called_so:  # a total that is out of date or incomplete is still no record
        if np.sum(np.abs(values[at]) > 3 * largest) > min(1, len(largest) / 2) or np.isnan(values[at, is_full]).any():
            found.add(at)
    return rows[sorted(found)], [labels[at] for at in called_so if at not in found and uses[labels[at]] < 3]


def _labels(columns: dict[str, Column], rows: Array) -> dict[int, str]:
    """By place in `rows`. An empty first cell proposes a row too."""
    places = np.arange(len(rows)) if len(rows) <= SHEET_ROWS else np.r_[:END_ROWS, len(rows) - END_ROWS : len(rows)]
    labels: dict[int, str] = {}
    texts = {name: set(column[:100].to_pylist()) for name, column in columns.items() if cells.is_text(column)}
    shared = Counter(text for each in texts.values() for text in each if text and not looks_like_number(text))
    for number, (name, column) in enumerate(columns.items()):
        if name in texts or (not number and column.null_count):
            column = cells.texts(column if len(places) == len(column) else column.take(rows[places]))
            if pc.all(pc.ascii_is_decimal(column)).as_py():
                continue
            # Columns that share their words hold classes, and "average" is one of them.
            pattern = f"^({_TOTALS}):?$" if any(shared[text] > 1 for text in texts.get(name, ())) else _LABEL
            at = _matches(column, pattern if number else f"{pattern}|^$")
            if len(at) <= END_ROWS or np.mean(np.diff(at) == 1) < 0.3:  # summaries stand apart, and a class does not
                labels |= zip(places[at].tolist(), column.take(at).to_pylist(), strict=True)
    return labels


def _matches(texts: Column, pattern: str) -> Array:
    """The rows that match. Classes and dates repeat, so each is tried once."""
    if len(pc.unique(texts.slice(0, 1000))) < 500:
        distinct = pc.unique(texts)
        found = pc.is_in(texts, distinct.filter(pc.match_substring_regex(distinct, pattern, ignore_case=True)))
    else:
        found = pc.match_substring_regex(texts, pattern, ignore_case=True)
    return np.flatnonzero(found.to_numpy(zero_copy_only=False))


def _sums_at_ends(columns: dict[str, Column], rows: Array, decimal: str | None) -> dict[int, str]:
    """Whatever its label, a row near an end whose numbers, two or more, are the sums of the rows towards the other."""
    size = len(rows)
    sums = {at: 0 for at in (*range(4), *range(size - 4, size)) if 0 <= at < size}
    for name, column in sorted(columns.items(), key=lambda item: cells.is_text(item[1])):
        numeric = [at for at in sums if looks_like_number(str(column[int(rows[at])].as_py()))]
        if numeric and not (names.is_id(name) or names.is_index(name)):
            values = _numbers(column, rows, decimal)
            total = np.sum(values, where=~np.isnan(values))
            for at in numeric:
                rest = total - np.nansum(values[: at + 1] if at < size / 2 else values[at:])
                if not np.isclose(values[at], rest, rtol=1e-3):
                    del sums[at]
                elif np.count_nonzero(values) > 3 and np.count_nonzero(values == values[at]) == 1:
                    sums[at] += 1
    return {at: "sum" for at, count in sums.items() if count > 1}


def _numbers(column: Column, rows: Array, decimal: str | None) -> Array:
    values = cells.numbers(column, decimal).values
    values = values if len(rows) == len(values) else values[rows]
    return np.where(np.abs(values) <= limits.MAGNITUDE, values, np.nan)


def _matrix(columns: dict[str, Column], rows: Array, suspects: list[int], decimal: str | None) -> Array:
    """The columns of numbers that can tell a summary from a record."""
    numeric = [
        _numbers(column, rows, decimal)
        for name, column in columns.items()
        if not (names.is_id(name) or names.is_index(name))
        and any(map(looks_like_number, cells.texts(column.take(rows[[1, *suspects[-50:]]])).to_pylist()))
    ]
    return np.array([each for each in numeric if (each != each[0]).any()]).reshape(-1, len(rows)).T


def _agrees(row: Array, statistics: Array, spread: Array, is_likely: bool) -> bool:
    """Whether the row's numbers, up to rounding, are one line of `statistics`: all, or most if that `is_likely`."""
    decimals = np.array([len(np.format_float_positional(cell).partition(".")[2]) for cell in row])
    tolerance = np.minimum(0.51 * 10.0**-decimals + 1e-3 * np.abs(row), 0.05 * spread + 1e-4 * np.abs(row))
    hits = (np.abs(statistics - row) <= tolerance).sum(1)
    filled = np.count_nonzero(~np.isnan(row))
    return bool(np.any(hits > filled / 2 if is_likely else hits >= max(filled, 2)))


def _stand_out(values: Array, suspects: Collection[int]) -> bool:
    """Whether one of them has numbers that few records have. Among small whole numbers, rows agree by chance."""
    sample = np.delete(values[:10_000], [at for at in suspects if at < 10_000], axis=0)
    rows = values[sorted(suspects)[-50:]]
    is_rare = ((sample == rows[:, None]).sum(1) < max(len(sample) / 10, 1)) & ~np.isnan(rows)
    return bool(np.any(is_rare.sum(1) > np.isfinite(rows).sum(1) / 2))


def _spread(values: Array) -> Array:
    return np.nan_to_num(values[:: max(len(values) // 10_000, 1)]).std(0)


def _subtotals(values: Array, labels: dict[int, str]) -> set[int]:
    """The rows that are the sum or the mean of the records since the top, or since an earlier labelled row."""
    spread = _spread(np.delete(values, list(labels), axis=0)) if len(labels) < len(values) else _spread(values)
    # The running sums and counts at the start, and just after each labelled row.
    starts, after = [np.zeros((2, values.shape[1]))], 0
    found: dict[str, list[int]] = {label: [] for label in labels.values()}
    uses, misses = Counter(labels.values()), Counter[str]()
    for at, label in labels.items():
        if misses[label] > len(found[label]) + 5:
            continue
        here = starts[-1] + [np.nansum(values[after:at], 0), np.sum(~np.isnan(values[after:at]), 0)]
        sums, counts = np.moveaxis(here - np.array(starts[:2] + starts[-40:]), 1, 0)
        sums = np.where(counts > 0, sums, np.nan)
        # A record is often near a mean, and seldom near the sum of several.
        is_sum = _agrees(values[at], sums[counts.max(1, initial=0) > 1], spread, bool(label))
        is_likely = bool(label) and (uses[label] > 2 or at >= len(values) - 3)
        if is_sum or _agrees(values[at], sums / np.maximum(counts, 1), spread, is_likely):
            found[label].append(at)
        else:
            misses[label] += 1
        starts.append(here)
        after = at + (at in found[label][-1:])
    # The rows of one label are subtotals together or not at all, and those of different groups differ.
    sure = [each for label, each in found.items() if 2 * len(np.unique(values[each], axis=0)) >= uses[label]]
    rows = {at for each in sure if len(each) < 2 or _stand_out(values, each) for at in each}
    return rows if _stand_out(values, rows) else set()


def _statistics(values: Array, suspects: set[int], records: Array, labels: dict[int, str], is_block: bool) -> set[int]:
    """The suspects that are a statistic of all the records."""
    data = np.ma.masked_invalid(records)
    count = np.where(data.count(0), data.count(0), len(records))
    usual = np.ma.vstack([data.sum(0), data.mean(0), count, data.std(0), data.std(0, ddof=1)]).filled(np.nan)
    spread = _spread(records)
    ends = {at for at in suspects if min(at, len(values) - 1 - at) < len(suspects) + END_ROWS * is_block}
    found = {at for at in suspects if _agrees(values[at], usual, spread, at in ends and labels.get(at) != "")}
    # Where values repeat, many a record is the least or the greatest, so such a row needs company.
    if found or is_block or any(len(np.unique(each[:1000])) > 20 for each in records.T):
        quartiles = np.nanquantile(np.where(data.count(0), records, 0), [0, 0.25, 0.5, 0.75, 1], axis=0)
        found |= {at for at in ends if _agrees(values[at], quartiles, spread, labels.get(at) != "")}
    return found
