"""Panels as a figure of their own, with a title and a key."""

import io
import math
from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reporter.output.charts.spec import PAGE, Area, Chart, Line
from reporter.output.drawing.draw import draw, house_style, line_style
from reporter.output.drawing.fonts import advise_on_fonts, text_width
from reporter.output.drawing.labels import cut, shortened
from reporter.output.drawing.layout import SIZE, Layout, layouts_of
from reporter.output.escaping import printable
from reporter.output.theme import BAND, Theme

GAP, TITLE_HEIGHT, KEY_ROW = 8, 24, 13.5  # points
Key = list[tuple[str, Artist]]


def key_of(
    models: Sequence[int], guides: Sequence[Line | Area], shades: Sequence[str], names: Sequence[str], theme: Theme
) -> Key:
    def handle(mark: Line | Area) -> Artist:
        return Patch(color=BAND) if isinstance(mark, Area) else Line2D([], [], **line_style(mark, theme))

    marks = [*(Line([], [], number, names[number]) for number in models), *guides]
    key = [(mark.label, handle(mark)) for mark in marks]
    return key + [(label, Patch(color=theme.shade(shade))) for shade, label in enumerate(shades, 1)]


def chart_figure(chart: Chart, models: Sequence[str], theme: Theme) -> Figure:
    key = key_of(chart.models(), chart.guides(), chart.shades, models, theme)
    return figure_of(layouts_of(chart), theme, chart.title, key)


def figure_of(layouts: Sequence[Layout], theme: Theme, title: str = "", key: Key | None = None) -> Figure:
    """With no panels, it is the key alone, as wide as a page."""
    key = key or []
    panel_width = layouts[0].panel.width if layouts else PAGE
    columns = max(1, min(len(layouts), PAGE // panel_width))
    width = columns * (panel_width + GAP) - GAP
    cell_height = max((each.height + GAP / 2 for each in layouts), default=0)
    labels = shortened([printable(label) for label, _ in key], width / SIZE - 6)
    key_columns = max(1, min(len(key), int(width / SIZE / (max(map(text_width, labels), default=0) + 5))))
    key_height = KEY_ROW * math.ceil(len(key) / key_columns) + GAP * bool(key)
    top = TITLE_HEIGHT * bool(title)
    height = top + cell_height * math.ceil(len(layouts) / columns) + key_height
    text = "".join([printable(title), *labels, *(text for each in layouts for text in each.texts())])
    advise_on_fonts(text)
    with house_style(text):
        figure = Figure((width / 72, height / 72), dpi=200)
        if title:
            figure.suptitle(cut(printable(title), width / 10 - 1), x=2 / width, y=1 - GAP / height, ha="left", size=10)
        for place, layout in enumerate(layouts):
            row, column = divmod(place, columns)
            left = column * (panel_width + GAP) + layout.left
            bottom = height - top - row * cell_height - layout.top - layout.plot_height
            plot = left / width, bottom / height, layout.plot_width / width, layout.plot_height / height
            draw(figure.add_axes(plot), layout, theme)
        if key:
            handles = [handle for _, handle in key]
            blanks = [""] * len(labels)  # matplotlib before 3.10 leaves out a label that starts with an underscore
            legend = figure.legend(
                handles, blanks, loc="lower left", ncols=key_columns, frameon=False, handlelength=2.6, labelspacing=0.35
            )
            for entry, label in zip(legend.texts, labels, strict=True):
                entry.set_text(label)
    return figure


def image_of(figure: Figure, kind: str, dpi: int = 200) -> bytes:
    """In SVG the letters are outlines, so that they show on any machine."""
    content = io.BytesIO()
    with house_style():
        figure.savefig(content, format=kind, dpi=dpi, metadata={"Date": None} if kind == "svg" else {})
    return content.getvalue()
