"""The metric table as CSV, and every table as a workbook."""

import io
from collections.abc import Collection, Sequence
from typing import Any

import msgspec

from reporter.comparison import Comparison
from reporter.output.escaping import csv_bytes
from reporter.output.tables import measures
from reporter.output.tables.table import Table
from reporter.output.view import View, input_facts, input_name

Sheet = list[Sequence[Any]]  # the header, then the rows
MOST_ROWS = 1_048_576


def _records(rows: Sequence[msgspec.Struct], without: Collection[str] = ()) -> Sheet:
    fields = [each for each in msgspec.structs.fields(rows[0]) if each.name not in without] if rows else []
    return [[each.encode_name for each in fields], *([getattr(row, each.name) for each in fields] for row in rows)]


def _shown(table: Table) -> Sheet:
    return [
        [head.name for head in table.heads],
        *([c.text if c.is_text else c.value for c in row.cells] for row in table.rows),
    ]


def metrics_csv(view: View) -> bytes:
    return csv_bytes(_records(view.result.metrics))


def errors_csv(result: Comparison) -> bytes:
    """Alteryx's E table."""
    return csv_bytes([result.alteryx.columns, *result.alteryx.rows])


def _best_thresholds(result: Comparison) -> Sheet:
    header, *rows = _records([each.at for each in result.best_thresholds])
    aims = [("aim", "reached"), *((each.aim, each.reached) for each in result.best_thresholds)]
    return [[*aim, *row] for aim, row in zip(aims, [header, *rows], strict=True)]


def levels(result: Comparison) -> Sheet:
    rows = [
        (segment.column, level.name, level.rows, level.too_small, model, psi)
        for segment in result.segments
        for level in segment.levels
        for model, psi in zip(result.models, level.psi, strict=True)
    ]
    return [("segment", "level", "rows", "too_small", "model", "psi"), *rows]


def _sheets(view: View) -> dict[str, Sheet]:
    _, result = view._, view.result
    summary: Sheet = [(view.title, ""), *view.facts(), *result.fields, (_("Verdict"), result.verdict.text)]
    summary += [(_("Requirement"), text) for _met, text in view.requirements()]
    summary += [(_("Finding"), each.text) for each in result.findings] + [
        (_("Notice"), each.text) for each in result.notices
    ]
    summary += [(rule.model, _.tell(rule.phrase)) for rule in result.rules] + [("reporter", result.version)]
    inputs = [(input_name(each), *fact) for each in result.inputs for fact in input_facts(each, _)]
    return {
        _("Summary"): summary,
        _("Headline metrics"): _shown(measures.headline(view)),
        _("Fit and error measures"): _shown(measures.fit_and_error(view)),
        _("Metrics"): _records(result.metrics),
        _("Paired differences"): _records(result.differences),
        _("All pairs"): _records(result.pairs),
        _("Confusion matrices"): _records(result.confusion),
        _("Gains by decile"): _records(result.gains),
        _("Thresholds"): _records(result.thresholds),
        _("Best thresholds"): _best_thresholds(result),
        _("Bands"): _records(result.bands),
        _("Segments"): levels(result),
        _("Backtests"): _records(result.backtests),
        _("What changed"): _records(result.changes),
        _("Swap sets"): _records(result.swaps, ["ranks"]),
        _("Concentration"): _records(result.concentrations),
        _("Series won and lost"): _records(result.forecasting.records if result.forecasting else []),
        _("Error by step ahead"): _records(result.forecasting.steps if result.forecasting else []),
        _("Slices"): _records(result.slices, ["columns", "phrase"]),
        _("Fairness"): _records(result.fairness),
        _("Input"): [("input", "item", "value"), *inputs],
        _("Glossary"): _shown(measures.glossary(view)),
    }


def workbook(view: View) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    book = xlsxwriter.Workbook(content, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False})
    book.set_properties({"title": view.title, "created": view.result.created})
    head, figure = book.add_format({"bold": True, "bottom": 1}), book.add_format({"num_format": "#,##0.0000"})
    for name, rows in _sheets(view).items():
        for part, start in enumerate(range(1, len(rows), MOST_ROWS - 1)):
            sheet = book.add_worksheet(f"{name} {part + 1}" if part else name)
            for line, row in enumerate([rows[0], *rows[start : start + MOST_ROWS - 1]]):
                for column, cell in enumerate(row):
                    if isinstance(cell, str):  # `write` would take {=1+1} for an array formula
                        sheet.write_string(line, column, cell, None if line else head)
                    elif cell is not None:
                        sheet.write(
                            line, column, cell, figure if isinstance(cell, float) and abs(cell) >= 1e-3 else None
                        )
            for column, cells in enumerate(zip(*rows[:200], strict=True)):
                sheet.set_column(column, column, min(max(11, *(len(c) + 2 for c in cells if isinstance(c, str))), 90))
            sheet.freeze_panes(1, 0)
    book.close()
    return content.getvalue()
