"""Which rows the models were trained or tuned on, and which are left to judge them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from reporter import limits
from reporter.comparison import SampleKind
from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import FALSE, TRUE, loose
from reporter.reading.plan import Answer, Assignment, Basis, Levels, Plan, Role, all_of, each_of
from reporter.reading.rules.levels import NO_LEVEL, level_key, levels_of
from reporter.reading.rules.options import filter_columns
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.base import Table
from reporter.reading.table.conditions import Among
from reporter.wording import enumeration, phrase

MOST_GUESSED = 12  # samples
IN_ORDER: list[SampleKind | None] = ["training", "tuning", "test", "later", None]
Kinds = list[SampleKind | None]


def samples(plan: Plan, sources: list[Source], options: Options) -> Plan:
    given = plan.having(Role.SAMPLE)[:1]
    for own in given or _candidates(plan, sources):
        source = sources[own.source]
        counts = source.kept.profile(own.column).counts
        if counts is None or len(counts) > (limits.SEGMENT_LEVELS if given else MOST_GUESSED):
            if given:
                raise InputError(f"{source.table.name}: column {quoted(own.column)} has too many values for --sample.")
            continue
        levels = levels_of(source.table, own, counts, options)
        kinds = _kinds(own.column, levels.split.levels)
        if given or _are_samples(own.column, kinds, bool(options.judge_on)):
            copies = [(n, each.table.find(own.column)) for n, each in enumerate(sources) if not given]
            plan = plan.assign(replace(own, source=number, column=column) for number, column in copies if column)
            rows = {levels.split.levels[code]: counts[text] for text, code in (levels.codes or {}).items()}
            is_chosen = own.column in filter_columns(sources, options)
            return _judge(plan, _in_order(levels, kinds), rows, options, is_chosen)
    if options.judge_on:
        raise InputError("--judge-on names a sample, but no column seems to hold samples. Name it with --sample.")
    return plan


def judged_rows(plan: Plan, sources: list[Source], number: int) -> Table:
    """A source's table, as far as it can tell by itself which rows are judged."""
    table, found = sources[number].kept, plan.samples
    if found is None or len(found.split.judged) == len(found.split.levels):
        return table
    texts = [text for text, code in (found.codes or {}).items() if code not in found.split.judged]
    own = plan.having(Role.SAMPLE, source=number)
    return table.where([own[0].column], Among(own[0].column, texts, is_kept=False)) if own else table


def _candidates(plan: Plan, sources: list[Source]) -> Iterator[Assignment]:
    """Columns of words before flags, and a flag of test rows before one of training rows, whose rest may be tuning."""
    found, why = [], phrase("its values name samples")
    for number, source in enumerate(sources):
        segments = [each.column for each in plan.having(Role.SEGMENT, Role.ID, source=number)]
        head = source.table.head()
        for column in (c for c in [*segments, *plan.free(number, source.table)] if not names.is_prediction(c)):
            texts = [] if cells.is_number(head[column]) else cells.texts(head[column][:100]).unique().to_pylist()
            is_worded = len(texts) <= MOST_GUESSED and any(map(names.sample_kind, texts))
            is_worded = is_worded and not all(plan.classes.code(text) is not None for text in texts)  # bus or train
            if is_worded or names.is_sample(column) or names.flagged_sample(column):
                place = [None, "test", "training", "later", "tuning"].index(names.flagged_sample(column))
                found.append((not is_worded, place, Assignment(number, column, Role.SAMPLE, why, Basis.VALUES)))
    return (own for *_, own in sorted(found, key=lambda each: each[:2]))


def _kinds(column: str, levels: Sequence[str]) -> Kinds:
    flagged = names.flagged_sample(column)
    if flagged and {loose(level) for level in levels} <= TRUE | FALSE:
        # What is not out of time may be either.
        other: SampleKind | None = "test" if flagged == "training" else None if flagged == "later" else "training"
        return [flagged if loose(level) in TRUE else other for level in levels]
    kinds = [names.sample_kind(level) for level in levels]
    if (
        "training" not in kinds
    ):  # a bank's `dev` is what a laboratory calls `train`, and so is a chemist's `calibration`
        is_fitted = [bool({"dev", "calibration"} & set(names.words(level))) and len(levels) > 1 for level in levels]
        kinds = ["training" if fitted else kind for fitted, kind in zip(is_fitted, kinds, strict=True)]
    return kinds


def _are_samples(column: str, kinds: Kinds, is_asked_for: bool) -> bool:
    """One level of test rows changes nothing. `train` beside `bus` is no sample, unless the column's name says so."""
    known = set(kinds) - {None}
    if names.is_sample(column) or names.flagged_sample(column):
        is_coded = 1 < len(kinds) <= 3 and bool({"split", "partition", "part", "partind"} & set(names.words(column)))
        return is_asked_for or is_coded or "training" in known or (bool(known) and len(kinds) > 1)
    return len(known) > 1 and ("training" in known or None not in kinds)


def _in_order(levels: Levels, kinds: Kinds) -> Levels:
    order = sorted(range(len(kinds)), key=lambda code: IN_ORDER.index(kinds[code]))
    split = replace(levels.split, levels=[levels.split.levels[c] for c in order], kinds=tuple(kinds[c] for c in order))
    return replace(levels, split=split, codes={text: order.index(code) for text, code in (levels.codes or {}).items()})


def _judge(plan: Plan, levels: Levels, rows: Mapping[str, int], options: Options, is_chosen: bool) -> Plan:
    split = levels.split
    unseen = {"test", "later", None} | ({"tuning"} if not {"test", "later"} & set(split.kinds) else set())
    judged = [code for code, kind in enumerate(split.kinds) if kind in unseen]
    about = {"column": quoted(split.column), "levels": enumeration([quoted(each) for each in split.levels], 6)}
    otherwise: list[Answer] = [all_of("--ignore", [split.column])] * (levels.of.basis < Basis.OPTION)
    if options.judge_on:
        judged = sorted({code for name in options.judge_on for code in _named(levels, name)})
    elif not judged and not is_chosen:
        text = phrase("{column} marks every row as training data. Judge the models on them even so?", **about)
        plan = plan.ask(text, all_of("--judge-on", split.levels), *otherwise)
    elif None in split.kinds and len(split.levels) > 1:
        text = phrase("{column} holds {levels}. Which of these samples did the models never see?", **about)
        named = [split.levels[code] for code in judged if split.levels[code] != NO_LEVEL or len(judged) == 1]
        every = [all_of("--judge-on", named)] * (len(named) > 1 and len(judged) < len(split.levels))
        # The smallest sample is the likeliest to be held out.
        plan = plan.ask(text, *every, *each_of("--judge-on", sorted(named, key=rows.__getitem__)), *otherwise)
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
