"""Selection and error rates by group."""

from itertools import groupby

from reporter import formatting
from reporter.comparison import Fairness
from reporter.output.charts.spec import WIDE, Chart, Line, Mark, Panel, Range, around, rows_of
from reporter.output.document import Block, Section, Text, section
from reporter.output.tables.table import Cell, Row, Table, span, supported_decimals, text
from reporter.output.view import View
from reporter.wording import enumeration, phrase, rows_phrase

MOST_GROUPS, FEW_ROWS = 20, 100
RATES = {
    "selection_rate": phrase("Selection rate"),
    "selection_ratio": phrase("Ratio to the most selected"),
    "true_positive_rate": phrase("True positive rate"),
    "false_positive_rate": phrase("False positive rate"),
}


def fairness(view: View) -> Section:
    _ = view._
    blocks: list[Block | None] = []
    for number, (column, group) in enumerate(groupby(view.result.fairness, lambda row: row.segment), 1):
        every = list(group)
        sizes = {row.level: row.rows for row in every}
        largest = sorted(sizes, key=lambda level: -sizes[level])[:MOST_GROUPS]
        levels = {level: [row for row in every if row.level == level] for level in sizes if level in largest}
        notes = [_("Shown: the {shown} largest of {total} groups.", shown=str(len(levels)), total=str(len(sizes)))]
        blocks += [_widest_gaps(view, column, every), _chart(view, f"fairness-{number}", column, levels)]
        blocks.append(_table(view, column, levels, notes if len(levels) < len(sizes) else []))
    if blocks:
        blocks.append(
            Text(_("These figures describe the models. They do not say what is fair or lawful."), is_aside=True)
        )
    return section(_("Fairness"), blocks)


def _widest_gaps(view: View, column: str, rows: list[Fairness]) -> Text | None:
    """So that one sees at once whether a challenger narrows or widens the gap."""
    _, lowest, sizes = view._, [], []
    for model, own in view.by_model(row for row in rows if row.selection_ratio is not None).items():
        least, most = (pick(own, key=lambda each: each.selection_ratio or 0) for pick in (min, max))
        groups = {"least": view.level_name(least.level), "most": view.level_name(most.level)}
        ratio = formatting.number(least.selection_ratio, 2)
        lowest.append(phrase("{ratio} for {model} ({least} to {most})", ratio=ratio, model=model, **groups))
        sizes += [least.rows, most.rows]
    if not lowest:
        return None
    said = _(
        "The lowest ratio of selection rates by {column} is {ratios}.", column=column, ratios=enumeration(lowest, 9)
    )
    if min(sizes) < FEW_ROWS:
        said += " " + _("One of these groups has only {rows}, so go by the intervals.", rows=rows_phrase(min(sizes)))
    return Text(said)


def _cells(rows: list[Fairness], name: str) -> list[Cell]:
    triples = [row.with_interval(name) for row in rows]
    most = formatting.decimals_for([value for value, *_ends in triples], 3)
    decimals = supported_decimals([(low, high) for _value, low, high in triples], most)
    return [Cell(formatting.number(value, decimals), value, span(low, high, decimals)) for value, low, high in triples]


def _table(view: View, column: str, levels: dict[str, list[Fairness]], notes: list[str]) -> Table:
    _, every = view._, [row for own in levels.values() for row in own]
    titles = (
        {name: _.tell(title) for name, title in RATES.items()}
        if view.result.classes
        else {"mean_error": view.name("mean_error")}
    )
    rows = []
    for row, *cells in zip(every, *(_cells(every, name) for name in titles), strict=True):
        is_first = row is levels[row.level][0]
        number = view.number_of[row.model]
        label = (
            Cell(view.level_name(row.level), None, _.tell(rows_phrase(row.rows)), kind="text") if is_first else text("")
        )
        rows.append(Row([label, text(row.model, number), *cells], number, starts_group=is_first))
    caption = _("With {level} intervals.", level=view.level)
    if view.result.positive is not None:
        caption += " " + _("A row is selected where it is predicted to be {name}.", name=view.result.positive)
    title = _("Rates by {column}", column=column) if view.result.classes else _("Errors by {column}", column=column)
    return Table(title, [column, _("Model"), *titles.values()], rows, caption, 2, notes=notes, kind="grouped")


def _chart(view: View, name: str, column: str, levels: dict[str, list[Fairness]]) -> Chart:
    _ = view._
    key, parity = ("selection_ratio", 1) if view.result.classes else ("mean_error", 0)
    label = _.tell(RATES[key]) if view.result.classes else view.name(key)
    ranges = []
    for place, (level, rows) in enumerate(levels.items()):
        for offset, (row, cell) in enumerate(zip(rows, _cells(rows, key), strict=True)):
            value, low, high = row.with_interval(key)
            at = -place - 0.7 * ((offset + 0.5) / len(rows) - 0.5)
            tip = f"{view.level_name(level)}: {cell.text} {cell.under}"
            ranges += [Range(at, value, (low, high), view.number_of[row.model], tip=tip)] if value is not None else []
    y = rows_of([view.level_name(level) for level in levels])
    x = around(label, [parity, *(value for each in ranges for value in (each.value, *each.ends))])
    marks: list[Mark] = [Line([parity, parity], [y.low, y.high], dashes=()), *ranges]
    panels = [Panel(x, y, marks, WIDE, min(6 * len(ranges) + 6 * len(levels), 480))] if ranges else []
    caption = _("Groups that were treated alike would all lie on the grey line.")
    return Chart(name, _("{metric} by {column}", metric=label, column=column), caption, panels)
