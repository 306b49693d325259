"""A comparison as Python users meet it: frames, figures and files."""

import html
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from reporter import comparison as records
from reporter.comparison import Comparison, Notice, Verdict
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


def _frame(rows: Sequence[Any], kind: type[msgspec.Struct], without: Sequence[str] = ()) -> "DataFrame":
    """It has its columns even where it has no rows."""
    import pandas

    fields = msgspec.structs.fields(kind)
    frame = pandas.DataFrame(map(msgspec.structs.astuple, rows), columns=[field.encode_name for field in fields])
    numbers = {field.encode_name: float for field in fields if field.type == float | None}
    return frame.astype(numbers).drop(columns=list(without))


class _Table:
    """A list of the result's records, as a new DataFrame each time that it is asked for."""

    def __init__(self, kind: type[msgspec.Struct], rows: Callable[[Comparison], Any], without: Sequence[str] = ()):
        self._kind, self._rows, self._without = kind, rows, without

    def __get__(self, result: "Result | None", _: type) -> "DataFrame":
        return _frame(self._rows(result.comparison), self._kind, self._without) if result else self


@dataclass(frozen=True, repr=False)
class Result:
    comparison: Comparison  # all that the JSON holds
    theme: str | None = None
    inputs: tuple[Path, ...] = ()  # never written over
    saved_as: str | None = None  # the file that it was opened from

    metrics = _Table(records.Estimate, lambda c: c.metrics)
    differences = _Table(records.Difference, lambda c: c.differences)
    pairs = _Table(records.Difference, lambda c: c.pairs)
    fits = _Table(records.FitValue, lambda c: c.fits)
    confusion = _Table(records.ConfusionCell, lambda c: c.confusion)
    thresholds = _Table(records.Threshold, lambda c: c.thresholds)
    gains = _Table(records.Gain, lambda c: c.gains)
    bands = _Table(records.Band, lambda c: c.bands)
    changes = _Table(records.Change, lambda c: c.changes)
    swaps = _Table(records.Swap, lambda c: c.swaps, without=["ranks"])
    concentrations = _Table(records.Concentration, lambda c: c.concentrations)
    backtests = _Table(records.Backtest, lambda c: c.backtests)
    fairness = _Table(records.Fairness, lambda c: c.fairness)
    slices = _Table(records.Slice, lambda c: c.slices, without=["phrase"])
    series = _Table(records.SeriesRecord, lambda c: c.forecasting.records if c.forecasting else [])
    steps = _Table(records.StepError, lambda c: c.forecasting.steps if c.forecasting else [])
    requirements = _Table(records.Requirement, lambda c: c.requirements)

    @property
    def best_thresholds(self) -> "DataFrame":
        best = self.comparison.best_thresholds
        aims = _frame(best, records.BestThreshold, ["at"])
        return aims.join(_frame([each.at for each in best], records.Threshold))

    @property
    def segments(self) -> "DataFrame":
        import pandas

        from reporter.output.formats import spreadsheets

        header, *rows = spreadsheets.levels(self.comparison)
        return pandas.DataFrame(rows, columns=header).astype({"psi": float})

    @property
    def errors(self) -> "DataFrame":
        """Alteryx's E table."""
        import pandas

        return pandas.DataFrame(self.comparison.alteryx.rows, columns=self.comparison.alteryx.columns)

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
