"""The one exception that bad input raises."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input or options that cannot be used. The message names the place, the cause and the way out."""


def quoted(text: object) -> str:
    shown = str(text)
    return f'"{shown[:77]}..."' if len(shown) > 80 else f'"{shown}"'


def listed(texts: Iterable[object], most: int = 12) -> str:
    every = list(texts)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(quoted, every[:most])) + more
