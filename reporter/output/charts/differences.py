"""The forest plot, and the charts by segment and over time."""

from collections.abc import Sequence

from msgspec.structs import replace

from reporter import formatting
from reporter.comparison import Difference, Estimate, Segment
from reporter.output.charts.spec import (
    FORTY,
    HALF,
    WIDE,
    Axis,
    Chart,
    Dots,
    Line,
    Mark,
    Panel,
    Range,
    around,
    rows_of,
    width_for,
)
from reporter.output.tables.segments import levels_note, shown_levels
from reporter.output.tables.table import span, supported_decimals
from reporter.output.view import SHORT_NAME, View

MOST_LEVELS, MOST_IN_A_FOREST = 24, 30
MOST_PERIODS_AS_ROWS = 8


def range_of(view: View, row: Difference | Estimate, at: float, is_upright: bool = False) -> list[Mark]:
    """Nothing where the value is undefined."""
    value = row.difference if isinstance(row, Difference) else row.value
    if value is None:
        return []
    decimals = supported_decimals([(row.low, row.high)], formatting.decimals_for([value, row.low, row.high]))
    level = f"{view.level_name(row.level)}: " if row.level and not is_upright else ""
    tip = f"{level}{formatting.number(value, decimals)} {span(row.low, row.high, decimals)}"
    mark = Range(at, value, (row.low, row.high), view.number_of[row.model], is_upright=is_upright, tip=tip)
    if isinstance(row, Estimate):
        return [mark]
    wider = (row.low_adjusted, row.high_adjusted)
    is_open = row.outcome not in ("better", "worse")
    return [replace(mark, wider=wider, is_open=is_open, tip=f"{tip} {view.outcome(row)}")]


def value_axis(view: View, marks: Sequence[Mark], is_difference: bool) -> Axis:
    _, name = view._, view.name(view.primary)
    values = [value for mark in marks if isinstance(mark, Range) for value in (mark.value, *mark.ends, *mark.wider)]
    values += [value for mark in marks if isinstance(mark, Dots) for value in mark.x]
    if not is_difference:
        return around(name, values)
    label = _("Difference in {metric} (better →)", metric=name)
    if view.metric(view.primary).direction < 0:
        label = _("Difference in {metric} (← better)", metric=name)
    return around(label, [*values, 0, *(side * (view.result.margin or 0) for side in (-1, 1))])


def zero_and_margin(view: View, rows: Axis, is_upright: bool = False) -> list[Mark]:
    def line(at: float, label: str, dashes: tuple[float, ...]) -> Line:
        same, ends = [at, at], [rows.low, rows.high]
        return Line(ends, same, None, label, dashes) if is_upright else Line(same, ends, None, label, dashes)

    margin = view.result.margin
    return [line(0, "", ()), *(line(side * margin, view._("margin"), (1, 2)) for side in (-1, 1) if margin)]


def forest(view: View) -> Chart:
    """With nothing to compare, it shows the primary metric itself."""
    _, result = view._, view.result
    tested = [row for row in view.differences(view.primary) if row.difference is not None]
    own = [each for name in result.models if (each := view.estimate(name, view.primary)) and each.value is not None]
    shown = view.best(MOST_IN_A_FOREST)
    tested = [row for row in tested if row.model in shown]
    rows: Sequence[Difference | Estimate] = tested or [row for row in own if row.model in shown]
    ranges = [mark for place, row in enumerate(rows) for mark in range_of(view, row, -place)]
    y = rows_of([row.model for row in rows], [view.outcome(row) for row in tested])
    marks = (zero_and_margin(view, y) if tested else []) + ranges
    panel = Panel(value_axis(view, ranges, bool(tested)), y, marks, FORTY, (20 if len(rows) > 4 else 24) * len(rows))
    if not tested:
        caption = _("The line is the {level} interval.", level=view.level)
        return Chart("forest", view.name(view.primary), caption, [panel] if rows else [], False)
    caption = _(
        "Thick: the {level} interval. Thin: the adjusted one; a difference counts only if it clears 0.",
        level=view.level,
    )
    if len(shown) < len(result.models):
        caption += " " + _("Shown: the best {number} models.", number=str(MOST_IN_A_FOREST))
    title = _("Against the champion") if result.champion else _("Against the leader")
    if len(result.reference or "") <= SHORT_NAME:
        title = _("Against {reference}", reference=result.reference or "")
    return Chart("forest", title, caption, [panel], False)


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
        ranges += range_of(view, row, -0.15 - place)
    x = value_axis(view, [*dots, *ranges], bool(tested))
    y = rows_of([row.model for row in rows])
    panel = Panel(x, y, [*(zero_and_margin(view, y) if tested else []), *dots, *ranges], WIDE, 30 * len(rows) + 10)
    caption = _("A dot for each fold or run, above the pooled value and its {level} interval.", level=view.level)
    if tested:
        caption = _(
            "Each model minus {reference}: a dot for each fold or run, above their mean and its {level} interval.",
            reference=result.reference or "",
            level=view.level,
        )
    title = _("{metric} by fold or run", metric=view.name(view.primary))
    return Chart("folds", title, caption, [panel] if rows else [], False)


def _periods(view: View, segment: Segment) -> Axis:
    names = {float(at): view.level_name(level.name) for at, level in enumerate(segment.levels)}
    return Axis(segment.column, -0.5, len(names) - 0.5, names=names, is_sequence=True)


def by_level(view: View, segment: Segment, name: str) -> Chart:
    """Levels run down the side, but many periods run along the bottom."""
    _, result = view._, view.result
    is_upright = segment.over_time and len(segment.levels) > MOST_PERIODS_AS_ROWS
    levels = [level.name for level in (segment.levels if is_upright else shown_levels(view, segment, MOST_LEVELS))]
    places: dict[str | None, int] = {level: at for at, level in enumerate(levels)}
    along = _periods(view, segment)
    if not is_upright:
        places = {level: -at for at, level in enumerate([None, *levels])}
        along = rows_of([_("All rows"), *map(view.level_name, levels)])
    tested = [*view.differences(view.primary), *view.differences(view.primary, segment.column)]
    own = [view.estimate(m, view.primary, None, at and segment.column, at) for m in result.models for at in places]
    rows: list[Difference | Estimate] = [*(tested or filter(None, own))]
    ranges = {
        model: [m for row in group if row.level in places for m in range_of(view, row, places[row.level], is_upright)]
        for model, group in view.by_model(rows).items()
    }
    values = value_axis(view, [mark for marks in ranges.values() for mark in marks], bool(tested))
    guides = zero_and_margin(view, along, is_upright) if tested else []
    blank = Panel(values, along, [], width_for(len(ranges)) if max(map(len, levels)) < 14 else HALF, 10 * len(places))
    if is_upright:
        blank = Panel(along, values, [], WIDE if len(ranges) == 1 or len(levels) > 60 else HALF, 105)
    panels = [
        replace(blank, marks=guides + marks, title=model, model=view.number_of[model])
        for model, marks in ranges.items()
        if marks
    ]
    caption = _("The line is the {level} interval.", level=view.level)
    if tested:
        caption = _(
            "Each model minus {reference}. The thin line allows for all levels; a filled dot "
            "is a difference that counts.",
            reference=result.reference or "",
        )
    notes = [levels_note(view, len(levels), segment)] if len(levels) < len(segment.levels) else []
    title = _("{metric} by {column}", metric=view.name(view.primary), column=segment.column)
    return Chart(name, title, caption, panels, False, notes)


def over_time(view: View, segment: Segment, name: str) -> Chart:
    _, levels, key = view._, segment.levels, view.primary
    places, has_dots = list(range(len(levels))), len(levels) <= 40
    values, shifts = [], []
    for number, model in enumerate(view.result.models):
        rows = [view.estimate(model, key, None, segment.column, level.name) for level in levels]
        values.append(Line(places, [row.value if row else None for row in rows], number, has_dots=has_dots))
        shifts.append(Line(places, [0.0, *(level.psi[number] for level in levels[1:])], number, has_dots=has_dots))
    panels = [
        Panel(_periods(view, segment), around(label, [y for line in lines for y in line.y]), [*lines], height=105)
        for label, lines in ((view.name(key), values), ("PSI", shifts))
    ]
    caption = _(
        "A drifting line would show a model that ages, and a rising PSI predictions that shift from the first period's."
    )
    return Chart(name, _("{metric} over time", metric=view.name(key)), caption, panels)
