"""The order in which people expect a segment's levels: grades, ranges and scales in theirs, and else alphabetical."""

import math
import re
from collections.abc import Callable, Iterable

Key = tuple[float, ...] | None  # None for a level that is not of the kind

SCALES = [
    "none, very low, low, medium low, lower, medium, mid, med, middle, moderate, normal, medium high, upper, high, "
    "very high, critical",
    "xxs, xs, micro, tiny, s, small, m, medium, mid, l, large, xl, very large, xxl",
    "very poor, poor, bad, fair, average, good, very good, excellent",
    "bronze, silver, gold, platinum, diamond",
    "mon, monday, tue, tuesday, wed, wednesday, thu, thursday, fri, friday, sat, saturday, sun, sunday",
    "jan, january, feb, february, mar, march, apr, april, may, jun, june, jul, july, aug, august, sep, sept, "
    "september, oct, october, nov, november, dec, december",
    "spring, summer, autumn, fall, winter",
    "低, 小, 中, 大, 高",
    "月, 月曜日, 火, 火曜日, 水, 水曜日, 木, 木曜日, 金, 金曜日, 土, 土曜日, 日, 日曜日",
]
_GRADE = re.compile(r"([a-h])(\1{0,2}|aa?) ?([-+−]|\d)?")
_BELOW = r"<=?|≤|under|below|less than|up ?to|[~〜～]|[(\[]-inf,"
_ABOVE = r">=?|≥|over|above|more than|from"
_RANGE = re.compile(
    rf"(?:({_BELOW})|({_ABOVE}))?[\s(\[$€£¥]*([-−]?\d+(?:,\d{{3}}(?!\d))*(?:\.\d+)?) ?(k\b|m\b|万)?(.*)"
)
_FACTORS = {"k": 1e3, "m": 1e6, "万": 1e4}


def natural_order(levels: Iterable[str]) -> list[str]:
    """Levels that are not of the others' kind, such as "unknown", come last."""
    ordered = sorted(
        levels, key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name)
    )
    for key_of in (*map(_on_scale, SCALES), _grade, _range):
        keys = {name: key_of(name.casefold().replace("_", " ").strip()) for name in ordered}
        if sum(key is not None for key in keys.values()) > len(ordered) / 2:
            return sorted(ordered, key=lambda name: keys[name] or (math.inf,))
    return ordered


def _on_scale(scale: str) -> Callable[[str], Key]:
    return {word: (float(place),) for place, word in enumerate(scale.split(", "))}.get


def _grade(name: str) -> Key:
    """AAA, AA+, AA, AA-, A; or Aaa, Aa1, A1, Baa1."""
    if not (parts := _GRADE.fullmatch(name)):
        return None
    letter, more, notch = parts.groups("0")
    return ord(letter), -len(more), int(notch) if notch.isdigit() else -1 if notch == "+" else 1


def _range(name: str) -> Key:
    """By its first number. All that lies under a number comes before a range that starts at it."""
    if not (parts := _RANGE.fullmatch(name)):
        return None
    below, above, number, factor, rest = parts.groups("")
    start = float(number.replace(",", "").replace("−", "-")) * _FACTORS.get(factor, 1)
    if not factor and (last := re.search(r"\d ?(k\b|万)", rest)) and start < 1000:  # 10-50k
        start *= _FACTORS[last[1]]
    is_below = below or re.search("未満|以下|(or|and) (less|under|below|younger)", rest)
    return start, -1 if is_below else 1 if above else 0
