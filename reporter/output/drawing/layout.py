"""Where a panel's plot and labels go. All lengths are in points."""

import math

from msgspec import Struct

from reporter.output.charts.spec import Axis, Chart, Panel
from reporter.output.drawing.fonts import text_width
from reporter.output.drawing.labels import cut, shortened, titles
from reporter.output.drawing.ticks import number_ticks, share_along
from reporter.output.escaping import printable

SIZE, TITLE_SIZE = 7.5, 8.0  # of the letters
LINE, GAP = 9.5, 4.0
LARGEST_SQUARE = 165
NAMES_SHARE, MOST_FOR_NAMES = 0.42, 200  # of the panel's width


class Layout(Struct, frozen=True):
    panel: Panel
    title: str
    x_label: str
    y_label: str
    x_ticks: dict[float, str]
    y_ticks: dict[float, str]
    tick_size: float
    is_turned: bool  # the names under the plot run upwards
    left: float  # the room around the plot
    top: float
    bottom: float
    plot_width: float
    plot_height: float

    @property
    def height(self) -> float:
        return self.top + self.plot_height + self.bottom

    def texts(self) -> list[str]:
        return [self.title, self.x_label, self.y_label, *self.x_ticks.values(), *self.y_ticks.values()]


def layouts_of(chart: Chart) -> list[Layout]:
    named = titles([printable(panel.title) for panel in chart.panels], (chart.panels[0].width - GAP) / TITLE_SIZE)
    named = named if all(panel.title for panel in chart.panels) else [""] * len(named)
    lines = max(len(title.splitlines()) for title in named)
    top = GAP + lines * LINE + 2 * bool(lines)
    return [_layout(panel, title, top) for panel, title in zip(chart.panels, named, strict=True)]


def _layout(panel: Panel, title: str, top: float) -> Layout:
    x, y = panel.x, panel.y
    is_turned = x.names is not None and not x.is_sequence
    size = SIZE
    names_room = min(NAMES_SHARE * panel.width, MOST_FOR_NAMES)
    if is_turned:  # a matrix, with a name for every row and column
        names_room = 0.22 * panel.width
        size = min(SIZE, 0.95 * (panel.width - names_room - 4 * GAP) / len(x.names or ()))
    rough_height = panel.height or min(panel.width - 35, LARGEST_SQUARE)
    y_ticks = number_ticks(y, rough_height / size, False) if y.names is None else _names(y, names_room / size)
    left = size * _widest(y_ticks) + GAP + (LINE + 2 if y.label else 1)
    width = panel.width - left - GAP
    if panel.height is None and not is_turned:
        width = min(width, LARGEST_SQUARE)

    if x.names is None:
        x_ticks = number_ticks(x, 0.95 * width / size, True)
    else:
        x_ticks = _names(x, names_room / size) if is_turned else _some_names(x, 0.9 * width / size)
    if x_ticks and not is_turned:  # the outermost labels must not hang over the panel's edges
        (first, start), (last, end) = ((share_along(x, [at])[0], x_ticks[at]) for at in (min(x_ticks), max(x_ticks)))
        overhang = max(0, size * text_width(start) / 2 - first * width - left)
        left, width = left + overhang, width - overhang
        width -= max(0, left + last * width + size * text_width(end) / 2 + 1 - panel.width)

    height = panel.height or width
    bottom = GAP + (size * _widest(x_ticks) if is_turned else SIZE) + (LINE + GAP if x.label else GAP)
    x_label = cut(printable(x.label), (panel.width - 2) / SIZE)
    y_label = cut(printable(y.label), (height + 2 * min(top, bottom)) / SIZE)
    return Layout(panel, title, x_label, y_label, x_ticks, y_ticks, size, is_turned, left, top, bottom, width, height)


def _widest(ticks: dict[float, str]) -> float:
    return max((text_width(line) for text in ticks.values() for line in text.splitlines()), default=0)


def _names(axis: Axis, ems: float) -> dict[float, str]:
    names = axis.names or {}
    short = shortened([printable(name) for name in names.values()], ems)
    return {
        at: f"{name}\n({axis.details[at]})" if at in axis.details else name
        for at, name in zip(names, short, strict=True)
    }


def _some_names(axis: Axis, ems: float) -> dict[float, str]:
    """Every second, third or twelfth, as the room allows."""
    names = _names(axis, ems / 2.5)
    needed = math.ceil(len(names) * (_widest(names) + 0.9) / ems)
    step = next((each for each in (1, 2, 3, 4, 6, 12, 24) if each >= needed), needed)
    return {at: names[at] for at in list(names)[::step]}
