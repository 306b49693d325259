"""The columns that say how rows count and depend on each other: weights, segments, clusters and time."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from reporter import limits
from reporter.comparison import Notice
from reporter.errors import InputError, quoted
from reporter.options import Options
from reporter.reading import names
from reporter.reading.classes import in_order, loose, merged_spellings, spelling
from reporter.reading.sources import Source
from reporter.reading.table import cells
from reporter.reading.table.times import TimeFormat, periods_of, steps_of, time_format_of
from reporter.summaries.batch import Array, Split
from reporter.wording import Phrase, phrase

MOST_STEPS = 1 << 21
NO_LEVEL = "(missing)"


@dataclass(frozen=True)
class Place:
    source: int
    column: str


@dataclass(frozen=True)
class Levels:
    split: Split
    place: Place
    codes: dict[str, int] | None  # None for periods, which follow from the time
    of_step: Array | None = None


@dataclass
class Design:
    weight: Place | None = None
    cluster: Place | None = None
    cluster_codes: dict[str, int] | None = None  # None where there are so many that they are hashed
    is_cluster_guessed: bool = False
    time: Place | None = None
    clock: TimeFormat | None = None
    steps: Array = field(default_factory=lambda: np.zeros(0))
    is_time_guessed: bool = False
    levels: list[Levels] = field(default_factory=list)


def claim(sources: list[Source], name: str, option: str, role: Phrase) -> Place:
    """The first source that has the column supplies it. In the others it is set aside too."""
    holders = [(number, column) for number, source in enumerate(sources) if (column := source.table.find(name))]
    if not holders:
        raise sources[0].table.lacks(name, option)
    for number, column in holders:
        sources[number].roles.setdefault(column, role)
    return Place(*holders[0])


def named_design(sources: list[Source], options: Options, notices: list[Notice]) -> Design:
    design = Design()
    if options.weight:
        design.weight = claim(sources, options.weight, "--weight", phrase("weight"))
    if options.cluster:
        set_cluster(design, sources, claim(sources, options.cluster, "--cluster", phrase("cluster")))
    if options.time:
        design.time = claim(sources, options.time, "--time", phrase("time"))
        table = sources[design.time.source].table
        design.clock = time_format_of(table, design.time.column, options.time_format)
        steps = steps_of(table, design.time.column, design.clock, MOST_STEPS)
        design.steps = steps.score[::-1].copy()
        if not len(steps):
            raise InputError(f"{table.name}: column {quoted(design.time.column)} is empty. Check --time.")
        if steps.dropped_bits:
            words = phrase("There are so many different times that neighbouring ones were taken as one step.")
            notices.append(Notice.of("coarse_time", words))
    places = dict.fromkeys(claim(sources, name, "--segment", phrase("segment")) for name in options.segment)
    for place in places:
        counts = sources[place.source].table.profile(place.column).counts
        if place != design.time or (counts is not None and len(counts) <= limits.SEGMENT_LEVELS):
            design.levels.append(_levels(sources[place.source], place, counts, options))
    if design.time and design.clock and all(each.place != design.time for each in design.levels):
        periods, of_step = periods_of(design.steps, design.clock)
        design.levels.append(Levels(Split(design.time.column, periods, over_time=True), design.time, None, of_step))
    return design


def set_cluster(design: Design, sources: list[Source], place: Place) -> None:
    design.cluster = place
    if (counts := sources[place.source].table.profile(place.column).counts) is not None:
        texts = sorted(set(cells.ids(pa.array(list(counts), pa.string())).to_pylist()))
        design.cluster_codes = {text: code for code, text in enumerate(texts)}


def _levels(source: Source, place: Place, counts: Mapping[str, int] | None, options: Options) -> Levels:
    if counts is None or len(counts) > limits.SEGMENT_LEVELS:
        raise InputError(
            f"{source.table.name}: column {quoted(place.column)} has more than {limits.SEGMENT_LEVELS} different "
            "values, which is the limit for a segment. Group them into fewer levels, or give a time column with --time."
        )
    named = merged_spellings({text: _level_name(text) for text in counts}, counts, _level_key)
    ordered = in_order(set(named.values()) - {NO_LEVEL})
    if not source.table.profile(place.column).is_numeric:
        ordered.sort(key=lambda name: (not names.is_development(name), re.sub(r"\d+", _padded, name.casefold())))
    over_time = False
    if names.time_columns([place.column]) or source.table.find(options.time or "") == place.column:
        try:
            times = time_format_of(source.table, place.column, options.time_format).read(pa.array(ordered, pa.string()))
            ordered, over_time = [ordered[at] for at in np.argsort(times, kind="stable")], True
        except InputError:
            pass  # names such as "before" and "after" are ordinary levels
    ordered += [NO_LEVEL] * (NO_LEVEL in named.values())
    codes = {name: code for code, name in enumerate(ordered)}
    return Levels(Split(place.column, ordered, over_time), place, {text: codes[name] for text, name in named.items()})


def _level_name(text: str) -> str:
    """5.000 may be five thousand."""
    return text if re.fullmatch(cells.EITHER_WAY, text) else spelling(text) or NO_LEVEL


def _level_key(name: str) -> str:
    """Letter case makes no other level, but 1.10 is not 1.1 and 007 is not 7."""
    return name if cells.looks_like_number(name) else loose(name)


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(20)
