"""`compare` and `load`: the way from data to a result."""

import os
from concurrent.futures import Executor
from importlib import import_module
from pathlib import Path
from typing import Any

from reporter.comparison import Comparison
from reporter.config import read_config, report_date
from reporter.errors import InputError
from reporter.metrics.own import Loss
from reporter.options import Options, flag, options_from
from reporter.output.files import check_outputs, read_bytes, refuse_overwriting, write_all
from reporter.output.formats import row_lists
from reporter.output.sections import check_sections
from reporter.parallel import in_background
from reporter.progress import stage
from reporter.reading.execute.run import Predictions, execute
from reporter.reading.plan import Plan
from reporter.reading.rules.order import plan_for
from reporter.reading.sources import (
    Opener,
    Source,
    hints_of,
    is_on_spark,
    is_path,
    items_of,
    open_locally,
    open_sources,
)
from reporter.result import Result
from reporter.saved import from_json
from reporter.summaries.rows import LocalRows

__all__ = ["Loss", "Result", "compare", "load"]
AS_ARRAYS = (
    "actual",
    "weight",
    "count",
    "cluster",
    "time",
    "segment",
    "fairness",
    "sample",
    "fold",
    "run",
    "series",
    "origin",
)


class Review:
    """The data and options of one comparison, checked and ready to run."""

    def __init__(self, data: Any, config: Any, keywords: dict[str, Any]) -> None:
        report_date()  # numpy and fontTools read the variable too, and crash on a bad one
        files, self.outputs, values = read_config(Path(config)) if config else ([], [], {})
        values |= {name: value for name, value in keywords.items() if value is not None}
        self.items = files if data is None else items_of(data)
        self.truth, self.history = values.get("truth"), values.get("history")
        for name in ("truth", "history"):
            if name in values and not is_path(values[name]):
                values[name] = type(values[name]).__name__
        metrics = values.get("metric", ())
        metrics = [Loss(m) if callable(m) else m for m in (metrics if isinstance(metrics, list | tuple) else [metrics])]
        self.losses = [each for each in metrics if isinstance(each, Loss)]
        values["metric"] = [each.key if isinstance(each, Loss) else each for each in metrics]
        # An array in place of a column's name becomes a column of that option's name.
        self.arrays = {}
        for name in AS_ARRAYS:
            value = values.get(name)
            if _is_array(name, value):
                self.arrays[name], values[name] = value, name
        self.options: Options = options_from(values)
        check_sections(self.options.section_names())
        given = [
            *(data for _, data in self.items),
            self.truth,
            self.history,
            self.options.notes,
            self.options.theme,
            config,
        ]
        self.inputs = tuple(Path(os.path.abspath(each)) for each in given if is_path(each))

    def plan(self) -> tuple[Plan, list[Source]]:
        stage("reading")
        opener: Opener = open_locally
        every = [*(data for _, data in self.items), self.truth]
        if self.options.spark or any(map(is_on_spark, every)):
            from reporter.spark.session import spark_opener

            for name in (name for name in ("predictions_out", "changes_out") if getattr(self.options, name)):
                raise InputError(f"{flag(name)} would bring rows from Spark to this machine. Leave it out.")
            opener = spark_opener(self.options.spark, every)
        return plan_for(open_sources(self.items, self.truth, self.arrays, self.options, opener), self.options)

    def read(self, planned: tuple[Plan, list[Source]] | None = None) -> Predictions:
        history = None if self.history is None else open_locally(self.history, "history", hints_of(self.options))
        return execute(*(planned or self.plan()), self.options, history)

    def compare(self) -> tuple[Comparison, dict[Path, bytes]]:
        """The result, and the lists of rows that the options ask for. It writes nothing."""
        notes = _notes(Path(self.options.notes)) if self.options.notes else None
        # The analysis loads scipy, which takes as long as reading a large file, so the two overlap.
        loading = in_background(import_module, "reporter.analysis.assemble")
        predictions = self.read()
        comparison, rivalry = loading.result().analyse(predictions, self.options, notes, self.losses)
        lists, rows = {}, predictions.rows
        if isinstance(rows, LocalRows) and self.options.predictions_out:
            lists[Path(self.options.predictions_out)] = row_lists.predictions_csv(predictions.setup, rows.whole)
        if isinstance(rows, LocalRows) and self.options.changes_out:
            lists[Path(self.options.changes_out)] = row_lists.changes_csv(rivalry, rows.whole, predictions.ids or {})
        return comparison, lists

    def run(self, outputs: list[str], helper: Executor | None = None) -> Result:
        """Compares, and writes the reports and the options' own files: all of them, or none."""
        options = self.options
        check_outputs(outputs, [options.errors_out, options.predictions_out, options.changes_out], self.inputs)
        comparison, files = self.compare()
        result = Result(comparison, options.theme, self.inputs)
        stage("drawing")
        files |= result.files(outputs, options, helper)
        if not all(path.is_file() or path.is_dir() for path in self.inputs):
            for each in result.comparison.inputs:
                refuse_overwriting(files, each.sha256)
        write_all(files, self.inputs)
        return result


def _is_array(name: str, value: Any) -> bool:
    """`segment` and `fairness` take a list of column names, and `cluster` a list of up to two."""
    if isinstance(value, list | tuple):
        return name not in ("segment", "fairness") and (name != "cluster" or len(value) > 2)
    return hasattr(value, "__len__") and not isinstance(value, str)


def _notes(path: Path) -> str:
    from reporter.reading.formats.encoding import encoding_of

    content = read_bytes(path)
    return content.decode(encoding_of(content, None, path.name)).removeprefix("\ufeff")


def compare(data: Any = None, *, config: str | os.PathLike[str] | None = None, **options: Any) -> Result:
    """Compare models on the same rows.

    `data` is a path, a data frame (pandas, polars, Arrow or Spark), a list of them, or a mapping from model name to
    a path, frame or array. The keywords are the command's options; `actual`, `weight`, `segment` and the like may
    be arrays. Bad input raises `InputError`.
    """
    review = Review(data, config, options)
    return review.run(review.outputs)


def load(path: str | os.PathLike[str], *, theme: str | os.PathLike[str] | None = None) -> Result:
    """Open a result that was saved as JSON."""
    report_date()  # as in `Review`
    file = Path(path)
    if file.suffix.lower() in (".html", ".pdf", ".docx"):
        raise InputError(f"{file.name} is a report, not a saved result. Give the file that -o NAME.json wrote.")
    comparison = from_json(read_bytes(file), file.name)
    return Result(comparison, os.fspath(theme) if theme else None, (file.absolute(),), file.name)
