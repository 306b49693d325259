"""Each panel as a small SVG element of the page."""

import html
import io
import re
from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from reporter.output.charts.spec import Chart, Dots, Line, Panel, Range
from reporter.output.drawing.draw import Box, draw, house_style
from reporter.output.drawing.fonts import FALLBACK_FAMILIES
from reporter.output.escaping import printable
from reporter.output.theme import Theme

_FAMILIES = ", ".join(["Report Sans", *FALLBACK_FAMILIES, "sans-serif"])


def inline_svgs(charts: Sequence[Chart], theme: Theme) -> dict[str, list[str]]:
    with house_style(charts, **{"svg.fonttype": "none"}):
        # Making axes and their ticks costs more than drawing them, so all panels take turns on one.
        axes = Figure(frameon=False).add_axes((0, 0, 1, 1), facecolor="none")
        return {chart.name: [_svg(axes, chart, panel, theme) for panel in chart.panels] for chart in charts}


def _attributes(values: Mapping[str, object]) -> str:
    return "".join(
        f' {name}="{html.escape(printable(str(value)))}"' for name, value in values.items() if value not in (None, "")
    )


def _svg(axes: Axes, chart: Chart, panel: Panel, theme: Theme) -> str:
    box, figure = Box.around(panel), axes.figure
    assert isinstance(figure, Figure)
    width, height = panel.width, panel.height + box.bottom + box.top
    figure.set_size_inches(width / 72, height / 72)
    axes.set_position(
        (box.left / width, box.bottom / height, 1 - (box.left + box.right) / width, panel.height / height)
    )
    added, groups = draw(axes, panel, theme), []
    for number, (mark, artist) in enumerate(added):
        artist.set_gid(f"mark{number}")
        is_curve = isinstance(mark, Line | Dots) and (mark.model is not None or bool(getattr(mark, "label", "")))
        tip = mark.tip if isinstance(mark, Range) else ""
        groups.append(
            _attributes(
                {
                    "data-model": mark.model,
                    "data-tip": tip,
                    "data-curve": (getattr(mark, "label", "") or " ") * is_curve,
                }
            )
        )
    text = io.StringIO()
    FigureCanvasSVG(figure).print_svg(text, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
    for _, artist in added:
        artist.remove()
    # For the page's script: the plot's corners, and the values there.
    corners = [
        box.left,
        height - box.bottom,
        width - box.right,
        box.top,
        panel.x.low,
        panel.y.low,
        panel.x.high,
        panel.y.high,
    ]
    root = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": f"0 0 {width} {height:g}",
        "role": "img",
        "aria-label": f"{chart.title}: {panel.title}" if panel.title else chart.title,
        "font-family": _FAMILIES,
        "stroke-linejoin": "round",
        "data-plot": " ".join(f"{value:.8g}" for value in corners),
        "data-x": panel.x.label,
        "data-y": panel.y.label,
        "data-follows": panel.follows,
    }
    return f"<svg{_attributes(root)}>{_compact(text.getvalue(), groups)}</svg>"


def _compact(svg: str, groups: Sequence[str]) -> str:
    """matplotlib's SVG without its wrapping, its ids and its excess digits. Text between tags is left as it is."""
    svg = svg[svg.index('<g id="figure_1">') : svg.rindex("</svg>")]
    svg = re.sub(r"(?s)<defs>\s*<clipPath.*?</defs>", "", svg)
    pieces, is_kept = [], []
    for tag, text in re.findall(r"(<[^>]*>)([^<]*)", svg):
        if tag.startswith("<g") and not tag.endswith("/>"):
            mark = re.fullmatch(r'<g id="mark(\d+)">', tag)
            tag = f"<g{groups[int(mark[1])]}>" if mark else re.sub(r' (id|clip-path)="[^"]*"', "", tag)
            is_kept.append(tag != "<g>")
            pieces.append(tag * is_kept[-1])
        elif tag == "</g>":
            pieces.append(tag * is_kept.pop())
        elif not tag.startswith("<g"):
            tag = re.sub(r' clip-path="[^"]*"|font-family: [^;"]*;? ?| transform="rotate\(-0 [^"]*"', "", tag)
            tag = re.sub(r"(?<=\.\d\d)\d+", "", " ".join(tag.split())).replace("xlink:href", "href")
            tag = re.sub(r" ?\b([MLCz]) ", r"\1", tag)
            if "stroke-linecap: round" in tag:  # the stubs that stand for dots
                tag = re.sub(r"M(\d+(?:\.\d)?)\d* (\d+(?:\.\d)?)\d*L[\d. ]+", r"M\1 \2h.1", tag)
            pieces.append(tag + (text if tag.startswith("<text") else ""))
    return "".join(pieces)
