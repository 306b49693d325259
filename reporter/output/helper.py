"""A second process that loads the drawing libraries while the first reads and sums, and then draws the report."""

import multiprocessing
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager


def _get_ready() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process ends this one
    from reporter.output import page

    page.warm_up()


@contextmanager
def drawing_helper(outputs: Sequence[str]) -> Iterator[Executor | None]:
    """For the command only: it must start before any thread does, and a library cannot know that."""
    suffixes = {name.lower().rpartition(".")[2] for name in outputs}
    if not suffixes & {"html", "pdf"}:
        yield None
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(1, context) as helper:
        helper.submit(_get_ready)
        try:
            yield helper
        finally:
            for process in multiprocessing.active_children():
                process.kill()
