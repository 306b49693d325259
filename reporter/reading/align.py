"""Deciding how the rows of several files are matched."""

from collections.abc import Sequence

from reporter.comparison import Notice
from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.parallel import in_threads
from reporter.reading import names
from reporter.reading.sources import Source
from reporter.reading.table import Repeat
from reporter.wording import phrase

MOST_COMPARED = 20  # shared columns whose order is checked


def claim_ids(sources: list[Source], options: Options) -> None:
    for source in sources:
        for name in options.id:
            if not (column := source.table.find(name)):
                raise source.table.lacks(name, "--id")
            source.roles[column] = phrase("id")


def find_keys(
    sources: list[Source], predictions: Sequence[set[str]], options: Options, notices: list[Notice]
) -> list[list[str]]:
    """Each source's key columns, or none for a single table or a join by row order."""
    if len(sources) == 1:
        return []
    shared = _shared(sources, predictions)
    usual = [] if options.row_order else [name for name in shared if names.is_id(name)]
    candidates = [list(options.id)] if options.id else [[name] for name in usual] + [usual] * (len(usual) > 1)
    if not candidates and not options.row_order and all(source.actual for source in sources):
        # Unnamed row labels can be a false key, so they join only where the true values will confirm it.
        candidates = [[name] for name in shared if names.is_index(name) and _reordered(sources, name)][:1]
    refusal = None
    for key in candidates:
        keys = [[source.table.find(name) or name for name in key] for source in sources]
        repeats = list(in_threads(lambda pair: pair[0].table.repeat(pair[1]), zip(sources, keys, strict=True)))
        if not any(repeats):
            for source, columns in zip(sources, keys, strict=True):
                source.roles |= {column: phrase("id") for column in columns if column not in source.roles}
            return keys
        refusal = refusal or next(_repeated(s, key, r) for s, r in zip(sources, repeats, strict=True) if r)
    if refusal:
        raise refusal
    _check_row_order(sources, predictions)
    notices.append(Notice.of("row_order", phrase("The inputs share no id, so their rows were matched by order.")))
    return []


def _shared(sources: Sequence[Source], predictions: Sequence[set[str]]) -> list[str]:
    others = [
        {names.folded(c) for c in s.table.columns if c not in own} for s, own in zip(sources, predictions, strict=True)
    ]
    return [column for column in sources[0].table.columns if all(names.folded(column) in each for each in others)]


def _reordered(sources: Sequence[Source], name: str) -> Source | None:
    first = sources[0].table
    column = first.find(name) or name
    return next((s for s in sources[1:] if first.is_reordered(column, s.table, s.table.find(name) or name)), None)


def _repeated(source: Source, key: Sequence[str], repeat: Repeat) -> InputError:
    table, called = source.table, " and ".join(key)
    lines = ", ".join(map(str, repeat.lines)) + ", ..." * (repeat.count > len(repeat.lines))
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


def _check_row_order(sources: list[Source], predictions: Sequence[set[str]]) -> None:
    first = sources[0].table
    for source in sources[1:]:
        if source.table.rows != first.rows:
            header = " If a file has no header, give --no-header." * (abs(source.table.rows - first.rows) == 1)
            raise InputError(
                f"{first.name} has {first.rows:,} rows and {source.table.name} has {source.table.rows:,}, and they "
                f"share no id, so their rows cannot be matched. Add an id column to each and name it with --id.{header}"
            )
    # The first two sources cover a truth file and the first file of predictions.
    for at in range(min(2, len(sources) - 1)):
        for other in range(at + 1, len(sources)):
            pair = [sources[at], sources[other]]
            shared = _shared(pair, [predictions[at], predictions[other]])
            shared = sorted(shared, key=lambda name: not names.is_bookkeeping(name))[:MOST_COMPARED]
            if moved := [name for name in shared if name != pair[0].actual and _reordered(pair, name)]:
                raise InputError(
                    f"{pair[0].table.name} and {pair[1].table.name} list their rows in different orders, as "
                    f"{listed(moved, 3)} shows. Name the column that identifies a row, as in --id {quoted(moved[0])}."
                )
