"""Work in other processes, so that it can be cancelled at any point and the page stays quick."""

import gc
import multiprocessing
import os
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Self

from reporter import progress
from reporter.errors import InputError
from reporter.parallel import follow_the_parent
from reporter.wording import Phrase, phrase


def _work(pipe: Connection, scratch: Path) -> None:
    """Sends each stage as a `Phrase`, and then the outcome in a list."""
    follow_the_parent()
    tempfile.tempdir = str(scratch)
    import_module("reporter.app.preview")
    while True:
        folder, function, arguments = pipe.recv()
        os.chdir(folder)  # so that files go by their bare names, as in the command that the page shows
        try:
            with progress.told_to(pipe.send):
                pipe.send([function(*arguments)])
        except InputError as error:
            pipe.send([error])
        except Exception as error:
            traceback.print_exc()
            pipe.send([InputError(f"reporter failed ({type(error).__name__}). Its window has the details.")])
        gc.collect()  # Windows cannot remove a file that is still open


class _Worker:
    def __init__(self, scratch: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, its_end = context.Pipe()
        self.process = context.Process(target=_work, args=(its_end, scratch), daemon=True)
        self.process.start()
        its_end.close()


class Workers:
    """One waits with its libraries loaded. More start only while it is busy."""

    def __init__(self, scratch: Path) -> None:
        self._scratch, self._lock = scratch, threading.Lock()
        self._idle: _Worker | None = _Worker(scratch)

    def take(self) -> _Worker:
        with self._lock:
            worker, self._idle = self._idle, None
        return worker if worker and worker.process.is_alive() else _Worker(self._scratch)

    def give_back(self, worker: _Worker) -> None:
        with self._lock:
            spare, self._idle = self._idle, worker
        if spare:
            spare.process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in multiprocessing.active_children():
            process.kill()
            process.join()


class Job:
    """`function(*arguments)`, run in a folder. Its outcome is the value, an `InputError`, or None if cancelled."""

    def __init__(self, workers: Workers, folder: Path, function: Callable[..., Any], *arguments: Any) -> None:
        self.stage: Phrase = phrase("starting")
        self.outcome: Any = None
        self.done, self._start = threading.Event(), time.monotonic()
        self._workers = workers
        self._worker = workers.take()
        self._lock = threading.Lock()
        threading.Thread(target=self._follow, args=[(folder, function, arguments)], daemon=True).start()

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self._start)

    def _follow(self, task: object) -> None:
        try:
            self._worker.pipe.send(task)
            while isinstance(message := self._worker.pipe.recv(), Phrase):
                self.stage = message
        except (EOFError, OSError):
            message = [InputError("The run was ended from outside, perhaps for lack of memory.")]
        with self._lock:
            if not self.done.is_set():
                (self.outcome,) = message
                self._workers.give_back(self._worker)
                self.done.set()

    def cancel(self) -> None:
        with self._lock:
            if not self.done.is_set():
                self._worker.process.kill()
                self._worker.process.join()
                self.done.set()
