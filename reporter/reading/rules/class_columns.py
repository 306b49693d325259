"""Columns that share a prefix and hold a score for one class each."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from reporter.reading import names
from reporter.reading.classes import Classes
from reporter.reading.plan import Assignment, Basis, Role
from reporter.reading.table.base import Table
from reporter.reading.table.nested import packed_name
from reporter.reading.table.relations import are_probabilities
from reporter.wording import phrase

_GAP = r"[_ .:=(\[-]"


def class_columns(
    number: int, table: Table, columns: Sequence[str], classes: Classes, target: str, is_listed: bool = False
) -> list[Assignment]:
    """`class_name` is still the text in the column's name, and may be no class: `score_classes` settles that."""
    known: dict[str, dict[str, str]] = defaultdict(dict)
    unknown: dict[str, dict[str, str]] = defaultdict(dict)
    # The columns 1, 2, ... of a file with no header are places, not classes.
    for column in columns if len(classes) and table.origin.has_header else ():
        splits = list(_splits(column))
        if split := _class_in(splits, classes):
            known[split[0]][column] = split[1]
        for prefix, text in () if split else splits:
            unknown[prefix][column] = text
    found: dict[str, Assignment] = {}
    why = phrase("its name holds a class, and its values are scores")
    for prefix in [*known, *(each for each in sorted(unknown, key=len, reverse=True) if each not in known)]:
        if not (known[prefix] or _is_usual(prefix, unknown[prefix])):
            continue
        others = {c: text for c, text in unknown[prefix].items() if c not in found and (prefix or is_listed)}
        for column, text in _confirmed(table, prefix, known[prefix], others, classes, target, is_listed).items():
            model = model_key(prefix, target) if _is_usual(prefix) else prefix
            found[column] = Assignment(number, column, Role.SCORE, why, Basis.NAME, model, text)
    return list(found.values())


def model_key(name: str, target: str) -> str:
    """What is left of a name without the usual words and the target's."""
    stem = names.stem(name)
    return "" if names.words(stem) in (names.words(target), names.words(names.stem(target))) else stem


def _is_usual(prefix: str, members: Collection[str] = ()) -> bool:
    is_packed = any(packed_name(column) != column for column in members)
    return is_packed or names.folded(prefix) in ("", "p", "x") or bool(names.kinds(prefix) & names.PREDICTS)


def _splits(column: str) -> Iterator[tuple[str, str]]:
    """Ways to read a name as a prefix and a class, the longest class first."""
    yield "", column
    for gap in re.finditer(f"{_GAP}+?(?=-\\d)|{_GAP}+|(?<=[a-zA-Z])(?=\\d+$)", column):
        yield column[: gap.start()], column[gap.end() :].rstrip(")]")
    last = re.fullmatch(f"(.+?){_GAP}+([^\\W_]+)\\)?", column)
    if last and names.kind_of(last[2]) in names.PREDICTS:  # churn_1_PREDICTION
        yield from ((f"{prefix}_{last[2]}".lstrip("_"), text) for prefix, text in _splits(last[1]))
    elif numbered := re.fullmatch(r"(?i)(score)_(\D+)(\d)", column):  # Alteryx's second Score tool
        yield f"{numbered[1]}_{numbered[3]}", numbered[2]


def _class_in(splits: list[tuple[str, str]], classes: Classes) -> tuple[str, str] | None:
    """An exact match of a shorter class beats a mangled match of a slightly longer one."""
    mangled = [split for split in splits if classes.code(split[1], in_column_name=True) is not None]
    exact = [split for split in mangled if classes.code(split[1]) is not None]
    return exact[0] if exact and len(mangled[0][1]) <= len(exact[0][1]) + 1 else next(iter(mangled), None)


def _confirmed(
    table: Table,
    prefix: str,
    members: dict[str, str],
    others: dict[str, str],
    classes: Classes,
    target: str,
    is_listed: bool,
) -> dict[str, str]:
    """The columns that really are a class's scores. `model_0` and `model_1` may just be two models."""
    profiles = table.profiles(list(members))
    is_usual = _is_usual(prefix) and names.folded(prefix) != "x"
    if not all(each.is_numeric for each in profiles):
        # One faulty column must not hide its model. It is refused later, where its line is known.
        return members if any(each.is_probability and each.is_fractional for each in profiles) else {}
    if members and not (is_usual or is_listed or any(each.is_fractional for each in profiles)):
        return {}  # a feature in one-hot form
    for candidate in (members, members | others):
        if len(candidate) > 1 and are_probabilities(table, list(candidate)):
            return candidate
    if not all(text.lstrip("-").isdigit() for text in members.values()):
        if len(members) == 1 and not (classes.are_two and (prefix or is_listed or profiles[0].is_probability)):
            return {}
        return members if is_usual or is_listed or len(members) > 1 or profiles[0].is_probability else {}
    if any(text.isdigit() for text in others.values()):
        return {}
    if len(members) == 1:
        (column,) = members
        is_of_class = is_usual and column != "0" and _numbers_a_class(column, target)  # pandas calls a lone column 0
        return members if is_of_class and classes.are_two and profiles[0].is_fractional else {}
    are_scores = len(members) > 2 and is_usual and all(p.extent.low < 0 or p.is_probability for p in profiles)
    is_packed = all(packed_name(column) != column for column in members)
    return members if len(members) == len(classes) and (is_listed or are_scores or is_packed) else {}


def _numbers_a_class(name: str, target: str) -> bool:
    """The 0 of `prob_0` or `class_0_score` is a class. That of `m0_prob` or `prob_v0` numbers a model."""
    before = names.words(re.sub(r"\d[\d.]*\D*$", "", name))
    return not before or "=" in name or before[-1] in names.words(target) or not names.stem(before[-1])
