"""Tables of the paired differences, overall and by segment."""

from dataclasses import replace

from reporter import figures
from reporter.comparison import Difference, Segment
from reporter.output.tables.table import Cell, Row, Table, difference_cells, estimate_cells, text
from reporter.output.view import View
from reporter.wording import enumeration, phrase, rows_phrase

MOST_SEGMENT_ROWS = 125
MOST_IN_MATRIX = 25
SIGNS = {"better": "▲", "worse": "▼", "equivalent": "=", "undecided": "·"}


def _outcome(view: View, row: Difference) -> Cell:
    return Cell(view.outcome(row), tone=row.outcome, kind="text")


def differences(view: View) -> Table | None:
    _, rows = view._, []
    for key in view.result.headline:
        tested = view.differences(key)
        for row, cell in zip(tested, difference_cells(tested), strict=True):
            number = view.number_of[row.model]
            p_values = [Cell(figures.p_value(p), p) for p in (row.p_value, row.p_adjusted)]
            gap = [replace(cell, under=""), Cell(cell.under or figures.MISSING, row.low)]
            test = text(_(row.test) + "\xa0*" * bool(row.caution) if row.test else figures.MISSING)
            rows.append(
                Row([text(view.name(key)), text(row.model, number), *gap, *p_values, test, _outcome(view, row)], number)
            )
    if not rows:
        return None
    columns = [_("Metric"), _("Model"), _("Difference"), _("Interval"), "p", _("Adjusted p"), _("Test"), _("Outcome")]
    caption = _(
        "Each model minus {reference}, with a {level} interval. The outcome follows the adjusted p-value.",
        reference=view.result.reference or "",
        level=view.level,
    )
    cautions = {row.caution: None for key in view.result.headline for row in view.differences(key) if row.caution}
    reasons = [phrase(each) for each in cautions]
    notes = [_("* The outcome is a cautious one, because {reason}.", reason=enumeration(reasons, 5))] if reasons else []
    return Table(_("Paired differences"), columns, rows, caption, 2, notes=notes)


def pairs(view: View) -> Table | None:
    _, found = view._, {(row.model, row.reference): row for row in view.result.pairs}
    models = list(dict.fromkeys(model for model, _other in found))[:MOST_IN_MATRIX]
    if len(models) < 3:
        return None
    has_figures, rows = len(models) <= 8, []
    cells = dict(zip(found, difference_cells(list(found.values())), strict=True))
    for place, model in enumerate(models, 1):
        line = [text(f"({place})\xa0{model}", view.number_of[model])]
        for other in models:
            if (row := found.get((model, other))) is None:
                line.append(Cell(""))
            elif has_figures:
                under = f"{SIGNS[row.outcome]} p {figures.p_value(row.p_adjusted)}".removeprefix("· ")
                line.append(replace(cells[model, other], under=under, tone=row.outcome))
            else:
                line.append(Cell(SIGNS[row.outcome], row.difference, tone=row.outcome, kind="sign"))
        rows.append(Row(line, view.number_of[model]))
    caption = _(
        "The row's model minus the column's on {metric}, with the adjusted p-value: ▲ better, ▼ worse, = equivalent.",
        metric=view.name(view.primary),
    )
    if not has_figures:
        caption = _(
            "The row's model against the column's on {metric}: ▲ better, ▼ worse, = equivalent.",
            metric=view.name(view.primary),
        )
    heads = [f"({place})" if has_figures else str(place) for place in range(1, len(models) + 1)]
    return Table(_("All pairs"), [_("Model"), *heads], rows, caption, kind="pairs", most_columns=MOST_IN_MATRIX)


def shown_levels(view: View, segment: Segment, most: int) -> list[int]:
    """The places of the levels to show: those that go against the overall result first, and then the largest."""
    overall = {row.model: row.outcome for row in view.differences(view.primary)}
    tested = view.differences(view.primary, segment.column)
    upsets = {row.level for row in tested if row.outcome not in ("undecided", overall.get(row.model))}
    levels = segment.levels
    return sorted(sorted(range(len(levels)), key=lambda at: (levels[at].name not in upsets, -levels[at].rows))[:most])


def segment(view: View, segment: Segment) -> Table:
    _, result, rows = view._, view.result, []
    keys, places = result.headline[:3], shown_levels(view, segment, max(4, MOST_SEGMENT_ROWS // len(result.models)))
    tested = {(row.level, row.model): row for row in view.differences(view.primary, segment.column)}
    gaps = dict(zip(tested, difference_cells(list(tested.values())), strict=True))
    has_psi = any(psi is not None for level in segment.levels for psi in level.psi)
    for level in (segment.levels[at] for at in places):
        columns = [
            estimate_cells([view.estimate(m, key, None, segment.column, level.name) for m in result.models], digits=3)
            for key in keys
        ]
        size = (
            _("{number} rows: too few to judge", number=f"{level.rows:,}")
            if level.too_small
            else _.tell(rows_phrase(level.rows))
        )
        for number, (model, *cells) in enumerate(zip(result.models, *columns, strict=True)):
            if tested:
                row = tested.get((level.name, model))
                cells += [gaps[level.name, model], _outcome(view, row)] if row else [Cell(""), Cell("")]
            cells += [Cell(figures.number(level.psi[number], 3), level.psi[number])] * has_psi
            label = text("") if number else replace(text(level.name), under=size)
            rows.append(Row([label, text(model, number), *cells], number, starts_group=not number))
    heads = [
        segment.column,
        _("Model"),
        *map(view.name, keys),
        *([_("Difference"), _("Outcome")] if tested else []),
        *["PSI"] * has_psi,
    ]
    caption = _("PSI is the shift of the predictions from the first level; above 0.25 is commonly called large.")
    caption = caption if has_psi else ""
    if tested:
        against = _(
            "The difference is in {metric}, from {reference}.",
            metric=view.name(view.primary),
            reference=result.reference or "",
        )
        caption = f"{against} {caption}".strip()
    notes = [levels_note(view, len(places), segment)] * (len(places) < len(segment.levels))
    return Table(_("Metrics by {column}", column=segment.column), heads, rows, caption, 2, notes=notes, kind="grouped")


def levels_note(view: View, shown: int, segment: Segment) -> str:
    return view._(
        "Shown: {shown} of {total} levels, the largest and those that go against the overall result. "
        "The workbook and the JSON hold all.",
        shown=str(shown),
        total=str(len(segment.levels)),
    )
