"""Numbers as text: aligned in a column, and never shown as zero unless they are."""

import math
from collections.abc import Iterable

MISSING = "–"


def decimals_for(values: Iterable[float | None], digits: int = 4) -> int:
    """The decimals for one column: `digits` for values around 1, fewer for large values and more for small ones."""
    largest = max((abs(value) for value in values if value), default=1.0)
    order = math.floor(math.log10(largest))
    return max(0, digits - order) if order >= 0 else max(digits, digits - 2 - order)


def number(value: float | None, decimals: int | None = None, sign: bool = False) -> str:
    if value is None:
        return MISSING
    decimals = decimals_for([value]) if decimals is None else decimals
    plus = "+" if sign and value else ""
    if value and (decimals > 7 or abs(value) >= 1e12):
        text = f"{value:{plus}.3e}"
    elif value and round(value, decimals) == 0:
        text = f"{value:{plus}.1e}" if abs(value) < 1e-3 else f"{value:{plus}.1g}"
    else:
        text = f"{value + 0.0:{plus},.{min(decimals, 7)}f}"
    return text.replace("e-0", "e-").replace("e+0", "e+").replace("-", "−")


def about(value: float) -> str:
    """To two significant digits."""
    decimals = 1 - math.floor(math.log10(abs(value) or 1))
    return number(round(value, decimals), max(decimals, 0))


def count(value: float) -> str:
    """A number of rows, or a sum of weights."""
    return f"{value:,.0f}" if value == round(value) else number(value, decimals_for([value], 2))


def percent(share: float | None, decimals: int = 1) -> str:
    return MISSING if share is None else number(100 * share, decimals) + "%"


def level(confidence: float) -> str:
    return f"{100 * confidence:g}%"


def p_value(p: float | None) -> str:
    return "<0.0001" if p is not None and p < 1e-4 else number(p, 4)


def plain(value: float) -> str:
    """A number as its owner would type it."""
    return f"{value:.10g}".replace("-", "−")
