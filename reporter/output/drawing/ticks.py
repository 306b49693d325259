"""The ticks of an axis of numbers. matplotlib places them, and they are written as the tables' figures are."""

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from reporter import formatting
from reporter.output.charts.spec import Axis
from reporter.output.drawing.fonts import text_width

MOST_STEPS = 6
PREFIXES = ((1e9, "G"), (1e6, "M"), (1e3, "k"))


def share_along(axis: Axis, values: np.ndarray | list[float]) -> np.ndarray:
    """0 at the axis's low end and 1 at its high end."""
    every = np.array([axis.low, axis.high, *values])
    low, high, *places = np.arcsinh(every / axis.unit) if axis.unit else every
    return (np.array(places) - low) / (high - low)


def number_ticks(axis: Axis, ems: float, is_level: bool) -> dict[float, str]:
    """As many as leave room between their labels, on an axis that is `ems` long."""
    for steps in range(MOST_STEPS, 0, -1):
        ticks = _powers(axis, steps) if axis.unit else _even(axis, steps)
        room = max(map(text_width, ticks.values()), default=0) + 0.9 if is_level else 1.9
        if np.diff(share_along(axis, list(ticks))).min(initial=1) * ems >= room:
            break
    return ticks


def _within(axis: Axis, places: np.ndarray) -> list[float]:
    slack = 1e-9 * (axis.high - axis.low)
    return [place + 0.0 for place in places.tolist() if axis.low - slack <= place <= axis.high + slack]


def _even(axis: Axis, steps: int) -> dict[float, str]:
    every = np.asarray(MaxNLocator(steps, steps=[1, 2, 5, 10]).tick_values(axis.low, axis.high))
    places, factor = _within(axis, every), 100 if axis.is_percent else 1
    step = factor * (every[1] - every[0])
    largest = factor * max(map(abs, places), default=0)
    return {place: _written(factor * place, step, largest) + "%" * axis.is_percent for place in places}


def _powers(axis: Axis, steps: int) -> dict[float, str]:
    """0, and powers of ten on both sides of it. The largest is always among them."""
    assert axis.unit
    reach = max(-axis.low, axis.high)
    powers = np.asarray(LogLocator(numticks=99).tick_values(axis.unit, reach))
    powers = powers[(powers > 2 * axis.unit) & (powers <= reach)][::-1]
    powers = powers[:: max(1, -(-len(powers) // steps))]
    places = _within(axis, np.concatenate([-powers, [0], powers[::-1]]))
    if len(places) < 2:
        return _even(axis, 1)
    return {place: _written(place, abs(place), abs(place)) for place in places}


def _written(value: float, step: float, largest: float) -> str:
    if abs(value) <= 1e-9 * step:
        return "0"
    if largest >= 1e12 or step < 1e-6:
        return f"{value:.13g}".replace("e+", "e").replace("e-0", "e-").replace("-", "−")
    fitting = (each for each in PREFIXES if step >= each[0] or (largest >= max(each[0], 1e4) and step >= each[0] / 9))
    unit, prefix = next(fitting, (1, ""))
    decimals = max(0, -int(np.floor(np.log10(step / unit) + 0.01)))
    return formatting.number(value / unit, decimals) + prefix
