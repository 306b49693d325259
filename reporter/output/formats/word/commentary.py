"""The author's Markdown as Word's paragraphs, lists and tables."""

from typing import Any

from markdown_it.tree import SyntaxTreeNode

from reporter.output.charts.spec import PAGE
from reporter.output.commentary import tokens_of
from reporter.output.formats.word.styles import paragraph, run
from reporter.output.formats.word.tables import add_table
from reporter.output.tables.table import Row, Table, text

HEADINGS = {"h3": "Heading 2", "h4": "Heading 3"}
EMPHASES = {"strong": "bold", "em": "italic", "s": "strike"}
LISTS = ("List", "List 2", "List 3")
BULLETS = ("List Bullet", "List Bullet 2", "List Bullet 3")


def add_markdown(file: Any, markdown: str) -> None:
    for node in SyntaxTreeNode(tokens_of(markdown)).children:
        _add_block(file, node)


def _add_block(file: Any, node: SyntaxTreeNode, style: str | None = None, depth: int = 0, start: str = "") -> None:
    match node.type:
        case "paragraph" | "heading":
            _add_inline(paragraph(file, start, HEADINGS.get(node.tag, style)), node, ())
        case "bullet_list" | "ordered_list":
            # Word would number on from the findings, so the author's numbers are written out.
            is_numbered = node.type == "ordered_list"
            own = (LISTS if is_numbered else BULLETS)[min(depth, 2)]
            for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                for place, child in enumerate(item.children):
                    _add_block(file, child, own, depth + 1, f"{number}. " if is_numbered and not place else "")
        case "blockquote":
            for child in node.children:
                _add_block(file, child, "Quote", depth)
        case "table":
            head, *rows = ([_plain(cell) for cell in row.children] for part in node.children for row in part.children)
            add_table(file, Table("", head, [Row(list(map(text, row))) for row in rows or [[""] * len(head)]]), PAGE)
        case "fence" | "code_block":
            for line in node.content.splitlines():
                paragraph(file, line, "MacroText")


def _add_inline(place: Any, node: SyntaxTreeNode, emphases: tuple[str, ...]) -> None:
    for child in node.children:
        _add_inline(place, child, (*emphases, EMPHASES[node.type]) if node.type in EMPHASES else emphases)
    if node.type == "link" and node.attrs["href"] != _plain(node):
        run(place, f" ({node.attrs['href']})")
    elif node.type == "hardbreak":
        place.add_run().add_break()
    elif node.type in ("text", "code_inline", "softbreak"):
        font = run(place, " " if node.type == "softbreak" else node.content).font
        for emphasis in emphases:
            setattr(font, emphasis, True)


def _plain(node: SyntaxTreeNode) -> str:
    return "".join(each.content for each in node.walk() if each.type in ("text", "code_inline"))
