"""Tables with a row per level of a segment."""

from msgspec.structs import replace

from reporter import formatting
from reporter.comparison import Backtest, Difference, Level, Segment
from reporter.output.tables.differences import SIGNS
from reporter.output.tables.measures import model_columns
from reporter.output.tables.scores import rate_decimals
from reporter.output.tables.table import Cell, Column, Row, Table, Tone, difference_cells, estimate_cells, text
from reporter.output.view import View

MOST_ROWS, MOST_CELLS = 60, 400


def shown_levels(view: View, segment: Segment, most: int | None = None) -> list[Level]:
    """Every level whose outcome goes against the overall one. Then those that lean that way, and then the largest."""
    most = most or max(4, min(MOST_ROWS, MOST_CELLS // len(view.result.models)))
    overall = {row.model: row.difference or 0 for row in view.differences(view.primary)}
    tested = view.differences(view.primary, segment.column)
    against = [row for row in tested if (row.difference or 0) * overall.get(row.model, 0) < 0]
    upsets = {row.level for row in against if row.outcome in ("better", "worse")}
    leaning = {row.level for row in against if _clears_zero(row)}
    ranked = sorted(segment.levels, key=lambda each: (each.name not in upsets, each.name not in leaning, -each.rows))
    shown = {level.name for level in ranked[: max(most, len(upsets))]}
    return [level for level in segment.levels if level.name in shown]


def levels_note(view: View, shown: int, segment: Segment) -> str:
    return view._(
        "Shown: {shown} of {total} levels, the largest and those that go against the overall result. "
        "The workbook and the JSON hold all.",
        shown=str(shown),
        total=str(len(segment.levels)),
    )


def is_handicapped(view: View, segment: Segment) -> bool:
    return segment.cut_from is not None and view.metric(view.primary).family == "ranks"


def _clears_zero(row: Difference) -> bool:
    return row.low is not None and row.high is not None and (row.low > 0 or row.high < 0)


def _with_outcome(cell: Cell, row: Difference) -> Cell:
    sign = SIGNS[row.outcome] if row.outcome != "undecided" else "*" * _clears_zero(row)
    return replace(cell, text=f"{sign} {cell.text}".strip(), tone=row.outcome)


def metric_by_level(view: View, segment: Segment) -> Table:
    _, result, levels = view._, view.result, shown_levels(view, segment)
    tested = {(row.level, row.model): row for row in view.differences(view.primary, segment.column)}
    gaps = dict(zip(tested, map(_with_outcome, difference_cells(list(tested.values())), tested.values()), strict=True))
    challengers = list(dict.fromkeys(model for _level, model in tested))
    rows = []
    for level in levels:
        values = [view.estimate(model, view.primary, None, segment.column, level.name) for model in result.models]
        size = Cell(f"{level.rows:,}", level.rows, _("too few to judge") if level.too_small else "")
        own_gaps = [gaps.get((level.name, model), Cell("")) for model in challengers]
        rows.append(
            Row(
                [text(view.level_name(level.name)), size, *estimate_cells(view.metric(view.primary), values), *own_gaps]
            )
        )
    against = _("Difference from {reference}", reference=result.reference or "")
    columns = [*model_columns(view, view.name(view.primary)), *model_columns(view, against, challengers)]
    caption = _("With {level} intervals.", level=view.level)
    if tested:
        caption += " " + _("After adjusting for all levels: ▲ better, ▼ worse, = equivalent, and else undecided.")
    notes = [levels_note(view, len(levels), segment)] if len(levels) < len(segment.levels) else []
    if is_handicapped(view, segment):
        notes.append(
            _(
                "* The levels are bands of the score of {model}, which leaves it little to rank by within one. Its "
                "differences stay undecided.",
                model=segment.cut_from or "",
            )
        )
    elif any(cell.text.startswith("*") for row in rows for cell in row.cells[2:]):
        notes.append(
            _(
                "* Undecided, though the interval clears 0: among so many tests some would by chance, or the level "
                "is small or ruled by a few rows."
            )
        )
    title = _("Figures by {column}", column=segment.column)
    return Table(title, [segment.column, _("Rows"), *columns], rows, caption, 2, notes=notes)


def shifts(view: View, segment: Segment) -> Table:
    """Between samples. Over time, the chart shows them."""
    _ = view._
    levels = [] if segment.over_time else shown_levels(view, segment)
    rows = [
        Row([text(view.level_name(level.name)), *(Cell(formatting.number(psi, 3), psi) for psi in level.psi)])
        for level in levels
        if any(psi is not None for psi in level.psi)
    ]
    caption = _("PSI is the shift of the predictions from the first level; above 0.25 is commonly called large.")
    title = _("{metric} by {column}", metric="PSI", column=segment.column)
    return Table(title, [segment.column, *model_columns(view)], rows, caption)


def backtest(view: View, segment: Segment) -> Table:
    _, result, rows = view._, view.result, []
    tests = {(row.level, row.model): row for row in result.backtests if row.segment == segment.column}
    models = list(dict.fromkeys(model for _level, model in tests))
    decimals = (
        rate_decimals(view) if result.positive else formatting.decimals_for([t.observed for t in tests.values()], 3)
    )

    def written(value: float) -> str:
        return formatting.percent(value, decimals) if result.positive else formatting.number(value, decimals)

    def predicted(test: Backtest) -> Cell:
        if test.p_value is None:
            return Cell(written(test.predicted), test.predicted)
        p = "<0.001" if test.p_value < 1e-3 else formatting.number(test.p_value, 3)
        tone: Tone | None = "notable" if test.p_value < 1 - result.confidence else None
        return Cell(f"{written(test.predicted)} ({p})", test.predicted, tone=tone)

    tested = {level for level, _model in tests}
    for level in (each for each in shown_levels(view, segment) if each.name in tested):
        own = [tests[level.name, model] for model in models]
        events = [Cell(formatting.count(own[0].events), own[0].events)] if own[0].events is not None else []
        observed = [Cell(f"{level.rows:,}", level.rows), *events, Cell(written(own[0].observed), own[0].observed)]
        rows.append(Row([text(view.level_name(level.name)), *observed, *map(predicted, own)]))
    labels = [segment.column, _("Rows"), _("Mean actual")]
    caption = _("A model without bias would match the mean actual.")
    if result.positive is not None:
        labels = [segment.column, _("Rows"), _("Events"), _("Observed rate")]
        caption = _(
            "In brackets, the Jeffreys test's p-value against a rate above the predicted; bold under {alpha}.",
            alpha=formatting.plain(round(1 - result.confidence, 10)),
        )
    columns = [*map(Column, labels), *model_columns(view, _("Mean prediction"), models)]
    return Table(_("Backtest by {column}", column=segment.column), columns, rows, caption, len(labels))
