"""Finding the bin of many values at once."""

import math

import numpy as np

from reporter.summaries.batch import Array


def even_bin(values: Array, low: float, high: float, bins: int) -> Array:
    """The number of each value's bin, of `bins` equal ones; values outside fall in the first or the last."""
    place = (values - low) * (bins / max(high - low, 1e-200))
    return np.clip(place, 0, bins - 1, out=place).astype(np.intp)


def edges_passed(edges: Array, values: Array) -> Array:
    """`np.searchsorted(edges, values, "right")`, but a look-up table settles each value that is not near an edge."""
    if len(values) < 2_000:  # not worth the table
        return np.searchsorted(edges, values, "right")
    slots = len(values) // 4 + 1
    inner = len(edges) // 50
    low, high = float(edges[inner]), float(edges[-1 - inner])
    edges_in_slot = np.bincount(even_bin(edges, low, high, slots), minlength=slots)
    passed = np.where(edges_in_slot > 0, -1, np.cumsum(edges_in_slot)).take(even_bin(values, low, high, slots))
    unsettled = np.flatnonzero(passed < 0)
    passed[unsettled] = np.searchsorted(edges, values[unsettled], "right")
    return passed


def equal_weight_starts(weights: Array, parts: int) -> Array:
    """Where to start runs of neighbouring bins so that the runs weigh about the same. No run is empty."""
    middle = (np.cumsum(weights) - weights / 2) / weights.sum()
    filled = np.flatnonzero(weights > 0)
    starts = filled[np.unique(np.floor(middle[filled] * parts), return_index=True)[1]]
    starts[0] = 0
    return starts


def round_step(low: float, high: float) -> float:
    """The power of ten that is nearest to a hundredth of the range."""
    return 10.0 ** round(math.log10(max(high - low or abs(high) or 1, 1e-300) / 100))


def round_range(low: float, high: float) -> tuple[float, float]:
    """A slightly wider range, whose ends do not give away the least and the greatest value."""
    step = round_step(low, high)
    return step * (math.ceil(low / step) - 1), step * (math.floor(high / step) + 1)


def round_up(size: float) -> float:
    """To the next 1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10(size))
    return next(value for digit in (1, 2, 5, 10) if (value := float(f"{digit}e{power}")) >= size)
