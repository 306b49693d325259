"""The forest plot, and the charts by segment and over time."""

from collections.abc import Sequence
from dataclasses import replace

from reporter import figures
from reporter.comparison import Difference, Estimate, Segment
from reporter.metrics import METRICS
from reporter.output.charts.spec import (
    FORTY,
    HALF,
    WIDE,
    Axis,
    Chart,
    Dots,
    Line,
    Mark,
    Note,
    Panel,
    Range,
    around,
    page_one_height,
    shortened,
    text_width,
    width_for,
)
from reporter.output.tables.differences import levels_note, shown_levels
from reporter.output.tables.table import span
from reporter.output.view import View

MOST_LEVELS = 24
LABEL_ROOM = 0.3  # keeps the forest plot's names and outcomes off its zero line


def _range(view: View, row: Difference | Estimate, at: float) -> list[Mark]:
    value = row.difference if isinstance(row, Difference) else row.value
    if value is None:
        return []
    decimals = figures.decimals_for([value, row.low, row.high])
    tip = f"{figures.number(value, decimals)} {span(row.low, row.high, decimals)}"
    model = view.number_of[row.model]
    if isinstance(row, Estimate):
        return [Range(at, value, (row.low, row.high), model, tip=tip)]
    wider, is_open = (row.low_adjusted, row.high_adjusted), row.outcome not in ("better", "worse")
    return [Range(at, value, (row.low, row.high), model, wider, is_open=is_open, tip=f"{tip} {view.outcome(row)}")]


def _axis(view: View, marks: Sequence[Mark], is_difference: bool, most: int, room: float = 0) -> Axis:
    """`room` is the least width on either side of 0, as a share of the other side's."""
    _, name = view._, view.name(view.primary)
    values = [value for mark in marks if isinstance(mark, Range) for value in (mark.value, *mark.ends, *mark.wider)]
    values += [value for mark in marks if isinstance(mark, Dots) for value in mark.x]
    if not is_difference:
        return around(name, values, most)
    label = _("Difference in {metric} (better →)", metric=name)
    if METRICS[view.primary].direction < 0:
        label = _("Difference in {metric} (← better)", metric=name)
    values += [-room * value for value in values if value]
    return around(label, [*values, 0, *(side * (view.result.margin or 0) for side in (-1, 1))], most)


def _guides(view: View, y: Axis) -> list[Mark]:
    margin = view.result.margin
    edges = (
        [Line([at, at], [y.low, y.high], label=view._("margin"), dashes=(1, 2)) for at in (-margin, margin)]
        if margin
        else []
    )
    return [Line([0, 0], [y.low, y.high], dashes=()), *edges]


def forest(view: View) -> Chart:
    """With nothing to compare, it shows the primary metric itself."""
    _, result = view._, view.result
    tested = [row for row in view.differences(view.primary) if row.difference is not None]
    own = [each for name in result.models if (each := view.estimate(name, view.primary)) and each.value is not None]
    rows: Sequence[Difference | Estimate] = tested or own
    ranges = [mark for place, row in enumerate(rows) for mark in _range(view, row, -place)]
    spare = max(0, 3 - len(rows)) / 2
    x, y = _axis(view, ranges, bool(tested), 5, LABEL_ROOM), Axis("", 0.55 - len(rows) - spare, 0.75 + spare, {})
    height = max(page_one_height(view), 18 * len(rows))
    marks = _guides(view, y) if tested else []
    for place, row in enumerate(rows):
        outcome, model = view.outcome(row) if isinstance(row, Difference) else "", view.number_of[row.model]
        above = 7.5 * (y.high - y.low) / height - place
        marks.append(Note(shortened(row.model, 23 - text_width(outcome)), 0, above, model))
        marks += [Note(outcome, 1, above, model, is_muted=True)] if outcome else []
    y = replace(y, ticks={-place: "" for place in range(len(rows))})
    panel = Panel(x, y, marks + ranges, FORTY, height)
    if not tested:
        caption = _("The line is the {level} interval.", level=view.level)
        return Chart("forest", view.name(view.primary), caption, [panel] if rows else [], False)
    caption = _(
        "Thick: the {level} interval. Thin: widened for the number of tests; a difference counts only if it clears 0.",
        level=view.level,
    )
    return Chart(
        "forest", _("Against {reference}", reference=shortened(result.reference or "", 17)), caption, [panel], False
    )


def by_fit(view: View) -> Chart:
    """A dot per fold or run: its difference from the reference or, for a lone model, its own value."""
    _, result = view._, view.result
    values = {model: [row.value for row in rows] for model, rows in view.by_model(result.fits).items()}
    tested = [row for row in view.differences(view.primary) if row.model in values and row.reference in values]
    own = [each for model in values if (each := view.estimate(model, view.primary))]
    rows: Sequence[Difference | Estimate] = tested or own
    dots, ranges = [], []
    for place, row in enumerate(rows):
        others = values[row.reference] if isinstance(row, Difference) else [0.0] * len(values[row.model])
        gaps = [a - b for a, b in zip(values[row.model], others, strict=True) if a is not None and b is not None]
        heights = [0.1 + 0.3 * at / len(gaps) - place for at in range(len(gaps))]
        dots.append(Dots(gaps, heights, view.number_of[row.model]))
        ranges += _range(view, row, -0.15 - place)
    x = _axis(view, [*dots, *ranges], bool(tested), 7)
    y = Axis("", 0.5 - len(rows), 0.6, {-place: shortened(row.model, 14) for place, row in enumerate(rows)})
    panel = Panel(x, y, [*(_guides(view, y) if tested else []), *dots, *ranges], WIDE, 30 * len(rows) + 10)
    caption = _("A dot for each fold or run, above the pooled value and its {level} interval.", level=view.level)
    if tested:
        caption = _(
            "Each model minus {reference}: a dot for each fold or run, above their mean and its {level} interval.",
            reference=result.reference or "",
            level=view.level,
        )
    title = _("{metric} by fold or run", metric=view.name(view.primary))
    return Chart("folds", title, caption, [panel] if rows else [], False)


def by_level(view: View, segment: Segment, name: str) -> Chart:
    _, result = view._, view.result
    levels = [segment.levels[at].name for at in shown_levels(view, segment, MOST_LEVELS)]
    places = {level: -place for place, level in enumerate([None, *levels])}
    tested = [*view.differences(view.primary), *view.differences(view.primary, segment.column)]
    own = [
        view.estimate(m, view.primary, None, level and segment.column, level) for m in result.models for level in places
    ]
    rows: list[Difference | Estimate] = [*(tested or filter(None, own))]
    ranges = {
        model: [mark for row in group if row.level in places for mark in _range(view, row, places[row.level])]
        for model, group in view.by_model(rows).items()
    }
    y = Axis("", -len(levels) - 0.6, 0.6, {at: shortened(level or _("All rows"), 11) for level, at in places.items()})
    width = width_for(len(ranges)) if max(map(text_width, y.ticks.values())) < 6 else HALF
    x = _axis(view, [mark for marks in ranges.values() for mark in marks], bool(tested), 5 if width == HALF else 3)
    panels = [
        Panel(
            x,
            y,
            (_guides(view, y) if tested else []) + marks,
            width,
            11 * len(places) + 4,
            model,
            view.number_of[model],
        )
        for model, marks in ranges.items()
        if marks
    ]
    title = _("{metric} by {column}", metric=view.name(view.primary), column=segment.column)
    caption = _("The line is the {level} interval.", level=view.level)
    if tested:
        caption = _(
            "Each model minus {reference}. A filled dot is a difference that counts after adjusting for all levels.",
            reference=result.reference or "",
        )
    notes = [levels_note(view, len(levels), segment)] * (len(levels) < len(segment.levels))
    return Chart(name, title, caption, panels, False, notes)


def over_time(view: View, segment: Segment, name: str) -> Chart:
    _, levels, key = view._, segment.levels, view.primary
    places = list(range(len(levels)))
    most = max(2, int(26 / (1.2 + max(min(text_width(level.name), 9) for level in levels))))
    ticks = {float(at): shortened(levels[at].name, 9) for at in places[:: -(-len(levels) // most)]}
    x = Axis(segment.column, -0.5, len(levels) - 0.5, ticks)
    values, shifts = [], []
    for number, model in enumerate(view.result.models):
        rows = [view.estimate(model, key, None, segment.column, level.name) for level in levels]
        values.append(Line(places, [row.value if row else None for row in rows], number, has_dots=len(levels) <= 30))
        shifts.append(
            Line(places, [0.0, *(level.psi[number] for level in levels[1:])], number, has_dots=len(levels) <= 30)
        )
    panels = [
        Panel(x, around(label, [value for line in lines for value in line.y]), [*lines], height=130)
        for label, lines in ((view.name(key), values), ("PSI", shifts))
    ]
    caption = _(
        "A drifting line shows a model that ages; a rising PSI shows predictions that shift from the first period's."
    )
    return Chart(name, _("{metric} over time", metric=view.name(key)), caption, panels)
