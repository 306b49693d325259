"""Joined cells as a batch of numbers. Every rule about a single row is applied here, locally and on Spark."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from reporter import limits
from reporter.errors import InputError, quoted
from reporter.parallel import in_threads
from reporter.reading.execute.forecasts import Timeline
from reporter.reading.plan import Assignment, Basis, Binning, Levels, Plan, Reading, Role, Time
from reporter.reading.table import cells
from reporter.reading.table.base import LINE, joined_name
from reporter.reading.table.cells import Column
from reporter.reading.table.conditions import Condition
from reporter.reading.table.times import NUMBER, TimeFormat
from reporter.summaries.batch import Array, Batch
from reporter.summaries.bins import edges_passed
from reporter.summaries.merging import Extent

SIX_DIGITS = 6e-6  # how far a number moves when it is saved to six significant digits
CLUSTER_HASHES = 30_000  # fits two bytes, and is far more than the groups that clusters are dealt into


Place = tuple[int, str]  # a source and one of its columns


class SourceFacts(Struct, frozen=True):
    name: str
    unit: str
    first_line: int
    decimal: str | None
    conditions: Sequence[Condition]


class RowAccount(Struct, frozen=True):
    used: int
    no_truth: int
    lacking: int  # some model has no prediction
    weightless: int
    filtered: int
    unjudged: int  # of samples such as the training rows
    contested: int  # judged by one column, and seen by another


class Attrition(Struct, frozen=True):
    rows: RowAccount
    by_source: list[RowAccount]
    lacked_by_model: list[int]
    ids: dict[str, Column] | None  # of the rows that are kept, where they are to be listed


class Decoder(Struct, frozen=True):
    plan: Plan
    sources: list[SourceFacts]
    cluster_ids: list[list[str] | None]  # per column; None where there are so many that they are hashed
    timeline: Timeline | None

    def columns_of(self, source: int) -> list[str]:
        plan = self.plan
        own = [*plan.having(Role.ACTUAL), *plan.having(Role.WEIGHT)[:1], *plan.distinct(Role.CLUSTER)]
        own += [*plan.having(Role.COUNT)[:1], *plan.having(Role.SERIES)[:1]]
        own += [
            each.of
            for each in (*plan.levels, *plan.seen, *plan.fit_levels, *plan.binnings, plan.time, plan.origin)
            if each
        ]
        models = [each for each in plan.readings if each.source == source]
        columns = [name for each in models for name in (*each.scores, each.label, each.rival, *each.bounds) if name]
        columns += [each.column for each in own if each.source == source]
        columns += [column for number, column in plan.listed or () if number == source]
        return list(dict.fromkeys([*columns, *(each.column for each in self.sources[source].conditions)]))

    def __call__(self, columns: dict[str, Column]) -> tuple[Batch, Attrition]:
        """Empties `columns`, so that rows can be dropped without holding the data twice."""
        rows = _JoinedRows(self, columns)
        filtered = rows.filter()
        actual = rows.actual()
        is_judged = rows.is_judged(self.plan.samples)
        is_contested = np.zeros(len(actual), bool)
        for agrees in (rows.is_judged(each) for each in self.plan.seen):
            if agrees is not None:
                is_contested |= ~agrees if is_judged is None else ~agrees & is_judged
        has_truth = _is_filled(actual) & ~is_contested
        is_wanted = has_truth if is_judged is None else has_truth & is_judged
        scores, labels, lacked = [], [], []
        usable = has_truth.copy()
        for reading in self.plan.readings:
            own_scores, own_labels, is_filled = rows.model(reading)
            scores.append(own_scores)
            labels.append(own_labels)
            lacked.append(int(np.count_nonzero(is_wanted & ~is_filled)))
            usable &= is_filled
        weight, count = rows.weight(usable), rows.count(usable)
        if count is not None:
            weight = count * (1.0 if weight is None else weight)
        keep = usable if weight is None else usable & (weight > 0)
        step = rows.step(self.plan.time, keep)
        levels = [rows.level(each, step) for each in self.plan.levels] + rows.fits()
        named = zip(self.plan.distinct(Role.CLUSTER), self.cluster_ids, strict=True)
        clusters = [rows.cluster(own, known, keep, self.timeline) for own, known in named]
        batch = Batch(actual, scores, labels, weight, clusters, step, levels, [None] * len(labels), is_judged, count)
        batch.features = list(in_threads(rows.bins, self.plan.binnings))
        batch.bounds = [[rows.numbers((each.source, name)) for name in each.bounds] for each in self.plan.readings]
        if self.timeline:
            rows.place_forecasts(batch, self.timeline, keep)

        def counted(present: Array | None, filtered: int) -> RowAccount:
            every = np.ones(len(keep), bool) if present is None else present
            judged = every if is_judged is None else every & is_judged
            kept, whole, true, own = (int(np.count_nonzero(mask & judged)) for mask in (keep, usable, has_truth, every))
            unjudged = int(np.count_nonzero(every)) - own
            contested = int(np.count_nonzero(is_contested & every))
            return RowAccount(kept, own - true - contested, true - whole, whole - kept, filtered, unjudged, contested)

        by_source = [counted(rows.present(source), count) for source, count in enumerate(filtered)]
        attrition = Attrition(counted(None, max(filtered)), by_source, lacked, rows.ids(keep))
        columns.clear()
        if not keep.all():
            for own_scores in scores:
                for place in range(len(own_scores)):
                    own_scores[place] = own_scores[place][keep]
            batch.scores = []
            batch = batch.pick(np.flatnonzero(keep))
            batch.scores = scores
        return batch, attrition


def _is_filled(values: Array) -> Array:
    return ~np.isnan(values) if values.dtype.kind == "f" else values >= 0


class _JoinedRows:
    def __init__(self, decoder: Decoder, columns: dict[str, Column]) -> None:
        self.decoder, self.plan, self.columns = decoder, decoder.plan, columns
        self.code_type = np.int8 if len(self.plan.classes) < 128 else np.int16

    def column(self, place: Place) -> Column:
        return self.columns[joined_name(*place)]

    def filter(self) -> list[int]:
        """Applies the conditions that had to wait for the join, and counts each source's rows that go."""
        sources = list(enumerate(self.decoder.sources))
        masks = [
            each({each.column: self.column((n, each.column))}) for n, facts in sources for each in facts.conditions
        ]
        if not masks:
            return [0] * len(sources)
        keep, counts = np.logical_and.reduce(masks), []
        for number, facts in sources:
            lines: Column = self.columns.setdefault(
                joined_name(number, LINE), pa.array(np.arange(len(keep)) + facts.first_line)
            )
            counts.append(len(gone := lines.filter(~keep)) - gone.null_count)
        self.columns.update({name: column.filter(keep) for name, column in self.columns.items()})
        return counts

    def present(self, source: int) -> Array | None:
        lines = self.columns.get(joined_name(source, LINE))
        return lines.is_valid().to_numpy(zero_copy_only=False) if lines is not None and lines.null_count else None

    def where(self, place: Place, row: int) -> str:
        facts = self.decoder.sources[place[0]]
        lines = self.columns.get(joined_name(place[0], LINE))
        line = facts.first_line + row if lines is None else lines[row].as_py()
        return f"{facts.name}, {f'{facts.unit} {line}, ' if line else ''}column {quoted(place[1])}"

    def text(self, place: Place, row: int) -> str:
        return quoted(cells.texts(self.column(place).slice(row, 1))[0].as_py())

    def refuse(self, place: Place, row: int | np.integer, problem: str) -> NoReturn:
        raise InputError(f"{self.where(place, int(row))}: {self.text(place, int(row))} {problem}")

    def refuse_any(self, place: Place, is_faulty: Array, problem: str) -> None:
        if is_faulty.any():
            self.refuse(place, np.argmax(is_faulty), problem)

    def numbers(self, place: Place) -> Array:
        read = cells.numbers(self.column(place), self.decoder.sources[place[0]].decimal)
        if len(read.unreadable):
            problem = "is not a number. Mend it, empty the cell or remove the row."
            row = int(read.unreadable[0])
            if cells.looks_like_number(self.text(place, row).strip('"')):
                problem = "has an unclear decimal mark. Mend it, or give --decimal point or --decimal comma."
            self.refuse(place, row, problem)
        if Extent.of(read.values).magnitude > limits.MAGNITUDE:
            problem = f"is infinite or beyond ±{limits.MAGNITUDE:g}. Mend it, or empty the cell to leave the row out."
            self.refuse_any(place, np.abs(read.values) > limits.MAGNITUDE, problem)
        return read.values

    def codes(self, place: Place, codes: Mapping[str, int], kind: type) -> Array:
        """-1 for a text that has no code."""
        column = self.column(place)
        found: Array = np.empty(len(column), kind)
        for start in range(0, len(column), 1 << 20):
            texts, rows = cells.coded(column.slice(start, 1 << 20))
            found[start : start + len(rows)] = np.array([codes.get(text, -1) for text in texts.to_pylist()], kind).take(
                rows
            )
        return found

    def classes(self, place: Place) -> Array:
        codes = {name: code for code, name in enumerate(self.plan.classes.names)}
        return self.codes(
            place, {text: codes[name] for text, name in self.plan.class_of[place].items()}, self.code_type
        )

    def actual(self) -> Array:
        places = [_place(each) for each in self.plan.having(Role.ACTUAL)]
        is_number = self.plan.task == "regression"
        every = map(self.numbers if is_number else self.classes, places)
        actual = next(every)
        first_with = np.zeros(len(actual), np.int8)
        for number, other in enumerate(every, 1):
            is_kept = _is_filled(actual)
            differs = is_kept & _is_filled(other) & (actual != other)
            if is_number and differs.any():
                ours, theirs = _rounding(actual), _rounding(other)
                differs &= np.abs(actual - other) > np.maximum(SIX_DIGITS * np.abs(actual), max(ours, theirs))
                if theirs < ours:  # the least rounded copy counts, whichever file is first
                    is_kept &= ~_is_filled(other)
            if differs.any():
                row = int(np.argmax(differs))
                first, second = places[first_with[row]], places[number]
                way_out = "Check that the files are for the same data, and that the id is the right one."
                if not self.plan.keys:
                    way_out = "If the files are in different orders, name a column that identifies a row with --id."
                raise InputError(
                    f"The true values disagree: {self.where(first, row)} has {self.text(first, row)}, but "
                    f"{self.where(second, row)} has {self.text(second, row)}. {way_out}"
                )
            actual = np.where(is_kept, actual, other)
            first_with[~is_kept] = number
        return actual

    def model(self, reading: Reading) -> tuple[list[Array], Array | None, Array]:
        """Its scores, its own labels, and the rows that it has."""
        read = [self.numbers((reading.source, name)) for name in (*reading.scores, reading.rival) if name]
        labels = None
        if reading.label and (reading.uses_label or reading.confidence_scale):
            labels = self.classes((reading.source, reading.label))
        is_filled = np.logical_and.reduce([_is_filled(each) for each in (*read, labels) if each is not None])
        positive, given = self.plan.positive, iter(read)
        scores = [next(given) if name else np.zeros(len(is_filled)) for name in reading.scores]
        if reading.confidence_scale:
            confidence = scores[0] / reading.confidence_scale
            scores = [np.round(np.where(labels == positive, confidence, 1 - confidence), 15)]
        if reading.model.is_negated:
            scores = [0 - scores[0]]
        if reading.rival and labels is None:
            first, second = (read[1], read[0]) if positive else (read[0], read[1])
            labels = (second > first).view(np.int8)
        return scores, labels if reading.uses_label else None, is_filled

    def weight(self, usable: Array) -> Array | None:
        if not (own := self.plan.having(Role.WEIGHT)):
            return None
        weight = self.numbers(_place(own[0]))
        is_weight = (weight >= 1 / limits.MAGNITUDE) | (weight == 0)
        self.refuse_any(_place(own[0]), usable & ~is_weight, "is no weight. Give every row a weight of 0 or more.")
        return weight

    def count(self, usable: Array) -> Array | None:
        if not (own := self.plan.having(Role.COUNT)):
            return None
        count = self.numbers(_place(own[0]))
        is_count = (count >= 0) & (count <= limits.CASES_OF_A_ROW) & (count % 1 == 0)
        problem = f"is no count. Give every row a whole number from 0 to {limits.CASES_OF_A_ROW:g}, or use --weight."
        self.refuse_any(_place(own[0]), usable & ~is_count, problem)
        return np.where(is_count, count, 0).astype(np.int64)

    def cluster(self, own: Assignment, known: list[str] | None, keep: Array, timeline: Timeline | None) -> Array:
        column = self.column(_place(own))
        if timeline and own.column == timeline.forecasts.series_column:
            distinct, rows = timeline.series.coded(column)
        else:
            distinct, rows = cells.coded(column, cells.ids)
        if own.basis == Basis.OPTION:
            is_empty = pc.equal(distinct, "").to_numpy(zero_copy_only=False)[rows]
            self.refuse_any(_place(own), keep & is_empty, "names no cluster. Give every row one.")
        if known is None:
            return (cells.hashed(distinct) % CLUSTER_HASHES).astype(np.int16)[rows]
        return pc.index_in(distinct, pa.array(known, distinct.type)).fill_null(0).to_numpy().astype(np.int16)[rows]

    def place_forecasts(self, batch: Batch, timeline: Timeline, keep: Array) -> None:
        batch.series = np.zeros(len(batch), np.int32)
        batch.moment = batch.step
        for own in self.plan.having(Role.SERIES)[:1]:
            batch.series = timeline.series.codes(self.column(_place(own)), unknown=0)
        origin = self.step(self.plan.origin, keep)
        if self.plan.origin and self.plan.time and batch.step is not None:
            passed = np.searchsorted(self.plan.time.steps, self.plan.origin.steps, "right").astype(np.int32)
            batch.ahead = batch.step + 1 - passed[origin]
        if timeline.period_of_origin is not None:
            batch.step = timeline.period_of_origin.astype(np.int32)[origin]

    def step(self, time: Time | None, keep: Array) -> Array | None:
        if time is None:
            return None
        times = time.format.read(self.column(_place(time.of)))
        is_known = np.isfinite(times)
        if time.of.basis == Basis.OPTION:
            self.refuse_any(_place(time.of), keep & ~is_known, "is no time. Give every row one.")
        return (edges_passed(time.steps, np.where(is_known, times, time.steps[0])) - 1).astype(np.int32)

    def bins(self, binning: Binning) -> Array:
        place = _place(binning.of)
        if binning.codes is not None:
            return self.codes(place, binning.codes, np.int8)
        written = binning.time_format or TimeFormat(NUMBER, self.decoder.sources[place[0]].decimal)
        values = written.read(self.column(place))
        bins = np.zeros(len(values), np.int8)
        bins[np.isnan(values)] = binning.feature.bins - 1
        for edge in binning.edges:
            bins += values >= edge
        return bins

    def ids(self, keep: Array) -> dict[str, Column] | None:
        """Then each row's line in the first table, which tells apart rows that have no id."""
        if self.plan.listed is None:
            return None
        first = self.decoder.sources[0]
        lines = self.columns.get(joined_name(0, LINE), pa.array(np.arange(len(keep)) + first.first_line))
        ids = {column: cells.texts(self.column((source, column))) for source, column in self.plan.listed}
        return {name: each.filter(keep) for name, each in (ids | {f"{first.unit} in {first.name}": lines}).items()}

    def is_judged(self, samples: Levels | None) -> Array | None:
        """A row that the samples' table lacks counts as judged, so that it is missed."""
        if samples is None or len(samples.split.judged) == len(samples.split.levels):
            return None
        is_judged = np.isin(self.level(samples, None), samples.split.judged)
        present = self.present(samples.of.source)
        return is_judged if present is None else is_judged | ~present

    def fits(self) -> list[Array]:
        """The folds of each run, numbered through."""
        numbers = [self.level(each, None) for each in self.plan.fit_levels]
        return [numbers[0] * len(self.plan.fit_levels[1].split.levels) + numbers[1]] if len(numbers) == 2 else numbers

    def level(self, levels: Levels, step: Array | None) -> Array:
        if levels.codes is not None:
            return self.codes(_place(levels.of), levels.codes, np.int16)
        assert levels.of_step is not None
        return levels.of_step.astype(np.int16)[step]


def _place(assignment: Assignment) -> Place:
    return assignment.source, assignment.column


def _rounding(values: Array) -> float:
    """Half a unit of the last decimal that the column was rounded to."""
    values = values[~np.isnan(values)]
    return next((0.500001 * 10.0**-places for places in range(10) if (np.round(values, places) == values).all()), 0.0)
