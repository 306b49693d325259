"""Tables of metrics, with a row per model."""

from collections.abc import Sequence

from msgspec.structs import replace

from reporter.output.tables.table import Cell, Column, Row, Table, estimate_cells, text
from reporter.output.view import MOST_SAMPLES, View

MOST_CLASS_COLUMNS = 60
MOST_CLASS_ROWS = 60
Heading = tuple[str, str, str | None]  # the column's name, its metric and its class


def _by_model(view: View, title: str, caption: str, headings: Sequence[Heading], as_alteryx: bool = False) -> Table:
    _, result = view._, view.result
    columns, undefined = [], {}
    for name, key, class_name in headings:
        rows = [view.estimate(model, key, class_name) for model in result.models]
        baseline = None if class_name else result.baseline.get(key)
        columns.append(
            estimate_cells(view.metric(key), rows, [baseline], intervals=not as_alteryx, all_digits=as_alteryx)
        )
        if reason := next((row.reason for row in rows if row and row.reason), None):
            undefined[name] = reason
    labels = [*(text(name, number) for number, name in enumerate(result.models)), text(view.baseline_name)]
    lines = [
        Row([label, *cells], label.model, is_muted=label.model is None)
        for label, *cells in zip(labels, *columns, strict=True)
    ]
    if all(cell.value is None for cell in lines[-1].cells):
        lines.pop()
    notes = [
        _("{metric} is undefined (–) where {reason}.", metric=name, reason=_(why)) for name, why in undefined.items()
    ]
    return Table(title, [_("Model"), *(name for name, _key, _class in headings)], lines, caption, notes=notes[:8])


def model_columns(view: View, group: str = "", models: Sequence[str] | None = None) -> list[Column]:
    return [Column(model, group, view.number_of[model]) for model in (view.result.models if models is None else models)]


def _named(view: View, keys: Sequence[str]) -> list[Heading]:
    return [(view.name(key), key, None) for key in keys if key in view.keys]


def headline(view: View) -> Table:
    _ = view._
    caption = _("{level} intervals are in brackets. The best model in each column is bold.", level=view.level)
    table = _by_model(view, _("Headline metrics"), caption, _named(view, view.result.headline))
    arrows = [{1: "\xa0↑", -1: "\xa0↓", 0: ""}[view.metric(key).direction] for key in view.result.headline]
    columns = [head.name + arrow for head, arrow in zip(table.heads, ["", *arrows], strict=True)]
    return replace(table, columns=columns, kind="headline", notes=[*view.rules(), *table.notes])


def by_sample(view: View) -> Table | None:
    _, result, samples = view._, view.result, view.result.samples
    if samples is None or len(samples.levels) < 2:
        return None
    levels = sorted(samples.levels, key=lambda level: (not level.kind, -level.rows))[:MOST_SAMPLES]
    rows = []
    for level in (each for each in samples.levels if each in levels):
        values = [view.estimate(model, view.primary, None, samples.column, level.name) for model in result.models]
        cells = estimate_cells(view.metric(view.primary), values, intervals=False)
        cells = cells if level.is_judged else [replace(cell, tone=None) for cell in cells]
        labels = [
            text(view.level_name(level.name)),
            text(_("yes") if level.is_judged else _("no")),
            Cell(f"{level.rows:,}", level.rows),
        ]
        rows.append(Row([*labels, *cells], is_muted=not level.is_judged))
    title = _("{metric} by {column}", metric=view.name(view.primary), column=samples.column)
    caption = _("All other figures on this page are of the judged rows.")
    return Table(title, [title, _("Judged"), _("Rows"), *model_columns(view)], rows, caption, 3, kind="samples")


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
    _ = view._
    classes = view.commonest_classes(MOST_CLASS_COLUMNS) if "recall" in view.keys else []
    headings = _named(view, alteryx_keys(view)) + [(f"{_('Accuracy')}_{name}", "recall", name) for name in classes]
    caption = _("The best model in each column is bold.")
    if classes:
        caption += " " + _(
            "Accuracy_<class> is the share of that class's rows that are predicted correctly: its recall."
        )
    elif view.result.task == "regression":
        caption += " " + _("An error is actual minus predicted.")
    table = _by_model(view, _("Fit and error measures"), caption, headings, as_alteryx=True)
    if _has_zero_actual(view):
        table.notes.append(_("An actual value is 0, so WPE and WAPE stand in for MPE and MAPE."))
    if 0 < len(classes) < len(view.result.classes):
        table.notes.append(shown_classes(view, len(classes)))
    return replace(table, kind="alteryx")


def shown_classes(view: View, shown: int, with_worst: bool = False) -> str:
    _ = view._
    counts = {"shown": f"{shown:,}", "total": f"{len(view.result.classes):,}"}
    if with_worst:
        return _(
            "Shown: {shown} of {total} classes, the commonest and the most mistaken. The workbook has all.", **counts
        )
    return _(
        "Shown: the {shown} commonest of {total} classes. The workbook and the JSON hold the metrics of all.", **counts
    )


def further(view: View) -> Table:
    """The metrics that neither page one nor the calibration table shows."""
    _ = view._
    left_out = ["mpe", "mape"] if _has_zero_actual(view) else []
    keys = [key for key in view.keys if key not in (*view.result.headline, *left_out)]
    keys = [key for key in keys if view.metric(key).family not in ("calibration", "intervals")]
    caption = _("The metrics that page one leaves out, with {level} intervals.", level=view.level)
    return _by_model(view, _("Further metrics"), caption, _named(view, keys))


def calibration(view: View) -> Table | None:
    _ = view._
    if "calibration_slope" not in view.keys:
        return None
    keys = ["calibration_slope", "calibration_intercept", "miscalibration", "discrimination"]
    caption = _(
        "A calibrated model has slope 1 and intercept 0. Brier = the baseline's + miscalibration − discrimination."
    )
    return _by_model(view, _("Calibration and the parts of the Brier score"), caption, _named(view, keys))


def prediction_intervals(view: View) -> Table:
    _ = view._
    keys = [key for key in view.keys if view.metric(key).family == "intervals"]
    caption = _(
        "The coverage should be near the promised level. The score weighs width against misses; lower is better."
    )
    table = _by_model(view, _("Prediction intervals"), caption, _named(view, keys))
    return replace(table, rows=[row for row in table.rows if any(cell.value is not None for cell in row.cells)])


def per_class(view: View) -> Table | None:
    _, result = view._, view.result
    if result.task != "multiclass":
        return None
    keys = [key for key in ("precision", "recall", "f1", "auc", "average_precision") if key in view.keys]
    classes = view.notable_classes(max(3, MOST_CLASS_ROWS // len(result.models)))
    rows = []
    for name in classes:
        columns = [
            estimate_cells(view.metric(key), [view.estimate(model, key, name) for model in result.models])
            for key in keys
        ]
        for number, (model, *cells) in enumerate(zip(result.models, *columns, strict=True)):
            rows.append(
                Row([text("" if number else name), text(model, number), *cells], number, starts_group=not number)
            )
    caption = _("Each class against all the others. The best model for a class is bold.")
    notes = [shown_classes(view, len(classes), True)] if len(classes) < len(result.classes) else []
    return Table(
        _("Metrics by class"),
        [_("Class"), _("Model"), *map(view.name, keys)],
        rows,
        caption,
        2,
        notes=notes,
        kind="grouped",
    )


def glossary(view: View) -> Table:
    _, rows = view._, []
    for key in view.keys:
        metric = view.metric(key)
        best = {1: _("higher"), -1: _("lower")}.get(metric.direction) or _("near {value}", value=f"{metric.best:g}")
        formula = Cell(_.tell(metric.formula), kind="formula")
        rows.append(Row([text(view.name(key)), formula, text(best), text(_.tell(metric.about))]))
    caption = _("y is the actual value, p the prediction, e = y − p, and n the number of rows.")
    if view.result.classes:
        caption = _(
            "TP, FP, FN and TN count true and false positives and negatives, p is the prediction and y the outcome. "
            "With more than two classes, a metric of one class is averaged over the classes."
        )
    return Table(_("Glossary"), [_("Metric"), _("Formula"), _("Better"), _("Meaning")], rows, caption, kind="glossary")
