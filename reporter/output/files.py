"""Writing outputs whole or not at all, and never over an input."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from reporter.errors import InputError

FORMATS = (".html", ".pdf", ".json", ".xlsx", ".csv", ".md")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the name and the folder.") from None


def check_outputs(reports: Sequence[str], tables: Sequence[str | None], inputs: Sequence[Path]) -> None:
    """Refuses before any work is done."""
    for path in reports:
        if Path(path).suffix.lower() not in FORMATS:
            raise InputError(f"{path} has no known format. End its name with one of {', '.join(FORMATS)}.")
    for table in filter(None, tables):
        if Path(table).suffix.lower() != ".csv":
            raise InputError(f"{table} would be written as CSV. End its name with .csv.")
    _check_places([Path(path) for path in [*dict.fromkeys(reports), *filter(None, tables)]], inputs)


def _check_places(paths: Iterable[Path], inputs: Sequence[Path]) -> None:
    seen = set()
    for path in paths:
        real = Path(os.path.realpath(path))
        places = [place for place in (real, *real.parents) if os.path.exists(place)]
        if any(os.path.exists(each) and place.samefile(each) for each in inputs for place in places):
            raise InputError(
                f"{path} is an input, or lies in one, and would overwrite or change it. Choose another output."
            )
        if real in seen or os.path.isdir(real):
            raise InputError(f"{path} is a folder, or is named for two outputs. Choose another name.")
        seen.add(real)


def write_all(files: Mapping[Path, bytes], inputs: Sequence[Path]) -> None:
    """No file is replaced until all have been written in full beside their places."""
    _check_places(files, inputs)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = Path(os.path.realpath(path))
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".reporter-{os.getpid()}-{id(content):x}-{len(drafts)}.tmp")
            drafts[target].write_bytes(content)
            if target.exists():
                drafts[target].chmod(target.stat().st_mode)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}). Close it, or choose another place.") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
