"""The encoding of a text file."""

import codecs
import io
import re
from itertools import filterfalse, islice

import chardet

from reporter.errors import InputError, quoted
from reporter.wording import Phrase, phrase


def encoding_of(content: bytes, given: str | None, name: str) -> str:
    if given:
        try:
            b"a".decode(given, errors="ignore")
        except LookupError:
            raise InputError(f"--encoding {quoted(given)} is no encoding. Try utf-8, cp1252 or cp932.") from None
        return codecs.lookup(given).name
    # Windows writes cp932, some of whose letters the rare Shift_JIS-2004 would read as others.
    guess = chardet.detect(
        _words(content), prefer_superset=True, compat_names=False, exclude_encodings=["shift_jis_2004"]
    )
    found = guess["encoding"]
    if found is None:
        raise InputError(f"{name} is neither text nor a known format. Save it as CSV, or give its --encoding.")
    return codecs.lookup(found).name.removesuffix("-sig")


def _words(content: bytes) -> bytes:
    """The distinct cells outside ASCII. The library judges prose, and digits and repeats mislead it."""
    if b"\0" in content or b"\x1b$" in content:  # UTF-16 and ISO-2022 cannot be cut into cells as bytes
        return content
    lines = b"".join(islice((line for line in io.BytesIO(content) if not line.isascii()), 2_000))
    return b" ".join(dict.fromkeys(cell for cell in re.split(rb"[,;\t\r\n]", lines) if not cell.isascii()))


def remarks_on_guess(encoding: str, text: str, name: str) -> list[Phrase]:
    """Only a reader of the language can tell whether the guess was right."""
    if encoding.startswith("utf") or not (found := re.search(r"[^\x00-\x7f]", text)):
        return []
    near = re.split(r'[\s,;|"]', text[max(found.start() - 20, 0) : found.end() + 20], flags=re.ASCII)
    return [
        phrase(
            "{file} was read as {encoding}, which gives {word}. If that is garbled, give --encoding.",
            file=name,
            encoding=encoding,
            word=quoted(next(filterfalse(str.isascii, near))),
        )
    ]
