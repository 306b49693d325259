"""Fitting names into the room that a chart has for them, so that no two read alike."""

import re
from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix

from reporter.output.drawing.fonts import text_width

MOST_KEPT = 200  # characters; no chart has room for more
_WORD = re.compile(r"[^\s_/\-]*[\s_/\-]*")


def cut(text: str, ems: float) -> str:
    """Cut in the middle, since long names tend to differ at their ends."""
    if len(text) <= MOST_KEPT and text_width(text) <= ems:
        return text
    for kept in range(min(len(text) - 1, MOST_KEPT), 1, -1):
        short = f"{text[: (kept + 1) // 2]}…{text[len(text) - kept // 2 :]}"
        if text_width(short) <= ems:
            return short
    return text[:1]


def shortened(texts: Sequence[str], ems: float) -> list[str]:
    """Each text within the width. What is too long keeps the part that sets it apart, or else gets a number."""
    short = _telling_parts([text for text in dict.fromkeys(texts) if text_width(text) > ems], ems)
    labels = [short.get(text, text) for text in texts]
    if len(set(labels)) < len(labels):
        return [f"{number}: {cut(label, ems - 1.7)}" for number, label in enumerate(labels, 1)]
    return labels


def _telling_parts(texts: list[str], ems: float) -> dict[str, str]:
    if len(texts) < 2:
        return {text: cut(text, ems) for text in texts}
    start = len(commonprefix(texts))
    tail = len(commonprefix([text[start:][::-1] for text in texts]))
    labels = {text: _part(text, start, len(text) - tail, ems) for text in texts}
    alike = defaultdict(list)
    for text, label in labels.items():
        alike[label].append(text)
    for group in alike.values():
        if 1 < len(group) < len(texts):
            labels |= _telling_parts(group, ems)
    return labels


def _part(text: str, start: int, end: int, ems: float) -> str:
    """From `start` to `end`, with as many whole words around as fit, or else a few characters."""

    def marked(first: int, last: int) -> str:
        before = "…" if first > 0 else ""
        after = "…" if last < len(text) else ""
        return before + text[first:last].strip(" _/-") + after

    edges = [0, *(word.end() for word in _WORD.finditer(text))]
    before = [at for at in edges if at <= start][::-1]
    after = [at for at in edges if at >= end]
    context = 2 if text.isascii() else 0  # a character or two make a word in Japanese
    windows = [*((first, after[0]) for first in before[2::-1]), (max(start - context, 0), end + context)]
    fitting = (marked(*window) for window in windows if text_width(marked(*window)) <= ems)
    return next(fitting, None) or cut(marked(start, end), ems)


def titles(texts: Sequence[str], ems: float) -> list[str]:
    """In full on up to two lines if all fit so, and else shortened."""
    wrapped = [_on_two_lines(text, ems) for text in texts]
    return shortened(texts, ems) if None in wrapped else [each or "" for each in wrapped]


def _on_two_lines(text: str, ems: float) -> str | None:
    if text_width(text) <= ems:
        return text
    between_words = [word.end() for word in _WORD.finditer(text[:MOST_KEPT])]
    for at in [*reversed(between_words), len(text) // 2]:
        if max(text_width(text[:at]), text_width(text[at:])) <= ems:
            return f"{text[:at]}\n{text[at:]}"
    return None
