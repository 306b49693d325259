"""Tables of metrics, with a row per model."""

from collections.abc import Sequence
from dataclasses import replace

from reporter import figures
from reporter.metrics import METRICS
from reporter.output.tables.table import Cell, Row, Table, estimate_cells, text
from reporter.output.view import MOST_SAMPLES, View
from reporter.wording import phrase

MOST_CLASS_COLUMNS = 60
MOST_CLASS_ROWS = 100
AUC_GRADES = [(0.9, phrase("high")), (0.7, phrase("moderate")), (0.5, phrase("low")), (0, phrase("below chance"))]
Heading = tuple[str, str, str | None]  # the column's name, its metric and its class


def _by_model(view: View, title: str, caption: str, headings: Sequence[Heading], intervals: bool = True) -> Table:
    _, result = view._, view.result
    columns, undefined = [], {}
    for name, key, class_name in headings:
        rows = [view.estimate(model, key, class_name) for model in result.models]
        columns.append(estimate_cells(rows, [None if class_name else result.baseline.get(key)], intervals=intervals))
        if reason := next((row.reason for row in rows if row and row.reason), None):
            undefined[name] = reason
    labels = [*(text(name, number) for number, name in enumerate(result.models)), text(_("No-skill baseline"))]
    lines = [
        Row([label, *cells], label.model, is_muted=label.model is None)
        for label, *cells in zip(labels, *columns, strict=True)
    ]
    notes = [
        _("{metric} is undefined (–) where {reason}.", metric=name, reason=_(why)) for name, why in undefined.items()
    ]
    return Table(title, [_("Model"), *(name for name, _key, _class in headings)], lines, caption, notes=notes[:8])


def _named(view: View, keys: Sequence[str]) -> list[Heading]:
    return [(view.name(key), key, None) for key in keys if key in view.keys]


def headline(view: View) -> Table:
    _ = view._
    caption = _("{level} intervals are in brackets. The best value in each column is bold.", level=view.level)
    table = _by_model(view, _("Headline metrics"), caption, _named(view, view.result.headline))
    arrows = ["\xa0↑" if METRICS[key].direction > 0 else "\xa0↓" for key in view.result.headline]
    columns = [head.name + arrow for head, arrow in zip(table.heads, ["", *arrows], strict=True)]
    return replace(table, columns=columns, kind="headline")


def by_sample(view: View) -> Table | None:
    _, result, samples = view._, view.result, view.result.samples
    if samples is None or len(samples.levels) < 2:
        return None
    levels = sorted(samples.levels, key=lambda level: (not level.kind, -level.rows))[:MOST_SAMPLES]
    rows = []
    for level in (each for each in samples.levels if each in levels):
        values = [view.estimate(model, view.primary, None, samples.column, level.name) for model in result.models]
        cells = estimate_cells(values, intervals=False)
        cells = cells if level.is_judged else [replace(cell, tone=None) for cell in cells]
        labels = [text(level.name), text(_("yes") if level.is_judged else _("no")), Cell(f"{level.rows:,}", level.rows)]
        rows.append(Row([*labels, *cells], is_muted=not level.is_judged))
    title = _("{metric} by {column}", metric=view.name(view.primary), column=samples.column)
    caption = _("All other figures on this page are of the judged rows.")
    return Table(title, [title, _("Judged"), _("Rows"), *result.models], rows, caption, 3, kind="samples")


def alteryx_keys(view: View) -> list[str]:
    if view.result.task == "regression":
        return ["correlation", "rmse", "mae", *(["wpe", "wape"] if _has_zero_actual(view) else ["mpe", "mape"])]
    keys = ["accuracy", "f1", "auc"] if view.result.task == "binary" else ["accuracy", "f1_of_macro"]
    return [key for key in keys if key in view.keys]


def _has_zero_actual(view: View) -> bool:
    mape = view.estimate(view.result.models[0], "mape")
    return mape is not None and mape.value is None


def fit_and_error(view: View) -> Table:
    """Alteryx's table, in its printed order."""
    _, classes = view._, view.commonest_classes(MOST_CLASS_COLUMNS) if "recall" in view.keys else []
    headings = _named(view, alteryx_keys(view)) + [(f"{_('Accuracy')}_{name}", "recall", name) for name in classes]
    caption = _("The best value in each column is bold.")
    table = _by_model(view, _("Fit and error measures"), caption, headings, intervals=False)
    if _has_zero_actual(view):
        table.notes.append(_("An actual value is 0, so WPE and WAPE stand in for MPE and MAPE."))
    if 0 < len(classes) < len(view.result.classes):
        table.notes.append(shown_classes(view, len(classes)))
    return replace(table, most_columns=5 if max(map(len, classes), default=0) > 12 else 7)


def shown_classes(view: View, shown: int) -> str:
    return view._(
        "Shown: the {shown} commonest of {total} classes. The workbook and the JSON hold the metrics of all.",
        shown=f"{shown:,}",
        total=f"{len(view.result.classes):,}",
    )


def definitions(view: View) -> list[tuple[str, str]]:
    _ = view._
    terms = [(view.name(key), _.tell(METRICS[key].about)) for key in alteryx_keys(view)]
    if "recall" in view.keys:
        terms.append(
            (_("Accuracy_<class>"), _("The share of that class's rows that are predicted correctly: its recall."))
        )
    if view.result.task == "regression":
        return [*terms, (_("Error"), _("Actual minus predicted."))]
    return terms


def further(view: View) -> Table:
    """The metrics that neither page one nor the calibration table shows."""
    _, left_out = view._, ["mpe", "mape"] if _has_zero_actual(view) else []
    keys = [
        key
        for key, metric in METRICS.items()
        if key not in (*view.result.headline, *left_out) and metric.family != "calibration"
    ]
    caption = _("The metrics that page one leaves out, with {level} intervals.", level=view.level)
    return _by_model(view, _("Further metrics"), caption, _named(view, keys))


def calibration(view: View) -> Table | None:
    _ = view._
    if "calibration_slope" not in view.keys:
        return None
    keys = ["calibration_slope", "calibration_intercept", "brier", "miscalibration", "discrimination"]
    caption = _(
        "A calibrated model has slope 1 and intercept 0. Brier = the baseline's + miscalibration − discrimination."
    )
    return _by_model(view, _("Calibration and the parts of the Brier score"), caption, _named(view, keys))


def per_class(view: View) -> Table | None:
    _, result = view._, view.result
    if result.task != "multiclass":
        return None
    keys = [key for key in ("precision", "recall", "f1", "auc", "average_precision") if key in view.keys]
    classes, rows = view.commonest_classes(max(3, MOST_CLASS_ROWS // len(result.models))), []
    for name in classes:
        columns = [
            estimate_cells([view.estimate(model, key, name) for model in result.models], digits=3) for key in keys
        ]
        for number, (model, *cells) in enumerate(zip(result.models, *columns, strict=True)):
            rows.append(
                Row([text("" if number else name), text(model, number), *cells], number, starts_group=not number)
            )
    caption = _("Each class against all the others. The best model for a class is bold.")
    notes = [shown_classes(view, len(classes))] * (len(classes) < len(result.classes))
    return Table(
        _("Metrics by class"),
        [_("Class"), _("Model"), *map(view.name, keys)],
        rows,
        caption,
        2,
        notes=notes,
        kind="grouped",
    )


def auc_reading(view: View) -> str:
    _, grades = view._, []
    for model in view.result.models:
        if (row := view.estimate(model, "auc")) and (auc := row.value) is not None:
            grade = next(words for least, words in AUC_GRADES if auc >= least)
            grades.append(f"{model} {figures.number(auc, 4)} ({_.tell(grade)})")
    return _(
        "As a rule of thumb, an AUC of 0.9 and up is high, 0.7 to 0.9 moderate and 0.5 to 0.7 low. Here: {grades}.",
        grades=", ".join(grades),
    )


def glossary(view: View) -> Table:
    _, rows = view._, []
    for key, metric in METRICS.items():
        if key in view.keys:
            best = {1: _("higher"), -1: _("lower")}.get(metric.direction) or _("near {value}", value=f"{metric.best:g}")
            rows.append(
                Row(
                    [
                        text(view.name(key)),
                        Cell(_.tell(metric.formula), kind="formula"),
                        text(best),
                        text(_.tell(metric.about)),
                    ]
                )
            )
    caption = _("y is the actual value, p the prediction, e = y − p, and n the number of rows.")
    if view.result.classes:
        caption = _(
            "TP, FP, FN and TN count true and false positives and negatives, p is the prediction and y the outcome. "
            "With more than two classes, a metric of one class is averaged over the classes."
        )
    return Table(_("Glossary"), [_("Metric"), _("Formula"), _("Better"), _("Meaning")], rows, caption, kind="glossary")
