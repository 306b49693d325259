"""Which rows the models were trained or tuned on, and which are left to judge them."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reporter import limits
from reporter.comparison import NO_LEVEL, SampleKind
from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import loose
from reporter.reading.plan import Answer, Assignment, Basis, Levels, Plan, Role, all_of, each_of
from reporter.reading.rules.levels import level_key, levels_of
from reporter.reading.rules.options import filter_columns
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.conditions import Among
from reporter.wording import enumeration, phrase

MOST_GUESSED = 12  # samples
IN_ORDER: list[SampleKind | None] = ["training", "tuning", "test", "later", None]
YES = {"1", "true", "t", "yes", "y"}
NO = {"0", "false", "f", "no", "n"}
Kinds = list[SampleKind | None]


def samples(plan: Plan, sources: list[Source], options: Options) -> Plan:
    given = plan.having(Role.SAMPLE)
    read = [_read(own, sources[own.source], options) for own in given or _candidates(plan, sources)]
    markers = [each for each in read if each]
    if not markers and given:
        table = sources[given[0].source].table
        raise InputError(f"{table.name}: column {quoted(given[0].column)} has too many values for --sample.")
    if not markers and options.judge_on:
        raise InputError("--judge-on names a sample, but no column seems to hold samples. Name it with --sample.")
    if not markers:
        return plan
    main, *others = markers
    plan = _judge(plan if given else plan.assign(each.of for each in markers), main, sources, options)
    judged = plan.levels[0].split
    if any(
        judged.kinds[code] in ("training", "tuning")
        for code in judged.judged
        if options.judge_on or len(judged.levels) == 1
    ):
        return plan  # the user wants such rows
    return replace(plan, seen=tuple(_seen(each, main, sources) for each in others))


def _read(own: Assignment, source: Source, options: Options) -> Levels | None:
    counts = source.kept.profile(own.column).counts
    is_given = own.basis == Basis.OPTION
    if counts is None or len(counts) > (limits.SEGMENT_LEVELS if is_given else MOST_GUESSED):
        return None
    levels = levels_of(source.table, own, counts, options)
    kinds = _kinds(own.column, levels.split.levels)
    return _in_order(levels, kinds) if is_given or _are_samples(own.column, kinds, bool(options.judge_on)) else None


def _seen(other: Levels, main: Levels, sources: list[Source]) -> Levels:
    """A second marker, such as another model's own split, rules out the rows that it says were seen."""
    kinds = other.split.kinds
    flagged = names.flagged_sample(other.of.column)
    seen = {"training", "tuning"} if {"test", "later"} & set(kinds) else {"training"}
    if flagged == "tuning":  # `is_valid` may be all that `is_train` leaves
        rows = [_rows_of(each, sources) for each in (main, other)]
        unseen = sum(size for size, kind in zip(rows[0], main.split.kinds, strict=True) if kind != "training")
        seen = {"tuning"} if "tuning" in kinds and rows[1][kinds.index("tuning")] < unseen else set()
    elif flagged not in (None, "training"):  # what `is_test` does not mark may be out of time
        seen = set()
    judged = tuple(code for code, kind in enumerate(kinds) if kind not in seen)
    return replace(other, split=replace(other.split, judged=judged))


def _rows_of(levels: Levels, sources: list[Source]) -> list[int]:
    counts = sources[levels.of.source].kept.profile(levels.of.column).counts or {}
    rows = [0] * len(levels.split.levels)
    for text, code in (levels.codes or {}).items():
        rows[code] += counts[text]
    return rows


def judged_rows(plan: Plan, sources: list[Source], number: int) -> Table:
    """A source's table, as far as it can tell by itself which rows are judged."""
    table = sources[number].kept
    for each in (*plan.levels[: bool(plan.samples)], *plan.seen):
        texts = [text for text, code in (each.codes or {}).items() if code not in each.split.judged]
        if texts and each.of.source == number:
            table = table.where([each.of.column], Among(each.of.column, texts, is_kept=False))
    return table


def _candidates(plan: Plan, sources: list[Source]) -> Iterator[Assignment]:
    """Columns of words come first, then flags, and last those of which only the name speaks."""
    found, why = [], phrase("its values name samples")
    for number, source in enumerate(sources):
        segments = [each.column for each in plan.having(Role.SEGMENT, Role.ID, source=number)]
        head = source.table.head()
        for column in (c for c in [*segments, *plan.free(number, source.table)] if not names.is_prediction(c)):
            texts = [] if cells.is_number(head[column]) else cells.texts(head[column][:100]).unique().to_pylist()
            is_worded = len(texts) <= MOST_GUESSED and any(map(names.sample_kind, texts))
            is_worded = is_worded and not all(plan.classes.code(text) is not None for text in texts)  # bus or train
            if is_worded or names.is_sample(column) or names.flagged_sample(column):
                place = [None, "training", "test", "later", "tuning"].index(names.flagged_sample(column))
                found.append(
                    (not is_worded and not place, place, Assignment(number, column, Role.SAMPLE, why, Basis.VALUES))
                )
    return (own for *_, own in sorted(found, key=lambda each: each[:2]))


def _kinds(column: str, levels: Sequence[str]) -> Kinds:
    flagged = names.flagged_sample(column)
    if flagged and {loose(level) for level in levels} <= YES | NO:
        # What is not out of time may be either, and a bare `test` may be a laboratory's.
        is_open = flagged == "later" or names.folded(column) == "test"
        other: SampleKind | None = "test" if flagged == "training" else None if is_open else "training"
        return [flagged if loose(level) in YES else other for level in levels]
    kinds = [names.sample_kind(level) for level in levels]
    if "training" in kinds or len(levels) == 1:
        return kinds
    # With no `train`, a bank's `dev` and a chemist's `calibration` are the training rows.
    is_fitted = [bool({"dev", "calibration"} & set(names.words(level))) for level in levels]
    return ["training" if fitted else kind for fitted, kind in zip(is_fitted, kinds, strict=True)]


def _are_samples(column: str, kinds: Kinds, is_asked_for: bool) -> bool:
    """One level of test rows changes nothing. `train` beside `bus` is no sample, unless the column's name says so."""
    known = set(kinds) - {None}
    if names.is_sample(column) or names.flagged_sample(column):
        is_coded = 1 < len(kinds) <= 3 and bool(re.search("(?i)split|part|train.*test", column))
        return is_asked_for or is_coded or "training" in known or (bool(known) and len(kinds) > 1)
    return len(known) > 1 and ("training" in known or None not in kinds)


def _in_order(levels: Levels, kinds: Kinds) -> Levels:
    order = sorted(range(len(kinds)), key=lambda code: IN_ORDER.index(kinds[code]))
    split = replace(levels.split, levels=[levels.split.levels[c] for c in order], kinds=tuple(kinds[c] for c in order))
    return replace(levels, split=split, codes={text: order.index(code) for text, code in (levels.codes or {}).items()})


def _judge(plan: Plan, levels: Levels, sources: list[Source], options: Options) -> Plan:
    split = levels.split
    is_chosen = levels.of.column in filter_columns(sources, options)
    rows = dict(zip(split.levels, _rows_of(levels, sources), strict=True))
    unseen = {"test", "later", None} | ({"tuning"} if not {"test", "later"} & set(split.kinds) else set())
    judged = [code for code, kind in enumerate(split.kinds) if kind in unseen]
    about = {"column": quoted(split.column), "levels": enumeration([quoted(each) for each in split.levels], 6)}
    otherwise: list[Answer] = [all_of("--ignore", [split.column])] if levels.of.basis < Basis.OPTION else []
    if options.judge_on:
        judged = sorted({code for name in options.judge_on for code in _named(levels, name)})
    elif not judged and not is_chosen:
        text = phrase("{column} marks every row as training data. Judge the models on them even so?", **about)
        plan = plan.ask(text, all_of("--judge-on", split.levels), *otherwise)
    elif None in split.kinds and len(split.levels) > 1:
        text = phrase("{column} holds {levels}. Which of these samples did the models never see?", **about)
        named = [split.levels[code] for code in judged if split.levels[code] != NO_LEVEL or len(judged) == 1]
        known = [split.levels[code] for code in judged if split.kinds[code]]
        every = [all_of("--judge-on", each) for each in (known, named) if each and len(each) < len(split.levels)]
        # The smallest sample is the likeliest to be held out.
        answers = [*every, *each_of("--judge-on", sorted(named, key=rows.__getitem__)), *otherwise]
        plan = plan.ask(text, *dict.fromkeys(answers))
    return replace(
        plan, levels=(replace(levels, split=replace(split, judged=tuple(judged or range(len(split.levels))))),)
    )


def _named(levels: Levels, text: str) -> list[int]:
    keys = [level_key(level) for level in levels.split.levels]
    parts = [text] if level_key(text) in keys else text.split(",")
    if unknown := [part for part in parts if level_key(part.strip()) not in keys]:
        raise InputError(
            f"--judge-on names {quoted(unknown[0])}, which is no sample. "
            f"Column {quoted(levels.split.column)} holds {listed(levels.split.levels)}."
        )
    return [keys.index(level_key(part.strip())) for part in parts]
