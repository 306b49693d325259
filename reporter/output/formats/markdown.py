"""Page one as Markdown that fits a pull request comment."""

from collections.abc import Sequence

from reporter.output.document import Block, Document, Findings, Text, Verdict
from reporter.output.escaping import for_markdown
from reporter.output.tables import differences
from reporter.output.tables.table import Cell, Table
from reporter.output.view import View, input_name

MOST_CHARACTERS = 60_000  # GitHub takes 65,536


def _cell(cell: Cell) -> str:
    text = for_markdown(cell.text) if cell.is_text else cell.text.replace("<", "&lt;")
    return (f"**{text}**" if cell.is_bold else text) + (f" {cell.under}" if cell.under else "")


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(table: Table) -> str:
    rule = [":--" if cell.is_text else "--:" for cell in table.rows[0].cells]
    heads = [for_markdown(head.name) for head in table.heads]
    lines = [heads, rule, *([_cell(cell) for cell in row.cells] for row in table.rows)]
    return "\n".join(map(_line, lines)) + "\n\n" + for_markdown(" ".join([table.caption, *table.notes]))


def _gates(view: View) -> list[str]:
    """A reviewer may read no further."""
    _, gates = view._, view.requirements()
    if not gates:
        return []
    counts = {"met": str(sum(met for met, _text in gates)), "total": str(len(gates))}
    head = _("PASS: {met} of {total} requirements met", **counts)
    if not all(met for met, _text in gates):
        head = _("FAIL: {met} of {total} requirements met", **counts)
    return [f"**{head}**", "\n".join(f"- {for_markdown(text)}" for _met, text in sorted(gates))]


def _block(block: Block) -> str:
    """A comment holds no charts."""
    match block:
        case Verdict():
            return f"**{for_markdown(block.text)}**"
        case Findings():
            return "\n".join(f"- {for_markdown(text)}" for text in block.items or [block.otherwise])
        case Table():
            return _table(block)
        case Text():
            return for_markdown(block.text)
    return ""


def markdown(document: Document, view: View) -> bytes:
    result = view.result
    files = ", ".join(f"{input_name(each)} {(each.sha256 or '')[:12]}".strip() for each in result.inputs)
    blocks = [
        *_gates(view),
        f"## {for_markdown(document.title)}",
        for_markdown(" · ".join(f"{label}: {text}" for label, text in document.facts)),
        *map(_block, document.summary.blocks),
        for_markdown(" · ".join(f"{name}: {text}" for name, text in result.fields)),
        f"<sub>reporter {for_markdown(f'{result.version} · {files}')}</sub>",
    ]
    if tested := differences.differences(view):
        details = f"<details><summary>{tested.title}</summary>\n\n{_table(tested)}\n\n</details>"
        if len(details) + sum(map(len, blocks)) < MOST_CHARACTERS:
            blocks.insert(-1, details)
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()
