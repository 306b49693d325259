"""Every option, declared once for the command, the Python keywords and the TOML file."""

import dataclasses
import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from reporter.errors import InputError, listed, quoted

COLUMNS, MEANING, INFERENCE, FILES, REPORT = GROUPS = (
    "which column is what",
    "what the predictions mean",
    "intervals, tests and the verdict",
    "how files are read",
    "the report",
)
TASKS = ("binary", "multiclass", "regression")


def _option(group: str, value: str, about: str, default: Any = None, kind: Callable = str, **more: Any) -> Any:
    """A default of () makes the option repeatable, and False makes it a switch."""
    return dataclasses.field(
        default=default, metadata={"group": group, "value": value, "about": about, "kind": kind, **more}
    )


def _choice(group: str, choices: Sequence[str], about: str, default: Any = None) -> Any:
    return _option(group, "|".join(choices), about, default, choices=choices)


def _path(group: str, value: str, about: str) -> Any:
    return _option(group, value, about, kind=os.fspath, path=True)


@dataclass(frozen=True)
class Options:
    actual: str | None = _option(COLUMNS, "COLUMN", "the true values (default: the column with a usual name)")
    truth: str | None = _path(COLUMNS, "FILE", "the file that holds the true values")
    id: tuple[str, ...] = _option(COLUMNS, "COLUMN", "joins files; repeat for a key of several columns", ())
    row_order: bool = _option(COLUMNS, "", "join files by row order, whatever their ids or dates say", False)
    predicted: tuple[str, ...] = _option(
        COLUMNS, "[NAME=]COLUMNS", "one model's column, comma list or glob; repeat per model", ()
    )
    model_column: tuple[str, ...] = _option(
        COLUMNS, "COLUMN", "names the model in a table with a row per record and model; repeatable", ()
    )
    ignore: tuple[str, ...] = _option(COLUMNS, "COLUMNS", "columns that have no role: a name, comma list or glob", ())
    where: tuple[str, ...] = _option(COLUMNS, "'COLUMN=A,B'", "keep only these rows; also != < <= > >=; repeatable", ())
    weight: str | None = _option(COLUMNS, "COLUMN", "row weights")
    count: str | None = _option(COLUMNS, "COLUMN", "a row stands for this many identical cases")
    segment: tuple[str, ...] = _option(COLUMNS, "COLUMN", "also give results for each level; repeatable", ())
    fairness: tuple[str, ...] = _option(COLUMNS, "COLUMN", "selection and error rates by this group; repeatable", ())
    explore: tuple[str, ...] = _option(
        COLUMNS, "COLUMNS", "features in which to search for slices where the leader is behind; a list or glob", ()
    )
    sample: str | None = _option(COLUMNS, "COLUMN", "says which sample a row is in, such as train or test")
    judge_on: tuple[str, ...] = _option(COLUMNS, "LEVEL", "a sample to judge (default: the unseen); repeatable", ())
    fold: str | None = _option(COLUMNS, "COLUMN", "the fold of a cross-validation")
    run: str | None = _option(COLUMNS, "COLUMN", "the repeat or seed")
    cluster: tuple[str, ...] = _option(
        COLUMNS, "COLUMN", "marks rows that are not independent, such as one customer's; up to two", ()
    )
    time: str | None = _option(COLUMNS, "COLUMN", "errors are a time series in this column's order")
    series: str | None = _option(
        COLUMNS, "COLUMN", "the series that a forecast is of (default: unique_id and its like)"
    )
    origin: str | None = _option(COLUMNS, "COLUMN", "the time from which it was made (default: cutoff and its like)")
    history: str | None = _path(COLUMNS, "FILE", "the series' earlier true values, for mase")

    task: str | None = _choice(MEANING, TASKS, "the kind of prediction (default: inferred)")
    positive: str | None = _option(MEANING, "CLASS", "the positive class")
    score_for: tuple[str, ...] = _option(MEANING, "[MODEL=]CLASS", "the class that a high score stands for", ())
    threshold: tuple[str, ...] = _option(MEANING, "[MODEL=]T", "predict positive where score >= T", ())
    map_class: tuple[str, ...] = _option(MEANING, "FROM=TO", "read one class name as another; repeatable", ())
    features: tuple[str, ...] = _option(MEANING, "[MODEL=]N", "the number of predictors, for adjusted R-squared", ())
    season: int = _option(MEANING, "M", "the lag of the naive forecast in mase (default: 1)", 1, int)
    interval_level: float | None = _option(
        MEANING, "L", "the level of prediction intervals whose names do not give it, such as 0.8", kind=float
    )

    champion: str | None = _option(INFERENCE, "MODEL", "the reference of all differences (default: the leader)")
    metric: tuple[str, ...] = _option(
        INFERENCE, "KEY", "the primary metric (default: auc, accuracy or rmse); more join page one", ()
    )
    margin: float | None = _option(INFERENCE, "X", "the smallest difference that matters", kind=float)
    confidence: float = _option(INFERENCE, "C", "the level of the intervals (default: 0.95)", 0.95, float)
    horizon: int | None = _option(INFERENCE, "H", "the forecast horizon, for the Diebold-Mariano test", kind=int)
    independent: bool = _option(INFERENCE, "", "do not infer clusters, a time series, folds or runs", False)
    cost: str | None = _option(INFERENCE, "FP:FN", "the costs of the two errors, for the cheapest threshold")
    require: tuple[str, ...] = _option(
        INFERENCE, "MODEL:KEY>=X", "exit with status 3 unless this holds; or MODEL:better, MODEL:not-worse", ()
    )

    common_rows: bool = _option(FILES, "", "compare on the rows that all models have, however few", False)
    no_header: bool = _option(FILES, "", "the prediction files have no header; columns are 1, 2, ...", False)
    encoding: str | None = _option(FILES, "NAME", "the encoding of text files (default: detected)")
    delimiter: str | None = _option(FILES, "TEXT", "what separates the fields, such as ; or tab (default: detected)")
    decimal: str | None = _choice(FILES, ("point", "comma"), "the decimal mark (default: detected)")
    time_format: str | None = _option(FILES, "FORMAT", "how times are written, such as %d/%m/%Y")
    sheet: tuple[str, ...] = _option(FILES, "NAME", "the sheet of a workbook; repeat for a sheet per model", ())
    spark: str | None = _option(FILES, "MASTER", "compare on Spark: a master such as local[*], or an sc:// address")

    title: str | None = _option(REPORT, "TEXT", "the report's title")
    notes: str | None = _path(REPORT, "FILE.md", "commentary in Markdown")
    field: tuple[str, ...] = _option(REPORT, "'NAME=TEXT'", "a line of the review's record, such as its owner", ())
    sections: tuple[str, ...] = _option(REPORT, "NAMES", "the sections after page one (default: all that apply)", ())
    theme: str | None = _path(REPORT, "DIR", "a folder with a logo, colours or template blocks")
    lang: str = _choice(REPORT, ("en", "ja"), "the report's language (default: en)", "en")
    paper: str = _choice(REPORT, ("a4", "letter"), "the PDF's page size (default: a4)", "a4")
    no_points: bool = _option(
        REPORT, "", "bin scatter plots and round score bands, so that no row's values are in the report", False
    )
    charts: str | None = _path(REPORT, "DIR", "also write each chart as a file in this folder")
    chart_format: str = _choice(REPORT, ("svg", "png"), "the format of those files (default: svg)", "svg")
    errors_out: str | None = _path(REPORT, "FILE.csv", "also write Alteryx's E table: a row per model")
    predictions_out: str | None = _path(REPORT, "FILE.csv", "also write Alteryx's P table: a row per record")
    changes_out: str | None = _path(REPORT, "FILE.csv", "also list the rows that each challenger fixes or breaks")

    def __post_init__(self) -> None:
        if not 0.5 <= self.confidence < 1:
            raise InputError(f"--confidence is {self.confidence:g}. Give a level from 0.5 to below 1, such as 0.95.")
        if self.margin is not None and not 0 < self.margin < math.inf:
            raise InputError(f"--margin is {self.margin:g}. Give a positive number in the primary metric's unit.")
        if self.horizon is not None and (self.horizon < 1 or not self.time):
            raise InputError("--horizon needs --time COLUMN, and a whole number of steps from 1 up.")
        if self.season != 1 and (self.season < 1 or not self.history):
            raise InputError("--season needs --history FILE, and a whole number of steps from 1 up.")
        if self.interval_level is not None and not 0 < self.interval_level < 1:
            raise InputError(f"--interval-level is {self.interval_level:g}. Give a level between 0 and 1, such as 0.8.")
        if len(self.cluster) > 2:
            raise InputError("--cluster takes up to two columns. Of nested ones, give only the coarsest.")
        if self.row_order and self.id:
            raise InputError("--row-order and --id are two ways to join files. Give one of them.")
        if wrong := [text for text in self.field if "=" not in text.strip()[1:]]:
            raise InputError(f"--field is {quoted(wrong[0])}. Give a name and its text, such as 'Owner=Credit risk'.")
        self.costs()

    def record(self) -> list[tuple[str, str]]:
        return [(name.strip(), text.strip()) for name, _, text in (each.partition("=") for each in self.field)]

    def section_names(self) -> list[str]:
        return ",".join(self.sections).lower().replace("_", "-").replace(",", " ").split()

    def costs(self) -> tuple[float, float] | None:
        if self.cost is None:
            return None
        first, _, second = self.cost.partition(":")
        costs = to_number(first, "--cost FP:FN"), to_number(second, "--cost FP:FN")
        if min(costs) <= 0:
            raise InputError(f"--cost is {quoted(self.cost)}. Give two positive costs, such as --cost 1:5.")
        return costs

    def on_record(self) -> dict[str, Any]:
        """The options that differ from their defaults, without paths or what only says where to write."""
        given = {name: getattr(self, name) for name, spec in DECLARED.items() if getattr(self, name) != spec.default}
        return {
            name: os.path.basename(os.path.abspath(value)) if DECLARED[name].metadata.get("path") else value
            for name, value in given.items()
            if name not in (*LOOKS, "spark", "predictions_out", "changes_out", "field")
        }


DECLARED = {spec.name: spec for spec in fields(Options)}
# What `reporter render` takes too.
LOOKS = ("lang", "paper", "sections", "theme", "charts", "chart_format", "errors_out")
# What `reporter verify` takes from a report: nothing that names a place to read, write or connect to.
ON_FIGURES = {"no_points", *(name for name, spec in DECLARED.items() if spec.metadata["group"] != REPORT)} - {
    "truth",
    "history",
    "spark",
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def options_from(values: Mapping[str, Any]) -> Options:
    """Options from keywords, command-line values or a TOML table. None leaves the default."""
    values = {name.replace("-", "_"): value for name, value in values.items()}
    if unknown := [name for name in values if name not in DECLARED]:
        raise InputError(f"There is no option {listed(unknown)}. The options are: {', '.join(DECLARED)}.")
    return Options(**{name: _converted(name, value) for name, value in values.items() if value is not None})


def _converted(name: str, value: Any) -> Any:
    spec = DECLARED[name]
    if spec.default == ():
        if isinstance(value, Mapping):
            return tuple(f"{key}={_joined(each, ',')}" for key, each in value.items())
        return tuple(_joined(each, ",") for each in (value if isinstance(value, list | tuple) else [value]))
    wrong = InputError(f"{flag(name)} cannot be {quoted(value)}. It takes {spec.metadata['value'] or 'true or false'}.")
    if spec.default is False:
        if not isinstance(value, bool):
            raise wrong
        return value
    try:
        converted = spec.metadata["kind"](_joined(value, ":") if name == "cost" else value)
    except (TypeError, ValueError):
        raise wrong from None
    if "choices" in spec.metadata and (converted := converted.lower()) not in spec.metadata["choices"]:
        raise wrong
    return converted


def _joined(value: Any, separator: str) -> str:
    return separator.join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def to_number(text: str, option: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{option} needs a number, not {quoted(text)}.")
    return value


def per_model(entries: Sequence[str], models: Sequence[str], option: str) -> dict[str | None, str]:
    """Split `[MODEL=]VALUE` entries. The key None holds the value for all other models."""
    values: dict[str | None, str] = {}
    for entry in entries:
        model = max((name for name in models if entry.startswith(name + "=")), key=len, default=None)
        if model is None and "=" in entry and entry[0] not in "<>=":  # "<=50K" is a class
            raise InputError(f"{option} {quoted(entry)} names no model. The models are {listed(models)}.")
        values[model] = entry if model is None else entry[len(model) + 1 :]
    return values
