"""The key on which the rows of several tables are matched, or the signs that their order will not do."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.plan import OF_A_MODEL, Assignment, Basis, Plan, Role, all_of
from reporter.reading.rules.options import named_by
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.base import Repeat, Table
from reporter.reading.table.cells import Cells
from reporter.reading.table.keys import Key
from reporter.reading.table.local import LocalTable
from reporter.reading.table.sample import Sample
from reporter.reading.table.times import TimeFormat, time_format_of
from reporter.summaries.batch import Array
from reporter.wording import Phrase, enumeration, phrase

MOST_COMPARED = 20  # shared columns whose order is checked
Columns = list[tuple[str, ...]]  # a key's columns in each source


def find_keys(plan: Plan, sources: list[Source], options: Options) -> Plan:
    if len(sources) == 1:
        return plan
    tables = [source.table for source in sources]
    refusal = None
    is_in_step = False
    for columns, why in _candidates(plan, sources, options):
        keys = _keys(tables, columns, options)
        repeats = tables[0].repeats(tables, keys)
        if not any(repeats):
            ids = [Assignment(n, c, Role.ID, why) for n, own in enumerate(columns) for c in own if not options.id]
            guessed = [each for each in plan.having(Role.PREDICTION) if each.column in columns[each.source]]
            return replace(plan.set_aside(guessed, why).assign(ids), keys=tuple(keys))
        refusal = refusal or next(_repeated(t, c, r) for t, c, r in zip(tables, columns, repeats, strict=True) if r)
        # The same ids in the same order, as a bootstrap or repeated folds leave them, bear out the order of the rows.
        is_in_step |= not options.id and not any(
            _is_out_of_step(tables, part, options) for part in zip(*columns, strict=True)
        )
    if refusal and not is_in_step:
        raise refusal
    return _by_row_order(plan, sources, options)


def _spare(plan: Plan, sources: list[Source]) -> list[list[str]]:
    """Each source's columns that could say which row is which."""
    taken = {
        (a.source, a.column)
        for a in plan.having(Role.ACTUAL, Role.UNUSED, Role.MODEL_NAME, *OF_A_MODEL)
        if a.basis > Basis.VALUES or a.role == Role.ACTUAL
    }
    return [
        [c for c in source.table.columns if (n, c) not in taken and not names.is_derived(c)]
        for n, source in enumerate(sources)
    ]


def _shared(spare: Sequence[list[str]]) -> Columns:
    """For each name that all have, each one's spelling of it."""
    by_name = [{names.squashed(column): column for column in columns} for columns in spare]
    return [tuple(each[name] for each in by_name) for name in by_name[0] if all(name in each for each in by_name)]


def _candidates(plan: Plan, sources: list[Source], options: Options) -> Iterator[tuple[Columns, Phrase]]:
    """The likeliest first."""
    tables = [source.table for source in sources]
    spare = _spare(plan, sources)
    if options.id:
        yield _given_key(plan, tables, options), named_by("--id")
    if options.id or options.row_order:
        return
    shared = _shared(spare)
    ids = [each for each in shared if names.is_id(each[0])]
    for parts in [[each] for each in ids] + ([ids] if len(ids) > 1 else []):
        yield _key_of(parts), phrase("it is named as an id, and every file has it")

    why = phrase("its values say which row is which in every file")
    if (matched := _same_values(tables, spare, options)) and not _is_doubtful(tables, matched):
        yield _key_of([matched]), why
    labels = [each for each in shared[:MOST_COMPARED] if each in ids or _could_be_part(tables, each, options)]
    is_needed = len(labels) > 1 and (ids or any(_is_out_of_step(tables, each, options) for each in labels))
    if is_needed and not any(tables[0].repeats(tables, _keys(tables, _key_of(labels), options))):
        yield _key_of(labels), why
    # Unnamed row labels can be a false key, so they join only where the true values will confirm it.
    if not ids and len(plan.having(Role.ACTUAL)) == len(sources):
        for each in shared:
            if names.is_index(each[0]) and _is_out_of_step(tables, each, options):
                yield _key_of([each]), why


def _given_key(plan: Plan, tables: list[Table], options: Options) -> Columns:
    """Where each file has just one of the columns, they are the files' own names for one id."""
    held = [tuple(each.column for each in plan.having(Role.ID, source=number)) for number in range(len(tables))]
    for table in tables if {*map(len, held)} != {1} else ():
        if lacking := [name for name in options.id if not table.find(name)]:
            raise table.lacks(lacking[0], "--id")
    return held


def _key_of(parts: Columns) -> Columns:
    return list(zip(*parts, strict=True))


def _keys(tables: Sequence[Table], columns: Columns, options: Options) -> list[Key]:
    """Times that the files spell in different ways are matched as times."""
    readers = []
    for part in zip(*columns, strict=True):
        firsts = [table.sample(column).texts[0] for table, column in zip(tables, part, strict=True)]
        formats: list[TimeFormat | None] = [None] * len(tables)
        if all(re.match(r"\d{1,4}[-/.年 ]\w+[-/.月 ]\d|[A-Za-z]{3,9}\W+\d+\W+\d", text) for text in firsts):
            formats = [_time_format(table, column, options) for table, column in zip(tables, part, strict=True)]
        readers.append([each.read if each and all(formats) else None for each in formats])
    return [Key(own, tuple(each[n] for each in readers)) for n, own in enumerate(columns)]


def _time_format(table: Table, column: str, options: Options) -> TimeFormat | None:
    for given in dict.fromkeys([options.time_format, None]):
        with suppress(InputError):
            return time_format_of(table, column, given)
    return None


def _key_texts(table: Table, key: Key) -> list[str]:
    return cells.key_texts(key.cells([table.sample(column).cells for column in key.columns])).to_pylist()


def _is_among(key: Key, texts: list[str], columns: Cells) -> Array:
    own = cells.key_texts(key.cells([columns[name] for name in key.columns]))
    return pc.is_in(own, pa.array(texts, own.type)).to_numpy(zero_copy_only=False)


def _overlap(tables: Sequence[Table], columns: tuple[str, ...], options: Options) -> float:
    """The share of the smaller table's values that the other has too."""
    keys = _keys(tables, [(column,) for column in columns], options)
    (small, its_key), (large, key) = sorted(zip(tables, keys, strict=True), key=lambda each: each[0].rows)
    texts = sorted(set(_key_texts(small, its_key)))
    return min(large.where(key.columns, partial(_is_among, key, texts)).rows / len(texts), 1)


def _same_values(tables: list[Table], spare: list[list[str]], options: Options) -> tuple[str, ...] | None:
    """A column in each table that holds the same values once each, whatever it is called."""

    def unique(table: Table, columns: list[str]) -> list[str]:
        head = {
            column: Sample(table.head()[column], table.origin.decimal)
            for column in columns
            if not names.is_index(column)
        }
        return [c for c, own in head.items() if len(set(own.texts)) == len(own.texts) and not own.is_fractional][:5]

    first, *others = map(unique, tables, spare)
    for column in first:
        found = [column]
        for table, own in zip(tables[1:], others, strict=True):
            own = sorted(own, key=lambda name: names.squashed(name) != names.squashed(column))
            shares = ((c, _overlap([tables[0], table], (column, c), options)) for c in own)
            found += [c for c, share in shares if share > (0 if names.squashed(c) == names.squashed(column) else 0.9)][
                :1
            ]
        is_counter = tables[0].sample(column).is_numeric  # 1, 2, 3 in every file says nothing about their order
        if len(found) == len(tables) and (not is_counter or _is_out_of_step(tables, tuple(found), options)):
            return tuple(found)
    return None


def _is_doubtful(tables: list[Table], columns: tuple[str, ...]) -> bool:
    """Whole numbers may be each model's own ranking, or a row number in one file and an id in another."""
    return tables[0].sample(columns[0]).is_numeric and len(names.time_columns(columns)) < len(columns)


def _could_be_part(tables: list[Table], columns: tuple[str, ...], options: Options) -> bool:
    own = tables[0].sample(columns[0])
    is_label = (
        not own.is_numeric
        or names.is_resampling(columns[0])
        or names.time_columns(columns[:1])
        or names.is_origin(columns[0])
    )
    return bool(is_label) and "" not in own.texts and _overlap(tables[:2], columns[:2], options) > 0


def _is_out_of_step(tables: Sequence[Table], columns: tuple[str, ...], options: Options, is_any: bool = True) -> bool:
    """Whether some row differs or, without `is_any`, whether the same values are in another order."""
    if len({table.rows for table in tables}) > 1 or not isinstance(tables[0], LocalTable):
        return True
    keys = _keys(tables, [(column,) for column in columns], options)
    first, *others = LocalTable.key_codes(tables, keys)  # type: ignore[arg-type]
    return any((first != each).any() and (is_any or (np.sort(first) == np.sort(each)).all()) for each in others)


def _by_row_order(plan: Plan, sources: list[Source], options: Options) -> Plan:
    tables = [source.table for source in sources]
    spare = _spare(plan, sources)
    if not options.row_order and (matched := _same_values(tables, spare, options)) and _is_doubtful(tables, matched):
        ids = all_of("--id", dict.fromkeys(matched))
        text = phrase(
            "Do the values of {columns} identify the rows?", columns=enumeration([quoted(name) for _, name in ids])
        )
        in_order = [(("--row-order", ""),)] if len({table.rows for table in tables}) == 1 else []
        return replace(plan.ask(text, ids, *in_order), keys=tuple(map(Key.of, matched)))
    for table in tables[1:]:
        if table.rows != tables[0].rows:
            header = " If a file has no header, give --no-header." if abs(table.rows - tables[0].rows) == 1 else ""
            raise InputError(
                f"{tables[0].name} has {tables[0].rows:,} rows and {table.name} has {table.rows:,}, and they share no "
                f"id, so their rows cannot be matched. Add an id column to each and name it with --id.{header}"
            )
    # The first two sources cover a truth file and the first file of predictions.
    pairs = [(a, b) for a in range(2) for b in range(a + 1, len(tables)) if isinstance(tables[0], LocalTable)]
    for a, b in () if options.row_order else pairs:
        plan = _check_order(plan, [tables[a], tables[b]], _shared([spare[a], spare[b]]), options)
    return plan.note("row_order", phrase("No id tells the rows of the inputs apart, so they were matched by order."))


def _check_order(plan: Plan, tables: list[Table], shared: Columns, options: Options) -> Plan:
    both = {"first": tables[0].name, "second": tables[1].name}
    for columns in sorted(shared, key=lambda each: not names.is_bookkeeping(each[0]))[:MOST_COMPARED]:
        # Times that have nothing in common may be those of scoring.
        is_time = bool(names.time_columns(columns[:1])) and _overlap(tables, columns, options) > 0
        if tables[0].profile(columns[0]).is_nested or not _is_out_of_step(tables, columns, options, is_time):
            continue
        if not names.is_index(columns[0]):
            raise InputError(
                f"{' and '.join(both.values())} list their rows in different orders, as {quoted(columns[0])} shows, "
                "and no columns identify a row. Add an id to each. If the order is the same, give --row-order."
            )
        text = phrase(
            "{first} and {second} have unnamed row labels (a pandas index) in different orders. Do they identify "
            "the rows, or was one only numbered afresh?",
            **both,
        )
        plan = plan.ask(text, all_of("--id", columns[:1]), (("--row-order", ""),))
    return plan


def _repeated(table: Table, key: Sequence[str], repeat: Repeat) -> InputError:
    called = " and ".join(key)
    lines = ", ".join(map(str, repeat.lines)) + (", ..." if repeat.count > len(repeat.lines) else "")
    where = f" ({table.origin.unit}{'s' * (repeat.count > 1)} {lines})" if repeat.lines else ""
    if not repeat.key:
        return InputError(
            f"{table.name} has {repeat.count:,} row(s) with an empty {called}{where}. Fill or remove them."
        )
    return InputError(
        f"{table.name} has {repeat.count:,} rows with {called} {quoted(repeat.key)}{where}, so its rows cannot be "
        f"matched. If a row is identified by more columns, name each: --id {key[0]} --id COLUMN. "
        "If the files list the same rows in the same order, give --row-order."
    )


def truth_beside(plan: Plan, sources: list[Source], number: int, column: str | None = None) -> Sample:
    """The true values, or another column of their table, on the rows of a source's sample."""
    own = plan.having(Role.ACTUAL, source=number)
    actual = own[0] if own and column is None else plan.actual
    table, column = sources[actual.source].table, column or actual.column
    if actual.source == number or not plan.keys:
        return table.sample(column)
    wanted = _key_texts(sources[number].table, plan.keys[number])
    key = plan.keys[actual.source]
    rows = table.where(key.columns, partial(_is_among, key, wanted))
    places = {text: place for place, text in enumerate(_key_texts(rows, key))}
    picked = pa.array([places.get(text) for text in wanted], pa.int64())
    return Sample(rows.sample(column).cells.take(picked), table.origin.decimal)
