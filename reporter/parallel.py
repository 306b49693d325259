"""Threads for work that numpy and Arrow do outside the interpreter lock, and processes that end with this one."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS = min(os.cpu_count() or 1, 8)


def in_threads(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`, and in the same order, so that sums do not depend on which thread finishes first."""
    items = list(items)
    if len(items) < 2:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(THREADS)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def in_background(work: Callable[[Item], Outcome], item: Item) -> Future[Outcome]:
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work, item)
    pool.shutdown(wait=False)
    return future


def follow_the_parent() -> None:
    """For a child process. A parent that is killed cannot end it, and it would live on and hold the parent's pipes."""

    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this one
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_it, daemon=True).start()
