"""Users' text stays text, whatever reads the output."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Control characters, which could steer a terminal or break XML, as visible escapes."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\r\n" else ascii(found[0])[1:-1], text)


def for_markdown(text: str) -> str:
    """Also keeps a pull request from linking an issue or calling a person."""
    text = re.sub(r"[\\`*_\[\]<>|$~&#!]|:(?=//|\w+:)|(?<=www)\.", r"\\\g<0>", printable(text))
    return re.sub(r"^(\d*)([-+=.)])(?=[\s=-])", r"\1\\\2", text).replace("@", "@&#8203;")


def for_spreadsheet(cell: Any) -> Any:
    """A leading apostrophe keeps a name such as =1+1 from being run as a formula."""
    if isinstance(cell, str) and re.match(r"\s*[=+\-@].", cell) and not re.fullmatch(r"[-+][\d.]+", cell):
        return "'" + cell
    return cell


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(for_spreadsheet, row) for row in rows)
    # Excel reads other scripts correctly only after a byte-order mark.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
