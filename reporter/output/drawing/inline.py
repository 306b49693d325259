"""Each panel as a small picture in the page."""

from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from msgspec import Struct

from reporter.output.charts.spec import Chart
from reporter.output.drawing.draw import draw, house_style
from reporter.output.drawing.fonts import needs_shaping
from reporter.output.drawing.layout import Layout, layouts_of
from reporter.output.drawing.svg import Label, SvgRenderer
from reporter.output.theme import Theme


class Picture(Struct, frozen=True):
    layout: Layout
    shapes: str
    labels: list[Label]

    def overlaid(self, for_print: bool) -> list[Label]:
        """WeasyPrint sets the text in an SVG letter by letter, which garbles some scripts. HTML text it sets well."""
        return [label for label in self.labels if for_print and needs_shaping(label.text)]

    def svg_content(self, for_print: bool) -> str:
        overlaid = self.overlaid(for_print)
        return self.shapes + "".join(label.svg() for label in self.labels if label not in overlaid)


def pictures_of(charts: Iterable[Chart], theme: Theme) -> dict[str, list[Picture]]:
    with house_style():
        # Making axes and their ticks costs more than drawing them, so all panels take turns on one.
        axes = Figure(dpi=72, frameon=False).add_axes((0, 0, 1, 1))
        axes.patch.set_visible(False)
        return {chart.name: [_picture(axes, each, theme) for each in layouts_of(chart)] for chart in charts}


def _picture(axes: Axes, layout: Layout, theme: Theme) -> Picture:
    figure, width, height = axes.figure, layout.panel.width, layout.height
    assert isinstance(figure, Figure)
    figure.set_size_inches(width / 72, height / 72)
    plot = layout.left / width, layout.bottom / height, layout.plot_width / width, layout.plot_height / height
    axes.set_position(plot)
    added = draw(axes, layout, theme)
    for mark, artist in added:
        artist.set_gid("" if mark.model is None else str(mark.model))
    renderer = SvgRenderer(width, height)
    axes.draw(renderer)
    for _, artist in added:
        artist.remove()
    return Picture(layout, "".join(shape.svg() for shape in renderer.shapes), renderer.labels)
