"""Finding the key on which the rows of several files are matched."""

from collections.abc import Sequence

from reporter.comparison import Notice
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.order import check_row_order, is_reordered, shared_columns
from reporter.reading.sources import Source
from reporter.reading.table.base import Repeat
from reporter.wording import phrase


def claim_ids(sources: list[Source], options: Options) -> None:
    """Where each file has just one of the `--id` columns, they are the files' own names for one id."""
    held = [[column for name in options.id if (column := source.table.find(name))] for source in sources]
    are_other_names = all(len(each) == 1 for each in held)
    for name in options.id:
        lacking = [source for source in sources if not source.table.find(name)]
        if lacking and (len(lacking) == len(sources) or not are_other_names):
            raise lacking[0].table.lacks(name, "--id")
    for source, columns in zip(sources, held, strict=True):
        source.mark_ids(columns)


def find_keys(
    sources: list[Source], predictions: Sequence[set[str]], options: Options, notices: list[Notice]
) -> list[list[str]]:
    """Each source's key columns, or none for a single table or a join by row order."""
    if len(sources) == 1:
        return []
    tables, refusal = [source.table for source in sources], None
    for keys in _candidates(sources, predictions, options):
        repeats = tables[0].repeats(tables, keys)
        if not any(repeats):
            for source, columns in zip(sources, keys, strict=True):
                source.mark_ids(columns)
            return keys
        refusal = refusal or next(_repeated(s, k, r) for s, k, r in zip(sources, keys, repeats, strict=True) if r)
    if refusal:
        raise refusal
    check_row_order(sources, predictions, options)
    notices.append(Notice.of("row_order", phrase("The inputs share no id, so their rows were matched by order.")))
    return []


def _candidates(sources: list[Source], predictions: Sequence[set[str]], options: Options) -> list[list[list[str]]]:
    if options.id:
        return [[source.ids for source in sources]]
    shared = [] if options.row_order else shared_columns(sources, predictions)
    usual = [name for name in shared if names.is_id(name)]
    keys = [[name] for name in usual] + ([usual] if len(usual) > 1 else [])
    if not keys and all(source.actual for source in sources):
        # Unnamed row labels can be a false key, so they join only where the true values will confirm it.
        for name in filter(names.is_index, shared):
            if any(is_reordered(sources[0], name, each, name) for each in sources[1:]):
                keys = [[name]]
                break
    return [[[source.table.find(name) or name for name in key] for source in sources] for key in keys]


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
