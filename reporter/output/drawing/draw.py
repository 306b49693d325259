"""A panel on matplotlib axes."""

import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.ticker import NullLocator

from reporter.output.charts.spec import Area, Cells, Dots, Line, Mark, Note, Panel, Range
from reporter.output.drawing.fonts import chart_families, text_width
from reporter.output.drawing.layout import GAP, LINE, SIZE, TITLE_SIZE, Layout
from reporter.output.escaping import printable
from reporter.output.theme import BAND, GRID, INK, MUTED, RULE, SHADES, Theme

_STYLE = {
    "font.size": SIZE,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": RULE,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.labelcolor": MUTED,
    "axes.titlesize": TITLE_SIZE,
    "grid.color": GRID,
    "grid.linewidth": 0.5,
    "svg.hashsalt": "reporter",
    **{f"{axis}tick.{name}": value for axis in "xy" for name, value in {"labelcolor": MUTED, "major.pad": 3}.items()},
    **dict.fromkeys(["xtick.bottom", "ytick.left"], False),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
}
_one_at_a_time = threading.RLock()


@contextmanager
def house_style(text: str = "") -> Iterator[None]:
    """The report's look, with fonts for this text, whatever the host has set. Its settings are put back afterwards."""
    with _one_at_a_time, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # such as an emoji, which a browser still shows
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"font.family": chart_families(text)})  # type: ignore[arg-type]
        yield


def draw(axes: Axes, layout: Layout, theme: Theme) -> list[tuple[Mark, Artist]]:
    """Sets up the axes, and returns what it added for each mark."""
    panel = layout.panel
    sides = (
        (axes.xaxis, axes.set_xscale, panel.x, layout.x_ticks, layout.x_label, 90 * layout.is_turned),
        (axes.yaxis, axes.set_yscale, panel.y, layout.y_ticks, layout.y_label, 0),
    )
    for own, set_scale, axis, ticks, label, rotation in sides:
        if axis.unit:
            set_scale("asinh", linear_width=axis.unit)
            own.set_minor_locator(NullLocator())
        elif own.get_scale() != "linear":
            set_scale("linear")
        colour = MUTED if axis.names is None or axis.is_sequence else INK
        own.set_ticks(list(ticks), list(ticks.values()), size=layout.tick_size, rotation=rotation, color=colour)
        own.set_label_text(label)
        own.grid(panel.has_grid)
    axes.set(xlim=(panel.x.low, panel.x.high), ylim=(panel.y.low, panel.y.high))
    _place_labels(axes, layout)
    added = [(mark, artist) for mark in panel.marks for artist in _artists(axes, panel, mark, theme)]
    for mark, artist in added:
        axes.add_artist(artist).set_clip_on(isinstance(mark, Line) and not mark.is_filled)
    return added


def _place_labels(axes: Axes, layout: Layout) -> None:
    """Fixed places spare matplotlib from measuring every label to find them. A long label moves left to fit."""
    room, width = layout.panel.width - layout.left - 1, layout.plot_width
    centre = min(width / 2, room - SIZE * text_width(layout.x_label) / 2)
    axes.xaxis.set_label_coords(centre / width, (LINE + 1 - layout.bottom) / layout.plot_height)
    axes.yaxis.set_label_coords((LINE - layout.left) / width, 0.5)
    start = min(0, room - TITLE_SIZE * max(map(text_width, layout.title.split("\n"))))
    axes.set_title(layout.title, y=1, pad=GAP, x=start / width, ha="left")


def line_style(mark: Line, theme: Theme) -> dict[str, Any]:
    style: dict[str, Any] = {"marker": "o" if mark.has_dots else "", "ms": 2.6, "mew": 0, "solid_capstyle": "butt"}
    if mark.model is None:
        colour, width = (INK, 0.9) if mark.is_strong else (MUTED if mark.label else RULE, 0.7)
        dashes = mark.dashes
    else:
        colour = theme.colour(mark.model)
        width = 0.8 if mark.is_filled else 1.2
        dashes = theme.dashes(mark.model) if mark.dashes is None else mark.dashes
        if theme.has_marker(mark.model) and not mark.is_filled:
            every = 1 if mark.has_dots else max(1, len(mark.x) // 6)
            style |= {"marker": theme.marker(mark.model), "ms": 3.4, "markevery": (mark.model % every, every)}
    return style | {"color": colour, "linewidth": width, "linestyle": (0, dashes) if dashes else "-"}


def _artists(axes: Axes, panel: Panel, mark: Mark, theme: Theme) -> list[Artist]:
    if isinstance(mark, Line):
        x, y = np.array(mark.x, float), np.array(mark.y, float)
        line = Line2D(x, y, **line_style(mark, theme))
        return [_polygon(panel, x, y, facecolor=line.get_color(), alpha=0.3), line] if mark.is_filled else [line]
    if isinstance(mark, Area):
        x = np.array([*mark.x, *mark.x[::-1]], float)
        y = np.array([*mark.low, *mark.high[::-1]], float)
        return [_polygon(panel, x, y, facecolor=BAND, zorder=0.4)]
    if isinstance(mark, Dots):
        x = np.array(mark.x, float)
        y = np.array(mark.y, float)
        size = 3.2 if len(mark.x) < 100 else 1.6
        return [Line2D(x, y, color=theme.colour(mark.model), ls="", marker="o", ms=size, mew=0, alpha=0.65)]
    if isinstance(mark, Cells):
        return _cells(axes, mark, theme)
    if isinstance(mark, Note):
        return [Text(0.04, 0.93, printable(mark.text), va="center", transform=axes.transAxes)]
    return _range(mark, theme)


def _polygon(panel: Panel, x: np.ndarray, y: np.ndarray, **style: Any) -> PathPatch:
    corners = np.column_stack([x.clip(panel.x.low, panel.x.high), y.clip(panel.y.low, panel.y.high)])
    return PathPatch(Path(corners), lw=0, **style)


def _range(mark: Range, theme: Theme) -> list[Artist]:
    colour = theme.colour(mark.model)

    def line(values: Iterable[float | None], **style: Any) -> Line2D:
        along = np.array(list(values), float)
        across = np.full(len(along), mark.at)
        x, y = (across, along) if mark.is_upright else (along, across)
        return Line2D(x, y, color=colour, solid_capstyle="butt", **style)

    widths = ((mark.wider, 0.6), (mark.ends, 1.0 if mark.is_upright else 2.0))
    spans: list[Artist] = [line(ends, lw=width) for ends, width in widths if None not in ends]
    size = 5.2 if spans and not mark.is_upright else 3.6
    look = {"ms": size - 0.9, "mew": 0.9, "mfc": "white"} if mark.is_open else {"ms": size, "mew": 0}
    return [*spans, line([mark.value], marker=theme.marker(mark.model), ls="", **look)]


def _cells(axes: Axes, mark: Cells, theme: Theme) -> list[Artist]:
    """One path per shade. Each also covers the darker ones, which keeps runs long and leaves no seams."""
    artists: list[Artist] = []
    for shade in range(1, SHADES + 1):
        runs = [(*run.span(), y) for y, row in enumerate(mark.shade) for run in re.finditer(f"[{shade}-9]+", row)]
        if runs:
            corners = np.array([[(a, y), (b, y), (b, y + 1), (a, y + 1), (a, y)] for a, b, y in runs]).reshape(-1, 2)
            codes = np.tile([Path.MOVETO, *[Path.LINETO] * 3, Path.CLOSEPOLY], len(runs))
            path = Path(corners / [len(mark.shade[0]), len(mark.shade)], codes)
            # A matrix has one scale for all models, and a density is in its model's colour.
            tone = theme.shade(shade, None if mark.tips else mark.model)
            artists.append(PathPatch(path, facecolor=tone, lw=0, transform=axes.transAxes, snap=False, zorder=1))
    return artists
