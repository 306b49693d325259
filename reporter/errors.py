"""The one exception that bad input raises."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reporter.reading.plan import Question


class InputError(ValueError):
    """Input or options that cannot be used. The message names the place, the cause and the way out."""

    def __init__(self, message: str, questions: Sequence["Question"] = ()) -> None:
        super().__init__(message)
        self.questions = list(questions)  # where the data can be read in several ways


def quoted(text: object) -> str:
    shown = str(text)
    return f'"{shown[:77]}..."' if len(shown) > 80 else f'"{shown}"'


def listed(texts: Iterable[object], most: int = 12) -> str:
    every = list(texts)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(quoted, every[:most])) + more
