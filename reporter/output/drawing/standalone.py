"""A chart as a figure of its own, with its title and key."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reporter.output.charts.spec import Chart, Line, shortened, text_width
from reporter.output.drawing.draw import SIZE, Box, draw, house_style, line_style
from reporter.output.escaping import printable
from reporter.output.theme import Theme

PAGE_WIDTH, GAP, TITLE_HEIGHT, KEY_ROW = 499, 8, 24, 11.5  # points


def figure_of(chart: Chart, models: Sequence[str], theme: Theme) -> Figure:
    panels, boxes = chart.panels, [Box.around(panel) for panel in chart.panels]
    columns = min(len(panels), PAGE_WIDTH // panels[0].width)
    cell_height = max(panel.height + box.top + box.bottom for panel, box in zip(panels, boxes, strict=True)) + GAP
    width = columns * (panels[0].width + GAP) + GAP
    keyed = [Line([], [], number, models[number]) for number in chart.models()] + chart.guides()
    labels = [shortened(printable(line.label), width / SIZE - 6) for line in keyed]
    key_columns = max(1, min(len(keyed), int(width / SIZE / (max(map(text_width, labels), default=0) + 5))))
    key_height = KEY_ROW * -(-len(keyed) // key_columns) + GAP
    height = TITLE_HEIGHT + cell_height * -(-len(panels) // columns) + key_height
    with house_style([chart], "".join(labels)):
        figure = Figure((width / 72, height / 72), dpi=200)
        title = shortened(printable(chart.title), (width - 2 * GAP) / 10)
        figure.suptitle(title, x=GAP / width, y=1 - GAP / height, ha="left", size=10)
        for place, (panel, box) in enumerate(zip(panels, boxes, strict=True)):
            row, column = divmod(place, columns)
            left = GAP + column * (panel.width + GAP) + box.left
            bottom = height - TITLE_HEIGHT - row * cell_height - box.top - panel.height
            size = (panel.width - box.left - box.right) / width, panel.height / height
            draw(figure.add_axes((left / width, bottom / height, *size)), panel, theme)
        if keyed:
            handles = [Line2D([], [], **line_style(line, theme)) for line in keyed]
            blanks = [""] * len(labels)  # matplotlib before 3.10 leaves out a label that starts with an underscore
            key = figure.legend(handles, blanks, loc="lower left", ncols=key_columns, frameon=False, handlelength=2.6)
            for text, label in zip(key.texts, labels, strict=True):
                text.set_text(label)
    return figure


def image_of(figure: Figure, kind: str) -> bytes:
    """In SVG the letters are outlines, so that they show on any machine."""
    content = io.BytesIO()
    with house_style([]):
        figure.savefig(content, format=kind, metadata={"Date": None} if kind == "svg" else {})
    return content.getvalue()
