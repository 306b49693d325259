"""Whether a folder holds one table in parts, or a file per model."""

import re
from collections import Counter
from pathlib import Path

from reporter.reading import names
from reporter.reading.formats.files import data_files, read_path, refuse_delta_table
from reporter.reading.formats.grid import Hints
from reporter.reading.table import cells

_PART = re.compile(r"part[-_.]?\d.*|\d{4,}.*|[\da-f-]{16,}.*|data_\d+_\d+.*")
_NOT_DATA = {".md", ".html", ".pdf", ".png", ".jpg", ".svg", ".toml", ".yaml", ".log", ".py", ".ipynb", ".r", ".pkl"}


def model_files(folder: Path, hints: Hints) -> list[Path]:
    """Empty for one table in parts. The ids decide or, for numbered files with none, the true values do."""
    refuse_delta_table(folder)
    inside = [path for path in data_files(folder) if path.suffix.lower() not in _NOT_DATA]
    if any("=" in str(path.parent) or _PART.fullmatch(path.name) for path in inside):
        return []
    if names.name_samples([path.stem for path in inside]):
        return []
    # Beside several files of one format, a lone `metrics.json` is something else.
    formats = Counter(path.suffix for path in inside)
    files = [folder / path for path in inside if formats[path.suffix] > 1 or max(formats.values()) == 1]
    is_numbered = len({re.sub(r"\d+", "", str(path)) for path in files}) == 1
    return files if len(files) > 1 and _hold_the_same_records(files[:2], hints, is_numbered) else []


def _hold_the_same_records(files: list[Path], hints: Hints, is_numbered: bool) -> bool:
    first, second = (read_path(file, hints) for file in files)
    shared = [column for column in first.columns if column in second.columns]
    if ids := [column for column in shared if names.is_id(column) and first.distinct(column)[1] > first.rows / 2]:
        ours, theirs = (set(cells.ids(table.load(ids)[ids[0]]).to_pylist()) for table in (first, second))
        return first.columns != second.columns or len(ours & theirs) > min(len(ours), len(theirs)) / 2
    if not is_numbered:
        return True
    truths = [column for column in shared if names.may_be_actual(column) or names.folded(column) in hints.named]
    is_same = [sorted(first.sample(c).texts) == sorted(second.sample(c).texts) for c in truths]
    return first.rows == second.rows and (any(is_same) or not truths) and not names.is_fold(files[0].stem)
