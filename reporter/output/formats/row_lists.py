"""The only outputs that list input rows: Alteryx's P table, and the rows that change."""

import codecs
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reporter.errors import InputError
from reporter.output.escaping import csv_bytes, for_spreadsheet
from reporter.summaries.batch import Array, Batch, Setup
from reporter.summaries.changes import BROKEN, FIXED, ChangeJob


def _csv(header: Sequence[str], tables: Sequence[pa.Table]) -> bytes:
    rows = io.BytesIO()
    for table in tables:
        pyarrow.csv.write_csv(table, rows, pyarrow.csv.WriteOptions(include_header=False))
    content = csv_bytes([header]).removeprefix(codecs.BOM_UTF8) + rows.getvalue()
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _as_text(column: Any) -> Any:
    if pa.types.is_integer(column.type) or not pc.any(pc.match_substring_regex(column, r"^\s*[=+\-@]")).as_py():
        return column
    return pa.array(map(for_spreadsheet, column.to_pylist()), pa.string())


def _shown(setup: Setup, values: Array) -> pa.Array:
    return _as_text(pa.array(setup.classes, pa.string())).take(values) if setup.classes else pa.array(values)


def _predicted(setup: Setup, batch: Batch, number: int) -> pa.Array:
    """A model that predicts no class gives its score."""
    model = setup.models[number]
    if model.has_labels:
        return _shown(setup, batch.predicted_class(setup, number))
    return pa.array(model.as_given(batch.scores[number][0]))


def predictions_csv(setup: Setup, batch: Batch) -> bytes:
    """The compared rows in input order."""
    header = ["Actual", *(model.name for model in setup.models)]
    columns = [_shown(setup, batch.actual), *(_predicted(setup, batch, n) for n in range(len(setup.models)))]
    return _csv(header, [pa.table(columns, names=header)])


def changes_csv(change_job: ChangeJob | None, batch: Batch, ids: Mapping[str, Any]) -> bytes:
    """A row per judged record and challenger that differ, in input order. Swap sets stand in for labels."""
    if change_job is None:
        raise InputError("--changes-out needs two models to compare. Leave it out.")
    setup, reference, tables = change_job.setup, change_job.reference, []
    words = ("fixed", "broken") if setup.classes else ("closer", "further")
    moves = {
        model: (each > 0, each < 0, "swapped in", "swapped out") for model, each in change_job.swaps(batch).items()
    }
    moves |= {model: (kinds == FIXED, kinds == BROKEN, *words) for model, kinds in change_job.flips(batch).items()}
    header = [*ids, "model", "reference", "change", "actual", "predicted", "reference_predicted"]
    if setup.task == "binary":
        header += ["score", "reference_score"]
    named = list(map(_as_text, ids.values()))
    for model, (is_gain, is_loss, gain, loss) in sorted(moves.items()):
        rows = np.flatnonzero((is_gain | is_loss) & (True if batch.is_judged is None else batch.is_judged))
        own, pair = batch.pick(rows), (model, reference)
        columns = [each.take(rows) for each in named]
        columns += [pa.repeat(for_spreadsheet(setup.models[number].name), len(rows)) for number in pair]
        columns += [pa.array([loss, gain]).take(is_gain[rows].astype(np.int8)), _shown(setup, own.actual)]
        columns += [_predicted(setup, own, number) for number in pair]
        for number in pair if setup.task == "binary" else ():
            scores = own.scores[number]
            columns.append(pa.array(setup.models[number].as_given(scores[0])) if scores else pa.nulls(len(rows), "f8"))
        tables.append(pa.table(columns, names=header))
    return _csv(header, tables)
