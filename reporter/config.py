"""A review written down as a TOML file."""

import os
import re
import tomllib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reporter.errors import InputError, quoted
from reporter.options import PATHS
from reporter.shell import expanded

BACKSLASH = "Between double quotes, a backslash starts an escape. Write a path with / or between single quotes."


def read_config(path: Path) -> tuple[list[tuple[str | None, str]], list[str], dict[str, Any]]:
    """Its `files`, its `out` files and its options. Paths are relative to the file itself."""
    try:
        values = {name.replace("-", "_"): value for name, value in tomllib.loads(path.read_text("utf-8-sig")).items()}
    except (OSError, ValueError) as error:
        is_escape = isinstance(error, tomllib.TOMLDecodeError) and re.search(r"(?i)escape|hex", str(error))
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"{path} cannot be read as TOML ({cause}). {BACKSLASH if is_escape else 'Check --config.'}"
        ) from None

    def located(value: Any) -> str:
        if re.search(r"[\b\t\n\f\r]", str(value)):  # as "data\new.csv" is read
            raise InputError(f"{path} has the path {value!r}. {BACKSLASH}")
        return str(value) if "://" in str(value) else str(path.parent / str(value))

    def each(value: Any) -> list[Any]:
        return value if isinstance(value, list) else [value]

    files = values.pop("files", [])
    named = (
        list(files.items()) if isinstance(files, dict) else [split_name(str(text), path.parent) for text in each(files)]
    )
    outputs = [located(text) for text in each(values.pop("out", []))]
    paths = {name: located(value) for name, value in values.items() if name in PATHS}
    return [(name, found) for name, file in named for found in expanded([located(file)])], outputs, values | paths


def split_name(argument: str, folder: Path = Path()) -> tuple[str | None, str]:
    """`[NAME=]FILE`. Both may hold `=`, so the split that leaves an existing file wins."""
    splits = [(argument[:at], argument[at + 1 :]) for at, sign in enumerate(argument) if sign == "=" and at]
    for name, file in [(None, argument), *splits]:
        if os.path.exists(folder / file):
            return name, file
    return splits[0] if splits and "/" not in splits[0][0] else (None, argument)


def report_date() -> str | None:
    """The day of SOURCE_DATE_EPOCH. A report bears no other date, so that the same run gives the same bytes."""
    if (epoch := os.environ.get("SOURCE_DATE_EPOCH")) is None:
        return None
    try:
        return datetime.fromtimestamp(int(epoch), UTC).date().isoformat()
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f"SOURCE_DATE_EPOCH is {quoted(epoch)}. Set it to the seconds since 1970, as `date +%s` does, or unset it."
        ) from None
