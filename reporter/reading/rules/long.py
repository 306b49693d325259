"""Whether a table holds a row per record and model. Pooled, its models would give plausible, meaningless figures."""

import re
from collections import Counter
from operator import ne

from msgspec.structs import replace

from reporter import limits
from reporter.errors import quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.names import Word
from reporter.reading.plan import Plan, Role, all_of, each_of
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.base import SAMPLE_ROWS, Table
from reporter.reading.table.conditions import Among
from reporter.summaries.batch import Array
from reporter.wording import enumeration, phrase

RECORDS = 20  # that are looked at; with a row for each of 100 models, they still fit a sample


def long_table(plan: Plan, sources: list[Source], options: Options) -> Plan:
    for number, source in enumerate(sources):
        if not plan.models(number):
            continue
        table, head = source.table, source.table.head()
        actual = next((each.column for each in plan.having(Role.ACTUAL, source=number)), None)
        # The columns of few values that have no role.
        levels = {column: len(set(cells.texts(head[column]).to_pylist())) for column in plan.free(number, table)}
        few = [c for c, count in levels.items() if count <= limits.MODELS and not (names.is_index(c) or _is_derived(c))]
        plan = _stacked_targets(plan, table, list(levels))
        if found := _by_record(plan, table, number, actual, few) or (actual and _by_position(table, actual, few)):
            is_sure = len(found) == 1 and _names_models(found[0]) and _is_balanced(table, found[0], 1.05)
            return replace(plan, model_columns=tuple(found)) if is_sure else _ask(plan, table, found)
        if len(plan.models(number)) == 1 and not source.model_columns and not options.predicted:
            for column in filter(_names_models, few):
                if _is_balanced(table, column, 1.2):
                    return _ask(plan, table, [column])
    return plan


def _stacked_targets(plan: Plan, table: Table, columns: list[str]) -> Plan:
    """Errors in revenue and in cost do not add up."""
    for column in columns if plan.task == "regression" else ():
        is_named_so = re.fullmatch(r"(target|variable|measure|metric|outcome)(.?name)?", names.folded(column))
        if is_named_so and not table.profile(column).is_numeric and _is_balanced(table, column, 1.2):
            text = phrase(
                "The values of {column} seem to name several targets. Which one is meant?", column=quoted(column)
            )
            levels = each_of("--where", (f"{column}={level}" for level in table.profile(column).counts or ()))
            plan = plan.ask(text, *levels, all_of("--ignore", [column]))
    return plan


def _is_derived(column: str) -> bool:
    return names.is_derived(column) or Word.TRUTH in names.kinds(column)


def _names_models(column: str) -> bool:
    return Word.SETTING in names.kinds(column) and len(names.words(column)) <= 2


def _is_balanced(table: Table, column: str, ratio: float) -> bool:
    counts = (table.profile(column).counts or {}).values()
    return 1 < len(counts) <= limits.MODELS and max(counts) <= ratio * min(counts)


def _ask(plan: Plan, table: Table, columns: list[str]) -> Plan:
    text = phrase(
        "{file} seems to hold a row per record and model. Do the values of {columns} tell models apart?",
        file=table.name,
        columns=enumeration([quoted(column) for column in columns]),
    )
    common_rows = () if all(_is_balanced(table, column, 1.05) for column in columns) else (("--common-rows", ""),)
    return plan.ask(text, all_of("--model-column", columns) + common_rows, all_of("--ignore", columns))


def _by_record(plan: Plan, table: Table, number: int, actual: str | None, few: list[str]) -> list[str]:
    """The columns that tell apart the rows of one record, which have the same id and the same true value."""
    given = [each.column for each in plan.having(Role.ID, source=number)]
    ids = given or [c for c in plan.free(number, table) if names.is_id(c) or names.is_index(c)]
    for key in filter(None, [*ids[:3], actual]) if few else ():
        if len(wanted := sorted(set(table.sample(key).texts) - {""})) < 10 or not _may_repeat(table, key, actual):
            continue
        block = table.where([key], Among(key, wanted[:: len(wanted) // RECORDS + 1]))
        records = block.sample(key).texts
        sizes = Counter(Counter(records).values())
        is_regular = sum(count for size, count in sizes.most_common(2) if size > 1) >= 0.8 * sizes.total()
        is_regular |= max(sizes) > 1 and any(map(_names_models, few))  # a race stops some models early
        if not is_regular or _groups(records, block.sample(actual or key).texts) > 1.05 * sizes.total():
            continue
        # Folds, seeds and times explain repeats too, and come first. Then as few other columns as will do.
        varying = [c for c in few if c != key and _groups(records, block.sample(c).texts) > 1.1 * sizes.total()]
        varying = [c for c in varying if len(table.profile(c).counts or range(999)) <= 2 * max(sizes)]
        roles = [
            each.column
            for each in plan.having(Role.SEGMENT, Role.SAMPLE, Role.FOLD, Role.RUN, Role.TIME, Role.ID, source=number)
        ]
        roles += [c for c in varying if names.is_origin(c) or names.is_series(c)]
        known = [*roles, *(c for c in varying if _counts_off(c, block) or names.is_id(c) or names.time_columns([c]))]
        others = sorted((c for c in varying if c not in known), key=_names_models)

        def count(columns: list[str]) -> int:
            return _groups(records, *(block.sample(column).texts for column in columns))  # noqa: B023

        if count(known + others) >= 0.98 * len(records):
            for column in list(others):
                if count(known + [c for c in others if c != column]) == count(known + others):
                    others.remove(column)
            return others
    return []


def _counts_off(column: str, table: Table) -> bool:
    """A `run` of 1, 2 and 3 is a repeat, but one of `bert` and `lstm` may be a model."""
    texts = set(table.sample(column).texts)
    is_numbered = len({re.sub(r"\d+", "", text) for text in texts}) == 1
    return all(map(names.is_fold, texts)) or names.names_folds(column) or (names.names_runs(column) and is_numbered)


def _may_repeat(table: Table, key: str, actual: str | None) -> bool:
    """Spares a pass over a large table: two random rows in a few thousand of a long table share a record."""
    texts = table.sample(key).texts
    return len(set(texts)) < len(texts) or (table.rows > 100 * SAMPLE_ROWS and key != actual)


def _groups(*columns: Array) -> int:
    return len(set(zip(*columns, strict=True)))


def _by_position(table: Table, actual: str, few: list[str]) -> list[str]:
    """With no id: a column whose levels each have the same true values in the same order."""
    for column in few:
        texts = cells.texts(table.head()[column]).to_pylist()
        period, changes = len(set(texts)), sum(map(ne, texts, texts[1:]))
        is_orderly = changes < period or texts[period:] == texts[:-period]
        counts = table.profile(column).counts or {} if is_orderly and not names.is_bookkeeping(column) else {}
        if len(counts) > 1 and len(set(counts.values())) == 1 and min(counts.values()) >= 20:
            first, second = (
                table.where([column], Among(column, [level])).sample(actual).texts for level in list(counts)[:2]
            )
            if (
                len(first) == len(second)
                and (first == second).all()
                and sum(first[1:] != first[:-1]) > len(set(first)) / 2 + 3
            ):
                return [column]
    return []
