"""A saved HTML report as its reader sees it: what stands under each heading."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, TreeBuilder


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.tree.start(tag, {name: value or "" for name, value in attributes})
        if tag in ("meta", "link", "img", "input", "br", "wbr"):
            self.tree.end(tag)

    def handle_endtag(self, tag):
        self.tree.end(tag)

    def handle_data(self, text):
        self.tree.data(text)


def words(element):
    return " ".join("".join(element.itertext()).split())


@dataclass(frozen=True)
class Cell:
    text: str
    under: str
    is_bold: bool

    @classmethod
    def of(cls, element):
        under = element.findtext("small", "")
        return cls(
            words(element).removesuffix(under), under, bool({"best", "notable"} & set(element.get("class", "").split()))
        )


@dataclass
class Part:
    heading: str
    within: str = ""  # the heading above it, where this one is a level lower
    caption: str = ""
    tables: list[Element] = field(default_factory=list)
    panels: list[Element] = field(default_factory=list)

    def rows(self, labels=1):
        """Cells by row and column heading. A blank label repeats the one above, and a split table is joined."""
        found, label = {}, [""] * labels
        for table in self.tables:
            heads = [words(cell) for cell in table.findall("thead/tr[last()]/*")]
            for row in table.findall("tbody/tr") if heads else ():
                cells = [Cell.of(cell) for cell in row]
                label = [cell.text or above for cell, above in zip(cells, label, strict=False)]
                own = found.setdefault(tuple(label) if labels > 1 else label[0], {})
                own.update(zip(heads[labels:], cells[labels:], strict=True))
        assert found, f"no table under {self.heading}"
        return found

    def terms(self):
        return {words(row[0]): words(row[1]) for table in self.tables for row in table.findall("tbody/tr")}


class Page:
    def __init__(self, html):
        parser = _Parser()
        parser.feed(html)
        self.main, self.parts, section = parser.tree.close().find("body/main"), [], ""
        for element in self.main.iter():
            if element.tag in ("h1", "h2", "h3", "h4"):
                section = section if element.tag == "h4" else words(element)
                self.parts.append(Part(words(element), section * (element.tag == "h4")))
            elif element.get("role") == "group" and element.get("aria-label") != self.parts[-1].heading:
                self.parts.append(Part(element.get("aria-label")))  # page one's table has no printed heading
            elif element.tag == "table":
                self.parts[-1].tables.append(element)
            elif element.tag == "svg":
                self.parts[-1].panels.append(element)
            elif "caption" in element.get("class", "").split() and not self.parts[-1].caption:
                self.parts[-1].caption = words(element)

    def every(self, heading, within=None):
        return [part for part in self.parts if part.heading == heading and within in (None, part.within)]

    def under(self, heading, within=None):
        (part,) = self.every(heading, within)
        return part


def panel_texts(svg):
    """A panel's level texts, and those that run up its side."""
    texts = [(words(each), "rotate(-90" in each.get("transform", "")) for each in svg.iter("text")]
    return [text for text, is_turned in texts if not is_turned], [text for text, is_turned in texts if is_turned]


def number(text):
    unit = {"%": 0.01, "k": 1000}.get(text[-1], 1)
    return float(text.rstrip("%k").replace(",", "").replace("−", "-")) * unit


def shows(text, *values):
    """Whether the text holds just these values, each rounded to the digits that are printed."""
    if text == "<0.0001":
        return values[0] < 1e-4
    printed, unit = re.findall(r"−?\d+(?:,\d{3})*(?:\.\d+)?(?:e−\d+)?", text), 100 if text.endswith("%") else 1
    return len(printed) == len(values) and all(
        abs(number(each) - unit * value)
        <= 0.501 * 10 ** Decimal(each.replace(",", "").replace("−", "-")).as_tuple().exponent
        for each, value in zip(printed, values, strict=True)
    )
