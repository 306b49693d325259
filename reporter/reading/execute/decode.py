"""Joined cells as a batch of numbers. Every rule about a single row is applied here, locally and on Spark."""

from dataclasses import dataclass
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reporter import limits
from reporter.errors import InputError, quoted
from reporter.reading.design import Design, Levels, Place
from reporter.reading.facts import Score, score_columns
from reporter.reading.meaning import ModelPlan
from reporter.reading.table import cells
from reporter.reading.table.base import LINE, joined_name
from reporter.reading.table.cells import Column
from reporter.summaries.batch import Array, Batch, Setup
from reporter.summaries.bins import edges_passed
from reporter.summaries.merging import Extent

SIX_DIGITS = 6e-6  # how far a number moves when it is saved to six significant digits
CLUSTER_HASHES = 30_000  # fits two bytes, and is far more than the groups that clusters are dealt into


@dataclass(frozen=True)
class SourceFacts:
    name: str
    unit: str
    first_line: int
    decimal: str | None


@dataclass(frozen=True)
class Attrition:
    """Counts of rows, each in the order: used, no true value, some model lacks it, weight 0."""

    rows: Array
    by_source: Array
    lacked_by_model: Array


@dataclass(frozen=True)
class Decoder:
    setup: Setup
    sources: list[SourceFacts]
    actuals: list[Place]
    actual_codes: dict[str, int]
    models: list[ModelPlan]
    design: Design
    is_joined_by_id: bool

    def places(self) -> list[Place]:
        design = self.design
        named = [design.weight, design.cluster, design.time, *(each.place for each in design.levels)]
        scores = [Place(m.source, score.column) for m in self.models for score in (*m.scores, m.rival) if score]
        labels = [Place(model.source, model.label) for model in self.models if model.label]
        return list(dict.fromkeys([*self.actuals, *scores, *labels, *filter(None, named)]))

    def __call__(self, columns: dict[str, Column]) -> tuple[Batch, Attrition]:
        """Empties `columns`, so that rows can be dropped without holding the data twice."""
        rows = _Rows(self, columns)
        actual = rows.actual()
        has_truth = _is_filled(actual)
        scores, labels, lacked = [], [], []
        usable = has_truth.copy()
        for plan in self.models:
            own_scores, own_labels, is_filled = rows.model(plan)
            scores.append(own_scores)
            labels.append(own_labels)
            lacked.append(np.count_nonzero(has_truth & ~is_filled))
            usable &= is_filled
        weight = rows.weight(usable)
        keep = usable if weight is None else usable & (weight > 0)
        step = rows.step(keep)
        levels = [rows.level(each, step) for each in self.design.levels]
        batch = Batch(actual, scores, labels, weight, rows.cluster(keep), step, levels, [None] * len(labels))

        def counted(present: Array | None) -> Array:
            masks = [mask if present is None else mask & present for mask in (keep, usable, has_truth)]
            kept, whole, true = map(np.count_nonzero, masks)
            return np.array(
                [kept, (len(keep) if present is None else present.sum()) - true, true - whole, whole - kept]
            )

        by_source = [counted(rows.present(source)) for source in range(len(self.sources))]
        attrition = Attrition(counted(None), np.array(by_source), np.array(lacked))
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


class _Rows:
    def __init__(self, decoder: Decoder, columns: dict[str, Column]) -> None:
        self.decoder, self.design, self.columns = decoder, decoder.design, columns
        self.code_type = np.int8 if len(decoder.setup.classes) < 128 else np.int16

    def column(self, place: Place) -> Column:
        return self.columns[joined_name(place.source, place.column)]

    def present(self, source: int) -> Array | None:
        lines = self.columns.get(joined_name(source, LINE))
        return lines.is_valid().to_numpy(zero_copy_only=False) if lines is not None and lines.null_count else None

    def where(self, place: Place, row: int) -> str:
        facts, lines = self.decoder.sources[place.source], self.columns.get(joined_name(place.source, LINE))
        line = facts.first_line + row if lines is None else lines[row].as_py()
        return f"{facts.name}, {f'{facts.unit} {line}, ' if line else ''}column {quoted(place.column)}"

    def text(self, place: Place, row: int) -> str:
        return quoted(cells.texts(self.column(place).slice(row, 1))[0].as_py())

    def refuse(self, place: Place, row: int | np.integer, problem: str) -> NoReturn:
        raise InputError(f"{self.where(place, int(row))}: {self.text(place, int(row))} {problem}")

    def refuse_any(self, place: Place, is_faulty: Array, problem: str) -> None:
        if is_faulty.any():
            self.refuse(place, np.argmax(is_faulty), problem)

    def numbers(self, place: Place, element: Column | None = None) -> Array:
        decimal = self.decoder.sources[place.source].decimal
        read = cells.numbers(self.column(place), decimal) if element is None else cells.numbers(element, "point")
        if len(read.unreadable):
            problem, row = "is not a number. Mend it, empty the cell or remove the row.", int(read.unreadable[0])
            if cells.looks_like_number(self.text(place, row).strip('"')):
                problem = "has an unclear decimal mark. Mend it, or give --decimal point or --decimal comma."
            self.refuse(place, row, problem)
        if Extent.of(read.values).magnitude > limits.MAGNITUDE:
            problem = f"is infinite or beyond ±{limits.MAGNITUDE:g}. Mend it, or empty the cell to leave the row out."
            self.refuse_any(place, np.abs(read.values) > limits.MAGNITUDE, problem)
        return read.values

    def codes(self, place: Place, codes: dict[str, int], kind: type) -> Array:
        """-1 for a text that has no code."""
        column = self.column(place)
        found: Array = np.empty(len(column), kind)
        for start in range(0, len(column), 1 << 20):
            texts, rows = cells.coded(column.slice(start, 1 << 20))
            found[start : start + len(rows)] = np.array([codes.get(text, -1) for text in texts.to_pylist()], kind).take(
                rows
            )
        return found

    def actual(self) -> Array:
        decoder, places = self.decoder, self.decoder.actuals
        is_number = decoder.setup.task == "regression"
        every = (self.numbers(p) if is_number else self.codes(p, decoder.actual_codes, self.code_type) for p in places)
        actual, first_with = next(every), np.zeros(len(self.column(places[0])) * (len(places) > 1), np.int8)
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
                if not decoder.is_joined_by_id:
                    way_out = "If the files are in different orders, name a column that identifies a row with --id."
                raise InputError(
                    f"The true values disagree: {self.where(first, row)} has {self.text(first, row)}, but "
                    f"{self.where(second, row)} has {self.text(second, row)}. {way_out}"
                )
            actual, first_with[~is_kept] = np.where(is_kept, actual, other), number
        return actual

    def scores(self, source: int, scores: list[Score]) -> list[Array]:
        own = {score.column: self.column(Place(source, score.column)) for score in scores}
        pairs = zip(scores, score_columns(scores, own), strict=True)
        return [self.numbers(Place(source, score.column), each if score.width else None) for score, each in pairs]

    def model(self, plan: ModelPlan) -> tuple[list[Array], Array | None, Array]:
        """Its scores, its own labels, and the rows that it has."""
        read = self.scores(plan.source, [score for score in (*plan.scores, plan.rival) if score])
        labels = None
        if plan.label and (plan.uses_label or plan.is_of_label):
            labels = self.codes(Place(plan.source, plan.label), plan.label_codes, self.code_type)
        is_filled = _is_filled(read[0] if labels is None else labels)
        for values in read[labels is None :]:
            is_filled &= _is_filled(values)
        positive, given = self.decoder.setup.positive, iter(read)
        scores = [next(given) if score else np.zeros(len(is_filled)) for score in plan.scores]
        if plan.is_of_label:
            scores = [np.where(labels == positive, scores[0], np.round(1 - scores[0], 15))]
        if plan.model.is_negated:
            scores = [0 - scores[0]]
        if plan.rival and labels is None:
            first, second = (read[1], read[0]) if positive else (read[0], read[1])
            labels = (second > first).view(np.int8)
        return scores, labels if plan.uses_label else None, is_filled

    def weight(self, usable: Array) -> Array | None:
        if (place := self.design.weight) is None:
            return None
        weight = self.numbers(place)
        is_weight = (weight >= 1 / limits.MAGNITUDE) | (weight == 0)
        self.refuse_any(place, usable & ~is_weight, "is no weight. Give every row a weight of 0 or more.")
        return weight

    def cluster(self, keep: Array) -> Array | None:
        if (place := self.design.cluster) is None:
            return None
        distinct, rows = cells.coded(self.column(place), cells.ids)
        if not self.design.is_cluster_guessed:
            is_empty = pc.equal(distinct, "").to_numpy(zero_copy_only=False)[rows]
            self.refuse_any(place, keep & is_empty, "names no cluster. Give every row one.")
        if (codes := self.design.cluster_codes) is None:
            return (cells.hashed(distinct) % CLUSTER_HASHES).astype(np.int16)[rows]
        return (
            pc.index_in(distinct, pa.array(list(codes), distinct.type)).fill_null(0).to_numpy().astype(np.int16)[rows]
        )

    def step(self, keep: Array) -> Array | None:
        if (place := self.design.time) is None or self.design.clock is None:
            return None
        times, steps = self.design.clock.read(self.column(place)), self.design.steps
        is_known = np.isfinite(times)
        if not self.design.is_time_guessed:
            self.refuse_any(place, keep & ~is_known, "is no time. Give every row one.")
        return (edges_passed(steps, np.where(is_known, times, steps[0])) - 1).astype(np.int32)

    def level(self, levels: Levels, step: Array | None) -> Array:
        if levels.codes is not None:
            return self.codes(levels.place, levels.codes, np.int16)
        assert levels.of_step is not None
        return levels.of_step.astype(np.int16)[step]


def _rounding(values: Array) -> float:
    """Half a unit of the last decimal that the column was rounded to."""
    values = values[~np.isnan(values)]
    return next((0.500001 * 10.0**-places for places in range(10) if (np.round(values, places) == values).all()), 0.0)
