"""Alteryx's E and P tables as CSV."""

import io

import pyarrow as pa
import pyarrow.csv

from reporter.comparison import Comparison
from reporter.errors import InputError
from reporter.output.escaping import csv_bytes, for_spreadsheet
from reporter.summaries.batch import Setup
from reporter.summaries.rows import LocalRows, Rows


def errors_csv(comparison: Comparison) -> bytes:
    return csv_bytes([comparison.alteryx.columns, *comparison.alteryx.rows])


def predictions_csv(setup: Setup, rows: Rows) -> bytes:
    """The compared rows in input order. A model that predicts no class gives its score."""
    if not isinstance(rows, LocalRows):
        raise InputError("--predictions-out would bring every row from Spark to this machine. Leave it out.")
    batch, classes = rows.whole, pa.array([for_spreadsheet(name) for name in setup.classes], pa.string())
    columns = [classes.take(batch.actual) if setup.classes else pa.array(batch.actual)]
    for number, model in enumerate(setup.models):
        if model.has_labels:
            columns.append(classes.take(batch.predicted_class(setup, number)))
        else:
            columns.append(pa.array(model.as_given(batch.scores[number][0])))
    header = ["Actual", *(model.name for model in setup.models)]
    content = io.BytesIO()
    content.write(csv_bytes([header]))
    pyarrow.csv.write_csv(pa.table(columns, names=header), content, pyarrow.csv.WriteOptions(include_header=False))
    return content.getvalue()
