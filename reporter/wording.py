"""Sentences kept as a template and its values, so that a saved result can be told in any language."""

import gettext
import re
from collections.abc import Sequence
from functools import cache, reduce
from importlib.resources import files

import msgspec


class Phrase(msgspec.Struct, frozen=True, omit_defaults=True):
    template: str
    values: "dict[str, str | Phrase]" = {}


def phrase(template: str, **values: str | Phrase) -> Phrase:
    return Phrase(template, values)


def rows_phrase(number: int) -> Phrase:
    return phrase("1 row") if number == 1 else phrase("{number} rows", number=f"{number:,}")


def enumeration(parts: Sequence[str | Phrase], most: int = 4) -> str | Phrase:
    """The parts as "a, b and c", or "a, b, c and 7 more"."""
    if len(parts) > most:
        parts = [*parts[: most - 1], phrase("{number} more", number=f"{len(parts) - most + 1:,}")]
    if len(parts) == 1:
        return parts[0]
    start = reduce(lambda first, second: phrase("{first}, {second}", first=first, second=second), parts[:-1])
    return phrase("{first} and {last}", first=start, last=parts[-1])


def sentences(first: Phrase, second: Phrase | None) -> Phrase:
    return phrase("{first} {second}", first=first, second=second) if second else first


class Language:
    """`_ = Language("ja")`, then `_("{number} rows", number="12")` or `_.tell(a_phrase)`."""

    def __init__(self, code: str) -> None:
        self.code = code
        self._translations = _translations(code)

    def __call__(self, template: str, **values: str | Phrase) -> str:
        translated = template and self._translations.gettext(template)  # gettext gives its header for ""
        return re.sub(r"\{(\w+)\}", lambda slot: self.tell(values.get(slot[1], slot[0])), translated)

    def tell(self, words: str | Phrase) -> str:
        """A plain string is the user's text, and stays as it is."""
        return words if isinstance(words, str) else self(words.template, **words.values)


@cache
def _translations(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    with files("reporter.templates").joinpath("locale", f"{code}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)
