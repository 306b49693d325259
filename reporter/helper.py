"""A second process that loads the drawing libraries while the first reads and sums, and then draws the report."""

import multiprocessing
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress

from reporter.errors import InputError
from reporter.parallel import follow_the_parent


def _warm_up() -> None:
    from reporter import result  # noqa: F401
    from reporter.output import report  # noqa: F401
    from reporter.output.formats import page

    page.warm_up()


@contextmanager
def drawing_helper(outputs: Sequence[str]) -> Iterator[Executor | None]:
    """For the command only: it must start before any thread does, and a library cannot know that."""
    suffixes = {name.lower().rpartition(".")[2] for name in outputs}
    if not suffixes & {"html", "pdf", "docx"}:
        yield None
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    helper = ProcessPoolExecutor(1, context, follow_the_parent)
    try:
        helper.submit(_warm_up)
        yield helper
    except BrokenExecutor:
        raise InputError(
            "The process that draws the charts was killed, perhaps for lack of memory. Nothing was written."
        ) from None
    finally:
        for process in multiprocessing.active_children():
            process.kill()
        with suppress(RuntimeError):  # where a signal came before the pool's thread had started
            helper.shutdown()  # or Python's exit races with that thread, and may print a traceback
