"""A panel's values, for the page's script to show where the pointer is."""

from typing import Any

from reporter.output.charts.spec import Axis, Cells, Dots, Line, Mark, Range, Values
from reporter.output.drawing.layout import Layout


def hover_data(layout: Layout) -> dict[str, Any]:
    panel, bottom = layout.panel, layout.top + layout.plot_height
    return {
        "x": _axis(panel.x, layout.left, layout.left + layout.plot_width),
        "y": _axis(panel.y, bottom, layout.top),
        "series": [series for mark in panel.marks if (series := _series(mark))],
    }


def _axis(axis: Axis, start: float, end: float) -> dict[str, Any]:
    names = None if axis.names is None else {f"{at + 0.0:g}": name for at, name in axis.names.items()}
    ends = {"low": axis.low, "high": axis.high, "start": round(start, 2), "end": round(end, 2)}
    return ends | {"label": axis.label, "unit": axis.unit, "isPercent": axis.is_percent, "names": names}


def _series(mark: Mark) -> dict[str, Any] | None:
    """`reads` names the axes whose values the tip gives."""
    if isinstance(mark, Range):
        x, y = (mark.at, mark.value) if mark.is_upright else (mark.value, mark.at)
        return {"model": mark.model, "x": [x], "y": [y], "tips": [mark.tip], "reads": "x" * mark.is_upright}
    if isinstance(mark, Cells) and mark.tips:
        columns, rows = zip(*mark.tips, strict=True)
        return {"model": mark.model, "x": columns, "y": rows, "tips": list(mark.tips.values()), "reads": "xy"}
    if isinstance(mark, Line | Dots) and (mark.model is not None or mark.label):
        points = {"x": _short(mark.x), "y": _short(mark.y), "along": mark.along if isinstance(mark, Line) else None}
        return {"model": mark.model, "name": mark.label, "reads": "xy", **points}
    return None


def _short(values: Values) -> list[float | None]:
    """To a 10,000th of their spread, which is all that a tip shows."""
    known = [value for value in values if value is not None] or [0.0]
    size, spread = max(map(abs, known)), max(known) - min(known)
    digits = 4 + len(str(int(size / spread))) - 1 if spread > 1e-12 * size else 6
    return [None if value is None else _whole_if_it_is(float(f"{value:.{digits}g}")) for value in values]


def _whole_if_it_is(value: float) -> float:
    return int(value) if value.is_integer() and abs(value) < 1e15 else value
