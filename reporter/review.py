"""One comparison from its data and options to its files: the steps that the command, Python and the page share."""

import os
from concurrent.futures import Executor
from dataclasses import replace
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
from reporter.parallel import in_background
from reporter.progress import stage
from reporter.reading.arrays import clashes, named_arrays
from reporter.reading.estimators import predictions_of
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
from reporter.summaries.rows import LocalRows
from reporter.wording import phrase


class Review:
    """The data and options of one comparison, checked and ready to run."""

    def __init__(self, data: Any, config: Any, keywords: dict[str, Any], X: Any = None) -> None:
        report_date()  # numpy and fontTools read the variable too, and crash on a bad one
        files, self.outputs, values = read_config(Path(config)) if config else ([], [], {})
        values |= {name: value for name, value in keywords.items() if value is not None}
        self.items, task = predictions_of(files if data is None else items_of(data), X, values.get("actual"))
        values = {"task": task} | values
        self.truth, self.history = values.get("truth"), values.get("history")
        for name in ("truth", "history"):
            if name in values and not is_path(values[name]):
                values[name] = type(values[name]).__name__
        metrics = values.get("metric", ())
        metrics = [Loss(m) if callable(m) else m for m in (metrics if isinstance(metrics, list | tuple) else [metrics])]
        self.losses = [each for each in metrics if isinstance(each, Loss)]
        if len({each.key for each in self.losses}) < len(self.losses):
            raise InputError("Two of your losses have one name. Name each, as in reporter.Loss(function, name).")
        values["metric"] = [each.key if isinstance(each, Loss) else each for each in metrics]
        self.arrays, values = named_arrays(values, X)
        self.options: Options = options_from(values)
        if self.options.sections:
            from reporter.output.sections import check_sections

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

    def open(self) -> list[Source]:
        stage(phrase("reading"))
        opener: Opener = open_locally
        every = [*(data for _, data in self.items), self.truth]
        if self.options.spark or any(map(is_on_spark, every)):
            from reporter.spark.session import spark_opener

            for name in ("predictions_out", "changes_out"):
                if getattr(self.options, name):
                    raise InputError(f"{flag(name)} would bring rows from Spark to this machine. Leave it out.")
            opener = spark_opener(self.options.spark, every)
        sources = open_sources(self.items, self.truth, self.arrays, self.options, opener)
        if not (renamed := clashes([*self.options.segment, *self.options.fairness], sources)):
            return sources
        self.arrays = {renamed.get(name, name): each for name, each in self.arrays.items()}
        self.options = replace(
            self.options,
            segment=tuple(renamed.get(name, name) for name in self.options.segment),
            fairness=tuple(renamed.get(name, name) for name in self.options.fairness),
        )
        return open_sources(self.items, self.truth, self.arrays, self.options, opener)

    def plan(self) -> tuple[Plan, list[Source]]:
        sources = self.open()
        return plan_for(sources, self.options)

    def read(self, planned: tuple[Plan, list[Source]] | None = None) -> Predictions:
        history = None if self.history is None else open_locally(self.history, "history", hints_of(self.options))
        return execute(*(planned or self.plan()), self.options, history)

    def compare(self) -> tuple[Comparison, dict[Path, bytes]]:
        """The result, and the lists of rows that the options ask for. It writes nothing."""
        notes = _notes(Path(self.options.notes)) if self.options.notes else None
        # The analysis loads scipy, which takes as long as reading a large file, so the two overlap.
        loading = in_background(import_module, "reporter.analysis.assemble")
        predictions = self.read()
        comparison, change_job = loading.result().analyse(predictions, self.options, notes, self.losses)
        lists, rows = {}, predictions.rows
        if isinstance(rows, LocalRows) and self.options.predictions_out:
            lists[Path(self.options.predictions_out)] = row_lists.predictions_csv(predictions.setup, rows.whole)
        if isinstance(rows, LocalRows) and self.options.changes_out:
            lists[Path(self.options.changes_out)] = row_lists.changes_csv(change_job, rows.whole, predictions.ids or {})
        return comparison, lists

    def run(self, outputs: list[str], helper: Executor | None = None) -> Result:
        """Compares, and writes the reports and the options' own files: all of them, or none."""
        options = self.options
        check_outputs(outputs, [options.errors_out, options.predictions_out, options.changes_out], self.inputs)
        comparison, files = self.compare()
        result = Result(comparison, options.theme, self.inputs)
        stage(phrase("drawing"))
        files |= result.files(outputs, options, helper)
        if not all(path.is_file() or path.is_dir() for path in self.inputs):
            for each in result.comparison.inputs:
                refuse_overwriting(files, each.sha256)
        write_all(files, self.inputs)
        return result


def _notes(path: Path) -> str:
    from reporter.reading.formats.encoding import encoding_of

    content = read_bytes(path)
    return content.decode(encoding_of(content, None, path.name)).removeprefix("\ufeff")
