"""What a chart shows, with no drawing in it."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reporter import figures
from reporter.comparison import Distribution
from reporter.output.view import View

GUIDE = (3, 2)  # dashes
THIRD, HALF, FORTY, THIRTY, WIDE = 160, 243, 192, 144, 400  # widths in points; the page's text is 499 wide
Values = Sequence[float | None]


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: dict[float, str]
    is_numeric: bool = False


@dataclass(frozen=True)
class Line:
    x: Values
    y: Values
    model: int | None = None  # None draws a grey guide
    label: str = ""  # for the key, where it is no model
    dashes: tuple[float, ...] | None = None
    is_filled: bool = False
    has_dots: bool = False


@dataclass(frozen=True)
class Dots:
    x: Values
    y: Values
    model: int


@dataclass(frozen=True)
class Cells:
    """A grid over the whole panel, as a string of shades from 0 to 6 per row, from the bottom up."""

    shade: Sequence[str]
    model: int


@dataclass(frozen=True)
class Range:
    """A value with its interval, and perhaps a wider one, at a place on the other axis."""

    at: float
    value: float
    ends: tuple[float | None, float | None]
    model: int
    wider: tuple[float | None, float | None] = (None, None)
    is_upright: bool = False
    is_open: bool = False
    tip: str = ""


@dataclass(frozen=True)
class Note:
    """Text at a share of the panel's width, and at a value of its y axis."""

    text: str
    share: float
    y: float
    model: int | None = None
    is_muted: bool = False


Mark = Line | Dots | Cells | Range | Note


@dataclass(frozen=True)
class Panel:
    x: Axis
    y: Axis
    marks: list[Mark]
    width: int = HALF
    height: int = 170  # of the plot, without its labels
    title: str = ""
    model: int | None = None  # the one model that it is about
    follows: str = ""  # the two quantities that place the slider's points, such as "fpr recall"
    has_grid: bool = True


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    panels: list[Panel]
    has_model_key: bool = True
    notes: list[str] = field(default_factory=list)

    def models(self) -> list[int]:
        used = {mark.model for panel in self.panels for mark in panel.marks if mark.model is not None}
        return sorted(used) if self.has_model_key else []

    def guides(self) -> list[Line]:
        """The labelled lines, once each."""
        marks = [mark for panel in self.panels for mark in panel.marks if isinstance(mark, Line) and mark.label]
        return list({mark.label: mark for mark in marks}.values())

    def records(self, models: Sequence[str]) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        for panel in self.panels:
            for mark in panel.marks:
                series = getattr(mark, "label", "") or (None if mark.model is None else models[mark.model])
                about = {"panel": panel.title, "series": series}
                if isinstance(mark, Line | Dots) and series:
                    rows += [about | {"x": x, "y": y} for x, y in zip(mark.x, mark.y, strict=True)]
                elif isinstance(mark, Range):
                    at = mark.at if mark.is_upright else panel.y.ticks.get(mark.at, series)
                    rows.append(about | {"at": at, "value": mark.value, "low": mark.ends[0], "high": mark.ends[1]})
                elif isinstance(mark, Cells):
                    cells = ((x, y, int(shade)) for y, row in enumerate(mark.shade) for x, shade in enumerate(row))
                    rows += [about | {"column": x, "row": y, "shade": shade} for x, y, shade in cells if shade]
        return rows


def page_one_height(view: View) -> int:
    return 104 if view.is_crowded() else 140


def for_page_one(view: View, panel: Panel) -> Panel:
    x, y = (scale(axis.label, axis.low, axis.high, 4) if axis.is_numeric else axis for axis in (panel.x, panel.y))
    return replace(panel, x=x, y=y, width=THIRTY, height=page_one_height(view), title="", model=None)


def width_for(panels: int) -> int:
    """Two panels across where three would leave one alone."""
    return HALF if panels in (1, 2, 4) else THIRD


def scale(label: str, low: float, high: float, most: int = 6, percent: bool = False) -> Axis:
    """An axis with at most `most` round ticks, and fewer where their labels are long."""
    if max(abs(low), abs(high)) < 1e-300:
        low = high = 0
    if not high - low > 1e-12 * max(abs(low), abs(high)):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    for step in (power * factor for factor in (1, 2, 2.5, 5, 10, 20, 50, 100)):
        places = [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
        labels = _tick_labels([100 * place for place in places] if percent else places, step * (100 if percent else 1))
        if len(places) <= 2 or (len(places) <= most and sum(len(text) + 1.5 for text in labels) <= 6.6 * most):
            break
    return Axis(
        label, low, high, {place: text + "%" * percent for place, text in zip(places, labels, strict=True)}, True
    )


def _tick_labels(places: Sequence[float], step: float) -> list[str]:
    largest = max(map(abs, places), default=0)
    if largest >= 1e12 or step < 1e-6:
        return [f"{place:.6g}".replace("e+", "e").replace("e-0", "e-").replace("-", "−") for place in places]
    sizes = ((1e9, "G"), (1e6, "M"), (1e3, "k"))
    unit, sign = next(
        ((unit, sign) for unit, sign in sizes if largest >= max(unit, 1e4) and step >= unit / 10), (1, "")
    )
    decimals = next(n for n in range(12) if abs(round(step / unit, n) - step / unit) < 1e-6 * step / unit)
    return [figures.number(place / unit, decimals) + sign if place else "0" for place in places]


def around(label: str, values: Iterable[float | None], most: int = 6) -> Axis:
    """An axis with a little room on both sides of the values."""
    known = [value for value in values if value is not None] or [0.0]
    margin = 0.06 * (max(known) - min(known))
    return scale(label, min(known) - margin, max(known) + margin, most)


def histogram(each: Distribution) -> tuple[Values, Values]:
    return [edge for edge in each.edges for _ in range(2)], [0, *(share for share in each.shares for _ in range(2)), 0]


def text_width(text: str) -> float:
    """Roughly, in ems, and rather too much than too little."""
    return sum(_letter_width(letter) for letter in text)


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.3 if letter in " .,:;ijlI'" else 0.85 if letter in "mwMW%" else 0.64 if letter.isupper() else 0.53


def shortened(text: str, ems: float) -> str:
    """Cut in the middle, since long names tend to differ at their ends."""
    text = text if len(text) < 400 else text[:200] + text[-200:]
    for kept in range(len(text), 1, -1):
        short = text if kept == len(text) else f"{text[: (kept + 1) // 2]}…{text[len(text) - kept // 2 :]}"
        if text_width(short) <= ems:
            return short
    return text[:1]
