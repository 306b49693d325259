"""Writing outputs whole or not at all, and never over an input."""

import errno
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from reporter.errors import InputError

FORMATS = (".html", ".pdf", ".docx", ".json", ".xlsx", ".csv", ".md")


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


def refuse_overwriting(paths: Iterable[Path], sha256: str | None) -> None:
    """A pipe does not say which file it comes from, so that file is known by its content."""
    for path in filter(os.path.isfile, paths):
        if hashlib.sha256(read_bytes(path)).hexdigest() == sha256:
            raise InputError(f"{path} holds the input that was piped in, and would be lost. Choose another output.")


def write_all(files: Mapping[Path, bytes], inputs: Sequence[Path]) -> None:
    """All files are written in full beside their places and then moved in. If one cannot be, the others go back."""
    _check_places(files, inputs)
    targets = {path: Path(os.path.realpath(path)) for path in files}
    # The stacks unwind last in, first out: `undo` unless all went well, and then `cleanup` always.
    with ExitStack() as new_folders, ExitStack() as cleanup, ExitStack() as undo:

        def scratch_beside(target: Path) -> Path:
            scratch = target.with_name(f".reporter-{uuid.uuid4().hex}.tmp")
            cleanup.callback(scratch.unlink, missing_ok=True)
            return scratch

        try:
            drafts = {}
            for path, target in targets.items():
                for folder in [each for each in reversed(target.parents) if not each.exists()]:
                    folder.mkdir()
                    new_folders.callback(folder.rmdir)
                if not target.parent.is_dir():
                    raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
                drafts[path] = scratch_beside(target)
                drafts[path].write_bytes(files[path])
                if target.exists():
                    shutil.copymode(target, drafts[path])
            for path, target in targets.items():
                backup = shutil.copy2(target, scratch_beside(target)) if target.exists() else None
                drafts[path].replace(target)
                undo.callback(partial(os.replace, backup, target) if backup else target.unlink)
        except OSError as error:
            raise InputError(
                f"{path} cannot be written ({error.strerror}). Close it, or choose another place."
            ) from None
        undo.pop_all()
        new_folders.pop_all()
