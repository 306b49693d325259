"""`compare` and `load`: the way from data to a result."""

import os
from collections.abc import Callable, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, Literal, Never

from reporter.config import report_date
from reporter.errors import InputError
from reporter.metrics.own import Loss
from reporter.output.files import read_bytes
from reporter.result import Result
from reporter.review import Review
from reporter.saved import from_json

__all__ = ["Loss", "Result", "compare", "load"]

File = str | os.PathLike[str]
Data = File | Sized  # or a data frame
Column = str | Sized  # its name, or an array
Several = str | float | Sequence[Any] | Mapping[Any, Any]  # what the command repeats; a mapping gives NAME=VALUE
Measure = str | Loss | Callable[[Any, Any], Any]


def compare(
    data: Any = None,
    *,
    X: Any = None,
    config: File | None = None,
    # From options.py, by docs/update.py:
    actual: Column | None = None,
    truth: Data | None = None,
    id: Several | None = None,
    row_order: bool | None = None,
    predicted: Several | None = None,
    model_column: Several | None = None,
    ignore: Several | None = None,
    where: Several | None = None,
    weight: Column | None = None,
    count: Column | None = None,
    segment: Column | None = None,
    fairness: Column | None = None,
    explore: Several | None = None,
    sample: Column | None = None,
    judge_on: Several | None = None,
    fold: Column | None = None,
    run: Column | None = None,
    cluster: Column | None = None,
    time: Column | None = None,
    series: Column | None = None,
    origin: Column | None = None,
    history: Data | None = None,
    task: Literal["binary", "multiclass", "regression"] | None = None,
    positive: str | float | None = None,
    score_for: Several | None = None,
    threshold: Several | None = None,
    map_class: Several | None = None,
    features: Several | None = None,
    season: int | None = None,
    interval_level: float | None = None,
    champion: str | None = None,
    metric: Measure | Sequence[Measure] | None = None,
    margin: float | None = None,
    confidence: float | None = None,
    horizon: int | None = None,
    independent: bool | None = None,
    cost: str | Sequence[float] | None = None,
    require: Several | None = None,
    common_rows: bool | None = None,
    no_header: bool | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    time_format: str | None = None,
    sheet: Several | None = None,
    spark: str | None = None,
    title: str | None = None,
    notes: File | None = None,
    field: Several | None = None,
    sections: Several | None = None,
    theme: File | None = None,
    lang: Literal["en", "ja"] | None = None,
    paper: Literal["a4", "letter"] | None = None,
    no_points: bool | None = None,
    charts: File | None = None,
    chart_format: Literal["svg", "png"] | None = None,
    errors_out: File | None = None,
    predictions_out: File | None = None,
    changes_out: File | None = None,
    # End.
    **unknown: Never,
) -> Result:
    """Compare models on the same rows.

    `data` is a path, a data frame (pandas, polars, Arrow or Spark) or a fitted estimator, a list of them, or a mapping
    from model name to one of them or to an array. `X` holds the features, for estimators and for `explore`. The other
    keywords are the command's options. Bad input raises `InputError`.
    """
    keywords = {name: value for name, value in locals().items() if name not in ("data", "X", "config", "unknown")}
    review = Review(data, config, keywords | unknown, X)
    return review.run(review.outputs)


def load(path: File, *, theme: File | None = None) -> Result:
    """Open a result that was saved as JSON."""
    report_date()  # as in `Review`
    file = Path(path)
    if file.suffix.lower() in (".html", ".pdf", ".docx"):
        raise InputError(f"{file.name} is a report, not a saved result. Give the file that -o NAME.json wrote.")
    comparison = from_json(read_bytes(file), file.name)
    return Result(comparison, os.fspath(theme) if theme else None, (file.absolute(),), file.name)
