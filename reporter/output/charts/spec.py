"""What a chart shows, with no drawing in it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from reporter.comparison import Distribution

GUIDE = (3, 2)  # dashes
# Widths in points.
PAGE, WIDE, HALF, FORTY, THIRD, THIRTY, QUARTER = 499, 400, 243, 192, 160, 144, 117
Values = Sequence[float | None]


class Axis(Struct, frozen=True):
    label: str
    low: float
    high: float
    is_percent: bool = False
    unit: float | None = None  # where given, the scale is linear within this distance of 0 and logarithmic beyond
    names: Mapping[float, str] | None = None  # in place of numbers
    details: Mapping[float, str] = field(default_factory=dict)  # a second line under a name
    is_sequence: bool = False  # a reader can tell the names that are left out, as with months


class Line(Struct, frozen=True):
    x: Values
    y: Values
    model: int | None = None  # None draws a grey guide
    label: str = ""  # for the key, where it is no model
    dashes: tuple[float, ...] | None = None
    is_filled: bool = False
    has_dots: bool = False
    is_strong: bool = False  # a guide that holds data
    along: tuple[str, Values] | None = None  # a third quantity to read at each point, such as the threshold


class Area(Struct, frozen=True):
    """A grey band behind the lines."""

    x: Values
    low: Values
    high: Values
    model: int
    label: str


class Dots(Struct, frozen=True):
    x: Values
    y: Values
    model: int
    label: str = ""


class Cells(Struct, frozen=True):
    """A grid over the whole panel, as a string of shades from 0 to 6 per row, from the bottom up."""

    shade: Sequence[str]
    model: int
    tips: Mapping[tuple[float, float], str] = field(default_factory=dict)  # by a cell's centre


class Range(Struct, frozen=True):
    """A value with its interval, and perhaps a wider one, at a place on the other axis."""

    at: float
    value: float
    ends: tuple[float | None, float | None]
    model: int
    wider: tuple[float | None, float | None] = (None, None)
    is_upright: bool = False
    is_open: bool = False
    tip: str = ""


class Note(Struct, frozen=True):
    """Text in the plot's top left corner."""

    text: str
    model: None = None


Mark = Line | Area | Dots | Cells | Range | Note


class Panel(Struct, frozen=True):
    x: Axis
    y: Axis
    marks: list[Mark]
    width: int = HALF
    height: int | None = None  # of the plot, without its labels; None makes it square
    title: str = ""
    model: int | None = None  # the one model that it is about
    follows: str = ""  # the two quantities that place the slider's points, such as "fpr recall"
    has_grid: bool = True


class Chart(Struct, frozen=True):
    name: str
    title: str
    caption: str
    panels: list[Panel]
    has_model_key: bool = True
    notes: list[str] = field(default_factory=list)
    shades: Sequence[str] = ()  # what each shade of its cells stands for, from the lightest

    @property
    def across(self) -> int:
        """How many panels stand side by side."""
        return PAGE // self.panels[0].width

    def models(self) -> list[int]:
        used = {mark.model for panel in self.panels for mark in panel.marks if mark.model is not None}
        return sorted(used) if self.has_model_key else []

    def guides(self) -> list[Line | Area]:
        """The labelled lines and bands, once each."""
        marks = [mark for panel in self.panels for mark in panel.marks if isinstance(mark, Line | Area) and mark.label]
        return list({mark.label: mark for mark in marks}.values())

    def description(self, panel: Panel) -> str:
        """For those who cannot see it."""
        axes = " × ".join(filter(None, [panel.x.label, panel.y.label]))
        return f"{': '.join(filter(None, [self.title, panel.title]))} ({axes}). {self.caption}"

    def records(self, models: Sequence[str]) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        for panel in self.panels:
            for mark in panel.marks:
                series = getattr(mark, "label", "") or (None if mark.model is None else models[mark.model])
                about = {"panel": panel.title, "series": series}
                if isinstance(mark, Line | Dots) and series:
                    rows += [about | {"x": x, "y": y} for x, y in zip(mark.x, mark.y, strict=True)]
                elif isinstance(mark, Range):
                    at = mark.at if mark.is_upright else (panel.y.names or {}).get(mark.at, series)
                    rows.append(about | {"at": at, "value": mark.value, "low": mark.ends[0], "high": mark.ends[1]})
                elif isinstance(mark, Cells):
                    cells = ((x, y, int(shade)) for y, row in enumerate(mark.shade) for x, shade in enumerate(row))
                    rows += [about | {"column": x, "row": y, "shade": shade} for x, y, shade in cells if shade]
        return rows


def for_page_one(panel: Panel) -> Panel:
    return replace(panel, width=THIRTY, title="", model=None)


def width_for(panels: int) -> int:
    """Two panels across where three would leave one alone."""
    return HALF if panels in (1, 2, 4) else THIRD


def small_width_for(panels: int) -> int:
    """For simple shapes, which need less room."""
    return QUARTER if panels in (4, 7, 8) or panels > 9 else width_for(panels)


def scale(label: str, low: float, high: float, is_percent: bool = False, unit: float | None = None) -> Axis:
    """An axis of numbers, which is never of no length."""
    if max(abs(low), abs(high)) < 1e-300:
        low = high = 0
    if not high - low > 1e-12 * max(abs(low), abs(high)):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    return Axis(label, low, high, is_percent, unit)


def around(label: str, values: Iterable[float | None], is_percent: bool = False) -> Axis:
    """An axis with a little room on both sides of the values."""
    known = [value for value in values if value is not None] or [0.0]
    margin = 0.06 * (max(known) - min(known))
    return scale(label, min(known) - margin, max(known) + margin, is_percent)


def from_zero(label: str, top: float = 1, is_percent: bool = False) -> Axis:
    """With just the room that keeps a line off the edge."""
    return scale(label, -0.015 * top, 1.015 * top, is_percent)


def rows_of(names: Sequence[str], details: Sequence[str] = ()) -> Axis:
    """An axis with the first name at 0, the next at -1, and so on down."""
    places = [-float(place) for place in range(len(names))]
    named, detailed = (dict(zip(places, texts, strict=False)) for texts in (names, details))
    return Axis("", 0.45 - len(names), 0.55, names=named, details=detailed)


def histogram(each: Distribution) -> tuple[Values, Values]:
    return [edge for edge in each.edges for _ in range(2)], [0, *(share for share in each.shares for _ in range(2)), 0]
