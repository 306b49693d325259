"""A panel on matplotlib axes."""

import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from reporter.output.charts.spec import Cells, Chart, Dots, Line, Mark, Note, Panel, Range, shortened, text_width
from reporter.output.drawing.fonts import chart_families
from reporter.output.escaping import printable
from reporter.output.theme import GRID, INK, MUTED, RULE, Theme

SIZE = 7.5  # of all text, in points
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
    "axes.titlesize": SIZE + 0.5,
    "grid.color": GRID,
    "grid.linewidth": 0.5,
    "path.simplify": False,
    "svg.hashsalt": "reporter",
    **{f"{axis}tick.{name}": value for axis in "xy" for name, value in {"labelcolor": MUTED, "major.pad": 3}.items()},
    **dict.fromkeys(["xtick.bottom", "ytick.left"], False),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
}
_one_at_a_time = threading.RLock()


@contextmanager
def house_style(charts: Iterable[Chart], more_text: str = "", **settings: Any) -> Iterator[None]:
    """The report's look, whatever the host has set. Its settings are put back afterwards."""
    text = more_text + "".join(
        chart.title + text for chart in charts for panel in chart.panels for text in _texts(panel)
    )
    style = _STYLE | {"font.family": chart_families(printable(text))} | settings
    with _one_at_a_time, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # such as an emoji, which a browser still shows
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(style)  # type: ignore[arg-type]
        yield


def _texts(panel: Panel) -> list[str]:
    notes = [mark.text if isinstance(mark, Note) else getattr(mark, "label", "") for mark in panel.marks]
    return [panel.title, panel.x.label, panel.y.label, *panel.x.ticks.values(), *panel.y.ticks.values(), *notes]


@dataclass(frozen=True)
class Box:
    """The room around a panel's plot, in points."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, panel: Panel) -> "Box":
        def overhang(at: float, text: str, edge: float) -> float:
            return SIZE * text_width(text) / 2 - abs(edge - at) / (panel.x.high - panel.x.low) * 0.6 * panel.width

        labels = SIZE * max((text_width(printable(text)) for text in panel.y.ticks.values()), default=0)
        left = max(
            [labels + (16 if panel.y.label else 5), *(overhang(*tick, panel.x.low) for tick in panel.x.ticks.items())]
        )
        right = max([5, *(overhang(*tick, panel.x.high) for tick in panel.x.ticks.items())])
        return cls(left, 25, right, 15 if panel.title else 4)


def draw(axes: Axes, panel: Panel, theme: Theme) -> list[tuple[Mark, Artist]]:
    """Sets up the axes, and returns what it added for each mark."""
    box = Box.around(panel)
    width = panel.width - box.left - box.right
    axes.set(xlim=(panel.x.low, panel.x.high), ylim=(panel.y.low, panel.y.high))
    for own, axis in ((axes.xaxis, panel.x), (axes.yaxis, panel.y)):
        own.set_ticks(list(axis.ticks), [printable(text) for text in axis.ticks.values()])
        own.set_label_text(shortened(printable(axis.label), panel.width / SIZE))
        own.grid(panel.has_grid)
    # Fixed places spare matplotlib from measuring every label to find them.
    axes.xaxis.set_label_coords(0.5, -14 / panel.height)
    axes.yaxis.set_label_coords((9.5 - box.left) / width, 0.5)
    axes.set_title(shortened(printable(panel.title), width / (SIZE + 0.5)), y=1, pad=4, x=0, ha="left")
    axes.spines["left"].set_visible(any(panel.y.ticks.values()))
    added = [(mark, artist) for mark in panel.marks for artist in _artists(axes, panel, mark, theme)]
    for _, artist in added:
        axes.add_artist(artist).set_clip_on(False)
    return added


def line_style(mark: Line, theme: Theme) -> dict[str, Any]:
    if mark.model is None:
        colour, width, dashes = MUTED if mark.label else RULE, 0.7, mark.dashes
    else:
        colour, width = theme.colour(mark.model), 0.8 if mark.is_filled else 1.2
        dashes = theme.dashes(mark.model) if mark.dashes is None else mark.dashes
    return {"color": colour, "linewidth": width, "linestyle": (0, dashes) if dashes else "-", "solid_capstyle": "butt"}


def _artists(axes: Axes, panel: Panel, mark: Mark, theme: Theme) -> list[Artist]:
    colour = INK if mark.model is None else theme.colour(mark.model)
    if isinstance(mark, Line):
        x, y = _above(np.array(mark.x, float), np.array(mark.y, float), panel.y.low)
        line = Line2D(x, y, marker="o" if mark.has_dots else "", ms=2.6, mew=0, **line_style(mark, theme))
        area = [PathPatch(Path(np.column_stack([x, y])), facecolor=colour, alpha=0.3, lw=0)] if mark.is_filled else []
        return [*area, line]
    if isinstance(mark, Dots):
        # One path of round stubs is far lighter in SVG and PDF than a marker per row.
        x, y = (np.outer(np.array(each, float), [1, 1, np.nan]).ravel() for each in (mark.x, mark.y))
        x[1::3] += 1e-3 * (panel.x.high - panel.x.low)
        size = 3.2 if len(mark.x) < 100 else 1.6
        return [Line2D(x, y, color=colour, lw=size, alpha=0.65, solid_capstyle="round", snap=False)]
    if isinstance(mark, Cells):
        return _cells(axes, mark, colour)
    if isinstance(mark, Note):
        style: dict[str, Any] = {
            "ha": "right" if mark.share > 0.5 else "left",
            "color": MUTED if mark.is_muted else INK,
        }
        blank = {"facecolor": "white", "linewidth": 0, "pad": 0.5} if mark.model is not None else None
        place = axes.get_yaxis_transform()
        return [Text(mark.share, mark.y, printable(mark.text), va="center", transform=place, bbox=blank, **style)]
    return _range(mark, colour)


def _above(x: np.ndarray, y: np.ndarray, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """Ends a line where it leaves the bottom of the plot, so that no clipping path is needed."""
    below = y < floor
    for inside, outside in (
        *((at, at + 1) for at in np.flatnonzero(below[1:] & ~below[:-1])),
        *((at + 1, at) for at in np.flatnonzero(below[:-1] & ~below[1:])),
    ):
        if y[outside] < floor:
            x[outside] = x[inside] + (x[outside] - x[inside]) * (y[inside] - floor) / (y[inside] - y[outside])
            y[outside] = floor
    return x, np.where(y < floor, np.nan, y)


def _range(mark: Range, colour: str) -> list[Artist]:
    def line(values: Iterable[float | None], **style: Any) -> Line2D:
        along = np.array(list(values), float)
        across = np.full(len(along), mark.at)
        return Line2D(
            *((across, along) if mark.is_upright else (along, across)), color=colour, solid_capstyle="butt", **style
        )

    widths = ((mark.wider, 0.6), (mark.ends, 1.0 if mark.is_upright else 2.0))
    spans: list[Artist] = [line(ends, lw=width) for ends, width in widths if None not in ends]
    size = 4.4 if spans and not mark.is_upright else 2.8
    return [*spans, line([mark.value], marker="o", ms=size, mew=0.9, mfc="white" if mark.is_open else colour, ls="")]


def _cells(axes: Axes, mark: Cells, colour: str) -> list[Artist]:
    """One path per shade. Each also covers the darker ones, which keeps runs long and leaves no seams."""
    artists: list[Artist] = []
    for shade, strength in enumerate((0.2, 0.36, 0.55, 0.78, 1.0, 1.35), 1):
        runs = [(*run.span(), y) for y, row in enumerate(mark.shade) for run in re.finditer(f"[{shade}-9]+", row)]
        if runs:
            corners = np.array([[(a, y), (b, y), (b, y + 1), (a, y + 1), (a, y)] for a, b, y in runs]).reshape(-1, 2)
            codes = np.tile([Path.MOVETO, *[Path.LINETO] * 3, Path.CLOSEPOLY], len(runs))
            rgb = np.array(to_rgb(colour))
            tone = 1 - strength * (1 - rgb) if strength <= 1 else rgb * (2 - strength)
            path = Path(corners / [len(mark.shade[0]), len(mark.shade)], codes)
            artists.append(PathPatch(path, facecolor=tuple(tone), lw=0, transform=axes.transAxes, snap=False, zorder=1))
    return artists
