"""numpy values as the plain, strict values of the JSON."""

import math

import numpy as np

from reporter.summaries.batch import Array

SHADES = 6


def figure(value: float) -> float | None:
    return float(value) + 0.0 if math.isfinite(value) else None


def count(weight: float) -> int | float:
    return int(weight) if weight == int(weight) and weight < 2**53 else float(weight)


def drawn(values: Array, span: float = 1.0) -> list[float]:
    """Coordinates that are only drawn, rounded to a 100,000th of their axis to keep the JSON small."""
    decimals = 5 - math.floor(math.log10(span))
    return [round(value, decimals) + 0.0 for value in np.asarray(values, float).tolist()]


def shades(weights: Array, lightest: float, heaviest: float) -> list[str]:
    """A grid as a digit per cell: 0 where it is empty, and else 1 to 6 in equal steps of the logarithm."""
    depth = np.log(np.maximum(weights / lightest, 1)) / np.log(max(heaviest / lightest, 2))
    digits = np.where(weights > 0, 1 + np.minimum(depth * SHADES, SHADES - 1).astype(int), 0)
    return ["".join(map(str, row)) for row in digits.tolist()]
