"""Plain text for the terminal."""

import unicodedata
from collections.abc import Sequence

from msgspec.structs import replace

from reporter.comparison import Comparison, Input, Rule
from reporter.output.escaping import printable
from reporter.output.tables.measures import headline
from reporter.output.view import TASKS, View, input_facts, input_name
from reporter.wording import Language, Phrase, enumeration


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _aligned(rows: Sequence[Sequence[str]], left: int) -> list[str]:
    """The first `left` columns to the left, and the rest to the right."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        pads = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [cell + pad if at < left else pad + cell for at, (cell, pad) in enumerate(zip(row, pads, strict=True))]
        lines.append("  ".join(cells).rstrip())
    return lines


def _reading(view: View) -> list[str]:
    """The truth's column and each model's, so that a wrong reading shows before any figure does."""
    _, result = view._, view.result
    holders = (each for each in result.inputs if any(r.column == result.actual and not r.model for r in each.roles))
    rows = [[_("True values"), result.actual or "", next((each.name for each in holders), "")]]
    for each in result.inputs:
        for model in dict.fromkeys(role.model for role in each.roles if role.model):
            columns = enumeration([role.column for role in each.roles if role.model == model])
            rows.append([model, _.tell(columns), input_name(each)])
    return (
        [*_aligned([[f"{what}:", columns, f"({file})"] for what, columns, file in rows], 3), ""]
        if result.actual
        else []
    )


def summary(result: Comparison) -> str:
    """How the data was read, the headline table with the primary metric's interval, the verdict and the findings."""
    view = View(result)
    _, table = view._, headline(view)
    heads = [head.name.rstrip("↑↓\xa0") + " " for head in table.heads]
    rows = [[*heads[:2], _("{level} interval", level=view.level), *heads[2:]]]
    for row in table.rows:
        cells = [cell.text + ("*" if cell.is_bold else " ") for cell in row.cells]
        rows.append([*cells[:2], row.cells[1].under, *cells[2:]])
    said = [result.verdict.text, *(f"- {finding.text}" for finding in view.findings)]
    said += [text for _met, text in view.requirements()]
    facts = printable("   ".join(f"{label}: {text}" for label, text in view.facts()[1 + bool(result.actual) :]))
    lines = [
        *_reading(view),
        facts,
        "",
        *_aligned(rows, 1),
        *([_("* the best in its column")] if len(result.models) > 1 else []),
        "",
    ]
    return "\n".join([*lines, *map(printable, said)]).replace("−", "-")


def column_roles(name: str, roles: Sequence[tuple[str, Phrase, Phrase]], _: Language) -> str:
    rows = [
        [" ", _("Column"), _("Role"), _("Reason")],
        *([" ", column, _.tell(role), _.tell(why)] for column, role, why in roles),
    ]
    return "\n".join([printable(name), *_aligned(rows, 4), ""])


def account(
    inputs: Sequence[Input], rules: Sequence[Rule], task: str, classes: Sequence[str], positive: str | None, _: Language
) -> str:
    lines = []
    for each in inputs:
        parts = [
            [" ", "" if at else label, part]
            for label, text in input_facts(replace(each, roles=[], ignored=[]), _)
            for at, part in enumerate(text.split("; "))
        ]
        lines += [printable(input_name(each)), *_aligned(parts, 3), ""]
    facts = [
        (_("Task"), _.tell(TASKS[task])),
        (_("Classes"), ", ".join(classes[:30])),
        (_("Positive class"), positive or ""),
    ]
    facts += [(rule.model, _.tell(rule.phrase)) for rule in rules]
    return "\n".join(lines + _aligned([fact for fact in facts if fact[1]], 2))
