"""A comparison as Python users meet it: frames, figures and files."""

import html
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from reporter import comparison as records
from reporter.comparison import Comparison, ConfusionCell, Difference, Estimate, Notice, Threshold, Verdict
from reporter.errors import InputError, listed, quoted
from reporter.options import Options
from reporter.output.files import check_outputs, write_all
from reporter.output.formats.pdf import load_weasyprint, pdf
from reporter.output.formats.terminal import summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from reporter.output.charts.spec import Chart
    from reporter.output.report import Report


@dataclass(frozen=True, repr=False)
class Result:
    comparison: Comparison  # all that the JSON holds
    theme: str | None = None
    inputs: tuple[Path, ...] = ()  # never written over
    saved_as: str | None = None  # the file that it was opened from

    @property
    def metrics(self) -> "DataFrame":
        return _frame(self.comparison.metrics, Estimate)

    @property
    def differences(self) -> "DataFrame":
        return _frame(self.comparison.differences, Difference)

    @property
    def pairs(self) -> "DataFrame":
        return _frame(self.comparison.pairs, Difference)

    @property
    def confusion(self) -> "DataFrame":
        return _frame(self.comparison.confusion, ConfusionCell)

    @property
    def thresholds(self) -> "DataFrame":
        return _frame(self.comparison.thresholds, Threshold)

    @property
    def changes(self) -> "DataFrame":
        return _frame(self.comparison.changes, records.Change)

    @property
    def fairness(self) -> "DataFrame":
        return _frame(self.comparison.fairness, records.Fairness)

    @property
    def slices(self) -> "DataFrame":
        return _frame(self.comparison.slices, records.Slice).drop(columns="phrase")

    @property
    def backtests(self) -> "DataFrame":
        return _frame(self.comparison.backtests, records.Backtest)

    @property
    def swaps(self) -> "DataFrame":
        return _frame(self.comparison.swaps, records.Swap).drop(columns="ranks")

    @property
    def verdict(self) -> Verdict:
        return self.comparison.verdict

    @property
    def findings(self) -> list[Notice]:
        return self.comparison.findings

    @property
    def notices(self) -> list[Notice]:
        return self.comparison.notices

    @property
    def passed(self) -> bool:
        """Whether every `require` is met."""
        return all(requirement.met for requirement in self.comparison.requirements)

    @property
    def charts(self) -> list[str]:
        """The names that `figure` and `chart_data` take."""
        return list(self._charts)

    def figure(self, name: str) -> "Figure":
        return self._report.figure(self._chart(name))

    def chart_data(self, name: str) -> "DataFrame":
        import pandas

        return pandas.DataFrame(self._chart(name).records(self.comparison.models))

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write reports, each in the format of its extension: .html, .pdf, .docx, .json, .xlsx, .csv or .md."""
        outputs = [os.fspath(path) for path in paths]
        check_outputs(outputs, [], self.inputs)
        write_all(self.files(outputs, Options()), self.inputs)

    def files(self, outputs: Sequence[str], options: Options, helper: Executor | None = None) -> dict[Path, bytes]:
        """The content of each report, and of the charts and the E table where the options ask for them."""
        pdfs = [Path(path) for path in outputs if Path(path).suffix.lower() == ".pdf"]
        drawing = helper.submit(self._drawn_files, outputs, options) if helper else None
        if pdfs:
            load_weasyprint()  # while the helper draws
        files = drawing.result() if drawing else self._drawn_files(outputs, options)
        return files | {path: pdf(files[path], self.comparison) for path in pdfs}

    def _drawn_files(self, outputs: Sequence[str], options: Options) -> dict[Path, bytes]:
        files = {Path(path): self._drawn(Path(path).suffix.lower()) for path in outputs}
        if options.errors_out:
            from reporter.output.formats.spreadsheets import errors_csv

            files[Path(options.errors_out)] = errors_csv(self.comparison)
        if options.charts:
            with self._blaming_edits():
                images = {name: self._report.image(chart, options.chart_format) for name, chart in self._charts.items()}
            files |= {Path(options.charts, f"{name}.{options.chart_format}"): each for name, each in images.items()}
        return files

    def _drawn(self, suffix: str) -> bytes:
        with self._blaming_edits():
            return self.comparison.to_json() if suffix == ".json" else self._report.drawn(suffix)

    @contextmanager
    def _blaming_edits(self) -> Iterator[None]:
        """Opening a saved result checks its names. That it lacks a row or a point shows only when it is drawn."""
        try:
            yield
        except (LookupError, ValueError, TypeError, ArithmeticError, StopIteration) as error:
            if self.saved_as is None or isinstance(error, InputError):
                raise
            raise InputError(
                f"{self.saved_as} cannot be drawn, since its parts do not fit together ({error!r}). "
                "Give the result just as reporter saved it."
            ) from error

    @cached_property
    def _report(self) -> "Report":
        from reporter.output.report import Report

        return Report(self.comparison, self.theme)

    @property
    def _charts(self) -> "dict[str, Chart]":
        with self._blaming_edits():
            return self._report.charts

    def _chart(self, name: str) -> "Chart":
        if name not in self._charts:
            raise InputError(f"There is no chart {quoted(name)}. This result has {listed(self.charts, 50)}.")
        return self._charts[name]

    def __repr__(self) -> str:
        with self._blaming_edits():
            return summary(self.comparison)

    def _repr_html_(self) -> str:
        # A frame of its own keeps the report's styles, ids and script apart from the notebook and other reports.
        page = html.escape(self._drawn(".html").decode())
        return f'<iframe title="Model comparison" style="width:100%;height:900px;border:0" srcdoc="{page}"></iframe>'


def _frame(rows: Sequence[Any], kind: type[msgspec.Struct]) -> "DataFrame":
    import pandas

    fields = msgspec.structs.fields(kind)
    frame = pandas.DataFrame(map(msgspec.structs.astuple, rows), columns=[field.encode_name for field in fields])
    return frame.astype({field.encode_name: float for field in fields if field.type == float | None})
