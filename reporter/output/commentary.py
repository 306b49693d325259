"""The author's Markdown. It may hold no raw HTML and no images, so that it can neither run nor fetch anything."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reporter.output.escaping import printable

PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")


def tokens_of(text: str) -> list[Token]:
    tokens = PARSER.parse("\n".join(map(printable, text.expandtabs(4).splitlines())))
    for token in tokens:
        if token.type.startswith("heading"):  # below the section's own heading
            token.tag = "h3" if token.tag in ("h1", "h2") else "h4"
    return tokens
