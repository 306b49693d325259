"""One comparison as it is being set up: its uploads, its choices, and the job that runs for it."""

import filecmp
import re
import shutil
import threading
import uuid
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from reporter.app import preview, reports
from reporter.app.choices import Choices
from reporter.app.jobs import Job, Workers
from reporter.errors import InputError
from reporter.reading.plan import Answer


def safe_name(name: str) -> str:
    """A bare name that any system can store. Letters of every script stay, since models are named after files."""
    name = re.sub(r'[<>:"|?*\x00-\x1f]', "_", re.split(r"[/\\]", name)[-1]).strip(" .")
    name = re.sub(r"(?i)^(?=-|(con|prn|aux|nul|com\d|lpt\d)(\.|$)|$)", "_", name)
    return name if len(name.encode()) <= 200 else name[:40] + "…" + name[-20:]


class Draft:
    def __init__(self, folder: Path, workers: Workers) -> None:
        self.folder = folder
        self.lock = threading.RLock()
        self._workers = workers
        self.choices, self.reading = Choices(), preview.Preview()
        self.failure: InputError | None = None  # of the last try at a report
        self.made: list[reports.FinishedReport] = []
        self.renders: dict[str, Job] = {}  # the download that is being made, by its report's number
        self.is_report_new = self.is_cancelled = False
        self.job: Job | None = None
        self._is_making = False  # whether that job makes the report, or only reads
        self._lang_to_make: str | None = None  # set where the report is to follow the reading
        self._last_models: dict[str, frozenset[str]] = {}
        self._read_for: Choices | None = self.choices

    @property
    def _uploads(self) -> Path:
        (path := self.folder / "files").mkdir(parents=True, exist_ok=True)
        return path

    def add(self, name: str, content: IO[bytes]) -> None:
        """It replaces a file of that name only if that could not be read. Two models' files often share a name."""
        arrived = self._uploads.parent / uuid.uuid4().hex
        name = safe_name(name)
        with arrived.open("wb") as file:
            shutil.copyfileobj(content, file)
        unreadable = [each.file for each in self.reading.problems if each.file not in self.reading.sheets]
        if name in unreadable:
            self.remove(name)
        elif name in self.choices.files and filecmp.cmp(arrived, self._uploads / name, shallow=False):
            arrived.unlink()
            return
        stem, suffixes = re.split(r"(?=(?:\.[A-Za-z]\w*){0,2}$)", name, maxsplit=1)
        names = (f"{stem} ({number}){suffixes}" if number > 1 else name for number in count(1))
        name = next(each for each in names if not (self._uploads / each).exists())
        arrived.rename(self._uploads / name)
        self.choices = replace(self.choices, files=(*self.choices.files, name))

    def remove(self, name: str) -> None:
        if name not in self.choices.files:
            return
        self.cancel()
        (self._uploads / name).unlink()
        form = {key: texts for key, texts in self.choices.form.items() if key.partition(":")[2].split("/")[0] != name}
        files = tuple(each for each in self.choices.files if each != name)
        self.choices = Choices(files, form, self.choices.answers if files else ())
        self.reading, self._read_for = preview.Preview(), None

    def fill(self, fields: Mapping[str, list[str]]) -> None:
        self.choices = replace(self.choices, form=self.choices.form | dict(fields))

    def answer(self, answer: Answer) -> None:
        self.choices = replace(self.choices, answers=tuple(dict.fromkeys([*self.choices.answers, answer])))

    def undo(self, answer: Answer) -> None:
        self.choices = replace(self.choices, answers=tuple(each for each in self.choices.answers if each != answer))

    def read(self) -> None:
        """Plans afresh, if a choice that bears on the plan has changed."""
        self._lang_to_make = None
        self.collect()
        self.failure, self.is_cancelled = None, False
        if (wanted := self.choices.for_reading()) != self._read_for:
            self.cancel()
            self._read_for, self._is_making = wanted, False
            self.job = Job(self._workers, self._uploads, preview.read, wanted) if wanted.files else None

    def make(self, lang: str) -> None:
        """It waits for the plan, which may rename the champion. `lang` holds unless another was chosen."""
        self.read()
        if self.job and not self._is_making:
            self._lang_to_make = lang
            return
        self.cancel()
        choices = self.choices
        if not choices.value("option:lang"):
            choices = replace(choices, form=choices.form | {"option:lang": [lang]})
        self._is_making = True
        self.job = Job(self._workers, self._uploads, reports.make, choices, self.folder / uuid.uuid4().hex[:8])

    def cancel(self) -> None:
        self._lang_to_make = None
        self.collect()
        if self.job:
            self.job.cancel()
            self.job = None
            if not self._is_making:
                self._read_for = None

    def collect(self) -> None:
        """Takes the outcome of a job that has ended."""
        if not (self.job and self.job.done.is_set()):
            return
        outcome, self.job = self.job.outcome, None
        if isinstance(outcome, preview.Preview):
            self.reading = outcome
            self._follow_the_champion()
            if self._lang_to_make:
                self.make(self._lang_to_make)
        elif isinstance(outcome, reports.FinishedReport):
            self.made.append(outcome)
            self.is_report_new = True
        else:
            self.failure = outcome
            if not self._is_making:
                self.reading, self._read_for = preview.Preview(), None

    def _follow_the_champion(self) -> None:
        """Names such as "model 1" pass to another model when one is dropped, so it goes by its columns."""
        if not self.reading.models:
            return
        if columns := self._last_models.get(self.choices.value("option:champion")):
            heirs = [name for name, own in self.reading.models.items() if own & columns]
            self.fill({"option:champion": heirs[:1] or [""]})
        self._last_models = self.reading.models

    @property
    def shown(self) -> preview.Preview:
        """The reading, with what the last try at a report ran into."""
        if self.failure is None or str(self.failure) in [each.text for each in self.reading.problems]:
            return self.reading
        return self.reading.with_error(self.failure)
