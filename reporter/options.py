"""Every option, declared once for the command, the Python keywords, the TOML file, the page and the manual."""

import dataclasses
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from reporter.errors import InputError, listed, quoted


def N_(text: str) -> str:
    """Marks a label for the translation, as gettext's macro of this name does."""
    return text


COLUMNS, MEANING, INFERENCE, FILES, REPORT = GROUPS = (
    N_("Which column is what"),
    N_("What the predictions mean"),
    N_("Intervals, tests and the verdict"),
    N_("How files are read"),
    N_("The report"),
)
TASKS = ("binary", "multiclass", "regression")


def _option(group: str, label: str, value: str, about: str, default: Any = None, **more: Any) -> Any:
    """`label` is for the page, which offers no option without one. `value` shows the form to type.
    `about` is Markdown, for the manual and `--help`.

    A default of () makes the option repeatable, and False makes it a switch. `kind` converts the text, `choices`
    limits it, `arrays` allows arrays for column names, and `keyword` is its type in Python where that is not plain.
    """
    metadata = {"group": group, "label": label, "value": value, "about": about, "kind": str, **more}
    return dataclasses.field(default=default, metadata=metadata)


def _column(label: str, about: str, default: Any = None) -> Any:
    return _option(COLUMNS, label, "COLUMN", about, default, arrays=True)


def _choice(group: str, label: str, choices: Sequence[str], about: str, default: Any = None) -> Any:
    return _option(group, label, "|".join(choices), about, default, choices=choices)


def _path(group: str, label: str, value: str, about: str, **more: Any) -> Any:
    return _option(group, label, value, about, kind=os.fspath, path=True, **more)


@dataclass(frozen=True)
class Options:
    """After a change, `python docs/update.py` rewrites the manual's tables and the keywords of `compare`."""

    actual: str | None = _column(N_("True values"), "the true values")
    truth: str | None = _path(
        COLUMNS,
        N_("True values"),
        "FILE",
        "the file that holds the true values; weights, segments, clusters and time may be there too",
        keyword="Data",
    )
    id: tuple[str, ...] = _option(
        COLUMNS,
        N_("Id"),
        "COLUMN",
        "joins the files; several make one key, or are the files' different names for it",
        (),
    )
    row_order: bool = _option(
        COLUMNS, N_("Join by row order"), "", "joins by row order, whatever the ids, dates or indexes say", False
    )
    predicted: tuple[str, ...] = _option(
        COLUMNS, N_("Prediction"), "[NAME=]COLUMNS", "one model's column, comma list or glob", ()
    )
    model_column: tuple[str, ...] = _option(
        COLUMNS,
        N_("Name of the model"),
        "COLUMN",
        "names the model, in a table with a row per record and model; several name it together",
        (),
    )
    ignore: tuple[str, ...] = _option(
        COLUMNS, N_("Ignore"), "COLUMNS", "a column, comma list or glob that has no role", ()
    )
    where: tuple[str, ...] = _option(
        COLUMNS,
        N_("Keep only these rows"),
        '"COLUMN=A,B"',
        "keeps only these rows; also `!=`, and `<`, `<=`, `>`, `>=` on numbers and dates",
        (),
    )
    weight: str | None = _column(N_("Weight"), "row weights, 0 or more")
    count: str | None = _column(N_("Number of cases"), "a row stands for this many identical cases")
    segment: tuple[str, ...] = _column(N_("Segment"), "also gives results for each level, such as a region", ())
    fairness: tuple[str, ...] = _column(
        N_("Group, for fairness"), "a segment that also gets [selection and error rates](methods.md#fairness)", ()
    )
    explore: tuple[str, ...] = _option(
        COLUMNS,
        N_("Feature to explore"),
        "COLUMNS",
        "features in which to [search for slices](methods.md#slices): a column, comma list or glob; `*` takes all "
        "that have no other role",
        (),
    )
    sample: str | None = _column(
        N_("Training or test"), "says which [sample](input.md#samples) a row is in, such as train or test"
    )
    judge_on: tuple[str, ...] = _option(
        COLUMNS, N_("Samples to judge"), "LEVEL", "a sample that the overall figures, the verdict and the gates use", ()
    )
    fold: str | None = _column(N_("Fold"), "the [fold](methods.md#folds-and-runs) of a cross-validation")
    run: str | None = _column(N_("Run or seed"), "the repeat or seed")
    cluster: tuple[str, ...] = _column(
        N_("Cluster"),
        "marks rows that are not independent, such as one customer's; a second, such as the item, may cut across it",
        (),
    )
    time: str | None = _column(N_("Time"), "treats the errors as a time series, and gives the metric over time")
    series: str | None = _column(N_("Series"), "the series that a [forecast](input.md#forecasts) is of")
    origin: str | None = _column(N_("Origin of the forecast"), "the time from which a forecast was made")
    history: str | None = _path(
        COLUMNS, N_("History of the series"), "FILE", "the series' earlier true values, for `mase`", keyword="Data"
    )

    task: str | None = _choice(MEANING, N_("Task"), TASKS, "the kind of prediction")
    positive: str | None = _option(MEANING, N_("Positive class"), "CLASS", "the positive class", keyword="str | float")
    score_for: tuple[str, ...] = _option(
        MEANING,
        N_("A high score stands for"),
        "[MODEL=]CLASS",
        "the class that a high score stands for, as with a scorecard's points",
        (),
    )
    threshold: tuple[str, ...] = _option(
        MEANING,
        N_("Threshold"),
        "[MODEL=]T",
        "predicts the positive class where the score is T or more; with points that stand for the other class, where "
        "they are under T",
        (),
    )
    map_class: tuple[str, ...] = _option(
        MEANING, N_("Read a class as another"), "FROM=TO", "reads one class name as another", ()
    )
    features: tuple[str, ...] = _option(
        MEANING, N_("Number of predictors"), "[MODEL=]N", "the number of predictors, for the adjusted R²", ()
    )
    season: int = _option(MEANING, N_("Steps in a season"), "M", "the lag of the naive forecast in `mase`", 1, kind=int)
    interval_level: float | None = _option(
        MEANING,
        N_("Level of the prediction intervals"),
        "L",
        "the level of prediction intervals whose names do not give it, such as 0.8",
        kind=float,
    )

    champion: str | None = _option(
        INFERENCE, N_("Champion"), "MODEL", "the reference of all differences, in place of the leader"
    )
    metric: tuple[str, ...] = _option(
        INFERENCE,
        N_("Metric"),
        "KEY",
        "the primary [metric](methods.md#metrics), such as `mae` or `recall_at_fpr@0.01`; more join page one",
        (),
        keyword="Measure | Sequence[Measure]",
    )
    margin: float | None = _option(
        INFERENCE,
        N_("Smallest difference that matters"),
        "X",
        "the smallest difference that matters, in the primary metric's unit",
        kind=float,
    )
    confidence: float = _option(
        INFERENCE, N_("Confidence level"), "C", "the level of intervals and tests", 0.95, kind=float
    )
    horizon: int | None = _option(
        INFERENCE,
        N_("Forecast horizon"),
        "H",
        "the forecast horizon in steps of `--time`, in place of a lag that is chosen from the data",
        kind=int,
    )
    independent: bool = _option(
        INFERENCE,
        N_("Take the rows as independent"),
        "",
        "does not infer clusters, a time series, folds or runs; training rows still stay out",
        False,
    )
    cost: str | None = _option(
        INFERENCE,
        N_("Costs of a false positive and negative"),
        "FP:FN",
        "the costs of the two errors, for the `cost` metric and the cheapest threshold",
        keyword="str | Sequence[float]",
    )
    require: tuple[str, ...] = _option(
        INFERENCE,
        N_("Requirement"),
        '"MODEL:KEY>=X"',
        "a [gate](#gates), which sets the exit status; also `MODEL:better` and `MODEL:not-worse`",
        (),
    )

    common_rows: bool = _option(
        FILES, N_("Compare on the common rows"), "", "compares on the rows that all models have, however few", False
    )
    no_header: bool = _option(
        FILES,
        N_("The files have no header"),
        "",
        "the prediction files have no header; their columns are `1`, `2`, ...",
        False,
    )
    encoding: str | None = _option(FILES, N_("Encoding"), "NAME", "the encoding of text files")
    delimiter: str | None = _option(
        FILES,
        N_("Separator"),
        "TEXT",
        "what separates the fields of text files, such as `;`, `::`, `space`, or `tab` (also `\\t`)",
    )
    decimal: str | None = _choice(FILES, N_("Decimal mark"), ("point", "comma"), "the decimal mark")
    time_format: str | None = _option(
        FILES, N_("Format of times"), "FORMAT", "how times are written, such as `%d/%m/%Y`"
    )
    sheet: tuple[str, ...] = _option(
        FILES, N_("Sheet"), "NAME", "the sheet of a workbook; several are a model each", ()
    )
    spark: str | None = _option(
        FILES, "", "MASTER", "compares [on Spark](spark.md): a master such as `local[*]`, or an `sc://` address"
    )

    title: str | None = _option(REPORT, N_("Title"), "TEXT", "the title")
    notes: str | None = _path(REPORT, "", "FILE.md", "commentary in Markdown, without raw HTML or images")
    field: tuple[str, ...] = _option(
        REPORT,
        N_("Lines of the review's record"),
        '"NAME=TEXT"',
        "a line of the review's record in the sign-off, such as its number or owner",
        (),
    )
    sections: tuple[str, ...] = _option(
        REPORT, N_("Sections to show"), "NAMES", "the [sections](reports.md) to show after page one", ()
    )
    theme: str | None = _path(REPORT, "", "DIR", "a [theme](reports.md#themes): a logo, colours or template blocks")
    lang: str = _choice(REPORT, N_("Language of the report"), ("en", "ja"), "the language", "en")
    paper: str = _choice(REPORT, N_("Paper"), ("a4", "letter"), "the page size", "a4")
    no_points: bool = _option(
        REPORT,
        N_("Keep single rows' values out"),
        "",
        "bins the scatter plots and rounds score bands, to keep [rows' values](reports.md#the-rows-that-change) out",
        False,
    )
    charts: str | None = _path(REPORT, "", "DIR", "also writes each chart as a file")
    chart_format: str = _choice(REPORT, "", ("svg", "png"), "the format of those files", "svg")
    errors_out: str | None = _path(
        REPORT, "", "FILE.csv", "also writes [Alteryx's E table](alteryx.md#the-outputs): a row per model"
    )
    predictions_out: str | None = _path(REPORT, "", "FILE.csv", "also writes Alteryx's P table: a row per record")
    changes_out: str | None = _path(
        REPORT, "", "FILE.csv", "also lists the [rows that change](reports.md#the-rows-that-change)"
    )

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
            raise InputError(f'--field is {quoted(wrong[0])}. Give a name and its text, such as "Owner=Credit risk".')
        self.costs()

    def columns(self) -> list[str]:
        """All that the options name one by one."""
        given = [getattr(self, name) for name, spec in DECLARED.items() if spec.metadata["value"] == "COLUMN"]
        return [column for each in given if each for column in ([each] if isinstance(each, str) else each)]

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
            name: os.path.basename(os.path.abspath(value)) if name in PATHS else value
            for name, value in given.items()
            if name not in (*LOOKS, "spark", "predictions_out", "changes_out", "field")
        }


DECLARED = {spec.name: spec for spec in fields(Options)}
# What `reporter render` takes too.
LOOKS = ("lang", "paper", "sections", "theme", "charts", "chart_format", "errors_out")
# What `reporter verify` takes from a report: nothing that names a place to read, write or connect to.
PATHS = {name for name, spec in DECLARED.items() if spec.metadata.get("path")}
ON_FIGURES = {name for name, spec in DECLARED.items() if spec.metadata["group"] != REPORT or name == "no_points"}
ON_FIGURES -= {*PATHS, "spark"}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def described(name: str) -> str:
    """What an option does, and its default if it has a value."""
    spec = DECLARED[name]
    return spec.metadata["about"] + (f"; by default `{spec.default}`" if spec.default else "")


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
