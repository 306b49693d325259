"""Tables along a binary task's score: gains, bands and thresholds."""

from bisect import bisect_left

import numpy as np

from reporter import formatting
from reporter.comparison import Band, Rule, Threshold
from reporter.output.document import Explorer, Slider, TableSet
from reporter.output.tables.table import Cell, Row, Table, numbers, text
from reporter.output.view import View

AT_THRESHOLD = ("accuracy", "precision", "recall", "specificity", "f1")


def rate_decimals(view: View) -> int:
    """Of a percentage, so that the rates of rare events keep two digits."""
    return 1 + sum(view.positive_share < limit for limit in (0.02, 0.002, 0.0002))


def gains(view: View) -> Table:
    _, rows = view._, []
    for model, deciles in view.by_model(view.result.gains).items():
        number, decimals = view.number_of[model], rate_decimals(view)
        lines = {
            _("Positive rate"): [Cell(formatting.percent(each.rate, decimals), each.rate) for each in deciles],
            _("Captured"): [Cell(formatting.percent(each.captured), each.captured) for each in deciles],
            _("Lift"): [Cell(formatting.number(each.lift, 2), each.lift) for each in deciles],
        }
        for place, (name, cells) in enumerate(lines.items()):
            label = text("") if place else text(model, number)
            rows.append(Row([label, text(name), *cells], number, starts_group=not place))
    caption = _(
        "Decile 1 is the tenth of the rows that a model ranks likeliest to be {name}. Captured positives and lift "
        "are cumulative.",
        name=view.result.positive or "",
    )
    columns = [_("Model"), _("Decile"), *map(str, range(1, 11))]
    return Table(_("Gains by decile"), columns, rows, caption, 2, kind="grouped")


def _band_row(band: Band, decimals: int) -> Row:
    is_inside = (band.low or 0) <= band.predicted <= (band.high or 1)
    start, end = (formatting.number(round(score, decimals + 2), decimals + 2) for score in (band.start, band.end))
    low, high = (formatting.percent(rate and round(rate, decimals + 2), decimals) for rate in (band.low, band.high))
    predicted, observed = (formatting.percent(rate, decimals) for rate in (band.predicted, band.observed))
    rates = [Cell(predicted), Cell(observed, tone=None if is_inside else "notable"), Cell(f"{low.rstrip('%')}–{high}")]
    return Row([text(f"{start}–{end}"), Cell(formatting.count(band.count)), *rates])


def score_bands(view: View) -> TableSet:
    _, decimals = view._, rate_decimals(view)
    columns = [_("Score"), view.count_heading, _("Predicted"), _("Observed"), _("Interval")]
    tables = [
        Table(model, columns, [_band_row(band, decimals) for band in bands], model=view.number_of[model], kind="bands")
        for model, bands in view.by_model(view.result.bands).items()
    ]
    caption = _(
        "The observed rate is bold where its {level} Jeffreys interval misses the predicted rate.", level=view.level
    )
    return TableSet(_("Predicted and observed rates by score band"), caption, tables, 2)


def _sign(view: View, model: str) -> str:
    """A scorecard flags more rows as its cut-off rises."""
    first, last = view.thresholds[model][0], view.thresholds[model][-1]
    return "<" if first.tp + first.fp < last.tp + last.fp else "≥"


def _in_full(threshold: float) -> str:
    """Rounded, it would flag other rows."""
    return np.format_float_positional(threshold, trim="-").replace("-", "−")


def best_thresholds(view: View) -> Table:
    _, best, rows = view._, view.result.best_thresholds, []
    aims = {
        "f1": _("Highest F1"),
        "youden": _("Highest Youden's J"),
        "cost": _("Lowest cost per row at {cost}", cost=str(view.result.options.get("cost"))),
    }
    columns = [numbers([getattr(each.at, key) for each in best], 3) for key in ("precision", "recall", "specificity")]
    for each, *cells in zip(best, *columns, strict=True):
        model, number = each.at.model, view.number_of[each.at.model]
        threshold = Cell(f"{_sign(view, model)} {_in_full(each.at.threshold)}", each.at.threshold)
        rows.append(
            Row([text(model, number), text(aims[each.aim]), threshold, *numbers([each.reached], 3), *cells], number)
        )
    heads = [_("Model"), _("Aim"), _("Threshold"), _("Reached"), _("Precision"), _("Recall"), _("Specificity")]
    caption = _("These thresholds were chosen on this data, so they will do somewhat worse on new rows.")
    return Table(_("Best thresholds"), heads, rows, caption, 2)


def explorer(view: View) -> Explorer:
    """Probabilities share a slider where they share the signed threshold. Any other score has its own."""
    _, result = view._, view.result
    groups: dict[object, list[Rule]] = {}
    for rule in (each for each in result.rules if each.model in view.thresholds):
        groups.setdefault((rule.threshold, rule.sign) if rule.scores == "probabilities" else rule.model, []).append(
            rule
        )
    sliders = [_slider(view, rules, len(groups) > 1) for rules in groups.values()]
    cell_names = {(True, True): "tp", (True, False): "fp", (False, True): "fn", (False, False): "tn"}
    matrix = {
        predicted: [cell_names[predicted == result.positive, actual == result.positive] for actual in result.classes]
        for predicted in result.classes
    }
    caption = _("Move the slider at the top to try a threshold. The signed figures elsewhere do not change.")
    return Explorer(_("At the slider's threshold"), caption, sliders, matrix, {k: view.name(k) for k in AT_THRESHOLD})


def _slider(view: View, rules: list[Rule], is_named: bool) -> Slider:
    _, first = view._, rules[0]
    rows = {rule.model: view.thresholds[rule.model] for rule in rules}
    steps = [row.threshold for row in rows[first.model]]
    if view.result.fine_thresholds:  # no further than the first step at which no row is flagged
        last = max(sum(row.tp + row.fp > 0 for row in own) for own in rows.values())
        steps = steps[: last + 1]
    labels = [f"{_sign(view, first.model)} {_in_full(step)}" for step in steps]
    figures_at = {model: [_figures(row) for row in own[: len(steps)]] for model, own in rows.items()}
    start = min(bisect_left(steps, 0.5), len(steps) - 1) if first.scores == "probabilities" else len(steps) // 2
    if first.threshold is not None:
        start = bisect_left(steps, first.threshold)
        end = start + (first.threshold in steps)
        labels[start:end] = [_("{threshold} (signed)", threshold=f"{first.sign} {_in_full(first.threshold)}")]
        for model, own in figures_at.items():
            benefit = rows[model][start].net_benefit if end > start else None
            own[start:end] = [_figures(_signed(view, model, first.threshold, benefit))]
    label = ", ".join(rule.model for rule in rules) if is_named else _("Threshold")
    return Slider(label, labels, start, {view.number_of[model]: own for model, own in figures_at.items()})


def _signed(view: View, model: str, threshold: float, net_benefit: float | None) -> Threshold:
    positive = view.result.positive
    cells = {
        (c.predicted == positive, c.actual == positive): c.count for c in view.result.confusion if c.model == model
    }
    tp = cells[True, True]
    fp = cells[True, False]
    fn = cells[False, True]
    tn = cells[False, False]
    values = {key: row.value if (row := view.estimate(model, key)) else None for key in AT_THRESHOLD}
    return Threshold(model, threshold, tp, fp, fn, tn, net_benefit, **values)


def _figures(row: Threshold) -> list[float | None]:
    """In the order that the page's script expects."""
    values = [getattr(row, key) for key in (*AT_THRESHOLD, "net_benefit")]
    return [row.threshold, row.tp, row.fp, row.fn, row.tn, *(value and float(f"{value:.5g}") for value in values)]
