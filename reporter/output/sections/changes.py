"""What would change if a challenger took the reference's place."""

from reporter import formatting
from reporter.comparison import Change, Concentration, Swap
from reporter.errors import quoted
from reporter.output.charts.spec import QUARTER, Cells, Chart, Panel, scale
from reporter.output.document import Block, Section, section
from reporter.output.tables.measures import model_columns
from reporter.output.tables.scores import rate_decimals
from reporter.output.tables.table import Cell, Column, Row, Table, text
from reporter.output.view import View

MOST_LEVELS, MOST_PLOTS = 6, 4


def changes(view: View) -> Section:
    blocks: list[Block] = [
        _of_classes(view) if view.result.classes else _of_numbers(view),
        _by_level(view),
        _ranks(view),
    ]
    return section(view._("What changed"), blocks)


def _overall(view: View) -> dict[str, Change]:
    return {row.model: row for row in view.result.changes if row.segment is None}


def _count(weight: float | None) -> Cell:
    return Cell(formatting.MISSING if weight is None else formatting.count(weight), weight)


def _of_classes(view: View) -> Table:
    _ = view._
    flips = _overall(view)
    swaps = {row.model: row for row in view.result.swaps}
    columns, said, rows = [Column(_("Model"))], [], []
    if flips:
        columns += [
            Column(name, _("Predicted class")) for name in (_("Fixed"), _("Broken"), _("Both right"), _("Both wrong"))
        ]
        said.append(_("A row is fixed where only the challenger is right, and broken where only the reference is."))
    if swaps:
        group = _("If both flag {share}", share=formatting.percent(view.result.swaps[0].share, rate_decimals(view)))
        columns += [Column(name, group) for name in (_("Swapped"), _("Rate coming in"), _("Rate going out"))]
        positive = quoted(view.result.positive)
        said.append(_("As many rows come in as go out. A rate is the share of them that is {name}.", name=positive))
    if view.result.weight is not None:
        said.append(_("The figures are sums of weights."))
    for model in (each for each in view.result.models if each in flips or each in swaps):
        flip, number = flips.get(model), view.number_of[model]
        counts: list[float | None] = [None] * 4 if flips else []
        if flip:
            counts = [flip.fixed, flip.broken, flip.both_right, flip.both_wrong]
        cells = [*map(_count, counts), *(_swap_cells(view, swaps.get(model)) if swaps else [])]
        rows.append(Row([text(model, number), *cells], number))
    return Table(_("Rows against {reference}", reference=view.result.reference or ""), columns, rows, " ".join(said))


def _swap_cells(view: View, swap: Swap | None) -> list[Cell]:
    rates = (swap.rate_in, swap.rate_out) if swap else (None, None)
    return [
        _count(swap.swapped if swap else None),
        *(Cell(formatting.percent(r, rate_decimals(view)), r) for r in rates),
    ]


def _total(view: View) -> float:
    return view.result.weight or view.result.rows


def _of_numbers(view: View) -> Table:
    _ = view._
    parts = {row.model: row for row in view.result.concentrations}
    rows = []
    decimals = formatting.decimals_for([each.difference for each in parts.values()], 3)
    for model, change in _overall(view).items():
        shares = [Cell(formatting.percent(each / _total(view)), each) for each in (change.fixed, change.broken)]
        cells = _concentration_cells(parts.get(model), decimals) if parts else []
        rows.append(Row([text(model, view.number_of[model]), *shares, *cells], view.number_of[model]))
    columns = [Column(_("Model")), Column(_("Closer")), Column(_("Further off"))]
    for first in list(parts.values())[:1]:
        columns.append(Column(_("Difference in {metric}", metric=view.name(first.metric))))
        columns += [
            Column(name, _("The rows that change most")) for name in (_("Rows"), _("Their part"), _("All others"))
        ]
    caption = _("Where about 1% of the rows make most of a difference, it may not come again.")
    return Table(_("Rows against {reference}", reference=view.result.reference or ""), columns, rows, caption)


def _concentration_cells(row: Concentration | None, decimals: int) -> list[Cell]:
    if row is None:
        return [_count(None)] * 4
    rest = row.difference - row.from_them
    total, part, others = (
        Cell(formatting.number(v, decimals, sign=True), v) for v in (row.difference, row.from_them, rest)
    )
    return [total, _count(row.rows), part, others]


def _by_level(view: View) -> Table:
    """The levels in which the most is broken for what is fixed."""
    _ = view._
    levels: dict[tuple[str, str], list[Change]] = {}
    for row in (each for each in view.result.changes if each.segment):
        levels.setdefault((row.segment or "", row.level or ""), []).append(row)
    if samples := view.result.samples:
        is_alone = sum(level.is_judged for level in samples.levels) == 1
        levels = {key: own for key, own in levels.items() if not (is_alone and key[0] == samples.column)}
    worst = sorted(levels, key=lambda key: min(each.fixed - each.broken for each in levels[key]))[:MOST_LEVELS]
    rows = []
    for (column, level), own in ((key, own) for key, own in levels.items() if key in worst):
        cells = [Cell(f"+{formatting.count(c.fixed)}  −{formatting.count(c.broken)}", c.fixed - c.broken) for c in own]
        rows.append(Row([text(f"{column}: {view.level_name(level)}"), *cells]))
    caption = _("Fixed (+) and broken (−).") if view.result.classes else _("Closer (+) and further off (−).")
    if len(worst) < len(levels):
        caption += " " + _(
            "Shown: the {shown} of {total} levels that gain least.", shown=str(len(worst)), total=str(len(levels))
        )
    columns = [Column(_("Level")), *model_columns(view, models=list(_overall(view)))]
    return Table(_("Rows by segment"), columns, rows, caption)


def _ranks(view: View) -> Chart:
    _, result = view._, view.result

    def merit(swap: Swap) -> float:
        return (swap.rate_in or 0) * swap.swapped - (swap.rate_out or 0) * swap.swapped

    best = sorted(result.swaps, key=merit, reverse=True)[:MOST_PLOTS]
    x = scale(_("Reference's rank"), 0, 1, is_percent=True)
    y = scale(_("Challenger's rank"), 0, 1, is_percent=True)
    panels = [
        Panel(x, y, [Cells(each.ranks, number)], QUARTER, None, each.model, number, has_grid=False)
        for each in result.swaps
        if each in best
        for number in [view.number_of[each.model]]
    ]
    caption = _("Darker cells hold more rows. Two models that ranked alike would fill the diagonal alone.")
    notes = [_("Shown: the {shown} that gain most.", shown=str(MOST_PLOTS))] if len(result.swaps) > MOST_PLOTS else []
    return Chart(
        "ranks",
        _("Ranks against those of {reference}", reference=result.reference or ""),
        caption,
        panels,
        False,
        notes,
    )
