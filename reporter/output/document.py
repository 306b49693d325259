"""The report as a tree of sections and blocks. A block says what it is, and each format decides how that looks."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from reporter.output.charts.spec import Area, Chart, Line
from reporter.output.tables.table import Table


class Text(Struct, frozen=True):
    text: str
    is_aside: bool = False


class Verdict(Struct, frozen=True):
    title: str
    text: str
    gates: list[tuple[bool, str]]  # whether each is met, and its words


class Findings(Struct, frozen=True):
    title: str
    items: list[str]
    otherwise: str  # stands in where there are none


class Points(Struct, frozen=True):
    title: str
    items: list[str]


class Terms(Struct, frozen=True):
    pairs: Sequence[tuple[str, str]]
    title: str = ""


class Commentary(Struct, frozen=True):
    markdown: str


class TableSet(Struct, frozen=True):
    """A small table per model."""

    title: str
    caption: str
    tables: list[Table]
    across: int


class Beside(Struct, frozen=True):
    """Charts of one panel each, side by side."""

    charts: list[Chart]
    has_key: bool = True

    def models(self) -> list[int]:
        return sorted({model for chart in self.charts for model in chart.models()}) if self.has_key else []

    def guides(self) -> list[Line | Area]:
        return list({line.label: line for chart in self.charts for line in chart.guides() if self.has_key}.values())


class Slider(Struct, frozen=True):
    label: str
    steps: list[str]
    start: int
    figures: dict[int, list[list[float | None]]]  # per model and step


class Explorer(Struct, frozen=True):
    """The counts at the sliders' thresholds. Only a browser can show them."""

    title: str
    caption: str
    sliders: list[Slider]
    matrix: dict[str, list[str]]  # by predicted class, the name of the count in each column
    metrics: dict[str, str]  # the title of each key


class Decision(Struct, frozen=True):
    """To be ticked and filled in."""

    title: str
    choices: list[str]
    conditions: str


class Signatures(Struct, frozen=True):
    columns: list[str]
    roles: list[str]


Block = (
    Text
    | Verdict
    | Findings
    | Points
    | Terms
    | Commentary
    | Table
    | TableSet
    | Chart
    | Beside
    | Explorer
    | Decision
    | Signatures
)


class Section(Struct, frozen=True):
    title: str
    blocks: list[Block]
    name: str = ""  # for --sections, links and themes


class Document(Struct, frozen=True):
    title: str
    facts: list[tuple[str, str]]
    summary: Section  # page one
    sections: list[Section]
    omitted: str  # says which sections were left out, if any were

    def blocks(self) -> Iterator[Block]:
        for each in (self.summary, *self.sections):
            yield from each.blocks

    def sliders(self) -> list[Slider]:
        return [slider for block in self.blocks() if isinstance(block, Explorer) for slider in block.sliders]

    def charts(self) -> Iterator[Chart]:
        for block in self.blocks():
            if isinstance(block, Beside):
                yield from block.charts
            elif isinstance(block, Chart):
                yield block


def section(title: str, blocks: Iterable[Block | None]) -> Section:
    """Without the blocks that have nothing to show."""
    return Section(title, [block for block in blocks if block and _has_content(block)])


def beside(*charts: Chart, has_key: bool = True) -> Beside:
    return Beside([chart for chart in charts if chart.panels], has_key)


def _has_content(block: Block) -> bool:
    match block:
        case Table():
            return bool(block.rows) and len(block.columns) > block.labels
        case Chart(panels=[]) | Beside([]) | TableSet(tables=[]) | Explorer(sliders=[]):
            return False
        case Text("") | Points(items=[]) | Terms([]) | Commentary(""):
            return False
    return True
